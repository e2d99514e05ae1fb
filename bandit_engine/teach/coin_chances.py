"""Thompson's chances on payouts inside (0, 1), averaged over its rounding coins.

The coins make each machine's count of successes random, so its draw comes from a mixture of
Beta curves. Machines have coins of their own, so their draws stay independent.
"""

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.posteriors import BetaPosterior

# Steps narrow towards 0 and 1, as Beta curves do. A curve of 1,000 pulls spans about thirty.
_EDGES = np.sin(np.linspace(0, np.pi / 2, 501)) ** 2
_MIDDLES, _WIDTHS = (_EDGES[1:] + _EDGES[:-1])[:, None] / 2, np.diff(_EDGES)
_NEGLIGIBLE = 1e-7


def chances_over_coins(machines: int, choices: Ints, rewards: Floats) -> Floats:
    """Each machine's chance before each pull, with a uniform prior, shaped rounds × machines."""
    successes = [np.ones(1)] * machines  # The chance of 0, 1, 2 … of them.
    masses = np.tile(_WIDTHS, (machines, 1))
    chances = np.empty((len(choices), machines))
    for index, (machine, reward) in enumerate(zip(choices, rewards, strict=True)):
        below = np.maximum(masses.cumsum(axis=1) - masses / 2, 1e-300)
        wins = (masses / below * below.prod(axis=0)).sum(axis=1)
        chances[index] = wins / wins.sum()
        successes[machine] = np.convolve(successes[machine], [1 - reward, reward])
        masses[machine] = _draw_masses(successes[machine])
    return chances


def _draw_masses(successes: Floats) -> Floats:
    """The chance that the machine's draw falls between each two neighbouring `_EDGES`."""
    likely = np.flatnonzero(successes > _NEGLIGIBLE)
    counts = likely.astype(np.float64)
    curves = BetaPosterior(1 + counts, len(successes) - counts).density(_MIDDLES)
    masses: Floats = (curves * successes[likely]).sum(axis=1) * _WIDTHS
    masses /= masses.sum()
    return masses
