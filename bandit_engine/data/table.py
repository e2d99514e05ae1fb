"""The machines that a data file describes."""

import re
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import SIMULATION_MACHINES, Limit
from bandit_engine.base.wording import counted, listed, quoted
from bandit_engine.data.cells import NO_NAME, plain
from bandit_engine.data.columns import Column, read_numbers
from bandit_engine.data.files import read_grid
from bandit_engine.data.heading import bare_counts, find_columns
from bandit_engine.data.layouts import Plan, choose_plan, holds_failures, holds_rates, some
from bandit_engine.data.reading import AmbiguousData, Answer, Better, Reading
from bandit_engine.data.statistics_only import refuse_statistics
from bandit_engine.data.totals import without_totals
from bandit_engine.data.vocabulary import key, tidy

MACHINES = Limit(SIMULATION_MACHINES.least, SIMULATION_MACHINES.most, "A table has {} machines")
_MOST_TRIALS = 10**12


@dataclass(frozen=True, eq=False)
class DataTable:
    """`payouts` are in the file's order. A table of counts has none: its means say it all.

    `reading` has the layout and columns that were used, out of all the file's `columns`.
    """

    names: tuple[str, ...]
    counts: tuple[int, ...]
    means: tuple[float, ...]
    payouts: tuple[Floats, ...] | None = field(repr=False)
    binary: bool
    replayable: bool = False
    unit: str = ""
    summary: str = ""
    columns: tuple[str, ...] = ()
    reading: Reading = field(default_factory=Reading)
    better: Better = "higher"


def read_data(path: str | PathLike[str], reading: Reading | None = None) -> DataTable:
    """Raises AmbiguousData if the person must choose, and InputError if no choice would help."""
    path, reading = Path(path), reading or Reading()
    names: tuple[str, ...] = ()
    left_out: list[str] = []
    try:
        grid = read_grid(path, reading)
        columns = find_columns(grid, reading, left_out)
        names = tuple(column.name for column in columns)
        _ask_about_bare_counts(columns, reading)
        refuse_statistics(columns, reading)
        columns = without_totals(columns, reading, left_out)
        plan = choose_plan(columns, reading)
        build = {"columns": _by_column, "counts": _from_counts}.get(plan.layout, _by_name)
        table = build(plan, reading, left_out)
    except AmbiguousData as doubt:
        doubt.asked, doubt.columns, doubt.file_name = reading, names, path.name
        raise
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    unused = [column for column in columns if column not in (plan.machine, *plan.payouts)]
    if unused and plan.layout in ("columns", "rows"):
        left_out.append(f"the column{'s' if len(unused) > 1 else ''} {some(unused)}")
    answer = plan.answer(reading)
    sentences = [f"Sheet {quoted(grid.sheet)}."] if grid.sheet else []
    sentences += [f"{answer.label}.", table.summary]
    if left_out:
        sentences.append(f"Left out: {listed(left_out)}.")
    summary = " ".join(filter(None, sentences))
    better = reading.better or "higher"
    return replace(table, summary=summary, columns=names, reading=answer.reading, better=better)


def _ask_about_bare_counts(columns: list[Column], reading: Reading) -> None:
    if reading.layout or reading.machine_column or not (columns[0].named and bare_counts(columns)):
        return
    successes, trials = sorted(int(count) for count in columns[0].rough)
    name = quoted(columns[0].name)
    counts = f"Counts: {name} has {successes:,} out of {trials:,}"
    payouts = f"Payouts: {name} paid {trials:,} once and {successes:,} once"
    raise AmbiguousData(
        "Are its two rows trials and successes, or payouts?",
        Answer(counts, replace(reading, layout="counts")),
        Answer(payouts, replace(reading, layout="columns")),
    )


def _by_column(plan: Plan, reading: Reading, left_out: list[str]) -> DataTable:
    numbers = np.array(read_numbers(plan.payouts, reading))
    present = ~np.isnan(numbers)
    # Empty cells below a short column are no gaps.
    reached = np.logical_or.accumulate(present[:, ::-1], axis=1)[:, ::-1]
    if gaps := int((reached & ~present).sum()):
        _check_blanks(numbers)
        left_out.append(f"{counted(gaps, 'cell')} with no payout")
    payouts = [column[kept] for column, kept in zip(numbers, present, strict=True)]
    table = _from_payouts([column.name for column in plan.payouts], payouts, plan)
    return replace(table, replayable=bool((present == present.any(axis=0)).all()))


def _by_name(plan: Plan, reading: Reading, left_out: list[str]) -> DataTable:
    numbers = np.array(read_numbers(plan.payouts, reading)).T
    present = ~np.isnan(numbers)
    if not present.all():
        _check_blanks(numbers)
    names, machines = _machines(plan, present.sum(axis=1) > 0, left_out)
    order = np.argsort(machines, kind="stable")
    ends = np.searchsorted(machines[order], np.arange(len(names)))
    payouts = [each[~np.isnan(each)] for each in np.split(numbers[order], ends)[1:]]
    return _from_payouts(names, payouts, plan)


