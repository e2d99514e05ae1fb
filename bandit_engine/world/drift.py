"""Means that wander: a random walk for each machine in each run."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import scipy

from bandit_engine.base.arrays import Floats, running_totals
from bandit_engine.world import streams

# A random 64-bit word makes four steps, each one of 65,536 equally likely normal quantiles.
# Inverting the normal CDF for every step would cost several times the rest of a round.
_STEPS_A_WORD = 4
_CELLS_A_PAGE = 40_000


@cache
def _normal_quantiles() -> Floats:
    quantiles: Floats = scipy.special.ndtri((np.arange(2**16) + 0.5) / 2**16)
    return quantiles / float(quantiles.std())


def walk(start: Floats, walkers: streams.Uint64s, sd: float, rounds: range) -> Iterator[Floats]:
    """Yield an unbounded random walk from `start`, in arrays shaped rounds × machines × runs.

    `rounds` are indexed from 0. `walkers` holds a generator's state for each machine in each run,
    and a step depends on that state and the round alone.
    """
    sizes, position = sd * _normal_quantiles(), start
    length = _STEPS_A_WORD * max(1, _CELLS_A_PAGE // (_STEPS_A_WORD * walkers.size))
    for first in range(rounds.start - rounds.start % _STEPS_A_WORD, rounds.stop, length):
        last = min(first + length, rounds.stop)
        numbers = np.arange(first // _STEPS_A_WORD, -(-last // _STEPS_A_WORD))
        words = streams.splitmix(walkers, numbers[:, None, None])
        quarters = words.astype("<u8", copy=False)[..., None].view("<u2")
        page = sizes.take(np.moveaxis(quarters, -1, 1), mode="clip").reshape(-1, *walkers.shape)
        page = page[max(rounds.start - first, 0) : last - first]
        if first <= rounds.start:
            page[0] = 0
        position = running_totals(position, page)[-1].copy()
        yield page


def reflect(positions: Floats) -> Floats:
    """Fold an unbounded walk into 0 to 1, in place. That gives a walk reflected at 0 and 1."""
    nearest_even = positions * 0.5
    np.rint(nearest_even, out=nearest_even)
    nearest_even += nearest_even
    positions -= nearest_even
    return np.abs(positions, out=positions)
