"""Tables of up to millions of rows, which are made and written a few at a time."""

import os
from bisect import bisect
from codecs import BOM_UTF8
from collections.abc import Generator, Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from bandit_engine.files.saving import drafting
from bandit_engine.files.spreadsheets import Cell, Rows, csv_bytes

Table = Sequence[Sequence[Cell]]  # Rows or LongRows.
Column = NDArray[Any] | range | str  # A text stands in every row.
CELLS_A_STEP = 20_000
_KEPT_ROWS = 200


class LongRows(Sequence[Sequence[Cell]]):
    """A table whose rows are made on demand: the header, then each block of equal columns."""

    def __init__(self, header: Sequence[Cell], blocks: Iterable[Sequence[Column]]) -> None:
        self._header = header
        self._blocks = list(blocks)
        lengths = (next(len(c) for c in block if not isinstance(c, str)) for block in self._blocks)
        self._starts = list(accumulate(lengths, initial=1))
        self._lately: dict[int, Sequence[Cell]] = {}  # A view asks for a row once for each cell.

    def with_column(self, title: str, text: str) -> "LongRows":
        """With a last column that has this text in every row."""
        return LongRows((*self._header, title), ((*block, text) for block in self._blocks))

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> Sequence[Cell]: ...
    @overload
    def __getitem__(self, index: slice) -> Rows: ...
    def __getitem__(self, index: int | slice) -> Sequence[Cell] | Rows:
        wanted = range(len(self))[index]
        if isinstance(wanted, int):
            if wanted not in self._lately:
                if len(self._lately) > _KEPT_ROWS:
                    self._lately.clear()
                [self._lately[wanted]] = self._between(wanted, wanted + 1)
            return self._lately[wanted]
        if wanted.step == 1:
            return self._between(wanted.start, wanted.stop)
        return [self[each] for each in wanted]

    def _between(self, start: int, stop: int) -> Rows:
        rows: Rows = [self._header] if start == 0 < stop else []
        for block in range(max(bisect(self._starts, start) - 1, 0), len(self._blocks)):
            first, end = self._starts[block : block + 2]
            if first >= stop:
                break
            part = range(max(start - first, 0), min(stop, end) - first)
            rows += zip(*(_cells(column, part) for column in self._blocks[block]), strict=True)
        return rows


def _cells(column: Column, part: range) -> Iterable[Cell]:
    if isinstance(column, str):
        return [column] * len(part)
    cut = column[part.start : part.stop]
    return cut.tolist() if isinstance(cut, np.ndarray) else cut


def saving_csv(path: Path, rows: Table) -> Generator[float, None, None]:
    """Write a CSV file in steps, and yield the share done. Closed early, it changes nothing."""
    step = max(CELLS_A_STEP // len(rows[0]), 1)
    with drafting(path) as file:
        for number, start in enumerate(range(0, len(rows), step), start=1):
            yield start / len(rows)
            text = csv_bytes(rows[start : start + step])
            file.write(text.removeprefix(BOM_UTF8) if start else text)
            if number % 16 == 0:  # Or the last step would wait for the disk to take it all.
                os.fsync(file.fileno())


def save_csv(path: Path, rows: Table) -> None:
    for _ in saving_csv(path, rows):
        pass
