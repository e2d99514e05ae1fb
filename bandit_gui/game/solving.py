"""Solves perfect play between the window's events, so that it is ready when it is wanted."""

import time
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer

from bandit_engine.knowledge.perfect_play import value_table

_SLICE_SECONDS = 0.004


class SolveAhead(QTimer):
    """Whoever reads the table sooner finishes it, so nothing has to wait for this."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=1)
        self._steps: Iterator[None] = iter(())
        self.timeout.connect(self._work)

    def solve(self, machines: int, rounds: int) -> None:
        self.work_through(value_table(machines, rounds).solving())

    def work_through(self, steps: Iterator[None]) -> None:
        self._steps = steps
        self.start()

    def _work(self) -> None:
        deadline = time.perf_counter() + _SLICE_SECONDS
        if not any(time.perf_counter() > deadline for _ in self._steps):
            self.stop()
