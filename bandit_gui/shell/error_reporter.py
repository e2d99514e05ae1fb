"""An unexpected error becomes a dialog, and the game stays as it is."""

import traceback
from types import TracebackType

from PySide6.QtCore import QTimer

from bandit_gui.shell.log import log_uncaught, origin
from bandit_gui.shell.main_window import MainWindow


class ErrorReporter:
    """Shows uncaught exceptions in a dialog, one at a time. `report` is the excepthook."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._showing = False
        self._painting_errors: set[object] = set()

    def report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        log_uncaught(kind, error, trace)
        # Closing the dialog repaints the window, so an error in painting would return for ever.
        if self._showing or origin(error) in self._painting_errors:
            return
        if "paint" in "".join(traceback.format_exception(kind, error, trace)):
            self._painting_errors.add(origin(error))
        self._showing = True
        # Not now: the error may have come in the middle of painting.
        QTimer.singleShot(0, self._window, lambda: self._show(error))

    def _show(self, error: BaseException) -> None:
        from bandit_gui.shell.error_box import ErrorBox

        box = ErrorBox(self._window, error)
        box.finished.connect(self._dismiss)
        box.open()
        self._window.pause()

    def _dismiss(self) -> None:
        self._showing = False
