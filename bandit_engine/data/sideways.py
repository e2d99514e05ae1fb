"""Tables of counts that have a column for each machine, and a row for each count."""

from dataclasses import replace

import numpy as np

from bandit_engine.base.wording import quoted
from bandit_engine.data.columns import Column
from bandit_engine.data.reading import AmbiguousData, Answer, Reading
from bandit_engine.data.vocabulary import FAILURES, SUCCESSES, TRIALS, key, says, tidy

_MOST_ROWS = 60


def transposed_if_sideways(
    columns: list[Column], header: int | None, reading: Reading
) -> list[Column]:
    """The columns of the transposed table if its counts lie sideways, and otherwise `columns`."""
    first, *machines = columns
    if header is None or reading.layout == "columns":
        return columns
    if _has_labelled_counts(columns, reading):
        labels = {row: tidy(first.grid.row(row)[first.place]) for row in first.rows.tolist()}
        return _transposed(machines, header, labels, first.heading)
    if not (labels := _bare_counts(columns)):
        return columns
    if reading.layout == "counts":
        return _transposed(columns, header, labels, None)
    if reading.layout or reading.machine_column:
        return columns
    successes, trials = sorted(int(count) for count in first.rough)
    name = quoted(first.name)
    counts = f"Counts: {name} has {successes:,} out of {trials:,}"
    payouts = f"Payouts: {name} paid {trials:,} once and {successes:,} once"
    raise AmbiguousData(
        "Are its two rows trials and successes, or payouts?",
        Answer(counts, replace(reading, layout="counts")),
        Answer(payouts, replace(reading, layout="columns")),
    )


def _has_labelled_counts(columns: list[Column], reading: Reading) -> bool:
    """Whether the first column labels a row of successes: by its words, or by a choice."""
    first, *machines = columns
    if first.repeats or len(first.texts) > _MOST_ROWS or len(machines) < 2:
        return False
    headings = {key(column.name) for column in columns}
    if reading.machine_column and key(reading.machine_column) in headings - {key("Machine")}:
        return False
    if chosen := [reading.payout_column] if reading.payout_column else reading.wins:
        labelled = any(
            first.matching([name]).any() and key(name) not in headings for name in chosen
        )
        return labelled and not any(column.is_binary for column in machines)
    if any(column.says(f"{SUCCESSES}|{FAILURES}") for column in machines):
        return False
    successes = [text for text in first.texts if says(text, SUCCESSES) and not says(text, FAILURES)]
    rest = [text for text in first.texts if text not in successes]
    return bool(successes) and any(says(text, f"{TRIALS}|{FAILURES}") for text in rest)


def _bare_counts(columns: list[Column]) -> dict[int, str]:
    """Labels for two unlabelled rows that could be trials and successes. Otherwise empty."""
    if len(columns[0].rows) != 2 or not all(c.is_numeric and c.is_whole for c in columns):
        return {}
    if any(c.parsed.symbols or (len(c.name) > 1 and c.says(TRIALS)) for c in columns):
        return {}
    counts = np.array([column.rough for column in columns]).T
    for trials, successes in ((0, 1), (1, 0)):
        fits = (counts[successes] >= 0) & (counts[successes] <= counts[trials])
        # A handful of trials beside hundreds of successes is no test.
        least = np.clip(counts[successes].max(), 2, 10)
        if fits.all() and (counts[trials] >= least).all():
            rows = columns[0].rows.tolist()
            return {rows[trials]: "Trials", rows[successes]: "Successes"}
    return {}


def _transposed(
    machines: list[Column], header: int, labels: dict[int, str], corner: str | None
) -> list[Column]:
    """The columns of the transposed table. `corner` is the heading over the labels."""
    grid = replace(machines[0].grid, cells=machines[0].grid.cells.T, turned=True)
    rows = np.array([column.place for column in machines])
    counts = [Column(grid, place, rows, label, label) for place, label in labels.items()]
    return [Column(grid, header, rows, "Machine", corner or "Machine"), *counts]
