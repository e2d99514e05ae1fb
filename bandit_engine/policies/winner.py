"""The machine that a policy names as the best, once its rounds are over."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Winner:
    """The machine that a policy names as the best, in each run.

    Each run names one of its `candidates`, which are shaped machines × runs, at random. `sure` says
    for each run whether the policy's own rule rules out every other machine.
    """

    candidates: Bools
    sure: Bools
    sure_after: Ints | None = None  # The round in which each sure run became so.

    def of_runs(self, runs: slice) -> "Winner":
        rounds = None if self.sure_after is None else self.sure_after[runs]
        return Winner(self.candidates[:, runs], self.sure[runs], rounds)


def best_average(averages: Floats, tie: float) -> Winner:
    """The tried machine with the highest average, never for sure. An untried one's is NaN."""
    known = np.where(np.isnan(averages), -np.inf, averages)
    return Winner(known >= known.max(axis=0) - tie, np.zeros(known.shape[1], np.bool_))
