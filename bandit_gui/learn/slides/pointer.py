"""Tells whether the lecturer is at the computer, by the pointer's moves."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QSinglePointEvent, QWindow
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from bandit_gui.widgets.look import scaled

_REST_MS = 2500
_CONTROLS_BAND = 56  # At the top.
_TABS = Qt.Key.Key_Tab, Qt.Key.Key_Backtab
_USES = QEvent.Type.MouseMove, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel


class PointerWatch(QObject):
    """Hides the pointer over a widget while it rests. Tab counts as a move.

    After a click on the picture, the moves are part of a game. They bring no controls over the
    title until the pointer goes up there, or the slide turns.
    """

    changed = Signal(bool)  # Whether the controls are wanted.

    def __init__(self, widget: QWidget, is_on_picture: Callable[[QPoint], bool]) -> None:
        super().__init__(widget)
        self.awake = self._playing = False
        self._widget, self._is_on_picture = widget, is_on_picture
        self._place = QPoint()
        self.rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self.rest.timeout.connect(self._doze)
        widget.installEventFilter(self)

    def start(self) -> None:
        # The system's window gets every move, whichever widget is under the pointer.
        self._widget.window().windowHandle().installEventFilter(self)
        self._place = QCursor.pos()
        self._set_awake(False)

    def note_turn(self) -> None:
        if self._playing:
            self._playing = False
            self._set_awake(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QSinglePointEvent | QKeyEvent) or not self._widget.isVisible():
            return False
        kind = event.type()
        if isinstance(watched, QWindow) and kind in _USES and isinstance(event, QSinglePointEvent):
            # A window that opens under a resting pointer is sent one move too.
            before, self._place = self._place, event.globalPosition().toPoint()
            if kind != QEvent.Type.MouseMove or before != self._place:
                point = self._widget.mapFromGlobal(self._place)
                clicked = kind == QEvent.Type.MouseButtonPress and self._is_on_picture(point)
                self._wake((clicked or self._playing) and point.y() > scaled(_CONTROLS_BAND))
        elif isinstance(event, QKeyEvent) and event.key() in _TABS:
            self._wake(False)
        return False

    def _wake(self, playing: bool) -> None:
        self.rest.start()
        if not self.awake or playing != self._playing:
            self._playing = playing
            self._set_awake(True)

    def _doze(self) -> None:
        held = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        if held or QApplication.activePopupWidget() or QApplication.activeModalWidget():
            self.rest.start()
        else:
            self._set_awake(False)

    def _set_awake(self, awake: bool) -> None:
        self.awake = awake
        self.changed.emit(awake and not self._playing)
        if awake:
            self._widget.unsetCursor()
        else:
            self._widget.setCursor(Qt.CursorShape.BlankCursor)
            QToolTip.hideText()
        if self._widget.isVisible():  # A button under the pointer has a cursor of its own.
            self._widget.window().windowHandle().setCursor(self._widget.cursor())
