"""A table's columns, sorted by the roles that they were given or could have."""

from dataclasses import replace
from typing import Any

import numpy as np

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import quoted
from bandit_engine.data import vocabulary as names
from bandit_engine.data.columns import MOST_OUTCOMES, Column, find_column
from bandit_engine.data.layouts import holds_outcomes
from bandit_engine.data.reading import Answer, Reading


class Candidates:
    """The columns that were chosen for a role, and the candidates for the other roles.

    The `free` columns have no role yet. Of those, `values` hold numbers and `labels` words.
    """

    def __init__(self, columns: list[Column], reading: Reading) -> None:
        self.columns, self.reading, self.layout = columns, reading, reading.layout
        chosen = (
            reading.machine_column,
            reading.payout_column,
            reading.trials_column,
            reading.count_column,
        )
        parts = [None if name is None else find_column(columns, name) for name in chosen]
        self.machine, self.payout, self.trials, self.count = parts
        taken = [column for column in parts if column]
        skipped = [
            find_column(columns, name) for name in (*reading.skip_columns, *reading.visitor_columns)
        ]
        if len(set(taken)) < len(taken):
            raise InputError(
                "Machines, payouts, trials and counts each need a column of their own."
            )
        self._check_layout()
        self.free = [c for c in columns if c not in taken + skipped and not c.says(names.NOTES)]
        data = [column for column in self.free if not column.is_index]
        self.values = [column for column in data if column.is_numeric]
        self.labels = [c for c in data if not c.is_numeric and not self._is_constant(c)]
        # Such as `item_id`, which numbers machines as often as it numbers rows.
        self.ids = [c for c in self.free if c.is_index and c.says(names.ID) and c.repeats]

    def _check_layout(self) -> None:
        unfit = {
            "columns": self.machine or self.payout or self.trials,
            "rows": self.payout or self.trials or self.count,
            "pulls": self.trials,
        }
        if unfit.get(self.layout or ""):
            raise InputError(f"The layout “{self.layout}” does not go with the chosen columns.")
        if self.trials and self.count:
            raise InputError("Choose a column of trials or a column of counts, and not both.")

    def _is_constant(self, column: Column) -> bool:
        """Whether the column has one value throughout the table, or in each file or sheet."""
        first = self.columns[0]
        if column.names_parts or holds_outcomes(column):
            return False
        if first.names_parts and not column.matching(self.reading.wins).any():
            pairs = np.unique(first.codes * len(column.texts) + column.codes)
            return len(pairs) == len(first.texts) < len(first.rows) and len(self.columns) > 2
        return len(column.texts) == 1 < len(column.rows) and not column.says(names.MACHINE)

    def answer(self, label: str, **choices: Any) -> Answer:
        """An answer that adds `choices`, and any known machine column, to the reading."""
        if self.machine:
            choices["machine_column"] = self.machine.name
        return Answer(label, replace(self.reading, **choices))

    @property
    def is_open(self) -> bool:
        """Whether the choices so far still allow the layout with a column for each machine."""
        return not (self.layout or self.machine or self.payout or self.trials)

    def may_mean_other_than(self, payout: Column) -> bool:
        """Whether lower is better, and a column of something bad may be meant, not `payout`."""
        if self.reading.better != "lower" or self.payout or payout.says(names.BAD):
            return False
        return any(column.says(names.BAD) for column in self.values)

    def sharing_outcomes(self) -> tuple[Column, ...]:
        """The columns with few distinct values that share a value with another such column."""
        few = [c for c in self.free if not c.is_index and len(c.texts) <= MOST_OUTCOMES]
        texts = {column: {*map(names.key, column.texts)} - {""} for column in few}
        return tuple(a for a in few if any(a is not b and texts[a] & texts[b] for b in few))

    def possible_payouts(self) -> list[Column]:
        possible = [c for c in self.free if c in self.values or c in self.labels]
        possible = [c for c in possible if may_pay(c)]
        if wins := self.reading.wins:
            headings = {*map(names.key, wins)}
            possible = [
                c
                for c in self.values + self.labels
                if c.matching(wins).any() or names.key(c.name) in headings
            ]
            if not possible:
                held = "; ".join(c.examples for c in self.free[-3:])
                raise InputError(f"No column holds {quoted(wins[0])}, to be a win. It has {held}")
        return possible or [c for c in self.free if c.is_numeric and not c.counts_up]


def may_pay(column: Column) -> bool:
    """Whether the column could hold payouts, as numbers or as outcomes in words."""
    in_words = column.has_few_values and not column.names_parts
    return column.is_numeric or in_words or holds_outcomes(column)
