"""The ranking as a table. Its cells are plain text, whatever a name holds."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from bandit_engine.base.wording import decimals_to_tell_apart, figure
from bandit_engine.classroom.gradebook import COLUMNS, Gradebook, Place
from bandit_gui.widgets.canvas import text_width
from bandit_gui.widgets.controls import presses_enter
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.numbers import Index, NumbersTable

_, _NAME, _WINNINGS, _REGRET, _LUCK, _ROUNDS, _NOTE, _CHALLENGE, _FILE, _COUNTS, _NUMBER = range(
    len(COLUMNS)
)
_PADDING = "QTableView::item { padding: 0 7px; } QHeaderView::section { padding: 4px 10px; }"


class RankingTable(NumbersTable):
    picked = Signal()
    opened = Signal()
    _places: tuple[Place, ...] = ()

    def __init__(self) -> None:
        super().__init__("Ranking", narrowest_column=54)
        self.decimals: dict[int, int] = {}
        self.setStyleSheet(_PADDING)
        self.horizontalHeader().setHighlightSections(False)
        self.setItemDelegate(_EvenDecimals(self))
        self.selectionModel().selectionChanged.connect(self.picked)
        self.doubleClicked.connect(self.opened)

    @property
    def place(self) -> Place | None:
        rows = self.selectionModel().selectedRows()
        return self._places[rows[0].row()] if rows else None

    def show_book(self, book: Gradebook) -> None:
        self._places = book.places
        attempts = [place.result.attempt for place in book.places]
        winnings = [attempt.winnings for attempt in attempts]
        whole = all(won.is_integer() for won in winnings)
        # Scores that rank apart should look apart.
        self.decimals = {
            _WINNINGS: 0 if whole else decimals_to_tell_apart(winnings, most=4),
            _REGRET: 2,
            _LUCK: 2,
        }
        self.show_rows([COLUMNS, *(place.row() for place in book.places)])
        header = self.horizontalHeader()
        header.moveSection(header.visualIndex(_NUMBER), _NAME + 1)
        header.moveSection(header.visualIndex(_COUNTS), _NOTE + 1)
        self.setColumnHidden(_NUMBER, not any(place.result.number for place in book.places))
        for column in (_ROUNDS, _CHALLENGE, _FILE):
            self.setColumnHidden(column, True)
        self.setColumnHidden(_COUNTS, not any(place.in_question for place in book.places))
        self.setColumnHidden(_NOTE, not any(place.note for place in book.places))
        for column in (_NAME, _NOTE):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
        self._fit()

    def _fit(self) -> None:
        """Qt would size the notes by the first rows alone, and squeeze the names to nothing."""
        notes = _width_for({place.note for place in self._places})
        names = min(_width_for({place.result.name for place in self._places}), scaled(150))
        room = self.viewport().width() - self.horizontalHeader().length()
        room += self.columnWidth(_NAME) + self.columnWidth(_NOTE)
        self.setColumnWidth(_NOTE, min(notes, room - names))
        self.setColumnWidth(_NAME, max(names, room - self.columnWidth(_NOTE)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if presses_enter(event):
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def _fit_to_zoom(self) -> None:
        super()._fit_to_zoom()
        self.horizontalHeader().setMaximumSectionSize(-1)  # No limit: names take the spare room.
        self._fit()


def _width_for(texts: set[str]) -> int:
    return scaled(max((text_width(text, 13) for text in texts), default=0) + 32)


class _EvenDecimals(QStyledItemDelegate):
    """The same decimals all down a column, so that the points line up."""

    def __init__(self, table: RankingTable) -> None:
        super().__init__(table)
        self._table = table

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        value = self._table.rows[index.row() + 1][index.column()]
        if isinstance(value, float):
            decimals = self._table.decimals[index.column()]
            option.text = figure(value, decimals, signed=index.column() == _LUCK)
