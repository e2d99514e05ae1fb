"""The note in a table's picked row, since the table cuts a long one short."""

import textwrap

from PySide6.QtWidgets import QWidget

from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import column
from bandit_gui.widgets.numbers import WordsTable

_LONGEST = 800  # Characters. More would crowd the table out.


class PickedRow(QWidget):
    """Shows the name and whole note of a table's selected row.

    The name is the row's first cell of text, and the note is its last cell.
    """

    def __init__(self, table: WordsTable) -> None:
        super().__init__()
        self.setObjectName("bare")
        self._table, self._words = table, label(role="body", wrap=True)
        self._words.setMinimumWidth(1)  # A long file name must not widen the window.
        self.setLayout(column(self._words))
        table.selectionModel().selectionChanged.connect(self._show)
        table.model().modelReset.connect(self.hide)
        self.hide()

    def _show(self) -> None:
        picked = self._table.selectionModel().selectedRows()
        cells = self._table.rows[picked[0].row() + 1] if picked else ("",)
        name = next(cell for cell in cells if isinstance(cell, str))
        self._words.setText(textwrap.shorten(f"{name}: {cells[-1]}", _LONGEST, placeholder="…"))
        self.setVisible(bool(cells[-1]))
