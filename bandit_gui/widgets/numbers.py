"""Rows of figures as a table that a screen reader can walk."""

import math
from bisect import bisect
from collections.abc import Collection, Sequence
from itertools import filterfalse

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from bandit_engine.base.wording import reading
from bandit_engine.files.long_tables import Table
from bandit_engine.files.spreadsheets import Cell
from bandit_gui.widgets.canvas import LEFT, RIGHT
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.labels import tooltip
from bandit_gui.widgets.look import scaled

_MEASURED_ROWS = 50
_Role = Qt.ItemDataRole
_ROLES = {_Role.DisplayRole, _Role.TextAlignmentRole, _Role.ToolTipRole}
Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_NARROWEST_WORDS = 70
_NAMES_SHARE = 1.6  # The first column of words says whose row it is, so it keeps more.


class NumbersTable(QTableView):
    """A read-only table of figures. The first of its rows is the header."""

    def __init__(self, name: str, narrowest_column: int = 96, *, whole: bool = False) -> None:
        """A `whole` table asks for the width of all its columns."""
        super().__init__()
        self._whole = whole
        self._longest: list[int] = []  # In a large table, the row to measure for each column.
        self._widths: dict[int, int] = {}  # Qt asks again for each column at every resize.
        self.setAccessibleName(name)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setResizeContentsPrecision(_MEASURED_ROWS)
        header.sectionResized.connect(lambda: self.updateGeometry())
        self._narrowest_column = narrowest_column
        self._fit_to_zoom()

    @property
    def rows(self) -> Table:
        return self._model.rows

    def show_rows(self, rows: Table) -> None:
        self._model.beginResetModel()
        self._model.rows, self._widths = rows, {}
        is_large = len(rows) > 1 and max(len(rows), len(rows[0])) > _MEASURED_ROWS
        self._longest = _longest_cells(rows) if is_large else []
        self._model.endResetModel()
        self._widths = {}  # Qt may have measured while the headers were only half reset.
        self._fit_columns()

    def sizeHintForColumn(self, column: int) -> int:
        if column not in self._widths:
            self._widths[column] = self._measure(column)
        return self._widths[column]

    def _measure(self, column: int) -> int:
        if not self._longest:
            return super().sizeHintForColumn(column)
        cell = self._model.index(self._longest[column], column)
        return self.sizeHintForIndex(cell).width() + scaled(8)  # A shorter text may be wider.

    @property
    def too_wide(self) -> bool:
        return self.horizontalHeader().length() > self.viewport().width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()
        super().resizeEvent(event)

    def minimumSizeHint(self) -> QSize:
        needed = self.horizontalHeader().length() + self.verticalScrollBar().sizeHint().width()
        return super().minimumSizeHint().expandedTo(QSize(needed + 4 if self._whole else 0, 0))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange):
            self._widths = {}
        if event.type() == QEvent.Type.StyleChange:
            self._fit_to_zoom()
        super().changeEvent(event)

    def _fit_to_zoom(self) -> None:
        self.verticalHeader().setDefaultSectionSize(
            max(scaled(26), self.fontMetrics().height() + 8)
        )
        self.horizontalHeader().setMaximumSectionSize(scaled(420))
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Size the columns to their contents. They give up spare room before the table scrolls."""
        header = self.horizontalHeader()
        header.setMinimumSectionSize(scaled(self._narrowest_column))
        header.resizeSections()
        if self.too_wide and not self._whole:
            header.setMinimumSectionSize(0)
            header.resizeSections()


class WordsTable(NumbersTable):
    """A table that fills its width by eliding text, the longest first, but never figures."""

    def __init__(self, name: str, stretching: int = 0) -> None:
        """The `stretching` column takes any spare room."""
        self._stretching = stretching
        super().__init__(name)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setMinimumSectionSize(0)
        header.setHighlightSections(False)

    @property
    def least_width(self) -> int:
        needs = self._needs()
        widths = _cut_to(scaled(_NARROWEST_WORDS), needs, self._headings_of_words(needs))
        return sum(widths.values()) + self.verticalScrollBar().sizeHint().width() + 4

    def hide_columns(self, hidden: Collection[int]) -> None:
        for column in range(self._model.columnCount()):
            self.setColumnHidden(column, column in hidden)
        self._fit_columns()

    def _fit_columns(self) -> None:
        needs, room = self._needs(), self.viewport().width()
        self.horizontalHeader().setMaximumSectionSize(-1)  # No limit.
        limits, wordy = range(scaled(_NARROWEST_WORDS), room), self._headings_of_words(needs)
        fitting = bisect(limits, room, key=lambda limit: sum(_cut_to(limit, needs, wordy).values()))
        widths = _cut_to(limits.start + max(fitting - 1, 0), needs, wordy)
        spare = max(room - sum(widths.values()), 0)
        for column, width in widths.items():
            stretches = column == self._stretching % self._model.columnCount()
            self.setColumnWidth(column, width + spare if stretches else width)
        self.updateGeometries()

    def _needs(self) -> dict[int, int]:
        """The width that each shown column needs. Qt alone would measure only the first rows."""
        needs, header = {}, self.horizontalHeader()
        for column in filterfalse(self.isColumnHidden, range(self._model.columnCount())):
            lengths = [len(str(cells[column] or "")) for cells in self.rows[1:]] or [0]
            longest = self.sizeHintForIndex(self._model.index(lengths.index(max(lengths)), column))
            hints = longest.width(), self.sizeHintForColumn(column), header.sectionSizeHint(column)
            needs[column] = max(hints)
        return needs

    def _headings_of_words(self, columns: Collection[int]) -> dict[int, int]:
        """The width of the heading of each column that holds words."""
        wordy = (column for column in columns if isinstance(self.rows[-1][column], str))
        return {column: self.horizontalHeader().sectionSizeHint(column) for column in wordy}


def _cut_to(limit: int, needs: dict[int, int], headings: dict[int, int]) -> dict[int, int]:
    widths = dict(needs)
    for place, (column, heading) in enumerate(headings.items()):
        most = limit if place else round(limit * _NAMES_SHARE)
        widths[column] = min(needs[column], max(most, heading))
    return widths


class NumbersDialog(Dialog):
    """A dialog that shows rows in a NumbersTable."""

    def __init__(self, parent: QWidget, title: str, rows: Table) -> None:
        super().__init__(parent, title)
        self.table = NumbersTable(title)
        self.set_body(self.table)
        self.table.show_rows(rows)  # Afterwards, since a new parent has it measure them again.
        self.fit(820, 540)


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: Table = [()]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows) - 1

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows[0])

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in _ROLES:  # Qt asks for seven, and a long table makes each row anew.
            return None
        return self._cell(self.rows[index.row() + 1], index.column(), role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if orientation is Qt.Orientation.Vertical or section >= len(self.rows[0]):
            return None
        return self._cell(self.rows[0], section, role)

    def _cell(self, row: Sequence[Cell], column: int, role: int) -> object:
        cell = row[column]
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return LEFT if isinstance(self.rows[-1][column], str) else RIGHT
        if role == Qt.ItemDataRole.ToolTipRole and row is not self.rows[0]:
            return tooltip(cell) if isinstance(cell, str) else None  # Words may be cut short.
        return cell_text(cell) if role == Qt.ItemDataRole.DisplayRole else None


def _longest_cells(rows: Table) -> list[int]:
    """For each column, the row with the longest text, in a sample from all over the table.

    Qt would measure only its first rows, and many times over.
    """
    sample = [n * (len(rows) - 2) // _MEASURED_ROWS for n in range(_MEASURED_ROWS + 1)]
    lengths = ([len(cell_text(cell)) for cell in rows[index + 1]] for index in sample)
    return [sample[column.index(max(column))] for column in zip(*lengths, strict=True)]


def cell_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return "" if cell is None or math.isnan(cell) else reading(cell)
