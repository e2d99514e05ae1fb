"""The ··· button of a chart: its numbers, and its exports."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bandit_gui.plots.exportable import Exportable
from bandit_gui.plots.figure_dialog import FigureDialog
from bandit_gui.plots.figure_files import copy_picture, save_figure
from bandit_gui.plots.figure_style import KeptStyle
from bandit_gui.widgets.commands import Command, Group, show_menu
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.layouts import keep_room
from bandit_gui.widgets.numbers import NumbersDialog


class ExportButton(IconButton):
    """A button whose menu shows a chart's numbers, and copies or saves its picture."""

    def __init__(self, what: str, exportable: Callable[[], Exportable]) -> None:
        super().__init__("more", f"Numbers and export: {what}", self._show_menu, 26)
        self._exportable = exportable
        keep_room(self)

    def _show_menu(self) -> None:
        commands = [
            Command(Group.NONE, "Show the numbers", (), self._show_numbers),
            Command(Group.NONE, "Make a figure…", (), self._make_figure),
            Command(Group.NONE, "Copy the picture", (), lambda: copy_picture(self, self._styled())),
            *(
                Command(Group.NONE, f"Save as {suffix.upper()}…", (), partial(self.save_as, suffix))
                for suffix in ("png", "svg", "pdf", "csv")
            ),
        ]
        show_menu(self, commands)

    def _styled(self) -> Exportable:
        stored = KeptStyle.of(self)
        return replace(self._exportable(), style=stored.read() if stored else None)

    def _show_numbers(self) -> None:
        exportable = self._exportable()
        NumbersDialog(self, exportable.title, exportable.rows()).open()

    def _make_figure(self) -> None:
        FigureDialog(self, self._styled()).open()

    def save_as(self, suffix: str) -> None:
        save_figure(self, self._styled(), suffix)
