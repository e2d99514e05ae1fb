"""A folder, or a course site's zip, as students: each with their own files, by their own names."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from bandit_engine.base.wording import listed
from bandit_engine.classroom.course_sites import (
    BLACKBOARD,
    CANVAS,
    MOODLE,
    SITES_OWN_FILES,
    Label,
    Listing,
    is_download,
    site_labels,
)
from bandit_engine.classroom.hand_ins import EMPTY_FOLDER, HandedInFile, handed_in, safe_parts
from bandit_engine.classroom.students import name_key, name_order, times, visible_text

NAMESAKE = "Another student has this name."
_WORK = re.compile(r".*\.(py|ipynb|json)", re.IGNORECASE)
_TEACHERS = re.compile(r".*\.(csv|tsv|xlsx?|ods)|readme(\.\w+)?", re.IGNORECASE)
_PART_OF_A_PROJECT = re.compile(
    r"src|code|lib|tests?|docs?|data|utils?|notebooks?|scripts?|results?|old|new|final"
    r"|(v|version|part|task|q|ex)[ _-]?\d+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Upload:
    """What a student handed in at one time."""

    files: tuple[HandedInFile, ...]
    download: str  # The same for all that was handed in for one assignment.
    late: bool = False
    when: tuple[int, ...] = ()  # Greater for a later one. Empty if the site does not tell.


@dataclass(frozen=True)
class Student:
    """A student as the folder or the course site shows them, with their uploads."""

    name: str  # The site's, or else that of their folder or file.
    label: str  # The name, with what tells it from a namesake's.
    uploads: tuple[Upload, ...]  # The earliest first.
    site: str = ""
    site_id: str = ""
    loose: bool = False  # Their files are in no folder of their own, so may be no student's.
    partners: tuple[str, ...] = ()

    @property
    def files(self) -> tuple[HandedInFile, ...]:
        return tuple(file for upload in self.uploads for file in upload.files)

    @property
    def notes(self) -> tuple[str, ...]:
        """The notes for one assignment, in which the last of the uploads counts."""
        count = len(self.uploads)
        notes = {
            "Late.": self.uploads[-1].late,
            f"Uploaded {times(count)}: the latest counts.": count > 1,
        }
        return *(note for note, holds in notes.items() if holds), *self.notes_on_name

    @property
    def notes_on_name(self) -> tuple[str, ...]:
        group = [f"Handed in with {listed(self.partners)}."] if self.partners else []
        return *group, *([NAMESAKE] if self.site and self.label != self.name else [])


@dataclass(frozen=True)
class Roster:
    """The students in a folder or zip, and the files that are nobody's."""

    students: tuple[Student, ...]  # By name.
    # Spreadsheets and the like, which lie beside the students' work.
    strays: tuple[HandedInFile, ...]


@dataclass(frozen=True)
class _Entry:
    """A file or a folder that is all one student's."""

    label: Label  # Without a site, its id is its path.
    download: str
    files: list[HandedInFile]
    loose: bool = False


NumberIn = Callable[[HandedInFile], str]


def read_roster(source: Path, scratch: Path, number_in: NumberIn = lambda file: "") -> Roster:
    """The students in a folder or zip. Zips are unpacked into `scratch`, and nowhere else.

    `number_in` gives the student number typed in a file. It is called where a site leaves a doubt.
    """
    entries, strays = [], []
    for found in _entries(handed_in(source, scratch), ""):
        if isinstance(found, _Entry):
            entries.append(found)
        else:
            strays.append(found)
    owners = defaultdict[Hashable, list[_Entry]](list)
    in_moodle = _moodle_students([each for each in entries if each.label.site == MOODLE], number_in)
    for entry in entries:
        label = entry.label
        key = in_moodle[_place(entry)] if label.site == MOODLE else label.id
        # Blackboard gives the name only in receipts. Elsewhere two names are two students.
        name = "" if label.site == BLACKBOARD else name_key(label.name)
        owners[label.site, name, key].append(entry)
    students = sorted(map(_student, owners.values()), key=lambda each: name_order(each.name))
    return Roster(tuple(_told_apart(students)), tuple(strays))


def _listing(files: Iterable[HandedInFile], folder: str) -> Listing:
    listing = defaultdict(list)
    for file in files:
        listing[file.name[len(folder) :].partition("/")[0]].append(file)
    return listing


def _subfolders(listing: Listing, folder: str) -> dict[str, Listing]:
    """The listing of each subfolder or zip in `listing`."""
    return {
        entry: _listing(files, f"{folder}{entry}/")
        for entry, files in listing.items()
        if files[0].name != folder + entry
    }


def _entries(files: list[HandedInFile], folder: str) -> Iterator[_Entry | HandedInFile]:
    """The students' entries in a folder that holds a class, and the files that are nobody's."""
    listing = _listing(files, folder)
    labels = site_labels(listing)
    for entry, each in labels.items():
        for label in each:
            own = _as_own(listing[entry], folder + entry, label)
            yield _Entry(label, folder + label.assignment, own)
    rest = {
        entry: own
        for entry, own in listing.items()
        if entry not in labels
        and not (labels and entry in SITES_OWN_FILES)
        and any(file.trouble != EMPTY_FOLDER for file in own)
    }
    subfolders = _subfolders(rest, folder)
    classes = {entry for entry in subfolders if _holds_a_download(rest[entry], folder + entry)}
    if not labels and _only_wraps(rest, subfolders, folder):
        classes = set(subfolders)
    for entry, own in rest.items():
        if entry in classes:
            yield from _entries(own, f"{folder}{entry}/")
        elif entry not in subfolders and (_TEACHERS.fullmatch(entry) or entry in SITES_OWN_FILES):
            yield replace(own[0], own_name="/".join(safe_parts(entry)))
        else:
            is_zip, is_folder = entry.lower().endswith(".zip"), entry in subfolders
            name = entry if is_folder and not is_zip else entry.rpartition(".")[0] or entry
            label = Label("", name, folder + name, "" if is_folder else entry)
            is_loose = not (is_folder or is_zip)
            yield _Entry(label, folder, _as_own(own, folder + entry, label), is_loose)


