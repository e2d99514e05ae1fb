"""From a step's beats to the states that they show, and back, so that one can be added or cut."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bandit_engine.lessons.beat_states import whole_beats
from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.lesson import Step
from bandit_engine.lessons.opening_beats import opening_beat


def states_of(step: Step) -> list[Beat]:
    """The opening, and the state after each of the step's own beats, with every part set."""
    lines = len(step.text.paragraphs)
    usual = replace(opening_beat(step), lines=lines, answer=False)
    states = map(usual.then, whole_beats(step, step.beats))
    return [replace(state, lines=min(state.lines or 0, lines)) for state in states]


def beats_for(step: Step, states: Sequence[Beat]) -> tuple[Beat, ...]:
    """The beats that lead from the opening, `states[0]`, through each of the others."""
    changes = [later.since(earlier) for earlier, later in pairwise(states)]
    shown = [later for later, change in zip(states[1:], changes, strict=True) if change.given]
    beats = [change for change in changes if change.given]
    # The opening's lines follow from the first beat that has any, and so may have changed.
    if beats and states_of(replace(step, beats=tuple(beats)))[1].lines != shown[0].lines:
        beats[0] = replace(beats[0], lines=shown[0].lines)
    return tuple(beats)
