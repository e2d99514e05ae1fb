"""An unexpected error becomes a dialog, and the game stays as it is."""

import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QTimer

from bandit_gui.shell.main_window import MainWindow
from bandit_gui.widgets.dialogs import message_box


class ErrorReporter:
    """Shows uncaught exceptions in a dialog, one at a time. `report` is the excepthook."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._showing = False
        self._painting_errors: set[str] = set()

    def report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        details = "".join(traceback.format_exception(kind, error, trace))
        # Closing the dialog repaints the window, so an error in painting would return for ever.
        if self._showing or details in self._painting_errors:
            return
        if "paint" in details:
            self._painting_errors.add(details)
        self._showing = True
        # Not now: the error may have come in the middle of painting.
        QTimer.singleShot(0, self._window, lambda: self._show(error, details))

    def _show(self, error: BaseException, details: str) -> None:
        box = message_box(
            self._window,
            "Something went wrong",
            f"Bandit Arcade met an unexpected error. Your game is kept.\n\n{str(error)[:300]}",
        )
        box.setDetailedText(details)
        box.finished.connect(self._dismiss)
        box.open()
        self._window.pause()

    def _dismiss(self) -> None:
        self._showing = False
