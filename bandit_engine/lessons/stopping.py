"""What repeated looks do to a confidence interval, for a fair coin.

Some of these events are too rare to simulate, so their chances are found by convolution.
"""

import math
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.knowledge.beliefs import hoeffding_radius

HORIZONS = (100, 1_000, 10_000)
_POINTS_PER_DECADE = 4


@dataclass(frozen=True)
class ExactCurves:
    """Curves over the same `x`, computed exactly and not by simulation."""

    x: Floats
    curves: tuple[Floats, ...]


def stopping_chances(radii: Floats, *, both_sides: bool = False) -> Floats:
    """Entry s − 1 is the chance of stopping within s tosses.

    Tossing stops at the first s at which the average exceeds ½ + radii[s − 1], or, with
    `both_sides`, falls below ½ − radii[s − 1].
    """
    stopped = np.zeros(len(radii))
    going, fewest = np.ones(1), 0  # going[k] is the chance of `fewest` + k heads, and no stop.
    for tosses, radius in enumerate(radii.tolist(), start=1):
        going = np.convolve(going, (0.5, 0.5))
        end = max(0, math.floor(tosses * (0.5 + radius)) + 1 - fewest)
        start = max(0, math.ceil(tosses * (0.5 - radius)) - fewest) if both_sides else 0
        stopped[tosses - 1] = going[:start].sum() + going[end:].sum()
        going, fewest = going[start:end], fewest + start
        if not len(going):
            break
    return stopped.cumsum()


def shortcut_ratio(alpha: float, t: int) -> float:
    """The chance that the interval fails at some s < t, over the t^−α that holds for a fixed s."""
    radii = np.sqrt(alpha * math.log(t) / (2 * np.arange(1.0, t)))
    return float(stopping_chances(radii)[-1] * float(t) ** alpha)


def shortcut_curves(alpha: float, horizon: int) -> ExactCurves:
    points = round(_POINTS_PER_DECADE * math.log10(horizon / 10)) + 1
    rounds = np.geomspace(10, horizon, points).round()
    return ExactCurves(rounds, (np.array([shortcut_ratio(alpha, int(t)) for t in rounds]),))


def peeking_curves(alpha: float, delta: float, horizon: int) -> ExactCurves:
    """The chance of a miss so far, looking after every pull: for a fixed δ, then with α ln t."""
    pulls = np.arange(1.0, horizon + 1)
    # After s pulls the round being decided is s + 1.
    both = hoeffding_radius(pulls, delta), np.sqrt(alpha * np.log(pulls + 1) / (2 * pulls))
    return ExactCurves(pulls, tuple(stopping_chances(radii, both_sides=True) for radii in both))
