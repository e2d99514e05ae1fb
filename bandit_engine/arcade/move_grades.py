"""A word for each pull, by the wins that it gave away, and the pull that mattered most."""

from bisect import bisect_right
from enum import StrEnum
from itertools import groupby

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import rounded
from bandit_engine.knowledge.grading import ROUNDING


class MoveGrade(StrEnum):
    """From the best to the worst."""

    BEST = "best"
    GOOD = "good"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"

    @property
    def is_error(self) -> bool:
        return self not in (MoveGrade.BEST, MoveGrade.GOOD)


# The least that an inaccuracy, a mistake and a blunder give away, in wins. By these, a careful
# player has no error in nine games of ten, and a random one blunders in about one pull of four.
_LEAST_GIVEN_AWAY = (0.05, 0.15, 0.3)
# Of the worst pull in a run. A slip that only happens to come before a blunder did not begin it.
_LEAST_SHARE = 0.25


def move_grade(given_away: float) -> MoveGrade:
    """By the amount as it is shown, so that two pulls which read alike have one grade."""
    if given_away <= 0:
        return MoveGrade.BEST
    return list(MoveGrade)[1 + bisect_right(_LEAST_GIVEN_AWAY, rounded(given_away, 2))]


def costliest_run(given_away: Floats) -> range:
    """The indices of the pulls that gave most away, from an error up to the next best pull.

    It is empty if no pull was an error.
    """
    runs = []
    for _, group in groupby(range(len(given_away)), lambda index: given_away[index] > 0):
        indices = list(group)
        least = _LEAST_SHARE * given_away[indices].max() - ROUNDING
        errors = [
            n for n in indices if move_grade(given_away[n]).is_error and given_away[n] >= least
        ]
        if errors:
            runs.append(range(errors[0], indices[-1] + 1))
    return max(runs, key=lambda run: given_away[run].sum(), default=range(0))


def turning_point(given_away: Floats) -> int | None:
    """The index of the error that began the costliest run. None if no pull was an error.

    Staying with a bad machine costs most near the end, but the lesson is where that began.
    """
    return next(iter(costliest_run(given_away)), None)
