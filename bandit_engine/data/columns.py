"""One column of a table: what kind of thing it holds, and its numbers."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed_briefly, quoted
from bandit_engine.data import vocabulary
from bandit_engine.data.cells import TRUTHS, is_missing, is_text, number, plain
from bandit_engine.data.grid import CellGrid
from bandit_engine.data.reading import AmbiguousData, Answer, Reading
from bandit_engine.processes.tracking import report

MOST_OUTCOMES = 30
_DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}|\d\d?:\d\d|\d{4}-\d\d$|\d\d? \w{3,9} \d{4}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_SAMPLE = 200
_MOST_COMPARED = 10_000
_LARGEST = 1e100


@dataclass(frozen=True)
class ParsedTexts:
    """The numbers in a column, one for each of its distinct texts. See `cells.Number`."""

    with_point: Floats
    with_comma: Floats
    symbols: dict[str, int]  # Each currency or % sign, with the index of a text that has it.
    wrong: list[int]  # The indices of the texts that are neither usable numbers nor missing.


class Column:
    """Some `rows` of a grid's column. `codes` gives each row's index in the distinct `texts`."""

    def __init__(
        self, grid: CellGrid, place: int, rows: Ints, name: str, heading: str | None
    ) -> None:
        """`heading` is as the file has it, and None if the file has no row of names."""
        self.grid, self.place, self.rows, self.name = grid, place, rows, name
        self.heading, self.named = heading, bool(heading)
        codes = grid.cells[rows, place]
        self.filled: Bools = codes != 0
        distinct, self.codes = np.unique(codes, return_inverse=True)
        self.texts = [grid.texts[code] for code in distinct.tolist()]
        report(0)

    def only(self, kept: Bools) -> "Column":
        return Column(self.grid, self.place, self.rows[kept], self.name, self.heading)

    def with_texts(self, texts: list[str]) -> "Column":
        """The same rows, with another spelling of each of its distinct texts."""
        column = Column(self.grid, self.place, self.rows, self.name, self.heading)
        column.texts = texts
        return column

    def says(self, pattern: str) -> bool:
        """Whether the column's heading matches a pattern from `vocabulary`."""
        return self.named and vocabulary.says(self.name, pattern)

    def cell(self, text: int) -> str:
        """As `cell_in`, for the first row that holds `texts[text]`."""
        return self.cell_in(int(np.argmax(self.codes == text)))

    def cell_in(self, place: int) -> str:
        """The start of a message about `rows[place]`, such as: Row 3 has “x” under “Clicks”."""
        text, relation = self.texts[self.codes[place]], "beside" if self.grid.turned else "under"
        held = quoted(text) if text else "nothing"
        return f"{self.grid.where(self.rows[place])} has {held} {relation} {quoted(self.name)}"

    @property
    def examples(self) -> str:
        """Its name and its first few values."""
        texts = [vocabulary.tidy(text) for text in self.texts[:5] if text]
        shown = ", ".join(texts[:3]) if self.grid.separator != ";" else "; ".join(texts[:3])
        more = "…" if len(texts) > 3 or len(shown) > 40 else ""
        return f"{quoted(self.name)}: {shown[:40]}{more}"

    def matching(self, values: Collection[str]) -> Bools:
        """Which of `texts` are among these values, in any letter case, or are the same number."""
        found = np.zeros(len(self.texts), np.bool_)
        if not values:
            return found
        wanted, few = set(map(vocabulary.key, values)), len(self.texts) <= _MOST_COMPARED
        # Among very many texts, only the non-numbers of a numeric column are compared.
        for code in range(len(self.texts)) if few else self.parsed.wrong * self.is_numeric:
            found[code] = vocabulary.key(self.texts[code]) in wanted
        for value in values if self.is_numeric else ():
            if plain(value) not in TRUTHS and (typed := number(value)):
                same = (self.parsed.with_point == typed.with_point) | (
                    self.parsed.with_comma == typed.with_comma
                )
                found |= same & ~self.holding(TRUTHS)
        return found

    def holding(self, texts: Collection[str]) -> Bools:
        """Which of `self.texts` are among `texts`, which must be short and in lower case."""
        return np.array([len(text) < 12 and plain(text) in texts for text in self.texts])

    @property
    def names_parts(self) -> bool:
        """Whether it holds the names of files or sheets, each of which is a machine."""
        return self.grid.origins is not None and self.place == 0

    @property
    def has_few_values(self) -> bool:
        """Whether it could hold outcomes in words."""
        return 1 < len(self.texts) <= MOST_OUTCOMES and self.repeats

    @cached_property
    def _sample(self) -> list[str]:
        codes = self.codes[self.filled]
        texts = (self.texts[code] for code in codes[:: len(codes) // _SAMPLE + 1])
        return [text for text in texts if not is_missing(text)]

    @cached_property
    def is_numeric(self) -> bool:
        return not self.names_parts and 2 * sum(map(is_text, self._sample)) <= len(self._sample) > 0

    @cached_property
    def is_index(self) -> bool:
        """Whether it only numbers or dates the rows."""
        if self.names_parts:
            return False
        if 2 * sum(bool(_DATE.match(text)) for text in self._sample) > len(self._sample):
            return True
        if self.says(vocabulary.MACHINE):
            return False
        if self.says(vocabulary.INDEX):
            if not self.is_numeric or self.rises:
                return True
            return self.is_whole and not (self.is_binary and len(self.rows) > 2)
        may_be = self.heading == "" or self.says(vocabulary.INDEX_IF_IN_ORDER)
        if may_be and self.is_numeric and self.place == 0:
            return self.rises
        # By chance, a few payouts may count up too.
        return self.counts_up and len(self.rows) > 7 and not self.says(vocabulary.OUTCOME)

    @property
    def rises(self) -> bool:
        return bool((np.diff(self.present) > 0).all())

    @cached_property
    def counts_up(self) -> bool:
        if not self.is_numeric or not len(self.present) == len(self.rows) > 2:
            return False
        return bool((np.diff(self.present) == 1).all()) and (
            self.place == 0 or self.present[0] in (0, 1)
        )

    @cached_property
    def is_binary(self) -> bool:
        return bool(((self.present == 0) | (self.present == 1)).all())

    @cached_property
    def is_whole(self) -> bool:
        return bool(((self.present >= 0) & (self.present == self.present.round())).all())

    @property
    def repeats(self) -> bool:
        return len(self.texts) < len(self.rows)

    @cached_property
    def rough(self) -> Floats:
        """Each row's number, guessing a doubtful decimal mark. Good enough to find the layout."""
        point, comma = self.parsed.with_point, self.parsed.with_comma
        if np.isnan(point).sum() != np.isnan(comma).sum():
            first = comma if np.isnan(point).sum() > np.isnan(comma).sum() else point
        else:
            first = point if self.grid.separator in ("", ",", " ") else np.fmax(point, comma)
        return np.where(np.isnan(first), np.fmax(point, comma), first)[self.codes]

    @cached_property
    def present(self) -> Floats:
        """The `rough` numbers without the NaNs."""
        return self.rough[~np.isnan(self.rough)]

    @cached_property
    def parsed(self) -> ParsedTexts:
        point, comma = np.full((2, len(self.texts)), np.nan)
        symbols: dict[str, int] = {}
        wrong = []
        for code in self._parse_plain(point, comma):
            if found := number(self.texts[code]):
                point[code], comma[code], symbol = found
                symbols.setdefault(symbol, code)
            elif not is_missing(self.texts[code]):
                wrong.append(code)
            if code % 10_000 == 0:
                report(0)
        huge = np.fmax(abs(point), abs(comma)) > _LARGEST
        point[huge] = comma[huge] = np.nan
        symbols.pop("", None)
        return ParsedTexts(point, comma, symbols, wrong + np.flatnonzero(huge).tolist())

    def _parse_plain(self, point: Floats, comma: Floats) -> list[int]:
        """Fills in plain numbers, thousands at a time, and returns the places of the rest."""
        rest: list[int] = []
        for start in range(0, len(self.texts), 2_000):
            texts = self.texts[start : start + 2_000]
            block, joined = slice(start, start + len(texts)), "\n".join(texts)
            mark, own, other = (",", comma, point) if "," in joined else (".", point, comma)
            if re.fullmatch(f"[-+0-9e\n{mark}]+", joined):
                with suppress(ValueError):
                    own[block] = list(map(float, joined.replace(",", ".").split("\n")))
                    other[block] = np.where([mark in text for text in texts], np.nan, own[block])
                    for place, text in enumerate(texts, start):
                        if text[-4:-3] == mark and _GROUPED.fullmatch(text):
                            other[place] = float(text.replace(mark, ""))
                    continue
                own[block] = np.nan
            rest += range(block.start, block.stop)
        return rest


def column_names(columns: Sequence[Column], most: int = 12) -> str:
    """The columns' quoted names as a short list, for a message."""
    return listed_briefly([quoted(column.name) for column in columns], most)


def find_column(columns: Sequence[Column], name: str) -> Column:
    for same in (vocabulary.key, vocabulary.words):
        if len(found := [c for c in columns if same(c.name) == same(name)]) == 1:
            return found[0]
    raise InputError(f"It has no column {quoted(name)}, only {column_names(columns, 30)}.")


def read_numbers(
    columns: Sequence[Column],
    reading: Reading,
    *,
    whole: bool = False,
    dropped: Sequence[Bools] = (),
) -> list[Floats]:
    """Each column's numbers, with NaN for what is missing. Other texts are refused.

    `dropped` marks the texts of each column that will be left out, and so may be anything.
    """
    for place, column in enumerate(columns):
        for code in column.parsed.wrong:
            if not (dropped and dropped[place][code]):
                raise InputError(f"{column.cell(code)}, which is not a number.")
    _check_symbols(columns)
    mark = reading.decimal_mark or _decimal_mark(columns, reading, whole=whole)
    numbers = []
    for column in columns:
        point, comma = column.parsed.with_point, column.parsed.with_comma
        first, second = (point, comma) if mark == "point" else (comma, point)
        if mark is None:
            first = np.fmax(point, comma)
        numbers.append(np.where(np.isnan(first), second, first)[column.codes])
    return numbers


def _check_symbols(columns: Sequence[Column]) -> None:
    found = {s: c.cell(code) for c in columns for s, code in c.parsed.symbols.items()}
    if len(found) > 1:
        first, second, *_ = found.values()
        raise InputError(f"{first}. {second}. Use one unit throughout.")
    for column in columns if "%" in found else ():
        for code in np.flatnonzero(abs(column.parsed.with_point) >= 1).tolist():
            if "%" not in plain(column.texts[code]):
                raise InputError(f"{column.cell(code)}, among percentages. Give it a % sign.")


def _decimal_mark(columns: Sequence[Column], reading: Reading, *, whole: bool) -> str | None:
    """The decimal mark, or None if either will do or every doubtful mark groups thousands."""
    marks, doubts = set(), {}
    for column in columns:
        point, comma = column.parsed.with_point, column.parsed.with_comma
        for mark, own, other in (("point", point, comma), ("comma", comma, point)):
            if (np.isnan(other) & ~np.isnan(own)).any():
                marks.add(mark)
            if (doubtful := abs(own) < abs(other)).any():
                doubts[mark] = column, int(doubtful.argmax())
    if not doubts or (whole and not marks):
        return None
    if "point" in doubts and columns[0].grid.separator in ("", ",", " "):
        marks.add("point")
    if len(marks) == 1:
        return marks.pop()
    column, code = doubts.popitem()[1]
    point, comma = column.parsed.with_point[code], column.parsed.with_comma[code]
    raise AmbiguousData(
        f"{column.cell(code)}. Which number is that?",
        Answer(f"{point:.12g}: a point marks decimals", replace(reading, decimal_mark="point")),
        Answer(f"{comma:.12g}: a comma marks decimals", replace(reading, decimal_mark="comma")),
    )
