"""Edits deep in a step, of its scene, and of an older file, which all leave the rest as it was."""

import re

import pytest

from bandit_engine.lessons import read_lesson
from bandit_engine.lessons.capturing import Capture
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.figure_names import PLAIN_NAMES, offered_figures
from bandit_engine.lessons.figure_tables import TABLES
from bandit_engine.lessons.outlines import outline, question_fingerprint
from tests.engine.lessons.test_drafts import reread

BY_HAND = """format = "bandit-arcade-lesson"
version = 2
title = "Mine"

# The coins.
[[scenes]]
name = "coins"
kind = "game"
means = [0.4, 0.6]  # Close.
policies = ["ucb"]
rounds = 10

[[steps]]
title = "One"
scene = "coins"
show = ["stack"]
text = "2*3*4"  # Slowly.

# A task.
[steps.task]
text = "Watch μ* and λ*."
until = "round >= 2"

# A question.
[steps.question]
text = "Is it 2*3*4?"
answer = 2  # The second.
right = "Yes."
wrong = "No."

# First.
[[steps.question.choices]]
text = "a"

# Second.
[[steps.question.choices]]
text = "b"

# Third.
[[steps.question.choices]]
text = "c"
"""
CHOICES = "question", "choices"
GAME = {"kind": "game", "means": [0.4, 0.6], "policies": ["ucb"], "rounds": 50}


def lost_comments(draft):
    return set(re.findall("# (.*)", BY_HAND)) - set(re.findall("# (.*)", draft.encode().decode()))


@pytest.fixture
def draft():
    return LessonDraft.decode(BY_HAND.encode())


@pytest.mark.parametrize(
    ("values", "lost", "choices"),
    [
        ({("task",): None}, {"A task."}, "abc"),
        ({(*CHOICES, 0): None}, {"First."}, "bc"),
        ({(*CHOICES, 3): {"text": "d"}, (*CHOICES, 3, "why_not"): "$\\mu$"}, set(), "abcd"),
        ({(*CHOICES, 1, "text"): "x", ("question", "answer"): 1, ("notes",): "N"}, set(), "axc"),
        ({("question", "within"): 1, ("task", "done"): "a\nb"}, set(), "abc"),
    ],
)
def test_only_the_comments_of_what_is_removed_go(draft, values, lost, choices):
    edited = draft.with_values(0, values)
    assert lost_comments(edited) == lost
    assert [each.text.plain for each in edited.step(0).question.choices] == list(choices)


@pytest.mark.parametrize(
    "question",
    [
        "question = {text = 'a', answer = 1}",
        "question.text = 'a'\nquestion.answer = 1",
        "question = 3",
    ],
)
def test_a_question_in_any_spelling_is_changed_and_removed(question):
    head = LessonDraft.new("Mine").encode().decode()
    draft = LessonDraft.decode(f"{head}[[steps]]\ntitle = 'One'\n{question}".encode())
    draft = draft.with_values(0, {(*CHOICES, 0): {"text": "x"}, (*CHOICES, 0, "why_not"): "y\nz"})
    assert draft.steps[0].fields["question"]["choices"] == [{"text": "x", "why_not": "y\nz"}]
    assert draft.with_field(0, "question", None).steps[0].fields == {"title": "One"}


def test_an_older_file_keeps_its_signs_and_identities_when_it_is_edited(draft, tmp_path):
    (path := tmp_path / "old.toml").write_text(BY_HAND, "utf-8")
    for lesson in read_lesson(path), reread(tmp_path, draft):
        [step] = lesson.steps
        assert step.text.plain == "2*3*4"
        assert [item.words for item in outline(lesson)] == ["Watch μ* and λ*.", "Is it 2*3*4?"]
        assert question_fingerprint(step) == "04fd858394a3"  # As version 2 stored it.
    assert not lost_comments(draft)


def test_a_new_scene_keeps_the_words_panels_and_comments(draft):
    edited = draft.with_scene(0, Capture("", GAME, {"round": 30, "show": ["why", "truth"]}))
    step = edited.step(0)
    assert (step.scene.setup.rounds, step.round, step.show) == (50, 30, {"stack", "truth"})
    assert step.question == draft.step(0).question and not lost_comments(edited)


def test_a_scene_that_another_step_shows_is_left_alone(draft):
    draft = draft.with_step(Capture("Two", step={"scene": "coins"}))
    edited = draft.with_scene(0, Capture("", GAME))
    assert [edited.scene(index).setup.rounds for index in (0, 1)] == [50, 10]


@pytest.mark.parametrize(("rounds", "has_beats"), [(50, True), (5, False)])
def test_beats_stay_if_they_fit_the_new_scene(draft, rounds, has_beats):
    draft = draft.with_field(0, "beats", [{"round": 8}])
    edited = draft.with_scene(0, Capture("", GAME | {"rounds": rounds}))
    assert bool(edited.step(0).beats) == has_beats


def test_every_figure_has_a_plain_name(draft):
    named = {kind: set(names) for kind, names in PLAIN_NAMES.items()}
    assert named == {kind: set(table) for kind, table in TABLES.items() if table}
    offered = offered_figures(draft.scene(0))
    assert offered["gap.2"] == "Gap of machine 2" and "gap.3" not in offered
