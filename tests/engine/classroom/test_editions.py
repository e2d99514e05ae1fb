"""A class's answers line up, whichever version of the lesson each student had."""

import pytest

from bandit_engine.classroom.editions import line_up
from bandit_engine.classroom.lesson_answers import StudentAnswer, answers_bytes, read_answers
from bandit_engine.lessons.progress import Progress
from tests.engine.lessons.homework_lesson import (
    DIRECTION,
    FORMATS,
    GAP,
    NEW_STEP,
    NOW,
    TEN,
    TEXT,
    TYPOS,
    work_on,
    written,
)

TITLE = "Homework 1: two coins"
RELEASED = read_answers(FORMATS / "lesson-answers-v1-released.json")
OUTLINED = read_answers(FORMATS / "lesson-answers-v1-outline.json")
EARLIER = pytest.mark.parametrize("earlier", [RELEASED, OUTLINED], ids=["released", "outlined"])


def handed_in(tmp_path, changes=(), text=TEXT, tries=None):
    progress, lesson = Progress(tmp_path / "p.json"), written(tmp_path / "a.toml", changes, text)
    for step, answer in (tries or {}).items():
        progress.note_work(lesson, lesson.steps[step], False, [(answer, True)])
    if tries is None:
        work_on(progress, lesson)
    progress.sign(lesson, "Student 2", "")
    (tmp_path / "a.json").write_bytes(answers_bytes(progress.answers(lesson, NOW)))
    return read_answers(tmp_path / "a.json")


@EARLIER
@pytest.mark.parametrize("typo", [*TYPOS, "none"])
def test_a_typo_makes_no_edition(tmp_path, earlier, typo):
    lined_up = line_up([earlier, handed_in(tmp_path, TYPOS.get(typo, {})), earlier])
    for answers, note in lined_up:
        assert (answers.lesson, note) == (TITLE, "")
        assert (
            answers.questions == lined_up[0][0].questions and answers.tasks == lined_up[0][0].tasks
        )
        assert [*answers.questions.values(), *answers.tasks.values()] == [GAP, DIRECTION, TEN, True]


@pytest.mark.parametrize(
    ("earlier", "changes", "tries"),
    [
        (RELEASED, {"answer = 2": "answer = 3"}, {3: 3}),
        (OUTLINED, {"answer = 2": "answer = 3"}, {}),
        (OUTLINED, {"0.4, 0.6": "0.1, 0.6"}, {}),
    ],
)
def test_another_right_answer_makes_an_edition(tmp_path, earlier, changes, tries):
    lined_up = line_up([handed_in(tmp_path, changes, tries=tries), earlier, earlier])
    assert [answers.lesson for answers, _ in lined_up] == [f"{TITLE} (edition 2)", TITLE, TITLE]


@EARLIER
def test_a_lesson_made_from_another_has_columns_of_its_own(tmp_path, earlier):
    lined_up = line_up([earlier, handed_in(tmp_path, {"work 1": "work 2"})])
    assert [answers.lesson for answers, _ in lined_up] == [TITLE, "Homework 2: two coins"]


@EARLIER
def test_an_added_question_is_noted_for_those_who_never_saw_it(tmp_path, earlier):
    later = handed_in(tmp_path, text=TEXT + NEW_STEP, tries={1: 0.2, 3: 2, 5: 2})
    (old, note), (new, no_note) = line_up([earlier, later])
    assert old.lesson == new.lesson and old.questions["One more"] is None and not no_note
    assert note == f"{TITLE}: their version did not have “One more”."


def test_choices_are_numbered_alike_for_the_whole_class(tmp_path):
    swap = {"always falls": "x", "never falls": "always falls", "It x": "It never falls"}
    later = handed_in(tmp_path, swap | {"answer = 2": "answer = 1"}, tries={3: 1})
    *_, (answers, _) = line_up([OUTLINED, OUTLINED, later])
    assert answers.lesson == TITLE and answers.questions["Direction"] == StudentAnswer(
        2, 2, 1, True
    )


def test_an_old_files_right_answer_that_nothing_confirms_is_noted(tmp_path):
    (_, note), _ = line_up([RELEASED, handed_in(tmp_path, TYPOS["choice"], tries={1: 0.2})])
    assert note == f"{TITLE}: their version may have another right answer for “Direction”."


def test_an_old_file_whose_scene_may_differ_is_noted(tmp_path):
    (_, note), _ = line_up(
        [RELEASED, handed_in(tmp_path, {"0.4, 0.6": "0.1, 0.6"}, tries={1: 0.5})]
    )
    assert note == f"{TITLE}: their version may have another right answer for “The gap”."


def test_the_answers_to_the_longest_lesson_can_be_read(tmp_path):
    head = 'format = "bandit-arcade-lesson"\nversion = 3\ntitle = "Long"\n'
    scene = '[[scenes]]\nname = "a"\nkind = "coverage"\nmean = 0.5\nsamples = 10\ndelta = 0.1\n'
    steps = (
        f'[[steps]]\ntitle = "Step {n}"\nscene = "a"\n'
        f'task = {{ text = "Run it.", until = "repeats >= {n}" }}\n'
        f'question = {{ text = "What is {n} + 0?", answer = {n}, wrong = "No." }}\n'
        for n in range(1, 501)
    )
    answers = handed_in(tmp_path, text=head + scene + "".join(steps), tries={})
    assert (len(answers.tasks), len(answers.questions), len(answers.outline)) == (500, 500, 1000)
