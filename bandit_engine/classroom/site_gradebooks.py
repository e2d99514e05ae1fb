"""The gradebook that Moodle or Canvas exported: its students, and the file with marks added."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import rounded
from bandit_engine.classroom.course_sites import CANVAS, MOODLE
from bandit_engine.classroom.students import name_order, visible_text
from bandit_engine.data.files import WORKBOOKS, detected_encoding
from bandit_engine.data.reading import EVERY_SHEET, Reading
from bandit_engine.data.workbooks import read_sheets
from bandit_engine.files.documents import blaming, read_bounded

FULL_MARKS = 100  # Moodle gives a new item this maximum, and refuses more.
HOW_TO_EXPORT = {
    MOODLE: "Grades, Export, in any spreadsheet format",
    CANVAS: "Grades, Export, Export Entire Gradebook",
}
_LARGEST, _MOST_ROWS, _MOST_TITLE_ROWS = 20_000_000, 10_000, 10
_OURS = "Bandit Arcade: "  # It also keeps a title such as =1+1 from being a formula.
# Moodle's headings, without case, accents or punctuation. Other languages go by position.
_NAME = re.compile(
    r"(first|given|last|family|sur)name|(vor|nach)name|prenom|nom(defamille)?|nombre|apellidos?"
    r"|(sobre|cog)?nome|apelido|(voor|achter)naam"
)
_NUMBER = re.compile(
    r"id(number|nummer)?|matrikelnummer|numero(d|de)?(id|identifica\w+)|codiceidentificativo"
    r"|student(number|id)|username|anmeldename"
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_FORMULA = re.compile(r"[=@]|[+-](?![\d.,]*\s*%?$)")
_TEST_STUDENT = re.compile(r"[0-9a-f]{40}")  # Its login, in every language.
_KEPT = "ex", "n/a"  # Canvas's words for excused, and for not assigned.
_Table = list[list[str]]


@dataclass(frozen=True)
class Enrolled:
    """A student on the site's list."""

    row: int
    name: str
    id: str  # Canvas's own, or the email address.
    numbers: tuple[str, ...]  # Whatever else the site knows them by.

    @property
    def known_as(self) -> str:
        return self.numbers[0] if self.numbers else self.id

    @property
    def email(self) -> str:
        return next(filter(_EMAIL.fullmatch, (self.id, *self.numbers)), "")


@dataclass(frozen=True)
class SiteGradebook:
    """A site's export, with every cell as it was written. The first row is the header."""

    site: str
    rows: _Table
    separator: str
    students: tuple[Enrolled, ...]
    # By title, since each student's line asks again.
    _columns: dict[str, int | None] = field(default_factory=dict, init=False, compare=False)

    def column_of(self, title: str) -> int | None:
        """Where our marks for this already are. A site adds “(123)” or “(Real)” to a heading."""
        if title not in self._columns:
            ours = re.compile(rf"{re.escape(heading_for(title))}( \([^()]*\))?")
            found = (n for n, it in enumerate(self.rows[0]) if ours.fullmatch(it.strip()))
            self._columns[title] = next(found, None)
        return self._columns[title]

    def held(self, title: str, student: Enrolled) -> str:
        """The mark that the file already has, if any."""
        column = self.column_of(title)
        cell = "" if column is None else self.rows[student.row][column].strip()
        return "" if cell == "-" else cell

    def cell(self, title: str, student: Enrolled, mark: int | None) -> str:
        """What is saved for a mark out of 100. With none, what the site holds stays."""
        held = self.held(title, student)
        if mark is None or held.lower() in _KEPT:
            return held
        points = rounded(mark * self.points(title) / FULL_MARKS, 2)
        text = f"{points:.2f}".rstrip("0").removesuffix(".")
        text = text.replace(".", ",") if self.separator == ";" else text
        return held if _amount(held) == points else text

    def points(self, title: str) -> float:
        """What the column is out of. A teacher may have changed that in Canvas."""
        column, row = self.column_of(title), self._points_row
        stated = None if column is None or row is None else _amount(self.rows[row][column])
        return FULL_MARKS if stated is None else stated

    def with_marks(self, marks: Mapping[str, Mapping[Enrolled, int]]) -> bytes:
        """The file to import. Both sites take only CSV, whatever they exported."""
        rows = [list(row) for row in self.rows]
        # Older Moodles take an empty cell of a new item for a number.
        blank = "-" if self.site == MOODLE else ""
        for title, given in marks.items():
            if (column := self.column_of(title)) is None:
                column = len(rows[0])
                for row in rows:
                    row.append(blank)
                rows[0][column] = heading_for(title)
                if self._points_row is not None:
                    rows[self._points_row][column] = str(FULL_MARKS)
            for student, mark in given.items():
                rows[student.row][column] = self.cell(title, student, mark)
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows(rows)
        return text.getvalue().encode("utf-8-sig")

    @property
    def _points_row(self) -> int | None:
        return next((n for n, row in enumerate(self.rows[:4]) if _is_points_row(row)), None)


def heading_for(title: str) -> str:
    """Canvas takes a final “(2)” for an assignment's ID, and skips a “Final Score”."""
    title = re.sub(r"(Current|Final|Override) (Score|Points|Grade)", lambda m: m[0].lower(), title)
    return _OURS + visible_text(title).translate(str.maketrans("()<>", "[]\u2039\u203a"))


