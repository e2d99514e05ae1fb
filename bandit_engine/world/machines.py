"""A row of slot machines: the truth that players try to learn."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.arrays import Floats, read_only
from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_numbers, quoted
from bandit_engine.base.wording import counted, exact
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.world.payouts import Payout


@dataclass(frozen=True, init=False)
class Machines:
    """Machines with these `means`.

    Beta payouts are Beta(κμ, κ(1 − μ)), and Gaussian ones N(μ, σ²).
    `names` are optional; a machine with no name has the empty one.
    """

    means: tuple[float, ...]
    payout: Payout
    names: tuple[str, ...]
    sigma: float
    kappa: float

    def __init__(
        self,
        means: Iterable[float],
        payout: str = Payout.BERNOULLI,
        names: Iterable[str] = (),
        *,
        sigma: float = 1.0,
        kappa: float = 4.0,
    ) -> None:
        kind = Payout.named(payout)
        checked_means = tuple(
            _checked_mean(checks.real(mean, "A mean"), kind)
            for mean in checks.items(means, "The means")
        )
        if not checked_means:
            raise InputError("Give a mean for each machine, such as 0.3 0.5 0.7.")
        sigma, kappa = checks.real(sigma, "σ"), checks.real(kappa, "κ")
        for symbol, value in (("σ", sigma), ("κ", kappa)):
            if not 0.001 <= value <= 1000:
                raise InputError(f"{symbol} must be from 0.001 to 1,000, not {exact(value)}.")
        vars(self).update(
            means=checked_means,
            payout=kind,
            names=_checked_names(names, len(checked_means)),
            sigma=sigma,
            kappa=kappa,
        )

    def __len__(self) -> int:
        return len(self.means)

    @property
    def best_mean(self) -> float:
        return max(self.means)

    @cached_property
    def gaps(self) -> Floats:
        """Δ_i = μ* − μ_i."""
        return read_only(self.best_mean - np.array(self.means))

    @property
    def subgaussian_sigma(self) -> float:
        """The σ of the confidence radius. A reward in [0, 1] is subgaussian with σ = ½."""
        return 0.5 if self.payout.bounded else self.sigma

    def setting(self, rounds: int) -> Setting:
        """All that a player is told before a game."""
        return Setting(len(self), rounds, self.payout, self.subgaussian_sigma)

    def reordered(self, order: Sequence[int]) -> "Machines":
        means, names = [self.means[i] for i in order], [self.names[i] for i in order]
        return Machines(means, self.payout, names, sigma=self.sigma, kappa=self.kappa)


def as_machines(machines: Machines | Iterable[float]) -> Machines:
    """Plain means stand for Bernoulli machines."""
    return machines if isinstance(machines, Machines) else Machines(machines)


def parse_means(text: str, payout: Payout) -> list[float]:
    return parse_numbers(text, largest=1 if payout.bounded else limits.LARGEST_GAUSSIAN_MEAN)


def _checked_mean(mean: float, payout: Payout) -> float:
    if math.isnan(mean):
        raise InputError("A mean must be a number, not NaN.")
    if payout.bounded and not 0 <= mean <= 1:
        raise InputError(f"A {payout.label} mean must be from 0 to 1, not {exact(mean)}.")
    if abs(mean) > (largest := limits.LARGEST_GAUSSIAN_MEAN):
        raise InputError(
            f"A Gaussian mean must be from −{largest:,} to {largest:,}, not {exact(mean)}."
        )
    return mean


def _checked_names(names: Iterable[str], machine_count: int) -> tuple[str, ...]:
    texts = [checks.instance(name, str, "A name") for name in checks.items(names, "names")]
    tidy = tuple(" ".join(name.split()) for name in texts) or ("",) * machine_count
    if len(tidy) != machine_count:
        raise InputError(
            f"Give one name for each machine, or none: this is {counted(len(tidy), 'name')} "
            f"for {counted(machine_count, 'machine')}."
        )
    for name in tidy:
        if len(name) > limits.LONGEST_NAME:
            raise InputError(f"{quoted(name)} is longer than {limits.LONGEST_NAME} characters.")
    return tidy
