"""Commands as a table, which feeds the keys, the menu and the help alike."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from bandit_engine.files.spreadsheets import Rows
from bandit_gui.widgets.labels import literal

# macOS takes F11 for itself. Its own key is Control+Command+F.
FULL_SCREEN_KEYS = ("Meta+Ctrl+F", "F11") if sys.platform == "darwin" else ("F11",)

# Keys that the focused control handles, and that are therefore no commands.
_CONTROL_KEYS = [
    ("Anywhere", "Move the focus", "Tab   Shift+Tab"),
    ("Anywhere", "Press the focused button, or pull the focused machine", "Enter"),
    ("Anywhere", "Move the focused slider or list", "Up   Down"),
]


class Group(StrEnum):
    """The submenu that a command is in, with its title. Every screen has them in this order."""

    NONE = ""
    FILE = "File"
    GAME = "Game"
    ROUNDS = "Rounds"
    TEACH = "Teach"
    LESSON = "Lesson"
    LAB = "Lab"
    CLASS = "Class"
    OWN_POLICY = "Own policy"
    SCREENS = "Screens"
    VIEW = "View"
    PANELS = "Panels"


@dataclass(frozen=True)
class Command:
    """Something that the user can do, with its menu title and shortcut keys."""

    group: Group
    title: str
    keys: tuple[str, ...]
    run: Callable[[], object]
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None
    in_menu: bool = True
    help_title: str = ""
    section: int = 0  # Its part of the submenu. A line is drawn between parts.
    applies: Callable[[], bool] | None = None  # When a menu lists it, if not just while enabled.

    @property
    def is_listed(self) -> bool:
        return self.in_menu and (self.applies or self.enabled)()

    def trigger(self) -> None:
        if self.enabled():
            self.run()

    @property
    def keys_text(self) -> str:
        return key_name(self.keys[0]) if self.keys else ""


def always() -> bool:
    """For a command such as Undo, which people expect to find even while it is greyed out."""
    return True


def bind_keys(widget: QWidget, commands: Iterable[Command]) -> None:
    """Make the commands' keys work anywhere in the window while `widget` is shown.

    The actions are never disabled: the key would then fall through to whatever has the focus, and
    Space would pull a lever.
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
    """List the commands that apply now, by section."""
    listed = sorted((each for each in commands if each.is_listed), key=lambda each: each.section)
    for place, command in enumerate(listed):
        if place and command.section != listed[place - 1].section:
            menu.addSeparator()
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


def show_menu(button: QWidget, commands: Iterable[Command]) -> None:
    menu = popup_menu(button)
    fill_menu(menu, commands)
    show_below(menu, button)


def key_rows(commands: Iterable[Command]) -> Rows:
    """The help's table of keys. Commands with the same `help_title` share one row."""
    keys: dict[tuple[str, str], list[str]] = {}
    for command in commands:
        if command.keys:
            title = command.help_title or command.title.removesuffix("…")
            keys.setdefault((command.group or "Window", title), []).extend(
                map(key_name, command.keys)
            )
    rows = [(group, title, "   ".join(each)) for (group, title), each in keys.items()]
    return [("Group", "What", "Keys"), *_CONTROL_KEYS, *sorted(rows, key=lambda row: row[0])]


def key_name(key: str) -> str:
    """A shortcut as this system writes it: Ctrl+R is ⌘R on macOS."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
