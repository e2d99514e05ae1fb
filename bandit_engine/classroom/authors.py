"""Whose each result and each set of answers is: by the course site, or else by what is typed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from bandit_engine.base.wording import listed, quoted
from bandit_engine.classroom.course_sites import BLACKBOARD, CANVAS, GRADESCOPE
from bandit_engine.classroom.roster import Student
from bandit_engine.classroom.student_results import StudentResult
from bandit_engine.classroom.students import (
    identities,
    is_spelling_of,
    name_order,
    name_words,
    number_key,
)
from bandit_engine.classroom.works import Work

_MOST_NAMED = 3  # In a note.
Class = list[tuple[Student, list[Work]]]


@dataclass(frozen=True, eq=False)
class Author:
    """The student of one row of a gradebook."""

    name: str
    number: str
    works: tuple[Work, ...]  # The earliest first.
    notes: tuple[str, ...] = ()
    site_id: str = ""
    on_site: bool = False
    borrowed: frozenset[str] = frozenset()  # The files in which somebody else's name is typed.
    folders: Mapping[str, str] = field(default_factory=dict)  # Of the files in plain subfolders.

    def is_one_student(self, first: Work, second: Work) -> bool:
        """A number under a wholly different name may be a slip, and a name alone a namesake's."""
        if self.on_site or {first.file, second.file} & self.borrowed:
            return True
        numbered = number_key(first.number) and number_key(second.number)
        together = self.folders.get(first.file, "") == self.folders.get(second.file)
        return bool((numbered or together) and name_words(first.name) & name_words(second.name))


def find_authors(handed_in: Class) -> list[Author]:
    on_site = [(student, list(works)) for student, works in handed_in if student.site]
    plain = []
    for author in _by_what_is_typed([each for each in handed_in if not each[0].site]):
        # Such as a file that came by mail, and was put beside the site's.
        owners = [own for student, own in on_site if _is_named(student, author.name, author.number)]
        if len(owners) == 1 and _numbers_agree(author, owners[0]):
            owners[0] += author.works
        else:
            plain.append(author)
    students = [student for student, _ in on_site]
    return [*(_of_site(student, works, students) for student, works in on_site), *plain]


def told_apart(authors: Iterable[Author], choices: Mapping[str, bool]) -> list[Author]:
    """By name. Separate work for one assignment has separate rows if it may be two students'."""
    rows = [row for author in authors for row in _rows(author, choices)]
    namesakes = Counter(name_words(row.name) for row in rows)
    doubt = "This name has several rows: they may be one student's, or not."
    rows = [
        replace(row, notes=(*row.notes, doubt))
        if not row.on_site and namesakes[name_words(row.name)] > 1
        else row
        for row in rows
    ]
    return sorted(rows, key=lambda row: name_order(row.name))


def others_named(author: Author, sharers: Iterable[Author]) -> str:
    """Empty if `author` is alone among them."""
    names = list(dict.fromkeys(each.name for each in sharers if each is not author))
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} others"]
    return listed(names) if names else ""


def _in_order(works: list[Work]) -> tuple[Work, ...]:
    """As they were uploaded, where the site tells. Of copies, the shortest file name is last."""
    by_site = all(work.uploaded for work in works)
    return tuple(
        sorted(works, key=lambda work: (work.uploaded * by_site, work.saved, -len(work.file)))
    )


def _is_named(student: Student, name: str, number: str) -> bool:
    """Only some sites know a student by a number that the student knows too."""
    known_as = student.site_id if student.site in (BLACKBOARD, GRADESCOPE) else student.name
    is_numbered = number_key(number) and number_key(number) == number_key(known_as)
    return bool(is_numbered) or is_spelling_of(name, student.name)


def _numbers_agree(author: Author, works: list[Work]) -> bool:
    numbers = {number_key(work.number) for work in works} - {""}
    return not numbers or number_key(author.number) in {*numbers, ""}


def _of_site(student: Student, works: list[Work], classmates: list[Student]) -> Author:
    typed = dict.fromkeys((work.name, work.number) for work in works if work.name)
    own = [each for each in typed if _is_named(student, *each)]
    strange = [each for each in typed if each not in own]
    # A nickname is no classmate's name, and the number that goes with it is the student's.
    lent = [each for each in strange if any(_is_named(other, *each) for other in classmates)]
    numbers = [each[1] for each in (*own, *strange) if each[1] and each not in lent]
    notes = [*student.notes_on_name]
    notes += [f"A file has the name {quoted(name)}." for name, _ in strange]
    if len(set(identities([("", number) for _, number in own if number_key(number)]))) > 1:
        notes.append(f"The files have the numbers {listed(dict.fromkeys(numbers))}.")
    if student.site == GRADESCOPE and "@" not in student.site_id:
        numbers.insert(0, student.site_id)
    name = student.label
    if own and (student.site == CANVAS or student.name == student.site_id):
        name = own[0][0] + name.removeprefix(student.name)  # Better than "leeann" or "s123".
    borrowed = frozenset(work.file for work in works if (work.name, work.number) in lent)
    number = next(iter(numbers), "")
    return Author(name, number, _in_order(works), tuple(notes), student.site_id, True, borrowed)


