"""Which student each result or set of answers belongs to: by the course site or typed name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import PurePosixPath

from bandit_engine.base.wording import listed, quoted
from bandit_engine.classroom.course_sites import BLACKBOARD, CANVAS, GRADESCOPE
from bandit_engine.classroom.hand_ins import Role
from bandit_engine.classroom.roster import Student
from bandit_engine.classroom.student_results import StudentResult
from bandit_engine.classroom.students import (
    identities,
    is_same_name,
    is_spelling_of,
    name_order,
    name_words,
    number_key,
)
from bandit_engine.classroom.works import Work

_MOST_NAMED = 3  # In a note.
_Class = list[tuple[Student, list[Work]]]


@dataclass(frozen=True, eq=False)
class Author:
    """The student of one row of a gradebook."""

    name: str
    number: str
    works: tuple[Work, ...]  # The earliest first.
    notes: tuple[str, ...] = ()
    site_id: str = ""
    site: str = ""
    borrowed: frozenset[str] = frozenset()  # The files in which somebody else's name is typed.
    folders: Mapping[str, str] = field(default_factory=dict)  # Of the files in plain subfolders.

    @property
    def on_site(self) -> bool:
        return bool(self.site)

    @property
    def unlabelled_name(self) -> str:
        """The name without the ID that tells it from a namesake's."""
        return self.name.removesuffix(f" ({self.site_id})")

    @property
    def own_works(self) -> list[Work]:
        """The works in which the student's own name is typed."""
        return [work for work in self.works if work.name and work.file not in self.borrowed]

    def works_on(self, kind: type, assignment: str) -> list[Work]:
        works = (work for work in self.works if isinstance(work.content, kind))
        return [work for work in works if work.assignment == assignment]

    def short_names(self, works: Iterable[Work]) -> str:
        """The files' names for the screen, without a site's long prefixes or its receipts."""
        files = (work for work in works if work.role is not Role.RECEIPT)
        return "; ".join(work.own_name if self.on_site else work.file for work in files)

    def is_one_student(self, first: Work, second: Work) -> bool:
        """Whether two works are surely by one student.

        The same number under a wholly different name may be a typing mistake, and the same name
        with no number may be a namesake's.
        """
        if self.on_site or first.file in self.borrowed or second.file in self.borrowed:
            return True
        if name_words(first.name).isdisjoint(name_words(second.name)):
            return False
        together = self.folders.get(first.file, "") == self.folders.get(second.file)
        return together or bool(number_key(first.number) and number_key(second.number))


Claim = tuple[Author, Work]  # A student, and a work that they handed in.


def find_authors(handed_in: _Class) -> list[Author]:
    handed_in = list(_without_false_canvas(handed_in))
    on_site = [(student, list(works)) for student, works in handed_in if student.site]
    plain = []
    for author in _by_what_is_typed([each for each in handed_in if not each[0].site]):
        # Such as a file that came by mail, and was put beside the site's.
        owners = [each for each in on_site if _is_named(each[0], author.name, author.number)]
        if len(owners) == 1 and _is_surely(author, *owners[0]):
            owners[0][1].extend(author.works)
        else:
            plain.append(author)

    @cache
    def is_classmates(name: str, number: str) -> bool:
        return any(_is_named(student, name, number) for student, _ in on_site)

    return [*(_of_site(student, works, is_classmates) for student, works in on_site), *plain]


def told_apart(authors: Iterable[Author], choices: Mapping[str, bool]) -> list[Author]:
    """The gradebook's students, sorted by name.

    Different works for one assignment get separate rows if they may be two students'.
    """
    return list(_told_apart(tuple(authors), frozenset(choices.items())))


@lru_cache(maxsize=1)  # The ranking and the gradebook ask in turn.
def _told_apart(authors: tuple[Author, ...], chosen: frozenset[tuple[str, bool]]) -> list[Author]:
    choices = dict(chosen)
    rows = [row for author in authors for row in _rows(author, choices)]
    namesakes = Counter(name_words(name_order(row.name)) for row in rows)
    doubt = "This name has several rows: they may be one student's, or not."
    rows = [
        replace(row, notes=(*row.notes, doubt))
        if not row.on_site and namesakes[name_words(name_order(row.name))] > 1
        else row
        for row in rows
    ]
    return sorted(rows, key=lambda row: name_order(row.name))


def others_claims(author: Author, claims: Iterable[Claim]) -> list[Claim]:
    """Other students' claims. A group's members share the same file, so theirs are left out."""
    own = {work.file for work in author.works}
    return [claim for claim in claims if claim[1].file not in own]


