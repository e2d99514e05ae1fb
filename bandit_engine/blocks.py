"""Many runs of one policy, computed in blocks that any process can take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import chain, repeat

import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.dice import Dice
from bandit_engine.own.code import OwnCode
from bandit_engine.own.isolation import isolated
from bandit_engine.own.logs import RunLogs
from bandit_engine.own.playing import Run, play, seat
from bandit_engine.own.subclasses import ManyRuns, plays_many_runs
from bandit_engine.policies import Policy
from bandit_engine.processes.tracking import Progress
from bandit_engine.rounds.curves import CurveRecorder, Curves, Moments
from bandit_engine.world.dealing import Dealer
from bandit_engine.world.redrawn import AnyMachines, RedrawnMachines

# Small blocks come first, so that a rough answer arrives at once. They add up to a full block.
_FIRST_BLOCKS = (32, 96, 372, 500)
FULL_BLOCK = 1000
_ROUNDS_PER_REPORT = 100
_OWN_RUNS_AT_A_TIME = 32

# Once one large array has been freed, glibc keeps the memory of smaller ones for reuse.
# Until then it maps a round's temporary arrays afresh each time, which can double the cost.
np.empty(2**21)


@dataclass(frozen=True)
class Job:
    """One policy on one row of machines."""

    machines: AnyMachines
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
    pulls: Ints  # Each machine's pulls, summed over the runs. Redrawn machines go by rank.
    reward: Moments  # Of each run's mean payout.
    curves: Curves

    def followed_by(self, other: "BlockResult") -> "BlockResult":
        return BlockResult(
            range(self.runs.start, other.runs.stop),
            np.concatenate([self.regrets, other.regrets]),
            self.pulls + other.pulls,
            self.reward.merged(other.reward),
            self.curves.merged(other.curves),
        )


def schedule(runs: int) -> Iterator[range]:
    """The blocks depend on nothing but `runs`, so neither do the results."""
    start = 0
    for size in chain(_FIRST_BLOCKS, repeat(FULL_BLOCK)):
        if start >= runs:
            return
        yield range(start, min(start + size, runs))
        start += size


class Batch:
    """Consecutive blocks played side by side, which is faster and changes no run."""

    def __init__(self, job: Job, blocks: Sequence[range]) -> None:
        runs = range(blocks[0].start, blocks[-1].stop)
        self._policy = job.policy
        self._dealer = Dealer(job.machines, job.seed, runs)
        self._dice = Dice(job.seed, job.policy.name, blocks)
        self.seen = job.policy.start(job.machines.setting(job.rounds), len(runs))
        self.gaps: Floats = self._dealer.means.max(axis=0) - self._dealer.means

    def play_round(self) -> tuple[Floats | None, Ints, Floats]:
        """The policy's draws, the cells of the machines that it chose, and what they paid."""
        policy, seen = self._policy, self.seen
        draws = policy.draw(seen, self._dice)
        choices = self._dice.pick(policy.decide(seen, draws).candidates)
        cells = seen.cells(choices)
        rewards = self._dealer.pay(cells, seen.pulls.take(cells))
        policy.learn(seen, choices, rewards, draws)
        return draws, cells, rewards


def run_blocks(
    job: Job, blocks: Sequence[range], progress: Progress | None = None
) -> list[BlockResult]:
    """Play consecutive blocks. `progress` is told of pulls as they are made."""
    if job.policy.replay_only:
        return isolated(job.policy, partial(_run_own_blocks, job, blocks), progress)
    first = blocks[0].start
    parts = [slice(block.start - first, block.stop - first) for block in blocks]
    batch, recorder = Batch(job, blocks), CurveRecorder(job.rounds, parts)
    for start in range(0, job.rounds, _ROUNDS_PER_REPORT):
        stretch = range(start + 1, min(start + _ROUNDS_PER_REPORT, job.rounds) + 1)
        for t in stretch:
            _, cells, rewards = batch.play_round()
            recorder.add(t, batch.gaps.take(cells), rewards)
        if progress:
            progress(len(stretch) * parts[-1].stop)

    pulls, totals = batch.seen.pulls, batch.seen.totals
    return [
        _result(job, block, batch.gaps[:, at], pulls[:, at], totals[:, at], recorder.curves(index))
        for index, (block, at) in enumerate(zip(blocks, parts, strict=True))
    ]


def _result(
    job: Job, runs: range, gaps: Floats, pulls: Ints, totals: Floats, curves: Curves
) -> BlockResult:
    """From arrays shaped machines × runs."""
    regrets = np.sum(gaps * pulls, axis=0)
    if isinstance(job.machines, RedrawnMachines):
        pulls = np.take_along_axis(pulls, gaps.argsort(axis=0, kind="stable"), axis=0)
    reward = Moments.of(np.sum(totals / job.rounds, axis=0))
    return BlockResult(runs, regrets, pulls.sum(axis=1), reward, curves)


def _run_own_blocks(job: Job, blocks: Sequence[range], code: OwnCode) -> list[BlockResult]:
    """In the child process. No block's result depends on the blocks that came before it."""
    results = []
    for block in blocks:
        kind = code.load(job.seed, block.start)
        if plays_many_runs(kind):
            results += run_blocks(replace(job, policy=ManyRuns(kind, code.position)), [block])
            continue
        kinds = chain([kind], (code.load(job.seed, run) for run in block[1:]))
        starts = range(0, len(block), _OWN_RUNS_AT_A_TIME)
        parts = (_one_by_one(job, block[i : i + _OWN_RUNS_AT_A_TIME], code, kinds) for i in starts)
        results.append(reduce(BlockResult.followed_by, parts))
    return results


def _one_by_one(job: Job, runs: range, code: OwnCode, kinds: Iterator[type]) -> BlockResult:
    dealer, setting = Dealer(job.machines, job.seed, runs), job.machines.setting(job.rounds)
    logs = RunLogs(dealer.means.max(axis=0) - dealer.means, job.rounds)
    for column, number in enumerate(runs):
        cells = np.arange(setting.machines) * len(runs) + column
        run = Run(setting, job.seed, number, dealer, cells)
        player = seat(code, next(kinds), run)
        logs.add(column, *play(code, run, player.select_arm, player.update))
    return _result(job, runs, logs.gaps, logs.pulls, logs.totals, logs.curves())
