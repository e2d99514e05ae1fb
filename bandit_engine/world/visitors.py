"""A contextual bandit: each round someone walks up, and the best machine depends on who it is."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.arrays import Floats, read_only
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import LARGEST_FEATURE
from bandit_engine.base.parsing import parse_numbers
from bandit_engine.base.wording import counted, exact, quoted
from bandit_engine.knowledge.evidence import Features
from bandit_engine.world.calls import Call
from bandit_engine.world.keys import Description, Key, KeySet, list_from, number_from, reading_key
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
from bandit_engine.world.payouts import Payout, as_payout
from bandit_engine.world.segments import Segment
from bandit_engine.world.streams import Purpose, round_chances
from bandit_engine.world.world import World

VISITORS = Key("visitors", "Visitors", "Each kind's name, share and means", required=True, flag="")
_CELLS_A_SEGMENT = 200_000


@dataclass(frozen=True)
class VisitorKind:
    """One kind of visitor.

    Args:
        name: What the kind is called.
        share: How often it comes, relative to the other kinds.
        means: Each machine's true mean for it.
        features: What a linear policy sees of it. With none, the kinds are one-hot.

    >>> VisitorKind("Morning", 0.6, [0.8, 0.3]).means
    [0.8, 0.3]
    """

    name: str
    share: float
    means: Iterable[float]
    features: Iterable[float] = ()


class VisitorWorld(World, ABC):
    """A world in which each round draws a kind of visitor, who has means of their own."""

    @property
    @abstractmethod
    def shares(self) -> Floats:
        """Each kind's chance of coming in a round."""

    @property
    @abstractmethod
    def means_by_kind(self) -> Floats:
        """Shaped kinds × machines."""

    def segments(self, seed: int, runs: range, rounds: int) -> Iterator[Segment]:
        length = max(1, _CELLS_A_SEGMENT // (len(self) * len(runs)))
        limits_of_kinds = self.shares.cumsum()[:-1]
        for first in range(0, rounds, length):
            span = range(first, min(first + length, rounds))
            chances = round_chances(seed, Purpose.VISITORS, runs, span)
            kinds = limits_of_kinds.searchsorted(chances, side="right")
            means = np.ascontiguousarray(self.means_by_kind[kinds].transpose(0, 2, 1))
            yield Segment(len(span), means, self.payout.units, kinds)

    @property
    def lost_assumption(self) -> str:
        return "the means depend on the visitor"


@dataclass(frozen=True, init=False)
class VisitorMachines(VisitorWorld):
    """Machines whose true means depend on the kind of visitor, which is shown before each pull.

    Args:
        visitors: Each kind, as a `VisitorKind`.
        payout, names, batch, shape: As for `Machines`.

    >>> world = VisitorMachines([VisitorKind("Early", 1, [1, 0]), VisitorKind("Late", 3, [0, 1])])
    >>> world.shares.tolist()
    [0.25, 0.75]
    """

    key_sets = (
        KeySet(
            "Visitors",
            (VISITORS, BATCH, NAMES),
            about="Each round someone walks up, and the best machine depends on who it is.",
        ),
    )

    visitors: tuple[VisitorKind, ...]
    payout: Payout
    names: tuple[str, ...]
    batch: int

    def __init__(
        self,
        visitors: Iterable[VisitorKind],
        payout: Payout | str = "bernoulli",
        names: Iterable[str] = (),
        *,
        batch: int = 1,
        **shape: float,
    ) -> None:
        pays = as_payout(payout, **shape)
        kinds = _checked_kinds(checks.items(visitors, "The visitors"), pays)
        vars(self).update(
            visitors=kinds,
            payout=pays,
            names=checked_names(names, len(tuple(kinds[0].means))),
            batch=limits.BATCH.check(batch),
            features=_features_of(kinds),
            kind_names=tuple(kind.name for kind in kinds),
        )

    @classmethod
    def read(cls, description: Description, payout: Payout) -> Self:
        with reading_key(VISITORS.name):
            tables = list_from(description[VISITORS.name])
            kinds = [_kind_from(table, index, payout) for index, table in enumerate(tables)]
            unnamed = cls(kinds, payout)
        with reading_key(NAMES.name):
            names = names_from(description.get(NAMES.name, ()), len(unnamed))
            return cls(kinds, payout, names, batch=batch_from(description))

    def describe(self) -> dict[str, object]:
        kinds = {VISITORS.name: [_table_of(kind) for kind in self.visitors]}
        return self.payout.describe() | kinds | names_described(self) | batch_described(self)

    def as_call(self) -> Call:
        kinds = [Call("VisitorKind", *_table_of(kind).values()) for kind in self.visitors]
        named = self.payout.describe() | names_described(self) | batch_described(self)
        return Call("VisitorMachines", kinds, **named)

    @cached_property
    def shares(self) -> Floats:
        weights = np.array([kind.share for kind in self.visitors])
        return read_only(weights / weights.sum())

    @cached_property
    def means_by_kind(self) -> Floats:
        return read_only(np.array([kind.means for kind in self.visitors], np.float64))


def _checked_kinds(given: tuple[VisitorKind, ...], payout: Payout) -> tuple[VisitorKind, ...]:
    limits.VISITOR_KINDS.check(len(given))
    kinds = tuple(_checked_kind(kind, number, payout) for number, kind in enumerate(given, 1))
    first, seen = kinds[0], set()
    for kind in kinds:
        for noun, own, firsts in (
            ("mean", kind.means, first.means),
            ("feature", kind.features, first.features),
        ):
            if (count := len(tuple(own))) != (wanted := len(tuple(firsts))):
                raise InputError(
                    f"{quoted(kind.name)} has {counted(count, noun)}, and {quoted(first.name)} "
                    f"has {wanted}. Every kind needs the same number."
                )
        if kind.name.casefold() in seen:
            raise InputError(f"Two kinds are called {quoted(kind.name)}.")
        seen.add(kind.name.casefold())
    limits.VISITOR_FEATURES.check(len(tuple(first.features)) or len(kinds))
    return kinds


def _checked_kind(kind: VisitorKind, number: int, payout: Payout) -> VisitorKind:
    checks.instance(kind, VisitorKind, "A kind of visitor")
    [name] = checked_names([kind.name], 1)
    name, share = name or f"Kind {number}", checks.real(kind.share, "A share")
    if not 0 < share < math.inf:
        raise InputError(f"The share of {quoted(name)} must be above 0, not {exact(share)}.")
    features = tuple(checks.real(x, "A feature") for x in checks.items(kind.features, "features"))
    if not all(abs(x) <= LARGEST_FEATURE for x in features):
        raise InputError(f"The features of {quoted(name)} must be within ±{LARGEST_FEATURE:,.0f}.")
    means = checked_means(kind.means, payout)
    return replace(kind, name=name, share=share, means=means, features=features)


def _features_of(kinds: tuple[VisitorKind, ...]) -> Features:
    if kinds[0].features:
        return tuple(tuple(kind.features) for kind in kinds)
    return tuple(map(tuple, np.eye(len(kinds)).tolist()))


def _kind_from(table: object, index: int, payout: Payout) -> VisitorKind:
    place = f"{VISITORS.name}[{index}]"
    with reading_key(place):
        if not isinstance(table, Mapping) or not (
            {"share", "means"} <= table.keys() <= {"name", "share", "means", "features"}
        ):
            raise InputError("This must be a table of name, share, means and, if any, features.")
    with reading_key(f"{place}.share"):
        share = number_from(table["share"], math.inf)
    with reading_key(f"{place}.means"):
        means = means_from(table["means"], payout, f"{place}.means")
    with reading_key(f"{place}.features"):
        written = table.get("features", ())
        features = (
            parse_numbers(written)
            if isinstance(written, str)
            else [number_from(x, math.inf) for x in list_from(written)]
        )
    return VisitorKind(table.get("name", ""), share, means, features)


def _table_of(kind: VisitorKind) -> dict[str, object]:
    table: dict[str, object] = {"name": kind.name, "share": kind.share, "means": list(kind.means)}
    return table | ({"features": list(kind.features)} if kind.features else {})
