"""Many runs of one policy, computed in blocks that any process can take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np

from bandit_engine import limits
from bandit_engine.arrays import Floats, Ints
from bandit_engine.dealing import Dealer
from bandit_engine.dice import Dice
from bandit_engine.machines import Machines
from bandit_engine.policies import Policy

# Small blocks come first, so that a rough answer arrives at once. They add up to a full block.
_FIRST_BLOCKS = (32, 96, 372, 500)
FULL_BLOCK = 1000


@dataclass(frozen=True)
class Job:
    """One policy on one row of machines."""

    machines: Machines
    policy: Policy
    rounds: int
    seed: int

    def __post_init__(self) -> None:
        limits.SIMULATION_MACHINES.check(len(self.machines))
        limits.SIMULATION_ROUNDS.check(self.rounds)
        limits.SEED.check(self.seed)
        self.policy.check(self.machines.setting(self.rounds))


@dataclass(frozen=True)
class BlockResult:
    runs: range
    regrets: Floats  # Each run's final regret.
    pulls: Ints  # Each machine's pulls, summed over the runs.


def schedule(runs: int) -> Iterator[range]:
    """The blocks depend on nothing but `runs`, so neither do the results."""
    start = 0
    for size in chain(_FIRST_BLOCKS, repeat(FULL_BLOCK)):
        if start >= runs:
            return
        yield range(start, min(start + size, runs))
        start += size


def run_blocks(job: Job, blocks: Sequence[range]) -> list[BlockResult]:
    """Play consecutive blocks as one batch, which is faster and changes no run."""
    runs = range(blocks[0].start, blocks[-1].stop)
    policy = job.policy
    dealer = Dealer(job.machines, job.seed, runs)
    dice = Dice(job.seed, policy.name, blocks)
    seen = policy.start(job.machines.setting(job.rounds), len(runs))
    for _ in range(job.rounds):
        draws = policy.draw(seen, dice)
        choices = dice.pick(policy.decide(seen, draws).candidates)
        rewards = dealer.pay(choices, seen.pulls.ravel()[seen.cells(choices)])
        policy.learn(seen, choices, rewards, draws)

    results = []
    for block in blocks:
        pulls = seen.pulls[:, block.start - runs.start : block.stop - runs.start]
        regrets = np.sum(job.machines.gaps[:, None] * pulls, axis=0)
        results.append(BlockResult(block, regrets, pulls.sum(axis=1)))
    return results
