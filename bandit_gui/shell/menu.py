"""The window's one menu, and the help at its foot."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandit_gui.shell.glossary_dialog import GlossaryDialog
from bandit_gui.widgets.commands import Command, Group, fill_menu, key_rows, popup_menu, show_below
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.numbers import NumbersDialog


class MenuButton(IconButton):
    """Lists the commands that apply now, in a submenu for each group."""

    def __init__(
        self, window: QWidget, commands_now: Callable[[], list[Command]], home: Path
    ) -> None:
        super().__init__("menu", "Menu", self._show_menu)
        self._window, self._commands_now, self._home = window, commands_now, home
        command = partial(Command, Group.NONE)
        self.about = command("About Bandit Arcade", (), self._show_about)
        self.commands = [
            command("Menu", ("F10",), self._show_menu, in_menu=False),
            command("Keys", ("F1",), self._show_keys),
            command("Glossary", ("Shift+F1",), lambda: GlossaryDialog(window).open()),
            self.about,
            command("Quit", ("Ctrl+Q",), window.close),
        ]

    def _show_menu(self) -> None:
        menu = popup_menu(self._window)
        commands = [command for command in self._commands_now() if command.is_listed]
        for group in filter(None, Group):
            if members := [each for each in commands if each.group is group]:
                fill_menu(menu.addMenu(group), members)
        menu.addSeparator()
        fill_menu(menu, [command for command in commands if not command.group])
        show_below(menu, self)

    def _show_keys(self) -> None:
        NumbersDialog(self._window, "Keys", key_rows(self._commands_now())).open()

    def _show_about(self) -> None:
        from bandit_gui.shell.about import AboutDialog

        AboutDialog(self._window, self._home).open()
