"""What each student has mastered in Exercises, kept in a file that several windows may share."""

import json
import secrets
from enum import Enum, auto
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import field
from msgspec.structs import replace

from bandit_engine.exercises.drawing import Kind
from bandit_engine.exercises.problem import Problem
from bandit_engine.files.documents import Format
from bandit_engine.files.keeping import SharedFile

FORMAT = Format(
    "bandit-arcade-practice", 1, noun="an exercise record", largest=2_000_000, parse=json.loads
)
STREAK_NEEDED = 5

_Count = Annotated[int, msgspec.Meta(ge=0, le=1_000_000_000)]


class Outcome(Enum):
    """What a student did with a problem."""

    RIGHT = auto()
    WRONG = auto()
    GAVE_UP = auto()


class KindStanding(msgspec.Struct, frozen=True):
    """How far a student has come with one kind of problem."""

    done: _Count = 0  # So also the place of the open problem in its series.
    missed: bool = False  # Whether the open problem has had a wrong answer.
    streak: _Count = 0  # The latest problems in a row that were right at the first try.
    mastered: bool = False

    def after(self, outcome: Outcome) -> "KindStanding":
        if outcome is Outcome.WRONG:
            return replace(self, missed=True, streak=0)
        streak = self.streak + 1 if outcome is Outcome.RIGHT and not self.missed else 0
        return KindStanding(self.done + 1, False, streak, self.mastered or streak >= STREAK_NEEDED)


class _Student(msgspec.Struct):
    seed: _Count
    kinds: dict[str, KindStanding] = field(default_factory=dict)


class _File(msgspec.Struct):
    current: str = ""  # A student who has given no name is "".
    students: dict[str, _Student] = field(default_factory=dict)


class PracticeRecord(SharedFile[_File]):
    """The practice file. Its methods concern this window's `student`.

    The open problem follows from what is stored, so a relaunch neither skips it nor forgets a miss.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path, FORMAT, _File())
        self.student = self._body.current
        self._new = _new_student()

    @property
    def students(self) -> list[str]:
        return list(self._body.students)

    def standing(self, kind: Kind, student: str | None = None) -> KindStanding:
        work = self._body.students.get(self.student if student is None else student, self._new)
        return work.kinds.get(kind.name, KindStanding())

    def problem(self, kind: Kind) -> Problem:
        seed = self._body.students.get(self.student, self._new).seed
        return kind.problem(seed, self.standing(kind).done)

    def note(self, kind: Kind, place: int, outcome: Outcome) -> None:
        """Record an outcome of the problem at this place, unless another window has finished it."""
        student, seed = self.student, self._new.seed

        def change(file: _File) -> None:
            kinds = file.students.setdefault(student, _Student(seed)).kinds
            if (standing := kinds.get(kind.name, KindStanding())).done == place:
                kinds[kind.name] = standing.after(outcome)

        self._save(change)

    def change_student(self, name: str) -> None:
        """Go on with this student's record, or begin it. Letter case and spaces do not matter."""
        name = " ".join(name.split())
        self.student = name = next(
            (s for s in self.students if s.casefold() == name.casefold()), name
        )
        self._new = _new_student()
        self._save(lambda file: setattr(file, "current", name))

    def put_aside(self, name: str) -> None:
        """Keep the student's record under another name, and begin a new one."""
        student, self._new = self.student, _new_student()

        def change(file: _File) -> None:
            if student in file.students:
                file.students[name] = file.students.pop(student)

        self._save(change)


def _new_student() -> _Student:
    return _Student(secrets.randbelow(1_000_000_000))
