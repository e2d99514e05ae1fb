"""One file that was handed in, read as a challenge's result or a lesson's answers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import PurePosixPath

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.editions import line_up
from bandit_engine.classroom.hand_ins import HandedInFile, Role
from bandit_engine.classroom.lesson_answers import LessonAnswers, holds_answers, read_answers
from bandit_engine.classroom.roster import Upload
from bandit_engine.classroom.student_results import StudentResult, claimed_student, read_result
from bandit_engine.classroom.students import name_key

_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Work:
    """One handed-in file, with its result or answers, or the reason why it has neither."""

    file: str  # Its path within the folder or zip.
    own_name: str  # The file's path as the student had it.
    role: Role
    late: bool
    uploaded: tuple[int, ...]  # As `Upload.when`.
    content: StudentResult | LessonAnswers | None = None
    reason: str = ""  # Why it is set aside.
    name: str = ""  # As typed in the file.
    number: str = ""
    assignment: str = ""  # A challenge's code, or a lesson's title in the gradebook.
    record: str = ""  # An id shared by copies, and later saves, of one game or lesson attempt.
    edition_note: str = ""  # How its lesson differs from the class's.
    items_set: int = 0  # The tasks and questions in the student's own version of the lesson.

    @property
    def result(self) -> StudentResult:
        assert isinstance(self.content, StudentResult)
        return self.content

    @property
    def answers(self) -> LessonAnswers:
        assert isinstance(self.content, LessonAnswers)
        return self.content

    @property
    def saved(self) -> datetime:
        return self.content.saved if self.content else _NEVER

    @cached_property
    def key(self) -> str:
        """What a teacher's choice is stored under, whatever the file is called."""
        return f"{self.record} {name_key(self.name)} {self.number}".rstrip()

    @property
    def remark(self) -> str:
        """A sentence for the student's note, if the file earns no marks."""
        if self.role is Role.TEXT:
            return "Has online text."
        return self.reason and f"{PurePosixPath(self.own_name).name} is set aside. {self.reason}"


def read_work(file: HandedInFile, upload: Upload) -> Work:
    whence = file.name, file.own_name, file.role, upload.late, upload.when
    if file.trouble or file.role is not Role.FILE:
        return Work(*whence, reason=file.trouble)
    try:
        if holds_answers(file.path):
            answers = read_answers(file.path)
            whose = answers.name, answers.student_number
            return Work(*whence, answers, "", *whose, record=answers.record)
        result = read_result(file.path)
    except InputError as error:
        reason = str(error).removeprefix(f"{file.path.name}: ")
        name, number = claimed_student(file.path)
        if not name and file.path.suffix.lower() != ".json":
            reason = "It is not a challenge result or a lesson's answers."
        return Work(*whence, None, reason, name, number)
    attempt, _ = result.attempt, result.given_away  # Graded here, so that no window waits for it.
    return Work(*whence, result, "", result.name, result.number, attempt.code, attempt.fingerprint)


def lined_up(works: Iterable[Work]) -> dict[str, Work]:
    """A whole class's answers by their file, each under its lesson's title in the gradebook."""
    lessons = [work for work in works if isinstance(work.content, LessonAnswers)]
    lessons.sort(key=lambda work: work.saved)
    pairs = zip(lessons, line_up([work.answers for work in lessons]), strict=True)
    return {
        work.file: replace(
            work,
            content=answers,
            assignment=answers.lesson,
            edition_note=note,
            items_set=len(work.answers.tasks) + len(work.answers.questions),
        )
        for work, (answers, note) in pairs
    }
