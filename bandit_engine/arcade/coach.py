"""A few remarks on a person's game, from what they could know at the time. See docs/arcade.md."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from bandit_engine.arcade.closest_policy import closest_policy
from bandit_engine.arcade.player_beliefs import PlayerBeliefs
from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.base.wording import counted
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.voice import Voice
from bandit_engine.play.game import Game

MOST_REMARKS = 3
MOST_ROUNDS = 1000  # Only this many rounds of a longer game are judged.
_FEWEST_ROUNDS = 10
_NEGLECT = 0.002  # The chance that Thompson sampling would stay away as long.
_CLEARLY_WORSE = 0.04  # The chance that it is better than the leader after all.
_PROBABLY_WORSE = 0.2
_UCB1_ALPHA = 4  # UCB1 explores more than the other good rules, and is never blamed.
_HABIT = 5  # Fewer mistakes than this are not a habit.


class RemarkKind(StrEnum):
    """What a remark is about."""

    NEVER_TRIED = "never tried"
    GAVE_UP = "gave up"
    SWITCHED = "switched after losses"
    KEPT_EXPLORING = "kept exploring"
    TOOK_TURNS = "took turns"
    PRAISE = "praise"
    LIKENESS = "likeness"  # The only kind that names an algorithm.

    @property
    def blames(self) -> bool:
        return self not in (RemarkKind.PRAISE, RemarkKind.LIKENESS)


@dataclass(frozen=True)
class Remark:
    """One of the coach's remarks, and the round that shows it best."""

    kind: RemarkKind
    round: int  # From 1. `Game.seek(round - 1)` shows what the player knew in it.
    text: str


def coach(game: Game) -> tuple[Remark, ...]:
    """Remarks on the person's pulls so far. There are none on a duel that has not ended."""
    person, end = game.person, game.last_round
    if person is None or game.hidden:
        return ()
    pulls = person.choices[:end], person.rewards[:end]
    # Where regret is in hindsight, the next payouts need not be like the last ones either.
    means_move = game.env.means_move or game.env.world.regret_in_hindsight
    return remarks(game.env.setting, *pulls, means_move=means_move)


def remarks(
    setting: Setting, choices: Ints, rewards: Floats, *, means_move: bool = False
) -> tuple[Remark, ...]:
    """Remarks on these pulls, the most important first. Rewards are in real units."""
    if len(choices) < _FEWEST_ROUNDS:
        return ()
    judge = _Judge(setting, choices, rewards)
    found = [judge.never_tried()]
    if not means_move:  # If they move, old payouts prove nothing, and looking again is wise.
        found += [judge.gave_up(), judge.switched() or judge.kept_exploring() or judge.took_turns()]
    blamed = any(found)
    if not blamed and not means_move:
        found += [judge.settled(), judge.kept_calm()]
    if like := closest_policy(judge.beliefs, slipped=blamed):
        found.append(Remark(RemarkKind.LIKENESS, like[1] + 1, f"You played most like {like[0]}."))
    made = [remark for remark in found if remark][:MOST_REMARKS]
    if len(choices) <= MOST_ROUNDS:
        return tuple(made)
    scope = f" (Judged on the first {counted(MOST_ROUNDS, setting.words.round)}.)"
    return tuple(Remark(each.kind, each.round, each.text + scope) for each in made)


