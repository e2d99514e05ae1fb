"""Each machine's payouts or counts, gathered from the columns that have a role."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import SIMULATION_MACHINES, Limit
from bandit_engine.base.wording import counted, listed, quoted
from bandit_engine.data.cells import NO_NAME, plain
from bandit_engine.data.columns import Column, read_numbers
from bandit_engine.data.kinds import FoundKinds
from bandit_engine.data.layouts import ColumnRoles, holds_rates
from bandit_engine.data.outcomes import OutcomeValue, about_wins, read_payouts
from bandit_engine.data.reading import AmbiguousData, Answer, DataProblem, Reading
from bandit_engine.data.vocabulary import key, natural, tidy

MACHINES = Limit(SIMULATION_MACHINES.least, SIMULATION_MACHINES.most, "A table has {} machines")
MOST_PAYOUTS = 10_000_000
_MOST_TRIALS = 10**12


@dataclass(frozen=True, eq=False)
class FoundMachines:
    """The machines in a table. `payouts` are in the file's order, and None for counts of wins."""

    names: tuple[str, ...]
    counts: tuple[int, ...]
    means: tuple[float, ...]
    payouts: tuple[Floats, ...] | None = field(repr=False)
    binary: bool
    replayable: bool = False
    unit: str = ""
    summary: str = ""
    outcomes: tuple[OutcomeValue, ...] = field(default=(), kw_only=True)
    visitors: FoundKinds | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class Pulls:
    """Each recorded payout, with its row in the grid, its machine and how often it was paid."""

    rows: Ints
    machines: Ints
    payouts: Floats
    times: Floats

    def only(self, kept: Bools) -> "Pulls":
        return Pulls(self.rows[kept], self.machines[kept], self.payouts[kept], self.times[kept])


def find_machines(
    roles: ColumnRoles, reading: Reading, left_out: list[str]
) -> tuple[FoundMachines, Callable[[], Pulls]]:
    """The machines, and a way to list their pulls, which only a table with spare columns needs."""
    roles = _without_dropped(roles, reading, left_out)
    if roles.layout == "counts":
        return _from_counts(roles, reading, left_out)
    ragged = roles.layout == "columns" and not roles.count
    found = read_payouts(roles.payouts, reading, left_out, ragged=ragged)
    numbers, present = found.numbers, ~np.isnan(found.numbers)
    weights = (
        row_weights(roles.count, present.sum(axis=0) > 0, reading, left_out)
        if roles.count
        else None
    )
    if weights is not None:
        present &= weights > 0
    if roles.machine:
        names, machines = _machines(roles, present.sum(axis=0) > 0, reading, left_out)
        order = np.argsort(machines, kind="stable")
        groups = np.split(order, np.searchsorted(machines[order], np.arange(len(names))))[1:]
        cells = [(numbers[:, rows].T, present[:, rows].T, rows) for rows in groups]
    else:
        if ragged and reading.blanks == "zero":
            numbers = _with_empty_rows(roles.payouts, numbers)
            present = ~np.isnan(numbers)
        names, rows = [column.name for column in roles.payouts], np.arange(numbers.shape[1])
        cells = [(paid, kept, rows) for paid, kept in zip(numbers, present, strict=True)]
        for name, kept in zip(names, present, strict=True):
            if not kept.any():
                raise InputError(f"No payout is left under {quoted(name)}.")
    MACHINES.check(len(names))
    payouts = [paid[kept] for paid, kept, _ in cells]
    times = None if weights is None else [weights[rows][kept.ravel()] for _, kept, rows in cells]

    def pulls() -> Pulls:
        sizes = list(map(len, payouts))
        places = np.concat([rows[kept.nonzero()[0]] for _, kept, rows in cells])
        owners = np.repeat(np.arange(len(names)), sizes)
        often = np.ones(len(places)) if times is None else np.concat(times)
        return Pulls(roles.payouts[0].rows[places], owners, np.concat(payouts), often)

    gathered = replace(
        _from_payouts(names, payouts, times),
        replayable=ragged and bool((present == present.any(axis=0)).all()),
        unit=_unit(roles),
        summary=about_wins(found.outcomes, reading),
        outcomes=found.outcomes,
    )
    return gathered, pulls


def _without_dropped(roles: ColumnRoles, reading: Reading, left_out: list[str]) -> ColumnRoles:
    """Leaves out the machines, and the columns of outcomes, that `leave_out` names."""
    for value in reading.leave_out:
        if roles.layout != "counts" and any(c.matching([value]).any() for c in roles.payouts):
            continue
        if roles.machine and (dropped := roles.machine.matching([value])).any():
            kept = ~dropped[roles.machine.codes]
            MACHINES.check(len(roles.machine.texts) - int(dropped.sum()))
            roles = replace(
                roles,
                machine=roles.machine.only(kept),
                payouts=tuple(column.only(kept) for column in roles.payouts),
                trials=roles.trials and roles.trials.only(kept),
                failures=tuple(column.only(kept) for column in roles.failures),
                count=roles.count and roles.count.only(kept),
            )
            left_out.append(f"the machine {quoted(value)}")
        elif key(value) not in map(key, reading.skip_columns):
            raise InputError(f"No payout and no machine is {quoted(value)}, to be left out.")
    return roles