def _check_blanks(numbers: Floats) -> None:
    if (numbers[~np.isnan(numbers)] == 1).all():
        raise InputError("Every payout is 1 or empty. Write 0 where a pull paid nothing.")


def _from_payouts(names: list[str], payouts: list[Floats], plan: Plan) -> DataTable:
    MACHINES.check(len(names))
    symbols = (symbol for column in plan.payouts for symbol in column.parsed.symbols)
    unit = next((symbol.upper() for symbol in symbols if symbol != "%"), "")
    return DataTable(
        tuple(names),
        tuple(map(len, payouts)),
        # Sorted first, so that machines with the same payouts have exactly the same mean.
        tuple(float(np.sort(each).mean()) for each in payouts),
        tuple(payouts),
        binary=all(((each == 0) | (each == 1)).all() for each in payouts),
        unit=_unit(plan) or unit,
    )


def _unit(plan: Plan) -> str:
    column = plan.payouts[0]
    return column.name if column.named and plan.layout in ("pulls", "counts") else ""


def _from_counts(plan: Plan, reading: Reading, left_out: list[str]) -> DataTable:
    assert plan.trials
    column, note = plan.payouts[0], ""
    trials = _counts(plan.trials, reading)
    if holds_rates(column):
        (rates,) = read_numbers([column], reading)
        if "%" not in column.parsed.symbols:
            percent = column.says(".*(%|percent|pct).*") or (rates > 1).any()
            rates = rates / 100 if percent else rates
            note = f"Rates are out of {100 if percent else 1}."
        successes = (rates * trials).round()
    else:
        successes = _counts(column, reading)
    if plan.is_tally:
        successes = successes * trials
    elif holds_failures(plan.trials):
        trials = trials + successes
    if (wrong := (successes > trials) | (successes < 0)).any():
        raise InputError(
            f"{column.cell(column.codes[wrong.argmax()])}, which cannot be the successes in "
            f"{counted(int(trials[wrong.argmax()]), 'trial')}."
        )
    names, machines = _machines(plan, (trials > 0) & ~np.isnan(successes), left_out)
    MACHINES.check(len(names))
    kept = machines >= 0
    pulls, wins = (np.bincount(machines[kept], each[kept]) for each in (trials, successes))
    counts, means = tuple(map(int, pulls)), tuple((wins / pulls).tolist())
    return DataTable(tuple(names), counts, means, None, binary=True, unit=_unit(plan), summary=note)


def _counts(column: Column, reading: Reading) -> Floats:
    (counts,) = read_numbers([column], reading, whole=True)
    if (wrong := (counts < 0) | (counts % 1 > 0) | (counts > _MOST_TRIALS)).any():
        raise InputError(
            f"{column.cell(column.codes[wrong.argmax()])}. "
            f"A count is a whole number from 0 to {_MOST_TRIALS:,}."
        )
    return counts


def _machines(plan: Plan, usable: Bools, left_out: list[str]) -> tuple[list[str], Ints]:
    """The machines' names, and each row's machine, which is −1 for a row left out."""
    column = plan.machine
    assert column
    if len(column.texts) > 10 * MACHINES.most:
        raise InputError(f"{MACHINES}, and {quoted(column.name)} names {len(column.texts):,}.")
    texts = [re.sub(r"^(\d+)\.0$", r"\1", tidy(text)) for text in column.texts]
    nameless = usable & np.array([plain(text) in NO_NAME for text in texts])[column.codes]
    # So many are no accident: the name was written once, over a group of rows.
    if 3 * nameless.sum() >= usable.sum() > 0:
        row = column.rows[nameless.argmax()] + 1
        raise InputError(
            f"Row {row:,} names no machine. Fill in {quoted(column.name)} in each row."
        )
    lacking = "counts" if plan.trials else "payout"
    for rows, what in ((~usable, lacking), (nameless, "machine")):
        if rows.any():
            left_out.append(f"{counted(int(rows.sum()), 'row')} with no {what}")
    kept = usable & ~nameless
    codes, firsts = np.unique(column.codes[kept], return_index=True)
    spellings: dict[str, str] = {}
    for code in codes[firsts.argsort()]:
        spellings.setdefault(key(texts[code]), texts[code])
    lost = [text for text in texts if plain(text) not in NO_NAME and key(text) not in spellings]
    if lost:
        left_out.append(f"all of {quoted(lost[0]) if len(lost) == 1 else f'{len(lost)} machines'}")
    keys = sorted(spellings, key=_natural) if plan.layout == "pulls" else list(spellings)
    places = {each: place for place, each in enumerate(keys)}
    machines = np.array([places.get(key(text), -1) for text in texts])[column.codes]
    return [spellings[each] for each in keys], np.where(kept, machines, -1)


def _natural(name: str) -> list[str | float]:
    """Puts Ad 2 before Ad 10, and 0.25 before 0.5."""
    parts = re.split(r"(\d+(?:\.\d+)?)", name)
    return [float(part) if place % 2 else part for place, part in enumerate(parts)]
