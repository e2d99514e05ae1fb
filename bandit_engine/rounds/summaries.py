"""What a block of runs adds up to."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.policies.winner import Winner, best_average
from bandit_engine.rounds.curves import Curves, Moments, time_marks
from bandit_engine.rounds.findings import Findings, merged_findings
from bandit_engine.world.environment import Environment
from bandit_engine.world.run_regret import RunRegret
from bandit_engine.world.world import World


@dataclass(frozen=True)
class BlockResult:
    """The summary of one block of consecutive runs of a policy."""

    runs: range
    regrets: Floats  # Each run's final regret.
    pulls: Ints  # Each machine's pulls, summed over the runs. Redrawn machines go by rank.
    reward: Moments  # Of each run's mean payout.
    curves: Curves
    findings: Findings | None
    wins: Floats | None = None  # Each run's. Kept only against a house, where they are the score.

    @classmethod
    def of(
        cls,
        world: World,
        seed: int,
        runs: range,
        regrets: Floats,
        pulls: Ints,
        totals: Floats,
        winner: Winner,
        curves: Curves,
    ) -> "BlockResult":
        """Summarise finished runs. `pulls` and `totals` are shaped machines × runs."""
        rounds = int(curves.rounds[-1])
        reward = Moments.of(np.sum(totals / rounds, axis=0))
        findings = Findings.of(world, seed, runs, rounds, pulls, totals, winner)
        wins = totals.sum(axis=0) if world.guesser else None
        return cls(runs, regrets, pulls.sum(axis=1), reward, curves, findings, wins)

    def followed_by(self, other: "BlockResult") -> "BlockResult":
        return BlockResult(
            range(self.runs.start, other.runs.stop),
            np.concatenate([self.regrets, other.regrets]),
            self.pulls + other.pulls,
            self.reward.merged(other.reward),
            self.curves.merged(other.curves),
            merged_findings(self.findings, other.findings),
            None if self.wins is None or other.wins is None else np.append(self.wins, other.wins),
        )


class RunLogs:
    """Builds a `BlockResult` from the logs of runs that are played one after another."""

    def __init__(self, world: World, seed: int, runs: range, rounds: int) -> None:
        self._world, self._seed, self._runs = world, seed, runs
        self._regrets, self._totals = np.zeros(len(runs)), np.zeros((len(world), len(runs)))
        self._pulls: Ints = np.zeros(self._totals.shape, np.intp)
        self._ranks = np.arange(len(world))[:, None].repeat(len(runs), axis=1)
        self._marks = time_marks(rounds)
        self._windows = np.diff(self._marks, prepend=0)
        self._starts = self._marks - self._windows
        self._regret, self._best, self._reward = np.empty((3, len(runs), len(self._marks)))

    def add(self, env: Environment, choices: Ints, rewards: Floats) -> None:
        run, machines = env.run - self._runs.start, len(env)
        pulls, regret = np.bincount(choices, minlength=machines), RunRegret(env)
        regret.extend(choices, rewards, (env.adversary(choices) or env).payout_table)
        if self._world.regret_in_hindsight:
            self._regrets[run] = regret.curve[len(choices)]
        else:
            self._regrets[run] = env.regret_by_machine(choices, pulls).sum()
        if self._world.counts_by_rank:
            self._ranks[:, run] = env.gaps_at(0).argsort(kind="stable")
        self._pulls[:, run], self._totals[:, run] = pulls, np.bincount(choices, rewards, machines)
        self._regret[run] = regret.curve.take(self._marks)
        best = regret.pulled_best[: len(choices)]
        self._best[run] = np.add.reduceat(best, self._starts, dtype=np.float64)
        self._reward[run] = np.add.reduceat(rewards, self._starts)

    def result(self) -> BlockResult:
        sums = self._regret, self._best / self._windows, self._reward / self._windows
        curves = Curves(self._marks, *(Moments.of(each.T) for each in sums))
        pulls, totals, units = self._pulls, self._totals, self._world.payout.units
        averages = totals / np.where(pulls > 0, pulls, np.nan)
        winner = best_average(units.merit(averages), units.rounding)
        listed = np.take_along_axis(pulls, self._ranks, 0)
        return BlockResult.of(
            self._world, self._seed, self._runs, self._regrets, listed, totals, winner, curves
        )
