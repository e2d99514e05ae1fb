"""Answers stay with their lesson and their question, and with no other."""

import base64
import json
import shutil
import zlib

import numpy as np
import pytest

from bandit_engine.classroom.lesson_answers import StudentAnswer
from bandit_engine.classroom.typos import differ_by_typos
from bandit_engine.lessons import built_in_lessons, find_lesson, read_lesson
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.games import opening_game, with_pulls
from bandit_engine.lessons.handed_out import HandedOutLessons
from bandit_engine.lessons.outlines import outline
from bandit_engine.lessons.progress import Progress
from bandit_engine.lessons.states import GameState
from tests.engine.lessons.homework_lesson import (
    DIRECTION,
    FORMATS,
    GAP,
    NEW_STEP,
    NOW,
    TEN,
    TEXT,
    TYPOS,
    given,
    reversed_steps,
    work_on,
    written,
)

ALL, NOTHING = [GAP, DIRECTION, TEN, True], [None, None, None, False]
PLACES = pytest.mark.parametrize("name", ["homework.toml", "downloads/homework (1).toml"])


@pytest.fixture
def progress(tmp_path):
    work_on(Progress(tmp_path / "home/progress.json"), written(tmp_path / "homework.toml"))
    return Progress(tmp_path / "home/progress.json")


def sample(name, tmp_path):
    """With its lesson at homework.toml."""
    text = (FORMATS / name).read_text(encoding="utf-8")
    place = json.dumps(str((tmp_path / "homework.toml").resolve()))
    (tmp_path / "home").mkdir()
    (tmp_path / "home/progress.json").write_text(
        text.replace('"/home/student/homework.toml"', place)
    )
    return Progress(tmp_path / "home/progress.json")


@PLACES
@pytest.mark.parametrize("typo", [*TYPOS, "none", "all"])
def test_answers_outlast_a_move_and_a_typo(progress, tmp_path, name, typo):
    everything = {old: new for each in TYPOS.values() for old, new in each.items()}
    lesson = written(tmp_path / name, everything if typo == "all" else TYPOS.get(typo, {}))
    assert given(progress, lesson) == ALL
    assert (progress.done(lesson), progress.place(lesson)) == ([True] * 4 + [False], 4)


@PLACES
def test_steps_may_be_added_reordered_and_renamed(progress, tmp_path, name):
    lesson = written(tmp_path / name, {"Direction": "Up or down"}, reversed_steps() + NEW_STEP)
    assert given(progress, lesson) == [TEN, DIRECTION, GAP, None, True]
    assert progress.place(lesson) == 0


def test_an_answer_follows_its_choice_to_another_place(progress, tmp_path):
    swap = {"always falls": "x", "never falls": "always falls", "It x": "It never falls"}
    lesson = written(tmp_path / "homework.toml", swap | {"answer = 2": "answer = 1"})
    assert given(progress, lesson)[1] == StudentAnswer(2, 1, 2, True)


@pytest.mark.parametrize(
    ("changes", "left"),
    [
        ({"answer = 2": "answer = 3"}, [GAP, None, TEN, True]),
        ({"It never falls": "It never rises"}, [GAP, None, TEN, True]),
        (
            {"always falls": "x", "never f": "always f", "It x": "It never falls"},
            [GAP, None, TEN, True],
        ),
        ({"What does regret do as the rounds go by?": "And a loss?"}, [GAP, None, TEN, True]),
        ({"{gap.1}": "{gap.2}"}, [None, DIRECTION, TEN, True]),
        ({"0.4, 0.6": "0.1, 0.6"}, [None, DIRECTION, TEN, True]),
        ({">= 5": ">= 9"}, [GAP, DIRECTION, TEN, False]),
    ],
)
def test_a_changed_right_answer_is_asked_again(progress, tmp_path, changes, left):
    lesson = written(tmp_path / "homework.toml", changes)
    progress.note(lesson, lesson.steps[0], done=True)
    assert given(progress, lesson) == left and progress.done(lesson).count(True) == 3
    assert given(progress, written(tmp_path / "homework.toml")) == ALL


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("next.toml", {"Homework 1": "Homework 2"}),
        ("next.toml", {"two coins": "two dice"}),
        ("next.toml", {"0.4, 0.6": "0.1, 0.9"}),
        ("homework.toml", {"Homework 1": "Homework 2", "0.4, 0.6": "0.1, 0.9"}),
        ("home/lessons/homework.toml", {}),
    ],
)
def test_a_lesson_made_from_another_shares_nothing(progress, tmp_path, name, changes):
    other = written(tmp_path / name, changes)
    assert given(progress, other) == NOTHING and not any(progress.done(other))
    progress.note_work(other, other.steps[4], False, [(3, True)])
    assert given(progress, written(tmp_path / "again.toml")) == ALL


