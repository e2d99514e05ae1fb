"""The world's randomness: SplitMix64, so that a seed gives the same under any NumPy."""

import secrets
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from bandit_engine.base.arrays import Floats, Ints

Uint64s = NDArray[np.uint64]

# NumPy takes an array of no dimensions as an operand much sooner than it takes a scalar.
STEP, _FIRST_MIXER, _SECOND_MIXER = (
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
    DRIFT = 4
    VISITORS = 5
    ADVERSARY = 6
    PREDICTION = 7
    TIED_NAMES = 20


def fresh_seed() -> int:
    """A new seed, short enough to read out to a class."""
    return secrets.randbelow(1_000_000)


def mixed(states: Uint64s) -> Uint64s:
    """The outputs of generators that have stepped to these states, which it overwrites."""
    states ^= states >> _30
    states *= _FIRST_MIXER
    states ^= states >> _27
    states *= _SECOND_MIXER
    states ^= states >> _31
    return states


def splitmix(state: Uint64s, index: Ints | int) -> Uint64s:
    """Output number `index`, from 0, of the generator that starts at `state`."""
    return mixed(state + (np.array(index, np.uint64, ndmin=1) + _1) * STEP)


def to_uniform(outputs: Uint64s) -> Floats:
    """(top 52 bits + ½) / 2⁵²: strictly between 0 and 1, where every inverse CDF is finite."""
    bits = outputs >> _12
    bits |= _EXPONENT_OF_ONE
    chances = bits.view(np.float64)  # From 1 to 2.
    chances -= _ALMOST_ONE
    return chances


def stream(seed: int, purpose: Purpose) -> Uint64s:
    return splitmix(np.array([seed], np.uint64), purpose)


def machine_streams(seed: int, purpose: Purpose, machines: int, runs: range) -> Uint64s:
    """The first state of a generator for each machine in each run."""
    return random_bits(seed, purpose, runs, range(machines))


def random_bits(seed: int, purpose: Purpose, runs: range, rows: range) -> Uint64s:
    """64 random bits for each of some rows, such as machines or rounds, in each run."""
    run_streams = splitmix(stream(seed, purpose), np.array(runs))
    return splitmix(run_streams, np.array(rows)[:, None])


def round_chances(seed: int, purpose: Purpose, runs: range, rounds: range) -> Floats:
    """A uniform number for each round of each run, shaped rounds × runs."""
    return to_uniform(random_bits(seed, purpose, runs, rounds))


def shuffled_order(count: int, seed: int) -> tuple[int, ...]:
    keys = splitmix(stream(seed, Purpose.ORDER), np.arange(count))
    return tuple(np.argsort(keys).tolist())
