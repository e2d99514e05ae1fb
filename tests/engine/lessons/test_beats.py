"""A step's beats: reading them, their whole states, and those of a step that has none."""

from dataclasses import replace

import msgspec
import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.lessons import find_lesson, read_lesson
from bandit_engine.lessons.beat_states import default_beats, whole_beats
from bandit_engine.lessons.beats import Beat, beat_table
from bandit_engine.lessons.outlines import edition, outline
from bandit_engine.lessons.step_tables import StepTable, read_step
from bandit_engine.policies.pseudocode import Phase
from tests.engine.lessons.test_lesson_claims import scene

SCENES = {
    name: scene("first-class", name) for name in ("agents", "by hand", "many")
}  # UCB and Thompson for 1,000 rounds; practice for 30; an experiment with a slider for α.


def step(name="agents", **fields):
    return read_step(msgspec.convert({"title": "A", "scene": name, **fields}, StepTable), SCENES)


def test_a_beat_is_read_from_1_and_written_back():
    table = {"lines": 2, "round": 3, "pulls": [1, 3, 3], "follow": 1, "options": ["realised"]}
    [beat] = step("by hand", show=["regret"], beats=[table]).beats
    assert beat == Beat(2, round=3, pulls=(0, 2, 2), follow=0, options=frozenset({"realised"}))
    assert beat_table(beat) == table
    assert step("by hand", beats=[{"pulls": [2, 2]}]).beats[0].round == 2


@pytest.mark.parametrize(
    ("name", "beat", "error"),
    [
        ("agents", {}, "This changes nothing"),
        ("agents", {"round": 1001}, "round: This game has rounds 0 to 1,000"),
        ("agents", {"phase": "pay"}, "phase: This needs a game that shows inside"),
        ("agents", {"answer": True}, "answer: This needs a question"),
        ("agents", {"pulls": [1]}, "pulls: This needs a game that a person plays"),
        ("agents", {"follow": 3}, "follow: The players are 1 to 2"),
        ("by hand", {"pulls": [4]}, "pulls: The machines are 1 to 3"),
        ("by hand", {"pulls": [1] * 31}, "pulls: There is room for 30, not 31"),
        ("many", {"slider": -1}, "slider: "),
        ("many", {"options": ["realised"]}, "options: An experiment has log_time"),
        ("", {"round": 1}, "round: This needs a game"),
    ],
)
def test_a_beat_that_cannot_be_shown_is_refused_by_its_number(name, beat, error):
    with pytest.raises(InputError, match=f"beat 2.*{error}"):
        step(name, beats=[{"lines": 1}, beat])


def test_there_is_a_limit():
    assert len(step(beats=[{"lines": 1}] * 100).beats) == 100
    with pytest.raises(InputError, match="at most 100"):
        step(beats=[{"lines": 1}] * 101)


def test_whole_states_set_what_any_beat_changes_and_nothing_else():
    shown = step(round=3, beats=[{"round": 9}, {"lines": 2}, {"truth": True}])
    assert whole_beats(shown, shown.beats) == [
        Beat(1, round=3, truth=False),
        Beat(1, round=9, truth=False),
        Beat(2, round=9, truth=False),
        Beat(2, round=9, truth=True),
    ]
    assert Beat(2, round=9, truth=True).since(Beat(2, round=3, truth=True)) == Beat(round=9)


def test_default_beats():
    inside = default_beats(step(round=3, show=["inside"]))
    assert [(beat.round, beat.phase) for beat in inside] == [
        (3, Phase.CHOOSE),
        (3, Phase.PAY),
        (4, Phase.UPDATE),
        (4, Phase.SCORE),
    ]
    assert [beat.round for beat in default_beats(step(show=["why"]))] == [1, 2, 3, 10, 1000]
    assert default_beats(step(round=1000)) == default_beats(step("by hand")) == ()
    drag = {"text": "Drag.", "until": "slider <= 0.5"}
    assert default_beats(step("many", task=drag)) == (Beat(slider=0.5),)
    assert default_beats(step("many", task=drag | {"until": "slider <= -3"})) == ()


def test_beats_leave_a_lesson_the_same_lesson():
    lesson = read_lesson(find_lesson("first-class"))
    bare = replace(lesson, steps=tuple(replace(s, beats=(Beat(7),), speed=9) for s in lesson.steps))
    assert (outline(bare), edition(bare)) == (outline(lesson), edition(lesson))
