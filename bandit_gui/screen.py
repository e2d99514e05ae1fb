"""What the window asks of each of its screens."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_gui.commands import Command
from bandit_gui.widgets.notice import Notice

GUTTER = 10


class Screen(QWidget):
    noticed = Signal(Notice)

    def __init__(self) -> None:
        super().__init__()
        self.toolbar = QWidget()  # The screen's own part of the window's header.
        self.commands: list[Command] = []

    def pause(self) -> None:
        """Stop whatever moves by itself."""

    def before_closing(self, close: Callable[[], object]) -> None:
        """Call `close`, at once or after asking."""
        close()