def _holds_a_download(files: list[HandedInFile], path: str) -> bool:
    listing = _listing(files, f"{path}/")
    inner = (entry for entry, own in listing.items() if own[0].name != f"{path}/{entry}")
    return is_download(listing) or any(
        _holds_a_download(listing[entry], f"{path}/{entry}") for entry in inner
    )


def _only_wraps(listing: Listing, subfolders: dict[str, Listing], folder: str) -> bool:
    """Whether the students are a level further down: in one folder, or in one for each group."""
    bare = [entry for entry in listing if entry not in subfolders]
    if len(subfolders) == 1 and all(map(_TEACHERS.fullmatch, bare)):
        return True

    def holds_students(name: str, inner: Listing) -> bool:
        working = [e for e, files in inner.items() if any(_WORK.fullmatch(f.name) for f in files)]
        folders = _subfolders(inner, f"{folder}{name}/")
        return len(working) > 1 and all(
            entry in folders and not _PART_OF_A_PROJECT.fullmatch(entry) for entry in working
        )

    groups = sum(holds_students(*each) for each in subfolders.items())
    return groups > len(subfolders) / 2 and not any(map(_WORK.fullmatch, bare))


def _as_own(files: list[HandedInFile], entry: str, label: Label) -> list[HandedInFile]:
    """The files, with `own_name` and `role` filled in.

    A student's zip becomes a folder of its name. An empty folder stays only if there is nothing
    else.
    """

    def own_name(file: HandedInFile) -> str:
        path = label.file + file.name.removeprefix(entry) or entry.rpartition("/")[2]
        return "/".join(safe_parts(re.sub(r"(?i)\.zip/", "/", path))) or "_"

    kept = [file for file in files if file.trouble != EMPTY_FOLDER] or files[:1]
    return [replace(file, own_name=own_name(file), role=label.role) for file in kept]


def _place(entry: _Entry) -> tuple[str, str, str]:
    return name_key(entry.label.name), entry.label.id, entry.download


def _moodle_students(entries: list[_Entry], number_in: NumberIn) -> dict[tuple[str, ...], str]:
    """For each `_place`, a key that tells its Moodle student from any namesakes.

    Moodle numbers a student anew for each assignment, so only the name joins two downloads.
    """
    files = defaultdict[tuple[str, str, str], list[HandedInFile]](list)
    for entry in entries:
        files[_place(entry)] += entry.files
    in_download = Counter((name, download) for name, _, download in files)
    shared = {name for (name, _), count in in_download.items() if count > 1}
    recurring = Counter((name, id) for name, id, _ in files)
    numbers = {
        place: next(filter(None, map(number_in, own)), "")
        for place, own in files.items()
        if place[0] in shared and recurring[place[:2]] == 1
    }
    claims = Counter((name, download, number) for (name, _, download), number in numbers.items())
    keys: dict[tuple[str, ...], str] = {}
    for name, id, download in files:
        number = numbers.get((name, id, download))
        is_sure = number and claims[name, download, number] == 1
        keys[name, id, download] = f"number {number}" if is_sure else id if name in shared else ""
    return keys


def _student(entries: list[_Entry]) -> Student:
    entries = sorted(entries, key=lambda entry: (entry.label.order, entry.download))
    uploads = [
        Upload(
            tuple(file for entry in together for file in entry.files),
            together[0].download,
            any(entry.label.late for entry in together),
            together[-1].label.order,
        )
        for together in _uploads(entries)
    ]
    # One download may have the name where another has only the user name.
    label = max((entry.label for entry in reversed(entries)), key=lambda it: it.name != it.id)
    name = visible_text(label.name) or visible_text(label.id)
    loose, partners = all(entry.loose for entry in entries), map(visible_text, label.partners)
    return Student(name, name, tuple(uploads), label.site, label.id, loose, tuple(partners))


def _uploads(entries: list[_Entry]) -> Iterator[list[_Entry]]:
    """Group entries into uploads. Canvas gives no times, so there a repeated name starts one."""

    def occasion(entry: _Entry) -> object:
        return entry.download, entry.label.late if entry.label.site == CANVAS else entry.label.order

    for _, run in groupby(entries, occasion):
        together: list[_Entry] = []
        for entry in run:
            if entry.label.file and any(entry.label.file == each.label.file for each in together):
                yield together
                together = []
            together.append(entry)
        yield together


def _told_apart(students: list[Student]) -> Iterator[Student]:
    """Give each student a unique label. Namesakes get their site's id, or else their path."""
    names, labels = Counter(name_key(student.name) for student in students), Counter[str]()
    for student in students:
        label = student.name
        if names[name_key(label)] > 1:
            label = f"{label} ({student.site_id})" if student.site else student.site_id
        labels[label] += 1
        label += f" ({labels[label]})" if labels[label] > 1 else ""
        yield replace(student, label=label, site_id=student.site_id if student.site else "")
