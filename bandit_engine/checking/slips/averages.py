"""Slips in keeping each machine's average."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.checking.hint_kinds import off_by_one
from bandit_engine.checking.histories import PullHistory

Estimate = Callable[[PullHistory], Floats]

_SHOULD = "It should be the machine's total payout divided by its pulls."
_STEP = "The usual update is average += (reward − average) / n, where n includes this pull."
LOWEST = "It pulls the lowest score, and should pull the highest. Is there a min or an argmin?"
SWAPPED = "Wins and losses are swapped, or it pulls the lowest score: it likes machines that pay 0."
TOTALS = f"It uses a machine's total payout as its average. {_SHOULD}"

# What each slip makes of the old estimate, a payout, the machine's pulls with it, and the round.
_STEPS: dict[str, Callable[[Floats, Floats, Floats, int], Floats]] = {
    f"An average is only the machine's last payout. {_SHOULD}": lambda old, x, n, t: x,
    "A machine's total is only its last payout. Is there an = where += was meant?": (
        lambda old, x, n, t: x / n
    ),
    "An average stays at the machine's first payout. Is there an integer division, such as "
    "1 // n, in the update?": lambda old, x, n, t: np.where(n == 1, x, old),
    off_by_one(f"the update uses the count from before this pull. {_STEP}"): (
        lambda old, x, n, t: old + (x - old) / np.maximum(n - 1, 1)
    ),
    f"The update divides by the round, and not by the machine's own pulls. {_STEP}": (
        lambda old, x, n, t: old + (x - old) / t
    ),
    f"The update makes the average (old + reward) / n, which forgets earlier wins. {_STEP}": (
        lambda old, x, n, t: (old + x) / n
    ),
    f"The update adds reward / n, and never takes the old average away. {_STEP}": (
        lambda old, x, n, t: old + x / n
    ),
    f"The update keeps only its step. Is there an = where += was meant? {_STEP}": (
        lambda old, x, n, t: (x - old) / n
    ),
    f"The update takes the midpoint of the old average and the reward. {_STEP}": (
        lambda old, x, n, t: (old + x) / 2
    ),
    f"The update has a constant step of 0.1, in place of 1 / n. {_STEP}": (
        lambda old, x, n, t: old + (x - old) / 10
    ),
    f"A loss never lowers an average: the update is made only after a win. {_STEP}": (
        lambda old, x, n, t: old + x * (1 - old) / n
    ),
}


def estimates() -> dict[str, Estimate]:
    """The true averages under "", and then each slip's. An untried machine has 0."""

    def over(seen: PullHistory, pulls: Floats) -> Floats:
        return seen.wins / np.maximum(pulls, 1)

    found: dict[str, Estimate] = {
        "": lambda seen: over(seen, seen.pulls),
        "Integer division: every average below 1 is rounded down to 0. Look for //, for int(), "
        "or for an array of whole numbers such as np.array([0, 0]).": (
            lambda seen: np.floor(over(seen, seen.pulls))
        ),
        TOTALS: lambda seen: seen.wins,
        off_by_one(f"an average is divided by one pull too many. {_SHOULD}"): (
            lambda seen: over(seen, seen.pulls + 1)
        ),
        off_by_one(f"an average is divided by one pull too few. {_SHOULD}"): (
            lambda seen: over(seen, seen.pulls - 1)
        ),
        f"An average is divided by the pulls of all machines. {_SHOULD}": (
            lambda seen: over(seen, seen.time - 1)
        ),
        f"An average is divided by the pulls twice. {_SHOULD}": (
            lambda seen: over(seen, seen.pulls**2)
        ),
        SWAPPED: lambda seen: 1 - over(seen, seen.pulls),
        **{slip: partial(PullHistory.estimates, step=step) for slip, step in _STEPS.items()},
    }
    return {slip: cache(estimate) for slip, estimate in found.items()}
