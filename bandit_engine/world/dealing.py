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

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.world.machines import Machines
from bandit_engine.world.payouts import Payout
from bandit_engine.world.redrawn import AnyMachines

Words = NDArray[np.uint64]

# NumPy takes an array of no dimensions as an operand much sooner than it takes a scalar.
_GOLDEN_GAMMA, _FIRST_MIXER, _SECOND_MIXER = (
    np.array(word, np.uint64)
    for word in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)
_1, _12, _27, _30, _31 = (np.array(number, np.uint64) for number in (1, 12, 27, 30, 31))
_EXPONENT_OF_ONE, _ALMOST_ONE = np.array(1.0).view(np.uint64), np.array(1 - 2.0**-53)


class Purpose(IntEnum):
    """Each use of a seed has a stream of its own."""

    PAYOUTS = 0
    ORDER = 1
    MEANS = 2
    REDRAWN_MEANS = 3


def fresh_seed() -> int:
    """A new seed, short enough to read out to a class."""
    return secrets.randbelow(1_000_000)


def splitmix(state: Words, index: Ints | int) -> Words:
    """Output number `index`, from 0, of the SplitMix64 generator that starts at `state`."""
    word: Words = state + (np.array(index, np.uint64, ndmin=1) + _1) * _GOLDEN_GAMMA
    word ^= word >> _30
    word *= _FIRST_MIXER
    word ^= word >> _27
    word *= _SECOND_MIXER
    word ^= word >> _31
    return word


def to_uniform(words: Words) -> Floats:
    """(top 52 bits + ½) / 2⁵²: strictly between 0 and 1, where every inverse CDF is finite."""
    from_1_to_2 = ((words >> _12) | _EXPONENT_OF_ONE).view(np.float64)
    chances: Floats = from_1_to_2 - _ALMOST_ONE
    return chances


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


def means_of_runs(machines: AnyMachines, seed: int, runs: range) -> Floats:
    """Shaped machines × runs."""
    if isinstance(machines, Machines):
        return np.repeat(np.array(machines.means)[:, None], len(runs), axis=1)
    keys = _keys(seed, Purpose.REDRAWN_MEANS, len(machines), runs)
    return machines.prior.quantile(to_uniform(keys))


def machines_of_run(machines: AnyMachines, seed: int, run: int) -> Machines:
    if isinstance(machines, Machines):
        return machines
    return machines.with_means(means_of_runs(machines, seed, range(run, run + 1))[:, 0].tolist())


def _keys(seed: int, purpose: Purpose, machines: int, runs: range) -> Words:
    run_keys = splitmix(stream(seed, purpose), np.array(runs))
    return splitmix(run_keys, np.arange(machines)[:, None])


class Dealer:
    """Deals to a batch of consecutive runs."""

    def __init__(self, machines: AnyMachines, seed: int, runs: range) -> None:
        self._machines = machines
        self.means = means_of_runs(machines, seed, runs)
        self._keys = _keys(seed, Purpose.PAYOUTS, len(machines), runs)

    def pay(self, cells: Ints, earlier_pulls: Ints) -> Floats:
        """What the machines at these `Evidence.cells` pay after `earlier_pulls` pulls."""
        chances = to_uniform(splitmix(self._keys.take(cells), earlier_pulls))
        return _inverse_cdf(self._machines, self.means.take(cells), chances)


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


def _inverse_cdf(machines: AnyMachines, means: Floats, chances: Floats) -> Floats:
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