def names_of(claims: list[Claim]) -> str:
    return some_of(list({author.name: None for author, _ in claims}))


def some_of(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return listed(names) if names else ""


def _in_order(works: list[Work]) -> tuple[Work, ...]:
    """The works by upload time, if known, then by save time. Of copies, the shortest name last."""
    by_site = all(work.uploaded for work in works)
    return tuple(
        sorted(works, key=lambda work: (work.uploaded * by_site, work.saved, -len(work.file)))
    )


def _is_named(student: Student, name: str, number: str) -> bool:
    """Whether a typed name or number is this student's.

    Only some sites identify a student by a number that the student knows too.
    """
    known_as = student.site_id if student.site in (BLACKBOARD, GRADESCOPE) else student.name
    is_numbered = number_key(number) and number_key(number) == number_key(known_as)
    return bool(is_numbered) or is_spelling_of(name, student.name)


def _is_surely(author: Author, student: Student, works: list[Work]) -> bool:
    """Whether `author` is surely this student: by the number, or else by the whole name.

    “Ann” and “Mary Ann Lee” need not be Ann Lee.
    """
    number, numbers = number_key(author.number), {number_key(w.number) for w in works} - {""}
    if number and numbers:
        return number in numbers
    return _is_named(student, "", number) or is_same_name(author.name, student.name)


def _without_false_canvas(handed_in: _Class) -> Iterator[tuple[Student, list[Work]]]:
    """Split up a supposed Canvas student who is really a class's files, like hw_1_1001_ann.json.

    That is so if most of the class's names are typed in the files, and none is that student's.
    """
    everyone = {name_words(work.name) for _, works in handed_in for work in works if work.name}
    for student, works in handed_in:
        names = {name_words(work.name) for work in works if work.name}
        if (
            student.site == CANVAS
            and len(names) > max(len(everyone) / 2, 1)
            and not any(_is_named(student, work.name, work.number) for work in works)
        ):
            for work in works:
                name = PurePosixPath(work.file).stem
                yield Student(name, name, (), loose=True), [replace(work, uploaded=())]
        else:
            yield student, works


def _of_site(
    student: Student, works: list[Work], is_classmates: Callable[[str, str], bool]
) -> Author:
    typed = dict.fromkeys((work.name, work.number) for work in works if work.name)
    own = [each for each in typed if _is_named(student, *each)]
    strange = [each for each in typed if each not in own]
    # A nickname is no classmate's name, and the number that goes with it is the student's.
    lent = [each for each in strange if is_classmates(*each)]
    numbers = [each[1] for each in (*own, *strange) if each[1] and each not in lent]
    notes = [*student.notes_on_name]
    notes += [f"A file has the name {quoted(name)}." for name, _ in strange]
    numbered = [("", number) for _, number in own if number_key(number)]
    if len(numbered) > 1 and len(set(identities(numbered))) > 1:
        notes.append(f"The files have the numbers {listed(dict.fromkeys(numbers))}.")
    if student.site == GRADESCOPE and "@" not in student.site_id:
        numbers.insert(0, student.site_id)
    name = student.label
    if own and (student.site == CANVAS or student.name == student.site_id):
        name = own[0][0] + name.removeprefix(student.name)  # Better than "leeann" or "s123".
    borrowed = frozenset(work.file for work in works if (work.name, work.number) in lent)
    number = next(iter(numbers), "")
    return Author(
        name, number, _in_order(works), tuple(notes), student.site_id, student.site, borrowed
    )


def _by_what_is_typed(handed_in: _Class) -> Iterator[Author]:
    """Group the files into students by the names and numbers typed in them.

    A file that names nobody goes with the student whose files lie beside it. So does a copy of a
    file whose original is in another student's folder.
    """
    copies = _copies(handed_in)
    keys = _typed_identities(handed_in)
    named = [work for _, works in handed_in for work in works if work.name]
    names = {keys[work.file]: work.name for work in reversed(named)}
    groups, borrowed = defaultdict[str, list[Work]](list), set()
    for student, works in handed_in:
        named_works = [work for work in works if work.name and work.file not in copies]
        # A folder with several students' files is a backup, or a second download.
        lenders = {keys[work.file] for work in works if work.file in copies}
        is_own_folder = len(lenders) == 1 and all(
            _is_named(student, work.name, work.number) for work in named_works
        )
        for work in works:
            if work.file in copies and is_own_folder:
                borrowed.add(work.file)
            elif work.name:
                groups[keys[work.file]].append(work)
                continue
            near = _nearest(work, named_works, keys)
            name = PurePosixPath(work.file).stem if near else student.label
            if len(near) > 1:
                near = {key for key in near if is_spelling_of(names[key], name)}
            elif not near and (student.loose or student.label != student.name):
                near = {
                    key for key in set(keys.values()) if is_spelling_of(names[key], student.name)
                }
            key = near.pop() if len(near) == 1 else f"file {student.label} {name}"
            names.setdefault(key, name)
            groups[key].append(work)
    folders = {w.file: each.label for each, works in handed_in if not each.loose for w in works}
    for key, works in groups.items():
        files = {work.file for work in works}
        homes = {file: folders[file] for file in files if file in folders}
        lent = frozenset(files & borrowed)
        yield _as_typed(Author(names[key], "", _in_order(works), borrowed=lent, folders=homes))


def _typed_identities(handed_in: _Class) -> dict[str, str]:
    """For each file with a typed name, a key that identifies its student.

    Folders named after their students keep two apart who typed the same: one number under wholly
    different names, or a first name and no number.
    """
    named = [(student, work) for student, works in handed_in for work in works if work.name]
    typed = identities([(work.name, work.number) for _, work in named])
    keys = {work.file: key for (_, work), key in zip(named, typed, strict=True)}
    at_home = defaultdict[str, list[tuple[Student, Work]]](list)
    for student, work in named:
        if not student.loose and is_spelling_of(work.name, student.name):
            at_home[keys[work.file]].append((student, work))
    for key, ((home, first), *others) in at_home.items():
        words = name_words(first.name)
        is_vague = len(words) == 1 and not number_key(first.number)
        for student, work in others:
            in_doubt = is_vague or words.isdisjoint(name_words(work.name))
            is_elsewhere = not is_spelling_of(student.name, home.name)
            if in_doubt and is_elsewhere and work.record != first.record:
                keys[work.file] = f"{key} in {student.name}"
    return keys


def _copies(handed_in: _Class) -> set[str]:
    """The files that are copies from another folder. The original's folder has its typed name."""
    places = defaultdict[str, list[tuple[Student, Work]]](list)
    for student, works in handed_in:
        for work in works:
            if work.record and not student.loose:
                places[work.key].append((student, work))
    copies = set()
    for found in (each for each in places.values() if len(each) > 1):
        homes = [who.name for who, work in found if _is_named(who, work.name, work.number)]
        copies |= {
            work.file for who, work in found if who.name not in (homes or [found[0][0].name])
        }
    return copies


def _nearest(work: Work, named_works: list[Work], keys: dict[str, str]) -> set[str]:
    """The students who are named in the closest folder that names any."""
    for folder in PurePosixPath(work.file).parents if named_works else ():
        if near := {
            keys[it.file] for it in named_works if folder in PurePosixPath(it.file).parents
        }:
            return near
    return set()


def _as_typed(author: Author) -> Author:
    """The author, with the name and the number that are typed in their earliest files."""
    own = sorted(author.own_works, key=lambda work: not work.content)
    number = next((work.number for work in own if work.number), "")
    return replace(author, name=own[0].name if own else author.name, number=number)


def _rows(author: Author, choices: Mapping[str, bool]) -> list[Author]:
    """Split an author into several if works for one assignment may be different students'."""
    if author.on_site or len(author.works) == 1:
        return [author]

    def claims_a_mark(work: Work) -> bool:
        is_resigned = isinstance(work.content, StudentResult) and work.content.resigned
        return bool(work.record) and choices.get(work.key, not is_resigned)

    def likeness(row: int, work: Work) -> tuple[bool, bool]:
        is_at_home = any(author.is_one_student(each, work) for each in rows[row])
        return is_at_home, name_words(work.name) in {name_words(each.name) for each in rows[row]}

    rows: list[list[Work]] = [[]]
    taken = defaultdict[str, dict[int, Work]](dict)  # For each assignment, by row.
    for work in sorted(author.works, key=lambda work: not claims_a_mark(work)):
        held = taken[work.assignment] if claims_a_mark(work) else {}
        fitting = [
            row
            for row in range(len(rows))
            if (earlier := held.get(row, work)).record == work.record
            or author.is_one_student(earlier, work)
        ]
        place = max(fitting, key=lambda row: likeness(row, work), default=len(rows))
        if not fitting:
            rows.append([])
        rows[place].append(work)
        held.setdefault(place, work)
    names = {name_words(work.name): work.name for work in author.own_works}
    notes = (f"One number has the names {some_of(list(names.values()))}.",) * (len(names) > 1)
    return [_as_typed(replace(author, works=_in_order(row), notes=notes)) for row in rows]
