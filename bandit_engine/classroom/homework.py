"""All that a class has handed in, as one gradebook with a row for each student."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bandit_engine.base.wording import rounded
from bandit_engine.classroom.authors import Author, Claim, names_of, others_claims, told_apart
from bandit_engine.classroom.challenge import Challenge
from bandit_engine.classroom.class_checks import ClassCheck
from bandit_engine.classroom.course_sites import MOODLE
from bandit_engine.classroom.entries import Entrant
from bandit_engine.classroom.gradebook import unranked_places
from bandit_engine.classroom.gradebook_files import STUDENT_NUMBER, with_site_ids
from bandit_engine.classroom.lesson_answers import LessonAnswers
from bandit_engine.classroom.results_folder import ResultsFolder
from bandit_engine.classroom.scores import DECIMALS, RankBy, rankings
from bandit_engine.classroom.site_gradebooks import FULL_MARKS, heading_for
from bandit_engine.classroom.standings import Standings
from bandit_engine.classroom.students import joined_spellings, name_order, times
from bandit_engine.classroom.works import Work
from bandit_engine.files.spreadsheets import Cell, Rows

Column = tuple[str, str]  # An assignment's title, and the column's own heading.
Marks = dict[Column, Cell]

# What a mark means. None rests on a score or a rank, since those hold luck.
_OF_A_LESSON = "The share of its questions solved and tasks done."
_OF_A_CHALLENGE = "The share of its rounds played. The score holds luck, so it earns nothing."
_OF_A_TOURNAMENT = "Full marks for a policy that played every run, whatever its rank."
_OF_A_CHECK = "Full marks for a policy that agrees with {}. The rest are left for you to mark."
_STRAY_RATIO = 20
_TOURNAMENT_HEADINGS = "mean regret", "best rank within error", "worst rank within error"
_VERDICT = "verdict"


@dataclass
class MarkedStudent:
    """One row of the gradebook."""

    author: Author
    totals: Marks = field(default_factory=dict)
    details: Marks = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    marks: dict[str, int] = field(default_factory=dict)  # For a course site, by assignment.
    earned_by: dict[str, Work] = field(default_factory=dict)  # The file behind each mark.

    def add_notes(self, title: str, notes: Sequence[str]) -> None:
        if text := " ".join(notes):
            self.notes.append(f"{title}: {text}")

    @property
    def note(self) -> str:
        author, works = self.author, self.author.works
        notes = [*self.notes, *author.notes, *(work.remark for work in works)]
        if works and not self.totals and not any(work.content for work in works):
            notes[:0] = "No answers and no result.", "Late." if works[-1].late else ""
        return " ".join(dict.fromkeys(filter(None, notes)))

    def cells(self, totals: list[Column], details: list[Column], in_full: bool) -> tuple[Cell, ...]:
        author, works = self.author, self.author.works
        files = "; ".join(sorted(w.file for w in works)) if in_full else author.short_names(works)
        marks, rest = map(self.totals.get, totals), map(self.details.get, details)
        return author.name, author.number, *marks, self.note, files, *rest


@dataclass(frozen=True)
class Homework:
    """A class's marks for every lesson, challenge and tournament, with a row for each student."""

    totals: list[Column]
    details: list[Column]  # Of each question and task.
    students: list[MarkedStudent]
    strays: tuple[str, ...] = ()  # The files that are taken to be no student's.
    meanings: dict[str, str] = field(default_factory=dict)  # Of each assignment's mark.
    # The same work, with a tournament's entrants apart: a site's list may show namesakes.
    hand_ins: list[MarkedStudent] = field(default_factory=list)

    def marked_for(self, title: str) -> int:
        return sum(title in each.marks for each in self.hand_ins)

    def is_stray(self, title: str) -> bool:
        """Whether so few did this that it was probably never set, as with a practice game."""
        return self.marked_for(title) * _STRAY_RATIO < max(map(self.marked_for, self.meanings))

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


def homework(
    folder: ResultsFolder,
    choices: Mapping[str, bool] | None = None,
    tournament: tuple[str, Standings] | None = None,
    checked: tuple[str, ClassCheck] | None = None,
) -> Homework:
    """Mark the folder's work, and a tournament and a check of its entries with their titles.

    `choices` says which games count, as for a challenge's ranking.
    """
    rows = [MarkedStudent(author) for author in told_apart(folder.authors, choices or {})]
    totals, details, meanings = Marks(), Marks(), dict[str, str]()

    def entitled(title: str, meaning: str, mark_of_its_own: str) -> str:
        """A title that no other assignment has, so that each gets a column."""
        if heading_for(title) in map(heading_for, meanings):
            title = f"{title}, {mark_of_its_own}"
        meanings[title] = meaning
        return title

    lessons = [work for work in folder.works() if isinstance(work.content, LessonAnswers)]
    for title in dict.fromkeys(w.assignment for w in sorted(lessons, key=lambda w: w.saved)):
        column = entitled(title, _OF_A_LESSON, f"lesson {len(meanings) + 1}")
        for row in _mark_lesson(rows, title, column):
            totals |= row.totals
            details |= row.details
    challenges = [challenge for challenge, _ in folder.challenges()]
    uses = Counter(challenge.title for challenge in challenges)
    for each in challenges:
        title = each.title if uses[each.title] == 1 else f"{each.name}, {each.code}"
        title = entitled(title, _OF_A_CHALLENGE, each.code)
        totals |= _mark_challenge(rows, each, title, choices or {})
    entrants = []
    if tournament:
        title = entitled(tournament[0], _OF_A_TOURNAMENT, "tournament")
        entrants = list(_mark_tournament(tournament[1], title))
        totals |= {(title, heading): None for heading in _TOURNAMENT_HEADINGS}
    if checked:
        title = entitled(checked[0], _OF_A_CHECK.format(checked[1].rule.label), "check")
        totals[title, _VERDICT] = None
        entrants = _with_checks(entrants, checked[1], title)
    students, strays = _joined(rows, entrants), tuple(work.file for work in folder.strays)
    return Homework(list(totals), list(details), students, strays, meanings, rows + entrants)


