"""The slips that several kinds of problem share."""

import math

from bandit_engine.exercises.problem import Slip

_NO_ROOT = "That leaves out the square root. It covers the whole fraction."
_LOG_10 = "That takes the logarithm to base 10. Use the natural one: ln, not a calculator's log."
_LOG_2 = "That takes the logarithm to base 2. Use the natural one, ln."


def logarithm_slips(term: float, rest: float = 0, power: float = 1) -> tuple[Slip, ...]:
    """Another base in `rest` + `term`, where the term goes as a `power` of a natural logarithm."""
    return (
        Slip(rest + term / math.log(10) ** power, _LOG_10),
        Slip(rest + term / math.log(2) ** power, _LOG_2),
    )


def radius_slips(radius: float, average: float = 0) -> tuple[Slip, ...]:
    """No root, or another base, in `average` + `radius`, where the radius is √(k ln x)."""
    return Slip(average + radius**2, _NO_ROOT), *logarithm_slips(radius, average, power=0.5)
