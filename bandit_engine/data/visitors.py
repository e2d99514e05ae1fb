"""Sorting a table's rows into kinds of visitor, by the columns that describe them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, listed_briefly, quoted
from bandit_engine.data.columns import Column, column_names, find_column
from bandit_engine.data.kinds import CONSTANT, MOST_IN_A_NAME, FoundKinds, VisitorColumn
from bandit_engine.data.reading import DataProblem, Reading
from bandit_engine.data.traits import (
    FEW_VALUES,
    Trait,
    cut_parts,
    cutting,
    even_edges,
    leaving_out,
    read_trait,
)

MOST_KIND_CELLS = 5_000_000


@dataclass(frozen=True, eq=False)
class SortedRows:
    """The rows of a table by kind of visitor."""

    columns: tuple[VisitorColumn, ...]
    cells: Floats  # Shaped kinds × columns.
    kinds: Ints  # Of each row.

    def __len__(self) -> int:
        return len(self.cells)


def chosen_columns(columns: Sequence[Column], reading: Reading) -> list[Column]:
    """The visitor's columns that were named and not skipped, in the table's order."""
    named = [find_column(columns, name) for name in reading.visitor_columns]
    skipped = [find_column(columns, name) for name in reading.skip_columns if named]
    return [column for column in columns if column in named and column not in skipped]


def check_traits_named(columns: Sequence[Column], reading: Reading) -> None:
    """Refuse a cut, or a column of codes, that would be passed over in silence."""
    for name in (*reading.code_columns, *(cut_parts(cut)[0] for cut in reading.cuts)):
        column = find_column(columns, name)
        named = [find_column(columns, each) for each in reading.visitor_columns]
        if reading.label_column and named:
            named.append(find_column(columns, reading.label_column))
        if column not in named and (named or not reading.label_column):
            raise InputError(
                f"Only a visitor's column or a label has codes or bands, and {quoted(column.name)} "
                "is neither."
            )


def read_traits(columns: Sequence[Column], rows: Ints, reading: Reading) -> list[Trait]:
    """The columns in these rows of the grid."""
    if len(rows) < len(columns[0].rows):
        kept = np.isin(columns[0].rows, rows)
        columns = [column.only(kept) for column in columns]
    return [read_trait(column, reading).of_visitors() for column in columns]


def sorted_rows(traits: Sequence[Trait]) -> SortedRows:
    """Kinds with names are in order of their values, and numbered ones in the table's order."""
    kinds = firsts = np.zeros(len(traits[0].cells), np.intp)
    for trait in traits:
        distinct, places = np.unique(trait.cells, return_inverse=True)
        _, firsts, kinds = np.unique(
            kinds * len(distinct) + places, return_index=True, return_inverse=True
        )
    if len(traits) > MOST_IN_A_NAME:
        firsts, kinds = np.sort(firsts), firsts.argsort().argsort()[kinds]
    cells = np.column_stack([trait.cells[firsts] for trait in traits])
    return SortedRows(tuple(trait.described for trait in traits), cells, kinds)


def check_features(traits: Sequence[Trait], kinds: int, machines: int, reading: Reading) -> None:
    for trait in traits:
        sizes = np.nan_to_num(abs(trait.cells))
        if not trait.values and sizes.max() > limits.LARGEST_FEATURE:
            edges = even_edges(trait, 4)
            raise DataProblem(
                f"{trait.column.cell_in(int(sizes.argmax()))}, and a feature is within "
                f"±{limits.LARGEST_FEATURE:,.0f}. Put it in larger units, or in bands.",
                *leaving_out(trait.column, reading),
                *([cutting(trait, edges, reading)] if edges else []),
            )
    counts = [trait.described.feature_count(trait.cells) for trait in traits]
    if (features := 1 + sum(counts)) > limits.VISITOR_FEATURES.most:
        widest = traits[int(np.argmax(counts))]
        cause = f"{quoted(widest.name)} gives {max(counts):,}, one for each of its values."
        is_wide = max(counts) > 2
        raise DataProblem(
            f"The visitors would have {features:,} features, and can have at most "
            f"{limits.VISITOR_FEATURES.most}. {cause if is_wide else 'Choose fewer columns.'}",
            *leaving_out(widest.column, reading) * is_wide,
        )
    most = min(limits.VISITOR_KINDS.most, MOST_KIND_CELLS // max(features, machines))
    if kinds > most:
        raise InputError(
            f"It has {kinds:,} kinds of visitor. With {counted(features, 'feature')} and "
            f"{machines:,} machines it can have at most {most:,}. Use fewer rows or columns."
        )


def about_features(found: FoundKinds, traits: Sequence[Trait]) -> str:
    """Sentences on the kinds, and on how their columns became features."""
    numbers = [trait for trait in traits if not trait.values]
    words = [trait.column for trait in traits if trait.values]
    parts = [f"a {CONSTANT} 1"]
    if numbers:
        parts.append(f"the numbers in {column_names([each.column for each in numbers], 6)}")
    if words:
        parts.append(f"one for each value of {column_names(words, 6)}")
    sentences = [
        f"It has {counted(len(found), 'kind')} of visitor, with "
        f"{counted(len(found.feature_names), 'feature')}: {'; '.join(parts)}."
    ]
    if holed := [each.column for each in numbers if np.isnan(each.cells).any()]:
        names = column_names(holed, 3)
        sentences.append(f"A missing number in {names} is 0, with a feature that marks it.")
    if codes := [quoted(each.name) for each in numbers if _may_be_codes(each)]:
        sentences.append(
            f"The few whole numbers in {listed_briefly(codes, 3)} count as amounts, unless you "
            "mark them as codes, under “More choices” or with --code-column."
        )
    return " ".join(sentences)


def with_visitors(reading: Reading, columns: Sequence[Column]) -> Reading:
    return replace(reading, visitor_columns=tuple(column.name for column in columns))


def _may_be_codes(trait: Trait) -> bool:
    distinct = np.unique(trait.cells[~np.isnan(trait.cells)])
    few = 2 < len(distinct) <= min(FEW_VALUES, len(trait.cells) / 2)
    return few and not (distinct % 1).any()