class _Judge:
    """Looks for habits in a person's pulls. Each public method returns a remark, or None."""

    def __init__(self, setting: Setting, choices: Ints, rewards: Floats) -> None:
        self.beliefs = seen = PlayerBeliefs(setting, choices[:MOST_ROUNDS], rewards[:MOST_ROUNDS])
        self._setting, self._words, self._voice = setting, setting.words, Voice(setting)
        self._played = len(choices)
        self._last_pulls = np.full(setting.machines, -1)
        np.maximum.at(self._last_pulls, choices, np.arange(len(choices)))
        self._best_record = seen.of(seen.averages, seen.choices) == seen.averages.max(axis=1)
        self._stayed = seen.choices == np.roll(seen.choices, 1)
        # Whether each round follows a loss, or a win, that the player had been told of.
        told = (seen.indices > 0) & (setting.binary and setting.batch == 1)
        lost = np.roll(seen.payouts, 1) == 0
        self._after_loss, self._after_win = told & lost, told & ~lost

    def never_tried(self) -> Remark | None:
        untried = np.flatnonzero(self._last_pulls < 0).tolist()
        newest = np.unique(self.beliefs.choices, return_index=True)[1].max()
        if not untried or (index := self._neglected(untried, newest)) is None:
            return None
        text = (
            f"You never tried {self._voice.several(untried)}. {self._left(index)}, "
            f"{'it' if len(untried) == 1 else 'any of them'} could well have been the best."
        )
        return Remark(RemarkKind.NEVER_TRIED, index + 1, text)

    def gave_up(self) -> Remark | None:
        seen = self.beliefs
        for machine in np.argsort(self._last_pulls, kind="stable").tolist():
            last = self._last_pulls[machine]
            is_early = 0 <= last < len(seen.choices) / 2
            if is_early and (index := self._neglected([machine], last)) is not None:
                text = (
                    f"You gave up on {self._voice.name(machine)} after "
                    f"{self._record(index, machine)}. {self._left(index)}, it was worth "
                    "another try."
                )
                return Remark(RemarkKind.GAVE_UP, index + 1, text)
        return None

    def switched(self) -> Remark | None:
        seen, losses = self.beliefs, int(self._after_loss.sum())
        before, switches = np.roll(seen.choices, 1), self._after_loss & ~self._stayed
        rash = switches & (before == seen.leaders) & self._is_behind(before, alpha=0.5)
        for bounds in map(seen.upper_bounds, (3, _UCB1_ALPHA)):  # UCB has its reasons to switch.
            rash &= seen.of(bounds, seen.choices) < bounds.max(axis=1) - 1e-9
        fickle = (self._after_win & ~self._stayed).sum() > 0.1 * self._after_win.sum()
        if rash.sum() < 3 or switches.sum() < 0.95 * losses or fickle:
            return None
        index = int(np.where(rash, seen.chance_above(seen.choices, before), 1).argmin())
        often = "every" if switches.sum() == losses else "nearly every"
        loss = "bad result" if self._words.story or self._words.sober else "loss"
        text = (
            f"You switched after {often} {loss}. One result says little: here you left "
            f"{self._voice.name(before[index])}, which still looked best, with "
            f"{self._record(index, before[index])}."
        )
        return Remark(RemarkKind.SWITCHED, index + 1, text)

    def kept_exploring(self) -> Remark | None:
        seen = self.beliefs
        doubt = seen.chance_above(seen.choices, seen.leaders)
        lead = seen.of(seen.centres, seen.leaders)
        idle = seen.worth_of_trying(seen.choices, lead, self._setting.rounds) < 0
        wasted = idle & (doubt < _CLEARLY_WORSE) & self._is_behind(seen.leaders, _UCB1_ALPHA)
        wasted &= self._trails_by(2)
        # Even a good player follows a faint chance now and then.
        faint = seen.centres < lead[:, None] - 2 * seen.spreads
        excused = 2 * (seen.chances_of_best * faint).sum()
        if wasted.sum() < _HABIT + excused + len(wasted) / 100:
            return None
        index = int(np.where(wasted, doubt, 1).argmin())
        text = (
            f"You kept exploring when the answer was clear. {self._slip(index)}, and "
            f"{wasted.sum() - 1:,} other choices were like it."
        )
        return Remark(RemarkKind.KEPT_EXPLORING, index + 1, text)

    def took_turns(self) -> Remark | None:
        seen = self.beliefs
        late = seen.indices >= len(seen.choices) / 2
        count, choices = self._setting.machines, seen.choices[late]
        in_rota = len(set(choices)) == count and (choices[count:] == choices[:-count]).all()
        is_even = np.ptp(seen.pulls[late], axis=1).max() <= 1
        if self._played > MOST_ROUNDS or not (is_even or (in_rota and len(choices) >= 10)):
            return None
        doubt = seen.chance_above(seen.choices, seen.leaders)
        slips = late & (doubt < _PROBABLY_WORSE) & self._is_behind(seen.leaders, _UCB1_ALPHA)
        slips &= self._trails_by(0.6)
        if slips.sum() < 3:
            return None
        index = int(np.where(slips, doubt, 1).argmin())
        text = (
            f"You shared your {self._words.pull}s out evenly to the end, instead of using what "
            f"you had learnt. {self._slip(index)}."
        )
        return Remark(RemarkKind.TOOK_TURNS, index + 1, text)

    def settled(self) -> Remark | None:
        seen = self.beliefs
        start = len(seen.choices) * 2 // 3
        sound = self._best_record[start:]
        if not seen.tried[start].all() or sound.mean() < 0.85:
            return None
        share = "all" if sound.all() else f"{sound.sum():,}"
        text = (
            f"You tried every {self._words.machine}, and then used what you had learnt: from here "
            f"on, {share} of your {len(sound):,} choices went to the best record so far."
        )
        return Remark(RemarkKind.PRAISE, start + 1, text)

    def kept_calm(self) -> Remark | None:
        seen = self.beliefs
        likely_best = seen.of(seen.chances_of_best, np.roll(seen.choices, 1)) > 0.6
        tested = self._after_loss & likely_best & seen.tried.all(axis=1)
        calm = tested & self._stayed & self._best_record
        if calm.sum() < max(3, 0.75 * tested.sum()):
            return None
        index = int(calm.argmax())
        text = (
            f"One bad result did not put you off {self._voice.name(seen.choices[index])}, and "
            f"rightly: it still had the best record, {self._record(index, seen.choices[index])}."
        )
        return Remark(RemarkKind.PRAISE, index + 1, text)

    def _neglected(self, machines: list[int], since: int) -> int | None:
        """The first round after `since` in which a try was plainly due, if none came for long."""
        index = self._first_due(self.beliefs, machines, since)
        if index is None or not self._setting.payout_model.tosses_coins:
            return index
        return None if self._first_due(self._misled, machines, since) is None else index

    @cached_property
    def _misled(self) -> PlayerBeliefs:
        """The view of a rule that was unlucky on the dropped machines, and lucky on the others.

        Good rules round amounts to wins by chance, so they too may drop a good machine.
        """
        dropped = self._last_pulls < len(self.beliefs.choices) / 2
        return self.beliefs.as_wins(np.where(dropped, -2.0, 1.0))

    def _first_due(self, seen: PlayerBeliefs, machines: list[int], since: int) -> int | None:
        batch = self._setting.batch
        # A rule may repeat itself until there is news, so only the rounds with news count.
        later = (seen.indices > since) & (seen.indices % batch == 0)
        if np.prod((1 - seen.chances_of_best[later][:, machines].sum(axis=1)).clip(0)) > _NEGLECT:
            return None
        # The leader, and what was pulled instead, get the benefit of the doubt.
        hopes = seen.centres + seen.spreads / 4
        hope = np.maximum(seen.of(hopes, seen.choices), seen.of(hopes, seen.leaders))
        left_out = np.full_like(seen.choices, machines[0])
        due = later & (seen.worth_of_trying(left_out, hope, self._played) > 0)
        due &= seen.best_cases(left_out) > seen.best_cases(seen.choices)
        if due.sum() < max(_HABIT, later.sum() / 3):
            return None
        # A first pull of another machine is not a mistake to point out.
        repeats = due & (seen.of(seen.pulls, seen.choices) > 0)
        return int((repeats if repeats.any() else due).argmax())

    def _is_behind(self, others: Ints, alpha: float) -> Bools:
        """Whether each choice looked worse than the other machine, even to an optimist."""
        seen = self.beliefs
        lower = seen.of(seen.averages, seen.choices) < seen.of(seen.averages, others)
        bounds = seen.upper_bounds(alpha)
        return lower & (seen.of(bounds, seen.choices) < seen.of(bounds, others) - 1e-9)

    def _trails_by(self, errors: float) -> Bools:
        """Whether each choice trailed the leader by `errors` standard errors, at the most noise.

        It is always true for wins and losses.
        """
        seen, setting = self.beliefs, self._setting
        if setting.binary:
            return np.ones(len(seen.choices), bool)
        # Rounding amounts to wins by chance may add as much again to the variance.
        scatter = 2 if setting.payout_model.tosses_coins else 1
        variances = scatter * setting.sigma**2 / np.maximum(seen.pulls, 1)
        error = np.sqrt(seen.of(variances, seen.choices) + seen.of(variances, seen.leaders))
        gaps = seen.of(seen.centres, seen.leaders) - seen.of(seen.centres, seen.choices)
        trails: Bools = gaps > errors * error
        return trails

    def _slip(self, index: int) -> str:
        chosen, leader = (
            f"{self._voice.name(machine)} ({self._record(index, machine)})"
            for machine in (self.beliefs.choices[index], self.beliefs.leaders[index])
        )
        return f"Here you chose {chosen} over {leader}"

    def _left(self, index: int) -> str:
        return f"With {counted(self._setting.rounds - index, self._words.round)} to go"

    def _record(self, index: int, machine: int) -> str:
        seen, words = self.beliefs, self._words
        count = int(seen.pulls[index, machine])
        pulls = self._voice.pulls(count)
        if not self._setting.binary:
            return f"an average of {self._voice.amount(seen.averages[index, machine])} in {pulls}"
        ones = round(count * self._setting.units.real(seen.totals[index, machine] / max(count, 1)))
        if ones or words.names_outcomes:
            return f"{counted(ones, words.win)} in {pulls}"
        return {1: "one loss", 2: "two losses", 3: "three losses"}.get(count, f"{count:,} losses")
