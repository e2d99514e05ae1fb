"""All that a class has handed in, as one gradebook with a row for each student."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bandit_engine.classroom.authors import Author, Claim, names_of, others_claims, told_apart
from bandit_engine.classroom.challenge import Challenge
from bandit_engine.classroom.gradebook import unranked_places
from bandit_engine.classroom.gradebook_files import STUDENT_NUMBER, with_site_ids
from bandit_engine.classroom.lesson_answers import LessonAnswers
from bandit_engine.classroom.results_folder import ResultsFolder
from bandit_engine.classroom.scores import RankBy, rankings
from bandit_engine.classroom.students import times
from bandit_engine.files.spreadsheets import Cell, Rows

Column = tuple[str, str]  # A lesson's or challenge's title, and the column's own heading.
Marks = dict[Column, Cell]


@dataclass
class _Row:
    author: Author
    totals: Marks = field(default_factory=dict)
    details: Marks = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add_notes(self, title: str, notes: Sequence[str]) -> None:
        if text := " ".join(notes):
            self.notes.append(f"{title}: {text}")

    def cells(self, totals: list[Column], details: list[Column], in_full: bool) -> tuple[Cell, ...]:
        author, works = self.author, self.author.works
        notes = [*self.notes, *author.notes, *(work.remark for work in works)]
        if not any(work.content for work in works):
            notes[:0] = "No answers and no result.", "Late." if works[-1].late else ""
        note = " ".join(dict.fromkeys(filter(None, notes)))
        files = "; ".join(sorted(w.file for w in works)) if in_full else author.short_names(works)
        marks, rest = map(self.totals.get, totals), map(self.details.get, details)
        return author.name, author.number, *marks, note, files, *rest


@dataclass(frozen=True)
class Homework:
    """A class's marks for every lesson and challenge, with a row for each student."""

    totals: list[Column]
    details: list[Column]  # Of each question and task.
    students: list[_Row]
    strays: tuple[str, ...] = ()  # The files that are taken to be no student's.

    def rows(self, *, in_full: bool = True) -> Rows:
        """The table. The short form, for the screen, has no details and two-line headings."""
        joint, details = (": ", self.details) if in_full else ("\n", [])
        totals, rest = ([joint.join(each) for each in part] for part in (self.totals, details))
        rows: Rows = [
            ("Name", STUDENT_NUMBER, *totals, "Note", "Files", *rest),
            *(student.cells(self.totals, details, in_full) for student in self.students),
        ]
        ids = [student.author.site_id for student in self.students]
        return with_site_ids(rows, ids) if in_full else rows


def homework(folder: ResultsFolder, choices: Mapping[str, bool] | None = None) -> Homework:
    """Mark the folder's work. `choices` says which games count, as for a challenge's ranking."""
    rows = [_Row(author) for author in told_apart(folder.authors, choices or {})]
    totals, details = Marks(), Marks()
    lessons = [work for work in folder.works() if isinstance(work.content, LessonAnswers)]
    for title in dict.fromkeys(w.assignment for w in sorted(lessons, key=lambda w: w.saved)):
        for row in _mark_lesson(rows, title):
            totals |= row.totals
            details |= row.details
    for challenge, _ in folder.challenges():
        totals |= _mark_challenge(rows, challenge, choices or {})
    return Homework(list(totals), list(details), rows, tuple(work.file for work in folder.strays))


def _mark_lesson(rows: list[_Row], title: str) -> Iterator[_Row]:
    """Mark one lesson, and yield each marked row.

    The latest answers count, unless they are another student's.
    """
    handed = [(row, row.author.works_on(LessonAnswers, title)) for row in rows]
    holders = defaultdict[str, list[Claim]](list)
    for row, works in handed:
        for work in works:
            holders[work.record] += [(row.author, work)] if work.record else []
    for row, works in (each for each in handed if each[1]):
        author = row.author
        latest = max(reversed(works), key=lambda w: (w.file not in author.borrowed, bool(w.record)))
        notes = ["Late."] if latest.late else []
        which = "the latest" if latest is works[-1] else "an earlier one"
        if (goes := len({work.record for work in works} - {""})) > 1:
            notes.append(f"Done {times(goes)}, from the start: {which} counts.")
        elif len(works) > 1:
            notes.append(f"Handed in {times(len(works))}: {which} counts.")
        claims = (claim for work in works for claim in holders[work.record])
        if others := names_of(others_claims(author, claims)):
            notes.append(f"The same work was also handed in by {others}.")
        row.add_notes(title, notes)
        row.notes.append(latest.edition_note)
        totals, details = _marks(title, latest.answers)
        row.totals |= totals
        row.details |= details
        yield row


def _marks(title: str, answers: LessonAnswers) -> tuple[Marks, Marks]:
    given, totals = list(filter(None, answers.questions.values())), Marks()
    if questions := len(answers.questions):
        totals[title, f"right at once, of {questions}"] = sum(a.right_at_once for a in given)
        totals[title, f"right in the end, of {questions}"] = sum(a.right for a in given)
    if answers.tasks:
        totals[title, f"tasks done, of {len(answers.tasks)}"] = sum(answers.tasks.values())
    details = Marks()
    for step, answer in answers.questions.items():
        cells = (answer.first, answer.final, answer.tries) if answer else (None, None, 0)
        for part, cell in zip(("first answer", "final answer", "tries"), cells, strict=True):
            details[title, f"{step}: {part}"] = cell
        details[title, f"{step}: right"] = int(bool(answer and answer.right))
    details |= {(title, f"{step}: task done"): int(done) for step, done in answers.tasks.items()}
    return totals, details


def _mark_challenge(rows: list[_Row], challenge: Challenge, choices: Mapping[str, bool]) -> Marks:
    """Add a challenge's marks to the rows, and return its columns."""
    code, title = challenge.code, f"Challenge {challenge.code}"
    columns = {by: (title, by.value) for by in rankings(challenge)}
    for row, place in zip(
        rows, unranked_places([row.author for row in rows], code, choices), strict=True
    ):
        if not (result := place.result):
            continue
        is_told = place.counts or len(place.games) > 1
        row.add_notes(title, place.game_notes + (() if is_told else ("It does not count.",)))
        if place.counts:
            for by, column in columns.items():
                # Stopping early would otherwise be a way to lose little.
                is_void = result.resigned and by is not RankBy.WINNINGS
                row.totals[column] = None if is_void else result.score(by)
    return dict.fromkeys(columns.values())
