"""The ranking as a table. Its cells are plain text, whatever a name holds."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from bandit_engine.base.wording import decimals_to_tell_apart, figure
from bandit_engine.classroom.gradebook import COLUMNS, GIVEN_AWAY, Gradebook, Place
from bandit_engine.classroom.scores import GIVEN_AWAY_DECIMALS, RankBy
from bandit_gui.widgets.buttons import presses_enter
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.numbers import Index, WordsTable

_, _NAME, _WINNINGS, _REGRET, _LUCK, _ROUNDS, _NOTE, _CHALLENGE, _FILE, _COUNTS, _NUMBER = range(
    len(COLUMNS)
)
_GIVEN_AWAY = len(COLUMNS)
_LEAST_HEIGHT = 180  # The headings and five rows.
_PADDING = "QTableView::item { padding: 0 7px; } QHeaderView::section { padding: 4px 10px; }"


class StudentsTable(WordsTable):
    """A table of students that keeps its current row in view."""

    def __init__(self, name: str, stretching: int) -> None:
        super().__init__(name, stretching)
        self.decimals: dict[int, int] = {}  # By column.
        self.setItemDelegate(_EvenDecimals(self))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A long note below takes room from the table, which must not hide the row it is about."""
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())


class RankingTable(StudentsTable):
    """A challenge's ranking, with a row for each student."""

    picked = Signal()
    opened = Signal()
    _places: tuple[Place, ...] = ()

    def __init__(self) -> None:
        super().__init__("Ranking", stretching=_NAME)
        self.setStyleSheet(_PADDING)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Numbers differ at their ends.
        self.selectionModel().selectionChanged.connect(self.picked)
        self.doubleClicked.connect(self.opened)

    @property
    def place(self) -> Place | None:
        rows = self.selectionModel().selectedRows()
        return self._places[rows[0].row()] if rows else None

    def show_book(self, book: Gradebook) -> None:
        self._places = book.places
        attempts = [place.result.attempt for place in book.places if place.result]
        winnings = [attempt.winnings for attempt in attempts]
        whole = all(won.is_integer() for won in winnings)
        # Scores that rank apart should look apart.
        self.decimals = {
            _WINNINGS: 0 if whole else decimals_to_tell_apart(winnings, most=4),
            _REGRET: 2,
            _LUCK: 2,
            _GIVEN_AWAY: GIVEN_AWAY_DECIMALS,
        }
        headings = [heading.replace(" ", "\n") for heading in (*COLUMNS, GIVEN_AWAY)]
        self.show_rows([headings, *((*place.row(), place.given_away) for place in book.places)])
        header = self.horizontalHeader()
        header.moveSection(header.visualIndex(_NUMBER), _NAME + 1)
        header.moveSection(header.visualIndex(_GIVEN_AWAY), _NAME + 2)
        header.moveSection(header.visualIndex(_COUNTS), _NOTE + 2)
        used = {
            _GIVEN_AWAY: book.by is RankBy.GIVEN_AWAY,
            _LUCK: book.by is not RankBy.GIVEN_AWAY,  # It adds up with regret alone.
            _NUMBER: any(place.author.number for place in book.places),
            _COUNTS: any(place.in_question for place in book.places),
            _NOTE: any(place.note for place in book.places),
        }
        self.hide_columns({_ROUNDS, _CHALLENGE, _FILE, *(each for each in used if not used[each])})

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().expandedTo(QSize(self.least_width, scaled(_LEAST_HEIGHT)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if presses_enter(event):
            self.opened.emit()
        else:
            super().keyPressEvent(event)


class _EvenDecimals(QStyledItemDelegate):
    """The same decimals all down a column, so that the points line up."""

    def __init__(self, table: StudentsTable) -> None:
        super().__init__(table)
        self._table = table

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        column = index.column()
        heading, value = self._table.rows[0][column], self._table.rows[index.row() + 1][column]
        if heading == COLUMNS[_NOTE]:
            option.textElideMode = Qt.TextElideMode.ElideRight
        if isinstance(value, float) and column in self._table.decimals:
            decimals = self._table.decimals[column]
            option.text = figure(value, decimals, signed=heading == COLUMNS[_LUCK])
