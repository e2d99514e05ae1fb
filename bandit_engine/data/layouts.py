"""The ways in which a table may be laid out, and what its columns suggest about them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from bandit_engine.base.wording import quoted
from bandit_engine.data import vocabulary as names
from bandit_engine.data.columns import Column, column_names
from bandit_engine.data.reading import Layout, Reading

_OUTCOME_HEADINGS = {"0", "1"}, {"false", "true"}


@dataclass(frozen=True)
class ColumnRoles:
    """Which column has which role. A table of counts has either `trials` or `failures`."""

    layout: Layout
    payouts: tuple[Column, ...]
    machine: Column | None = None
    trials: Column | None = None
    failures: tuple[Column, ...] = ()
    count: Column | None = None  # How many pulls each row stands for.
    wins_are_columns: bool = False  # The chosen wins are headings, and not cells.

    @property
    def columns(self) -> list[Column]:
        parts = self.machine, *self.payouts, self.trials, *self.failures, self.count
        return [column for column in parts if column]

    def __str__(self) -> str:
        payouts = column_names(self.payouts)
        tally = f", and {quoted(self.count.name)} counts the pulls" if self.count else ""
        if self.machine is None:
            return f"A column for each machine: {payouts}{tally}"
        machines = f"machines in {quoted(self.machine.name)}"
        if self.machine.names_parts:
            machines = f"a {self.machine.name.lower()} for each machine"
        if self.machine.grid.turned:
            machines = "a column for each machine"
        if self.layout == "rows":
            return f"A row of payouts for each machine: {machines}, payouts in {payouts}"
        if self.trials:
            return f"Counts: {machines}, {payouts} out of {quoted(self.trials.name)}"
        if self.failures:
            return f"Counts: {machines}, {payouts} against {column_names(self.failures)}"
        each = "outcome" if self.count else "pull"
        return f"A row for each {each}: {machines}, payouts in {payouts}{tally}"

    def settled(self, reading: Reading) -> Reading:
        """A copy of `reading` that states this layout and these columns."""
        payout = self.payouts[0] if self.layout in ("pulls", "counts") else None
        trials = self.trials or (None if self.wins_are_columns else next(iter(self.failures), None))
        return replace(
            reading,
            layout=self.layout,
            machine_column=self.machine.name if self.machine else None,
            payout_column=payout.name if payout else None,
            trials_column=trials.name if trials else None,
            count_column=self.count.name if self.count else None,
        )


def counts_roles(machine: Column, successes: Column, other: Column) -> ColumnRoles:
    if is_opposite(successes, other):
        return ColumnRoles("counts", (successes,), machine, failures=(other,))
    return ColumnRoles("counts", (successes,), machine, other)


def is_opposite(successes: Column, other: Column) -> bool:
    """Whether, by its name, `other` counts the other outcome, and not the trials."""
    if {names.key(successes.name), names.key(other.name)} in _OUTCOME_HEADINGS:
        return True
    turned = holds_failures(successes) and other.says(names.SUCCESSES)
    return holds_failures(other) or (turned and not other.says(names.TRIALS))


def holds_failures(column: Column) -> bool:
    return column.says(names.FAILURES) and not column.says("no of .*")


def holds_outcomes(column: Column) -> bool:
    """Whether the column's name suggests outcomes. Words under “sales region” are not outcomes."""
    return column.says(names.OUTCOME) and (column.is_numeric or len(names.words(column.name)) == 1)


def holds_rates(column: Column) -> bool:
    return column.says(names.RATE) or "%" in column.parsed.symbols


def holds_counts(column: Column) -> bool:
    return column.is_numeric and column.is_whole and not column.parsed.symbols


def holds_trials(column: Column) -> bool:
    named = column.says(f"{names.TRIALS}|{names.TOTAL}|all")
    return named and not column.says(f"{names.OUTCOME}|{names.FAILURES}")


