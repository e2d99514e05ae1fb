"""Sorts what a graded game gave away into habits, and finds what deserves praise."""

import numpy as np
from numpy.typing import NDArray

from bandit_engine.arcade.better_pull import total
from bandit_engine.arcade.conduct import Conduct
from bandit_engine.arcade.move_grades import turning_point
from bandit_engine.arcade.remark import Remark, RemarkKind
from bandit_engine.base.arrays import Bools, Floats
from bandit_engine.knowledge.grading import ROUNDING, Grade
from bandit_engine.knowledge.perfect_play import win_chances

# In wins.
_NEXT_TO_NOTHING = 0.1
_SOUND_GAME = 0.25  # In a game that gave away more, a fine pull may well be an accident.
_AT_STAKE = 0.02  # A choice between pulls that differ by less is no test of skill.

_LEAST_SHARE = 0.2  # Of all that was given away, for a second or third habit to be named.
_LONG_STREAK = 4
_EXPLORING = {RemarkKind.EXPLORED_TOO_MUCH, RemarkKind.EXPLORED_TOO_LITTLE}


class Habits:
    """The verdicts on a person's pulls. Each comes from the grade, and so from what they saw."""

    def __init__(self, conduct: Conduct, grade: Grade) -> None:
        self._did, self._voice, self._words = conduct, conduct.voice, conduct.setting.words
        self._given_away, self._total = grade.given_away, float(grade.given_away.sum())
        self._turning_point = turning_point(grade.given_away)
        # What a pull of each machine would have given away: pulls × machines.
        self._costs = grade.action_values.max(axis=1, keepdims=True) - grade.action_values
        self._indices, self._previous = np.arange(conduct.played), np.roll(conduct.choices, 1)
        self._chances = win_chances(conduct.pulls[:-1], conduct.totals[:-1])
        # Of equally good machines, one that was tried in the end is the one to speak of.
        is_best = self._costs <= ROUNDING
        self._better = (is_best * (1 + (conduct.pulls[-1] > 0))).argmax(axis=1)

    def remarks(self) -> list[Remark | None]:
        """The first is on the turning point, if there is one."""
        did = self._did
        is_finished = did.played == did.setting.rounds
        if is_finished and self._total < _NEXT_TO_NOTHING:
            return [self._clean_game()]
        if self._turning_point is None and self._total < _NEXT_TO_NOTHING:
            return []  # It was given up, and the hard part may have been still to come.
        faults = self._faults()
        praise = self._fine_pull() if is_finished and self._total <= _SOUND_GAME else None
        # One line at most only describes. It dates the end of an even trial that was the one fault.
        like, settled = did.likeness(), did.settled()
        explored = did.trial and [fault.kind for fault in faults] == [RemarkKind.EXPLORED_TOO_MUCH]
        is_undated = settled and not (like and like.round <= settled.round)
        return [*faults, praise, settled if explored and is_undated else like]

    def _faults(self) -> list[Remark]:
        kinds = self._kinds()
        costs = {kind: self._given_away * (kinds == kind) for kind in RemarkKind if kind.blames}
        ranked = sorted(costs, key=lambda kind: -costs[kind].sum())
        named = (
            ranked[:1] if self._turning_point is None else [RemarkKind(kinds[self._turning_point])]
        )
        for kind in ranked:
            is_large = costs[kind].sum() >= max(_NEXT_TO_NOTHING, _LEAST_SHARE * self._total)
            # Both too much and too little can be true, but together they are no advice.
            if is_large and kind not in named and not _EXPLORING.issubset([*named, kind]):
                named.append(kind)
        return [self._fault(kind, costs[kind]) for kind in named]

    def _kinds(self) -> NDArray[np.str_]:
        """The habit behind each pull, if it gave anything away. The first that fits is taken."""
        did, better = self._did, self._better
        pulls, better_pulls = did.pulls[self._indices, [did.choices, better]]
        average, better_average = did.averages[self._indices, [did.choices, better]]
        chance, better_chance = self._chances[self._indices, [did.choices, better]]
        stays = np.repeat(did.streak_lengths >= _LONG_STREAK, did.streak_lengths) & ~did.switches
        is_known, looks_worse = pulls >= better_pulls, chance < better_chance
        fits = (
            (self._indices < did.trial, RemarkKind.EXPLORED_TOO_MUCH),
            (np.isin(better, did.untried), RemarkKind.NEVER_TRIED),
            (stays & (is_known | (average < 0.5)), RemarkKind.STAYED),
            (self._was_put_off() & looks_worse & (better_average > 0), RemarkKind.LEFT_AFTER_LOSS),
            (~is_known, RemarkKind.EXPLORED_TOO_MUCH),
            (average >= better_average, RemarkKind.EXPLORED_TOO_LITTLE),
        )
        return np.select([x for x, _ in fits], [kind for _, kind in fits], RemarkKind.WORSE_RECORD)

    def _was_put_off(self) -> Bools:
        """Whether each better machine was left on a loss, by one who seldom leaves on a win."""
        did = self._did
        left, lost = did.switches[1:], did.payouts[:-1] == 0
        after_loss, after_win = (left[each].sum() / max(each.sum(), 1) for each in (lost, ~lost))
        pulled = (did.choices == self._better[:, None]) & (self._indices < self._indices[:, None])
        latest = (pulled * self._indices).argmax(axis=1)
        was_put_off: Bools = (did.payouts[latest] == 0) & (after_win < after_loss / 4)
        return was_put_off

    def _fault(self, kind: RemarkKind, costs: Floats) -> Remark:
        did, words = self._did, self._words
        turns = self._turning_point, turning_point(costs), int(costs.argmax())
        index = next(turn for turn in turns if turn is not None and costs[turn])
        cost, better = self._gave_away(costs.sum()), did.with_record(self._better[index], index)
        here = f"{better} was the better choice"
        leave = f"it was time to leave {did.with_record(did.choices[index], index)}"
        match kind:
            case RemarkKind.NEVER_TRIED:
                they_were = "it was" if len(did.untried) == 1 else "they were"
                text = (
                    f"You never tried {self._voice.several(did.untried)}. Good or bad, {they_were} "
                    f"worth a look: on average, not looking {cost}."
                )
                return Remark(kind, index + 1, text)
            case RemarkKind.STAYED:
                habit, here = f"stayed too long on one {words.machine}", leave
            case RemarkKind.LEFT_AFTER_LOSS:
                loss = "bad result" if words.names_outcomes or words.sober else "loss"
                habit = f"switched too soon after a {loss}"
            case RemarkKind.EXPLORED_TOO_MUCH if did.trial:
                habit, pulls = "explored too long", did.pulls[index]
                # To name a less tried machine would read as advice to explore more.
                if pulls[self._better[index]] < pulls[did.choices[index]]:
                    here = leave
            case RemarkKind.EXPLORED_TOO_MUCH:
                is_late = np.flatnonzero(costs)[0] >= did.setting.rounds * 3 / 4
                habit = f"explored too {'late' if is_late else 'much'}"
            case RemarkKind.EXPLORED_TOO_LITTLE:
                habit, here = "explored too little", f"{better} was worth a try"
            case _:
                habit = "passed over a better record"
        return Remark(kind, index + 1, f"You {habit}, which {cost}. Here {here}.")

    def _clean_game(self) -> Remark:
        """On a game that gave away next to nothing. That alone is no sign of skill."""
        did, slip = self._did, self._turning_point
        proof = self._fine_pull() or self._timely_switch()
        kind = RemarkKind.PRAISE if proof else RemarkKind.NO_HARD_CHOICE
        verdict = f"You chose {'almost ' if self._total else ''}perfectly"
        if slip is not None:
            text = (
                f"{verdict if proof else 'There was little to decide'}. Passing over "
                f"{did.with_record(self._better[slip], slip)} here "
                f"{self._gave_away(self._given_away[slip])}."
            )
            return Remark(kind, slip + 1, text)
        if proof:
            return Remark(kind, proof.round, f"{verdict}. {proof.text}")
        if not did.payouts.any():
            text = f"No {self._words.pull} had a good result, so you had nothing to go on."
            return Remark(kind, did.played, text)
        last, why = did.choices[-1], "keeping to what had gone well was enough"
        if did.streak_lengths[-1] > did.played / 2 and did.averages[-1, last] > 0.6:
            why = f"{self._voice.name(last)} kept doing well, with {did.record(last)}"
        return Remark(kind, int(did.streak_starts[-1]) + 1, f"There was no hard choice: {why}.")

    def _fine_pull(self) -> Remark | None:
        """On a switch to the best pull, where another machine was likelier to win."""
        did, chances = self._did, self._chances
        likeliest = chances >= chances.max(axis=1, keepdims=True) - ROUNDING
        costs = np.where(likeliest, self._costs, np.inf)
        saved = costs.min(axis=1) * (self._given_away == 0) * did.switches
        if saved[index := int(saved.argmax())] < _AT_STAKE:
            return None
        text = (
            f"Here you rightly explored {self._voice.name(did.choices[index])}, though "
            f"{did.with_record(int(costs[index].argmin()), index)} looked better."
        )
        return Remark(RemarkKind.PRAISE, index + 1, text)

    def _timely_switch(self) -> Remark | None:
        """On leaving a machine that had won, where clinging to it would have been a slip."""
        stay = self._indices, self._previous
        saved = self._costs[stay] * (self._given_away == 0) * (self._did.totals[stay] > 0)
        if saved[index := int(saved.argmax())] < _AT_STAKE:
            return None
        left = self._did.with_record(self._previous[index], index)
        return Remark(RemarkKind.PRAISE, index + 1, f"Here you were right to leave {left}.")

    def _gave_away(self, wins: float) -> str:
        verb = self._did.setting.units.either("cost" if self._words.sober else "gave away", "added")
        return f"{verb} {total(wins, self._voice)}"
