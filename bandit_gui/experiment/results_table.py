"""The Lab's table, with a row for each policy, or a column if that is narrower."""

from PySide6.QtGui import QResizeEvent

from bandit_engine.files.long_tables import Table
from bandit_gui.widgets.numbers import NumbersTable


class ResultsTable(NumbersTable):
    """A table of results that is transposed if it is too wide and that makes it narrower."""

    def __init__(self) -> None:
        super().__init__("Results", narrowest_column=72)
        self._upright: Table = [()]
        self._laid_out_for = 0

    @property
    def rows(self) -> Table:
        """The rows as they were given, even if they are shown transposed."""
        return self._upright

    def show_rows(self, rows: Table) -> None:
        self._upright = rows
        super().show_rows(rows)
        if self.too_wide:
            width = self.horizontalHeader().length()
            headings = [str(heading).replace("\n", " ") for heading in rows[0]]
            super().show_rows(list(zip(headings, *rows[1:], strict=True)))
            if self.horizontalHeader().length() > width:
                super().show_rows(rows)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.width() != self._laid_out_for:  # Not for a scroll bar that comes and goes.
            self._laid_out_for = self.width()
            self.show_rows(self._upright)
        super().resizeEvent(event)
