"""Many Beta draws at once. They are nearly all of Thompson sampling's work."""

import math

import numpy as np

from bandit_engine.base.arrays import Floats, Ints

# For fewer draws than this, NumPy's own loop is the quicker.
_MANY = 800


def draw_beta(rng: np.random.Generator, a: Floats, b: Floats) -> Floats:
    """Exactly Beta(a, b), by one try of Cheng's (1978) rejection method on the whole array.

    NumPy then draws the rejected sixth or so, one by one.
    """
    if a.size < _MANY:
        return rng.beta(a, b)
    a, b = np.ascontiguousarray(a), np.ascontiguousarray(b)
    if min(a.min(), b.min()) < 1:
        return rng.beta(a, b)
    draws, rejected = try_beta(a, b, *np.maximum(rng.random((2, *a.shape)), 2.0**-53))
    draws.ravel()[rejected] = rng.beta(a.take(rejected), b.take(rejected))
    return draws


def try_beta(a: Floats, b: Floats, proposal: Floats, judge: Floats) -> tuple[Floats, Ints]:
    """One try from two uniform numbers, for a and b of at least 1, and where it was rejected."""
    total = a + b
    steepness = np.sqrt(1 + 2 * (a - 1) * (b - 1) / (total - 2 + 1e-300))
    log_odds = np.log(proposal / (1 - proposal)) / steepness
    weight = a * np.exp(log_odds)
    scale = 1 / (b + weight)
    fit = total * np.log(total * scale) + (a + steepness) * log_odds - math.log(4)
    return weight * scale, np.flatnonzero(fit < np.log(proposal * proposal * judge))
