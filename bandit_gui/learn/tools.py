"""The Learn screen's part of the window's header."""

from PySide6.QtWidgets import QWidget

from bandit_gui.widgets.buttons import Button, SegmentedControl
from bandit_gui.widgets.commands import key_name
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.reflow import Wrapping

_TITLE_KEPT_WHOLE = 24  # Characters.


class LearnTools:
    """The lesson's title and the header's buttons, of which each page shows a few."""

    def __init__(self, toolbar: QWidget, hand_in: QWidget) -> None:
        self.all_lessons = Button("All lessons", tip=key_name("Ctrl+L"))
        self.title = FittedLabel(15, bold=True)
        self.save_copy = Button("Save a copy…", tip="As a file to hand out")
        self.handout = Button("Handout…", tip="The slides as a PDF")
        self.edit = Button("Edit", tip=key_name("Ctrl+E"))
        self.present = Button("Present", tip="Full screen, from this step")
        self.reset = Button("Reset progress…")
        self.opener = Button("Open a lesson…")
        self.lists = SegmentedControl(["Course", "Lectures", "Exercises"])
        self._all = (
            self.all_lessons,
            self.title,
            hand_in,
            self.save_copy,
            self.handout,
            self.edit,
            self.present,
            self.reset,
            self.opener,
            self.lists,  # Last, so that it holds still as the buttons come and go.
        )
        toolbar.setLayout(Wrapping(*self._all))

    def set_title(self, title: str) -> None:
        """In a narrow window the buttons go to a second line, rather than cut the title short."""
        self.title.setText(title)
        self.title.reserve(title[:_TITLE_KEPT_WHOLE])

    def show_only(self, *tools: QWidget) -> None:
        for widget in self._all:
            if widget not in (self.title, *tools):
                widget.hide()
        for widget in tools:
            widget.show()
