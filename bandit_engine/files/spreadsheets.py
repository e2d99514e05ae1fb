"""CSV in which numbers stay numbers and names stay text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

Cell = str | float | None
Rows = list[Sequence[Cell]]  # The first is the header.

# Text that a spreadsheet would take for a formula, a number, a truth value or a date.
_NOT_TAKEN_AS_TEXT = re.compile(
    r"[\W\d]|(true|false)\s*$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d",
    re.IGNORECASE,
)


def csv_text(rows: Iterable[Iterable[Cell]]) -> str:
    """The rows as CSV. None and NaN become empty cells."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_written, row) for row in rows)
    return text.getvalue()


def csv_bytes(rows: Iterable[Iterable[Cell]]) -> bytes:
    """The rows as CSV, with the byte order mark that Excel needs in order to read α as α."""
    return csv_text(rows).encode("utf-8-sig")


def _written(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if _NOT_TAKEN_AS_TEXT.match(cell) else cell
    return "" if cell is None or math.isnan(cell) else str(cell)
