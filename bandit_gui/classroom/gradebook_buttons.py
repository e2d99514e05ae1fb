"""Saving any gradebook, as CSV or for Excel."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.classroom.gradebook_files import gradebook_bytes
from bandit_engine.files.spreadsheets import Rows
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.files import Use, ask_to_save, file_name
from bandit_gui.widgets.layouts import row


class GradebookButtons(QWidget):
    """The two buttons that save a gradebook, as CSV or as .xlsx."""

    saved = Signal()  # Once the file has been written.

    def __init__(self, book: Callable[[], tuple[str, Rows]]) -> None:
        """`book` gives a title for the file, and the rows."""
        super().__init__()
        self.setObjectName("bare")
        self._book = book
        excel = Button("For Excel…", lambda: self.ask(".xlsx"), tip="Save the gradebook as .xlsx")
        self.setLayout(row(excel, Button("Save the gradebook…", self.ask, "primary")))

    def ask(self, suffix: str = ".csv", then: Use | None = None) -> None:
        def written(path: Path) -> None:
            self.saved.emit()
            if then:
                then(path)

        if suffix == ".xlsx":  # Now, since loading it takes as long as writing a large class.
            import_module("xlsxwriter")
        title, rows = self._book()
        name = file_name(title, suffix[1:])
        content = partial(gradebook_bytes, rows, suffix)
        ask_to_save(self, "Save the gradebook", name, content, written)
