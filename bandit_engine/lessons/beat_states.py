"""The states that a slide goes through: a step's own beats, or those that suit its scene."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from bandit_engine.lessons.beat_tables import is_possible
from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.lesson import (
    CoverageScene,
    ExperimentScene,
    GameScene,
    Part,
    Step,
)
from bandit_engine.lessons.opening_beats import opening_beat
from bandit_engine.policies.pseudocode import Phase

_PHASES = (Phase.SCORE, Phase.CHOOSE, Phase.PAY, Phase.UPDATE)
_SINGLE_ROUNDS = 3


def whole_beats(step: Step, beats: Sequence[Beat]) -> list[Beat]:
    """The opening state, and then the state after each of `beats`.

    Each sets every part that any beat changes, so they can be shown in any order. The other parts
    stay None, and as the lecturer has left them. Unless the step says otherwise, the text opens
    one line short of its first beat.
    """
    changed = {name for beat in (step.opening, *beats) for name in beat.given}
    lines = next((max(beat.lines - 1, 0) for beat in beats if beat.lines is not None), None)
    opening = replace(opening_beat(step), lines=lines, answer=False).then(step.opening).given
    first = Beat(**{name: value for name, value in opening.items() if name in changed})
    return list(accumulate(beats, Beat.then, initial=first))


def default_beats(step: Step) -> tuple[Beat, ...]:
    """The stage's beats for a step that has none: what its task asks, or else what it shows."""
    opening = opening_beat(step).then(step.opening)
    beats = _usual_beats(step, opening)
    if asked := [beat for beat in _task_beats(step, opening) if is_possible(beat, step)]:
        # Phases and guesses are what such a step is about, so they stay, up to the task's round.
        end = max(beat.round or 0 for beat in asked)
        slow = beats if {Part.INSIDE, Part.PREDICT} & step.show else []
        beats = [*(beat for beat in slow if (beat.round or 0) < end), *asked]
    beats = [*replay_beats(step), *beats]
    states = list(accumulate(beats, Beat.then, initial=opening))
    return tuple(beat for place, beat in enumerate(beats) if states[place] != states[place + 1])


def usual_beats(step: Step) -> tuple[Beat, ...]:
    """All the beats of a step that has none: any lines that it opens without, then its stage's."""
    first, count = step.opening.lines, len(step.text.paragraphs)
    lines = () if first is None else (Beat(lines=n + 1) for n in range(first, count))
    # With no task, a question is about the picture as it stands, which therefore goes no further.
    still = step.question and not step.task
    return (*lines, *(replay_beats(step) if still else default_beats(step)))


def replay_beats(step: Step) -> list[Beat]:
    """A person's recorded pulls that the step opens before: a few singly, and then the rest."""
    scene, start = step.scene, step.opening.round
    if start is None or not isinstance(scene, GameScene) or not scene.setup.mode.has_person:
        return []
    end = max(step.round, len(scene.pulls))
    rounds = range(start + 1, end + 1)
    return [Beat(round=n) for n in rounds if n <= start + _SINGLE_ROUNDS or n == end]


def _usual_beats(step: Step, opening: Beat) -> list[Beat]:
    scene, start = step.scene, opening.round or 0
    if isinstance(scene, CoverageScene):
        return [Beat(repeats=n) for n in (1, 100) if n > (opening.repeats or 0)]
    if isinstance(scene, ExperimentScene):
        return [Beat(horizon=n) for n in sorted(scene.horizons) if n > (opening.horizon or 0)]
    if not isinstance(scene, GameScene) or scene.setup.mode.has_person:
        return []
    end = scene.setup.rounds
    if opening.phase is not None:
        return _phases(start, opening.phase, end) if start < end else []
    if opening.next_pull is not None:
        rounds = range(start, min(start + _SINGLE_ROUNDS, end))
        return [Beat(round=n, next_pull=shown) for n in rounds for shown in (False, True)]
    singles = range(start + 1, start + 1 + _SINGLE_ROUNDS) if Part.WHY in step.show else ()
    return [Beat(round=min(n, end)) for n in (*singles, max(start + 10, *singles, 0), end)]


def _phases(cursor: int, phase: Phase, end: int) -> list[Beat]:
    """A whole turn of the phases. The cursor moves on as the update begins."""
    beats = []
    for turn in range(1, len(_PHASES) + 1):
        later = _PHASES[(_PHASES.index(phase) + turn) % len(_PHASES)]
        cursor += later is Phase.UPDATE
        beats.append(Beat(round=cursor, phase=later))
        if cursor == end:
            break
    return beats


def _task_beats(step: Step, opening: Beat) -> Iterator[Beat]:
    """A beat for each condition that names a control's value. A person's pulls are theirs."""
    scene, options = step.scene, opening.options
    for condition in step.task.until if step.task else ():
        name, value = condition.figure, condition.number
        whole = math.floor(value) if condition.comparison == "<=" else math.ceil(value)
        if name == "round" and isinstance(scene, GameScene) and not scene.setup.mode.has_person:
            yield Beat(round=whole, next_pull=opening.next_pull)
        elif name in ("repeats", "redraws"):
            yield Beat(repeats=whole)
        elif name == "rounds":
            yield Beat(horizon=whole)
        elif name in ("slider", "alpha", "samples", "left"):
            if not condition.holds({name: opening.slider}.get):
                opening = replace(opening, slider=value)
                yield Beat(slider=value)
        elif name.endswith("_on") and options is not None and condition.holds(lambda _: 1):
            options |= {name.removesuffix("_on")}
            yield Beat(options=options)
