"""Machines whose means change at given rounds, or drift a little after every round."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeGuard

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.wording import counted, exact
from bandit_engine.world import drift as drifting
from bandit_engine.world.calls import Call
from bandit_engine.world.keys import (
    Description,
    Key,
    KeySet,
    number_from,
    reading_key,
    whole_number_from,
)
from bandit_engine.world.machines import (
    BATCH,
    MEANS,
    NAMES,
    Machines,
    batch_described,
    checked_means,
    means_from,
    names_described,
)
from bandit_engine.world.payouts import Payout
from bandit_engine.world.segments import Segment
from bandit_engine.world.streams import Purpose, machine_streams
from bandit_engine.world.world import World

Means = tuple[float, ...]

CHANGES = Key(
    "changes",
    "Changes",
    "From that round on, the machines have these means. Give it for each change",
    "150: 0.7 0.5 0.3",
    flag="change",
    metavar=("ROUND MEAN", "MEAN"),
    is_repeated=True,
)
DRIFT = Key(
    "drift", "Drift", "After each round, every mean takes a normal step with this SD", metavar="SD"
)
MOST_CHANGES = 1_000
_CHANGE_ROUND = Limit(1, limits.SIMULATION_ROUNDS.most, "A change comes in a round from {}")
_ROUND_AND_COLON = re.compile(r"([^\s;:]+)\s*:")


@dataclass(frozen=True, init=False)
class ChangingMachines(World):
    """Machines whose true means jump at given rounds, drift at random, or both.

    Args:
        means, payout, names, batch, shape: As for `Machines`.
        changes: By round, the means from that round on. Any drift goes on from them.
        drift: The standard deviation of each mean's random step in a round.

    >>> from bandit_engine import new_game
    >>> game = new_game(ChangingMachines([0.3, 0.7], changes={5: [0.7, 0.3]}), ["ucb"], seed=1)
    >>> game.seek(10)
    >>> game.snapshot(reveal=True).truth.means.tolist()
    [0.7, 0.3]
    """

    key_sets = (
        KeySet(
            "Changing means",
            (MEANS, CHANGES, DRIFT, BATCH, NAMES),
            about="The machines change in mid-game, so old results can mislead.",
        ),
    )

    means: Means
    changes: tuple[tuple[int, Means], ...]
    drift: float
    payout: Payout
    names: tuple[str, ...]
    batch: int

    def __init__(
        self,
        means: Iterable[float],
        payout: Payout | str = "bernoulli",
        names: Iterable[str] = (),
        *,
        changes: Mapping[int, Iterable[float]] | None = None,
        drift: float = 0,
        batch: int = 1,
        **shape: float,
    ) -> None:
        first = Machines(means, payout, names, batch=batch, **shape)
        if not isinstance(changes := {} if changes is None else changes, Mapping):
            raise checks.refusal("changes", "a dict of rounds and their means", changes)
        if len(changes) > MOST_CHANGES:
            raise InputError(f"The means change at most {MOST_CHANGES:,} times.")
        checked = sorted(_checked_change(*change, first) for change in changes.items())
        vars(self).update(vars(first), changes=tuple(checked), drift=_checked_drift(drift))

    @classmethod
    def read(cls, description: Description, payout: Payout) -> World:
        first = Machines.read(description, payout)
        with reading_key(DRIFT.name):
            drift = _checked_drift(number_from(description.get(DRIFT.name, 0), 1))
        with reading_key(CHANGES.name):
            changes = _changes_from(description.get(CHANGES.name, ()), payout)
            world = cls(
                first.means, payout, first.names, changes=changes, drift=drift, batch=first.batch
            )
        return world if changes or drift else first

    def describe(self) -> dict[str, object]:
        description = Machines(self.means, self.payout, self.names, batch=self.batch).describe()
        if self.changes:
            description[CHANGES.name] = [{"round": t, "means": list(m)} for t, m in self.changes]
        if self.drift:
            description[DRIFT.name] = self.drift
        return description

    def as_call(self) -> Call:
        moves = {CHANGES.name: {t: list(m) for t, m in self.changes}, DRIFT.name: self.drift}
        named = self.payout.describe() | names_described(self)
        named |= {name: value for name, value in moves.items() if value} | batch_described(self)
        return Call("ChangingMachines", list(self.means), **named)

    def segments(self, seed: int, runs: range, rounds: int) -> Iterator[Segment]:
        walkers = machine_streams(seed, Purpose.DRIFT, len(self), runs)
        means_from_round = {1: self.means} | {t: means for t, means in self.changes if t <= rounds}
        for first, after in pairwise([*means_from_round, rounds + 1]):
            means = np.repeat(np.array(means_from_round[first])[:, None], len(runs), axis=1)
            if not self.drift:
                yield Segment(after - first, means[None])
                continue
            for page in drifting.walk(means, walkers, self.drift, range(first - 1, after - 1)):
                yield Segment(len(page), drifting.reflect(page) if self.payout.bounded else page)

    @property
    def first_means(self) -> Means:
        return dict(self.changes).get(1, self.means)

    @property
    def change_rounds(self) -> tuple[int, ...]:
        return tuple(t for t, _ in self.changes)

    @property
    def lost_assumption(self) -> str:
        return "the means change during the game"

    def worst_regret(self, rounds: int) -> float | None:
        if self.drift:
            return None
        return sum(s.rounds * float(s.gaps.max()) for s in self.segments(0, range(1), rounds))


def can_change(world: World) -> TypeGuard[Machines | ChangingMachines]:
    return isinstance(world, Machines | ChangingMachines)


def with_change(
    world: World, round_number: int, means: Iterable[float], without: Container[int] = ()
) -> ChangingMachines:
    """A copy of `world` whose means become `means` in round `round_number`.

    Its other changes stay, except those of the rounds in `without`.
    """
    if not can_change(world):
        raise InputError("These machines pay what was recorded, so their means cannot be changed.")
    changes, drift = ((), 0) if isinstance(world, Machines) else (world.changes, world.drift)
    kept = {t: means for t, means in changes if t not in without}
    return ChangingMachines(
        world.means,
        world.payout,
        world.names,
        changes={**kept, round_number: means},
        drift=drift,
        batch=world.batch,
    )


def _checked_change(
    round_number: int, means: Iterable[float], first: Machines
) -> tuple[int, Means]:
    round_number, means = _CHANGE_ROUND.check(round_number), checked_means(means, first.payout)
    if len(means) != len(first):
        raise InputError(
            f"The change in round {round_number:,} gives {counted(len(means), 'mean')} "
            f"for {counted(len(first), 'machine')}."
        )
    return round_number, means


def _checked_drift(drift: float) -> float:
    if not 0 <= (drift := checks.real(drift, "drift")) <= 1:
        raise InputError(f"The drift must be from 0 to 1, not {exact(drift)}.")
    return drift


def _changes_from(value: object, payout: Payout) -> dict[int, Means]:
    """From tables of `round` and `means`, or from text such as 150: 0.7 0.3; 200: 0.5 0.5."""
    if isinstance(value, str):
        before, *parts = _ROUND_AND_COLON.split(value)
        if before.strip():
            raise InputError("Write the round, a colon and the new means, as in 150: 0.7 0.5 0.3.")
        value = [{"round": t, "means": m} for t, m in zip(parts[::2], parts[1::2], strict=True)]
    if not isinstance(value, list | tuple) or not all(
        isinstance(change, Mapping) and set(change) == {"round", "means"} for change in value
    ):
        raise InputError("This must be a list of tables, each with round and means.")
    changes = {}
    for index, change in enumerate(value):
        if (round_number := whole_number_from(change["round"])) in changes:
            raise InputError(f"Round {round_number:,} has two changes.")
        changes[round_number] = means_from(change["means"], payout, f"changes[{index}].means")
    return changes
