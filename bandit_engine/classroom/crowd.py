"""Work on many students' code at once. A thread only waits for a student's process."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from bandit_engine.processes.tracking import CalledOff

Task = TypeVar("Task")
Answer = TypeVar("Answer")
Heartbeat = Callable[[], None]  # Raises CalledOff once the work is no longer wanted.


def in_parallel(
    work: Callable[[Task, Heartbeat], Answer], tasks: Sequence[Task], workers: int
) -> list[Answer]:
    """The answers, in the order of `tasks`. `work` must call its heartbeat often."""
    unwanted = threading.Event()

    def heartbeat() -> None:
        if unwanted.is_set():
            raise CalledOff

    pool = ThreadPoolExecutor(workers)
    try:
        futures = [pool.submit(work, task, heartbeat) for task in tasks]
        for future in futures:
            while not future.done():  # On Windows, Ctrl+C cannot break into an endless wait.
                wait([future], timeout=0.2)
        return [future.result() for future in futures]
    finally:
        unwanted.set()
        pool.shutdown(cancel_futures=True)
