"""The figures that a lesson can quote, ask for or wait for. docs/writing-lessons.md lists them."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from bandit_engine.base.wording import exact, figure
from bandit_engine.knowledge.feature_axis import FeatureAxis
from bandit_engine.lessons.coverage import Coverage
from bandit_engine.lessons.figure_styles import (
    amount,
    fine_percent,
    percent_with_margin,
    short,
    tenths,
    whole,
    with_margin,
)
from bandit_engine.lessons.lesson import (
    CoverageScene,
    ExperimentScene,
    GameScene,
    NoScene,
    PdfScene,
    PeekingScene,
    PictureScene,
    PositionScene,
    Scene,
    ShortcutScene,
)
from bandit_engine.lessons.states import ExactState, ExperimentState, GameState, PositionState
from bandit_engine.play.rigging import Rigging, RigVerdict
from bandit_engine.results import Result
from bandit_engine.teach.naming_verdict import shown_chance
from bandit_engine.teach.prediction import percent
from bandit_engine.world.world import World

State = TypeVar("State")


@dataclass(frozen=True)
class FigureRule(Generic[State]):
    """How to compute and format one figure.

    `compute` takes the scene's state and an index. If the figure is `numbered`, that is a machine
    or a policy, from 0. If it is `paired`, it is policy × machines + machine.
    """

    compute: Callable[[State, int], Any]
    style: Callable[[float], str] = whole
    numbered: bool = False
    standard_error: Callable[[State, int], float | None] = lambda state, index: None
    margin_style: Callable[[float, float], str] = with_margin
    paired: bool = False
    why_not: Callable[[World], str] = lambda world: ""  # Why such a world has no such figure.
    idle_in_hindsight: bool = False  # Where regret is in hindsight, it stays off or unknown.


def lost_assumption(world: World) -> str:
    """The assumption that fails within one run. Redrawn means count as fixed there."""
    return world.of_run(0, 0).lost_assumption


def why_unbounded(world: World) -> str:
    """Why no policy has a bound. On a replay, Exp3 has one."""
    return "" if world.replay and world.batch == 1 else lost_assumption(world)


def _unfixed(world: World) -> str:
    return "" if world.fixed_means else "the means do not stay fixed"


def _unvisited(world: World) -> str:
    return "" if world.kind_names else "no visitors come"


def _no_axis(world: World) -> str:
    return "" if FeatureAxis.of(world.setting(1)) else "its visitors do not differ in one feature"


def _of_line(part: int) -> FigureRule[GameState]:
    return FigureRule(
        lambda s, i: line[part] if (line := s.line(i)) else None, amount, True, why_not=_no_axis
    )


def _unranked(world: World) -> str:
    return "" if world.has_one_ranking else "the means do not stay fixed"


def _of_naming(
    compute: Callable[[GameState, int], Any], style: Callable[[float], str] = whole
) -> FigureRule[GameState]:
    why = "its goal is not to name the best machine"
    return FigureRule(compute, style, why_not=lambda world: "" if world.names_the_best else why)


def _untestable(world: World) -> str:
    testable = len(world) == 2 and world.payout.binary
    return _unfixed(world) if testable else "the test needs two machines that pay 0 or 1"


def _no_house(world: World) -> str:
    return "" if world.guesser else "no house guesses the pulls"


def _no_mind_reader(world: World) -> str:
    reads = world.guesser and world.guesser.memory is not None
    return "" if reads else "only the mind reader looks for habits"


def _of_rigging(
    of: Callable[[Rigging], float], style: Callable[[float], str] = whole
) -> FigureRule[GameState]:
    return FigureRule(
        lambda s, _: s.rigging and of(s.rigging),
        style,
        why_not=lambda world: "" if world.is_rigged_by_hand else "the student is not the house",
    )


def _has_habit(state: GameState, _: int) -> bool | None:
    ending = state.guesses.ending
    return ending.has_habit if ending and ending.is_tested else None


def _share_of_runs(
    of: Callable[[Result], float | None], why_not: Callable[[World], str]
) -> FigureRule[ExperimentState]:
    def error(result: Result) -> float | None:
        share = of(result)
        return None if share is None else math.sqrt(share * (1 - share) / result.runs)

    return replace(
        _measured(of, percent),
        standard_error=lambda s, policy: s.measure(policy, error),
        margin_style=percent_with_margin,
        why_not=why_not,
    )


def _option(name: str) -> FigureRule[Any]:
    return FigureRule(lambda state, _: name in state.options)


def _measured(
    of: Callable[[Result], float | None], style: Callable[[float], str] = tenths
) -> FigureRule[ExperimentState]:
    return FigureRule(lambda s, policy: s.measure(policy, of), style, True)


_GAME: dict[str, FigureRule[GameState]] = {
    "round": FigureRule(lambda s, _: s.game.round),
    "t": FigureRule(lambda s, _: s.seen.t),
    "waiting": FigureRule(lambda s, _: s.game.round + 1 - s.seen.t),
    "rounds": FigureRule(lambda s, _: s.game.setup.rounds),
    "won": FigureRule(lambda s, _: s.total("winnings")),
    "regret": FigureRule(lambda s, _: s.total("regret"), tenths),
    "realised": FigureRule(lambda s, _: s.total("realised_regret"), tenths),
    "perfect": FigureRule(lambda s, _: s.perfect, tenths),
    "rival_won": FigureRule(lambda s, _: s.total("winnings", rival=True)),
    "rival_regret": FigureRule(lambda s, _: s.total("regret", rival=True), tenths),
    "best": FigureRule(lambda s, _: s.best),
    "best_mean": FigureRule(lambda s, _: s.means[s.best - 1] if s.best else None, short),
    "tried": FigureRule(lambda s, _: np.count_nonzero(s.seen.all_pulls)),
    "alpha": FigureRule(lambda s, _: s.alpha, exact),
    "edited": FigureRule(lambda s, _: s.game.edited),
    "guesses": FigureRule(lambda s, _: s.tally[1]),
    "right_guesses": FigureRule(lambda s, _: s.tally[0]),
    "streak": FigureRule(lambda s, _: s.streak),
    "redraws": FigureRule(lambda s, _: s.redraws),
    "failures": FigureRule(lambda s, _: s.failures, why_not=lost_assumption),
    "realised_on": FigureRule(
        lambda s, _: "realised" in s.options and not s.in_hindsight, idle_in_hindsight=True
    ),
    "log_time_on": _option("log_time"),
    "bound_on": _option("bound"),
    "mean": FigureRule(lambda s, i: s.means[i], short, True),
    "gap": FigureRule(lambda s, i: round(s.gaps[i], 9), short, True),
    "pulls": FigureRule(lambda s, i: s.seen.all_pulls[i, 0], numbered=True),
    "reported": FigureRule(lambda s, i: s.seen.pulls[i, 0], numbered=True),
    "remembered": FigureRule(lambda s, i: s.confidence_terms[0][i, 0], numbered=True),
    "wins": FigureRule(GameState.wins, numbered=True),
    "average": FigureRule(lambda s, i: s.units.real(s.seen.averages[i, 0]), amount, True),
    "visitor": FigureRule(lambda s, _: s.visit.about + 1, why_not=_unvisited),
    "kinds_met": FigureRule(lambda s, _: len(np.unique(s.visit.kinds)), why_not=_unvisited),
    "kinds_found": FigureRule(lambda s, _: s.kinds_found, why_not=_unvisited),
    "kind_pulls": FigureRule(lambda s, i: s.visit.pulls[i], numbered=True, why_not=_unvisited),
    "kind_wins": FigureRule(lambda s, i: s.visit.totals[i], numbered=True, why_not=_unvisited),
    "estimate": FigureRule(GameState.estimate, amount, True),
    "feature": FigureRule(lambda s, _: s.feature, short, why_not=_no_axis),
    "height": _of_line(0),
    "slope": _of_line(1),
    "cost": FigureRule(lambda s, i: s.costs[i], tenths, True),
    "radius": FigureRule(lambda s, i: s.units.span * s.confidence_terms[2][i, 0], amount, True),
    "upper": FigureRule(GameState.upper, amount, True),
    "u": FigureRule(
        lambda s, i: s.proof.thresholds[i] if s.proof else None,
        tenths,
        True,
        why_not=lost_assumption,
    ),
    "chance": FigureRule(GameState.chance, percent, True),
    "loss": FigureRule(lambda s, i: s.kept_number("losses", i), tenths, True),
    "share": FigureRule(GameState.share, percent, True),
    "caught": FigureRule(lambda s, _: s.guesses.caught, why_not=_no_house),
    "by_chance": FigureRule(lambda s, _: round(s.guesses.by_chance, 1), exact, why_not=_no_house),
    "habit_times": FigureRule(lambda s, _: s.habit and s.habit.times, why_not=_no_mind_reader),
    "habit_cases": FigureRule(lambda s, _: s.habit and s.habit.cases, why_not=_no_mind_reader),
    "has_habit": FigureRule(_has_habit, why_not=_no_mind_reader),
    "named": _of_naming(lambda s, _: s.named()),
    "named_right": _of_naming(lambda s, _: s.named_right()),
    "named_chance": _of_naming(
        lambda s, _: s.best_chance(named - 1) if (named := s.named()) else None, shown_chance
    ),
    "rival_named": _of_naming(lambda s, _: s.named(rival=True)),
    "rival_named_right": _of_naming(lambda s, _: s.named_right(rival=True)),
    "in_play": _of_naming(lambda s, _: each.in_play if (each := s.contender()) else None),
    "best_chance": replace(_of_naming(GameState.best_chance, shown_chance), numbered=True),
    "agent_won": _of_rigging(lambda rigging: rigging.won),
    "catches": _of_rigging(lambda rigging: rigging.caught),
    "rig_skill": _of_rigging(lambda rigging: rigging.skill, tenths),
    "rig_luck": _of_rigging(lambda rigging: rigging.luck, tenths),
    "likeliest_rigged": _of_rigging(lambda rigging: rigging.favourites),
    "starved": _of_rigging(lambda rigging: rigging.verdict is RigVerdict.STARVED),
}

_EXPERIMENT: dict[str, FigureRule[ExperimentState]] = {
    "rounds": FigureRule(lambda s, _: s.experiment.rounds),
    "runs": FigureRule(lambda s, _: s.experiment.runs),
    "worst": FigureRule(lambda s, _: s.worst),
    "slope": FigureRule(lambda s, _: s.slope, figure, why_not=lost_assumption),
    "lai_robbins": FigureRule(
        lambda s, _: None if s.slope is None else s.slope * math.log(s.experiment.rounds),
        tenths,
        why_not=lost_assumption,
    ),
    "slider": FigureRule(lambda s, _: s.slider_value, exact),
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
    "bound": replace(_measured(lambda result: result.bound), why_not=why_unbounded),
    "picked_best": _share_of_runs(lambda result: result.picked_best, _unranked),
    "wrong_name": _share_of_runs(lambda result: result.wrong_name, _unranked),
    "sure": _share_of_runs(lambda result: result.sure or 0, _unranked),
    "sure_round": replace(_measured(lambda result: result.sure_round, whole), why_not=_unranked),
    "sure_wrong": replace(
        _measured(lambda result: result.sure_wrong, fine_percent), why_not=_unranked
    ),
    "significant": replace(
        _share_of_runs(lambda result: result.significant, _untestable), idle_in_hindsight=True
    ),
    "bias": FigureRule(
        lambda s, pair: s.of_pair(pair, lambda findings: findings.bias),
        partial(figure, decimals=3),
        standard_error=lambda s, pair: s.of_pair(pair, lambda findings: findings.bias_se),
        paired=True,
        why_not=_unfixed,
    ),
    "stuck": FigureRule(lambda s, p: s.measure(p, s.stuck_share), percent, True),
}

_COVERAGE: dict[str, FigureRule[Coverage]] = {
    "mean": FigureRule(lambda s, _: s.mean, exact),
    "samples": FigureRule(lambda s, _: s.samples),
    "delta": FigureRule(lambda s, _: s.delta, percent),
    "radius": FigureRule(lambda s, _: s.radius, figure),
    "repeats": FigureRule(lambda s, _: len(s.averages)),
    "average": FigureRule(lambda s, _: s.averages[-1] if len(s.averages) else None, figure),
    "misses": FigureRule(lambda s, _: s.missed.sum()),
    "miss_rate": FigureRule(
        lambda s, _: s.missed.mean() if len(s.averages) else None, fine_percent
    ),
}

_EXACT: dict[str, FigureRule[ExactState]] = {
    "alpha": FigureRule(lambda s, _: s.alpha, exact),
    "rounds": FigureRule(lambda s, _: s.found.x[-1] if s.found else None),
}

_POSITION: dict[str, FigureRule[PositionState]] = {
    "left": FigureRule(lambda s, _: s.worth.position.left),
    "best": FigureRule(lambda s, _: s.worth.position.best_machines[0] + 1),
    "expected": FigureRule(lambda s, _: s.worth.position.action_values.max(), tenths),
    "chosen": FigureRule(lambda s, _: None if s.chosen is None else s.chosen + 1),
    "given_away": FigureRule(lambda s, _: s.given_away, figure),
    "pulls": FigureRule(lambda s, i: s.worth.position.pulls[i], numbered=True),
    "wins": FigureRule(lambda s, i: s.worth.position.wins[i], numbered=True),
    "now": FigureRule(lambda s, i: s.worth.now[i], figure, True),
    "teaches": FigureRule(lambda s, i: s.worth.teaches[i], figure, True),
    "worth": FigureRule(lambda s, i: s.worth.totals[i], figure, True),
    "gap": FigureRule(lambda s, i: s.worth.position.given_away[i], figure, True),
}

TABLES: dict[type[Scene], Mapping[str, FigureRule[Any]]] = {
    NoScene: {},
    PdfScene: {},
    PictureScene: {},
    GameScene: _GAME,
    ExperimentScene: _EXPERIMENT,
    CoverageScene: _COVERAGE,
    PositionScene: _POSITION,
    PeekingScene: _EXACT
    | {
        "delta": FigureRule(lambda s, _: s.delta, percent),
        "fixed": FigureRule(lambda s, _: s.last(0), percent),
        "growing": FigureRule(lambda s, _: s.last(1), fine_percent),
    },
    ShortcutScene: _EXACT | {"ratio": FigureRule(lambda s, _: s.last(0), figure)},
}
