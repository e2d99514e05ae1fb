"""The [[scenes]] of a lesson file."""

import copy
import io
from dataclasses import replace
from functools import lru_cache
from typing import Any, get_args

import msgspec

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.wording import exact, listed, quoted
from bandit_engine.files.bulk import from_base64
from bandit_engine.files.documents import Number, StrictTable, blaming, number, one_of, whole_number
from bandit_engine.files.pdfs import Pdf
from bandit_engine.files.pictures import StoredPicture
from bandit_engine.knowledge.perfect_play import MOST_ROUNDS, check_solvable
from bandit_engine.knowledge.positions import Position
from bandit_engine.knowledge.words import ARCADE, STORIES
from bandit_engine.lab.experiment_files import ExperimentTable, SweepTable, experiment_from
from bandit_engine.lessons.coverage import Coverage
from bandit_engine.lessons.figure_tables import why_unbounded
from bandit_engine.lessons.lesson import (
    BarParts,
    CoverageScene,
    ExperimentScene,
    GameScene,
    PdfScene,
    PeekingScene,
    PictureScene,
    PositionScene,
    Scene,
    ShortcutScene,
)
from bandit_engine.lessons.stopping import HORIZONS
from bandit_engine.play.archive.reading import read_archive
from bandit_engine.play.presets import visitor_stories
from bandit_engine.policies import Policy, as_policy
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.keys import Description
from bandit_engine.world.machines import BATCH
from bandit_engine.world.schema import describes_machines, key_set_for, read_world_table
from bandit_engine.world.visitors import STORY
from bandit_engine.world.world import World

SAMPLES = Limit(1, 400, "An experiment has {} pulls")
_RUNS = Limit(1, limits.SIMULATION_RUNS.most, "Runs are numbered {}")
_HORIZONS = Limit(2, 4, "A scene offers {} horizons")
_LONGEST_SOLVED = max(MOST_ROUNDS.values())
_RECORDED = Limit(0, _LONGEST_SOLVED - 1, "A machine has had {} pulls")
_LEFT = Limit(1, _LONGEST_SOLVED, "A position has {} rounds left")


class _NamedScene(StrictTable, tag_field="kind"):
    name: str


class _Played(_NamedScene):
    machines: dict[str, Any]  # In the file, its keys stand among the scene's own.
    rounds: Number
    policies: list[str] = msgspec.field(default_factory=list)
    seed: Number = 1


class _Game(_Played, tag="game"):
    mode: str = Mode.WATCH
    shuffle: bool = False
    order_seed: Number | None = None
    run: Number = 1
    pulls: list[Number] = msgspec.field(default_factory=list)
    story: str = ""


class _Saved(_NamedScene, tag="saved"):
    packed: str


class _Pdf(_NamedScene, tag="pdf"):
    packed: str
    source: str = ""


class _Picture(_NamedScene, tag="picture"):
    packed: str
    description: str = ""


class _Experiment(_Played, tag="experiment"):
    runs: Number = 1000
    view: str | None = None
    sweep: SweepTable | None = None
    spread: bool = False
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


class _Position(_NamedScene, tag="position"):
    pulls: list[Number]
    wins: list[Number]
    left: Number
    bars: str = BarParts.BOTH
    choose: bool = False
    most_left: Number | None = None


SceneTable = (
    _Game | _Experiment | _Coverage | _Peeking | _Shortcut | _Position | _Saved | _Pdf | _Picture
)
KINDS = tuple(table.__struct_config__.tag for table in get_args(SceneTable))


def scene_key(name: str) -> str:
    return name.strip().casefold()


def read_scene(table: SceneTable) -> Scene:
    match table:
        case _Game():
            return _game_scene(table)
        case _Saved():
            packed, drawn = _unpacked(table.packed), dict[str, bytes]()
            game, _, _ = read_archive(io.BytesIO(packed), drawn)
            return GameScene(table.name, game.setup, packed=packed, drawn=drawn)
        case _Pdf():
            with blaming(quoted(table.source) if table.source else "The PDF"):
                return PdfScene(table.name, _pdf(table.packed), table.source)
        case _Picture():
            return PictureScene(table.name, _picture(table.packed), table.description)
        case _Experiment():
            return _experiment_scene(table)
        case _Position():
            return _position_scene(table)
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


def page_of(page: Number | None, pdf: Pdf) -> int:
    """The index of the page that a step names. Without a number it is the first."""
    pages = Limit(1, len(pdf), "The PDF has pages {}")
    return 0 if page is None else limited(page, "page", pages) - 1


def _unpacked(packed: str) -> bytes:
    try:
        return from_base64(packed)
    except ValueError:
        raise InputError("packed: It is damaged or cut short.") from None


# A lecture is read again on the way from the editor to the class, and at each return to it.
@lru_cache(maxsize=2)
def _pdf(packed: str) -> Pdf:
    return Pdf(_unpacked(packed))


