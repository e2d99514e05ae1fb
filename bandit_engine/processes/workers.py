"""Worker processes that never outlive their use.

The standard pool shares one pipe among its workers, and waits for ever if one of them dies halfway
through a result. Here each worker has a pipe of its own, which closes when it dies.
"""

import atexit
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
import weakref
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from queue import LifoQueue
from types import TracebackType
from typing import Any, ParamSpec, TypeVar

from bandit_engine.base import limits
from bandit_engine.base.errors import WorkerStartError
from bandit_engine.processes import interrupts

_SIZE = limits.Limit(1, 10_000, "A pool has {} workers")
_EXIT_SECONDS = 1  # A worker's pipe closes a moment before it has an exit code.

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class WorkerPool(Executor):
    """A pool of `workers` processes, by default one for each core, for `simulate(executor=...)`.

    Workers end with their parent, and if one dies, every unfinished task fails. They are spawned,
    so a script makes the pool under `if __name__ == "__main__":`.

    >>> with WorkerPool(1) as pool:
    ...     pool.submit(pow, 2, 10).result()
    1024
    """

    def __init__(self, workers: int | None = None) -> None:
        self._size = (os.cpu_count() or 1) if workers is None else _SIZE.check(workers)
        # Each thread hands one task at a time to an idle worker, and waits for its answer.
        self._threads = ThreadPoolExecutor(self._size, "worker")
        self._workers: list[_Worker] = []
        self._idle: LifoQueue[_Worker] = LifoQueue()
        self._unfinished: list[Future[Any]] = []
        self._lock = threading.Lock()
        self._broken = ""  # Why it takes no more work.
        self._dismiss = weakref.finalize(self, _dismiss, self._workers)
        atexit.register(self._dismiss)  # Ahead of multiprocessing, which waits for its children.

    def submit(
        self,
        fn: Callable[Arguments, Value],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Value]:
        with self._lock:
            if self._broken:
                raise BrokenExecutor(self._broken)
            self._unfinished = [task for task in self._unfinished if not task.done()]
            if self._dismiss.alive and self._size > len(self._workers) <= len(self._unfinished):
                self._start_worker()
            future = self._threads.submit(self._hand_over, partial(fn, *args, **kwargs))
            if len(self._workers) < self._size:
                self._unfinished.append(future)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._threads.shutdown(wait, cancel_futures=cancel_futures)
        if wait:
            self._dismiss()
            atexit.unregister(self._dismiss)

    def abort(self) -> None:
        """End every worker now, whatever it is doing."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._kill_all()
        self.shutdown()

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

    def _start_worker(self) -> None:
        try:
            with interrupts.held_back():
                self._workers.append(_Worker())
                self._idle.put(self._workers[-1])
        except OSError as error:
            raise WorkerStartError(error) from error

    def _hand_over(self, work: Callable[[], Value]) -> Value:
        if self._broken:
            raise BrokenExecutor(self._broken)
        question, worker = pickle.dumps(work), self._idle.get()
        try:
            answer = worker.ask(question)
        except (EOFError, OSError):
            self._kill_all(dead=worker)
            raise BrokenExecutor(self._broken) from None
        finally:
            self._idle.put(worker)
        outcome: Value
        outcome, trace = pickle.loads(answer)
        if trace and isinstance(outcome, BaseException):
            raise outcome from RuntimeError(f"In a worker process:\n{trace}")
        return outcome

    def _kill_all(self, dead: "_Worker | None" = None) -> None:
        with self._lock:
            # Only the first to die tells why: the rest are killed here.
            self._broken = self._broken or (dead.ending() if dead else "The pool was given up.")
            for worker in self._workers:
                with suppress(PermissionError):  # On Windows, it is already on its way out.
                    worker.process.kill()


class _Worker:
    def __init__(self) -> None:
        # A forked copy of a Qt program is unsafe, and Windows can only spawn.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        with theirs:
            self.process = context.Process(target=_serve, args=(theirs,))
            self.process.start()
        self._has_started = False

    def ask(self, question: bytes) -> bytes:
        # On Windows, one that dies as it starts leaves its pipe open, and a write would hang.
        if not self._has_started:
            self._receive()
            self._has_started = True
        self.pipe.send_bytes(question)
        return self._receive()

    def ending(self) -> str:
        self.process.join(_EXIT_SECONDS)
        return f"A worker process died with exit code {self.process.exitcode}."

    def _receive(self) -> bytes:
        if self.process.sentinel in wait([self.pipe, self.process.sentinel]):
            raise EOFError
        return self.pipe.recv_bytes()


def _dismiss(workers: list[_Worker]) -> None:
    for worker in workers:
        worker.pipe.close()
    for worker in workers:
        worker.process.join()


def _serve(pipe: Connection) -> None:
    # Ctrl+C reaches the whole process group. The parent alone decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        pipe.send_bytes(b"ready")
        while True:
            pipe.send_bytes(_answer(pipe.recv_bytes()))


def _answer(question: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(question)(), ""))
    except BaseException as error:
        trace = traceback.format_exc()
        with suppress(Exception):  # Not every exception can be rebuilt from its pickle.
            pickle.loads(answer := pickle.dumps((error, trace)))
            return answer
        return pickle.dumps((RuntimeError(f"{type(error).__name__}: {error}"), trace))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
