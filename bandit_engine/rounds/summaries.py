"""What a block of runs adds up to."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.policies.decision import TIE
from bandit_engine.rounds.curves import Curves, Moments, time_marks
from bandit_engine.rounds.findings import Findings, merged_findings
from bandit_engine.world.environment import Environment
from bandit_engine.world.world import World


@dataclass(frozen=True)
class BlockResult:
    runs: range
    regrets: Floats  # Each run's final regret.
    pulls: Ints  # Each machine's pulls, summed over the runs. Redrawn machines go by rank.
    reward: Moments  # Of each run's mean payout.
    curves: Curves
    findings: Findings | None

    @classmethod
    def of(
        cls, world: World, runs: range, regrets: Floats, pulls: Ints, totals: Floats, curves: Curves
    ) -> "BlockResult":
        """`pulls` and `totals` are shaped machines × runs."""
        reward = Moments.of(np.sum(totals / int(curves.rounds[-1]), axis=0))
        return cls(
            runs, regrets, pulls.sum(axis=1), reward, curves, Findings.of(world, pulls, totals)
        )

    def followed_by(self, other: "BlockResult") -> "BlockResult":
        return BlockResult(
            range(self.runs.start, other.runs.stop),
            np.concatenate([self.regrets, other.regrets]),
            self.pulls + other.pulls,
            self.reward.merged(other.reward),
            self.curves.merged(other.curves),
            merged_findings(self.findings, other.findings),
        )


class RunLogs:
    """Sums up runs that are played one after another."""

    def __init__(self, world: World, runs: range, rounds: int) -> None:
        self._world, self._runs = world, runs
        self._regrets, self._totals = np.zeros(len(runs)), np.zeros((len(world), len(runs)))
        self._pulls: Ints = np.zeros(self._totals.shape, np.intp)
        self._marks = time_marks(rounds)
        self._windows = np.diff(self._marks, prepend=0)
        self._starts = self._marks - self._windows
        self._regret, self._best, self._reward = np.empty((3, len(runs), len(self._marks)))

    def add(self, environment: Environment, choices: Ints, rewards: Floats) -> None:
        run, pulls = (
            environment.run - self._runs.start,
            np.bincount(choices, minlength=len(environment)),
        )
        self._regrets[run] = environment.regret_by_machine(choices, pulls).sum()
        self._pulls[:, run] = (
            pulls[environment.gaps_at(0).argsort(kind="stable")]
            if self._world.counts_by_rank
            else pulls
        )
        self._totals[:, run] = np.bincount(choices, rewards, len(environment))
        costs = environment.costs(choices)
        self._regret[run] = costs.cumsum().take(self._marks - 1)
        self._best[run] = np.add.reduceat(costs <= TIE, self._starts, dtype=np.float64)
        self._reward[run] = np.add.reduceat(rewards, self._starts)

    def result(self) -> BlockResult:
        sums = self._regret, self._best / self._windows, self._reward / self._windows
        curves = Curves(self._marks, *(Moments.of(each.T) for each in sums))
        return BlockResult.of(
            self._world, self._runs, self._regrets, self._pulls, self._totals, curves
        )
