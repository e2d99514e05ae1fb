"""The games that a check plays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.world.environment import Environment
from bandit_engine.world.machines import Machines
from bandit_engine.world.visitor_kinds import VisitorKind
from bandit_engine.world.visitors import VisitorMachines
from bandit_engine.world.world import World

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
    features: int = 0  # Of its visitors, if any come.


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
# Neither x nor A has a number for each machine, so none is taken for a list of scores.
FOR_VISITORS = (
    Shape(3, 30, 16, features=2),
    Shape(2, 30, 14, features=3),
    Shape(5, 40, 10, features=3),
    Shape(3, 40, 10, features=4),
    Shape(12, 60, 2, features=5),
    Shape(4, 200, 2, features=3),
    Shape(2, 1200, 1, features=3),
)
_KINDS = 8


@dataclass(frozen=True)
class CheckGame:
    """One game on machines that pay 0 or 1. With `visitors`, its `means` are over all kinds."""

    means: tuple[float, ...]
    rounds: int
    seed: int
    run: int = 0
    visitors: tuple[VisitorKind, ...] = ()

    @property
    def world(self) -> World:
        return VisitorMachines(self.visitors) if self.visitors else Machines(self.means)

    def environment(self) -> Environment:
        return Environment(self.world, self.seed, self.run, self.rounds)


def games_of(shapes: Sequence[Shape], seed: int, stage: int = 0) -> Iterator[CheckGame]:
    """The games in the order of play. Each `stage` has new ones."""
    for place, shape in enumerate(shapes):
        dice = np.random.default_rng([seed, stage, place])
        features = _features(dice, shape.features) if shape.features else None
        for game in range(shape.games):
            means = dice.uniform(*_SPANS[game % len(_SPANS)], shape.machines).round(2)
            run = (stage * len(shapes) + place) * 1000 + game
            kinds = () if features is None else _kinds(dice, features, means)
            means = np.mean([[*kind.means] for kind in kinds], axis=0).round(5) if kinds else means
            yield CheckGame(tuple(means.tolist()), shape.rounds, seed, run, kinds)


def _features(dice: np.random.Generator, count: int) -> Floats:
    """A row for each kind, alike in all games of a size: a constant, then tenths of either sign.

    One-hot features would hide a wrong product, and those of one length a wrong root.
    """
    tenths = [*range(-12, 0), *range(1, 13)]
    others = [dice.choice(tenths, _KINDS, replace=False) / 10 for _ in range(count - 1)]
    return np.column_stack([np.ones(_KINDS), *others])


def _kinds(dice: np.random.Generator, features: Floats, means: Floats) -> tuple[VisitorKind, ...]:
    slopes = dice.uniform(-0.3, 0.3, (features.shape[1] - 1, len(means)))
    by_kind = (means + features[:, 1:] @ slopes).clip(0.02, 0.98).round(2).tolist()
    return tuple(
        VisitorKind(f"Kind {kind + 1}", 1, tuple(by_kind[kind]), tuple(x))
        for kind, x in enumerate(features.tolist())
    )
