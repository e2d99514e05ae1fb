"""What a world's kinds of visitor come to, when each is weighed by its share."""

from dataclasses import dataclass
from typing import Self

from bandit_engine.base.arrays import Floats
from bandit_engine.knowledge.units import Units
from bandit_engine.world.segments import gaps_of


@dataclass(frozen=True)
class VisitorSummary:
    """Averages over the visitors. Arrays have an entry for each machine."""

    means: Floats  # What a player that is blind to the visitor can learn.
    best_for: Floats  # The share of visitors for whom it is a best machine.
    # Visitors come independently, so no blind player expects less regret in a round than this.
    blind_gap: float
    worst_gap: float  # The regret of a round, if each visitor gets their worst machine.

    @classmethod
    def of(cls, shares: Floats, means_by_kind: Floats, units: Units) -> Self:
        gaps = gaps_of(means_by_kind, units)
        return cls(
            shares @ means_by_kind,
            shares @ (gaps <= units.rounding),
            float((shares @ gaps).min()),
            float(shares @ gaps.max(axis=1)),
        )
