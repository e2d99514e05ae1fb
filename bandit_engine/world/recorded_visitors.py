"""Visitors from a table: they come as often as their rows do, and are paid as was recorded."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.arrays import Floats, Ints, read_only
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import quoted
from bandit_engine.data.kinds import FoundKinds, VisitorColumn
from bandit_engine.data.machines import MOST_PAYOUTS
from bandit_engine.data.visitors import MOST_KIND_CELLS
from bandit_engine.knowledge.evidence import Features
from bandit_engine.knowledge.feature_rows import FeatureRows
from bandit_engine.knowledge.words import Words
from bandit_engine.world import data_keys as keys
from bandit_engine.world.keys import BadKey, Description, list_from, reading_key, whole_number_from
from bandit_engine.world.machines import (
    NAMES,
    batch_described,
    batch_from,
    checked_names,
    names_described,
    names_from,
)
from bandit_engine.world.packing import FLOAT, packed_text, unpacked_numbers
from bandit_engine.world.payouts import Payout
from bandit_engine.world.visitors import VisitorWorld

NO_REPLAY = (
    "Visitors cannot be replayed. A replay is scored against the best single machine, and here "
    "the best depends on the visitor, so each round draws one from the table."
)
_DAMAGED = "The visitors are damaged, or do not fit their columns and counts."
_MOST_KINDS_LEARNED_APART = 50


@dataclass(frozen=True, init=False)
class RecordedVisitors(VisitorWorld):
    """The world that `RecordedMachines.from_table` makes of a table with visitors.

    It is held as one run of bytes, so ten thousand kinds are quick to hash, compare and pickle.
    """

    payout: Payout
    names: tuple[str, ...]
    batch: int
    words: Words
    source: str
    label: str
    columns: tuple[VisitorColumn, ...]
    kind_count: int
    packed: bytes = field(repr=False)  # The arrays of `FoundKinds`, one after another.

    def __init__(
        self,
        kinds: FoundKinds,
        names: Iterable[str],
        *,
        unit: str = "",
        better: str = "higher",
        source: str = "",
        batch: int = 1,
    ) -> None:
        payout = keys.payout_of(kinds.payouts, unit, better)
        source, label = keys.short_text(source, "source"), keys.short_text(kinds.label, "label")
        words = keys.words_of(payout, source)
        if label:
            credit = f"The right machine is under {quoted(label)} in {source or 'the data'}."
            words = replace(words, credit=credit)
        arrays = kinds.cells.T, kinds.rows, kinds.counts, kinds.means, kinds.payouts
        vars(self).update(
            payout=payout,
            names=checked_names(names, kinds.means.shape[1]),
            batch=limits.BATCH.check(batch),
            words=words,
            source=source,
            label=label,
            columns=kinds.columns,
            kind_count=len(kinds),
            packed=b"".join(array.astype(FLOAT).tobytes() for array in arrays),
        )

    @classmethod
    def read(cls, description: Description, payout: Payout) -> Self:
        for key, problem in (
            (keys.REPLAY, NO_REPLAY),
            (keys.STORY, "This does not go with data.visitors."),
            (keys.RATES, "This does not go with data.visitors."),
        ):
            if description.get(key.name):
                raise BadKey(key.name, problem)
        for key in (keys.COLUMNS, keys.KINDS, keys.PACKED):
            if key.name not in description:
                raise BadKey(key.name, "This field is missing.")
        machines = limits.SIMULATION_MACHINES.check(len(list_from(description[keys.COUNTS.name])))
        with reading_key(keys.COLUMNS.name):
            columns = tuple(map(_column_from, list_from(description[keys.COLUMNS.name])))
        with reading_key(keys.KINDS.name):
            count = limits.VISITOR_KINDS.check(whole_number_from(description[keys.KINDS.name]))
        with reading_key(keys.PACKED.name):
            text = str(description[keys.PACKED.name])
            numbers = unpacked_numbers(text, 4 * MOST_KIND_CELLS + MOST_PAYOUTS)
            kinds = _checked(_kinds_in(numbers, columns, count, machines))
        with reading_key(NAMES.name):
            names = checked_names(names_from(description.get(NAMES.name, ()), machines), machines)
        world = cls(
            replace(kinds, label=str(description.get(keys.LABEL.name, ""))),
            names,
            unit=str(description.get(keys.UNIT.name, "")),
            better=str(description.get(keys.BETTER.name, "higher")),
            source=str(description.get(keys.SOURCE.name, "")),
            batch=batch_from(description),
        )
        if "\n" not in text:
            vars(world)["_as_text"] = text  # Describing it then packs nothing anew.
        return world

    def describe(self) -> dict[str, object]:
        description: dict[str, object] = {
            keys.SOURCE.name: self.source,
            keys.UNIT.name: self.payout.units.name,
            keys.BETTER.name: "lower" if self.lower_is_better else None,
            keys.COUNTS.name: list(self.data_counts),
            keys.LABEL.name: self.label,
            keys.KINDS.name: self.kind_count,
            keys.COLUMNS.name: [[column.name, *column.values] for column in self.columns],
            keys.PACKED.name: self._as_text,
        }
        given = {name: value for name, value in description.items() if value}
        return names_described(self) | batch_described(self) | given

    def pay(
        self, machines: Ints, means: Floats, chances: Floats, visitors: Ints | None = None
    ) -> Floats:
        if self.payout.binary:
            return self.payout.quantile(means, chances)
        starts, counts = self._cells
        rows = (chances * counts[visitors, machines]).astype(np.intp)
        payouts: Floats = self._kinds.payouts[starts[visitors, machines] + rows]
        return payouts

    @cached_property
    def shares(self) -> Floats:
        return read_only(self._kinds.shares)

    @cached_property
    def means_by_kind(self) -> Floats:
        # Equal averages of different payouts can differ by rounding.
        means, units = self._kinds.means, self.payout.units
        best = units.merit(units.merit(means).max(axis=1, keepdims=True))
        return read_only(np.where(abs(means - best) <= units.rounding, best, means))

    # These three are plain attributes of other worlds. Here they are made on first use.

    @cached_property
    def features(self) -> Features:  # type: ignore[override]
        return FeatureRows(self._kinds.features)

    @cached_property
    def feature_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return self._kinds.feature_names

    @cached_property
    def kind_names(self) -> tuple[str, ...]:  # type: ignore[override]
        return self._kinds.names

    @property
    def usual_policies(self) -> tuple[str, ...]:
        if self.kind_count > _MOST_KINDS_LEARNED_APART:
            return "linucb", "thompson"
        return "linucb", "thompson_by_kind", "thompson"

    @cached_property
    def data_counts(self) -> tuple[int, ...]:
        return tuple(map(int, self._kinds.counts.sum(axis=0)))

    @property
    def data_bytes(self) -> bytes:
        return self.packed

    def __getstate__(self) -> dict[str, object]:
        """The fields without the cached values, which would treble what a worker is sent."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def _kinds(self) -> FoundKinds:
        return _kinds_in(
            np.frombuffer(self.packed, FLOAT), self.columns, self.kind_count, len(self)
        )

    @cached_property
    def _cells(self) -> tuple[Ints, Ints]:
        """Where each kind's payouts at each machine start, and how many they are."""
        counts = self._kinds.counts.astype(np.intp)
        return counts.cumsum().reshape(counts.shape) - counts, counts

    @cached_property
    def _as_text(self) -> str:
        return packed_text(np.frombuffer(self.packed, FLOAT))


