"""Pays what somebody recorded, in the units of their file."""

import math
from dataclasses import dataclass

from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import exact, figure
from bandit_engine.knowledge.units import Units
from bandit_engine.world.payouts import Payout


@dataclass(frozen=True)
class Amounts(Payout):
    """Recorded amounts. It is not in the registry, as only recorded machines can draw from it."""

    name = "recorded"
    title = "recorded"
    summary = "what the data recorded"

    least: float
    greatest: float
    unit: str
    lower_is_better: bool = False
    largest_recorded: float = math.inf  # Payouts within 0 to 1 keep that range, however small.

    def __post_init__(self) -> None:
        if self.least == self.greatest:
            raise InputError(f"Every payout is {exact(self.least)}, so there is nothing to learn.")
        if self.lower_is_better and self.unit.lower() in ("cost", "costs"):
            vars(self).update(unit="")  # Every sentence already says so: no “it cost 5 cost”.

    @property
    def units(self) -> Units:
        return Units(self.least, self.greatest - self.least, self.unit, self.lower_is_better)

    @property
    def magnitude(self) -> float:
        is_tiny = not self.units.rescale and self.largest_recorded < 0.1
        return self.largest_recorded if is_tiny else self.units.span

    def quantile(self, means: Floats, chances: Floats) -> Floats:
        raise InputError("A mean alone does not say what recorded machines pay.")

    def amount(self, value: float, decimals: int = 2) -> str:
        """Format an amount, with more decimals on a tiny scale and fewer for thousands."""
        size = math.floor(math.log10(self.magnitude))
        return figure(value, max(0, decimals - (size if size < 0 else max(size - 2, 0))))

    def single(self, payout: float) -> str:
        whole = abs(payout) >= 100_000
        return figure(payout, 0) if whole else f"{payout:z,.7g}".replace("-", "−")

    def describe(self) -> dict[str, object]:
        return {}
