"""The last autosave of a game that is being left."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer

from bandit_engine.base.errors import InputError
from bandit_engine.saved_games import SavedGame
from bandit_gui.play.autosave import GameAutosave
from bandit_gui.play.long_work import is_slow_to_save

_LOOK_AGAIN_MS = 20


class _Left(NamedTuple):
    saved: SavedGame
    wanted: bool
    then: Callable[[bool], object]


class LeftGame(QObject):
    """Autosaves the game that was left last. The next one opens while a long one is written."""

    def __init__(self, parent: QObject, autosave: GameAutosave) -> None:
        super().__init__(parent)
        self._autosave = autosave
        self._left: _Left | None = None
        self._needs_thread = False
        self._timer = QTimer(self, singleShot=True, interval=_LOOK_AGAIN_MS)
        self._timer.timeout.connect(self._go_on)

    @property
    def busy(self) -> bool:
        return self._left is not None

    def leave(self, saved: SavedGame, then: Callable[[bool], object], *, wanted: bool) -> None:
        """As `GameAutosave.leave`. `then` is told whether the game is safe, once that is known."""
        self.finish()
        self._left, self._needs_thread = _Left(saved, wanted, then), is_slow_to_save(saved.game)
        self._go_on()

    def finish(self) -> None:
        """Wait for the disk if need be. Call this before a kept game is read or written."""
        self._timer.stop()
        left, self._left = self._left, None
        if left:
            safe = False
            with suppress(InputError):
                self._autosave.leave(left.saved, wanted=left.wanted)
                safe = True
            left.then(safe)

    def _go_on(self) -> None:
        if self._left and self._needs_thread and not self._autosave.busy:
            self._needs_thread = False
            with suppress(InputError):  # `finish` tries again, and tells.
                self._autosave.write_ahead(self._left.saved, wanted=self._left.wanted)
        if self._autosave.busy:
            self._timer.start()
        else:
            self.finish()
