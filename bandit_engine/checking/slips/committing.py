"""Slips in explore-then-commit."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np

from bandit_engine.base.wording import counted
from bandit_engine.checking.conventions import after_trial
from bandit_engine.checking.expectations import Expectation, highest_of
from bandit_engine.checking.hint_kinds import another_constant, off_by_one
from bandit_engine.checking.histories import PullHistory
from bandit_engine.checking.slips.averages import LOWEST, SWAPPED, TOTALS, Estimate, estimates
from bandit_engine.checking.slips.diagnosis import Diagnosis, simplest, told
from bandit_engine.policies import ExploreThenCommit

_ZERO_IS_FALSE = (
    "It chooses again when its choice was the first machine. Arm 0 counts as false: test it with "
    "“is None”."
)
_EARLY = off_by_one("it compares the averages before the trial's last payout is counted.")
_FICKLE = (
    "It never commits: after the trial it goes on comparing averages, and changes machine. "
    "Choose once, and keep the choice."
)


def in_explore_then_commit(
    rule: ExploreThenCommit, histories: Sequence[PullHistory]
) -> Diagnosis | None:
    first, each = histories[0], f"The rule pulls each machine {counted(rule.m, 'time')}."
    fewest = int(np.median(first.pulls[:, first.t == first.rounds].min(axis=0)))

    def expect(
        average: Estimate, m: int, extra: int, lag: int | None, seen: PullHistory
    ) -> Expectation:
        trial = (m or rule.m) * (seen.machines if m else 1) + extra
        values = average(seen) if lag is None else seen.as_in_round(average(seen), trial + 1 - lag)
        if m and not extra:
            return after_trial(seen, m, values)
        in_turn = seen.pulls == seen.pulls.min(axis=0)
        return highest_of(seen, values, 1e-6).but_where(seen.t <= trial, in_turn)

    def by_lot(seen: PullHistory) -> Expectation:
        best = highest_of(seen, seen.as_in_round(seen.averages, rule.m * seen.machines + 1))
        return best.but_where(seen.t <= rule.m * seen.machines, np.ones_like(best.tied))

    def unless_first(seen: PullHistory) -> Expectation:
        right, now = (expect(estimates()[""], rule.m, 0, lag, seen) for lag in (0, None))
        may_move = seen.as_in_round(right.chances, rule.m * seen.machines + 1)[0] > 0
        return right.but_where(
            may_move & (seen.t > rule.m * seen.machines),
            right.tied | now.tied | seen.a_round_ago(seen.chosen),
        )

    def trials() -> Iterator[tuple[str, int, int]]:
        """A slip, the pulls of each machine or 0 for m in all, and any rounds more."""
        yield "", rule.m, 0
        yield off_by_one(f"its trial is one round too long. {each} Look at < and <=."), rule.m, 1
        yield off_by_one(f"its trial is one round too short. {each} Look at < and <=."), rule.m, -1
        yield f"Its trial has {counted(rule.m, 'pull')} in all. {each}", 0, 0
        if fewest and fewest != rule.m:
            slip = off_by_one if abs(fewest - rule.m) == 1 else another_constant
            yield slip(f"it pulls each machine {counted(fewest, 'time')}. {each}"), fewest, 0

    guesses = (
        Diagnosis(
            partial(expect, average, m, extra, lag),
            told(trial, _in_a_trial(slip), timing),
        )
        for (slip, average), (trial, m, extra), (timing, lag) in product(
            estimates().items(), trials(), (("", 0), (_FICKLE, None), (_EARLY, 1))
        )
    )
    lots = f"Its trial picks machines at random, so some get more pulls than others. {each}"
    others = Diagnosis(by_lot, (lots,)), Diagnosis(unless_first, (_ZERO_IS_FALSE,))
    return simplest([*guesses, *others], histories, unless=partial(_ties_hide_skill, first))


def _in_a_trial(slip: str) -> str:
    """With equal pulls, totals rank the machines as averages do."""
    return {SWAPPED: LOWEST, TOTALS: ""}.get(slip, slip)


def _ties_hide_skill(seen: PullHistory, guess: Diagnosis) -> bool:
    """Whether it keeps picking the best average from among machines that the guess has tied."""
    expected, best = guess.expect(seen), highest_of(seen, seen.averages, 0.1).tied
    assert expected.scores is not None
    begins = np.isnan(expected.scores[0])
    open_ = seen.a_round_ago(begins) & ~begins & (expected.tied & ~best).any(axis=0)
    open_ &= expected.tied.sum(axis=0) > 1
    return bool(open_.sum() >= 10 and seen.of_choice(best)[open_].mean() > 0.9)