def test_a_lesson_that_is_retitled_in_place_is_the_same(progress, tmp_path):
    assert given(progress, written(tmp_path / "homework.toml", {"Homework 1": "Sheet"})) == ALL


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Part I", "Part II"),
        ("Sheet A", "Sheet B"),
        ("Week one", "Week two"),
        ("作业一", "作业二"),
        ("Exploration", "Exploitation"),
        ("It increases", "It decreases"),
        ("It is biased", "It is not biased"),
        ("0.5", "-0.5"),
        ("0.15", "1.5"),
        ("a < b", "a > b"),
        ("1.25", "12.5"),
    ],
)
def test_these_are_no_typos(one, other):
    assert not differ_by_typos(one, other) and not differ_by_typos(other, one)


def test_a_listed_lesson_opens_mended_or_after_its_file_has_gone(progress, tmp_path):
    listed = HandedOutLessons(tmp_path / "home", progress)
    listed.add(read_lesson(tmp_path / "homework.toml"))
    [identity] = listed.listed()
    written(tmp_path / "homework.toml", TYPOS["step title"])
    assert listed.read(identity).steps[1].title == "Teh gap"
    (tmp_path / "homework.toml").unlink()
    assert given(progress, listed.read(identity)) == ALL


def test_a_reset_only_puts_answers_aside(progress, tmp_path):
    lesson = read_lesson(tmp_path / "homework.toml")
    progress.reset()
    assert given(progress, lesson) == NOTHING
    progress.change_student(lesson, progress.record(lesson).put_aside[0])
    assert given(progress, lesson) == ALL


def test_a_duel_that_was_dealt_again_keeps_its_seed(progress, tmp_path):
    lesson = written(tmp_path / "duel.toml", {'"practice"': '"duel"\npolicies = ["ucb"]'})
    step = lesson.steps[2]
    progress.note_game(lesson, step, with_pulls(step.scene, 2, [1, 1, 0]), 3)
    game = progress.games(lesson)["coins"]
    assert (game.setup.seed, game.round, game.person.choices[:3].tolist()) == (2, 3, [1, 1, 0])


def test_any_of_the_machines_that_tie_is_the_best(tmp_path):
    step = written(tmp_path / "a.toml", {"0.4, 0.6": "0.6, 0.4, 0.6", "{gap.1}": "{best}"}).steps[1]
    value = Figures(step.scene, GameState(opening_game(step.scene))).value
    assert [n for n in (-1, 0, 1, 2, 2.5, 3, 4, 1e9) if step.question.judge(n, value).right] == [
        1,
        3,
    ]


@PLACES
@pytest.mark.parametrize("typo", [*TYPOS, "none"])
def test_version_1_answers_outlast_a_move_and_a_typo(tmp_path, name, typo):
    progress = sample("lesson-progress-v1-answers.json", tmp_path)
    lesson = written(tmp_path / name, TYPOS.get(typo, {}))
    progress.note(lesson, lesson.steps[4], done=False)
    assert given(Progress(tmp_path / "home/progress.json"), lesson) == ALL
    released = json.loads((FORMATS / "lesson-answers-v1-released.json").read_bytes())
    assert progress.answers(lesson, NOW).record == released["record"]


def test_a_version_1_answer_is_not_credited_with_another_right_answer(tmp_path):
    progress = sample("lesson-progress-v1-answers.json", tmp_path)
    lesson = written(tmp_path / "homework.toml", {"answer = 2": "answer = 3"})
    assert given(progress, lesson) == [GAP, None, TEN, True] and not progress.done(lesson)[3]


def test_version_1_lessons_are_listed_and_not_taken_for_their_templates(tmp_path):
    progress = sample("lesson-progress-v1-answers.json", tmp_path)
    written(tmp_path / "homework.toml")
    [record] = HandedOutLessons(tmp_path / "home", progress).listed().values()
    assert record.title == "Homework 1: two coins"
    assert given(progress, written(tmp_path / "next.toml", {"work 1": "work 2"})) == NOTHING
    shutil.move(tmp_path / "homework.toml", tmp_path / "moved.toml")
    assert given(progress, read_lesson(tmp_path / "moved.toml")) == ALL


def test_version_1_work_on_the_whole_course_carries_over(tmp_path):
    progress = sample("lesson-progress-v1-answers.json", tmp_path)
    for name in list(built_in_lessons())[:11]:
        assert all(given(progress, read_lesson(built_in_lessons()[name]))), name


