"""What a player may assume of the payouts, and the intervals and posterior that follow from it.

Each kind of payout gives one as `Payout.model`, and a policy finds it in its `Setting`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.posterior_models import (
    BetaModel,
    CoinBetaModel,
    GaussianModel,
    PosteriorModel,
)

_Z = 1.959964  # 95% of a normal distribution lies within so many standard deviations.
_UCB_TOP = r"\alpha \ln t"


@dataclass(frozen=True)
class PayoutModel:
    """What a player assumes of the payouts. Here, only a standard deviation of at most `sigma`.

    Subclasses assume more. Amounts are on a policy's scale. `name` is that of the payout's kind.
    """

    name: str
    sigma: float

    bounded: ClassVar[bool] = False  # Whether every payout is from 0 to 1.
    binary: ClassVar[bool] = False  # Whether every payout is 0 or 1.
    # Whether `sigma` bounds the tails too, as the theorems about UCB assume.
    subgaussian: ClassVar[bool] = False
    radius_name: ClassVar[str] = "Approximate"  # Before "confidence interval".
    rough_name: ClassVar[str] = "rough 95% interval"
    rough_radius_tex: ClassVar[str] = r"1.96 \, \sigma / \sqrt{T_i}"
    total_title: ClassVar[str] = "Total won"  # Over each machine's sum of payouts.

    @property
    def title(self) -> str:
        return self.name.capitalize()

    @property
    def label(self) -> str:
        """The kind's name in a list to choose from."""
        return f"{self.title} payouts"

    @property
    def pays(self) -> str:
        """What follows "A pull pays"."""
        return f"an amount with a standard deviation of at most σ = {exact(self.sigma)}"

    @cached_property
    def posterior(self) -> PosteriorModel | None:
        """The posterior model, or None, in which case the Bayesian policies refuse to play."""
        return None

    @property
    def tosses_coins(self) -> bool:
        """Whether its posterior rounds each payout to a win or a loss by chance."""
        return self.posterior is not None and self.posterior.tosses_coins

    def rough_interval(self, averages: Floats, inverse_root_pulls: Floats) -> tuple[Floats, Floats]:
        """An ordinary 95% interval for each mean."""
        radii = self.sigma * (_Z * inverse_root_pulls)
        return averages - radii, averages + radii

    def radius_tex(self, top: str = _UCB_TOP, count: str = "T_i") -> str:
        """√(2σ² · top / count)."""
        return rf"\sqrt{{\frac{{2 \sigma^2 {top}}}{{{count}}}}}"

    def worked_radius_tex(self, top: str, count: str) -> str:
        """The radius with this round's numbers."""
        return rf"\sqrt{{\frac{{2 \cdot «{exact(self.sigma**2)}» \cdot {top}}}{{{count}}}}}"

    def radius_code(self, top: str) -> str:
        """The radius in pseudocode."""
        return f"√(2 · {exact(self.sigma**2)} · {top} / pulls)"

    def variance_tex(self, times: int) -> str:
        """A multiple of σ²."""
        return rf"{times} \sigma^2"


@dataclass(frozen=True)
class GaussianPayouts(PayoutModel):
    """Gaussian payouts with a known `sigma`."""

    name: str = "gaussian"
    sigma: float = 1.0

    subgaussian = True
    radius_name = "Gaussian"

    @property
    def pays(self) -> str:
        return f"a Gaussian amount with σ = {exact(self.sigma)}"

    @cached_property
    def posterior(self) -> PosteriorModel:
        return GaussianModel(self.sigma)


@dataclass(frozen=True)
class BoundedPayouts(PayoutModel):
    """Payouts from 0 to 1. They are subgaussian with σ = ½, which its formulas have worked in."""

    name: str = "beta"
    sigma: float = 0.5

    bounded = subgaussian = True
    radius_name = "Hoeffding"
    rough_name = "rough 95% interval (Wilson, cautious)"
    rough_radius_tex = r"1.96 \sqrt{\frac{\mu (1 - \mu)}{T_i}}"
    label = "Payouts from 0 to 1"
    pays = "from 0 to 1"
    posterior: ClassVar[PosteriorModel] = CoinBetaModel()

    def rough_interval(self, averages: Floats, inverse_root_pulls: Floats) -> tuple[Floats, Floats]:
        # No payout from 0 to 1 varies more than a coin with its mean, so Wilson's suits them all.
        errors = _Z * inverse_root_pulls
        centres = averages + errors**2 / 2
        radii = errors * np.sqrt(averages * (1 - averages) + errors**2 / 4)
        low, high = ((centres + side * radii) / (1 + errors**2) for side in (-1, 1))
        return low.clip(0, averages), high.clip(averages, 1)

    def radius_tex(self, top: str = _UCB_TOP, count: str = "T_i") -> str:
        return rf"\sqrt{{\frac{{{top}}}{{2 {count}}}}}"

    def worked_radius_tex(self, top: str, count: str) -> str:
        return self.radius_tex(top, rf"\cdot {count}")

    def radius_code(self, top: str) -> str:
        return f"√({top} / (2 · pulls))"

    def variance_tex(self, times: int) -> str:
        return exact(times / 4)


@dataclass(frozen=True)
class BinaryPayouts(BoundedPayouts):
    """Payouts of 0 or 1."""

    name: str = "bernoulli"

    binary = True
    rough_name = "rough 95% interval (Wilson)"
    total_title = "Wins"
    label = "Payouts of 0 or 1"
    pays = "1 (a win) or 0"
    posterior = BetaModel()
