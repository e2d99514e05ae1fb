"""A key that is pressed in one window, and meant for another."""

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget


def relay_key(event: QKeyEvent, window: QWidget) -> None:
    """Do what the key would do if `window` had the focus: Qt keeps shortcuts to the active one."""
    window = QApplication.activeModalWidget() or window
    focus = window.focusWidget() or window
    claim = QKeyEvent(QKeyEvent.Type.ShortcutOverride, event.key(), event.modifiers(), event.text())
    claim.ignore()
    QApplication.sendEvent(focus, claim)
    if not claim.isAccepted() and (action := _action_for(event, window)):
        if action.autoRepeat() or not event.isAutoRepeat():
            action.trigger()
    else:
        parts = event.type(), event.key(), event.modifiers(), event.text(), event.isAutoRepeat()
        QApplication.sendEvent(focus, QKeyEvent(*parts))


def _action_for(event: QKeyEvent, window: QWidget) -> QAction | None:
    modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    if event.text().isprintable() and event.text().strip() and not event.text().isalpha():
        modifiers &= ~Qt.KeyboardModifier.ShiftModifier  # Some keyboards need it for a full stop.
    keys = QKeySequence(QKeyCombination(modifiers, Qt.Key(event.key())))
    for action in window.findChildren(QAction):
        if keys in action.shortcuts() and action.isEnabled():
            owner = action.parent()
            if isinstance(owner, QWidget) and owner.isVisible() and owner.window() is window:
                return action
    return None
