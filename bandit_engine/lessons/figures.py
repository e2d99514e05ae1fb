"""The figures that a lesson can quote, ask for or wait for. docs/lessons.md lists them."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Generic, TypeVar

import numpy as np

from bandit_engine import theory
from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import quoted
from bandit_engine.base.wording import exact, figure, listed
from bandit_engine.blocks import Job
from bandit_engine.knowledge.beliefs import REFERENCE_ALPHA
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.lab.experiments import Experiment
from bandit_engine.lessons.coverage import Coverage
from bandit_engine.lessons.lesson import (
    CoverageScene,
    ExperimentScene,
    GameScene,
    PeekingScene,
    Scene,
    ShortcutScene,
)
from bandit_engine.lessons.stopping import ExactCurves
from bandit_engine.play.game import Game
from bandit_engine.policies import UCB
from bandit_engine.proof import FAILURES, ProofView
from bandit_engine.results import Result
from bandit_engine.teach import prediction

State = TypeVar("State")

UNKNOWN = "…"
_NAME = re.compile(r"([a-z_]+)(?:\.([0-9]{1,2}))?")
_whole, _tenths = partial(figure, decimals=0), partial(figure, decimals=1)


@dataclass(frozen=True)
class GameState:
    """Figures are about the first player, up to the cursor."""

    game: Game
    options: frozenset[str] = frozenset()  # The plot's options that are on.
    tally: tuple[int, int] = (0, 0)
    question: prediction.Question | None = None
    proof: ProofView | None = None

    @cached_property
    def seen(self) -> Evidence:
        return self.game.players[0].evidence_after(self.game.round)

    @property
    def means(self) -> Floats:
        return self.game.deck.means_at(self.game.round)

    @property
    def costs(self) -> Floats:
        choices = self.game.players[0].choices[: self.game.round]
        return self.game.deck.regret_by_machine(choices, self.seen.pulls[:, 0])

    @property
    def alpha(self) -> float:
        policy = self.game.players[0].policy
        return policy.alpha if isinstance(policy, UCB) else REFERENCE_ALPHA

    def total(self, curve: str, player: int = 0) -> float | None:
        players = self.game.players
        return getattr(players[player], curve)[self.game.round] if players[player:] else None

    def chance(self, machine: int) -> float | None:
        chances = self.question.chances if self.question else None
        return None if chances is None else float(chances[machine])

    @property
    def redraws(self) -> int:
        return int(self.question.redraw_wins.sum()) if self.question else 0

    def share(self, machine: int) -> float | None:
        return _ratio(self.question.redraw_wins[machine], self.redraws) if self.question else None

    @property
    def failures(self) -> int | None:
        """Counting the pull that comes next, since that is the one on screen."""
        upto = self.game.round + 1
        return int(np.isin(self.proof.tags[:upto], FAILURES).sum()) if self.proof else None


@dataclass(frozen=True)
class ExperimentState:
    experiment: Experiment
    results: Mapping[Job, Result] = field(default_factory=dict)
    options: frozenset[str] = frozenset()
    slider: str = ""

    def measure(self, policy: int, of: Callable[[Result], float | None]) -> float | None:
        """Unknown until every run is in, so that a figure never changes as it is read."""
        result = self.results.get(self.experiment.jobs[policy])
        return of(result) if result and result.runs == self.experiment.runs else None

    @property
    def worst(self) -> float | None:
        return self.experiment.machines.worst_regret(self.experiment.rounds)

    def stuck_share(self, result: Result) -> float | None:
        worst = self.worst
        return None if worst is None else float(np.mean(result.regrets >= 0.9 * worst - 1e-9))

    @property
    def slope(self) -> float | None:
        line = theory.lai_robbins(self.experiment.machines)
        return line.constant if line else None


@dataclass(frozen=True)
class ExactState:
    alpha: float
    delta: float | None
    found: ExactCurves | None

    def last(self, curve: int) -> float | None:
        return float(self.found.curves[curve][-1]) if self.found else None


@dataclass(frozen=True)
class FigureRule(Generic[State]):
    """`compute` is given the machine or policy, from 0, if the figure is `numbered`."""

    compute: Callable[[State, int], Any]
    style: Callable[[float], str] = _whole
    numbered: bool = False
    standard_error: Callable[[State, int], float | None] = lambda state, index: None


def with_margin(value: float, margin: float) -> str:
    """Both rounded at the margin's first digit, or at its second if the first is a 1."""
    place = min(2, -math.floor(math.log10(margin / 2)))
    shown = round(value, place), max(round(margin, place), 0.01)
    return " ± ".join(figure(number, max(place, 0)) for number in shown)


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _fine_percent(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def _option(name: str) -> FigureRule[Any]:
    return FigureRule(lambda state, _: name in state.options)


def _measured(
    of: Callable[[Result], float | None], style: Callable[[float], str] = _tenths
) -> FigureRule[ExperimentState]:
    return FigureRule(lambda s, policy: s.measure(policy, of), style, True)


_GAME: dict[str, FigureRule[GameState]] = {
    "round": FigureRule(lambda s, _: s.game.round),
    "t": FigureRule(lambda s, _: s.game.round + 1),
    "rounds": FigureRule(lambda s, _: s.game.setup.rounds),
    "won": FigureRule(lambda s, _: s.total("winnings")),
    "regret": FigureRule(lambda s, _: s.total("regret"), _tenths),
    "realised": FigureRule(lambda s, _: s.total("realised_regret"), _tenths),
    "perfect": FigureRule(lambda s, _: s.game.deck.best_totals[s.game.round], _tenths),
    "rival_won": FigureRule(lambda s, _: s.total("winnings", 1)),
    "rival_regret": FigureRule(lambda s, _: s.total("regret", 1), _tenths),
    "best": FigureRule(lambda s, _: np.argmax(s.means) + 1),
    "best_mean": FigureRule(lambda s, _: s.means.max(), exact),
    "tried": FigureRule(lambda s, _: np.count_nonzero(s.seen.pulls)),
    "alpha": FigureRule(lambda s, _: s.alpha, exact),
    "edited": FigureRule(lambda s, _: s.game.edited),
    "guesses": FigureRule(lambda s, _: s.tally[1]),
    "right_guesses": FigureRule(lambda s, _: s.tally[0]),
    "redraws": FigureRule(lambda s, _: s.redraws),
    "failures": FigureRule(lambda s, _: s.failures),
    "realised_on": _option("realised"),
    "log_time_on": _option("log_time"),
    "bound_on": _option("bound"),
    "mean": FigureRule(lambda s, i: s.means[i], exact, True),
    "gap": FigureRule(lambda s, i: round(s.game.deck.gaps_at(s.game.round)[i], 9), exact, True),
    "pulls": FigureRule(lambda s, i: s.seen.pulls[i, 0], numbered=True),
    "wins": FigureRule(lambda s, i: s.seen.totals[i, 0], numbered=True),
    "average": FigureRule(lambda s, i: s.seen.averages[i, 0], figure, True),
    "cost": FigureRule(lambda s, i: s.costs[i], _tenths, True),
    "radius": FigureRule(lambda s, i: s.seen.radii(s.alpha)[i, 0], figure, True),
    "upper": FigureRule(lambda s, i: (s.seen.averages + s.seen.radii(s.alpha))[i, 0], figure, True),
    "u": FigureRule(lambda s, i: s.proof.thresholds[i] if s.proof else None, _tenths, True),
    "chance": FigureRule(GameState.chance, prediction.percent, True),
    "share": FigureRule(GameState.share, prediction.percent, True),
}

_EXPERIMENT: dict[str, FigureRule[ExperimentState]] = {
    "rounds": FigureRule(lambda s, _: s.experiment.rounds),
    "runs": FigureRule(lambda s, _: s.experiment.runs),
    "worst": FigureRule(lambda s, _: s.worst),
    "slope": FigureRule(lambda s, _: s.slope, figure),
    "lai_robbins": FigureRule(
        lambda s, _: None if s.slope is None else s.slope * math.log(s.experiment.rounds), _tenths
    ),
    "slider": FigureRule(lambda s, _: getattr(s.experiment.policies[-1], s.slider, None), exact),
    "spread_on": _option("spread"),
    "log_time_on": _option("log_time"),
    "bound_on": _option("bound"),
    "regret": replace(
        _measured(lambda result: result.regret),
        standard_error=lambda s, policy: s.measure(policy, lambda result: result.regret_se),
    ),
    "sd": _measured(lambda result: result.regret_sd),
    "lowest": _measured(lambda result: float(result.regrets.min())),
    "highest": _measured(lambda result: float(result.regrets.max())),
    "bound": _measured(lambda result: result.bound),
    "stuck": FigureRule(lambda s, p: s.measure(p, s.stuck_share), prediction.percent, True),
}

_COVERAGE: dict[str, FigureRule[Coverage]] = {
    "mean": FigureRule(lambda s, _: s.mean, exact),
    "samples": FigureRule(lambda s, _: s.samples),
    "delta": FigureRule(lambda s, _: s.delta, prediction.percent),
    "radius": FigureRule(lambda s, _: s.radius, figure),
    "repeats": FigureRule(lambda s, _: len(s.averages)),
    "average": FigureRule(lambda s, _: s.averages[-1] if len(s.averages) else None, figure),
    "misses": FigureRule(lambda s, _: s.missed.sum()),
    "miss_rate": FigureRule(lambda s, _: _ratio(s.missed.sum(), len(s.averages)), _fine_percent),
}

_EXACT: dict[str, FigureRule[ExactState]] = {
    "alpha": FigureRule(lambda s, _: s.alpha, exact),
    "rounds": FigureRule(lambda s, _: s.found.x[-1] if s.found else None),
}

TABLES: dict[type[Scene], Mapping[str, FigureRule[Any]]] = {
    GameScene: _GAME,
    ExperimentScene: _EXPERIMENT,
    CoverageScene: _COVERAGE,
    PeekingScene: _EXACT
    | {
        "delta": FigureRule(lambda s, _: s.delta, prediction.percent),
        "fixed": FigureRule(lambda s, _: s.last(0), prediction.percent),
        "growing": FigureRule(lambda s, _: s.last(1), _fine_percent),
    },
    ShortcutScene: _EXACT | {"ratio": FigureRule(lambda s, _: s.last(0), figure)},
}


@dataclass(frozen=True)
class Figures:
    """A scene's figures at one moment."""

    scene: Scene
    state: GameState | ExperimentState | Coverage | ExactState

    def value(self, name: str) -> float | None:
        entry, index = find_figure(self.scene, name)
        value = entry.compute(self.state, index)
        return None if value is None or math.isnan(value) else float(value)

    def text(self, name: str) -> str:
        if (value := self.value(name)) is None:
            return UNKNOWN
        entry, index = find_figure(self.scene, name)
        error = entry.standard_error(self.state, index)
        return with_margin(value, 2 * error) if error else entry.style(value)


def find_figure(scene: Scene, name: str) -> tuple[FigureRule[Any], int]:
    """The entry for a name such as regret or pulls.2, and its machine or policy from 0."""
    table, parts = TABLES[type(scene)], _NAME.fullmatch(name)
    if not parts or parts[1] not in table:
        raise InputError(f"This scene has no figure {quoted(name)}. It has {listed(table)}.")
    entry, number = table[parts[1]], int(parts[2] or 0)
    if not entry.numbered:
        if parts[2]:
            raise InputError(f"{parts[1]} takes no number.")
        return entry, 0
    if isinstance(scene, GameScene):
        noun, count = "machine", len(scene.setup.machines)
    else:
        assert isinstance(scene, ExperimentScene)
        noun, count = "policy", len(scene.experiment.policies)
    if not 1 <= number <= count:
        raise InputError(
            f"{parts[1]} needs the number of a {noun}, from 1 to {count}: {parts[1]}.1"
        )
    return entry, number - 1
