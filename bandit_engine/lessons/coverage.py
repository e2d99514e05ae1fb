"""One experiment, repeated: does Hoeffding's interval cover the machine's mean?"""

from dataclasses import dataclass, field, replace

import numpy as np

from bandit_engine.base.arrays import Bools, Floats
from bandit_engine.knowledge.beliefs import hoeffding_radius
from bandit_engine.world.machines import Machines
from bandit_engine.world.vectorised_environment import VectorisedEnvironment

MOST_REPEATS = 100_000


@dataclass(frozen=True)
class Coverage:
    """The averages of repeats that each pull one Bernoulli machine `samples` times."""

    mean: float
    samples: int
    delta: float
    seed: int
    averages: Floats = field(default_factory=lambda: np.empty(0), repr=False)

    @property
    def radius(self) -> float:
        return float(hoeffding_radius(self.samples, self.delta))

    @property
    def missed(self) -> Bools:
        return np.abs(self.averages - self.mean) > self.radius

    def repeated(self, times: int) -> "Coverage":
        """A copy with `times` more repeats. A repeat's result does not depend on `times`."""
        done = len(self.averages)
        runs = range(done, min(done + times, MOST_REPEATS))
        if not runs:
            return self
        env = VectorisedEnvironment(Machines([self.mean]), self.seed, runs, self.samples)
        choices, cells = np.zeros(len(runs), np.intp), np.arange(len(runs))
        wins = sum(env.pay(t, choices, cells) for t in range(1, self.samples + 1))
        return replace(self, averages=np.append(self.averages, wins / self.samples))
