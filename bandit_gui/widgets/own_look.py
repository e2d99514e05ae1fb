"""A look for one window that no screen shows, whatever the rest of the app looks like."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from bandit_gui.widgets.look import Look, borrowed_look, look, palette_of, style_sheet
from bandit_gui.widgets.restyling import HAS_OWN_LOOK

_TYPE = QEvent.Type
# All by which the event loop, or a new look for the app, sets an unshown widget to work.
_WORK = frozenset(
    {_TYPE.Timer, _TYPE.MetaCall, _TYPE.UpdateRequest, _TYPE.PolishRequest, _TYPE.Resize}
    | {_TYPE.StyleChange, _TYPE.FontChange, _TYPE.PaletteChange}
)
_FIRST = Qt.EventPriority.HighEventPriority.value
_MOST_LAYOUT_PASSES = 20


class OwnLook(QObject):
    """Delivers a window's events in its own look. Calls into the window need `applied`."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._look: Look | None = None
        self._laid_out = self._finishing = False

    def set_look(self, new: Look) -> None:
        if new != self._look:
            self._look = new
            self._window.setProperty(HAS_OWN_LOOK, True)
            with self.applied():
                self._window.setPalette(palette_of(new.theme))
                self._window.setStyleSheet(style_sheet(new))

    @contextmanager
    def applied(self) -> Iterator[None]:
        if self._is_in_force:
            yield
            return
        with borrowed_look(self._look):
            yield
            self.finish_layouts()

    def finish_layouts(self) -> None:
        """Now, since a layout gets its events before any filter does."""
        widgets = [self._window, *self._window.findChildren(QWidget)]
        for part in (*widgets, *self._window.findChildren(QTimer)):
            part.installEventFilter(self)
        for _ in range(_MOST_LAYOUT_PASSES):
            self._laid_out = False
            for widget in widgets:
                QApplication.sendPostedEvents(widget, _TYPE.LayoutRequest)
            if not self._laid_out:
                break

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        self._laid_out |= kind == _TYPE.LayoutRequest
        if kind not in _WORK or self._is_in_force:
            return False
        with borrowed_look(self._look):
            QApplication.sendEvent(watched, event)
        if not self._finishing:  # Once for a burst of events, and ahead of the layouts' own.
            self._finishing = True
            QApplication.postEvent(self, QEvent(_TYPE.User), _FIRST)
        return True

    def customEvent(self, event: QEvent) -> None:
        self._finishing = False
        with borrowed_look(self._look):
            self.finish_layouts()

    @property
    def _is_in_force(self) -> bool:
        return self._look is None or look() is self._look