def _mark_lesson(rows: list[MarkedStudent], title: str, column: str) -> Iterator[MarkedStudent]:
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
        answers = latest.answers
        done = [*answers.tasks.values(), *(it and it.right for it in answers.questions.values())]
        if latest.file not in author.borrowed:
            row.marks[column] = _share(sum(map(bool, done)), latest.items_set)
            row.earned_by[column] = latest
        totals, details = _marks(title, answers)
        row.totals |= totals
        row.details |= details
        yield row


def _share(done: int, of: int) -> int:
    """A whole number, which no site can misread. Only all of the work gets full marks."""
    return min(int(rounded(FULL_MARKS * done / of, 0)), FULL_MARKS - 1) if done < of else FULL_MARKS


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


def _mark_challenge(
    rows: list[MarkedStudent], challenge: Challenge, title: str, choices: Mapping[str, bool]
) -> Marks:
    """Add a challenge's marks to the rows, and return its columns."""
    code = challenge.code
    columns = {by: (title, by.value) for by in rankings(challenge)}
    for row, place in zip(
        rows, unranked_places([row.author for row in rows], code, choices), strict=True
    ):
        if not (result := place.result):
            continue
        is_told = place.counts or len(place.games) > 1
        row.add_notes(title, place.game_notes + (() if is_told else ("It does not count.",)))
        if place.counts and place.game:
            row.earned_by[title] = place.game.work
            row.marks[title] = _share(result.rounds, challenge.rounds)
            for by, column in columns.items():
                # Stopping early would otherwise be a way to lose little.
                is_void = result.resigned and by is not RankBy.WINNINGS
                row.totals[column] = None if is_void else result.score(by)
    return dict.fromkeys(columns.values())


def _mark_tournament(table: Standings, title: str) -> Iterator[MarkedStudent]:
    def row_of(who: Entrant, notes: Sequence[str]) -> MarkedStudent:
        row = _row_of(who)
        row.add_notes(title, notes)
        return row

    for ranked in table.ranked:
        row = row_of(ranked.entrant, ranked.notes)
        scores = round(ranked.result.regret, DECIMALS), ranked.best_rank, ranked.worst_rank
        row.totals |= zip(((title, each) for each in _TOURNAMENT_HEADINGS), scores, strict=True)
        row.marks[title] = FULL_MARKS
        yield row
    yield from (row_of(each.entrant, [each.note]) for each in table.failed if not each.is_mark)


def _with_checks(rows: list[MarkedStudent], checked: ClassCheck, title: str) -> list[MarkedStudent]:
    """The entrants' rows, each with its verdict. A student who has no row yet gets one."""
    by_name = {row.author.name: row for row in rows}
    for student in checked.students:
        row = by_name.setdefault(student.entrant.name, _row_of(student.entrant))
        row.totals[title, _VERDICT] = student.verdict
        row.add_notes(title, [student.hint])
        if student.agrees:
            row.marks[title] = FULL_MARKS
    return list(by_name.values())


def _row_of(who: Entrant) -> MarkedStudent:
    return MarkedStudent(Author(who.name, "", (), (), who.site_id, who.site))


def _joined(rows: list[MarkedStudent], entrants: list[MarkedStudent]) -> list[MarkedStudent]:
    """An entrant joins a row by the site's ID, or else by a name that is unique on both sides."""

    def keys(who: Author) -> frozenset[str]:
        if who.site and who.site != MOODLE:  # Moodle's IDs differ between assignments.
            return frozenset([f"{who.site} {who.site_id}"])
        return joined_spellings(who.unlabelled_name)

    places = defaultdict[str, set[int]](set)
    for place, row in enumerate(rows):
        for key in keys(row.author):
            places[key].add(place)
    found = [{place for key in keys(each.author) for place in places[key]} for each in entrants]
    claims, joined = Counter(place for each in found for place in each), list(rows)
    for entrant, fitting in zip(entrants, found, strict=True):
        if len(fitting) == 1 and claims[place := min(fitting)] == 1:
            row = rows[place]
            totals, notes = row.totals | entrant.totals, row.notes + entrant.notes
            joined[place] = replace(row, totals=totals, notes=notes)
        else:
            joined.append(entrant)
    return sorted(joined, key=lambda row: name_order(row.author.name))
