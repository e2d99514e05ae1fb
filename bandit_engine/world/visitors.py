"""A contextual bandit: each round someone walks up, and the best machine depends on who it is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.arrays import Floats, read_only
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, quoted
from bandit_engine.knowledge.evidence import Features
from bandit_engine.knowledge.words import ARCADE, VISITOR_STORIES, Words
from bandit_engine.world.calls import Call
from bandit_engine.world.keys import Description, Key, KeySet, reading_key
from bandit_engine.world.machines import (
    BATCH,
    NAMES,
    batch_described,
    batch_from,
    checked_names,
    names_described,
    names_from,
)
from bandit_engine.world.payouts import Payout, as_payout
from bandit_engine.world.segments import Segment
from bandit_engine.world.streams import Purpose, round_chances
from bandit_engine.world.visitor_kinds import (
    VISITORS,
    VisitorKind,
    checked_kinds,
    kinds_from,
    table_of,
)
from bandit_engine.world.visitor_summary import VisitorSummary
from bandit_engine.world.world import World

STORY = Key(
    "visitor_story", "Story", f"Whose words and pictures: {listed(VISITOR_STORIES, 'or')}", flag=""
)
_CELLS_A_SEGMENT = 200_000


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

    @cached_property
    def visitor_summary(self) -> VisitorSummary:
        return VisitorSummary.of(self.shares, self.means_by_kind, self.payout.units)

    @property
    def lost_assumption(self) -> str:
        if len(self.features) == 1:
            return "the means are those of a kind of visitor"
        return "the means depend on the visitor"


@dataclass(frozen=True, init=False)
class VisitorMachines(VisitorWorld):
    """Machines whose true means depend on the kind of visitor, which is shown before each pull.

    Args:
        visitors: Each kind, as a `VisitorKind`.
        payout, names, batch, shape: As for `Machines`.
        story: The words and pictures to use in place of a casino's: "readers" or "mushrooms".

    >>> world = VisitorMachines([VisitorKind("Early", 1, [1, 0]), VisitorKind("Late", 3, [0, 1])])
    >>> world.shares.tolist()
    [0.25, 0.75]
    """

    key_sets = (
        KeySet(
            "Visitors",
            (VISITORS, STORY, BATCH, NAMES),
            about="Each round someone walks up, and the best machine depends on who it is.",
            rounds=300,
        ),
    )

    visitors: tuple[VisitorKind, ...]
    payout: Payout
    names: tuple[str, ...]
    batch: int
    words: Words

    def __init__(
        self,
        visitors: Iterable[VisitorKind],
        payout: Payout | str = "bernoulli",
        names: Iterable[str] = (),
        *,
        batch: int = 1,
        story: str = "",
        **shape: float,
    ) -> None:
        pays = as_payout(payout, **shape)
        kinds = checked_kinds(visitors, pays)
        vars(self).update(
            visitors=kinds,
            payout=pays,
            names=checked_names(names, len(tuple(kinds[0].means))),
            batch=limits.BATCH.check(batch),
            words=_words_of(story, pays),
            features=_features_of(kinds),
            kind_names=tuple(kind.name for kind in kinds),
        )

    @classmethod
    def read(cls, description: Description, payout: Payout) -> Self:
        with reading_key(VISITORS.name):
            kinds = kinds_from(description[VISITORS.name], payout)
            world = cls(kinds, payout, batch=batch_from(description))
        with reading_key(NAMES.name):
            names = names_from(description.get(NAMES.name, ()), len(world))
            vars(world)["names"] = checked_names(names, len(world))
        with reading_key(STORY.name):
            vars(world)["words"] = _words_of(str(description.get(STORY.name, "")), payout)
        return world

    def __hash__(self) -> int:
        # The Lab looks its jobs up on every redraw, and there may be thousands of kinds.
        return hash((self.visitors[:50], self.payout, self.names, self.batch))

    def describe(self) -> dict[str, object]:
        kinds = {VISITORS.name: [table_of(kind) for kind in self.visitors]}
        told = {STORY.name: self.words.story} if self.words.story else {}
        return self.payout.describe() | kinds | told | names_described(self) | batch_described(self)

    def as_call(self) -> Call:
        kinds = [Call("VisitorKind", *table_of(kind).values()) for kind in self.visitors]
        named = self.payout.describe() | names_described(self) | batch_described(self)
        told = {"story": self.words.story} if self.words.story else {}
        return Call("VisitorMachines", kinds, **named, **told)

    @property
    def usual_policies(self) -> tuple[str, ...]:
        return "linucb", "thompson"  # One that sees the visitor, and the best that is blind.

    @cached_property
    def shares(self) -> Floats:
        weights = np.array([kind.share for kind in self.visitors])
        weights /= weights.max()  # Or their sum could overflow.
        return read_only(weights / weights.sum())

    @cached_property
    def means_by_kind(self) -> Floats:
        return read_only(np.array([kind.means for kind in self.visitors], np.float64))


def _words_of(story: str, payout: Payout) -> Words:
    if not (name := checks.instance(story, str, "A story").strip().lower()):
        return ARCADE
    if name not in VISITOR_STORIES:
        raise InputError(f"{quoted(story)} is not {listed(VISITOR_STORIES, 'or')}.")
    if not payout.binary:
        raise InputError("A story needs payouts of 0 or 1.")
    return VISITOR_STORIES[name]


def _features_of(kinds: tuple[VisitorKind, ...]) -> Features:
    if kinds[0].features:
        return tuple(tuple(kind.features) for kind in kinds)
    return tuple(map(tuple, np.eye(len(kinds)).tolist()))