def _column_from(written: object) -> VisitorColumn:
    texts = [checks.instance(text, str, "A name") for text in list_from(written)]
    if not texts or len(set(texts[1:])) < len(texts) - 1:
        raise InputError("Each column is a list of its name and then of its different values.")
    return VisitorColumn(texts[0], tuple(texts[1:]))


def _kinds_in(
    numbers: Floats, columns: tuple[VisitorColumn, ...], kinds: int, machines: int
) -> FoundKinds:
    ends = kinds * np.cumsum([len(columns), 1, machines, machines])
    if len(numbers) < ends[-1] or not columns:
        raise InputError(_DAMAGED)
    cells, rows, counts, means, payouts = np.split(numbers, ends)
    by_machine = counts.reshape(kinds, -1), means.reshape(kinds, -1)
    return FoundKinds(columns, cells.reshape(-1, kinds).T, rows, *by_machine, payouts)


def _checked(kinds: FoundKinds) -> FoundKinds:
    """The kinds of a file, unless no table could have given them."""
    sound = all(
        ((a >= 1) & (a < 1e19) & (a == a.round())).all() for a in (kinds.rows, kinds.counts)
    )
    features = 1
    for column, cells in zip(kinds.columns, kinds.cells.T, strict=True):
        features += column.feature_count(cells)
        if column.values:
            sound &= bool(np.isin(cells, range(len(column.values))).all())
        else:
            sound &= not (abs(cells) > limits.LARGEST_FEATURE).any()
    sound &= limits.VISITOR_FEATURES.check(features) * len(kinds) <= MOST_KIND_CELLS
    if not len(kinds.payouts):
        sound &= bool(((kinds.means >= 0) & (kinds.means <= 1)).all())
    elif sound := sound and len(kinds.payouts) == kinds.counts.sum():
        keys.check_sizes(kinds.payouts)
        counts = kinds.counts.ravel().astype(np.intp)
        averages = np.add.reduceat(kinds.payouts, counts.cumsum() - counts) / counts
        rounding = 1e-9 * abs(kinds.payouts).max()
        sound = np.allclose(averages, kinds.means.ravel(), rtol=0, atol=rounding)
    if not sound:
        raise InputError(_DAMAGED)
    return kinds
