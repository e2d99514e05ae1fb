"""Finding a table's columns and their names, under any titles and above any notes."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from bandit_engine.base.arrays import Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, quoted
from bandit_engine.data.cells import TRUTHS, is_text, number, plain
from bandit_engine.data.columns import Column
from bandit_engine.data.grid import CellGrid
from bandit_engine.data.reading import AmbiguousData, Answer, Reading
from bandit_engine.data.vocabulary import MACHINE, key, says, tidy

_ROWS_LOOKED_AT = 60
_UNIT = re.compile(r"[(\[]\D*[)\]]")


class FoundColumns(NamedTuple):
    """A table's columns, with the heading row and the titles that were found above them."""

    columns: list[Column]
    header: int | None  # The row of names.
    titles: list[str]  # What is written over the data, apart from the names.


def find_columns(
    grid: CellGrid, reading: Reading, left_out: list[str], *, one_machine: bool
) -> FoundColumns:
    filled = np.count_nonzero(grid.cells, axis=1)
    rows = np.flatnonzero(filled)
    if not len(rows):
        raise InputError("It has no rows of data.")
    if filled.max() < 2:
        if one_machine:
            return _lone_column(grid, rows, reading, left_out)
        raise InputError(
            "It has one column. Give each machine a column or a file, or name it in each row."
        )
    top = _TopRows(grid, rows[:_ROWS_LOOKED_AT])
    start, named = top.start(reading)
    header = int(rows[start])
    body = rows[start + 1 :] if named else rows[start:]
    titles = [" ".join(row).strip() for row in top.cells[:start] if not _is_detail(row)]
    if named and top.is_units(start + 1):
        titles += top.cells[start + 1]
        body = body[1:]
        left_out.append("a row of units")
    end = len(body)
    while end and filled[body[end - 1]] == 1 and _is_note(max(grid.row(body[end - 1]))):
        end -= 1
    if notes := start + len(body) - end:
        left_out.append(f"{counted(notes, 'row')} of titles or notes")
    body, names = body[:end], [""] * grid.cells.shape[1]
    if named:
        repeated = (grid.cells[body] == grid.cells[header]).all(axis=1)
        if repeated.any() and any(map(is_text, grid.row(header))):
            left_out.append(counted(int(repeated.sum()), "repeated heading"))
            body = body[~repeated]
        names = _names(grid, header, body)
    elif start and grid.separator == "," and filled.max() == 2 and header == rows[start - 1] + 1:
        _names(grid, header - 1, body)  # It may be one column with decimal commas.
    if not len(body):
        raise InputError("It has no rows of data.")
    columns, taken = [], set()
    for place, given in enumerate(names):
        if grid.cells[body, place].any():
            name = stem = given or f"Column {place + 1}"
            copy = 1
            while key(name) in taken:
                copy += 1
                name = f"{stem} ({copy})"
            taken.add(key(name))
            columns.append(Column(grid, place, body, name, given if named else None))
        elif given:
            left_out.append(f"the empty column {quoted(given)}")
    return FoundColumns(columns, header if named else None, titles)


def _lone_column(grid: CellGrid, rows: Ints, reading: Reading, left_out: list[str]) -> FoundColumns:
    """Read a table of one column as one machine's payouts. An empty row in it is a blank."""
    place = int(grid.cells[rows[-1]].argmax())
    cells = [max(grid.row(row)) for row in rows[:_ROWS_LOOKED_AT]]
    words = len(list(takewhile(is_text, cells)))
    # Over numbers, the last of the words is the heading. Among words, it is one that never recurs.
    start = (
        words
        if words < len(cells) and not is_text(cells[-1])
        else int(cells[0] not in cells[1:] and words > 0)
    )
    start = {"names": max(start, 1), "data": 0, None: start}[reading.first_row]
    if start == len(rows):
        raise InputError("It has no rows of data.")
    if start > 1:
        left_out.append(f"{counted(start - 1, 'row')} of titles or notes")
    heading = tidy(cells[start - 1]) if start else None
    column = Column(grid, place, np.arange(rows[start], rows[-1] + 1), heading or "Payout", heading)
    return FoundColumns([column], None, cells[:start])


def _is_detail(row: list[str]) -> bool:
    """Whether the row is metadata above the table, such as `Exported:, today`."""
    return row[0].endswith(":") or row[0].startswith("# ")


def _is_note(cell: str) -> bool:
    return is_text(cell) and (cell.count(" ") > 1 or ":" in cell or cell[0] in "#*`")


def _names(grid: CellGrid, header: int, body: Ints) -> list[str]:
    names, width = [tidy(name) for name in grid.row(header)], grid.widths[header]
    too_long = body[grid.cells[body, width:].any(axis=1)]
    if not len(too_long):
        return names
    # R numbers the rows, and writes no heading for those numbers.
    numbered = all(grid.row(row)[0] == str(n) for n, row in enumerate(body[:50], 1))
    if numbered and len(too_long) == len(body) and width == len(names) - 1 > 1:
        return ["", *names[:-1]]
    raise InputError(
        f"Row {too_long[0] + 1:,} has more cells than the heading in row {header + 1:,}. "
        f"Name every column, and put quotation marks around a cell with “{grid.separator}” in it."
    )


