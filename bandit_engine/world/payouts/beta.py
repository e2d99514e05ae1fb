"""Pays a draw from Beta(κμ, κ(1 − μ))."""

from dataclasses import dataclass

import numpy as np
import scipy  # scipy.special loads on first use, which keeps it off the start-up path.

from bandit_engine.base.arrays import Floats
from bandit_engine.world.keys import Key
from bandit_engine.world.payouts.payout import Payout


@dataclass(frozen=True)
class Beta(Payout):
    """Payouts from 0 to 1. A larger `kappa` keeps them closer to the mean."""

    name = "beta"
    title = "Beta"
    summary = "any amount from 0 to 1"
    keys = (Key("kappa", "κ", "A Beta payout is Beta(κμ, κ(1 − μ))", "4"),)

    kappa: float = 4.0

    def quantile(self, means: Floats, chances: Floats) -> Floats:
        a, b = self.kappa * means, self.kappa * (1 - means)
        # A mean of 0 or 1 has no Beta distribution: the machine pays that constant.
        constant = np.minimum(a, b) < 1e-100
        return np.where(constant, means, scipy.special.betaincinv(a, b, chances))
