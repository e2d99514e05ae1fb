"""Commands as a table, which feeds the keys, the menu and the help alike."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from bandit_gui.widgets.controls import literal


@dataclass(frozen=True)
class Command:
    group: str
    title: str
    keys: tuple[str, ...]
    run: Callable[[], object]
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None
    in_menu: bool = True

    def trigger(self) -> None:
        if self.enabled():
            self.run()

    @property
    def keys_text(self) -> str:
        """The first key, as this system writes it."""
        native = QKeySequence.SequenceFormat.NativeText
        return QKeySequence(self.keys[0]).toString(native) if self.keys else ""


def bind_keys(widget: QWidget, commands: Iterable[Command]) -> None:
    """The keys work anywhere in the window while `widget` is shown.

    The actions are never disabled: the key would then fall through to whatever has the focus,
    and Space would pull a lever.
    """
    for command in commands:
        action = QAction(command.title, widget)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.triggered.connect(lambda _=False, command=command: command.trigger())
        widget.addAction(action)


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def fill_menu(menu: QMenu, commands: Iterable[Command]) -> None:
    for command in commands:
        action = menu.addAction(f"{literal(command.title)}\t{command.keys_text}")
        action.setEnabled(command.enabled())
        if command.checked:
            action.setCheckable(True)
            action.setChecked(command.checked())
        action.triggered.connect(lambda _=False, command=command: command.trigger())


def show_below(menu: QMenu, button: QWidget) -> None:
    corner = button.mapToGlobal(button.rect().bottomRight())
    corner.setX(corner.x() - menu.sizeHint().width())
    menu.popup(corner)
