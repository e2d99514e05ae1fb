"""One position of a solved game, and what each pull is worth there."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.grading import ROUNDING, records_before
from bandit_engine.knowledge.perfect_play import value_table, win_chances


@dataclass(frozen=True)
class Position:
    """Each machine's record, and the rounds left, the next one included."""

    pulls: tuple[int, ...]
    wins: tuple[int, ...]
    left: int

    @classmethod
    def after(cls, choices: Ints, won: Ints, machines: int, rounds: int) -> Self:
        """Where these pulls lead, in a game of `rounds`."""
        pulls, wins = (tuple(x[:, -1].tolist()) for x in records_before(choices, won, machines))
        return cls(pulls, wins, rounds - len(choices))

    @property
    def chances(self) -> Floats:
        """The chance that each machine's next pull wins."""
        return win_chances(np.array(self.pulls), np.array(self.wins))

    @cached_property
    def action_values(self) -> Floats:
        """The wins to expect from here, if that machine is pulled and perfect play follows."""
        table = value_table(len(self.pulls), sum(self.pulls) + self.left)
        return table.action_values(np.array([self.pulls]).T, np.array([self.wins]).T)[:, 0]

    @property
    def given_away(self) -> Floats:
        """By a pull of each machine."""
        short: Floats = self.action_values.max() - self.action_values
        return np.where(short > ROUNDING, short, 0)

    @property
    def best_machines(self) -> list[int]:
        return np.flatnonzero(self.given_away == 0).tolist()

    def advantage(self, machine: int, other: int) -> tuple[float, float]:
        """What `machine` gains over `other` from this pull, and from the later ones.

        The second part is the value of what its pull teaches, less that of the other's.
        """
        now = self.chances[machine] - self.chances[other]
        return float(now), float(self.action_values[machine] - self.action_values[other] - now)
