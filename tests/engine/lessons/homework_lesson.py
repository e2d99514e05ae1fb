"""A lesson that a teacher hands out, the ways in which it is mended, and a student's work on it."""

from datetime import UTC, datetime
from pathlib import Path

from bandit_engine.classroom.lesson_answers import StudentAnswer
from bandit_engine.lessons import read_lesson

FORMATS = Path(__file__).parents[2] / "data/formats"
TEXT = (FORMATS / "lesson-homework-v2.toml").read_text(encoding="utf-8")
NOW = datetime(2026, 3, 2, tzinfo=UTC)
GAP, DIRECTION, TEN = (
    StudentAnswer(0.4, 0.2, 2, True),
    StudentAnswer(1, 2, 2, True),
    StudentAnswer(30, 30, 1, False),
)

TYPOS = {
    "title": {"Homework 1: two coins": "Homwork 1 – Two Coins"},
    "step title": {'"The gap"': '"Teh gap"', '"Some pulls"': '"Some puls"', "Welcome": "Wellcome"},
    "question": {"What is the gap of": "What's the gpa of", "go by?": "go bye"},
    "task": {"five times": "fiev times"},
    "choice": {"It never falls": "It nevr fals.", "always": "allways"},
    "feedback and text": {"Multiply.": "Multiply them.", "different": "diferent"},
    "scene's name": {'"coins"': '"two coins"'},
}
NEW_STEP = """
[[steps]]
title = "One more"
[steps.question]
text = "How many machines are there?"
answer = 2
right = "Two."
wrong = "Count."
"""


def written(path, changes=(), text=TEXT):
    for old, new in dict(changes).items():
        assert old in text
        text = text.replace(old, new)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return read_lesson(path)


def reversed_steps():
    head, *steps = TEXT.split("[[steps]]")
    return "[[steps]]".join([head, *reversed(steps)])


def work_on(progress, lesson):
    """Four steps done, and a wrong answer in the fifth."""
    tries = [], [(0.4, False), (0.2, True)], [], [(1, False), (2, True)], [(30, False)]
    for place, (step, given) in enumerate(zip(lesson.steps, tries, strict=True)):
        if step.task or given:
            progress.note_work(lesson, step, bool(step.task), given)
        progress.note(lesson, step, done=place < 4)


def given(progress, lesson):
    answers = progress.answers(lesson, NOW)
    return [*answers.questions.values(), *answers.tasks.values()]
