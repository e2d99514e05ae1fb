"""Payouts dealt in advance.

The n-th pull of a machine pays a pure function of (seed, run, machine, n): a SplitMix64
uniform through the payout's inverse CDF. So every player meets the same payouts, a rewind
cannot re-roll them, and they do not depend on NumPy's random streams.
"""

import secrets
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import scipy  # scipy.special loads on first use, which keeps it off the start-up path.
from numpy.typing import NDArray

from bandit_engine.arrays import Floats, Ints
from bandit_engine.machines import Machines
from bandit_engine.payouts import Payout

Words = NDArray[np.uint64]

_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_MIXERS = (np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB))


class Purpose(IntEnum):
    """Each use of a seed has a stream of its own."""

    PAYOUTS = 0
    ORDER = 1
    MEANS = 2


def fresh_seed() -> int:
    """A new seed, short enough to read out to a class."""
    return secrets.randbelow(1_000_000)


def splitmix(state: Words, index: Ints | int) -> Words:
    """Output number `index`, from 0, of the SplitMix64 generator that starts at `state`."""
    word: Words = state + (np.array(index, np.uint64, ndmin=1) + np.uint64(1)) * _GOLDEN_GAMMA
    word ^= word >> np.uint64(30)
    word *= _MIXERS[0]
    word ^= word >> np.uint64(27)
    word *= _MIXERS[1]
    word ^= word >> np.uint64(31)
    return word


def to_uniform(words: Words) -> Floats:
    """Strictly between 0 and 1, where every inverse CDF is finite."""
    return ((words >> np.uint64(12)) + 0.5) * 2.0**-52


def stream(seed: int, purpose: Purpose) -> Words:
    return splitmix(np.array([seed], np.uint64), purpose)


def shuffled_order(count: int, seed: int) -> tuple[int, ...]:
    keys = splitmix(stream(seed, Purpose.ORDER), np.arange(count))
    return tuple(np.argsort(keys).tolist())


def random_machines(count: int, payout: Payout, seed: int) -> Machines:
    """Means in hundredths: uniform on [0, 1], or from N(0, 1) for Gaussian payouts."""
    chances = to_uniform(splitmix(stream(seed, Purpose.MEANS), np.arange(count)))
    means = chances if payout.bounded else scipy.special.ndtri(chances)
    return Machines(np.round(means, 2), payout)


class Dealer:
    """Deals to a batch of consecutive runs."""

    def __init__(self, machines: Machines, seed: int, runs: range) -> None:
        self._machines = machines
        self._means = np.array(machines.means)
        run_keys = splitmix(stream(seed, Purpose.PAYOUTS), np.array(runs))
        self._keys = splitmix(run_keys, np.arange(len(machines))[:, None])
        self._columns = np.arange(len(runs))

    def pay(self, choices: Ints, earlier_pulls: Ints) -> Floats:
        """What each run's chosen machine pays after `earlier_pulls` pulls of it."""
        chances = to_uniform(splitmix(self._keys[choices, self._columns], earlier_pulls))
        return _inverse_cdf(self._machines, self._means[choices], chances)


class Deck:
    """One run's payouts, dealt a page at a time, since a game reads them one by one.

    The machine at position p of the game is machine `order[p]` of `machines`.
    """

    _PAGE = 128

    def __init__(self, machines: Machines, seed: int, run: int, order: Sequence[int]) -> None:
        self._dealer = Dealer(machines, seed, range(run, run + 1))
        self._order = order
        self._pages: dict[tuple[int, int], Floats] = {}

    def pay(self, position: int, earlier_pulls: int) -> float:
        page, line = divmod(earlier_pulls, self._PAGE)
        if (position, page) not in self._pages:
            self._pages[position, page] = self._dealer.pay(
                np.array([self._order[position]]), page * self._PAGE + np.arange(self._PAGE)
            )
        return float(self._pages[position, page][line])


def _inverse_cdf(machines: Machines, means: Floats, chances: Floats) -> Floats:
    match machines.payout:
        case Payout.BERNOULLI:
            return (chances > 1 - means).astype(np.float64)
        case Payout.GAUSSIAN:
            return means + machines.sigma * scipy.special.ndtri(chances)
        case Payout.BETA:
            a, b = machines.kappa * means, machines.kappa * (1 - means)
            # A mean of 0 or 1 has no Beta distribution: the machine pays that constant.
            constant = np.minimum(a, b) < 1e-100
            return np.where(constant, means, scipy.special.betaincinv(a, b, chances))
