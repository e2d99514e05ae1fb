"""Pays a draw from N(μ, σ²)."""

import math
from dataclasses import dataclass
from functools import cached_property

import scipy

from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.payout_models import GaussianPayouts, PayoutModel
from bandit_engine.world.keys import Key
from bandit_engine.world.payouts.payout import Payout

_LARGEST_PAYOUT = 10_000


@dataclass(frozen=True)
class Gaussian(Payout):
    """Normal payouts, with standard deviation `sigma`."""

    name = "gaussian"
    title = "Gaussian"
    summary = "any amount, in a bell round the mean"
    keys = (Key("sigma", "σ", "The standard deviation of a Gaussian payout", "1"),)
    mean_range = (-1000, 1000)
    usual_means = (-3, 3)

    sigma: float = 1.0

    def quantile(self, means: Floats, chances: Floats) -> Floats:
        return means + self.sigma * scipy.special.ndtri(chances)

    def random_means(self, chances: Floats) -> Floats:
        return scipy.special.ndtri(chances)

    @cached_property
    def model(self) -> PayoutModel:
        return GaussianPayouts(self.name, self.sigma)

    @property
    def about(self) -> str:
        """σ, which tells the scale of payouts that have no range."""
        return f"σ = {exact(self.sigma)}"

    def divergence(self, worse_mean: float, best_mean: float) -> float:
        return (best_mean - worse_mean) ** 2 / (2 * self.sigma**2)

    def chance_of_wrong_order(self, gap: float, pulls: int) -> float:
        return math.erfc(gap * math.sqrt(pulls) / (2 * self.sigma)) / 2

    def check_payout(self, payout: float) -> float:
        if not abs(payout) <= _LARGEST_PAYOUT:
            raise InputError(f"A payout must be from −{_LARGEST_PAYOUT:,} to {_LARGEST_PAYOUT:,}.")
        return payout
