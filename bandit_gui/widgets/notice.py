"""A short message that floats over the window and is never in the way."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from bandit_gui.widgets.canvas import text_width
from bandit_gui.widgets.controls import Button, label, literal, main_window_of, row
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.look import scaled


@dataclass(frozen=True)
class Notice:
    text: str
    offer: str = ""  # The title of a button that calls `accept`.
    accept: Callable[[], object] | None = None
    stays: bool = False
    seconds: int = 7  # Unless it stays.


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say this."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def tell(widget: QWidget, notice: Notice) -> None:
    """Show it in the main window that `widget` belongs to."""
    if bar := main_window_of(widget).findChild(NoticeBar):
        bar.tell(notice)


def clear_notice(widget: QWidget, only: Notice | None = None) -> None:
    """What it spoke of has left the screen."""
    bar = main_window_of(widget).findChild(NoticeBar)
    if bar and (only is None or only is bar.notice):
        bar.hide_passing()


class NoticeBar(QFrame):
    def __init__(self, window: QWidget, spot: Callable[[], tuple[float, int]]) -> None:
        """`spot` gives its centre as a share of the window's width, and the room to leave below."""
        super().__init__(window)
        self._spot = spot
        self.setObjectName("notice")
        self._window = window
        self.notice = Notice("")
        self.message = label(role="body", wrap=True)
        self.offer = Button("", self._accept, "primary")
        close = IconButton("close", "Dismiss", self.hide, 26)
        parts = self.message, self.offer, close
        self.setLayout(row(*parts, spacing=10, margins=(14, 7, 8, 7), shares=[1]))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        window.installEventFilter(self)
        self.hide()

    def tell(self, notice: Notice) -> None:
        self.notice = notice
        self.message.setText(notice.text)
        self.offer.setText(literal(notice.offer))
        self.offer.setVisible(bool(notice.offer))
        self.show()
        self.raise_()
        self._place()
        self._timer.stop()
        if not notice.stays:
            self._timer.start(notice.seconds * 1000)
        announce(self, notice.text)

    def hide_passing(self) -> None:
        if self.notice.stays:
            self._place()
        else:
            self.hide()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest:  # The zoom has changed its type.
            self._place()
        return handled

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and not self.isHidden():
            self._place()
        return False

    def _accept(self) -> None:
        self.hide()
        if self.notice.accept:
            self.notice.accept()

    def _place(self) -> None:
        buttons = scaled(34) + 50 + (self.offer.sizeHint().width() if self.notice.offer else 0)
        wanted = scaled(text_width(self.notice.text, 14) * 1.05) + buttons
        width = min(wanted, scaled(760), self._window.width() - 24)
        height = max(self.heightForWidth(width), self.minimumSizeHint().height())
        across, below = self._spot()
        left = min(round(self._window.width() * across - width / 2), self._window.width() - width)
        self.setGeometry(
            max(left, 12), self._window.height() - height - scaled(below), width, height
        )
