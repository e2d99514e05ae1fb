"""Which student on a course site's list each hand-in belongs to. A doubt is left to the teacher."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from bandit_engine.classroom.course_sites import BLACKBOARD, CANVAS, GRADESCOPE, MOODLE
from bandit_engine.classroom.homework import MarkedStudent
from bandit_engine.classroom.site_gradebooks import Enrolled, SiteGradebook
from bandit_engine.classroom.students import (
    is_spelling_of,
    joined_spellings,
    name_order,
    number_key,
)

NOBODY = ""  # The teacher's answer for someone who is not on the list.
_MOST_OFFERED = 5


@dataclass(frozen=True)
class StudentMatch:
    """Whose marks these are. With no `student` they go in no row."""

    marked: MarkedStudent
    student: Enrolled | None = None
    likely: tuple[Enrolled, ...] = ()
    doubt: str = ""  # Why the teacher is asked.
    is_answered: bool = False

    @property
    def key(self) -> str:
        """What an answer is stored under. It holds for this work only: next week's “Li Wei” may
        be the other one."""
        author = self.marked.author
        works = {work.record or work.file for work in author.works} or set(self.marked.marks)
        parts = author.name, author.number, author.site_id, *sorted(works)
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def match_students(
    book: SiteGradebook, handed_in: Sequence[MarkedStudent], answers: Mapping[str, str]
) -> list[StudentMatch]:
    """A match for each of `handed_in`. `answers` has an `Enrolled.id` for a `StudentMatch.key`."""
    index, matches = _Index(book, handed_in), []
    for marked in (part for each in handed_in for part in index.apart(each)):
        match = index.match(marked)
        answer = answers.get(match.key)
        if answer == NOBODY or answer in index.by_id:
            match = replace(match, student=index.by_id.get(answer), doubt="", is_answered=True)
        matches.append(match)
    return list(_without_clashes(matches))


class _Index:
    def __init__(self, book: SiteGradebook, handed_in: Sequence[MarkedStudent]) -> None:
        self._book = book
        self.by_id = {student.id: student for student in book.students}
        self._by_name = defaultdict[str, list[Enrolled]](list)
        self._by_number = defaultdict[str, list[Enrolled]](list)
        for student in book.students:
            for spelling in joined_spellings(student.name):
                self._by_name[spelling].append(student)
            for number in self._numbers(student):
                self._by_number[number].append(student)
        # A list may have only logins, and then a typed number contradicts nothing.
        typed = (number_key(each.author.number) for each in handed_in)
        self._has_their_numbers = any(number in self._by_number for number in typed)

    def _numbers(self, student: Enrolled) -> set[str]:
        """What a student might type. Nobody knows their Canvas ID, so it could only mislead."""
        known = student.numbers if self._book.site == CANVAS else (*student.numbers, student.id)
        return {number_key(part) for it in known for part in (it, it.partition("@")[0])} - {""}

    def _named(self, name: str) -> list[Enrolled]:
        found = {it for key in joined_spellings(name) for it in self._by_name.get(key, ())}
        return sorted(found, key=lambda student: student.row)

    def apart(self, marked: MarkedStudent) -> list[MarkedStudent]:
        """Files that were put together by name are parted again, if the list has namesakes."""
        author, works = marked.author, marked.earned_by
        numbers = {number_key(work.number) for work in works.values()}
        is_by_name = author.site in ("", MOODLE) and (len(numbers) > 1 or numbers == {""})
        if len(works) < 2 or not is_by_name or len(self._named(author.unlabelled_name)) < 2:
            return [marked]
        return [
            replace(
                marked,
                author=replace(author, number=work.number, works=(work,)),
                marks={title: marked.marks[title]},
            )
            for title, work in works.items()
        ]

    def match(self, marked: MarkedStudent) -> StudentMatch:
        author = marked.author
        is_by_id = author.site == self._book.site == CANVAS
        if is_by_id and (student := self.by_id.get(author.site_id)):
            return StudentMatch(marked, student, (student,))
        name = author.unlabelled_name
        number = author.site_id if author.site in (BLACKBOARD, GRADESCOPE) else ""
        number = number if number_key(number) in self._by_number else author.number
        named = self._named(name)
        # A file may be called s123.py. A bare “Ann” is no claim to be ann@example.org.
        claimed = number or (name if _digits(name) else "")
        numbered = self._by_number.get(number_key(claimed), [])
        agreeing = [it for it in numbered if is_spelling_of(name, it.name) or not number]
        # Spreadsheets drop leading zeros, and students drop a leading letter.
        agreeing = agreeing or [it for it in named if _digits(number) in _all_digits(it)]
        if not number or (author.on_site and named):
            agreeing = [it for it in agreeing if not named or it in named]
        is_contradicted = not author.on_site and bool(
            numbered
            or (number_key(number) and self._has_their_numbers and named and named[0].numbers)
        )
        sure = agreeing or ([] if is_contradicted else named)
        if len(sure) == 1 and not is_by_id:
            return StudentMatch(marked, sure[0], (sure[0],))
        likely = tuple(dict.fromkeys([*named, *numbered] or self._alike(name, number)))
        if not likely:
            return StudentMatch(marked)
        if is_by_id:
            doubt = "Nobody on the list has this Canvas ID."
        elif len(named) > 1:
            doubt = f"{len(named)} students on the list have this name."
        elif numbered:
            doubt = "The number is on the list under another name."
        elif named:
            doubt = "The name is on the list with another number."
        else:
            doubt = "The list has nobody of exactly this name."
        return StudentMatch(marked, None, likely, doubt)

    def _alike(self, name: str, number: str) -> list[Enrolled]:
        joined = "".join(filter(str.isalnum, name_order(name)))
        close = get_close_matches(joined, self._by_name, _MOST_OFFERED, 0.8)
        alike = [student for key in close for student in self._by_name[key]]
        alike += (
            student
            for student in self._book.students
            if is_spelling_of(name, student.name) or _digits(number) in _all_digits(student)
        )
        return list(dict.fromkeys(alike))[:_MOST_OFFERED]


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number).lstrip("0")


def _all_digits(student: Enrolled) -> set[str]:
    return set(map(_digits, student.numbers)) - {""}


def _without_clashes(matches: list[StudentMatch]) -> Iterator[StudentMatch]:
    """Ask about two hand-ins that would fill one cell. An answer outranks a match made here."""
    claims = defaultdict[tuple[Enrolled, str], list[StudentMatch]](list)
    for match in matches:
        for title in match.marked.marks:
            if match.student:
                claims[match.student, title].append(match)
    for match in matches:
        if (student := match.student) and any(
            other is not match and other.is_answered >= match.is_answered
            for title in match.marked.marks
            for other in claims[student, title]
        ):
            doubt = f"Another hand-in for the same work is also taken for {student.name}."
            yield StudentMatch(match.marked, None, (student,), doubt)
        else:
            yield match
