"""A log's payouts by kind of visitor. A mean is given only where there is a record."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, listed, quoted
from bandit_engine.base.wording import reading as readable
from bandit_engine.data.columns import Column
from bandit_engine.data.kinds import FoundKinds, kind_name
from bandit_engine.data.layouts import ColumnRoles
from bandit_engine.data.machines import FoundMachines, Pulls
from bandit_engine.data.reading import Answer, Better, DataProblem, Reading
from bandit_engine.data.traits import (
    FEW_VALUES,
    Trait,
    banded,
    cut_text,
    cutting,
    even_edges,
    leaving_out,
)
from bandit_engine.data.visitors import (
    SortedRows,
    about_features,
    check_features,
    read_traits,
    sorted_rows,
)

_THIN = 10  # Payouts.
_BANDS = 4, 3, 2
_MOST_GROUPS, _MOST_SUSPECTS = 8, 12


def by_visitor(
    columns: Sequence[Column],
    roles: ColumnRoles,
    found: FoundMachines,
    pulls: Pulls,
    reading: Reading,
    left_out: list[str],
) -> FoundMachines:
    """`found` with its kinds. A machine's mean is then what it would pay if everyone got it."""
    if taken := [column for column in columns if column in roles.columns]:
        raise InputError(f"{quoted(taken[0].name)} cannot describe the visitor too.")
    machines = len(found.names)
    rows, places = np.unique(pulls.rows, return_inverse=True)
    traits = read_traits(columns, rows, reading)
    table = sorted_rows(traits)
    kinds = table.kinds[places]
    cuts: tuple[str, ...] = ()
    met = _met_all(kinds, pulls.machines, machines)
    if not met.all() and (in_bands := _in_bands(traits, places, pulls, machines, reading)):
        traits, cuts = in_bands
        table = sorted_rows(traits)
        kinds = table.kinds[places]
    elif not met.all():
        if reading.unmet_kinds != "skip" or not met.any():
            _refuse_unmet(traits, table, places, pulls, found.names, reading)
        lost = counted(int((~met[table.kinds]).sum()), "row")
        left_out.append(f"{lost} of {counted(int((~met).sum()), 'kind')} that missed a machine")
        return by_visitor(columns, roles, found, pulls.only(met[kinds]), reading, left_out)
    check_features(traits, len(table), machines, reading)
    cells, shape = kinds * machines + pulls.machines, (len(table), machines)
    # Sorted first, so that the same payouts have exactly the same mean.
    order = np.lexsort((pulls.payouts, cells))
    paid, times = pulls.payouts[order], pulls.times[order]
    counts = np.bincount(cells[order], times).reshape(shape).astype(np.float64)
    means = np.bincount(cells[order], paid * times).reshape(shape) / counts
    sizes = counts.sum(axis=1)
    if roles.layout in ("columns", "rows"):  # A row is one visitor, with several payouts.
        each = np.zeros(len(rows))
        each[places] = pulls.times
        sizes = np.bincount(table.kinds, each)
    binary = bool(((paid == 0) | (paid == 1)).all())
    payouts = np.empty(0) if binary else np.repeat(paid, times.astype(np.intp))
    visitors = FoundKinds(table.columns, table.cells, sizes, counts, means, payouts, cuts=cuts)
    overall = tuple((visitors.shares @ means).tolist())
    notes = [found.summary, _bands_note(cuts), about_features(visitors, traits)]
    notes.append(_thin_note(visitors, found.names))
    if machines <= _MOST_GROUPS and (fair := _figures(overall)) != (plain := _figures(found.means)):
        notes.append(f"The plain averages are {plain}. Given to everyone, the machines pay {fair}.")
    return replace(
        found,
        counts=tuple(map(int, counts.sum(axis=0))),
        means=overall,
        binary=binary,
        replayable=False,
        summary=" ".join(filter(None, notes)),
        visitors=visitors,
    )


def paradox_note(
    spare: Sequence[Column], found: FoundMachines, pulls: Pulls, better: Better
) -> str:
    """A warning if the best machine on average loses to another within every value of a column."""
    sign, machines = -1 if better == "lower" else 1, len(found.names)
    merits = sign * np.array(found.means)
    best = int(merits.argmax())
    for column in [c for c in spare if 1 < len(c.texts) <= _MOST_GROUPS][:_MOST_SUSPECTS]:
        groups = np.zeros(column.rows[-1] + 1, np.intp)
        groups[column.rows] = column.codes
        cells, size = groups[pulls.rows] * machines + pulls.machines, len(column.texts) * machines
        counts = np.bincount(cells, pulls.times, size).reshape(-1, machines)
        totals = np.bincount(cells, sign * pulls.payouts * pulls.times, size).reshape(-1, machines)
        means = np.divide(totals, counts, out=np.full(counts.shape, np.nan), where=counts > 0)
        ahead = (means > means[:, [best]]).all(axis=0) & (merits < merits[best])
        if ahead.any():
            return (
                f"{quoted(found.names[best])} has the best average, yet "
                f"{quoted(found.names[ahead.argmax()])} beats it for every value of "
                f"{quoted(column.name)}. If that was known before each pull, tick it "
                "under “Visitors differ by”, or give it as --visitor-column."
            )
    return ""


