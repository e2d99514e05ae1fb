"""A table of pulls and wins, as it is typed or pasted."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.parsing import parse_number, parse_whole_number
from bandit_engine.base.wording import exact, quoted
from bandit_engine.files.documents import blaming
from bandit_engine.knowledge.payout_models import (
    PayoutModel,
)

MACHINES = Limit(2, 50, "An exercise has {} machines")
PULLS = Limit(0, 1_000_000, "A machine has {} pulls")
_LONGEST_TEXT, _LONGEST_NAME, _MOST_WON = 20_000, 100, 1e12
_HEADINGS = {
    "name": r"machines?|arms?|names?|variants?|actions?|headlines?|i|#|",
    "pulls": r"pulls?|pulled|plays?|played|trials?|shown|views|visitors|impressions|n|t_?i|n_?i",
    "wins": r"wins?|won|winnings|success(es)?|clicks|conversions|total( won| rewards?)?|s(_?i)?",
    "losses": r"loss(es)?|lost|failures?|f(_?i)?",
}


@dataclass(frozen=True)
class ExerciseTable:
    """Each machine's name, pulls and wins so far."""

    names: tuple[str, ...]
    pulls: tuple[int, ...]
    wins: tuple[float, ...]  # The total won, where payouts are not just 0 or 1.
    payouts: PayoutModel

    @property
    def t(self) -> int:
        """The round being decided."""
        return sum(self.pulls) + 1

    @property
    def text(self) -> str:
        """What `read_table` reads back."""
        rows = zip(self.names, self.pulls, map(exact, self.wins), strict=True)
        lines = ("\t".join(map(str, row)) for row in rows)
        return "\n".join([f"Machine\tPulls\t{self.wins_title}", *lines])

    @property
    def wins_title(self) -> str:
        return self.payouts.total_title


def read_table(text: str, payouts: PayoutModel) -> ExerciseTable:
    """A row for each machine: its name if any, pulls and wins. Headings may give another order."""
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"That is too long for a table. {MACHINES}.")
    rows = _rows(text)
    if _lies_on_its_side(rows):
        if _heading(rows[0][0]) not in ("pulls", "wins", "losses"):
            _restore_corner(rows)
        rows = [list(column) for column in zip(*_evenly_wide(rows), strict=True)]
    columns = None
    if len(rows) > 1 and not any(map(_is_number, rows[0])):
        _restore_corner(rows)
        columns = _columns(_evenly_wide(rows).pop(0))
    if rows and rows[-1][0].lower() in ("total", "totals", "sum"):
        rows.pop()
    MACHINES.check(len(rows))
    machines = []
    for number, row in enumerate(_evenly_wide(rows), start=1):
        with blaming(f"Row {quoted(' '.join(row))}"):
            cells = dict(zip(columns or _plain_columns(row), row, strict=False))
            name = " ".join(cells.get("name", "").split())[:_LONGEST_NAME] or str(number)
            machines.append((name, *_counts(cells, payouts)))
    names, pulls, wins = zip(*machines, strict=True)
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(
            f"Two machines are called {quoted(twice[0])}. Give each one row: name, pulls, wins."
        )
    return ExerciseTable(names, pulls, wins, payouts)


def _rows(text: str) -> list[list[str]]:
    lines = [line for line in text.replace("\ufeff", "").splitlines() if line.strip(" \t;,|-:")]
    rows = [[cell.strip() for cell in _cells(line)] for line in lines]
    # A selection in a spreadsheet often takes in empty columns.
    width = max(map(len, rows), default=0)
    used = [at for at in range(width) if any(at < len(row) and row[at] for row in rows)]
    return [[row[at] for at in used if at < len(row)] or [""] for row in rows]


def _cells(line: str) -> list[str]:
    for mark in "\t;|":
        if mark in line:
            return line.split(mark)
    words = line.split()
    if "," in line and (", " in line or len(words) == 1 or not _is_number(words[-2])):
        return next(csv.reader([line], skipinitialspace=True))
    if any(len(word) > 1 and _heading(word) in ("pulls", "wins", "losses") for word in words):
        return words
    # The words before the numbers are one name: "Machine 1 10 7".
    return words if _is_number(words[0]) else line.rsplit(maxsplit=2)


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-−+]?[\d.,' ]*\d", text))


def _heading(cell: str) -> str:
    word = cell.lower().rstrip(":")
    return next((key for key, words in _HEADINGS.items() if re.fullmatch(words, word)), "")


def _lies_on_its_side(rows: list[list[str]]) -> bool:
    """Whether each machine has a column."""
    # A single letter is likelier to be a machine's name.
    headings = {_heading(row[0]) for row in rows if len(row[0]) > 1}
    return "wins" in headings and bool(headings & {"pulls", "losses"})


def _restore_corner(rows: list[list[str]]) -> None:
    """Insert the cell above the first column, which is often left out."""
    if len(rows[0]) == len(rows[1]) - 1:
        rows[0].insert(0, "")


def _columns(headings: Sequence[str]) -> list[str]:
    columns = [_heading(cell) for cell in headings]
    counted = columns.count("pulls") or columns.count("losses")
    if columns.count("wins") != 1 or counted != 1:
        raise InputError(
            f"The headings {quoted(', '.join(headings))} do not say which column is which. "
            "Call one Pulls and one Wins."
        )
    return columns if "name" in columns else [columns[0] or "name", *columns[1:]]


def _plain_columns(row: Sequence[str]) -> list[str]:
    if len(row) not in (2, 3):
        raise InputError("Give a name if you like, then the pulls, then the wins.")
    return ["name", "pulls", "wins"][-len(row) :]


def _evenly_wide(rows: list[list[str]]) -> list[list[str]]:
    for row in rows:
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row {quoted(' '.join(row))} does not have as many cells "
                f"as row {quoted(' '.join(rows[0]))}."
            )
    return rows


def _counts(cells: dict[str, str], payouts: PayoutModel) -> tuple[int, float]:
    won = cells.get("wins", "")
    wins = parse_whole_number(won) if payouts.binary else parse_number(won)
    if "pulls" in cells or "losses" not in cells:
        pulls = PULLS.check(parse_whole_number(cells.get("pulls", "")))
    else:
        pulls = PULLS.check(parse_whole_number(won) + parse_whole_number(cells["losses"]))
    if payouts.bounded and not 0 <= wins <= pulls:
        raise InputError(f"The wins must be from 0 to the pulls, which are {pulls:,}.")
    if wins and not pulls:
        raise InputError("A machine with no pulls has won nothing.")
    if abs(wins) > _MOST_WON:
        raise InputError(f"The total won must be within ±{_MOST_WON:,.0f}.")
    return pulls, float(wins)
