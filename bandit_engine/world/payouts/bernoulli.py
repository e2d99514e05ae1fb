"""Pays 1 with the chance of its mean, and otherwise 0."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandit_engine.base.arrays import Floats, operand
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, figure
from bandit_engine.knowledge.payout_models import BinaryPayouts, PayoutModel
from bandit_engine.knowledge.units import Units
from bandit_engine.knowledge.words import ARCADE, Words
from bandit_engine.world.payouts.payout import Payout

_ONE = operand(1.0)
_LOWER_IS_BETTER = Units(lower_is_better=True)


@dataclass(frozen=True)
class Bernoulli(Payout):
    """Payouts of 0 or 1, where 1 is the good outcome."""

    name = "bernoulli"
    title = "Bernoulli"
    summary = "pays 0 or 1"
    mean_cost_title = "Failure rate"

    @cached_property
    def model(self) -> PayoutModel:
        return BinaryPayouts(self.name)

    def quantile(self, means: Floats, chances: Floats) -> Floats:
        return np.asarray(chances > _ONE - means, np.float64)

    def divergence(self, worse_mean: float, best_mean: float) -> float:
        p, q = worse_mean, best_mean
        if q == 1:
            return math.inf
        # log1p keeps the digits that a small gap would cancel.
        wins = p * math.log1p((p - q) / q) if p > 1e-15 * q else 0
        return wins + (1 - p) * math.log1p((q - p) / (1 - q))

    def check_payout(self, payout: float) -> float:
        if payout not in (0, 1):
            raise InputError("A Bernoulli machine pays 0 or 1.")
        return payout

    def amount(self, value: float, decimals: int = 2) -> str:
        return figure(value, 0)

    def outcome(self, payout: float, words: Words) -> str:
        return words.won if payout else words.lost

    def tallies(self, total: float, pulls: int, words: Words = ARCADE) -> list[str]:
        wins = round(total)
        return [
            f"{counted(wins, words.win)} in {counted(pulls, words.pull)}",
            f"{wins:,} of {pulls:,}",
        ]


@dataclass(frozen=True)
class Failures(Bernoulli):
    """A 1 is the bad outcome, such as a death. Only recorded machines have this kind."""

    @property
    def units(self) -> Units:
        return _LOWER_IS_BETTER

    def quantile(self, means: Floats, chances: Floats) -> Floats:
        """A 1 exactly where, on the same seed, machines of the good outcomes would pay 0."""
        return 1 - super().quantile(1 - means, chances)

    def divergence(self, worse_mean: float, best_mean: float) -> float:
        return super().divergence(1 - worse_mean, 1 - best_mean)