def test_every_lesson_that_was_finished_under_version_1_is_still_finished(tmp_path):
    progress = sample(name := "lesson-progress-v1-finished.json", tmp_path)
    stored = json.loads((FORMATS / name).read_bytes())["lessons"]
    assert {"first-class", "second-class"} < stored.keys()
    for key, record in stored.items():
        lesson = read_lesson(find_lesson(key))
        done = zip(lesson.steps, progress.done(lesson), strict=True)
        assert {step.title for step, is_done in done if is_done} == set(record["done"]), key
        answers = progress.answers(lesson, NOW)
        assert sum(answers.tasks.values()) == len(record["tasks"]), key
        finals = sorted(answer.final for answer in answers.questions.values() if answer)
        assert finals == sorted(each["final"] for each in record["answers"].values()), key


def test_version_2_progress_opens(tmp_path):
    progress = sample("lesson-progress-v2.json", tmp_path)
    lesson = written(tmp_path / "homework.toml", text=TEXT)
    assert progress.games(lesson)["coins"].person.choices[:3].tolist() == [0, 1, 0]
    [first] = progress.record(lesson).put_aside
    progress.change_student(lesson, first)
    assert first.name == "Student 1" and given(progress, lesson) == ALL


def test_a_scene_of_recorded_payouts_goes_by_its_numbers(tmp_path):
    def scene(payouts, level):
        packed = base64.b64encode(zlib.compress(np.array(payouts, "<f8").tobytes(), level)).decode()
        data = f'data = {{ counts = [2, 2], payouts = "{packed}" }}'
        return outline(written(tmp_path / "a.toml", {"means = [0.4, 0.6]": data}))[1].scene

    assert scene([1, 2, 3, 4], 1) == scene([1, 2, 3, 4], 0) != scene([1, 2, 3, 5], 1)


def quiz(path, *steps, title="Quiz"):
    """Each step is a title, a text and a question to which the answer is yes."""
    text = f'format = "bandit-arcade-lesson"\nversion = 2\ntitle = "{title}"\n'
    for step in steps:
        text += "[[steps]]\ntitle = '{}'\ntext = '{}'\n[steps.question]\ntext = '{}'\n".format(
            *step
        )
        text += "answer = 1\nright = 'Yes.'\nwrong = 'No.'\nchoices = [{text='Yes'}, {text='No'}]\n"
    return written(path, text=text)


def answered(tmp_path, *steps, title="Quiz"):
    """Its first question."""
    progress, lesson = Progress(tmp_path / "p.json"), quiz(tmp_path / "a.toml", *steps, title=title)
    progress.note_work(lesson, lesson.steps[0], False, [(1, True)])
    return progress


@pytest.mark.parametrize(
    ("old", "new", "stays"),
    [
        ("Is a gap of 0.3 found in 100 pulls?", "Is a gap of 0.5 found in 100 pulls?", False),
        ("Is machine 1 better after 2 pulls?", "Is machine 2 better after 2 pulls?", False),
        ("Is the regret of UCB logarithmic?", "Is the regret of Thompson logarithmic?", False),
        (
            "Is the regret of Greedy linear in t?",
            "Is the regret of random play linear in t?",
            False,
        ),
        (r"Is a regret of $\sqrt{t}$ sublinear?", r"Is a regret of $\ln t$ sublinear?", False),
        ("Is a gap of 0,3 found in ten pulls?", "Is a gap of 0.3 found in 10 pulls?", True),
        ("Does the pulls of Thomson cost much?", "Do the pulls of Thompson cost much?", True),
        ("Q1. Is the regret linear?", "Q2. Is the regret linear?", True),
        ("Is it linear?", "Is it linear? Look at round 500 of the plot before you answer.", True),
    ],
)
def test_a_question_about_something_else_is_open_though_its_answer_is_the_same(
    tmp_path, old, new, stays
):
    progress = answered(tmp_path, ("A", "Look.", old))
    [answer] = given(progress, quiz(tmp_path / "a.toml", ("A", "Look.", new)))
    assert bool(answer) == stays


def test_of_equal_questions_an_answer_stays_with_its_steps_text(tmp_path):
    first, second = ("30 of 100 won.", "Is it fair?"), ("45 of 100 won.", "Is it fair?")
    progress = answered(tmp_path, ("Case 1", *first))
    lesson = quiz(tmp_path / "a.toml", ("Case 1", *second), ("Case 2", *first))
    assert [bool(answer) for answer in given(progress, lesson)] == [False, True]


def test_next_weeks_file_in_the_place_of_this_weeks_is_asked_about(tmp_path):
    progress = answered(tmp_path, ("A", "30 of 100 won.", "Is it fair?"), title="Week 1")
    lesson = quiz(tmp_path / "a.toml", ("A", "45 of 100 won.", "Is it fair?"), title="Week 2")
    assert given(progress, lesson) == [None] and progress.lookalike(lesson)
