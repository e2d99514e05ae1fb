"""An adversarial bandit: the house guesses each pull, and that machine pays nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.world.adversary import Adversary, Guesser, Predict
from bandit_engine.world.calls import Call
from bandit_engine.world.keys import (
    BadKey,
    Description,
    Key,
    KeySet,
    reading_key,
    whole_number_from,
)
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
from bandit_engine.world.streams import Purpose, round_chances
from bandit_engine.world.world import AdaptiveWorld

KIND = "house.kind"
COUNT = Key("house.count", "Machines", "How many machines the house has", "2", metavar="N")
MEMORY = Key(
    "house.memory",
    "Pulls in a pattern",
    "How many of the last pulls the mind reader goes by",
    "2",
    metavar="N",
)
_USUAL_COUNT = _USUAL_MEMORY = 2
_TIE_BREAKERS_AT_A_TIME = 8_000


class HouseKind(StrEnum):
    MIND_READER = "mind_reader"
    TWIN = "twin"


@dataclass(frozen=True, init=False)
class House(AdaptiveWorld):
    """Machines whose house guesses each pull. The guessed one pays 0, and the others 1.

    Args:
        kind: "mind_reader" guesses what has most often followed the player's last pulls. "twin"
            asks a copy of the player's policy, which has dice of its own.
        count: The number of machines.
        memory: How many of the last pulls the mind reader goes by: 2 unless given.
        names, batch: As for `Machines`. The house sees each pull at once, even with batches.

    >>> House("mind_reader", count=3).memory
    2
    """

    key_sets = (
        KeySet(
            "The mind reader",
            (COUNT, MEMORY, BATCH, NAMES),
            {KIND: HouseKind.MIND_READER.value},
            about="The house guesses each pull from your habits, and that machine pays nothing. "
            "Can you be unpredictable?",
            rounds=100,
            sets_payouts=True,
        ),
        KeySet(
            "The twin",
            (COUNT, BATCH, NAMES),
            {KIND: HouseKind.TWIN.value},
            about="The house runs a copy of each agent, and the machine that the copy pulls pays "
            "nothing. Only an agent's own dice can save it.",
            rounds=200,
            watch_only=True,
            sets_payouts=True,
        ),
    )

    kind: HouseKind
    memory: int | None  # None for the twin.
    payout: Payout
    names: tuple[str, ...]
    batch: int

    def __init__(
        self,
        kind: HouseKind | str = HouseKind.MIND_READER,
        count: int = _USUAL_COUNT,
        memory: int | None = None,
        names: Iterable[str] = (),
        *,
        batch: int = 1,
    ) -> None:
        kind, count = checks.member(HouseKind, kind), limits.HOUSE_MACHINES.check(count)
        if kind is HouseKind.MIND_READER:
            memory = _memory_limit(count).check(_USUAL_MEMORY if memory is None else memory)
        elif memory is not None:
            raise InputError("Only the mind reader has a memory. The twin copies the policy.")
        vars(self).update(
            kind=kind,
            memory=memory,
            payout=as_payout("bernoulli"),
            names=checked_names(names, count),
            batch=limits.BATCH.check(batch),
        )

    @classmethod
    def read(cls, description: Description, payout: Payout) -> Self:
        count = limits.HOUSE_MACHINES.check(house_count_from(description, payout))
        kind, memory = str(description[KIND]), description.get(MEMORY.name)
        with reading_key(MEMORY.name):
            memory = cls(kind, count, None if memory is None else whole_number_from(memory)).memory
        with reading_key(NAMES.name):
            names = names_from(description.get(NAMES.name, ()), count)
            return cls(kind, count, memory, names, batch=batch_from(description))

    def describe(self) -> dict[str, object]:
        own: dict[str, object] = {KIND: self.kind.value, COUNT.name: len(self)}
        if self.memory is not None:
            own[MEMORY.name] = self.memory
        return own | names_described(self) | batch_described(self)

    def as_call(self) -> Call:
        memory = {} if self.memory is None else {"memory": self.memory}
        named = memory | names_described(self) | batch_described(self)
        return Call("House", self.kind.value, len(self), **named)

    def adversary(self, seed: int, runs: range) -> Adversary:
        if self.memory is None:
            return Twin(len(self))
        return MindReader(len(self), self.memory, seed, runs)

    @property
    def guesser(self) -> Guesser:
        return Guesser(self.kind.replace("_", " "), self.memory)

    @property
    def copies_player(self) -> bool:
        return self.kind is HouseKind.TWIN

    @property
    def heading(self) -> str:
        house = "a twin" if self.memory is None else f"a mind reader with memory {self.memory}"
        return f"{len(self)} machines rigged by {house}"

    @property
    def usual_policies(self) -> tuple[str, ...]:
        return "ucb", "thompson", "exp3"


class Twin(Adversary):
    """Guesses what a copy of the player's policy chooses."""

    def __init__(self, count: int) -> None:
        self._payouts_by_guess = 1 - np.eye(count)

    def payouts(self, t: int, predict: Predict) -> Floats:
        return self._payouts_by_guess.take(predict(), axis=1)

    def observe(self, choices: Ints) -> None:
        """The copy shares the player's evidence, so there is nothing to note."""