@lru_cache(maxsize=32)
def _picture(packed: str) -> StoredPicture:
    return StoredPicture(_unpacked(packed))


def _with_story_table(keys: Description) -> Description:
    """A story that is named without any visitors brings its own, and its machines' names."""
    if STORY.name not in keys or describes_machines(keys):
        return keys
    told = {story.story: story for story in visitor_stories()}
    if (story := told.get(name := str(keys[STORY.name]).strip().lower())) is None:
        raise InputError(f"{STORY.name}: {quoted(name)} is not {listed(told, 'or')}.")
    return {**story.machines.describe(), **keys}


def _players(table: _Played, limit: Limit) -> tuple[World, tuple[Policy, ...]]:
    machines = read_world_table(_with_story_table(table.machines))
    with blaming(key_set_for(machines.describe()).keys[0].name):
        limit.check(len(machines))
    with blaming("policies"):
        return machines, tuple(map(as_policy, table.policies))


def _game_scene(table: _Game) -> GameScene:
    mode = one_of(Mode, table.mode, "mode")
    machines, policies = _players(table, limits.GAME_MACHINES)
    with blaming("story"):
        machines = _told_as(table.story, machines) if table.story else machines
    rounds = limited(table.rounds, "rounds", mode.rounds_limit)
    seed, order = limited(table.seed, "seed", limits.SEED), table.order_seed
    order = None if order is None else limited(order, "order_seed", limits.SEED)
    run = limited(table.run, "run", _RUNS) - 1
    if len(table.pulls) > (rounds if mode.has_person else 0):
        raise InputError("pulls: These are the student's, at most one a round, and none in watch.")
    numbers = Limit(1, len(machines), "The machines are {}")
    pulls = tuple(limited(machine, "pulls", numbers) - 1 for machine in table.pulls)
    with blaming("policies"):
        setup = Setup(mode, machines, policies, rounds, seed, table.shuffle, "", run, order)
    return GameScene(table.name, setup, pulls)


def _told_as(story: str, machines: World) -> World:
    """The same machines, with a story's words and pictures."""
    if machines.kind_names:
        raise InputError("Visitors take visitor_story.")
    if (words := STORIES.get(story.strip().lower())) is None:
        raise InputError(f"{quoted(story)} is not {listed(STORIES, 'or')}.")
    if not (machines.payout.binary and machines.fixed_means and machines.words == ARCADE):
        raise InputError("It needs fixed means, and payouts of 0 or 1. Data take data.story.")
    told = copy.copy(machines)
    vars(told)["words"] = words
    return told


def _position_scene(table: _Position) -> PositionScene:
    pulls = tuple(limited(count, "pulls", _RECORDED) for count in table.pulls)
    if len(table.wins) != len(pulls):
        raise InputError("wins: Give one number for each machine, as in pulls.")
    wins = tuple(
        limited(won, "wins", Limit(0, count, "That machine can have won {} times"))
        for won, count in zip(table.wins, pulls, strict=True)
    )
    left, most_left = limited(table.left, "left", _LEFT), 0
    if table.most_left is not None:
        ends = Limit(max(left, 2), _LONGEST_SOLVED, "The slider ends at {} rounds left")
        most_left = limited(table.most_left, "most_left", ends)
    with blaming("pulls and most_left" if most_left else "pulls and left"):
        check_solvable(len(pulls), sum(pulls) + max(left, most_left))
    bars = one_of(BarParts, table.bars, "bars")
    return PositionScene(table.name, Position(pulls, wins, left), bars, table.choose, most_left)


def _experiment_scene(table: _Experiment) -> ExperimentScene:
    # All that a scene shares with an experiment file is read as it is there.
    shared = msgspec.convert(table, ExperimentTable, from_attributes=True)
    experiment = experiment_from(shared, *_players(table, limits.SIMULATION_MACHINES))
    last, slider = experiment.policies[-1], table.slider.strip().lower()
    sliders = [name for name, parameter in last.parameters().items() if parameter.slider]
    if slider == BATCH.name:
        with blaming("slider"):
            replace(experiment, machines=experiment.machines.with_batch(2))
    elif slider and slider not in sliders:
        offered = listed(sliders, "or") if sliders else "nothing"
        raise InputError(f"slider: The last policy, {last.name}, has a slider for {offered}.")
    if table.bounds and (lost := why_unbounded(experiment.machines)):
        raise InputError(f"bounds: No bound applies here: {lost}.")
    horizons = tuple(whole_number(horizon, "horizons") for horizon in table.horizons)
    if horizons:
        with blaming("horizons"):
            _HORIZONS.check(len(horizons))
            if experiment.rounds not in horizons:
                raise InputError("One of them must be the scene's rounds.")
            for horizon in horizons:
                replace(experiment, rounds=horizon)
    return ExperimentScene(table.name, experiment, slider, horizons, table.bounds, table.spread)
