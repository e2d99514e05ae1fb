"""The games that a check plays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bandit_engine.world.environment import Environment
from bandit_engine.world.machines import Machines

# The lowest and highest mean of a game. Close means keep the choices in doubt, and the ends of
# the scale find a division by zero or a logarithm of it.
_SPANS = ((0.3, 0.7), (0.1, 0.9), (0.7, 0.95), (0.05, 0.3), (0.45, 0.55))
SHORT_GAME = 100  # In rounds. For a hint, longer games cost much and tell little more.


@dataclass(frozen=True)
class Shape:
    """So many games of one size."""

    machines: int
    rounds: int
    games: int


# One choice can refute a rule with no dice, and early rounds tell t from t + 1.
FOR_FIXED_RULES = (
    Shape(3, 30, 30),
    Shape(5, 40, 20),
    Shape(2, 30, 10),
    Shape(12, 80, 3),
    Shape(4, 200, 2),
    Shape(2, 1200, 1),
)
# A prior shows only while a machine has few pulls, so most games are short.
FOR_POSTERIORS = (
    Shape(3, 20, 130),
    Shape(5, 30, 110),
    Shape(2, 15, 80),
    Shape(12, 60, 10),
    Shape(3, 150, 10),
    Shape(2, 1200, 1),
)
# A slip in an average shows only once several machines have been tried a few times.
FOR_EXPLORERS = (
    Shape(3, 60, 80),
    Shape(2, 60, 80),
    Shape(5, 100, 40),
    Shape(12, 200, 10),
    Shape(3, 1200, 3),
)


@dataclass(frozen=True)
class CheckGame:
    """One game on machines that pay 0 or 1."""

    means: tuple[float, ...]
    rounds: int
    seed: int
    run: int = 0

    def environment(self) -> Environment:
        return Environment(Machines(self.means), self.seed, self.run, self.rounds)


def games_of(shapes: Sequence[Shape], seed: int, stage: int = 0) -> Iterator[CheckGame]:
    """The games in the order of play. Each `stage` has new ones."""
    for place, shape in enumerate(shapes):
        dice = np.random.default_rng([seed, stage, place])
        for game in range(shape.games):
            means = dice.uniform(*_SPANS[game % len(_SPANS)], shape.machines).round(2)
            run = (stage * len(shapes) + place) * 1000 + game
            yield CheckGame(tuple(means.tolist()), shape.rounds, seed, run)
