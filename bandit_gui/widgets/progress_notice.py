"""A notice that follows a worker's progress, and offers Stop for as long as that lasts."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from bandit_gui.widgets.layouts import main_window_of
from bandit_gui.widgets.notice import Notice, NoticeBar, clear_notice, tell

_TICK_MS = 250


class ProgressNotice:
    """Keeps a notice with a Stop button up to date, from `begin` until `end`."""

    def __init__(self, owner: QWidget) -> None:
        self._owner, self._notice = owner, Notice("")
        self._text: Callable[[], str] = str
        self._ticker = QTimer(owner, interval=_TICK_MS)
        self._ticker.timeout.connect(self.refresh)

    def begin(self, text: Callable[[], str], stop: Callable[[], object]) -> None:
        self._text, self._notice = text, Notice(text(), "Stop", stop, stays=True)
        tell(self._owner, self._notice)
        self._ticker.start()

    def end(self) -> None:
        if self._ticker.isActive():
            self._ticker.stop()
            clear_notice(self._owner, self._notice)

    def refresh(self) -> None:
        bar = main_window_of(self._owner).findChild(NoticeBar)
        if bar and bar.notice is self._notice:
            bar.message.setText(self._text())
        elif bar and bar.isHidden():  # Another notice has come and gone.
            bar.tell(self._notice)