def may_count(successes: Column, trials: Column) -> bool:
    """Whether the columns could be successes, or a success rate, and their trials."""
    if not (successes.is_numeric and holds_counts(trials)) or trials.is_binary:
        return False
    if holds_rates(successes):
        return True
    if not holds_counts(successes) or (holds_trials(successes) and not holds_trials(trials)):
        return False
    return is_opposite(successes, trials) or not (successes.rough > trials.rough).any()


def looks_tallied(machine: Column, outcome: Column, *splits: Column) -> bool:
    """Whether the rows count each machine's outcomes, as in `A, yes, 40`, rather than log pulls.

    `splits` divide a tally further, as by site or by day.
    """
    columns = machine, outcome, *splits
    sizes = [len(column.texts) for column in columns]
    if math.prod(sizes) > 2 * len(machine.rows) or not (machine.repeats and outcome.repeats):
        return False
    combinations = np.zeros_like(machine.codes)
    for column, size in zip(columns, sizes, strict=True):
        combinations = combinations * size + column.codes
    times = np.bincount(combinations, minlength=math.prod(sizes))
    return bool(times.max() == 1 or times.min() == times.max())


def may_number_machines(column: Column) -> bool:
    """Whether the column's numbers could be machines' labels: few, repeated and never missing."""
    distinct = len(np.unique(column.present))
    gapless = len(column.present) == len(column.rows)
    share = 0.75 if column.is_whole else 0.5
    return gapless and 1 < distinct <= min(50, share * len(column.rows))


def without_summaries(columns: list[Column]) -> tuple[Column, ...]:
    """The columns, without any that add up or average the others."""
    totals = [column for column in columns if column.says(f"{names.TOTAL}|all")]
    averages = "mean|average|avg"
    if totals or any(column.says(averages) for column in columns):  # Alone, “std” may be a machine.
        averages += "|sd|std|stdev"
    parts = [column for column in columns if column not in totals and not column.says(averages)]
    if totals and len(parts) > 1:
        # A machine may be called Total too. A real total is not less than any of its parts.
        cells = np.array([column.rough for column in parts])
        least, most = np.fmin.reduce(cells), np.fmax.reduce(cells)
        parts += [
            column
            for column in totals
            if ((column.rough < (least if column.says("all") else most)) & (least >= 0)).any()
        ]
    return tuple(column for column in columns if column in parts)


def are_machines(columns: tuple[Column, ...]) -> bool:
    """Whether these columns of numbers leave no doubt that each is a machine."""
    if len(columns) < 2 or columns[0].counts_up or len({c.named for c in columns}) > 1:
        return False
    parts = names.TRIALS, names.OUTCOME, names.BAD, names.RATE, f"{names.INDEX}|time|hour"
    for part in (*parts, names.TALLY):
        if len({column.says(part) for column in columns if len(column.name) > 1}) > 1:
            return False
    # Height and weight are two measures of one thing, however alike their numbers are.
    measures = {frozenset(names.MEASURES.intersection(names.words(c.name))) for c in columns}
    if len(measures) > 1 or any(column.says(names.ATTRIBUTE) for column in columns):
        return False
    if len(columns) == 2 and columns[1].says("y"):
        return False
    if any(column.says(names.BASELINE) for column in columns):
        return True
    if any(column.says(names.MACHINE) for column in columns):
        return False
    if all(column.is_binary for column in columns) or _named_alike(columns):
        return True
    # Columns of very different sizes, such as age and income, measure different things.
    sizes = [np.abs(column.present).mean() for column in columns if len(column.present)]
    return bool(max(sizes) <= 5 * min(sizes)) and not any(map(may_number_machines, columns))


def _named_alike(columns: tuple[Column, ...]) -> bool:
    """Whether the names form a series, such as A and B, or Ad 1 and Ad 2."""
    words = [names.words(column.name) or [""] for column in columns]
    if not columns[0].named:
        return False
    if all(len(column.name) == 1 for column in columns) or all(w[0].isdigit() for w in words):
        return True
    return any(len({each[end] for each in words}) == 1 for end in (0, -1))
