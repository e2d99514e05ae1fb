"""Jobs run to their end, in this process or on any executor."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import cloudpickle

from bandit_engine.base.errors import WorkerError
from bandit_engine.blocks import FULL_BLOCK, Job, run_blocks, schedule
from bandit_engine.processes.tracking import OnProgress, ProgressBoard, report
from bandit_engine.processes.workers import WorkerPool
from bandit_engine.results import Result, Tally
from bandit_engine.rounds.summaries import BlockResult

# Each task of a student's policy starts a process, so with no executor a task takes many runs.
_OWN_BATCH = 20 * FULL_BLOCK


@dataclass(frozen=True)
class _Portable:
    """A task that reaches a worker even if its policy's class was defined in a cell."""

    work: Callable[[], list[BlockResult]]

    def __call__(self) -> list[BlockResult]:
        return self.work()

    def __reduce__(self) -> tuple[object, ...]:
        return cloudpickle.loads, (cloudpickle.dumps(self.work),)


def run_jobs(
    jobs: Iterable[Job],
    runs: int,
    *,
    executor: Executor | None = None,
    tasks_in_flight: int | None = None,
    progress: OnProgress = lambda pulls: None,
) -> dict[Job, Result]:
    """Simulate `runs` runs of each distinct job. `progress` is told of pulls as they are made.

    `executor` holds at most `tasks_in_flight` tasks: by default, four for each core here.
    """
    tallies = {job: Tally(job, runs) for job in jobs}
    if executor is None:
        for tally, blocks in _tasks(tallies.values(), FULL_BLOCK, _OWN_BATCH):
            for block in run_blocks(tally.job, blocks, progress):
                tally.add(block)
    else:
        limit = tasks_in_flight or 4 * (os.cpu_count() or 1)
        # Full batches are the quickest, but too few of them would leave workers idle.
        batch = FULL_BLOCK if len(tallies) * runs >= limit * FULL_BLOCK else FULL_BLOCK // 2
        # A block of a student's policy can take minutes, so it is followed while it runs.
        follow = isinstance(executor, WorkerPool | ProcessPoolExecutor) and any(
            job.policy.is_own for job in tallies
        )
        with closing(ProgressBoard(limit)) if follow else nullcontext() as board:
            _share_out(_tasks(tallies.values(), batch, 1), executor, limit, progress, board)
    return {job: result for job, tally in tallies.items() if (result := tally.result())}


def _tasks(
    tallies: Iterable[Tally], batch: int, own_batch: int
) -> Iterator[tuple[Tally, list[range]]]:
    for tally in tallies:
        size = own_batch if tally.job.policy.is_own else batch
        for _, blocks in groupby(schedule(tally.runs), key=lambda block: block.start // size):
            yield tally, list(blocks)


def _share_out(
    tasks: Iterator[tuple[Tally, list[range]]],
    executor: Executor,
    limit: int,
    progress: OnProgress,
    board: ProgressBoard | None,
) -> None:
    in_flight: deque[tuple[Tally, Future[list[BlockResult]], int]] = deque()
    told = [0] * limit  # The pulls that `progress` has heard of, for the task in each slot.

    def tell(slot: int, pulls: int) -> None:
        progress(pulls - told[slot])
        told[slot] = pulls

    def collect_oldest() -> None:
        tally, future, oldest = in_flight[0]
        # On Windows, Ctrl+C cannot break into a wait that has no timeout.
        while not future.done():
            wait([future], timeout=0.2)
            if board:
                for *_, slot in in_flight:
                    tell(slot, board.progress(slot))
        blocks = future.result()
        for block in blocks:
            tally.add(block)
        tell(oldest, sum(len(block.runs) for block in blocks) * tally.job.rounds)
        told[oldest] = 0
        in_flight.popleft()

    try:
        for number, (tally, blocks) in enumerate(tasks):
            if len(in_flight) >= limit:
                collect_oldest()
            slot, task = number % limit, partial(run_blocks, tally.job, blocks)
            work = board.tracked(slot, partial(task, report)) if board else task
            in_flight.append((tally, executor.submit(_Portable(work)), slot))
        while in_flight:
            collect_oldest()
    except BrokenExecutor as error:
        raise WorkerError from error
    except BaseException:
        for _, future, slot in in_flight:
            future.cancel()
            if board:
                board.call_off(slot)
        raise
