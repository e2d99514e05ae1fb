"""A table in which each row has one right machine: its label pays 1, and the others 0."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, listed, percentage, quoted
from bandit_engine.data import vocabulary as names
from bandit_engine.data.columns import MOST_OUTCOMES, Column, column_names, find_column
from bandit_engine.data.kinds import FoundKinds
from bandit_engine.data.machines import MACHINES, FoundMachines, row_weights
from bandit_engine.data.reading import AmbiguousData, Answer, DataProblem, Reading
from bandit_engine.data.traits import (
    FEW_VALUES,
    Trait,
    as_codes,
    categories,
    cutting,
    even_edges,
    holds_numbers,
    is_called,
    leaving_out,
    read_trait,
    without_unit,
)
from bandit_engine.data.visitors import (
    about_features,
    check_features,
    chosen_columns,
    read_traits,
    sorted_rows,
    with_visitors,
)

_DAYS_IN_A_MONTH = 31
_FEWEST_TO_GIVE_AWAY = 20  # Rows. In fewer, a column may sort the labels by chance.


def find_labels(
    columns: Sequence[Column], reading: Reading, left_out: list[str]
) -> tuple[FoundMachines, list[Column]]:
    """The machines and kinds, and the columns that they came from."""
    column = find_column(columns, reading.label_column or "")
    if _has_other_roles(reading, column):
        raise InputError(
            "With a column of labels, the machines are the labels and the right one pays 1. So "
            "choose no machines, payouts, trials, wins or layout, and higher is better."
        )
    count = find_column(columns, reading.count_column) if reading.count_column else None
    describing = _visitors_columns(columns, [column, *filter(None, [count])], reading)
    label = _label(column, reading)
    weights = _weights(label, count, reading, left_out)
    kept = weights > 0
    used, right = np.unique(label.cells[kept], return_inverse=True)
    machines, weights = tuple(label.values[int(place)] for place in used), weights[kept]
    if not MACHINES.least <= len(machines) <= MACHINES.most:
        raise InputError(f"{MACHINES}, and {quoted(column.name)} names {len(machines):,}.")
    traits = read_traits(describing, column.rows[kept], reading)
    table = sorted_rows(traits)
    check_features(traits, len(table), len(machines), reading)
    warning = _giveaway_note(traits, label.column.only(kept), right, reading)
    shape = len(table), len(machines)
    wins = np.bincount(table.kinds * shape[1] + right, weights, shape[0] * shape[1]).reshape(shape)
    rows = wins.sum(axis=1).astype(np.float64)
    counts = np.repeat(rows[:, None], shape[1], axis=1)
    visitors = FoundKinds(
        table.columns, table.cells, rows, counts, wins / counts, np.empty(0), column.name
    )
    notes = [
        f"Each row's right machine is in {quoted(column.name)}: it pays 1, and any other 0.",
        about_features(visitors, traits),
        _ceiling_note(wins.astype(np.float64)),
        warning,
    ]
    found = FoundMachines(
        machines,
        (int(rows.sum()),) * len(machines),
        tuple((wins.sum(axis=0) / rows.sum()).tolist()),
        None,
        binary=True,
        summary=" ".join(filter(None, notes)),
        visitors=visitors,
    )
    return found, [column, *describing, *filter(None, [count])]


def label_answers(columns: Sequence[Column], reading: Reading) -> list[Answer]:
    """For a table whose reading is still open: its columns that look like labels."""
    likely = [column for column in columns if column.says(names.LABEL)]
    # The usual table for a classifier: several features, no payout, and the answer last.
    has_payouts = any(column.says(names.OUTCOME) for column in columns)
    if not (likely or has_payouts or columns[-1].is_numeric) and len(columns) > 3:
        likely = [columns[-1]]
    return [
        Answer(
            f"Each row has one right machine, in {quoted(column.name)}",
            replace(reading, label_column=column.name, machine_column=None),
        )
        for column in likely
        if len(columns) > 2 and column.has_few_values and not _has_other_roles(reading, column)
    ]


def spare_columns(columns: Sequence[Column], taken: Sequence[Column]) -> list[Column]:
    """The columns that have no role, and could describe a visitor."""
    return [
        column
        for column in columns
        if column not in taken
        and len(column.texts) > 1
        and not (column.says(names.NOTES) or column.names_parts)
        and not _identifies_rows(without_unit(column))
    ]


def _identifies_rows(column: Column) -> bool:
    """Whether it holds IDs, dates or names. A weekday or a month says something of the visitor."""
    distinct = len(column.texts)
    if column.is_index:
        return column.says(names.ID) or not column.repeats or distinct > _DAYS_IN_A_MONTH
    if column.says(names.OWN_NAME) and not column.repeats:
        return not holds_numbers(column) or column.is_whole
    if holds_numbers(column):  # The rows' numbers, shuffled.
        is_unique = len(column.present) == distinct == len(column.rows) > FEW_VALUES
        return is_unique and column.is_whole and bool(np.ptp(column.present) == distinct - 1)
    return distinct > max(FEW_VALUES, len(column.rows) / 2)


def _has_other_roles(reading: Reading, label: Column) -> bool:
    """Whether something was chosen that does not go with this label."""
    other_machines = reading.machine_column and not is_called(label, reading.machine_column)
    roles = other_machines, reading.payout_column, reading.trials_column, reading.layout
    return any((*roles, reading.wins, reading.better == "lower"))


def _visitors_columns(
    columns: Sequence[Column], taken: Sequence[Column], reading: Reading
) -> list[Column]:
    skipped = [find_column(columns, name) for name in reading.skip_columns]
    chosen = spare_columns(columns, [*taken, *skipped])
    rest = [column for column in columns if column not in (*taken, *skipped)]
    # With nothing else to go by, an x that counts up is no row number.
    chosen = chosen or [c for c in rest if c.named and c.counts_up and not c.says(names.INDEX)]
    if reading.visitor_columns:
        chosen = chosen_columns(columns, reading)
    if len({*taken, *chosen}) < len(taken) + len(chosen):
        raise InputError("The label, the count and the visitor each need columns of their own.")
    if not chosen:
        raise DataProblem(
            f"No column describes the visitor. It has {column_names(columns)}.",
            *(Answer(f"Use {c.examples}", with_visitors(reading, [c])) for c in rest[:FEW_VALUES]),
        )
    return chosen


def _label(column: Column, reading: Reading) -> Trait:
    label = read_trait(column, reading)
    if label.values or not holds_numbers(label.column):
        return label
    distinct = np.unique(label.cells[~np.isnan(label.cells)])
    many = len(distinct) > (FEW_VALUES if (distinct % 1).any() else MOST_OUTCOMES)
    if not many and len(distinct) <= max(5, len(column.rows) / 2):
        return as_codes(label) if holds_numbers(column) else categories(column)  # As “5 mg”.
    cuts = dict.fromkeys(tuple(even_edges(label, bands)) for bands in (3, 2))
    answers = [cutting(label, edges, reading) for edges in cuts if edges]
    if len(distinct) <= MACHINES.most:
        codes = replace(reading, code_columns=(*reading.code_columns, column.name))
        answers.append(Answer(f"Each of the {len(distinct):,} numbers is a machine", codes))
    raise AmbiguousData(
        f"{quoted(column.name)} holds {len(distinct):,} different numbers, so it looks like an "
        "amount and not a label. Which are the machines?",
        *answers,
    )


def _weights(label: Trait, count: Column | None, reading: Reading, left_out: list[str]) -> Floats:
    """How many visitors each row stands for, which is 0 if it is left out."""
    kept = ~np.isnan(label.cells)
    if not kept.all():
        left_out.append(f"{counted(int((~kept).sum()), 'row')} with no label")
    keys = [names.key(value) for value in label.values]
    for value in reading.leave_out:
        if names.key(value) in keys:
            kept &= label.cells != keys.index(names.key(value))
            left_out.append(f"the rows of {quoted(value)}")
        elif value not in reading.skip_columns:
            raise InputError(f"No label is {quoted(value)}, to be left out.")
    weights = row_weights(count, kept, reading, left_out) if count else np.ones(len(kept))
    return np.where(kept, np.nan_to_num(weights), 0)


def _ceiling_note(wins: Floats) -> str:
    blind = percentage(wins.sum(axis=0).max() / wins.sum(), 1)
    if (wins.max(axis=1) == wins.sum(axis=1)).all():
        return f"One machine for all is right for {blind}. Regret counts every wrong choice."
    seeing = percentage(wins.max(axis=1).sum() / wins.sum(), 1)
    return f"One machine for all is right for {blind}, and the best for each kind for {seeing}."


def _giveaway_note(traits: Sequence[Trait], label: Column, right: Ints, reading: Reading) -> str:
    """Warn of columns that alone settle the label. Ask, if one is also named like it."""
    if len(traits) < 2 or len(right) < _FEWEST_TO_GIVE_AWAY:
        return ""
    telling = [t.column for t in traits if _settles(t, right) or _is_cut_from(t, label, right)]
    own_words = {word for word in names.words(label.name) if len(word) > 2}
    for column in telling if not (reading.visitor_columns or reading.giveaways) else ():
        if own_words & {*names.words(column.name)} or column.says(names.LABEL):
            raise AmbiguousData(
                f"{quoted(column.name)} gives {quoted(label.name)} away. Is it known before the "
                "machine is chosen?",
                *leaving_out(column, reading),
                Answer("It is known: keep it", replace(reading, giveaways="keep")),
            )
    if not telling:
        return ""
    either = listed([quoted(column.name) for column in telling[:3]], "or")
    return f"{either} alone gives the label away: leave it out unless it is known beforehand."


def _is_cut_from(trait: Trait, label: Column, right: Ints) -> bool:
    """Whether its values are bands of the same amount as the label's, cut elsewhere."""
    bands = len(trait.values)
    if not holds_numbers(label) or bands < 2 or len(label.texts) < 5 * max(bands, right.max() + 1):
        return False
    in_order = trait.cells[np.argsort(label.rough, kind="stable")]
    return bool(np.count_nonzero(np.diff(in_order)) < bands)


def _settles(trait: Trait, right: Ints) -> bool:
    """Whether each of a few values, or each of as many ranges as labels, has one label."""
    machines = int(right.max()) + 1
    distinct, places = np.unique(trait.cells, return_inverse=True)
    pairs = np.unique(places * machines + right)
    if len(pairs) > len(distinct):
        return False
    in_ranges = not trait.values and np.count_nonzero(np.diff(pairs % machines)) < machines
    return bool(in_ranges or 5 * len(distinct) <= len(right))
