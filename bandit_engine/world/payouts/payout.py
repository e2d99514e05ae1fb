"""The interface of every kind of payout, so that no other code asks which kind it is."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from functools import cached_property
from typing import ClassVar

from bandit_engine.base import checks
from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, exact, figure
from bandit_engine.knowledge.payout_models import BoundedPayouts, PayoutModel
from bandit_engine.knowledge.units import Units
from bandit_engine.knowledge.words import ARCADE, Words
from bandit_engine.world.keys import Key

_PLAIN_UNITS = Units()


@dataclass(frozen=True)
class Payout(ABC):
    """How a machine with a given mean pays. Unless a kind says otherwise, from 0 to 1."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    mean_cost_title: ClassVar[str] = "Average cost"  # Of a mean payout, where lower is better.
    keys: ClassVar[tuple[Key, ...]] = ()  # One for each field, which is from 0.001 to 1,000.

    mean_range: ClassVar[tuple[float, float]] = (0, 1)
    usual_means: ClassVar[tuple[float, float]] = (0, 1)  # What a slider or an empty chart spans.

    def __post_init__(self) -> None:
        for key, declared in zip(self.keys, fields(self), strict=True):
            vars(self)[declared.name] = value = checks.real(vars(self)[declared.name], key.title)
            if not 0.001 <= value <= 1000:
                raise InputError(f"{key.title} must be from 0.001 to 1,000, not {exact(value)}.")

    @abstractmethod
    def quantile(self, means: Floats, chances: Floats) -> Floats:
        """The inverse CDF: what a machine with each mean pays at each uniform number."""

    def random_means(self, chances: Floats) -> Floats:
        """Turn uniform numbers into means for random machines."""
        return chances

    @property
    def units(self) -> Units:
        return _PLAIN_UNITS

    @cached_property
    def model(self) -> PayoutModel:
        """What a player is told of the distribution. It gives the intervals and posterior."""
        return BoundedPayouts(self.name)

    @property
    def bounded(self) -> bool:
        """Whether every payout is from 0 to 1, on a policy's scale."""
        return self.model.bounded

    @property
    def binary(self) -> bool:
        """Whether every payout is 0 or 1."""
        return self.model.binary

    # For the theory.

    @property
    def subgaussian_sigma(self) -> float:
        """The σ of a confidence radius, in real units."""
        return self.model.sigma * self.units.span

    def divergence(self, worse_mean: float, best_mean: float) -> float | None:
        """The Kullback–Leibler divergence of Lai and Robbins, if their slope is known."""
        return None

    def chance_of_wrong_order(self, gap: float, pulls: int) -> float | None:
        """The chance that the worse of two machines leads after `pulls` each, if known."""
        return None

    # Checks.

    @property
    def largest_mean(self) -> float:
        return self.mean_range[1]

    def check_mean(self, mean: float) -> float:
        if math.isnan(mean):
            raise InputError("A mean must be a number, not NaN.")
        least, most = self.mean_range
        if not least <= mean <= most:
            span = f"{figure(least, 0)} to {figure(most, 0)}"
            raise InputError(f"A {self.title} mean must be from {span}, not {exact(mean)}.")
        return mean

    def check_payout(self, payout: float) -> float:
        if not 0 <= self.units.for_policy(payout) <= 1:
            least, most = map(exact, self.units.real_range(0.0, 1.0))
            raise InputError(f"A {self.title} machine pays from {least} to {most}.")
        return payout

    # Wording.

    @property
    def about(self) -> str:
        """What follows its title in a list of kinds."""
        return self.summary

    @property
    def magnitude(self) -> float:
        """Roughly how large a payout is, for choosing decimals and axes."""
        return self.units.span

    def amount(self, value: float, decimals: int = 2) -> str:
        """Format a payout, or a total of payouts."""
        return figure(value, decimals)

    def single(self, payout: float) -> str:
        """Format the payout of one pull."""
        return self.amount(payout)

    def outcome(self, payout: float, words: Words) -> str:
        """How one pull turned out, such as "paid 0.42" or "clicked"."""
        return f"{words.paid} {self.with_unit(self.single(payout))}"

    def with_unit(self, text: str) -> str:
        return f"{text} {self.units.name}".rstrip()

    def tallies(self, total: float, pulls: int, words: Words = ARCADE) -> list[str]:
        """Texts for a machine's total and pulls, from the longest to the shortest."""
        won, tried = self.with_unit(self.amount(total, 1)), counted(pulls, words.pull)
        return [
            f"{self.units.either('won', 'cost')} {won} in {tried}",
            *([f"{won} in {pulls:,}"] if self.units.name else []),
            tried,
        ]

    def describe(self) -> dict[str, object]:
        """Its keys in a world's description. Those at their defaults are left out."""
        changed = [field.name for field in fields(self) if vars(self)[field.name] != field.default]
        return {"payout": self.name} | {name: vars(self)[name] for name in changed}
