"""Loads, a piece at a time after the first paint, what the launch left out to be quick.

Loaded on first use, it would stall a game that is playing, or hold up a tab for half a second.
"""

import gc
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

_FIRST_MS, _BETWEEN_MS = 100, 10
# What a game needs comes first. Each module comes before those that import it.
_MODULES = (
    "scipy.special",
    "bandit_engine.base.mathml",
    "ziamath",
    "bandit_engine.lessons",
    "bandit_gui.experiment.plot",
    "bandit_gui.learn.screen",
    "bandit_gui.lab.screen",
    "bandit_gui.classroom.screen",
    "bandit_gui.arcade.screen",
)


class WarmUp(QObject):
    """Takes one step in each turn of the event loop."""

    def __init__(self, parent: QObject, home: Path) -> None:
        super().__init__(parent)
        self._steps = _steps(home)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._step)
        self._timer.start(_FIRST_MS)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def _step(self) -> None:
        if next(self._steps, None) is not None:
            self._timer.start(_BETWEEN_MS)


def _steps(home: Path) -> Iterator[object]:
    yield from map(import_module, _MODULES)
    from bandit_engine.lessons import built_in_lessons, read_lesson
    from bandit_engine.lessons.reading import read_course
    from bandit_gui.lab.autosave import read_ahead

    yield from map(read_lesson, built_in_lessons().values())  # Their texts stay parsed.
    yield read_course()
    yield from read_ahead(home)
    gc.collect()
    gc.freeze()  # As at the launch.
