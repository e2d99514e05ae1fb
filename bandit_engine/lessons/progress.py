"""A student's steps done and answers, kept in a file that several windows may share."""

import hashlib
import json
import re
import secrets
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.lesson_answers import Answer, LessonAnswers
from bandit_engine.classroom.set_aside import set_aside
from bandit_engine.files.documents import Format, read_document
from bandit_engine.files.saving import write_atomically
from bandit_engine.lessons.lesson import Lesson, Step

FORMAT = Format(
    "bandit-arcade-progress", version=1, noun="a progress file", largest=1_000_000, parse=json.loads
)


class _Record(msgspec.Struct):
    """Steps go by title, so a record survives a teacher's adding or moving steps."""

    at: str = ""
    done: list[str] = msgspec.field(default_factory=list)
    record: str = ""  # See LessonAnswers.
    # These two go by fingerprint, so an answer never stands for a question that has changed.
    tasks: list[str] = msgspec.field(default_factory=list)
    answers: dict[str, Answer] = msgspec.field(default_factory=dict)


class _File(msgspec.Struct):
    lessons: dict[str, _Record]


Change = Callable[[dict[str, _Record]], object]


class Progress:
    """Each change is made to the file as it then stands, so two windows lose nothing.

    A change that cannot be saved raises an InputError, but holds while the app runs.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._records: dict[str, _Record] = {}
        self._unsaved: list[Change] = []
        self._damaged = False
        self.refresh()

    def refresh(self) -> None:
        try:
            self._records, self._damaged = read_document(self._path, FORMAT, _File).lessons, False
        except InputError:
            self._damaged = True
        for change in self._unsaved:
            change(self._records)

    def done(self, lesson: Lesson) -> list[bool]:
        """For each step."""
        titles = self._records.get(lesson.key, _Record()).done
        return [step.title in titles for step in lesson.steps]

    def place(self, lesson: Lesson) -> int:
        """The step to resume at. A finished lesson starts again."""
        at, titles = self._records.get(lesson.key, _Record()).at, [s.title for s in lesson.steps]
        return titles.index(at) if at in titles and not all(self.done(lesson)) else 0

    def note(self, lesson: Lesson, step: Step, *, done: bool) -> None:
        def change(records: dict[str, _Record]) -> None:
            record = records.setdefault(lesson.key, _Record())
            record.at = step.title
            if done and step.title not in record.done:
                record.done.append(step.title)

        self._save(change)

    def note_work(
        self, lesson: Lesson, step: Step, task_met: bool, tries: Sequence[tuple[float, bool]]
    ) -> None:
        """Each try is an answer, and whether it was right."""
        token, task, question = secrets.token_hex(8), _task_key(step), _question_key(step)

        def change(records: dict[str, _Record]) -> None:
            record = records.setdefault(lesson.key, _Record())
            record.record = record.record or token
            if task_met and task not in record.tasks:
                record.tasks.append(task)
            for given, right in tries:
                if not (before := record.answers.get(question)):
                    record.answers[question] = Answer(given, given, 1, right)
                # Neither a double click nor a look at the other choices' feedback is a try.
                elif not before.right and (right or given != before.final):
                    record.answers[question] = Answer(before.first, given, before.tries + 1, right)

        self._save(change)

    def answers(self, lesson: Lesson, now: datetime) -> LessonAnswers:
        """Still without the student's name."""
        record, steps = self._records.get(lesson.key, _Record()), lesson.steps
        keys = [(_task_key(s), _question_key(s)) for s in steps if s.task or s.question]
        return LessonAnswers(
            saved=now,
            lesson=lesson.title,
            edition=_fingerprint(sorted(keys)),
            record=record.record,
            tasks={s.title: _task_key(s) in record.tasks for s in steps if s.task},
            questions={s.title: record.answers.get(_question_key(s)) for s in steps if s.question},
        )

    def reset(self) -> None:
        self._save(dict.clear)

    def _save(self, change: Change) -> None:
        self._unsaved.append(change)
        self.refresh()
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if self._damaged and self._path.is_file():
                set_aside(self._path)
        except OSError as error:
            raise InputError(f"{self._path} cannot be saved: {error.strerror}.") from None
        document = FORMAT.header | msgspec.to_builtins(_File(self._records))
        write_atomically(self._path, json.dumps(document, indent=1).encode())
        self._unsaved.clear()


def _task_key(step: Step) -> str:
    until = step.task.until if step.task else ()
    return _fingerprint([step.title, [(c.figure, c.comparison, float(c.number)) for c in until]])


def _question_key(step: Step) -> str:
    if not (question := step.question):
        return ""
    texts = (question.text, *(choice.text for choice in question.choices))
    words = [re.sub(r"<.*?>|\s", "", "".join(text.paragraphs)) for text in texts]
    return _fingerprint([step.title, words, question.answer, question.within])


def _fingerprint(parts: object) -> str:
    """Stored answers are found by it, so it must never change."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]