def _with_empty_rows(columns: tuple[Column, ...], numbers: Floats) -> Floats:
    """Add a round of zeros for each empty row among the data, for when blanks count as 0."""
    grid, rows = columns[0].grid, columns[0].rows
    if grid.cells[rows].any(axis=0).sum() > len(columns):
        return numbers  # Every round has its date or its number.
    empty = rows[0] + np.flatnonzero(~grid.cells[rows[0] : rows[-1]].any(axis=1))
    empty = empty[grid.widths[empty] > 1] if not grid.hidden_rows else empty[:0]
    return np.insert(numbers, np.searchsorted(rows, empty), 0, axis=1)


def _from_payouts(
    names: list[str], payouts: list[Floats], times: list[Floats] | None
) -> FoundMachines:
    """`times` says how many pulls each payout stands for."""
    binary = all(((each == 0) | (each == 1)).all() for each in payouts)
    if times is not None:
        if binary:
            wins = [each @ often for each, often in zip(payouts, times, strict=True)]
            return _from_wins(names, np.array(wins), np.array([each.sum() for each in times]))
        if (total := sum(each.sum() for each in times)) > MOST_PAYOUTS:
            raise InputError(
                f"Its counts add up to {total:,.0f} payouts, and a table has at most "
                f"{MOST_PAYOUTS:,}, unless they are all wins and losses."
            )
        payouts = [np.repeat(a, b.astype(np.intp)) for a, b in zip(payouts, times, strict=True)]
    # Sorted first, so that machines with the same payouts have exactly the same mean.
    means = tuple(float(np.sort(each).mean()) for each in payouts)
    return FoundMachines(tuple(names), tuple(map(len, payouts)), means, tuple(payouts), binary)


def _from_wins(names: list[str], wins: Floats, pulls: Floats) -> FoundMachines:
    counts, means = tuple(map(int, pulls)), tuple((wins / pulls).tolist())
    return FoundMachines(tuple(names), counts, means, None, binary=True)


def _unit(roles: ColumnRoles) -> str:
    column = roles.payouts[0]
    if column.named and roles.layout in ("pulls", "counts"):
        return column.name
    symbols = (symbol for column in roles.payouts for symbol in column.parsed.symbols)
    return next((symbol.upper() for symbol in symbols if symbol != "%"), "")


def _from_counts(
    roles: ColumnRoles, reading: Reading, left_out: list[str]
) -> tuple[FoundMachines, Callable[[], Pulls]]:
    column, note = roles.payouts[0], ""
    rates = None
    if holds_rates(column) and roles.trials:
        (rates,) = read_numbers([column], reading)
        if "%" not in column.parsed.symbols:
            percent = column.says(".*(%|percent|pct).*") or (rates > 1).any()
            rates = rates / 100 if percent else rates
            note = f"Rates are out of {100 if percent else 1}."
    found = {
        each: rates if each is column and rates is not None else _counts(each, reading)
        for each in roles.columns[1:]
    }
    # A row with neither a name nor a count only carries a note.
    is_data = np.any([each.filled for each in roles.columns], axis=0)
    for each, numbers in found.items():
        _settle_missing_counts(
            each, numbers, is_data, reading, may_be_zero=each is not roles.trials
        )
    successes = np.sum([found[each] for each in roles.payouts], axis=0)
    if roles.trials:
        trials = found[roles.trials]
        successes = successes if rates is None else (successes * trials).round()
    elif roles.failures:
        trials = successes + np.sum([found[each] for each in roles.failures], axis=0)
    else:
        raise InputError("Every column counts wins, and none counts the other outcomes.")
    if (wrong := (successes > trials) | (successes < 0)).any():
        row = int(wrong.argmax())
        raise InputError(
            f"{column.cell_in(row)}, which cannot be the successes in "
            f"{counted(int(trials[row]), 'trial')}."
        )
    usable = (trials > 0) & ~np.isnan(successes)
    if not usable.all():
        left_out.append(f"{counted(int((~usable).sum()), 'row')} with no counts")
    names, machines = _machines(roles, usable, reading, left_out)
    MACHINES.check(len(names))
    kept = machines >= 0
    wins, pulls = (
        np.bincount(machines[kept], each[kept]).astype(float) for each in (successes, trials)
    )
    outcomes = _columns_as_outcomes(roles, reading) if roles.wins_are_columns else ()

    def won_and_lost() -> Pulls:
        rows, owners = np.tile(column.rows[kept], 2), np.tile(machines[kept], 2)
        times = np.concat([successes[kept], (trials - successes)[kept]])
        return Pulls(rows, owners, np.repeat([1.0, 0.0], kept.sum()), times).only(times > 0)

    gathered = _from_wins(names, wins, pulls)
    return replace(gathered, unit=_unit(roles), summary=note, outcomes=outcomes), won_and_lost


