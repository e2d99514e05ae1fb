"""A word for each pull, by the wins that it gave away, and the pull that mattered most."""

from bisect import bisect_left
from enum import StrEnum

from bandit_engine.base.arrays import Floats


class MoveGrade(StrEnum):
    """From the best to the worst."""

    BEST = "best"
    GOOD = "good"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


# The most that each grade but the last gives away, in wins.
_MOST_GIVEN_AWAY = (0, 0.03, 0.1, 0.25)


def move_grade(given_away: float) -> MoveGrade:
    return list(MoveGrade)[bisect_left(_MOST_GIVEN_AWAY, given_away)]


def turning_point(given_away: Floats) -> int | None:
    """The index of the costliest pull. None if every pull was good or best."""
    if move_grade(given_away.max(initial=0)) in (MoveGrade.BEST, MoveGrade.GOOD):
        return None
    return int(given_away.argmax())
