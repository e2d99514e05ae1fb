"""Reads a step's `beats`, and checks that its scene can show each."""

import math
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.wording import listed
from bandit_engine.files.documents import Number, blaming, number, one_of, whole_number
from bandit_engine.lessons.beats import Beat, BeatTable, beat_table
from bandit_engine.lessons.coverage import MOST_REPEATS
from bandit_engine.lessons.lesson import (
    CoverageScene,
    ExperimentScene,
    GameScene,
    Option,
    PositionScene,
    Scene,
    Step,
)
from bandit_engine.lessons.opening_beats import opening_beat
from bandit_engine.lessons.scene_tables import SAMPLES, limited
from bandit_engine.lessons.stopping import HORIZONS
from bandit_engine.policies import UCB
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.world.machines import BATCH

MOST_BEATS = 100
# A skipped step makes these pulls for the student, at once.
_MOST_MADE_PULLS = 200
_LINES = Limit(0, 1000, "A beat shows {} lines")
_REPEATS = Limit(0, MOST_REPEATS, "There can be {} repeats")
_EXPERIMENT_OPTIONS = ("log_time", "spread", "bound")
_NEEDS = {
    "answer": "a question",
    "round": "a game",
    "phase": "a game that shows inside",
    "pulls": "a game that a person plays, or a position with choose",
    "follow": "a game",
    "truth": "a game",
    "next_pull": "a game that shows predict",
    "options": "an experiment, or a game that shows regret",
    "slider": "a scene with a slider, or a game that shows proof",
    "horizon": "a scene with a choice of rounds",
    "repeats": "a coverage scene, or a game that shows predict for Thompson",
}


def read_beats(tables: Sequence[BeatTable], step: Step) -> tuple[Beat, ...]:
    if len(tables) > MOST_BEATS:
        raise InputError(f"beats: A step has at most {MOST_BEATS}. Split it in two.")
    beats = []
    for place, table in enumerate(tables, start=1):
        with blaming(f"beat {place}"):
            beats.append(_read_beat(table, step))
    return tuple(beats)


def read_opening(table: BeatTable | None, step: Step) -> Beat:
    if table is None:
        return Beat()
    with blaming("opening"):
        if table.answer:
            raise InputError("answer: A step cannot open on its answer.")
        return _read_beat(table, step)


def is_possible(beat: Beat, step: Step) -> bool:
    """Whether the step can show this beat."""
    try:
        _read_beat(msgspec.convert(beat_table(beat), BeatTable), step)
    except InputError:
        return False
    return True


def reachable_rounds(scene: GameScene, pulls: int = 0) -> Limit:
    """The rounds that a step can go to, if it knows so many of a person's pulls."""
    setup, most = scene.setup, max(len(scene.pulls), pulls) + _MOST_MADE_PULLS
    if setup.mode.has_person and not scene.packed and setup.rounds > most:
        return Limit(0, most, "This game is played by hand, so a step opens at rounds {}")
    return Limit(0, setup.rounds, "This game has rounds {}")


def _read_beat(table: BeatTable, step: Step) -> Beat:
    given = [name for name in table.__struct_fields__ if getattr(table, name) is not None]
    if not given:
        raise InputError("This changes nothing. Give it lines, round or another field.")
    scene, possible = step.scene, {"lines", *opening_beat(step).given}
    if step.question:
        possible.add("answer")
    if isinstance(scene, ExperimentScene) and scene.slider:  # Its parameter may start unset.
        possible.add("slider")
    if lacking := next((name for name in given if name not in possible), None):
        raise InputError(f"{lacking}: This needs {_NEEDS[lacking]}.")
    pulls = None if table.pulls is None else _pulls(table.pulls, scene)
    beat = Beat(
        lines=None if table.lines is None else limited(table.lines, "lines", _LINES),
        answer=table.answer,
        phase=None if table.phase is None else _phase(table.phase),
        pulls=pulls,
        truth=table.truth,
        next_pull=table.next_pull,
        options=None if table.options is None else _options(table.options, scene),
        slider=None if table.slider is None else _slider(table.slider, scene),
        horizon=None if table.horizon is None else _horizon(table.horizon, scene),
        repeats=None if table.repeats is None else limited(table.repeats, "repeats", _REPEATS),
    )
    return _in_game(beat, table, scene) if isinstance(scene, GameScene) else beat


def _in_game(beat: Beat, table: BeatTable, scene: GameScene) -> Beat:
    if table.follow is not None:
        players = Limit(
            1, len(scene.setup.agents) + scene.setup.mode.has_person, "The players are {}"
        )
        beat = replace(beat, follow=limited(table.follow, "follow", players) - 1)
    if table.round is None:
        return beat if beat.pulls is None else replace(beat, round=len(beat.pulls))
    rounds = reachable_rounds(scene, len(beat.pulls or ()))
    return replace(beat, round=limited(table.round, "round", rounds))


def _phase(name: str) -> Phase:
    return one_of([phase for phase in Phase if phase is not Phase.LOOP], name, "phase")


def _pulls(numbers: Sequence[Number], scene: Scene) -> tuple[int, ...]:
    if isinstance(scene, GameScene):
        count, most = len(scene.setup.world), scene.setup.rounds
    else:
        assert isinstance(scene, PositionScene)
        count, most = len(scene.position.pulls), 1
    if len(numbers) > most:
        raise InputError(f"pulls: There is room for {most:,}, not {len(numbers):,}.")
    machines = Limit(1, count, "The machines are {}")
    return tuple(limited(machine, "pulls", machines) - 1 for machine in numbers)


def _options(names: Sequence[str], scene: Scene) -> frozenset[str]:
    if isinstance(scene, GameScene):
        return frozenset(one_of(Option, name, "options").value for name in names)
    if not (options := frozenset(name.strip().lower() for name in names)) <= {*_EXPERIMENT_OPTIONS}:
        raise InputError(f"options: An experiment has {listed(_EXPERIMENT_OPTIONS)}.")
    return options


def _slider(value: Number, scene: Scene) -> float:
    match scene:
        case CoverageScene():
            return limited(value, "slider", SAMPLES)
        case PositionScene():
            return limited(value, "slider", Limit(1, scene.most_left, "There can be {} pulls left"))
        case ExperimentScene(slider=BATCH.name):
            return limited(value, "slider", limits.BATCH)
        case ExperimentScene():
            name, parameters = scene.slider, scene.experiment.policies[-1].parameters()
        case _:
            name, parameters = "alpha", UCB.parameters()
    read = number(value, "slider", math.inf)
    with blaming("slider"):
        parameters[name].parse(f"{read:.12g}", name=name)
    return read


def _horizon(value: Number, scene: Scene) -> int:
    offered = scene.horizons if isinstance(scene, ExperimentScene) else HORIZONS
    if (horizon := whole_number(value, "horizon")) not in offered:
        raise InputError(f"horizon: This is {listed(map(str, offered), 'or')}.")
    return horizon
