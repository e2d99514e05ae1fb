"""A table's cells, whatever kind of file they came from."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count, islice

import numpy as np
from numpy.typing import NDArray

from bandit_engine.base.arrays import Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import quoted
from bandit_engine.processes.tracking import report

MOST_ROWS = 2_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 25_000_000
_ROWS_AT_ONCE = 500
_ROOM_FOR_HEADINGS = 100

Codes = NDArray[np.int32]


@dataclass(frozen=True)
class CellGrid:
    """A table's cells as indices into `texts`, which holds each distinct text once. Empty is 0."""

    texts: list[str]
    cells: Codes
    widths: Ints
    separator: str
    sheet: str = ""
    encoding: str = ""  # Named only if it is a text file, and not in UTF-8.
    hidden_rows: int = 0  # How many were emptied because the sheet hides them.
    turned: bool = False  # Its rows are the file's columns.
    # In a grid of several files or sheets, whose first column names them: each row's place there.
    origins: Ints | None = None

    def row(self, row: int) -> list[str]:
        return [self.texts[code] for code in self.cells[row].tolist()]

    def where(self, row: int) -> str:
        """Where a row is in its file, as the start of a message, such as “Row 3”."""
        if self.origins is not None:
            return f"Row {self.origins[row] + 1:,} of {quoted(self.row(row)[0])}"
        return f"{'Column' if self.turned else 'Row'} {row + 1:,}"


def new_codes() -> dict[str, int]:
    """A dict that gives each new text the next index, for a grid's `texts`."""
    return defaultdict(count(1).__next__, {"": 0})


def grid_of(rows: Iterator[list[str]], separator: str) -> CellGrid:
    codes = new_codes()
    blocks, widths, height, width = [], [], 0, 0
    while block := list(islice(rows, _ROWS_AT_ONCE)):
        widths.append(np.fromiter(map(len, block), np.intp))
        height, width = height + len(block), max(width, int(widths[-1].max()))
        check_size(height, width)
        cells = map(str.strip, chain.from_iterable(block))
        blocks.append(np.fromiter(map(codes.__getitem__, cells), np.int32))
        report(len(block))
    if len(codes) == 1:
        raise InputError("It is empty.")
    grid = CellGrid(list(codes), np.zeros((height, width), np.int32), np.concat(widths), separator)
    grid.cells[np.arange(width) < grid.widths[:, None]] = np.concat(blocks)
    return grid


def check_size(rows: int, columns: int) -> None:
    for size, most, spare, things in (
        (rows, MOST_ROWS, _ROOM_FOR_HEADINGS, "rows"),
        (columns, MOST_COLUMNS, 0, "columns"),
        (rows * columns, MOST_CELLS, _ROOM_FOR_HEADINGS * columns, "cells"),
    ):
        if size > most + spare:
            raise InputError(f"A data table has at most {most:,} {things}.")
