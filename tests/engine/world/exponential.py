"""A kind of payout that is neither bounded nor Gaussian."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.knowledge.payout_models import PayoutModel
from bandit_engine.world.payouts import Payout


@dataclass(frozen=True)
class Exponential(Payout):
    name = "exponential"
    title = "Exponential"
    summary = "any amount above 0"
    mean_range = usual_means = (0, 2)
    model = PayoutModel(name, sigma=2)  # Its standard deviation is its mean.

    def quantile(self, means, chances):
        return -means * np.log1p(-chances)
