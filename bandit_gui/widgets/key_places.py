"""Commands' keys on keyboards whose number row types letters, or whose letters are not Latin."""

import sys
from itertools import count

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

_SYSTEM = sys.platform
# What a US keyboard has at each place, by the system's code for that place.
_PC_ROWS = {2: "1234567890-", 16: "QWERTYUIOP", 30: "ASDFGHJKL", 44: "ZXCVBNM"}
_MAC_ROWS = {0: "ASDFHGZXCV", 11: "BQWERYT123465=97-80]OU[IP", 37: "LJ'K;\\,/NM"}
_X11_OFFSET = 8  # Wayland has it too.
_OTHER_SCRIPTS = range(0x370, 0x10000)  # From Greek on. Qt's keys that type nothing lie above.


class KeyPlaces(QObject):
    """Makes shortcuts work by a key's position, as on a US keyboard.

    A field that wants the key for text comes first.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._meant: QAction | None = None
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        # Every key press is first offered as a shortcut, which reaches the window.
        if event.type() == QEvent.Type.ShortcutOverride:
            self._meant = self._action_in_place_of(event) if watched is self._window else None
            if self._meant:
                event.accept()  # It now comes as a plain key press, to whatever has the focus.
                (self._window.focusWidget() or self._window).installEventFilter(self)
                return True
        elif event.type() == QEvent.Type.KeyPress and self._meant:
            action, self._meant = self._meant, None
            action.trigger()
            return True
        return False

    def _action_in_place_of(self, event: QKeyEvent) -> QAction | None:
        us_key = _us_key(event)
        if not us_key or ord(us_key) == event.key():
            return None
        if us_key.isalpha() and event.key() not in _OTHER_SCRIPTS:
            return None  # Latin letters are where their keys say.
        # A French keyboard's own minus is on its 6, so the key after the 0 stands in for it.
        if us_key == "-" and self._action_for(event.keyCombination()):
            return None
        return self._action_for(QKeyCombination(event.modifiers(), Qt.Key(ord(us_key))))

    def _action_for(self, keys: QKeyCombination) -> QAction | None:
        for action in self._window.findChildren(QAction):
            owner = action.parent()
            is_shown = isinstance(owner, QWidget) and owner.isVisible()
            if is_shown and QKeySequence(keys) in action.shortcuts():
                return action
        return None


def _us_key(event: QKeyEvent) -> str:
    rows, code = _PC_ROWS, event.nativeScanCode()
    if _SYSTEM == "darwin":  # It has no scan codes, but its virtual keys are places.
        rows, code = _MAC_ROWS, event.nativeVirtualKey()
    elif _SYSTEM != "win32":
        code -= _X11_OFFSET
    places = {place: key for first, row in rows.items() for place, key in zip(count(first), row)}
    key = places.get(code, "")
    return key if key.isalnum() or key == "-" else ""
