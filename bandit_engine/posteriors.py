"""Posterior distributions of the machines' means, one entry a machine."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from bandit_engine.arrays import Floats


@dataclass(frozen=True)
class BetaPosterior:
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
        """Through logarithms, since the powers underflow after some hundred pulls."""
        special = scipy.special
        powers = special.xlogy(self.a - 1, x) + special.xlog1py(self.b - 1, -x)
        return np.exp(powers - special.betaln(self.a, self.b))


@dataclass(frozen=True)
class NormalPosterior:
    """NaN for an untried machine."""

    mean: Floats
    sd: Floats

    def span(self) -> tuple[Floats, Floats]:
        return self.mean - 3.5 * self.sd, self.mean + 3.5 * self.sd

    def density(self, x: Floats) -> Floats:
        heights: Floats = np.exp(-(((x - self.mean) / self.sd) ** 2) / 2)
        return heights / (self.sd * math.sqrt(2 * math.pi))


Posterior = BetaPosterior | NormalPosterior


def outline(posterior: Posterior, points: int = 49) -> tuple[Floats, Floats]:
    """Values and their densities, each shaped points × machines, for drawing."""
    values = np.linspace(*posterior.span(), points)
    return values, posterior.density(values)
