"""Jobs run to their end, in this process or on any executor."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from itertools import groupby

from bandit_engine.blocks import FULL_BLOCK, BlockResult, Job, run_blocks, schedule
from bandit_engine.errors import WorkerError
from bandit_engine.results import Result, Tally
from bandit_engine.tracking import Progress


def run_jobs(
    jobs: Iterable[Job],
    runs: int,
    *,
    executor: Executor | None = None,
    tasks_in_flight: int | None = None,
    progress: Progress = lambda pulls: None,
) -> dict[Job, Result]:
    """Each different job is run once. `progress` is told of pulls as they are made.

    `executor` holds at most `tasks_in_flight` tasks: by default, four for each core here.
    """
    tallies = {job: Tally(job, runs) for job in jobs}
    if executor is None:
        for tally, blocks in _tasks(tallies.values(), FULL_BLOCK):
            for block in run_blocks(tally.job, blocks, progress):
                tally.add(block)
    else:
        limit = tasks_in_flight or 4 * (os.cpu_count() or 1)
        # Full batches are the quickest, but too few of them would leave workers idle.
        batch = FULL_BLOCK if len(tallies) * runs >= limit * FULL_BLOCK else FULL_BLOCK // 2
        _share_out(_tasks(tallies.values(), batch), executor, limit, progress)
    return {job: result for job, tally in tallies.items() if (result := tally.result())}


def _tasks(tallies: Iterable[Tally], batch: int) -> Iterator[tuple[Tally, list[range]]]:
    for tally in tallies:
        for _, blocks in groupby(schedule(tally.runs), key=lambda block: block.start // batch):
            yield tally, list(blocks)


def _share_out(
    tasks: Iterator[tuple[Tally, list[range]]], executor: Executor, limit: int, progress: Progress
) -> None:
    in_flight: deque[tuple[Tally, Future[list[BlockResult]]]] = deque()

    def collect_oldest() -> None:
        tally, future = in_flight[0]
        # On Windows, Ctrl+C cannot break into a wait that has no timeout.
        while not future.done():
            wait([future], timeout=0.2)
        for block in future.result():
            tally.add(block)
            progress(len(block.runs) * tally.job.rounds)
        in_flight.popleft()

    try:
        for tally, blocks in tasks:
            if len(in_flight) >= limit:
                collect_oldest()
            in_flight.append((tally, executor.submit(run_blocks, tally.job, blocks)))
        while in_flight:
            collect_oldest()
    except BrokenExecutor as error:
        raise WorkerError from error
    except BaseException:
        for _, future in in_flight:
            future.cancel()
        raise
