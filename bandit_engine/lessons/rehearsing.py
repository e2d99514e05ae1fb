"""From a step's beats to the states that they show, and back, so that one can be added or cut."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bandit_engine.lessons.beat_states import replay_beats, whole_beats
from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.lesson import GameScene, Step
from bandit_engine.lessons.opening_beats import opening_beat


def states_of(step: Step) -> list[Beat]:
    """The opening, and the state after each of the step's own beats, with every part set.

    If it has none, and replays a person's pulls, a second state is the end of those.
    """
    lines = len(step.text.paragraphs)
    usual = replace(opening_beat(step), lines=lines, answer=False)
    states = map(usual.then, whole_beats(step, step.beats or replay_beats(step)[-1:]))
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


def state_after(step: Step, earlier: Beat, shown: Beat) -> Beat:
    """What is `shown`, as the state to follow `earlier`. Pulls yet to come are no part of it."""
    state, before = earlier.then(shown), earlier.pulls or ()
    if state.pulls is None or not isinstance(step.scene, GameScene):
        return state
    pulls = state.pulls[: state.round]
    # The round alone leads on through the scene's recorded pulls.
    is_recorded = step.scene.pulls[: len(pulls)] == pulls and pulls[: len(before)] == before
    return replace(state, pulls=before if is_recorded else pulls)


def opened_on(step: Step, shown: Beat) -> Step:
    """The step, opening on what is `shown`. Beats that then change nothing are gone."""
    plain = replace(step, opening=Beat())
    usual = states_of(plain)[0]
    step = replace(step, opening=state_after(step, usual, shown).since(usual))
    states = states_of(step)[: len(step.beats) + 1]
    moves = (state_after(step, a, b) != a for a, b in pairwise(states))
    beats = tuple(beat for beat, kept in zip(step.beats, moves, strict=True) if kept)
    # The lines that it would open with anyway follow from its beats.
    return step if beats == step.beats else opened_on(replace(step, beats=beats), shown)


def a_pull_away(step: Step, shown: Beat, direction: int) -> Beat | None:
    """A person's game with one pull fewer, or with the next of those that its scene recorded."""
    if shown.pulls is None or shown.round is None or not isinstance(step.scene, GameScene):
        return None
    count, recorded = shown.round + direction, step.scene.pulls
    pulls = recorded if recorded[: len(shown.pulls)] == shown.pulls else shown.pulls
    return Beat(round=count, pulls=pulls[:count]) if 0 <= count <= len(pulls) else None
