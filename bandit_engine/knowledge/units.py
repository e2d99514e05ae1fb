"""Real units and their direction, and the scale from 0 to 1 on which a policy sees them."""

from dataclasses import dataclass
from typing import TypeVar

from bandit_engine.base.arrays import Floats, Ints

Amount = TypeVar("Amount", float, Floats)
Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Units:
    """The real scale of payouts, from `least` to `least + span`. A policy's 1 is the better end."""

    least: float = 0
    span: float = 1
    name: str = ""
    lower_is_better: bool = False

    @property
    def rescale(self) -> bool:
        """Whether payouts run otherwise than from 0 to 1."""
        return self.least != 0 or self.span != 1

    @property
    def plain(self) -> bool:
        """Whether a policy is told the payouts as they are."""
        return not (self.rescale or self.lower_is_better)

    @property
    def rounding(self) -> float:
        """Averages that differ by no more than this are equal."""
        return 1e-12 * self.span + 1e-15 * abs(self.least)

    def scaled(self, amount: Amount) -> Amount:
        """From 0 at the least payout to 1 at the greatest, whichever is better."""
        return (amount - self.least) / self.span if self.rescale else amount

    def unscaled(self, share: Amount) -> Amount:
        return self.least + self.span * share if self.rescale else share

    def mirrored(self, share: Amount) -> Amount:
        """From `scaled` to a policy's scale, or back."""
        return 1 - share if self.lower_is_better else share

    def for_policy(self, amount: Amount) -> Amount:
        return self.mirrored(self.scaled(amount))

    def real(self, for_policy: Amount) -> Amount:
        return self.unscaled(self.mirrored(for_policy))

    def real_range(self, low: Amount, high: Amount) -> tuple[Amount, Amount]:
        """The ends of a range on a policy's scale, in real units and the lower first."""
        ends = self.real(low), self.real(high)
        return self.either(ends, (ends[1], ends[0]))

    def real_totals(self, totals: Floats, pulls: Ints) -> Floats:
        """Totals in real units, from totals on a policy's scale and their numbers of pulls."""
        shares: Floats = self.either(totals, pulls - totals)
        return self.least * pulls + self.span * shares

    def merit(self, amount: Amount) -> Amount:
        """An amount or a difference, signed so that higher is better. For ranking."""
        return 0 - amount if self.lower_is_better else amount

    def either(self, if_higher: Choice, if_lower: Choice) -> Choice:
        """The word or formula that suits the direction."""
        return if_lower if self.lower_is_better else if_higher
