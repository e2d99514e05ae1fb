"""Any gradebook as a file. Names and student numbers stay as they were typed."""

import io
import re

from bandit_engine.files.spreadsheets import Cell, Rows, csv_bytes

STUDENT_NUMBER, SITE_ID = "Student number", "Site ID"
_SHOWN_WHOLE = re.compile(r"[1-9][0-9]{0,10}")  # Excel drops a leading 0, and shortens 12 digits.


def with_site_ids(rows: Rows, ids: list[str]) -> Rows:
    """The rows, with a last column of the course site's ids if the students have any."""
    if not any(ids):
        return rows
    return [(*row, cell) for row, cell in zip(rows, [SITE_ID, *ids], strict=True)]


def gradebook_bytes(rows: Rows, suffix: str) -> bytes:
    if suffix.lower() == ".xlsx":
        return _workbook(rows)
    return csv_bytes(map(_for_csv, rows[0], row) for row in rows)


def _for_csv(title: Cell, cell: Cell) -> Cell:
    """A plain student number as an int: as text it gets an apostrophe that no site expects."""
    is_number = title in (STUDENT_NUMBER, SITE_ID)
    is_plain = is_number and isinstance(cell, str) and _SHOWN_WHOLE.fullmatch(cell)
    return int(str(cell)) if is_plain else cell


def _workbook(rows: Rows) -> bytes:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet("Gradebook"), book.add_format({"bold": True})
        for line, row in enumerate(rows):
            for place, cell in enumerate(row):
                if isinstance(cell, str):  # `write` would take some text for a formula or a link.
                    sheet.write_string(line, place, cell, None if line else bold)
                elif cell is not None:
                    sheet.write_number(line, place, cell)
        sheet.freeze_panes(1, 0)
        sheet.autofit()
    return content.getvalue()
