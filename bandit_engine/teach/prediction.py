"""Guessing an agent's next pull."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.wording import figure, percentage
from bandit_engine.knowledge.beliefs import Belief, hopeful_end_tex
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import Move
from bandit_engine.rounds.players import Player

_ESTIMATES = ("average", "estimate")  # Scores that hold no bonus.


@dataclass(frozen=True)
class GuessResult:
    """Whether a guess was right, and a sentence that says so."""

    right: bool
    sentence: str


class PredictionQuestion:
    """A question on one round's hidden choice. Redraws use separate dice, so change no game."""

    def __init__(self, author: Player, move: Move) -> None:
        self._author, self._move = author, move
        self._dice = Dice(author.env.seed, "redraw", [range(1)], move.seen.t)
        self._trial: Decision | None = None
        self.redraw_wins: Ints = np.zeros(len(move.scores), np.intp)

    @property
    def can_redraw(self) -> bool:
        return self._author.policy is not None and self._author.policy.samples_posterior

    @cached_property
    def chances(self) -> Floats | None:
        """Thompson's chance of choosing each machine. None for any other policy."""
        policy = self._author.policy
        return policy.pull_chances(self._move.seen) if policy and self.can_redraw else None

    def redraw(self, times: int = 1) -> None:
        policy, seen = self._author.policy, self._move.seen
        assert policy is not None
        if times > 1:
            # All but the last, which stays on show, are drawn at once, as the runs of a batch.
            batch, name = _repeated(seen, times - 1), f"redraw from {self.redraw_wins.sum()}"
            dice = Dice(self._author.env.seed, name, [range(times - 1)], seen.t)
            winners = dice.pick(policy.decide(batch, policy.draw(batch, dice)).candidates)
            self.redraw_wins += np.bincount(winners, minlength=len(self.redraw_wins))
        self._trial = policy.decide(seen, policy.draw(seen, self._dice))
        self.redraw_wins[self._dice.pick(self._trial.candidates)[0]] += 1

    def asked(self, snapshot: Snapshot, *, with_chances: bool = True) -> Snapshot:
        """The snapshot without the choice, its reason, the deciding scores or later rounds."""
        seen, cursor = snapshot.followed, snapshot.round
        if self.can_redraw:
            trial = replace(self._move, decision=self._trial) if self._trial else None
            belief = self._author.belief(self._move.seen, trial)
            chances = self.chances.tolist() if with_chances and self.chances is not None else ()
            notes = tuple(map(percent, chances))
        else:
            plus = self._move.direction.plus
            belief, notes = _without_scores(seen.belief, plus), _sums(seen.belief, plus)
        hidden = replace(
            seen,
            belief=belief,
            next_choice=None,
            explanation=None,
            choices=seen.choices[:cursor],
            rewards=seen.rewards[:cursor],
            notes=notes,
        )
        visit = snapshot.visit and replace(snapshot.visit, kinds=snapshot.visit.kinds[:cursor])
        return replace(snapshot, followed=hidden, played=cursor, visit=visit)

    def answer(self) -> GuessResult:
        """The answer, for a class that has made no guess."""
        return GuessResult(False, f"It is {self._move.name}.")

    def judge(self, guess: int) -> GuessResult:
        move, decision = self._move, self._move.decision
        guessed = move.voice.name(guess)
        if guess == move.choice:
            return GuessResult(True, f"Right: {guessed}.")
        policy = self._author.policy
        tied = (policy.tied_machines(decision) if policy else decision.candidates)[:, 0]
        if tied[guess] and tied[move.choice]:
            return GuessResult(True, f"Right: {guessed} was tied with {move.name}.")
        return GuessResult(False, f"It is {move.name}, not {guessed}.")


def _without_scores(belief: Belief, plus: str) -> Belief:
    """The belief without the scores that reveal the choice.

    Estimates stay, since one reasons from them, and so do chances, which settle nothing.
    """
    if (belief.bar_name or belief.score_name) in ("", "chance", *_ESTIMATES):
        return belief
    return replace(
        belief,
        name=belief.name if belief.posterior else belief.estimate_name,
        formula=hopeful_end_tex(belief.formula, plus),
        interval=None,  # One end is the score.
        fit=belief.fit and replace(belief.fit, multiplier=None),
        scores=None,
        score_name="",
        bars=None,
        bar_name="",
    )


def _sums(belief: Belief, plus: str) -> tuple[str, ...]:
    """Each machine's “estimate + bonus” as text, for the class to add up."""
    scores = belief.scores
    if scores is None or belief.posterior or belief.score_name in _ESTIMATES:
        return ()
    ranked = np.unique(scores[np.isfinite(scores)].round(9))
    leaders = ranked[:2] if belief.lowest_leads else ranked[-2:]
    lead = np.diff(leaders).min(initial=1)
    # Enough that rounding the four terms cannot change which sum is the better.
    decimals = next(places for places in count(2) if lead > 2 * 10**-places)
    terms = zip(belief.estimates.tolist(), abs(scores - belief.estimates).tolist(), strict=True)
    return tuple(
        f"{figure(estimate, decimals)} {plus} {figure(bonus, decimals)}"
        if np.isfinite(bonus)
        else ""
        for estimate, bonus in terms
    )


def _repeated(seen: Evidence, runs: int) -> Evidence:
    """One game's evidence, copied into each of `runs` runs."""
    batch = Evidence(seen.setting, runs)
    batch.t, batch.any_untried = seen.t, seen.any_untried
    batch.pulls[:], batch.totals[:], batch.averages[:] = seen.pulls, seen.totals, seen.averages
    batch.inverse_root_pulls[:] = seen.inverse_root_pulls
    batch.meet(seen.visitor.repeat(runs))
    # Drawing only reads the memory, which with many kinds is too large to copy so often.
    batch.memory = {
        name: np.broadcast_to(array, (*array.shape[:-1], runs))
        for name, array in seen.memory.items()
    }
    return batch


def percent(chance: float) -> str:
    """A percentage that is never 0% or 100% for a chance that is only nearly so."""
    return "<1%" if 0 < chance < 0.005 else ">99%" if 0.995 <= chance < 1 else percentage(chance)
