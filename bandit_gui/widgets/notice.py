"""A short message at the foot of the window, in a strip that is kept free for it."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QSize, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import text_width
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.labels import label, literal
from bandit_gui.widgets.layouts import main_window_of, row
from bandit_gui.widgets.look import legible, scaled

_HEIGHT = 34
_SCREENS_MARGIN = 6  # Pixels at a screen's foot in which nothing is drawn.


@dataclass(frozen=True)
class Notice:
    """A message for the foot of the window, with an optional button."""

    text: str
    offer: str = ""  # The title of a button that calls `accept`.
    accept: Callable[[], object] | None = None
    stays: bool = False
    seconds: int = 7  # Unless it stays.


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say this."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def tell(widget: QWidget, notice: Notice) -> None:
    """Show a notice in the main window that `widget` belongs to."""
    if bar := main_window_of(widget).findChild(NoticeBar):
        bar.tell(notice)


def suggest(widget: QWidget, notice: Notice) -> None:
    """Show a notice, unless another one is showing."""
    if (bar := main_window_of(widget).findChild(NoticeBar)) and bar.isHidden():
        bar.tell(notice)


def clear_notice(widget: QWidget, only: Notice | None = None) -> None:
    """Hide the notice `only` if it is showing or, by default, any notice that does not stay."""
    bar = main_window_of(widget).findChild(NoticeBar)
    if bar and only is bar.notice:
        bar.hide()
    elif bar and only is None:
        bar.hide_passing()


class _Room(QWidget):
    def sizeHint(self) -> QSize:
        return QSize(0, scaled(_HEIGHT) - _SCREENS_MARGIN)


class NoticeBar(QFrame):
    """Shows one notice at a time at the foot of the window.

    `room` is a spacer for the window to put under its screens, so that a notice moves nothing.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.room = _Room()
        self.room.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setObjectName("notice")
        self._window = window
        self.notice = Notice("")
        self.message = label(wrap=True)
        self.offer = Button("", self._accept, "primary")
        close = IconButton("close", "Dismiss", self.hide, 24)
        parts = self.message, self.offer, close
        self.setLayout(row(*parts, spacing=10, margins=(12, 0, 6, 0), shares=[1]))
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
        if not self.notice.stays:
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
        """Size and centre the bar: one line, or two in smaller type. A longer text grows upward."""
        buttons = scaled(24) + 32 + (self.offer.sizeHint().width() + 10 if self.notice.offer else 0)
        wanted = scaled(text_width(self.message.text(), 14) * 1.05) + buttons
        width = min(wanted, self._window.width() - 12)
        style = f"font-size: {scaled(legible(14 if width == wanted else 12))}px"
        if style != self.message.styleSheet():
            self.message.setStyleSheet(style)
        height = max(scaled(_HEIGHT), self.message.heightForWidth(width - buttons) + 2)
        left = (self._window.width() - width) // 2
        self.setGeometry(left, self._window.height() - height - 1, width, height)
