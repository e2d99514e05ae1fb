"""Each pull's worth in a position, as what it wins now and what it teaches."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.knowledge.grading import ROUNDING
from bandit_engine.knowledge.positions import Position


@dataclass(frozen=True, eq=False)
class PullWorth:
    """In wins, for each machine. Perfect play pulls one with the largest total."""

    position: Position
    # The value of information: how much more the later pulls win for having seen this payout.
    teaches: Floats

    @classmethod
    def of(cls, position: Position) -> Self:
        """It reads the tables of two games: the position's, and the one that is a round shorter."""
        shorter = replace(position, left=position.left - 1)
        unseen = shorter.action_values.max() if shorter.left else 0
        teaches = position.action_values - position.chances - unseen
        return cls(position, np.where(teaches > ROUNDING, teaches, 0))

    @property
    def now(self) -> Floats:
        return self.position.chances

    @property
    def totals(self) -> Floats:
        return self.now + self.teaches
