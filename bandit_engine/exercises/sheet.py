"""A sheet for a class, and its solutions: the same variants in the same order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from string import ascii_lowercase

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.parsing import parse_whole_number
from bandit_engine.base.wording import quoted
from bandit_engine.exercises.exercise import Exercise
from bandit_engine.exercises.pages import Byline, Heading, Page
from bandit_engine.exercises.solution import question, situation, solution, title_of
from bandit_engine.exercises.variants import variants

STUDENTS = Limit(1, 1000, "A sheet is for {} students")
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Sheet:
    """A set of exercises, of which each student gets a variant."""

    title: str
    exercises: tuple[Exercise, ...]  # They share one table, which the variants resemble.
    students: tuple[str, ...]  # An empty name is left for the student to fill in.
    seed: int

    def pages(self, *, solved: bool) -> Iterator[Page]:
        """A page for each student, with the solutions if `solved`."""
        for exercise in self.exercises:
            solution(exercise)  # It refuses what cannot be worked.
        assigned = zip(self.students, variants(self.exercises, self.seed), strict=False)
        for number, (student, exercises) in enumerate(assigned, start=1):
            who = student or ("" if solved else "Name: " + "_" * 36)
            about = filter(None, [who, f"Variant {number}", f"Seed {self.seed}"])
            page: Page = [
                Heading(f"Solutions: {self.title}" if solved else self.title, main=True),
                Byline(" · ".join(about)),
                *situation(exercises[0].table),
            ]
            for letter, exercise in zip(ascii_lowercase, exercises, strict=False):
                part = f"({letter}) " if len(exercises) > 1 else ""
                page += [Heading(part + title_of(exercise)), *question(exercise)]
                if solved:
                    page += solution(exercise)
            yield page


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
