"""One question: a table and a policy, with whatever else the policy must be told."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.exercises.table import ExerciseTable
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies import MOSS, UCB, Policy, Thompson

HORIZON = Limit(1, 1_000_000_000, "The horizon is {} rounds")


class Extra(Enum):
    """A field of `Exercise` that only some policies take."""

    HORIZON = auto()
    DRAWS = auto()
    C = auto()


EXTRAS = {MOSS.name: Extra.HORIZON, Thompson.name: Extra.DRAWS, UCB.name: Extra.C}


@dataclass(frozen=True)
class Exercise:
    """The question of which machine a policy pulls next, after the pulls in a table."""

    table: ExerciseTable
    policy: Policy
    horizon: int | None = None  # For a policy that plans by it.
    draws: tuple[float, ...] = ()  # Thompson's. With none, the answer is each machine's chance.
    c: float | None = None  # UCB's constant, where it is to be written c √(ln t / n).

    @property
    def setting(self) -> Setting:
        table = self.table
        return Setting(len(table.pulls), self.horizon or table.t, payout_model=table.payouts)

    def evidence(self) -> Evidence:
        """What the policy would hold after these pulls, in whatever order they came."""
        table, setting = self.table, self.setting
        self.policy.check(setting)
        seen = self.policy.start(setting)
        seen.t, seen.any_untried = table.t, not all(table.pulls)
        seen.pulls[:, 0], seen.totals[:, 0] = table.pulls, table.wins
        counts = np.where(seen.pulls, seen.pulls, np.nan)
        seen.averages, seen.inverse_root_pulls = seen.totals / counts, 1 / np.sqrt(counts)
        # The squares of 0 and 1 are 0 and 1.
        gained = {"squares": seen.totals, "a": seen.totals, "b": seen.pulls - seen.totals}
        for name in gained.keys() & seen.memory.keys():
            seen.memory[name] += gained[name]
        if "estimates" in seen.memory:
            np.copyto(seen.memory["estimates"], seen.averages, where=seen.pulls > 0)
        return seen

    @property
    def first_pulls(self) -> list[str]:
        """The untried machines, if the policy pulls those before it compares any."""
        table = self.table
        untried = [name for name, pulls in zip(table.names, table.pulls, strict=True) if not pulls]
        return untried if untried and self.policy.tries_each_first(self.evidence().setting) else []

    def scores(self) -> Floats:
        return self.policy.scores(self.evidence(), np.array(self.draws)[:, None])[:, 0]


def c_from_alpha(alpha: float, sigma: float) -> float:
    return float(sigma * np.sqrt(2 * alpha))


def ucb_from_c(c: float, sigma: float) -> UCB:
    most = c_from_alpha(UCB.parameters()["alpha"].most, sigma)
    if not 1e-9 < c <= most:
        raise InputError(f"c must be above 0 and at most {int(most * 100) / 100:g}.")
    return UCB(alpha=(c / sigma) ** 2 / 2)
