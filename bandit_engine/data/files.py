"""A data file as grids of cells: one for a text file, and one for each sheet that is read."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import quoted
from bandit_engine.data.cells import is_text, number
from bandit_engine.data.grid import CellGrid, check_size, grid_of
from bandit_engine.data.reading import Reading
from bandit_engine.data.workbooks import read_sheets

MOST_MEGABYTES = 200
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *WORKBOOKS)
# The encodings in which spreadsheets save.
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Simplified Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
}
_WESTERN = "Windows-1252"
_LINES_JUDGED = 1_000


def read_grids(path: Path, reading: Reading, *, among_others: bool) -> list[CellGrid]:
    """The file's grids. A file `among_others` is one machine's, so it may have a single column."""
    try:
        if not path.is_file():
            raise InputError("It is a folder." if path.is_dir() else "There is no such file.")
        if path.stat().st_size > MOST_MEGABYTES * 10**6:
            raise InputError(f"A data file has at most {MOST_MEGABYTES} MB.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"It cannot be read ({error.strerror}).") from None
    if path.suffix.lower() in WORKBOOKS:
        return read_sheets(content, reading, among_others=among_others)
    return [_text(content, reading, among_others)]


def _text(content: bytes, reading: Reading, among_others: bool) -> CellGrid:
    check_size(max(content.count(b"\n"), content.count(b"\r")), 1)
    asked = reading.encoding or detected_encoding(content)
    limit = csv.field_size_limit(MOST_MEGABYTES * 10**6)
    try:
        encoding = codecs.lookup(asked).name.replace("ascii", "utf-8").removesuffix("-sig")
        lines = io.TextIOWrapper(io.BytesIO(content), encoding.replace("utf-8", "utf-8-sig"))
        head = list(islice(lines, 200))
        if head and (stated := re.fullmatch(r'"?sep=([^"])"?[,;\s]*', head[0], re.IGNORECASE)):
            separator, head[0] = stated[1], ""
        else:
            separator = _separator(head, among_others)
        grid = grid_of(_rows(chain(head, lines), separator), separator)
    except LookupError:
        raise InputError(f"{quoted(asked)} is no encoding. Try utf-8 or windows-1250.") from None
    except (UnicodeError, csv.Error):
        kind = f"{reading.encoding} text" if reading.encoding else "text"
        raise InputError(f"It cannot be read as {kind}. Save it as “CSV UTF-8” or .xlsx.") from None
    finally:
        csv.field_size_limit(limit)
    _check_quotes(grid)
    return replace(grid, encoding="" if encoding == "utf-8" else encoding)


def detected_encoding(content: bytes) -> str:
    import chardet

    # English headings would drown a few names. UTF-16, with its zero bytes, has no such lines.
    lines = islice((line for line in io.BytesIO(content) if not line.isascii()), _LINES_JUDGED)
    cells = re.split(rb"[,;\t\r\n]", b"".join(lines))
    names = b" ".join(cell for cell in cells if not cell.isascii())
    sample = content[:100_000] if b"\0" in content[:1000] or not names else names
    among = [*ENCODINGS, "utf-8-sig", "ascii"]
    found = chardet.detect_all(sample, ignore_threshold=True, include_encodings=among)
    # On one accent, Western and Central European score alike.
    best = max(found, key=lambda f: f["confidence"] * (1.5 if f["encoding"] == _WESTERN else 1))
    return best["encoding"] or "utf-8"


def _rows(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(lines: list[str], may_be_one_column: bool) -> str:
    """The separator that yields the most numbers. A comma loses a tie: it may mark decimals."""

    def merit(separator: str) -> float:
        rows = [row[:50] for row in _rows(lines, separator) if len(row) > 1]
        return sum(number(cell) is not None for row in rows for cell in row) or len(rows) / 1000

    best = max("\t;|,", key=merit)
    if may_be_one_column and lines:
        under_one_name = "," not in lines[0] and not any(map(is_text, lines[1:]))
        if under_one_name or (not merit(best) and not all(" " in line for line in lines)):
            return ";"
    return best if merit(best) else " "


def _check_quotes(grid: CellGrid) -> None:
    """Refuse an unclosed quotation mark, which swallows the rows after it into one cell."""
    separator, width = grid.separator, grid.cells.shape[1]
    last = grid.cells[-1, grid.widths[-1] - 1]
    for code, text in enumerate(grid.texts):
        if "\n" in text and any(
            line.count(separator) >= width - 1 > 0
            and (code == last or any(map(number, line.split(separator))))
            for line in text.split("\n")[1:]
        ):
            row = np.argwhere(grid.cells == code)[0, 0]
            raise InputError(f"{grid.where(row)} has a quotation mark that is not closed.")
