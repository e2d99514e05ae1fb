"""Real units, and the scale from 0 to 1 on which a policy sees them."""

from dataclasses import dataclass
from typing import TypeVar

from bandit_engine.base.arrays import Floats

Amount = TypeVar("Amount", float, Floats)


@dataclass(frozen=True)
class Units:
    """A policy's 0 is `least`, and its 1 lies `span` above that."""

    least: float = 0
    span: float = 1
    name: str = ""

    @property
    def rescale(self) -> bool:
        return self.least != 0 or self.span != 1

    def for_policy(self, amount: Amount) -> Amount:
        return (amount - self.least) / self.span if self.rescale else amount

    def real(self, scaled: Amount) -> Amount:
        return self.least + self.span * scaled if self.rescale else scaled