def _figures(means: Sequence[float]) -> str:
    return listed(map(readable, means))


def _met_all(kinds: Ints, chosen: Ints, machines: int) -> Bools:
    """Which kinds have a payout from every machine."""
    met: Bools = np.bincount(np.unique(kinds * machines + chosen) // machines) == machines
    return met


def _all_meet_all(traits: Sequence[Trait], places: Ints, pulls: Pulls, machines: int) -> bool:
    return bool(_met_all(sorted_rows(traits).kinds[places], pulls.machines, machines).all())


def _in_bands(
    traits: Sequence[Trait], places: Ints, pulls: Pulls, machines: int, reading: Reading
) -> tuple[list[Trait], tuple[str, ...]] | None:
    """The traits with their amounts in the finest even bands that work, and those cuts."""
    amounts = [t for t in traits if not t.values and len(np.unique(t.cells)) > FEW_VALUES]
    for bands in _BANDS if amounts and not reading.unmet_kinds else ():
        edges = {trait: found for trait in amounts if (found := even_edges(trait, bands))}
        changed = [banded(trait, edges[trait]) if trait in edges else trait for trait in traits]
        if _all_meet_all(changed, places, pulls, machines):
            return changed, tuple(cut_text(*each) for each in edges.items())
    return None


def _bands_note(cuts: Sequence[str]) -> str:
    if not cuts:
        return ""
    typed = " ".join(f'--cut "{cut}"' for cut in cuts)
    return (
        "Not every number met every machine, so the numbers are in bands with about as many rows "
        f"each. You can cut them elsewhere: these are {typed}."
    )


def _refuse_unmet(
    traits: Sequence[Trait],
    table: SortedRows,
    places: Ints,
    pulls: Pulls,
    names: Sequence[str],
    reading: Reading,
) -> NoReturn:
    kinds = table.kinds[places]
    met = _met_all(kinds, pulls.machines, len(names))
    kind, others = int(met.argmin()), int((~met).sum()) - 1
    machine = min({*range(len(names))} - {*pulls.machines[kinds == kind].tolist()})
    values = [len(np.unique(cells)) for cells in table.cells.T]
    finest = traits[int(np.argmax(values))]
    rest = [trait for trait in traits if trait is not finest]
    problem = (
        f"{quoted(kind_name(table.columns, table.cells[kind]))} never met {quoted(names[machine])}"
        ", so the table gives no mean for that."
    )
    if others:
        problem += f" Of its {len(table):,} kinds, {others + 1:,} missed a machine."
    answers, way_out = [], "Merge rare values in the file, or use fewer columns."
    if not finest.values and max(values) > 2:
        problem += f" Each of the {max(values):,} numbers in {quoted(finest.name)} makes a kind."
        cuts = [edges for bands in _BANDS if (edges := even_edges(finest, bands))]
        cuts = [
            edges
            for edges in cuts
            if _all_meet_all([*rest, banded(finest, edges)], places, pulls, len(names))
        ]
        answers += [cutting(finest, edges, reading) for edges in dict.fromkeys(map(tuple, cuts))]
        way_out = "Cut it into bands, or use fewer columns."
        if not cuts and not rest:
            way_out = (
                "Even its halves did not each meet every machine, so no fair test is possible."
            )
    if met.any():
        lost = f"{(~met[table.kinds]).sum():,} of {counted(len(table.kinds), 'row')}"
        skipping = replace(reading, unmet_kinds="skip")
        answers.append(Answer(f"Leave out such kinds: {lost}", skipping))
    raise DataProblem(f"{problem} {way_out}", *answers, *leaving_out(finest.column, reading))


def _thin_note(visitors: FoundKinds, names: Sequence[str]) -> str:
    counts: Floats = visitors.counts
    if not (thin := int((counts < _THIN).sum())):
        return ""
    kind, machine = divmod(int(counts.argmin()), len(names))
    return (
        f"The data is thin: {thin:,} of the {counts.size:,} means "
        f"{'rests' if thin == 1 else 'rest'} on fewer than {_THIN} payouts, and that of "
        f"{quoted(visitors.names[kind])} at {quoted(names[machine])} on {counts.min():.0f}. "
        "Luck in them counts as a real difference."
    )