def read_site_gradebook(path: Path) -> SiteGradebook:
    with blaming(path.name):
        content = read_bounded(path, _LARGEST)
        if len(content) > _LARGEST:
            raise InputError(f"A gradebook has at most {_LARGEST // 10**6} MB.")
        is_workbook = path.suffix.lower() in WORKBOOKS
        for table, separator in _sheets(content) if is_workbook else _texts(content):
            rows = [row for row in table if any(map(str.strip, row))]
            if len(rows) > _MOST_ROWS:
                raise InputError(f"A gradebook has at most {_MOST_ROWS:,} rows.")
            for top in range(min(len(rows) - 1, _MOST_TITLE_ROWS)):
                if book := _recognised(rows[top:], separator):
                    return book
        ways = " ".join(f"In {site}, choose {how}." for site, how in HOW_TO_EXPORT.items())
        raise InputError(f"It is not a course site's gradebook with students in it. {ways}")


def _sheets(content: bytes) -> Iterator[tuple[_Table, str]]:
    reading = Reading(sheet=EVERY_SHEET, hidden_rows="keep")
    for grid in read_sheets(content, reading, among_others=False):
        rows = map(grid.row, range(len(grid.cells)))
        # What was text in the workbook must not become a formula in the CSV.
        yield [[f"'{it}" if _FORMULA.match(it) else it for it in row] for row in rows], ","


def _texts(content: bytes) -> Iterator[tuple[_Table, str]]:
    try:
        text = content.decode(detected_encoding(content)).removeprefix("\ufeff")
    except UnicodeError:
        raise InputError("It cannot be read as text. Export it again.") from None

    def rows(separator: str, strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=strict)

    def width(separator: str) -> int:
        widths = sorted(map(len, islice(rows(separator), 200)))
        return widths[len(widths) // 2] if widths else 0

    try:
        separator = max(";\t:,", key=width)
        yield list(rows(separator, strict=True)), separator
    except csv.Error:
        raise InputError("A quotation mark in it is out of place. Export it again.") from None


def _recognised(rows: _Table, separator: str) -> SiteGradebook | None:
    """The gradebook, if the first of these rows is a site's header."""
    keys = [re.sub(r"[\W_]", "", name_order(cell)) for cell in rows[0]]
    if sum(map(bool, keys)) < 3 or any(_EMAIL.fullmatch(cell.strip()) for cell in rows[0]):
        return None
    width = len(keys)
    even = [(row + [""] * width)[:width] for row in rows]
    if keys[:2] == ["student", "id"] or keys[:3] == ["lastname", "firstname", "id"]:
        site, students = CANVAS, tuple(_of_canvas(even, keys))
        separator = separator if separator == ";" else ","
    else:
        site, students = MOODLE, tuple(_of_moodle(even, keys))
    if not students:
        return None
    for row in rows:
        if any(map(str.strip, row[width:])):
            raise InputError(f"The row of {row[0][:40]} has more cells than there are headings.")
    return SiteGradebook(site, even, separator, students)


def _of_canvas(rows: _Table, keys: list[str]) -> Iterator[Enrolled]:
    if "section" not in keys:
        raise InputError("Canvas will not import it without its Section column. Export it again.")
    id = keys.index("id")
    numbers = [keys.index(key) for key in ("sisuserid", "sisloginid") if key in keys]
    for line, row in enumerate(rows[1:], start=1):
        name, known = visible_text(", ".join(row[:id])), _filled(row, numbers)
        is_test = name == "Student, Test" or any(map(_TEST_STUDENT.fullmatch, known))
        if row[id].strip() and not is_test:
            yield Enrolled(line, name, row[id].strip(), known)


def _of_moodle(rows: _Table, keys: list[str]) -> Iterator[Enrolled]:
    """Its usual columns are two names, ID number, institution, department and email address."""
    columns = [
        [cell.strip() for cell in each if cell.strip()] for each in zip(*rows[1:], strict=True)
    ]

    def mostly(pattern: str | re.Pattern[str], column: int) -> bool:
        cells = columns[column]
        return sum(bool(re.fullmatch(pattern, cell)) for cell in cells) > len(cells) / 2

    emails = [n for n in range(len(keys)) if mostly(_EMAIL, n)][:1]
    names = [n for n, key in enumerate(keys) if _NAME.fullmatch(key)][:2]
    numbers = [n for n, key in enumerate(keys) if _NUMBER.fullmatch(key)]
    if len(names) < 2 and emails and all(mostly(r"[^\d@]+", n) for n in (0, 1)):
        names = [0, 1]
    if emails and not numbers:
        others = (n for n in range(emails[0]) if n not in names)
        numbers = [n for n in others if len(set(columns[n])) == len(columns[n])]
    for line, row in enumerate(rows[1:] if len(names) == 2 else (), start=1):
        if ids := _filled(row, emails + numbers):
            name = visible_text(" ".join(_filled(row, names)))
            yield Enrolled(line, name, ids[0], _filled(row, numbers))


def _filled(row: list[str], columns: list[int]) -> tuple[str, ...]:
    return tuple(filter(None, (visible_text(row[column]) for column in columns)))


def _is_points_row(row: list[str]) -> bool:
    return row[0].strip().lower() == "points possible"


def _amount(cell: str) -> float | None:
    """A number as Canvas reads it: the last point or comma marks the decimals."""
    if not (found := re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?", cell.strip())):
        return None
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}")
