"""The puzzles: which machine now?"""

from pathlib import Path

from PySide6.QtCore import Signal

from bandit_gui.arcade.heading import PageHeading
from bandit_gui.arcade.page import ArcadePage
from bandit_gui.widgets.layouts import STRETCH, column


class PuzzlePage(ArcadePage):
    """Its progress is kept in the folder `home`."""

    lesson_wanted = Signal(str)  # A built-in lesson's name.

    def __init__(self, home: Path) -> None:
        super().__init__()
        self.heading = PageHeading()
        self.set_body(column(self.heading, STRETCH), 1100)

    def open(self) -> None:
        self.heading.say("Which machine now?", "")
