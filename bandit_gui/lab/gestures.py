"""Tells which edits belong together, so that Undo takes back a whole drag or a typed value."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QSlider, QWidget

_GESTURE_ENDS = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease, QEvent.Type.FocusIn)
_UNDO_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class Gestures(QObject):
    """Watches a form's text fields and sliders, to group their edits into undo steps."""

    def __init__(self, form: QWidget) -> None:
        super().__init__(form)
        self._form, self._gesture, self._dragging = form, object(), False
        self._watch()

    def of_this_edit(self) -> object:
        """The same object for the edits of one gesture, and None for an edit that stands alone."""
        self._watch()  # The edit may have added fields.
        focus = self._form.focusWidget()
        if isinstance(focus, QLineEdit) and focus.isModified():
            focus.setModified(False)
            return self._gesture
        return self._gesture if self._dragging else None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in _GESTURE_ENDS:
            self._gesture = object()
            self._dragging = kind == QEvent.Type.MouseButtonPress and isinstance(watched, QSlider)
        # A text field would keep these keys for an undo of its own.
        offered = kind == QEvent.Type.ShortcutOverride
        return offered and isinstance(event, QKeyEvent) and any(map(event.matches, _UNDO_KEYS))

    def _watch(self) -> None:
        for control in (*self._form.findChildren(QLineEdit), *self._form.findChildren(QSlider)):
            control.installEventFilter(self)
