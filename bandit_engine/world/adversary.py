"""A world that answers each player's own past: the adaptive adversary of the literature."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError

# What a copy of the player's policy would choose in each run, with random numbers of its own.
Predict = Callable[[], Ints]


class Guesser(NamedTuple):
    """A house that guesses each pull, and sets that machine alone to pay nothing."""

    name: str
    memory: int | None  # How many of the last pulls it goes by. None if it goes by no pattern.


class Adversary(ABC):
    """Plays against one player, in some runs at once. `World.adversary` makes a new one."""

    @abstractmethod
    def payouts(self, t: int, predict: Predict) -> Floats:
        """What each machine pays in round t, shaped machines × runs.

        It is set without sight of the round's pull. Take any randomness from
        `streams.round_chances`, so that a saved game opens as it was played.
        """

    @abstractmethod
    def observe(self, choices: Ints) -> None:
        """Take note of the machine that each run pulled in the round."""


def cannot_predict() -> Ints:
    """The `Predict` of a person, or of a student's policy."""
    raise InputError("This world copies its player, so only a built-in policy can play it.")
