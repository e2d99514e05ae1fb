"""Consecutive rounds of a world, with all that it has fixed for them before play."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from bandit_engine.base.arrays import Floats, Ints, cells_of, read_only
from bandit_engine.knowledge.units import Units


@dataclass(frozen=True)
class Segment:
    """The true means, and any preset visitors and payouts, of `rounds` consecutive rounds.

    `means` is shaped rounds × machines × runs. While they stay the same, it has one row.
    `visitors` is the kind of visitor in each round, shaped rounds × runs, if the world has any.
    `payouts` is what every machine pays in each round, if that is set rather than drawn. It is
    shaped rounds × machines × runs, with a single column if all runs meet the same.
    """

    rounds: int
    means: Floats
    units: Units = field(default_factory=Units)
    visitors: Ints | None = None
    payouts: Floats | None = None

    @property
    def is_stationary(self) -> bool:
        return len(self.means) == 1

    @cached_property
    def gaps(self) -> Floats:
        return gaps_of(self.means, self.units)


@lru_cache(maxsize=1)  # A student's policy asks for the same one in every run.
def fixed_segment(means: tuple[float, ...], units: Units, runs: int, rounds: int) -> Segment:
    """One segment for a whole game, with the same means in every round and run."""
    table = np.repeat(np.array([means], np.float64)[..., None], runs, axis=2)
    return Segment(rounds, read_only(table), units)


def gaps_of(means: Floats, units: Units) -> Floats:
    """How far each mean lies from the best of its row. Axis 1 runs over the machines."""
    merits = units.merit(means)
    gaps: Floats = merits.max(axis=1, keepdims=True) - merits
    if len(means) == 1:  # Equal averages of different payouts can differ by rounding.
        gaps[gaps <= units.rounding] = 0
    return gaps


def of_chosen(table: Floats, choices: Ints) -> Floats:
    """Each chosen machine's entry, shaped rounds × runs as `choices` is.

    `table` is rounds × machines × runs, where one row may serve all rounds, or one column all runs.
    """
    rounds, machines, runs = table.shape
    cells = cells_of(choices, runs)
    if rounds > 1:
        cells = cells + np.arange(0, table.size, machines * runs)[:, None]
    return table.ravel()[cells]