class _TopRows:
    """A grid's first rows that are not empty, among which the heading is looked for."""

    def __init__(self, grid: CellGrid, rows: Ints) -> None:
        self.rows, self.cells = rows, [grid.row(row) for row in rows]
        self.values = np.array([_values(column) for column in zip(*self.cells, strict=True)]).T
        self.texts = (grid.cells[rows] != 0) & ~self.values
        self.texts &= np.array(
            [[is_text(cell) or plain(cell) in TRUTHS for cell in row] for row in self.cells]
        )
        lower = slice(len(rows) // 2, None)
        self.numeric = self.values[lower].sum(axis=0) >= self.texts[lower].sum(axis=0)
        self.numeric &= self.values.any(axis=0)
        self.filled = np.count_nonzero(grid.cells[rows], axis=1)

    def start(self, reading: Reading) -> tuple[int, bool]:
        """The table's first row, and whether it holds the columns' names."""
        first = int(np.argmax(self.filled > 1))
        if reading.first_row == "data":
            return first, False
        has_values = np.count_nonzero(self.values, axis=1) > 0
        best = None
        for row in range(first, len(self.rows) - 1):
            after_gap = row > 0 and self.rows[row] > self.rows[row - 1] + 1
            above = has_values[:row].sum()
            if above and (2 * above > row or not (after_gap or _is_detail(self.cells[row - 1]))):
                continue
            if self._is_under_names(first, row, reading):
                continue
            if self._may_be_names(row) and (
                best is None
                or self._merit(row) > self._merit(best)
                or (after_gap and self._merit(row) == self._merit(best) and self._is_all_words(row))
            ):
                best = row
        if best is not None:
            return best, True
        # pandas names a lone column, and not the labels beside it.
        if first == 1 == self.rows[1] and has_values[1] and self.cells[0][:-1] == [""]:
            return 0, True
        if reading.first_row or not (has_values[first] or self._recurs(first)):
            return first, True
        if not has_values[first] or self._may_be_numbered_names(first):
            cells = ", ".join(filter(None, self.cells[first]))
            raise AmbiguousData(
                f"Is row {self.rows[first] + 1} ({quoted(cells)}) names or data?",
                Answer("The columns' names", replace(reading, first_row="names")),
                Answer("Data", replace(reading, first_row="data")),
            )
        return first, False

    def is_units(self, row: int) -> bool:
        if row >= len(self.rows) - 1 or self.values[row].any():
            return False
        # A dash stands for no unit, but among numbers alone it is a blank.
        cells = [pair for pair in zip(self.cells[row], self.numeric, strict=True) if pair[0]]
        return (self.texts[row].any() or ("-", False) in cells) and all(
            cell == "-" or _UNIT.fullmatch(cell) or (numeric and re.fullmatch(r"\D{1,8}", cell))
            for cell, numeric in cells
        )

    def _is_under_names(self, first: int, row: int, reading: Reading) -> bool:
        """Whether `row` is data because it follows a full first row of words with no gap."""
        if row == first or self.rows[row] - self.rows[first] > row - first:
            return False
        is_full = self.filled[first] >= self.filled.max() - (not self.cells[first][0])
        if not is_full or self.values[first].any() or _is_detail(self.cells[first]):
            return reading.first_row == "names" and bool(self.values[row].any())
        # Only a second row of names has words where the last row has digits, and no digits itself.
        digits = [any(map(str.isdigit, cell)) for cell in self.cells[-1]]
        return bool(self.values[row].any() or not (self.texts[row] & self.numeric & digits).any())

    def _recurs(self, row: int) -> bool:
        """Whether each of its words is also among the data below it."""
        below = [cells for cells in self.cells[row + 1 :] if cells != self.cells[row]]
        return all(cell in (cells[i] for cells in below) for i, cell in enumerate(self.cells[row]))

    def _may_be_names(self, row: int) -> bool:
        if self.filled[row] < 2:
            return False
        if any(says(cell, MACHINE) for cell in self.cells[row]):
            return row == 0 or self._is_all_words(row)
        return bool((self.texts[row] & self.numeric).any())

    def _is_all_words(self, row: int) -> bool:
        return not any(cell[:1].isdigit() for cell in self.cells[row])

    def _merit(self, row: int) -> tuple[int, bool, int]:
        """How much a row looks like the heading. Numbers count against it, names over them most."""
        named = {cell for cell, n in zip(self.cells[row], self.numeric, strict=True) if n and cell}
        words = int(self.texts[row].sum() - self.values[row].sum())
        labels = int((self.texts[row] & ~self.numeric).any())
        merit = len(named) + min(words, 0) + labels
        return merit, not _is_detail(self.cells[row]), len({*self.cells[row], ""})

    def _may_be_numbered_names(self, row: int) -> bool:
        """Whether a row of numbers may be a heading, such as 1, 2, 3, or prices or years."""
        numbers = [n.with_point for cell in self.cells[row] if (n := number(cell))]
        below = {plain(cell) for cells in self.cells[row + 1 :] for cell in cells[1:]}
        if len(numbers) < 2 or len(set(numbers)) < len(numbers):
            return False
        if below <= {"", "0", "1", *TRUTHS} and not set(numbers[1:]) <= {0, 1}:
            return True
        return all(a < b and a.is_integer() and b.is_integer() for a, b in pairwise(numbers))


def _values(column: tuple[str, ...]) -> list[bool]:
    """Which cells are numbers or outcomes. Over numbers, “yes” or “n” is a column's name."""
    cells = [plain(cell) for cell in column]
    times = Counter(cells)
    outcomes = sum(cell in TRUTHS for cell in cells) > 1
    return [
        outcomes and (times[cell] > 1 or cell not in ("y", "n", "t", "success", "win", "survived"))
        if cell in TRUTHS
        else number(cell) is not None
        for cell in cells
    ]
