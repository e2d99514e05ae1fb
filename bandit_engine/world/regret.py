"""The one place that sums regret. A world's `regret_class` is one of the two classes here."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints, running_totals
from bandit_engine.policies.decision import TIE
from bandit_engine.world.segments import Segment, of_chosen

REGRET_AGAINST = "regret_against"  # The JSON key or CSV column that marks regret in hindsight.
HINDSIGHT = "best single machine in hindsight"


class Regret(ABC):
    """The regret of some runs so far, in real units. It is given their rounds in order."""

    in_hindsight: ClassVar[bool]

    def __init__(self) -> None:
        self.totals: Floats = np.zeros(1)  # One for each run.

    @abstractmethod
    def add(
        self, segment: Segment, first: int, choices: Ints, payouts: Floats
    ) -> tuple[Floats, Bools]:
        """Returns the regret after each new round, and whether its pull was of a best machine.

        The arrays are shaped rounds × runs. They start at the segment's round `first`, from 0.
        """


class PseudoRegret(Regret):
    """Regret against the best mean of each round. It ignores what was paid, and never falls."""

    in_hindsight = False

    def add(
        self, segment: Segment, first: int, choices: Ints, payouts: Floats
    ) -> tuple[Floats, Bools]:
        gaps = segment.gaps if segment.is_stationary else segment.gaps[first : first + len(choices)]
        costs = of_chosen(gaps, choices)
        pulled_best = costs <= TIE
        regrets = running_totals(self.totals, costs)
        self.totals = regrets[-1]
        return regrets, pulled_best


class HindsightRegret(Regret):
    """The largest total that one machine has paid so far, less the player's own.

    It may fall or be negative. The best machine of a round is the one with that total.
    """

    in_hindsight = True

    def __init__(self) -> None:
        super().__init__()
        self._rounds = 0
        self._machine_totals, self._winnings = np.zeros(1), np.zeros(1)

    def add(
        self, segment: Segment, first: int, choices: Ints, payouts: Floats
    ) -> tuple[Floats, Bools]:
        assert segment.payouts is not None
        units, count = segment.units, len(choices)
        offered = np.array(units.merit(segment.payouts[first : first + count]))
        # Both are summed alike, so a player who keeps to the best machine has exactly 0.
        machine_totals = running_totals(self._machine_totals, offered)
        winnings = running_totals(self._winnings, np.array(units.merit(payouts)))
        best_totals = machine_totals.max(axis=1)
        regrets = best_totals - winnings
        self._machine_totals, self._winnings = machine_totals[-1], winnings[-1]
        self._rounds, self.totals = self._rounds + count, regrets[-1]
        tied = best_totals - units.rounding * self._rounds
        return regrets, of_chosen(machine_totals, choices) >= tied


def hindsight_regret_limits(merits: Floats) -> tuple[Floats, Floats]:
    """The least and the most regret in hindsight after each row of a table, rounds × machines.

    They come of pulling each row's best payout, and its worst. Higher merits are better.
    """
    best_totals = merits.cumsum(axis=0).max(axis=1)
    return best_totals - merits.max(axis=1).cumsum(), best_totals - merits.min(axis=1).cumsum()


def regret_of_pulls(gaps: Floats, pulls: Ints) -> Floats:
    """The pseudo-regret on fixed means, Σ gap × pulls over the machines on axis 0.

    Unlike a running total, it gives runs with equal pulls exactly equal regrets.
    """
    regrets: Floats = np.sum(gaps * pulls, axis=0)
    return regrets
