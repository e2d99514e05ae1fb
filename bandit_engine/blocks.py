"""Many runs of one policy, computed in blocks that any process can take."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from itertools import chain, pairwise, repeat

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.arrays import Ints
from bandit_engine.base.errors import InputError
from bandit_engine.own.code import OwnCode
from bandit_engine.own.given import given_policy
from bandit_engine.own.isolation import isolated
from bandit_engine.own.playing import make_player, play
from bandit_engine.own.subclasses import ManyRuns, plays_many_runs
from bandit_engine.policies import Policy
from bandit_engine.processes.tracking import OnProgress
from bandit_engine.rounds.curves import CurveRecorder, Curves
from bandit_engine.rounds.summaries import BlockResult, RunLogs
from bandit_engine.rounds.vectorised_runs import VectorisedRuns
from bandit_engine.world import streams
from bandit_engine.world.environment import Environment
from bandit_engine.world.machines import as_world
from bandit_engine.world.rigged import NEEDS_A_PERSON
from bandit_engine.world.world import World

# Small blocks come first, so that a rough answer arrives at once. They add up to a full block.
_FIRST_BLOCKS = (32, 96, 372, 500)
FULL_BLOCK = 1000
_ROUNDS_PER_REPORT = 100
_OWN_RUNS_AT_A_TIME = 32
_ENVIRONMENT_BYTES = 64  # For each machine in each round, at most, if the means move.

# Once one large array has been freed, glibc keeps the memory of smaller ones for reuse.
# Until then it maps a round's temporary arrays afresh each time, which can double the cost.
np.empty(2**21)


@dataclass(frozen=True)
class Job:
    """One policy on one world: what a simulation repeats for many runs. It is hashable.

    Args:
        world, policy: The machines and one policy, given as to `simulate`.
        rounds, seed: As for `simulate`.
        shuffled: Whether a student's policy meets the machines in a new order in each run. The
            results keep the world's own order.

    >>> Job([0.6, 0.5], "ucb", rounds=100, seed=1).world.means
    (0.6, 0.5)
    """

    world: World
    policy: Policy
    rounds: int
    seed: int
    shuffled: bool = False

    def __post_init__(self) -> None:
        vars(self).update(world=as_world(self.world), policy=given_policy(self.policy))
        check_simulable(self.world)
        limits.SIMULATION_ROUNDS.check(self.rounds)
        limits.SEED.check(self.seed)
        self.policy.check(self.world.setting(self.rounds))

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, object]:
        """Without the hash, since another process hashes text differently."""
        return {name: value for name, value in vars(self).items() if name != "_hash"}

    @cached_property
    def _hash(self) -> int:
        """A sweep looks its jobs up many times, and each may have a thousand means."""
        return hash((self.world, self.policy, self.rounds, self.seed, self.shuffled))

    @property
    def runs_at_once(self) -> int:
        """The most runs whose policy's memory is held together."""
        size = self.policy.memory_size(self.world.setting(self.rounds))
        return max(1, limits.MOST_MEMORY // max(size, 1))

    def pieces(self, block: range) -> list[range]:
        """A block's runs in groups that fit in memory, each with its own dice. Usually one."""
        most = self.runs_at_once
        return [block[first : first + most] for first in range(0, len(block), most)]

    def orders(self, runs: range) -> Ints | None:
        """The machine behind each of a student's arms, shaped arms × runs, if it is shuffled."""
        if not self.shuffled:
            return None
        keys = streams.machine_streams(self.seed, streams.Purpose.ORDER, len(self.world), runs)
        return keys.argsort(axis=0)


def check_simulable(world: World) -> None:
    limits.SIMULATION_MACHINES.check(len(world))
    if world.is_rigged_by_hand:
        raise InputError(NEEDS_A_PERSON)


def schedule(runs: int) -> Iterator[range]:
    """Split `runs` runs into blocks. The split depends on nothing else, so nor do the results."""
    start = 0
    for size in chain(_FIRST_BLOCKS, repeat(FULL_BLOCK)):
        if start >= runs:
            return
        yield range(start, min(start + size, runs))
        start += size


def run_blocks(
    job: Job,
    blocks: Sequence[range],
    progress: OnProgress | None = None,
    *,
    stop_after: int | None = None,
    offer: Callable[[Callable[[], Curves]], object] | None = None,
) -> list[BlockResult]:
    """Simulate some blocks of a job's runs, and return a result for each block.

    Args:
        job: What to simulate.
        blocks: Consecutive ranges of run numbers, such as those of `Tally.missing`.
        progress: Called with the number of pulls made since its last call.
        stop_after: The last round to play. The policy still plans for all of the job's rounds.
        offer: Called while a built-in policy plays, with a function that returns the first
            block's curves so far.

    >>> job = Job([0.75, 0.25], "even_split", rounds=100, seed=1)
    >>> [block] = run_blocks(job, [range(3)])
    >>> block.regrets.tolist()
    [25.0, 25.0, 25.0]
    """
    checks.instance(job, Job, "job")
    blocks = [checks.instance(block, range, "A block") for block in checks.items(blocks, "blocks")]
    if not blocks or not all(blocks) or any(a.stop != b.start for a, b in pairwise(blocks)):
        raise InputError("Give consecutive blocks of runs, such as one of a Tally's missing.")
    rounds = stop_after or job.rounds
    if job.policy.is_own:
        work = partial(run_own_blocks, job, blocks, rounds)
        tables = (
            _ENVIRONMENT_BYTES * job.rounds * len(job.world) if job.world.fixed_means is None else 0
        )
        return isolated(job.policy, work, progress, spare_memory=tables)
    if sum(map(len, blocks)) > job.runs_at_once:

        def play_piece(runs: range) -> BlockResult:
            shown = offer if runs.start == blocks[0].start else None
            return run_blocks(job, [runs], progress, stop_after=stop_after, offer=shown)[0]

        return [reduce(BlockResult.followed_by, map(play_piece, job.pieces(b))) for b in blocks]
    first = blocks[0].start
    parts = [slice(block.start - first, block.stop - first) for block in blocks]
    runs = VectorisedRuns(job.world, job.policy, job.rounds, job.seed, blocks)
    recorder = CurveRecorder(rounds, parts)
    for start in range(0, rounds, _ROUNDS_PER_REPORT):
        end = min(start + _ROUNDS_PER_REPORT, rounds)
        for played in runs.play_until(end):
            recorder.add(played)
        if progress:
            progress((end - start) * parts[-1].stop)
        if offer:
            offer(partial(recorder.curves, 0))
    pulls, totals, winner = runs.seen.all_pulls, runs.totals(), job.policy.winner(runs.seen)
    listed_pulls = runs.env.by_rank(pulls) if job.world.counts_by_rank else pulls
    return [
        BlockResult.of(
            job.world,
            job.seed,
            block,
            runs.env.final_regrets(pulls, at),
            listed_pulls[:, at],
            totals[:, at],
            winner.of_runs(at),
            recorder.curves(index),
        )
        for index, (block, at) in enumerate(zip(blocks, parts, strict=True))
    ]


def run_own_blocks(
    job: Job, blocks: Sequence[range], rounds: int, code: OwnCode
) -> list[BlockResult]:
    """Simulate a student's policy, in the child process. No block depends on an earlier one."""

    def one_by_one(runs: range) -> BlockResult:
        logs, orders = RunLogs(job.world, job.seed, runs, rounds), job.orders(runs)
        for column, run in enumerate(runs):
            env = Environment(job.world, job.seed, run, job.rounds)
            order = None if orders is None else orders[:, column]
            loaded = code.load(job.seed, run) if run > block.start else kind
            player = make_player(code, loaded, env, anonymous=order is not None)
            logs.add(env, *play(code, env, player, order=order, stop_after=rounds))
        return logs.result()

    results = []
    for block in blocks:
        kind = code.load(job.seed, block.start)
        if plays_many_runs(kind):
            together = replace(job, policy=ManyRuns(kind, code.position, job.orders(block)))
            results += run_blocks(together, [block], stop_after=rounds)
            continue
        starts = range(0, len(block), _OWN_RUNS_AT_A_TIME)
        parts = (one_by_one(block[i : i + _OWN_RUNS_AT_A_TIME]) for i in starts)
        results.append(reduce(BlockResult.followed_by, parts))
    return results
