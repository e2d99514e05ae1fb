"""Worker processes that never outlive their use."""

import multiprocessing
import os
import signal
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from types import TracebackType
from typing import Any, ParamSpec, TypeVar

from bandit_engine.base import limits
from bandit_engine.base.errors import WorkerStartError
from bandit_engine.processes import interrupts

_SIZE = (
    limits.WORKERS if sys.platform == "win32" else limits.Limit(1, 10_000, "A pool has {} workers")
)

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class _CancellableFuture(Future[Value]):
    """When a worker dies, Python 3.11 fails every waiting task, and trips over a cancelled one.

    The tasks behind that one would then never finish.
    """

    def set_exception(self, exception: BaseException | None) -> None:
        with suppress(InvalidStateError):
            super().set_exception(exception)


class WorkerPool(ProcessPoolExecutor):
    """A pool of `workers` processes, by default one for each core, for `simulate(executor=...)`.

    Each worker watches a pipe, and ends when the parent closes it or dies. Workers are spawned, so
    a script makes the pool under `if __name__ == "__main__":`.

    >>> with WorkerPool(1) as pool:
    ...     pool.submit(pow, 2, 10).result()
    1024
    """

    def __init__(self, workers: int | None = None) -> None:
        workers = None if workers is None else _SIZE.check(workers)
        # A forked copy of a Qt program is unsafe, and Windows can only spawn.
        context = multiprocessing.get_context("spawn")
        with _starting():
            self._workers_end, self._lifeline = context.Pipe(duplex=False)
            super().__init__(workers, context, _watch_lifeline, (self._workers_end,))

    def submit(
        self,
        fn: Callable[Arguments, Value],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Value]:
        with _starting():  # Workers start as tasks arrive.
            future = super().submit(fn, *args, **kwargs)
        future.__class__ = _CancellableFuture
        return future

    def _spawn_process(self) -> None:
        super()._spawn_process()  # type: ignore[misc]
        *_, worker = self._processes.values()
        watch = (worker, weakref.ref(self))
        threading.Thread(target=_end_all_after, args=watch, daemon=True).start()

    def abort(self) -> None:
        """End every worker now, whatever it is doing."""
        self._lifeline.close()
        with suppress(RuntimeError):  # The pool's thread could not start, so cannot be joined.
            self.shutdown(cancel_futures=True)
        self._workers_end.close()

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        """After an error or Ctrl+C, nobody wants the work that is left."""
        try:
            if error is None:
                self.shutdown()
        finally:
            self.abort()


@contextmanager
def _starting() -> Iterator[None]:
    try:
        with interrupts.held_back():
            yield
    except (OSError, NotImplementedError) as error:  # The second, where semaphores are missing.
        raise WorkerStartError(error) from error


def _end_all_after(worker: BaseProcess, owner: Callable[[], Any]) -> None:
    """Python's pool can miss the end of its newest worker, or wait for the rest of half a result.

    It notices when every end of the results' pipe is closed, so this reaches into it to do that.
    """
    wait([worker.sentinel])
    if not (pool := owner()):
        return
    with pool._shutdown_lock:
        workers, results = pool._processes, pool._result_queue
        wakeup = pool._executor_manager_thread_wakeup
        if not (pool._pending_work_items and wakeup and not wakeup._closed):
            return
        is_first, pool._broken = not pool._broken, "A worker process ended."
        for other in list(workers.values()):
            other.kill()
        if sys.platform != "win32":
            results._writer.close()
    if is_first and sys.platform == "win32":
        # A worker that is killed as it starts leaves its end open in this process for good.
        # These pipes keep messages apart, so one that is no result ends the wait as well.
        with suppress(OSError):
            results._writer.send_bytes(b"?")


def _watch_lifeline(lifeline: Connection) -> None:
    def exit_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    # Ctrl+C reaches the whole process group. The parent alone decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_when_cut, daemon=True).start()