def _columns_as_outcomes(roles: ColumnRoles, reading: Reading) -> tuple[OutcomeValue, ...]:
    counted_ones = sorted(roles.payouts + roles.failures, key=lambda column: column.place)
    return (
        *(OutcomeValue(column.name, float(column in roles.payouts)) for column in counted_ones),
        *(
            OutcomeValue(value, None)
            for value in reading.leave_out
            if value in reading.skip_columns
        ),
    )


def row_weights(column: Column, needed: Bools, reading: Reading, left_out: list[str]) -> Floats:
    weights = _counts(column, reading)
    _settle_missing_counts(column, weights, needed, reading, may_be_zero=True)
    if lacking := int((np.isnan(weights) & needed).sum()):
        left_out.append(f"{counted(lacking, 'row')} with no count")
    return weights


def _counts(column: Column, reading: Reading) -> Floats:
    (counts,) = read_numbers([column], reading, whole=True)
    if (wrong := (counts < 0) | (counts % 1 > 0) | (counts > _MOST_TRIALS)).any():
        raise InputError(
            f"{column.cell_in(int(wrong.argmax()))}. "
            f"A count is a whole number from 0 to {_MOST_TRIALS:,}."
        )
    return counts


def _settle_missing_counts(
    column: Column, counts: Floats, needed: Bools, reading: Reading, *, may_be_zero: bool
) -> None:
    """Set missing counts to 0, leave them, or ask.

    They are never skipped without asking, since one row may be all of a machine's data.
    """
    holes = np.isnan(counts) & needed
    if not holes.any() or reading.blanks == "skip":
        return
    if reading.blanks == "zero":
        counts[holes] = 0
        return
    cell = column.cell_in(int(holes.argmax()))
    skip = Answer("Leave out each row that lacks a count", replace(reading, blanks="skip"))
    if may_be_zero:
        zero = Answer("None: count it as 0", replace(reading, blanks="zero"))
        raise AmbiguousData(f"{cell}. What does that mean?", zero, skip)
    raise DataProblem(f"{cell}. Fill in the number of trials.", skip)


def _machines(
    roles: ColumnRoles, usable: Bools, reading: Reading, left_out: list[str]
) -> tuple[list[str], Ints]:
    """The machines' names, and each row's machine, which is −1 for a row left out."""
    column = roles.machine
    assert column
    if len(column.texts) > 10 * MACHINES.most:
        raise InputError(f"{MACHINES}, and {quoted(column.name)} names {len(column.texts):,}.")
    texts = [re.sub(r"^(\d+)\.0$", r"\1", tidy(text)) for text in column.texts]
    codes = _named_rows(column, usable, reading)
    nameless = usable & np.array([plain(text) in NO_NAME for text in texts])[codes]
    if nameless.any():
        left_out.append(f"{counted(int(nameless.sum()), 'row')} with no machine")
    kept = usable & ~nameless
    used, firsts = np.unique(codes[kept], return_index=True)
    spellings: dict[str, str] = {}
    for code in used[firsts.argsort()]:
        spellings.setdefault(key(texts[code]), texts[code])
    lost = [text for text in texts if plain(text) not in NO_NAME and key(text) not in spellings]
    if lost:
        few = len(lost) <= 5
        left_out.append(f"all of {listed(map(quoted, lost)) if few else f'{len(lost)} machines'}")
    in_order = roles.layout != "pulls" or roles.count or column.names_parts
    keys = list(spellings) if in_order else sorted(spellings, key=natural)
    places = {each: place for place, each in enumerate(keys)}
    machines = np.array([places.get(key(text), -1) for text in texts])[codes]
    return [spellings[each] for each in keys], np.where(kept, machines, -1)


def _named_rows(column: Column, usable: Bools, reading: Reading) -> Ints:
    """Each row's index in `column.texts`. A name may be written only once for a group of rows."""
    unnamed = usable & ~column.filled
    if not unnamed.any() or reading.unnamed_rows == "skip":
        return column.codes
    if reading.unnamed_rows == "above":
        return column.codes[np.maximum.accumulate(np.arange(len(usable)) * column.filled)]
    if 3 * unnamed.sum() < usable.sum() and column.filled.sum() >= len(column.texts):
        return column.codes
    raise AmbiguousData(
        f"{column.grid.where(column.rows[unnamed.argmax()])} names no machine. Whose is it?",
        Answer("The machine named above it", replace(reading, unnamed_rows="above")),
        Answer("Nobody's: leave such rows out", replace(reading, unnamed_rows="skip")),
    )
