"""One column read as something about a visitor: a number, a category, or a band of numbers."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_numbers
from bandit_engine.base.wording import exact, listed, quoted
from bandit_engine.data.cells import TRUTHS, is_missing, is_unknown, number, plain
from bandit_engine.data.columns import Column, find_column, read_numbers
from bandit_engine.data.kinds import UNKNOWN, VisitorColumn
from bandit_engine.data.reading import Answer, DataProblem, Reading
from bandit_engine.data.vocabulary import key, natural, tidy

MOST_VALUES = 10 * limits.SIMULATION_MACHINES.most
FEW_VALUES = 12  # More different numbers than this are amounts, and no codes.
_WITH_UNIT = re.compile(r"([-+]?\d[\d.,]*)( ?)(°?[^\W\d_][^\d ]{0,11}|°|kg/m2)")


@dataclass(frozen=True, eq=False)
class Trait:
    """A column's `cells`: its numbers, or each row's place in `values`. NaN is not known."""

    column: Column
    values: tuple[str, ...]
    cells: Floats

    @property
    def name(self) -> str:
        return self.column.name

    def of_visitors(self) -> "Trait":
        """The trait with only the values that occur, among which “unknown” is one."""
        if not self.values:
            return self
        values = list(self.values)
        place = next((i for i, v in enumerate(values) if key(v) == UNKNOWN), len(values))
        used, cells = np.unique(np.nan_to_num(self.cells, nan=place), return_inverse=True)
        values.append(UNKNOWN)
        return Trait(self.column, tuple(values[int(i)] for i in used), cells.astype(np.float64))

    @property
    def described(self) -> VisitorColumn:
        return VisitorColumn(self.name, self.values)


def read_trait(column: Column, reading: Reading) -> Trait:
    is_coded = any(is_called(column, name) for name in reading.code_columns)
    edges = _edges(column, reading)
    column = column if is_coded and not edges else without_unit(column)
    if edges:
        return banded(Trait(column, (), read_numbers([column], reading)[0]), edges)
    if not holds_numbers(column) or (is_coded and column.parsed.wrong):
        return categories(column)
    if column.parsed.wrong:
        codes = replace(reading, code_columns=(*reading.code_columns, column.name))
        raise DataProblem(
            f"{column.cell(column.parsed.wrong[0])}, which is not a number.",
            Answer(f"Each value of {quoted(column.name)} is a category", codes),
            *leaving_out(column, reading),
        )
    numbers = Trait(column, (), read_numbers([column], reading)[0] + 0.0)  # No −0.
    return as_codes(numbers) if is_coded else numbers


def without_unit(column: Column) -> Column:
    """The column's bare numbers, if all have one unit, as in “60 kg”. Otherwise the column.

    With no space before the unit, a few values are categories, as 4G and 5G are.
    """
    if column.is_numeric:
        return column
    texts, units = [], set()
    for text in column.texts:
        found = _WITH_UNIT.fullmatch(plain(text))
        if found and number(found[1]) and (found[2] or len(column.texts) > FEW_VALUES):
            units.add(found[3].rstrip(".").removesuffix("s"))
        elif not (is_missing(text) or number(text)):
            return column
        texts.append(found[1] if found else text)
    return column.with_texts(texts) if len(units) == 1 else column


def holds_numbers(column: Column) -> bool:
    """Whether it holds figures. As payouts “y” and “t” are both 1, but here they differ."""
    return column.is_numeric and not any(plain(text) in TRUTHS for text in column.texts[:40])


def categories(column: Column) -> Trait:
    if len(column.texts) > MOST_VALUES:
        raise InputError(
            f"{quoted(column.name)} has {len(column.texts):,} different values, which are too "
            "many to be categories."
        )
    signs = {"-"} if "+" in column.texts else set()
    keys = [
        "" if is_unknown(text) and text not in signs else key(text).removesuffix(".")
        for text in column.texts
    ]
    spellings = dict(zip(keys[::-1], column.texts[::-1], strict=True))
    places = {each: place for place, each in enumerate(sorted({*keys} - {""}, key=natural))}
    cells = np.array([places.get(each, np.nan) for each in keys], np.float64)[column.codes]
    return Trait(column, tuple(tidy(spellings[each]) for each in places), cells)


def as_codes(numbers: Trait) -> Trait:
    """Each different number as a category."""
    distinct = np.unique(numbers.cells[~np.isnan(numbers.cells)])
    cells = np.where(np.isnan(numbers.cells), np.nan, distinct.searchsorted(numbers.cells))
    return Trait(numbers.column, tuple(map(exact, distinct.tolist())), cells)


def banded(numbers: Trait, edges: Sequence[float]) -> Trait:
    shown = [exact(edge) for edge in edges]
    between = [f"{low} to under {high}" for low, high in pairwise(shown)]
    places = np.searchsorted(edges, numbers.cells, side="right")
    cells = np.where(np.isnan(numbers.cells), np.nan, places)
    return Trait(numbers.column, (f"under {shown[0]}", *between, f"{shown[-1]} or more"), cells)


def even_edges(numbers: Trait, bands: int) -> list[float]:
    """Where to cut, for bands with about as many rows each. Ties may leave fewer, or none."""
    known = np.sort(numbers.cells[~np.isnan(numbers.cells)])
    spread = known[3 * len(known) // 4] - known[len(known) // 4]
    decimals = 2 - math.floor(math.log10(spread)) if spread else 12  # Enough for three digits.
    edges = {round(known.item(len(known) * band // bands), decimals) for band in range(1, bands)}
    return sorted(edge for edge in edges if known[0] < edge <= known[-1])


def cut_text(numbers: Trait, edges: Sequence[float]) -> str:
    # A fourth decimal keeps 1.250 from looking like a thousand.
    typed = [text + "0" * (text[-4:-3] == ".") for text in (f"{edge:.12g}" for edge in edges)]
    return f"{numbers.name}={' '.join(typed)}"


def cutting(numbers: Trait, edges: Sequence[float], reading: Reading) -> Answer:
    cuts = (*reading.cuts, cut_text(numbers, edges))
    label = f"Cut {quoted(numbers.name)} into bands at {listed(map(exact, edges))}"
    return Answer(label, replace(reading, cuts=cuts))


def leaving_out(column: Column, reading: Reading) -> list[Answer]:
    """The answer that drops a visitor's column, unless the command must lose an option for that."""
    if reading.label_column and is_called(column, reading.label_column):
        return []
    skipped = (*reading.skip_columns, column.name)
    return [Answer(f"Leave out {quoted(column.name)}", replace(reading, skip_columns=skipped))]


def is_called(column: Column, name: str) -> bool:
    try:
        return bool(find_column([column], name))
    except InputError:
        return False


def cut_parts(cut: str) -> tuple[str, str]:
    """The column's name, and the numbers as typed."""
    name, _, numbers = cut.rpartition("=")
    if not name.strip() or not numbers.strip():
        raise InputError(
            f"Give a cut as a column and its numbers, like “age=40 65”, not {quoted(cut)}."
        )
    return name.strip(), numbers.strip()


def _edges(column: Column, reading: Reading) -> list[float]:
    cuts = [numbers for name, numbers in map(cut_parts, reading.cuts) if is_called(column, name)]
    edges = sorted({edge for numbers in cuts for edge in parse_numbers(numbers)})
    if not np.isfinite(edges).all():
        raise InputError(f"Cut {quoted(column.name)} at finite numbers.")
    return edges