def _by_what_is_typed(handed_in: Class) -> Iterator[Author]:
    """A file that names nobody goes with the student whose files lie beside it.

    So does a copy of a file that is at home in another student's folder.
    """
    copies = _copies(handed_in)
    named = [work for _, works in handed_in for work in works if work.name]
    typed = identities([(work.name, work.number) for work in named])
    keys = dict(zip((work.file for work in named), typed, strict=True))
    names = {key: work.name for key, work in reversed(list(zip(typed, named, strict=True)))}
    groups, borrowed = defaultdict[str, list[Work]](list), set()
    for student, works in handed_in:
        tenants = [work for work in works if work.name and work.file not in copies]
        is_own_folder = all(_is_named(student, work.name, work.number) for work in tenants)
        for work in works:
            if work.file in copies and is_own_folder:
                borrowed.add(work.file)
            elif work.name:
                groups[keys[work.file]].append(work)
                continue
            near = _nearest(work, tenants, keys)
            name = PurePosixPath(work.file).stem if near else student.label
            if not near and (student.loose or student.label != student.name):
                near = {key for key in set(typed) if is_spelling_of(names[key], student.name)}
            key = near.pop() if len(near) == 1 else f"file {student.label} {name}"
            names.setdefault(key, name)
            groups[key].append(work)
    folders = {w.file: each.label for each, works in handed_in if not each.loose for w in works}
    for key, works in groups.items():
        files = {work.file for work in works}
        homes = {file: folders[file] for file in files if file in folders}
        lent = frozenset(files & borrowed)
        yield _as_typed(Author(names[key], "", _in_order(works), borrowed=lent, folders=homes))


def _copies(handed_in: Class) -> set[str]:
    """Of a file that lies in several folders, the original is in one that bears its name."""
    places = defaultdict[str, list[tuple[Student, Work]]](list)
    for student, works in handed_in:
        for work in works:
            if work.record and not student.loose:
                places[work.key].append((student, work))
    copies = set()
    for found in (each for each in places.values() if len(each) > 1):
        homes = [student for student, work in found if _is_named(student, work.name, work.number)]
        copies |= {work.file for student, work in found if student not in (homes or found[0][:1])}
    return copies


def _nearest(work: Work, tenants: list[Work], keys: dict[str, str]) -> set[str]:
    """The students who are named in the closest folder that names any."""
    for folder in PurePosixPath(work.file).parents if tenants else ():
        if near := {keys[it.file] for it in tenants if folder in PurePosixPath(it.file).parents}:
            return near
    return set()


def _as_typed(author: Author) -> Author:
    """With the name and the number from its earliest files."""
    own = [work for work in author.works if work.name and work.file not in author.borrowed]
    own.sort(key=lambda work: not work.content)
    number = next((work.number for work in own if work.number), "")
    return replace(author, name=own[0].name if own else author.name, number=number)


def _rows(author: Author, choices: Mapping[str, bool]) -> list[Author]:
    if author.on_site or len(author.works) == 1:
        return [author]

    def claims_a_mark(work: Work) -> bool:
        is_resigned = isinstance(work.content, StudentResult) and work.content.resigned
        return bool(work.record) and choices.get(work.key, not is_resigned)

    def takes(row: list[Work], work: Work) -> bool:
        rivals = (each for each in row if each.assignment == work.assignment)
        return not claims_a_mark(work) or all(
            each.record == work.record or author.is_one_student(each, work)
            for each in filter(claims_a_mark, rivals)
        )

    def likeness(row: list[Work], work: Work) -> tuple[bool, bool]:
        is_at_home = any(author.is_one_student(each, work) for each in row)
        return is_at_home, any(name_words(each.name) == name_words(work.name) for each in row)

    rows: list[list[Work]] = [[]]
    for work in sorted(author.works, key=lambda work: not claims_a_mark(work)):
        fitting = [(likeness(row, work), -n) for n, row in enumerate(rows) if takes(row, work)]
        if not fitting:
            rows.append([])
        rows[-max(fitting)[1] if fitting else -1].append(work)
    own = [work for work in author.works if work.name and work.file not in author.borrowed]
    names = {name_words(work.name): work.name for work in own}
    notes = (f"One number has the names {', '.join(names.values())}.",) * (len(names) > 1)
    return [_as_typed(replace(author, works=_in_order(row), notes=notes)) for row in rows]