class MindReader(Adversary):
    """Guesses the machine that has most often followed the player's last `memory` pulls."""

    def __init__(self, count: int, memory: int, seed: int, runs: range) -> None:
        self._count, self._memory, self._seed, self._runs = count, memory, seed, runs
        self._payouts_by_guess = 1 - np.eye(count)
        self._pattern_count = count**memory
        # How often each machine followed each pattern, with a column for each pattern in each run.
        self._followed = np.zeros((count, len(runs) * self._pattern_count), np.int32)
        self._first_columns = np.arange(len(runs)) * self._pattern_count
        self._patterns = np.zeros(len(runs), np.intp)  # The last pulls, as digits in base `count`.
        self._columns, self._pulls = self._first_columns, 0
        self._tie_breakers: Floats = np.empty(0)
        self._page_length = max(1, _TIE_BREAKERS_AT_A_TIME // (count * len(runs)))

    def payouts(self, t: int, predict: Predict) -> Floats:
        count, line = self._count, (t - 1) % self._page_length
        if line == 0:
            rows = range((t - 1) * count, (t - 1 + self._page_length) * count)
            chances = round_chances(self._seed, Purpose.ADVERSARY, self._runs, rows)
            self._tie_breakers = chances.reshape(self._page_length, count, -1)
        # A number between 0 and 1 decides among equal counts, and nowhere else.
        scores = self._followed.take(self._columns, axis=1) + self._tie_breakers[line]
        guesses: Ints = scores.argmax(axis=0)
        return self._payouts_by_guess.take(guesses, axis=1)

    def observe(self, choices: Ints) -> None:
        if self._pulls >= self._memory:
            self._followed[choices, self._columns] += 1
        self._pulls += 1
        self._patterns = (self._patterns * self._count + choices) % self._pattern_count
        self._columns = self._first_columns + self._patterns


def house_count_from(description: Description, payout: Payout) -> int:
    """The number of machines of any house. Payouts other than 0 and 1 are refused."""
    if not payout.binary:
        raise BadKey("payout", f"A house pays 0 or 1, so its payouts are not {payout.title}.")
    return whole_number_from(description.get(COUNT.name, _USUAL_COUNT))


def _memory_limit(count: int) -> limits.Limit:
    """The mind reader counts each machine after each pattern, in every run at once."""
    most = 0
    while count ** (most + 2) <= limits.MOST_HOUSE_COUNTS:
        most += 1
    return limits.Limit(0, most, f"With {count} machines, the mind reader's memory is {{}} pulls")
