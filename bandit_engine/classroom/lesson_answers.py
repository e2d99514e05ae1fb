"""The file in which a student hands in a lesson's answers."""

import json
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec.structs import replace

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import LESSON_STEPS
from bandit_engine.classroom.lesson_outline import Item, Words
from bandit_engine.classroom.student_results import parse_json
from bandit_engine.classroom.students import student_name, student_number
from bandit_engine.files.documents import Format, blaming, read_bounded, read_document

FORMAT = Format("bandit-arcade-answers", 1, "a lesson's answers", 1_000_000, parse_json)
_ONE_A_STEP = msgspec.Meta(max_length=LESSON_STEPS.most)


class StudentAnswer(msgspec.Struct, frozen=True):
    """A student's answer to a question: a typed number, or a choice's number from 1.

    Once an answer is right, it is the final one.
    """

    first: float
    final: float
    tries: Annotated[int, msgspec.Meta(ge=1, le=10**9)]
    right: bool

    @property
    def right_at_once(self) -> bool:
        return self.right and self.tries == 1

    def renumbered(self, choices: Mapping[float, float]) -> "StudentAnswer":
        first, final = (choices.get(given, given) for given in (self.first, self.final))
        return replace(self, first=first, final=final)


class LessonAnswers(msgspec.Struct, frozen=True, kw_only=True):
    """The content of an answers file: one student's work on one lesson."""

    name: str = ""
    student_number: str = ""
    saved: Annotated[datetime, msgspec.Meta(tz=True)]
    lesson: Words  # Its title.
    edition: str  # Changes with any change to the tasks, the questions or their right answers.
    record: str  # A random id from when the student starts the lesson, so a copy shares it.
    tasks: Annotated[dict[Words, bool], _ONE_A_STEP]  # Done or not, by step title.
    questions: Annotated[dict[Words, StudentAnswer | None], _ONE_A_STEP]
    # Its tasks and questions, by which hand-ins from an edited lesson are lined up.
    outline: Annotated[tuple[Item, ...], msgspec.Meta(max_length=2 * LESSON_STEPS.most)] = ()


def answers_bytes(answers: LessonAnswers) -> bytes:
    document = FORMAT.header | msgspec.to_builtins(answers)
    return json.dumps(document, indent=1, ensure_ascii=False).encode()


def holds_answers(path: Path) -> bool:
    """Whether it is an answers file, even a damaged one, so that an error names the right kind."""
    with suppress(InputError):
        return f'"{FORMAT.name}"'.encode() in read_bounded(path, FORMAT.largest)
    return False


def read_answers(path: Path) -> LessonAnswers:
    answers = read_document(path, FORMAT, LessonAnswers)
    with blaming(path.name):
        for step, answer in answers.questions.items():
            if answer and answer.tries == 1 and answer.first != answer.final:
                raise InputError(f"It was changed after it was saved, at “{step[:80]}”.")
        name, number = student_name(answers.name), student_number(answers.student_number)
    return replace(answers, name=name, student_number=number)
