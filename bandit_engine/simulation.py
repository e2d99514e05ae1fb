"""Expected regret, estimated from many runs."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from bandit_engine import limits
from bandit_engine.arrays import Floats
from bandit_engine.blocks import FULL_BLOCK, BlockResult, Job, run_blocks, schedule
from bandit_engine.dealing import fresh_seed
from bandit_engine.errors import InputError
from bandit_engine.machines import Machines, as_machines
from bandit_engine.policies import Policy, as_policy
from bandit_engine.report import results_table
from bandit_engine.theory import ucb_bound


@dataclass(frozen=True)
class Result:
    """What one policy did over many runs. A single run has no spread, so that is None."""

    policy: Policy
    regret: float  # The mean over the runs.
    regret_se: float | None  # The standard error of that mean.
    regret_sd: float | None  # The standard deviation of one run.
    pulls: Floats  # Each machine's mean pulls.
    bound: float | None
    bound_proved: bool
    regrets: Floats = field(repr=False)  # Each run's final regret.


@dataclass(frozen=True, repr=False)
class Simulation:
    """One result a policy, in the order given. It prints as a table."""

    machines: Machines
    rounds: int
    runs: int
    seed: int
    results: tuple[Result, ...]

    def __getitem__(self, index: int) -> Result:
        return self.results[index]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        return results_table(self)


def simulate(
    machines: Machines | Iterable[float],
    policies: Iterable[Policy | str],
    *,
    rounds: int = 1000,
    runs: int = 1000,
    seed: int | None = None,
    progress: Callable[[int], object] = lambda runs: None,
) -> Simulation:
    """Play every policy on the same dealt payouts. `progress` is told of runs as they finish."""
    machines = as_machines(machines)
    seed = fresh_seed() if seed is None else seed
    limits.SIMULATION_RUNS.check(runs)
    jobs = [Job(machines, as_policy(policy), rounds, seed) for policy in policies]
    if not jobs:
        raise InputError("Give at least one policy.")
    results = []
    for job in jobs:
        blocks: list[BlockResult] = []
        for _, batch in groupby(schedule(runs), key=lambda block: block.start // FULL_BLOCK):
            done = run_blocks(job, list(batch))
            progress(sum(len(block.runs) for block in done))
            blocks += done
        results.append(summarise(job, blocks))
    return Simulation(machines, rounds, runs, seed, tuple(results))


def summarise(job: Job, blocks: Iterable[BlockResult]) -> Result:
    in_order = sorted(blocks, key=lambda block: block.runs.start)
    regrets = np.concatenate([block.regrets for block in in_order])
    sd = float(regrets.std(ddof=1)) if len(regrets) > 1 else None
    bound = ucb_bound(job.machines, job.policy)
    return Result(
        policy=job.policy,
        regret=float(regrets.mean()),
        regret_se=None if sd is None else sd / math.sqrt(len(regrets)),
        regret_sd=sd,
        pulls=np.sum([block.pulls for block in in_order], axis=0) / len(regrets),
        bound=float(bound.at(job.rounds)) if bound else None,
        bound_proved=bool(bound and bound.proved),
        regrets=regrets,
    )
