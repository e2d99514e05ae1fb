"""Machines whose means are drawn afresh for each run of a simulation."""

from collections.abc import Iterable
from dataclasses import dataclass

import scipy

from bandit_engine.base import checks, limits
from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import exact
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.world.machines import Machines, as_machines
from bandit_engine.world.payouts import Payout


@dataclass(frozen=True)
class Uniform:
    low: float = 0.0
    high: float = 1.0

    def __post_init__(self) -> None:
        vars(self).update(low=checks.real(self.low, "low"), high=checks.real(self.high, "high"))
        if not self.low < self.high:
            raise InputError(f"low ({exact(self.low)}) must be below high ({exact(self.high)}).")

    def quantile(self, chances: Floats) -> Floats:
        return (self.low + (self.high - self.low) * chances).clip(self.low, self.high)

    def __str__(self) -> str:
        return f"Uniform({exact(self.low)}, {exact(self.high)})"


@dataclass(frozen=True)
class Normal:
    mean: float = 0.0
    sd: float = 1.0

    def __post_init__(self) -> None:
        vars(self).update(mean=checks.real(self.mean, "mean"), sd=checks.real(self.sd, "sd"))
        # These keep every mean that can be drawn within the limit on Gaussian means.
        if not abs(self.mean) <= 100:
            raise InputError(f"mean must be from −100 to 100, not {exact(self.mean)}.")
        if not 0 < self.sd <= 100:
            raise InputError(f"sd must be above 0 and at most 100, not {exact(self.sd)}.")

    def quantile(self, chances: Floats) -> Floats:
        return self.mean + self.sd * scipy.special.ndtri(chances)

    def __str__(self) -> str:
        return f"Normal(mean {exact(self.mean)}, sd {exact(self.sd)})"


@dataclass(frozen=True)
class RedrawnMachines:
    """`count` machines, each with a mean from `prior`. Every policy meets the same draws."""

    count: int
    prior: Uniform | Normal = Uniform()
    payout: Payout = Payout.BERNOULLI
    sigma: float = 1.0
    kappa: float = 4.0

    def __post_init__(self) -> None:
        vars(self)["payout"] = Payout.named(self.payout)
        vars(self)["count"] = limits.SIMULATION_MACHINES.check(self.count)
        if not isinstance(self.prior, Uniform | Normal):
            raise checks.refusal("prior", "Uniform(low, high) or Normal(mean, sd)", self.prior)
        if isinstance(self.prior, Normal) and self.payout.bounded:
            raise InputError(
                f"Normal means can fall outside 0 to 1, so they need Gaussian payouts, "
                f"not {self.payout.label}."
            )
        # Machines checks the range of the means, σ and κ.
        self.with_means(
            [self.prior.low, self.prior.high] if isinstance(self.prior, Uniform) else [0]
        )

    def __len__(self) -> int:
        return self.count

    def with_means(self, means: list[float]) -> Machines:
        return Machines(means, self.payout, sigma=self.sigma, kappa=self.kappa)

    def setting(self, rounds: int) -> Setting:
        return self.with_means([0] * self.count).setting(rounds)


AnyMachines = Machines | RedrawnMachines


def as_any_machines(machines: AnyMachines | Iterable[float]) -> AnyMachines:
    return machines if isinstance(machines, RedrawnMachines) else as_machines(machines)
