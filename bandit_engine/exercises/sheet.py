"""A sheet for a class, its key and its solutions: the same variants in the same order."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from string import ascii_lowercase

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.parsing import parse_whole_number
from bandit_engine.base.wording import quoted
from bandit_engine.exercises.drawing import Kind
from bandit_engine.exercises.kinds import KINDS
from bandit_engine.exercises.pages import (
    Byline,
    Heading,
    KeyTable,
    Page,
    PageParagraph,
    Working,
    WritingRoom,
)
from bandit_engine.exercises.problem import Problem

STUDENTS = Limit(1, 1000, "A sheet is for {} students")
_LONGEST_NAME = 200
_FEWEST_LINES, _MOST_LINES = 3, 28  # The most fit on one side with their question.
_ABOUT_PULLS = (
    "A next pull is the machine, with its score or draw in brackets. "
    "Several scores or chances are in the order of the student's table."
)


@dataclass(frozen=True)
class Sheet:
    """Some kinds of problem, of each of which every student gets their own."""

    title: str
    kinds: tuple[Kind, ...]
    students: tuple[str, ...]  # An empty name is left for the student to fill in.
    seed: int
    room_for_working: bool = True

    def pages(self, *, solved: bool) -> Iterator[Page]:
        """A page for each student, with the solutions if `solved`."""
        for number, student, problems in self._assigned():
            who = student or ("" if solved else "Name: " + "_" * 36)
            # With the seed, a student could print the solutions.
            about = filter(None, [who, f"Variant {number}", f"Seed {self.seed}" if solved else ""])
            page: Page = [
                Heading(f"Solutions: {self.title}" if solved else self.title, main=True),
                Byline(" · ".join(about)),
            ]
            for title, problem in zip(self._titles(), problems, strict=True):
                page += [Heading(title), *problem.question]
                if solved:
                    page += problem.working
                elif self.room_for_working:
                    page.append(_room_for(problem.working))
            yield page

    def key_rows(self) -> Iterator[tuple[str, ...]]:
        """Each student's row of the key."""
        for number, student, problems in self._assigned():
            yield (
                f"{number}. {student}" if student else str(number),
                *(problem.key for problem in problems),
            )

    def key(self, rows: Iterable[tuple[str, ...]]) -> Page:
        """All the answers in one table, to mark from. `rows` are those of `key_rows`."""
        of_pulls = any(kind.name == "next-pull" or kind.name not in KINDS for kind in self.kinds)
        return [
            Heading(f"Key: {self.title}", main=True),
            Byline(f"Seed {self.seed}"),
            *([PageParagraph(_ABOUT_PULLS)] if of_pulls else []),
            KeyTable((("Variant", *self._titles()), *rows)),
        ]

    def _titles(self) -> list[str]:
        titles = [kind.title for kind in self.kinds]
        lettered = zip(ascii_lowercase, titles, strict=False)
        return titles if len(titles) == 1 else [f"({part}) {title}" for part, title in lettered]

    def _assigned(self) -> Iterator[tuple[int, str, tuple[Problem, ...]]]:
        series = [kind.different_problems(self.seed) for kind in self.kinds]
        return zip(count(1), self.students, zip(*series, strict=True))


def _room_for(solved: Page) -> WritingRoom:
    """A line for each line of the working, and one for the answer."""
    lines = 1 + sum(len(block.lines) for block in solved if isinstance(block, Working))
    return WritingRoom(min(max(lines, _FEWEST_LINES), _MOST_LINES))


def read_students(text: str) -> tuple[str, ...]:
    """A count, or a name on each line. A spreadsheet's cells on one line are one name."""
    names = [" ".join(line.replace("\ufeff", "").split()) for line in text.splitlines()]
    names = [name for name in names if name.strip(";, ")]
    if not names:
        raise InputError("Give the number of students, or a name on each line.")
    if len(names) == 1 and re.fullmatch(r"[-+\d., ]+", names[0]):
        return ("",) * STUDENTS.check(parse_whole_number(names[0]))
    STUDENTS.check(len(names))
    if long := [name for name in names if len(name) > _LONGEST_NAME]:
        raise InputError(f"{quoted(long[0])} is too long for a name. Put each on its own line.")
    return tuple(names)
