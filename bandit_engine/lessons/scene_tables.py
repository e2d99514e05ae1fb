"""The [[scenes]] of a lesson file."""

from dataclasses import replace
from typing import Any, get_args

import msgspec

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.wording import exact, listed
from bandit_engine.files.documents import Number, StrictTable, blaming, number, one_of, whole_number
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.lessons.coverage import Coverage
from bandit_engine.lessons.figures import lost_assumption
from bandit_engine.lessons.lesson import (
    CoverageScene,
    ExperimentScene,
    GameScene,
    PeekingScene,
    Scene,
    ShortcutScene,
)
from bandit_engine.lessons.stopping import HORIZONS
from bandit_engine.policies import Policy, as_policy
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.machines import BATCH
from bandit_engine.world.schema import overridden, read_world_table, recipe_for
from bandit_engine.world.world import World

SAMPLES = Limit(1, 400, "An experiment has {} pulls")
_MACHINES = Limit(2, 10, "A scene has {} machines")
# A skipped step plays these rounds for the student, at once.
_ROUNDS_BY_HAND = Limit(1, 200, "A game that the student plays has {} rounds")
_HORIZONS = Limit(2, 4, "A scene offers {} horizons")


class _NamedScene(StrictTable, tag_field="kind"):
    name: str


class _Played(_NamedScene):
    machines: dict[str, Any]  # In the file, its keys stand among the scene's own.
    rounds: Number
    policies: list[str] = msgspec.field(default_factory=list)
    seed: Number = 1


class _Game(_Played, tag="game"):
    mode: str = Mode.WATCH


class _Experiment(_Played, tag="experiment"):
    runs: Number = 1000
    view: str = View.REGRET
    log_time: bool = False
    bounds: bool = False
    slider: str = ""
    horizons: list[Number] = msgspec.field(default_factory=list)


class _Coverage(_NamedScene, tag="coverage"):
    mean: Number
    samples: Number
    delta: Number
    seed: Number = 1


class _Exact(_NamedScene):
    alpha: Number = 3
    rounds: Number = HORIZONS[0]


class _Peeking(_Exact, tag="peeking"):
    delta: Number = 0.2


class _Shortcut(_Exact, tag="shortcut"):
    pass


SceneTable = _Game | _Experiment | _Coverage | _Peeking | _Shortcut
KINDS = tuple(table.__struct_config__.tag for table in get_args(SceneTable))


def read_scene(table: SceneTable) -> Scene:
    match table:
        case _Game():
            return GameScene(table.name, _setup(table))
        case _Experiment():
            return _experiment_scene(table)
        case _Coverage():
            coverage = Coverage(
                between(table.mean, "mean", 0, 1),
                limited(table.samples, "samples", SAMPLES),
                between(table.delta, "delta", 0.01, 0.99),
                limited(table.seed, "seed", limits.SEED),
            )
            return CoverageScene(table.name, coverage)
    alpha, rounds = between(table.alpha, "alpha", 0.1, 10), whole_number(table.rounds, "rounds")
    if rounds not in HORIZONS:
        raise InputError(f"rounds: This is {listed(map(str, HORIZONS), 'or')}.")
    if isinstance(table, _Peeking):
        return PeekingScene(table.name, alpha, between(table.delta, "delta", 0.01, 0.99), rounds)
    return ShortcutScene(table.name, alpha, rounds)


def limited(value: Number, field: str, limit: Limit) -> int:
    whole = whole_number(value, field)
    with blaming(field):
        return limit.check(whole)


def between(value: Number, field: str, least: float, most: float) -> float:
    if not least <= (read := number(value, field, most)) <= most:
        raise InputError(
            f"{field}: This is from {exact(least)} to {exact(most)}, not {exact(read)}."
        )
    return read


def with_batch(world: World, batch: int) -> World:
    return overridden(world, {BATCH.name: batch})


def _players(table: _Played) -> tuple[World, tuple[Policy, ...]]:
    machines = read_world_table(table.machines)
    with blaming(recipe_for(machines.describe()).keys[0].name):
        _MACHINES.check(len(machines))
    with blaming("policies"):
        return machines, tuple(map(as_policy, table.policies))


def _setup(table: _Game) -> Setup:
    mode, (machines, policies) = one_of(Mode, table.mode, "mode"), _players(table)
    limit = _ROUNDS_BY_HAND if mode.has_person else mode.rounds_limit
    rounds, seed = limited(table.rounds, "rounds", limit), limited(table.seed, "seed", limits.SEED)
    with blaming("policies"):
        return Setup(mode, machines, policies, rounds, seed)


def _experiment_scene(table: _Experiment) -> ExperimentScene:
    experiment = Experiment(
        *_players(table),
        rounds=whole_number(table.rounds, "rounds"),
        runs=whole_number(table.runs, "runs"),
        seed=whole_number(table.seed, "seed"),
        view=one_of((view for view in View if view is not View.SWEEP), table.view, "view"),
        log_time=table.log_time,
    )
    last, slider = experiment.policies[-1], table.slider.strip().lower()
    sliders = [name for name, parameter in last.parameters().items() if parameter.slider]
    if slider == BATCH.name:
        with blaming("slider"):
            replace(experiment, machines=with_batch(experiment.machines, 2))
    elif slider and slider not in sliders:
        offered = listed(sliders, "or") if sliders else "nothing"
        raise InputError(f"slider: The last policy, {last.name}, has a slider for {offered}.")
    if table.bounds and (lost := lost_assumption(experiment.machines)):
        raise InputError(f"bounds: No bound applies here: {lost}.")
    horizons = tuple(whole_number(horizon, "horizons") for horizon in table.horizons)
    if horizons:
        with blaming("horizons"):
            _HORIZONS.check(len(horizons))
            if experiment.rounds not in horizons:
                raise InputError("One of them must be the scene's rounds.")
            for horizon in horizons:
                replace(experiment, rounds=horizon)
    return ExperimentScene(table.name, experiment, slider, horizons, table.bounds)
