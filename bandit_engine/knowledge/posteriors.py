"""Posterior distributions of the machines' means, one entry a machine."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.knowledge.units import Units


@dataclass(frozen=True)
class BetaPosterior:
    """Beta(a, b) for each machine."""

    a: Floats
    b: Floats

    @property
    def mean(self) -> Floats:
        return self.a / (self.a + self.b)

    @property
    def sd(self) -> Floats:
        return np.sqrt(self.mean * (1 - self.mean) / (self.a + self.b + 1))

    def span(self) -> tuple[Floats, Floats]:
        """Where the curve is worth drawing. The poles that a < 1 or b < 1 give are left out."""
        low, high = self.mean - 6 * self.sd, self.mean + 6 * self.sd
        margin = 0.002 * (high - low).clip(max=1)
        return np.maximum(low, margin * (self.a < 1)), np.minimum(high, 1 - margin * (self.b < 1))

    def density(self, x: Floats) -> Floats:
        """The density at x, through logarithms: powers underflow after some hundred pulls."""
        special = scipy.special
        powers = special.xlogy(self.a - 1, x) + special.xlog1py(self.b - 1, -x)
        return np.exp(powers - special.betaln(self.a, self.b))

    def cdf(self, x: Floats) -> Floats:
        return np.asarray(scipy.special.betainc(self.a, self.b, x), np.float64)

    def quantile(self, level: Floats | float) -> Floats:
        return np.asarray(scipy.special.betaincinv(self.a, self.b, level), np.float64)

    def take(self, cells: Ints) -> "BetaPosterior":
        return BetaPosterior(self.a.take(cells), self.b.take(cells))

    def rough_quantile(self, level: float) -> Floats:
        """A guess by Abramowitz and Stegun's 26.5.22, which overshoots at a = 1 unless capped."""
        a, b = self.a.astype(np.float32), self.b.astype(np.float32)  # Twice as quick.
        z = float(scipy.special.ndtri(level))
        shape, over_a, over_b = (z * z - 3) / 6, np.minimum(1 / (2 * a - 1), 0.6), 1 / (2 * b - 1)
        h = 2 / (over_a + over_b)
        w = z * np.sqrt(h + shape) / h + (over_b - over_a) * (shape + 5 / 6 - 2 / 3 / h)
        return np.asarray(a / (a + b * np.exp(-2 * w)), np.float64)

    def may_exceed(self, x: Floats, chance: float) -> Bools:
        """False only if the chance of a value above x is less than `chance`.

        The density of the log odds is log-concave, so its tail is at most its height over its fall.
        """
        height, fall, error = self._height_and_fall(x)
        exceeds: Bools = height * np.exp(error) >= chance * (fall - error)
        return exceeds

    def must_exceed(self, x: Floats, chance: float) -> Bools:
        """True only if the chance of a value above x is more than `chance`.

        Beyond x the fall grows at a rate of `bend` at most, which gives Gordon's bound on the tail.
        """
        height, fall, error = self._height_and_fall(x)
        height *= 1 - (1 / self.a + 1 / self.b) / 12 - error  # Stirling's is out by no more.
        bend = (self.a + self.b) * np.where(x > 0.5, x * (1 - x), 0.25)
        least_tail = height.clip(min=0) * (fall - error) / ((fall + error) ** 2 + bend)
        exceeds: Bools = least_tail > chance
        return exceeds

    def _height_and_fall(self, x: Floats) -> tuple[NDArray[np.floating], ...]:
        """The density of the log odds at x, and the rate at which its logarithm falls there.

        The first is by Stirling's formula, which overstates it a little. Single precision is
        far quicker, so the third is the most that rounding can move the logarithm or the rate.
        """
        a, b, hit, miss = (np.asarray(each, np.float32) for each in (self.a, self.b, x, 1 - x))
        n = a + b
        nx = n * hit
        powers = a * np.log(nx / a) + b * np.log(n * miss / b)
        return np.sqrt(a * b / (2 * math.pi * n)) * np.exp(powers), nx - a, 3e-6 * n


@dataclass(frozen=True)
class NormalPosterior:
    """A normal distribution for each machine, with NaN for an untried one."""

    mean: Floats
    sd: Floats

    def span(self) -> tuple[Floats, Floats]:
        return self.mean - 3.5 * self.sd, self.mean + 3.5 * self.sd

    def density(self, x: Floats) -> Floats:
        heights: Floats = np.exp(-(((x - self.mean) / self.sd) ** 2) / 2)
        return heights / (self.sd * math.sqrt(2 * math.pi))

    def cdf(self, x: Floats) -> Floats:
        return scipy.special.ndtr((x - self.mean) / self.sd)

    def quantile(self, level: Floats) -> Floats:
        return self.mean + self.sd * scipy.special.ndtri(level)


@dataclass(frozen=True)
class RescaledPosterior:
    """A posterior of scaled payouts, in their real units."""

    scaled: "Posterior"
    units: Units

    @property
    def mean(self) -> Floats:
        return self.units.real(self.scaled.mean)

    @property
    def sd(self) -> Floats:
        return self.scaled.sd * self.units.span

    def span(self) -> tuple[Floats, Floats]:
        return self.units.real_range(*self.scaled.span())

    def density(self, x: Floats) -> Floats:
        return self.scaled.density(self._for_policy(x)) / self.units.span

    def cdf(self, x: Floats) -> Floats:
        return self.units.mirrored(self.scaled.cdf(self._for_policy(x)))

    def quantile(self, level: Floats) -> Floats:
        return self.units.real(self.scaled.quantile(self.units.mirrored(level)))

    def _for_policy(self, x: Floats) -> Floats:
        scaled = self.units.for_policy(x)
        return scaled.clip(0, 1) if isinstance(self.scaled, BetaPosterior) else scaled


Posterior = BetaPosterior | NormalPosterior | RescaledPosterior


def outline(posterior: Posterior, points: int = 49) -> tuple[Floats, Floats]:
    """Values and their densities, each shaped points × machines, for drawing."""
    values = np.linspace(*posterior.span(), points)
    return values, posterior.density(values)


def chance_of_being_best(posterior: Posterior) -> Floats:
    """For each machine, the chance that its mean is the best. All NaN if any has no posterior.

    The grid follows every machine's own quantiles, so a narrow posterior is never stepped over.
    """
    if isinstance(posterior, RescaledPosterior):
        posterior = posterior.scaled
    if np.isnan(posterior.mean).any():
        return np.full(len(posterior.mean), np.nan)
    quantiles = posterior.quantile(scipy.special.ndtr(np.linspace(-5.5, 5.5, 128))[:, None])
    grid = np.unique(quantiles[quantiles >= quantiles[0].max()])
    grid = grid[:: 1 + len(grid) // 600]
    ends = np.ones((1, len(posterior.mean)))
    below = np.vstack([0 * ends, posterior.cdf(grid[:, None]), ends])
    # The largest mean falls in each step of the grid with a known chance.
    # The machines share that chance in proportion to density / cdf.
    rates = np.diff(below, axis=0) / np.maximum(below[1:] + below[:-1], 1e-300)
    shares = rates / np.maximum(rates.sum(axis=1, keepdims=True), 1e-300)
    chances: Floats = (np.diff(below.prod(axis=1))[:, None] * shares).sum(axis=0)
    return chances
