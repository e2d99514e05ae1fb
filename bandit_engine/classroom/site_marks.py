"""A class's marks, laid beside a course site's list of students."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import product

from bandit_engine.classroom.homework import Homework
from bandit_engine.classroom.matching import StudentMatch, match_students
from bandit_engine.classroom.site_gradebooks import Enrolled, SiteGradebook


class LineStatus(Enum):
    """How it stands with one line, in the order in which a teacher should look at them."""

    ASKED = "Who is this?"
    UNLISTED = "Not on the list"
    REPLACED = "Mark replaced"
    UNSETTLED = "May be theirs"
    MISSING = "Not handed in"
    PARTLY = "Some missing"
    MARKED = "Marked"


@dataclass(frozen=True)
class MarksLine:
    """A student on the list, or a hand-in that is in nobody's row."""

    name: str
    number: str
    status: LineStatus
    marks: tuple[str, ...]  # As they are saved.
    note: str
    matches: tuple[StudentMatch, ...]
    lacking: tuple[str, ...] = ()  # The work with no mark, unless a hand-in in question may be it.
    email: str = ""


class SiteMarks:
    """The marks for the assignments in `titles`, matched to the site's students."""

    def __init__(
        self, book: SiteGradebook, work: Homework, titles: Sequence[str], answers: Mapping[str, str]
    ) -> None:
        self.book, self.titles = book, titles
        self.matches = match_students(book, work.hand_ins, answers)
        self._theirs = defaultdict[Enrolled, list[StudentMatch]](list)
        self.marks: dict[str, dict[Enrolled, int]] = {title: {} for title in titles}
        for match in self.matches:
            if match.student:
                self._theirs[match.student].append(match)
                for title in self.marks.keys() & match.marked.marks.keys():
                    self.marks[title][match.student] = match.marked.marks[title]
        self._doubted = {
            (student, title)
            for match in self.matches
            if match.doubt
            for student, title in product(match.likely, match.marked.marks)
        }
        lines = [*self._unplaced(), *map(self._line, book.students)]
        self.lines = sorted(lines, key=lambda line: list(LineStatus).index(line.status))

    def count(self, status: LineStatus) -> int:
        return sum(line.status is status for line in self.lines)

    @property
    def missing(self) -> list[MarksLine]:
        return [line for line in self.lines if line.lacking]

    def reminders(self) -> str:
        """Who is missing what, as rows for a spreadsheet."""
        has_emails = any(line.email for line in self.missing)
        return "\n".join(
            "\t".join([it.name, it.number, *[it.email] * has_emails, "; ".join(it.lacking)])
            for it in self.missing
        )

    def content(self) -> bytes:
        return self.book.with_marks(self.marks)

    def _unplaced(self) -> Iterator[MarksLine]:
        for match in self.matches:
            if not match.student:
                marked = match.marked
                marks = tuple(str(marked.marks.get(title, "")) for title in self.titles)
                status = LineStatus.ASKED if match.doubt else LineStatus.UNLISTED
                who, note = marked.author, f"{match.doubt} {marked.note}".strip()
                yield MarksLine(who.name, who.number, status, marks, note, (match,))

    def _line(self, student: Enrolled) -> MarksLine:
        matches, cells, replaced = tuple(self._theirs[student]), [], []
        notes = [match.marked.note for match in matches]
        notes += (f"Handed in as {it.marked.author.name}." for it in matches if it.is_answered)
        for title in self.titles:
            held, mark = self.book.held(title, student), self.marks[title].get(student)
            cells.append(cell := self.book.cell(title, student, mark))
            if held and cell != held:
                replaced.append(f"{title}: the file's {held} is replaced.")
            elif held and mark is None:
                notes.append(f"{title}: the file's {held} stays.")
        blank = [title for title, cell in zip(self.titles, cells, strict=True) if not cell]
        lacking = tuple(title for title in blank if (student, title) not in self._doubted)
        if is_unsettled := len(lacking) < len(blank):
            notes.insert(0, "One of the hand-ins in question may be theirs.")
        if replaced:
            status = LineStatus.REPLACED
        elif is_unsettled:
            status = LineStatus.UNSETTLED
        elif cells and not blank:
            status = LineStatus.MARKED
        else:
            status = LineStatus.PARTLY if matches or any(cells) else LineStatus.MISSING
        who, note = (student.name, student.known_as), " ".join(filter(None, replaced + notes))
        return MarksLine(*who, status, tuple(cells), note, matches, lacking, student.email)
