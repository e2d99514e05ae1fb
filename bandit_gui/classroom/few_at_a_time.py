"""A class's worth of tasks for the window's workers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from bandit_gui.services.background import Background

Answer = TypeVar("Answer")


class FewAtATime(Generic[Answer]):
    """Queues only a few of its tasks at a time, so that other screens get a turn.

    `answers` are by the task's number. `instead` makes one from a number and why its task failed.
    """

    def __init__(
        self,
        background: Background,
        tasks: Sequence[Callable[[], Answer]],
        instead: Callable[[int, str], Answer],
        ended: Callable[[], object],
    ) -> None:
        self._background, self._tasks = background, tasks
        self._instead, self._ended = instead, ended
        self.answers: dict[int, Answer] = {}
        self._next = 0

    def start(self) -> None:
        for _ in range(self._background.worker_count + 1):
            self._submit_next()

    def stop(self, why: str) -> list[Answer]:
        """An answer for every task, in order. `why` goes to those that have not finished."""
        self._background.cancel(self)
        return [self.answers.get(n) or self._instead(n, why) for n in range(len(self._tasks))]

    def _submit_next(self) -> None:
        if (number := self._next) < len(self._tasks):
            self._next += 1
            done, failed = partial(self._receive, number), partial(self._fail, number)
            self._background.submit(self, self._tasks[number], done, failed)

    def _fail(self, number: int, message: str) -> None:
        self._receive(number, self._instead(number, message))

    def _receive(self, number: int, answer: Answer) -> None:
        self.answers[number] = answer
        self._submit_next()
        if len(self.answers) == len(self._tasks):
            self._ended()
