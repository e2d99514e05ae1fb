"""All that a class has handed in, as one gradebook with a row for each student."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from bandit_engine.classroom.gradebook import Folder, RankBy, gradebook
from bandit_engine.classroom.gradebook_files import STUDENT_NUMBER
from bandit_engine.classroom.lesson_answers import LessonAnswers
from bandit_engine.classroom.students import identities, name_order, name_words, number_key
from bandit_engine.files.spreadsheets import Cell, Rows

Column = tuple[str, str]  # A lesson or a challenge, and what is told of it.
Marks = dict[Column, Cell]


@dataclass(frozen=True)
class Homework:
    totals: list[Column]
    details: list[Column]  # Of each question and task.
    students: list["_Row"]

    def rows(self, *, in_full: bool = True) -> Rows:
        """The short form, for the screen, has its headings on two lines."""
        joint, details = (": ", self.details) if in_full else ("\n", [])
        totals, rest = ([joint.join(each) for each in part] for part in (self.totals, details))
        return [
            ("Name", STUDENT_NUMBER, *totals, "Note", "Files", *rest),
            *(student.cells(self.totals, details) for student in self.students),
        ]


@dataclass(frozen=True)
class _Work:
    file: str
    name: str
    number: str
    assignment: str = ""  # Empty if it earns no marks.
    record: str = ""  # The same for later saves of one piece of work.
    totals: Marks = field(default_factory=dict)
    details: Marks = field(default_factory=dict)
    note: str = ""


@dataclass
class _Row:
    works: list[_Work] = field(default_factory=list)
    counted: dict[str, _Work] = field(default_factory=dict)  # By assignment.
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.works[0].name

    def bears(self, name: str) -> bool:
        return any(name_words(work.name) == name_words(name) for work in self.works)

    def takes(self, work: _Work) -> bool:
        """Unless it has other work for that assignment. An untouched lesson has no record."""
        return self.counted.get(work.assignment, work).record in ("", work.record)

    def is_surely_of(self, work: _Work) -> bool:
        """A number under a wholly different name may be a slip, and a name alone a namesake's."""
        earlier = self.counted[work.assignment]
        numbered = number_key(work.number) and number_key(earlier.number)
        return bool(numbered and name_words(work.name) & name_words(earlier.name))

    def cells(self, totals: list[Column], details: list[Column]) -> tuple[Cell, ...]:
        marks = {k: v for w in self.counted.values() for k, v in (w.totals | w.details).items()}
        number = next((work.number for work in self.works if work.number), "")
        notes = dict.fromkeys(filter(None, [*self.notes, *(work.note for work in self.works)]))
        whence = " ".join(notes), "; ".join(work.file for work in self.works)
        return self.name, number, *map(marks.get, totals), *whence, *map(marks.get, details)


def homework(folder: Folder, choices: Mapping[str, bool] | None = None) -> Homework:
    """`choices` says which of a challenge's games count, as for its ranking."""
    works = [*_lessons(folder), *_challenges(folder, choices)]
    for each in folder.unreadable:
        note = f"{PurePosixPath(each.file).name} is set aside. {each.reason}"
        works.append(_Work(each.file, each.name, each.number, note=note))
    students, owners = defaultdict[str, list[_Work]](list), defaultdict[str, set[str]](set)
    for work, key in zip(works, _whose(works), strict=True):
        students[key].append(work)
        owners[work.record].add(key)
    rows = [row for own in students.values() for row in _rows(own)]
    namesakes = Counter(name_words(row.name) for row in rows)
    for row in rows:
        shared = (w for w in row.works if w.record and len(owners[w.record]) > 1)
        row.notes += [f"{work.assignment}: the same work is under another name." for work in shared]
        if row.name and namesakes[name_words(row.name)] > 1:
            row.notes.append("This name has several rows: they may be one student's, or not.")
    rows.sort(key=lambda row: (not row.name, name_order(row.name)))
    totals = dict.fromkeys(column for work in works for column in work.totals)
    details = dict.fromkeys(column for work in works for column in work.details)
    return Homework(list(totals), list(details), rows)


def _whose(works: list[_Work]) -> Iterator[str]:
    """A file that names nobody goes with the one student whose files lie beside it."""
    keys = identities([(work.name, work.number) for work in works])
    tenants = defaultdict[PurePosixPath, set[str]](set)
    for work, key in zip(works, keys, strict=True):
        for folder in PurePosixPath(work.file).parents[:-1] if work.name else ():
            tenants[folder].add(key)
    for work, key in zip(works, keys, strict=True):
        near = next(filter(None, map(tenants.get, PurePosixPath(work.file).parents)), set())
        yield key if work.name else min(near) if len(near) == 1 else f"file {work.file}"


def _rows(works: list[_Work]) -> list[_Row]:
    """One, unless separate work for one assignment may be separate students'."""
    rows = [_Row()]
    for work in sorted(works, key=lambda work: not work.name):
        fitting = [each for each in rows if each.takes(work) or each.is_surely_of(work)]
        row = max(fitting, key=lambda each: each.bears(work.name), default=None)
        if row is None:
            rows.append(row := _Row())
        row.works.append(work)
        if earlier := row.counted.get(work.assignment):
            if not row.takes(work):
                row.notes.append(f"{work.assignment}: done more than once, and the first counts.")
                continue
            if earlier.details != work.details:
                row.notes.append(f"{work.assignment}: saved again, and the latest counts.")
        if work.assignment:
            row.counted[work.assignment] = work
    for row in rows:
        if len(names := {name_words(work.name): work.name for work in works if work.name}) > 1:
            row.notes.append(f"One number has the names {', '.join(names.values())}.")
    return rows


def _lessons(folder: Folder) -> Iterator[_Work]:
    """Where a lesson's questions differ between files, the commonest edition takes its title."""
    editions = Counter((answers.lesson, answers.edition) for _, answers in folder.answers)
    titles, seen = {}, Counter[str]()
    for (title, edition), _ in editions.most_common():
        seen[title] += 1
        titles[title, edition] = f"{title} (edition {seen[title]})" if seen[title] > 1 else title
    for file, answers in folder.answers:
        title = titles[answers.lesson, answers.edition]
        note = "" if title == answers.lesson else f"{title} has other questions or right answers."
        whose = answers.name, answers.student_number
        yield _Work(file, *whose, title, answers.record, *_marks(title, answers), note)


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


def _challenges(folder: Folder, choices: Mapping[str, bool] | None) -> Iterator[_Work]:
    for challenge, _ in folder.challenges():
        title = f"Challenge {challenge.code}"
        places = gradebook(folder, challenge, RankBy.WINNINGS, choices).places
        # A second game knows the machines, so the first comes first.
        for place in sorted(places, key=lambda place: (place.result.resigned, place.result.saved)):
            result, attempt = place.result, place.result.attempt
            whose = place.file, result.name, result.number
            note = f"{title}: {place.note.lower()}." if place.note else ""
            if not place.counts:
                yield _Work(*whose, note=f"{note} {place.file} does not count.")
                continue
            # Stopping early would otherwise be a way to a low regret.
            regret = None if result.resigned else attempt.regret
            marks: Marks = {(title, "winnings"): attempt.winnings, (title, "regret"): regret}
            yield _Work(*whose, title, attempt.fingerprint, marks, note=note)
