"""The sheets of an Excel or OpenDocument workbook as grids."""

import io
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, listed, quoted
from bandit_engine.data.cells import is_text, number
from bandit_engine.data.grid import CellGrid, check_size, grid_of
from bandit_engine.data.hidden_rows import hidden_rows
from bandit_engine.data.reading import EVERY_SHEET, AmbiguousData, Answer, Reading
from bandit_engine.data.vocabulary import key

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook


def read_sheets(content: bytes, reading: Reading, *, among_others: bool) -> list[CellGrid]:
    """A grid for each sheet that is read. If there are several, each is one machine's."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            if reading.sheet is None or reading.sheet == EVERY_SHEET:
                shown = SheetVisibleEnum.Visible
                names = [each.name for each in book.sheets_metadata if each.visible == shown]
            else:
                names = [name for name in book.sheet_names if key(name) == key(reading.sheet)]
                if not names:
                    sheets = listed(map(quoted, book.sheet_names))
                    raise InputError(f"It has no sheet {quoted(reading.sheet)}, only {sheets}.")
            loaded = [_sheet(book, name) for name in names]
        grids = [_grid(each, content, reading) for each in _chosen(loaded, reading, among_others)]
    except CalamineError as error:
        raise InputError(f"It cannot be opened as a workbook ({error}).") from None
    except OverflowError:
        raise InputError(
            "A cell that is formatted as a time holds too large a number. Format it as a number."
        ) from None
    return grids


def _sheet(book: "CalamineWorkbook", name: str) -> "CalamineSheet":
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # In OpenDocument. Rows with no name are then asked about.
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _chosen(
    sheets: "list[CalamineSheet]", reading: Reading, among_others: bool
) -> "list[CalamineSheet]":
    tables = [sheet for sheet in sheets if min(sheet.height, sheet.width) > 1]
    lists = [sheet for sheet in sheets if sheet.width == 1 and _repeats_or_counts(sheet)]
    every = [sheet for sheet in sheets if sheet in tables + lists]
    if not every:
        raise InputError("It holds no table of two columns or more.")
    if reading.sheet == EVERY_SHEET or not tables:
        return every
    if len(tables) == 1 and len(lists) < 2:
        return tables
    answers = [Answer(each.name, replace(reading, sheet=each.name)) for each in tables]
    if len(answers) == 1 or not among_others:
        each = Answer("Every sheet: each is one machine", replace(reading, sheet=EVERY_SHEET))
        answers.append(each)
    raise AmbiguousData("Which sheet holds the data?", *answers)


def _repeats_or_counts(sheet: "CalamineSheet") -> bool:
    """Whether a sheet of one column may hold payouts, and not just notes."""
    cells = [_written(cell) for (cell,) in sheet.to_python(nrows=50) if cell != ""]
    return len(set(cells)) < len(cells) or any(map(number, cells[1:]))


def _grid(sheet: "CalamineSheet", content: bytes, reading: Reading) -> CellGrid:
    from python_calamine import MergedCellsNotSupported

    check_size(sheet.total_height, sheet.total_width)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    grid = grid_of(([_written(cell) for cell in row] for row in rows), "")
    height, width = grid.cells.shape
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            # A name holds for each of its rows. A count must not be repeated.
            if top < height and left < width:
                code = grid.cells[top, left]
                if is_text(grid.texts[code]) or not grid.cells[top, :left].any():
                    grid.cells[top : bottom + 1, left] = code
    hidden = np.array(hidden_rows(content, sheet.name, height), np.intp)
    hidden = hidden[grid.cells[hidden].any(axis=1)]
    if not len(hidden) or reading.hidden_rows == "keep":
        return replace(grid, sheet=sheet.name)
    if reading.hidden_rows is None:
        raise AmbiguousData(
            f"The sheet {quoted(sheet.name)} has {counted(len(hidden), 'hidden row')}, from row "
            f"{hidden[0] + 1:,}. Do hidden rows count?",
            Answer("No: leave them out", replace(reading, hidden_rows="skip")),
            Answer("Yes: read every row", replace(reading, hidden_rows="keep")),
        )
    grid.cells[hidden] = 0
    return replace(grid, sheet=sheet.name, hidden_rows=len(hidden))


def _written(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
