"""The kinds of visitor in a table, with their features and their record at each machine."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bandit_engine.base.arrays import Floats, read_only
from bandit_engine.base.limits import LONGEST_NAME
from bandit_engine.base.wording import exact
from bandit_engine.data.cells import is_text

UNKNOWN = "unknown"
CONSTANT = "constant"
MOST_IN_A_NAME = 4  # With more columns, the kinds are numbered.


@dataclass(frozen=True)
class VisitorColumn:
    """A column that describes the visitor. It holds numbers, unless it has `values`."""

    name: str
    values: tuple[str, ...] = ()

    def features(self, cells: Floats) -> dict[str, Floats]:
        """The features of these cells, by name. A cell is a number, NaN or a value's place."""
        if self.values:
            return {
                f"{self.name} = {value}": (cells == place).astype(np.float64)
                for place, value in enumerate(self.values)
            }
        if not (unknown := np.isnan(cells)).any():
            return {self.name: cells}
        # With a feature of its own, a missing number needs no guess.
        return {
            self.name: np.where(unknown, 0, cells),
            f"{self.name} = {UNKNOWN}": unknown.astype(np.float64),
        }

    def feature_count(self, cells: Floats) -> int:
        return len(self.values) or 1 + int(np.isnan(cells).any())

    def phrase(self, cell: float) -> str:
        """A cell in words, with the column's name unless the value speaks for itself."""
        if not self.values:
            return f"{self.name} {UNKNOWN if np.isnan(cell) else exact(cell)}"
        value = self.values[int(cell)]
        return value if self._speaks_for_itself else f"{self.name} {value}"

    @cached_property
    def _speaks_for_itself(self) -> bool:
        return all(
            len(value) > 2
            and is_text(value)
            and value != UNKNOWN
            and not any(map(str.isdigit, value))
            for value in self.values
        )


@dataclass(frozen=True, eq=False)
class FoundKinds:
    """The kinds of visitor in a table. Every array has a row for each kind.

    `counts` and `means` have a column for each machine. `payouts` are in order of kind and then of
    machine, and empty if all are 0 or 1. `label` names the column of right machines, if any.
    `cuts` are the bands that were made unasked, as a `Reading` has them.
    """

    columns: tuple[VisitorColumn, ...]
    cells: Floats = field(repr=False)  # A column for each of `columns`.
    rows: Floats = field(repr=False)  # How many of the table's rows, or pulls, are of that kind.
    counts: Floats = field(repr=False)
    means: Floats = field(repr=False)
    payouts: Floats = field(repr=False)
    label: str = ""
    cuts: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def shares(self) -> Floats:
        return self.rows / float(self.rows.sum())

    @cached_property
    def names(self) -> tuple[str, ...]:
        if len(self.columns) > MOST_IN_A_NAME:
            return tuple(f"Visitor {number:,}" for number in range(1, len(self) + 1))
        return tuple(kind_name(self.columns, cells) for cells in self.cells)

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self._features[0]

    @property
    def features(self) -> Floats:
        """Shaped kinds × features: a constant 1, and then each column's features."""
        return self._features[1].T

    @cached_property
    def _features(self) -> tuple[tuple[str, ...], Floats]:
        found = [(CONSTANT, np.ones(len(self)))]
        for column, cells in zip(self.columns, self.cells.T, strict=True):
            found += column.features(cells).items()
        names, rows = zip(*found, strict=True)
        return names, read_only(np.array(rows))


def kind_name(columns: tuple[VisitorColumn, ...], cells: Floats) -> str:
    name = ", ".join(map(VisitorColumn.phrase, columns, cells.tolist()))
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
