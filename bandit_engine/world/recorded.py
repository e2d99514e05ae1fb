"""Machines that pay what somebody recorded: drawn with replacement, or replayed row by row."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.data import DataTable
from bandit_engine.data.machines import MOST_PAYOUTS
from bandit_engine.knowledge.words import Words
from bandit_engine.world.calls import Call
from bandit_engine.world.data_keys import (
    BETTER,
    COLUMNS,
    COUNTS,
    KINDS,
    LABEL,
    PACKED,
    RATES,
    REPLAY,
    SOURCE,
    STORY,
    UNIT,
    check_sizes,
    is_lower,
    payout_of,
    short_text,
    words_of,
)
from bandit_engine.world.goals import WIN_THE_MOST
from bandit_engine.world.keys import (
    BadKey,
    Description,
    KeySet,
    list_from,
    reading_key,
    whole_number_from,
)
from bandit_engine.world.machines import (
    BATCH,
    NAMES,
    batch_described,
    batch_from,
    checked_means,
    checked_names,
    means_from,
    names_described,
    names_from,
)
from bandit_engine.world.packing import FLOAT, packed_text, unpacked_numbers
from bandit_engine.world.payouts import Payout
from bandit_engine.world.payouts.bernoulli import Bernoulli, Failures
from bandit_engine.world.recorded_visitors import NO_REPLAY, RecordedVisitors
from bandit_engine.world.regret import hindsight_regret_limits
from bandit_engine.world.segments import Segment, fixed_segment
from bandit_engine.world.world import World

_COUNT = Limit(1, 10**15, "A machine has {} recorded payouts")
_VISITOR_KEYS = COLUMNS, KINDS, LABEL
_DATA_KEYS = COUNTS, RATES, PACKED, UNIT, BETTER, SOURCE, STORY, *_VISITOR_KEYS


@dataclass(frozen=True, init=False)
class RecordedMachines(World):
    """Machines that pay values from real data.

    Args:
        payouts: A list for each machine, whose average is that machine's true mean.
        names, batch: As for `Machines`.
        unit: What the payouts are measured in.
        better: Whether "higher" or "lower" payouts are better.
        source: Where the data come from.
        replay: Pay row t in round t, not a random row. Regret is then in hindsight.

    >>> RecordedMachines([[210, 250], [305, 240]], ["oats", "rye"], unit="grams").means
    (230.0, 272.5)
    """

    key_sets = (
        KeySet(
            "Your own data",
            (*_DATA_KEYS, REPLAY, BATCH, NAMES),
        ),
    )

    counts: tuple[int, ...]
    means: tuple[float, ...]
    payout: Payout
    names: tuple[str, ...]
    source: str
    replay: bool
    batch: int
    words: Words
    packed: bytes = field(repr=False)  # Machine by machine. Empty if only rates are known.
    goal: str = field(default=WIN_THE_MOST, repr=False)

    def __init__(
        self,
        payouts: Iterable[Iterable[float]],
        names: Iterable[str] = (),
        *,
        unit: str = "",
        better: str = "higher",
        source: str = "",
        replay: bool = False,
        batch: int = 1,
    ) -> None:
        columns = [_checked_column(column) for column in checks.items(payouts, "payouts")]
        limits.SIMULATION_MACHINES.check(len(columns))
        values = np.concatenate(columns)
        if len(values) > MOST_PAYOUTS:
            raise InputError(f"The machines hold at most {MOST_PAYOUTS:,} payouts in all.")
        if checks.switch(replay, "replay") and len(set(map(len, columns))) > 1:
            raise InputError("A replay needs a payout for every machine in every row.")
        payout = payout_of(values, unit, better)
        means = tuple(math.fsum(column.data) / len(column) for column in columns)
        self._fill(tuple(map(len, columns)), means, names, source, batch)
        # Wins and losses take an eighth of the room, in every task that is sent to a worker.
        packed = values.astype(np.uint8 if payout.binary else FLOAT).tobytes()
        words = words_of(payout, self.source, replay=replay)
        vars(self).update(payout=payout, replay=bool(replay), packed=packed, words=words)

    @classmethod
    def from_rates(
        cls,
        means: Iterable[float],
        counts: Iterable[int],
        names: Iterable[str] = (),
        *,
        better: str = "higher",
        source: str = "",
        batch: int = 1,
        story: str = "",
    ) -> "RecordedMachines":
        """Machines that pay 0 or 1, from a summary of the data.

        Args:
            means, counts: Each machine's rate of 1s, and its number of trials.
            names, better, source, batch: As for `RecordedMachines`.
            story: The vocabulary to use in place of a casino's, such as "headlines".

        >>> RecordedMachines.from_rates([0.25, 0.5], counts=[40, 60]).means
        (0.25, 0.5)
        """
        world, rates = cls.__new__(cls), checked_means(means, Bernoulli())
        sizes = tuple(map(_COUNT.check, checks.items(counts, "counts")))
        if len(sizes) != len(rates):
            raise InputError("Give one count for each mean.")
        world._fill(sizes, rates, names, source, batch)
        payout = Failures() if is_lower(better) else Bernoulli()
        words = words_of(payout, world.source, story)
        vars(world).update(payout=payout, replay=False, packed=b"", words=words)
        return world

    @classmethod
    def from_table(
        cls, table: DataTable, *, source: str = "", replay: bool = False, batch: int = 1
    ) -> "RecordedMachines | RecordedVisitors":
        r"""The machines of a `table` that `read_data` returned, with its visitors if it has any.

        `source`, `replay` and `batch` are as for `RecordedMachines`.

        >>> from pathlib import Path
        >>> from bandit_engine import read_data
        >>> rows = ["diet,grams", "oats,210", "rye,305", "oats,250", "rye,240"]
        >>> _ = Path("yields.csv").write_text("\n".join(rows), "utf-8")
        >>> RecordedMachines.from_table(read_data("yields.csv")).means
        (230.0, 272.5)
        """
        if replay and not table.replayable:
            needs = "A replay needs a column for each machine, with no empty cell."
            raise InputError(NO_REPLAY if table.visitors else needs)
        common: dict[str, Any] = {"better": table.better, "source": source, "batch": batch}
        if table.visitors:
            return RecordedVisitors(table.visitors, table.names, unit=table.unit, **common)
        if table.payouts is None:
            return cls.from_rates(table.means, table.counts, table.names, **common)
        return cls(table.payouts, table.names, unit=table.unit, replay=replay, **common)

    @classmethod
    def read(cls, description: Description, payout: Payout) -> World:
        if "payout" in description:
            raise BadKey("payout", "Recorded machines pay what was recorded.")
        if any(key.name in description for key in _VISITOR_KEYS):
            return RecordedVisitors.read(description, payout)
        counts = [_COUNT.check(whole_number_from(n)) for n in list_from(description[COUNTS.name])]
        with reading_key(NAMES.name):
            names = checked_names(
                names_from(description.get(NAMES.name, ()), len(counts)), len(counts)
            )
        with reading_key(REPLAY.name):
            replay = checks.switch(description.get(REPLAY.name, False), "This")
        common: dict[str, Any] = {
            "better": str(description.get(BETTER.name, "higher")),
            "source": str(description.get(SOURCE.name, "")),
            "batch": batch_from(description),
        }
        story = str(description.get(STORY.name, ""))
        if PACKED.name in description:
            if story:
                raise BadKey(STORY.name, "A story is told from means, not from payouts.")
            with reading_key(PACKED.name):
                columns = _unpacked(text := str(description[PACKED.name]), counts)
            unit = str(description.get(UNIT.name, ""))
            world = cls(columns, names, unit=unit, replay=replay, **common)
            if "\n" not in text:
                vars(world)["_as_text"] = text  # Describing it then packs nothing anew.
            return world
        if replay:
            raise BadKey(REPLAY.name, "A table of counts has no rows to replay.")
        with reading_key(RATES.name):
            means = means_from(description.get(RATES.name, ()), payout, RATES.name)
        return cls.from_rates(means, counts, names, story=story, **common)

    def describe(self) -> dict[str, object]:
        description: dict[str, object] = {
            NAMES.name: list(self.names) if any(self.names) else None,
            BATCH.name: self.batch if self.batch > 1 else None,
            REPLAY.name: self.replay,
            SOURCE.name: self.source,
            STORY.name: self.words.story,
            UNIT.name: self.payout.units.name,
            BETTER.name: "lower" if self.lower_is_better else None,
            COUNTS.name: list(self.counts),
            RATES.name: None if self.packed else list(self.means),
            PACKED.name: self._as_text if self.packed else None,
        }
        return {name: value for name, value in description.items() if value} | self.goal_described()

    def as_call(self) -> Call | None:
        if self.packed:  # Too many payouts to read in a script.
            return None
        better = {"better": "lower"} if self.lower_is_better else {}
        named = names_described(self) | better | batch_described(self)
        return Call("RecordedMachines.from_rates", list(self.means), list(self.counts), **named)

    def segments(self, seed: int, runs: range, rounds: int) -> Iterator[Segment]:
        segment = fixed_segment(self.means_over(rounds), self.payout.units, len(runs), rounds)
        yield replace(segment, payouts=self._rows(rounds)[..., None]) if self.replay else segment

    def pay(
        self, machines: Ints, means: Floats, chances: Floats, visitors: Ints | None = None
    ) -> Floats:
        if self.payout.binary:
            return self.payout.quantile(means, chances)
        values, starts, counts = self._columns
        rows = (chances * counts[machines]).astype(np.intp)
        payouts: Floats = values[starts[machines] + rows].astype(np.float64)
        return payouts

    @property
    def data_counts(self) -> tuple[int, ...]:
        return self.counts

    @property
    def data_bytes(self) -> bytes:
        return self.packed

    @property
    def fixed_means(self) -> tuple[float, ...]:
        return self.means

    def means_over(self, rounds: int) -> tuple[float, ...]:
        if not self.replay or rounds == self.most_rounds:
            return self.means
        return tuple(self._columns[0].reshape(len(self), -1)[:, :rounds].mean(axis=1).tolist())

    def hindsight_limits(self, rounds: Ints) -> tuple[Floats, Floats]:
        least, most = self._limits
        return least[rounds - 1], most[rounds - 1]

    @property
    def most_rounds(self) -> int | None:
        return self.counts[0] if self.replay else None

    @property
    def lost_assumption(self) -> str:
        return "replayed rows are not independent draws" if self.replay else super().lost_assumption

    def with_gap(self, gap: float) -> World:
        raise InputError("Recorded machines have the gaps that their data gives them.")

    def __getstate__(self) -> dict[str, object]:
        """The fields without the cached values, which would double what a worker is sent."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def _fill(
        self,
        counts: tuple[int, ...],
        means: tuple[float, ...],
        names: Iterable[str],
        source: str,
        batch: int,
    ) -> None:
        vars(self).update(
            counts=counts,
            means=means,
            names=checked_names(names, len(counts)),
            source=short_text(source, "source"),
            batch=limits.BATCH.check(batch),
        )

    def _rows(self, rounds: int) -> Floats:
        """A replay's first rows, shaped rounds × machines."""
        columns = self._columns[0].reshape(len(self), -1)
        return np.ascontiguousarray(columns[:, :rounds].T, np.float64)

    @cached_property
    def _columns(self) -> tuple[Any, Ints, Ints]:
        """All the payouts, and where each machine's start and how many they are."""
        counts = np.array(self.counts)
        values = np.frombuffer(self.packed, np.uint8 if self.payout.binary else FLOAT)
        return values, counts.cumsum() - counts, counts

    @cached_property
    def _limits(self) -> tuple[Floats, Floats]:
        return hindsight_regret_limits(self.payout.units.merit(self._rows(self.counts[0])))

    @cached_property
    def _as_text(self) -> str:
        return packed_text(self._columns[0])


def _checked_column(column: Iterable[float]) -> Floats:
    try:
        values = np.array(column, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise checks.refusal("A machine's payouts", "a list of numbers", column) from None
    if values.ndim != 1 or not len(values):
        raise checks.refusal("A machine's payouts", "a list of one or more numbers", column)
    check_sizes(values)
    return values


def _unpacked(text: str, counts: list[int]) -> list[Floats]:
    numbers = unpacked_numbers(text, min(sum(counts), MOST_PAYOUTS))
    if len(numbers) != sum(counts):
        raise InputError("The payouts are damaged, or do not fit the counts.")
    return np.split(numbers, np.cumsum(counts)[:-1])
