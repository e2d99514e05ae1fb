"""Long work in other processes. A timer collects the results, so no thread touches Qt."""

import logging
import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextvars import Context, copy_context
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

from bandit_engine.base.errors import InputError, WorkerError, WorkerStartError
from bandit_engine.processes.tracking import ProgressBoard
from bandit_engine.processes.workers import WorkerPool

Outcome = TypeVar("Outcome")

_POLL_MS = 5
_ROOM_FOR_NEWS = 2**17  # In bytes. Curves of 2,000 points fit.
_DIED = "A worker process stopped unexpectedly."

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Task:
    owner: object
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    wanted: bool = True
    slot: int = 0
    # The owner's when it asked, which holds its look if it has one of its own.
    context: Context = field(default_factory=copy_context)


class Background(QObject):
    """Runs tasks in worker processes, and calls back with their results.

    Tasks wait here, not in the pool, so that they can still be cancelled.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker_count = min(os.cpu_count() or 1, 8)
        self._pool: WorkerPool | None = None
        self._board: ProgressBoard | None = None
        self._waiting: list[_Task] = []
        self._running: dict[Future[Any], _Task] = {}
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._collect)

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._running)

    def submit(
        self,
        owner: object,
        work: Callable[[], Outcome],
        done: Callable[[Outcome], object],
        failed: Callable[[str], object],
    ) -> None:
        """Queue `work`, which must be picklable.

        `done` gets its result, or `failed` a message, on the window's thread.
        """
        self._waiting.append(_Task(owner, work, done, failed))
        if not self._timer.isActive():
            self._timer.start()

    def cancel(self, owner: object) -> None:
        self._waiting = [task for task in self._waiting if task.owner is not owner]
        for task in self._running.values():
            if task.owner is owner and self._board:
                task.wanted = False
                self._board.call_off(task.slot)

    def progress_of(self, owner: object) -> int:
        """What the owner's running tasks have told `tracking.report` so far."""
        board, running = self._board, self._running.values()
        return sum(board.progress(task.slot) for task in running if board and task.owner is owner)

    def news_of(self, owner: object) -> object:
        """What the owner's running task has given `tracking.offer` since the last time, or None."""
        task = next((task for task in self._running.values() if task.owner is owner), None)
        return self._board.take_news(task.slot) if task and self._board else None

    def shut_down(self) -> None:
        self._timer.stop()
        self._waiting.clear()
        self._drop_pool()

    def _collect(self) -> None:
        try:
            while future := next((each for each in self._running if each.done()), None):
                self._deliver(future)
            self._start_waiting()
        except BrokenExecutor as error:
            owners = sorted({type(task.owner).__name__ for task in self._running.values()})
            _log.error("%s At work for: %s", error, ", ".join(owners) or "nothing")
            self._fail_all(_DIED)
        except WorkerError as error:
            _log.exception("Worker processes failed")
            self._fail_all(str(error))
        if not self._running and not self._waiting:
            self._timer.stop()

    def _fail_all(self, message: str) -> None:
        """Fail every task and drop the pool. The next task to be submitted gets new workers."""
        self._waiting[:0] = [task for task in self._running.values() if task.wanted]
        self._drop_pool()
        for task in list(self._waiting):
            if task in self._waiting:  # An owner that hears of one failure may cancel the rest.
                self._waiting.remove(task)
                task.context.run(task.failed, message)

    def _start_waiting(self) -> None:
        try:
            self._fill_slots()
        except (BrokenExecutor, WorkerError):
            raise
        except Exception as error:  # Left waiting, the task would meet it again at every tick.
            raise WorkerStartError(error) from error

    def _fill_slots(self) -> None:
        while self._waiting and len(self._running) < self.worker_count:
            self._pool = self._pool or WorkerPool(self.worker_count)
            self._board = self._board or ProgressBoard(self.worker_count, _ROOM_FOR_NEWS)
            task, taken = self._waiting[0], {each.slot for each in self._running.values()}
            task.slot = min(set(range(self.worker_count)) - taken)
            future = self._pool.submit(self._board.tracked(task.slot, task.work))
            self._running[future] = self._waiting.pop(0)

    def _deliver(self, future: Future[Any]) -> None:
        error = future.exception()
        if isinstance(error, BrokenExecutor):
            raise error
        task = self._running.pop(future)
        if task.wanted and error:
            if not isinstance(error, InputError):
                _log.error("Error in a worker process", exc_info=error)
            task.context.run(task.failed, str(error) or type(error).__name__)
        elif task.wanted:
            task.context.run(task.done, future.result())

    def _drop_pool(self) -> None:
        self._running.clear()
        if self._pool:
            self._pool.abort()
            self._pool = None
        if self._board:
            self._board.close()
            self._board = None
