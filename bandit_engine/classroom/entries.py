"""What each student of a class enters in a tournament. None of their code is run here."""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed_briefly
from bandit_engine.classroom.entry_files import (
    entries_among,
    is_python,
    likeness_of,
    why_not_python,
)
from bandit_engine.classroom.flat_folders import StudentWithSharedFiles, with_shared_files
from bandit_engine.classroom.hand_ins import EMPTY_FOLDER, HandedInFile, Role, gather
from bandit_engine.classroom.roster import read_roster
from bandit_engine.own.reading import read_own_policy
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy, is_own

MOST_ENTRIES = 2_000
MOST_OF_ONE_STUDENT = 20
_MOST_LISTED = 3


@dataclass(frozen=True)
class Failure:
    """Why a file or a policy could not play."""

    file: str  # The path within the folder or zip.
    reason: str
    title: str  # What the student calls the file.
    class_name: str = ""

    @classmethod
    def of(cls, policy: Policy, reason: str) -> "Failure":
        title = policy.file_name if is_own(policy) else policy.label
        return cls(file_of(policy), reason, title, class_of(policy))

    def __str__(self) -> str:
        title = f"{self.title} ({self.class_name})" if self.class_name else self.title
        for start in (title, self.title):  # Most reasons begin with one of these.
            if self.reason.startswith(start):
                return title + self.reason.removeprefix(start)
        return f"{title}: {self.reason}"


@dataclass(frozen=True)
class Entrant:
    """One student, whether or not anything of theirs can play."""

    name: str
    policies: tuple[OwnPolicy, ...] = ()
    unreadable: tuple[Failure, ...] = ()
    notes: tuple[str, ...] = ()
    site_id: str = ""
    site: str = ""


@dataclass(frozen=True)
class Entries:
    """A tournament's entrants, and the files that were passed over."""

    entrants: tuple[Entrant, ...]
    skipped: tuple[str, ...]  # The Python files that are not entries.

    @property
    def policies(self) -> list[OwnPolicy]:
        return [policy for entrant in self.entrants for policy in entrant.policies]

    def __len__(self) -> int:
        return len(self.entrants)


def file_of(policy: Policy) -> str:
    """An entry's path within the folder or zip."""
    return str(policy).removesuffix(f":class={class_of(policy)}")


def class_of(policy: Policy) -> str:
    """An entry's class name. Empty for a built-in policy, or if the source does not show it."""
    if not is_own(policy):
        return ""
    return policy.class_name or "".join(policy.classes[-1:])


def title_of(policy: Policy) -> str:
    """A policy's name for display. An entry's has its class, even if the file has only one."""
    name = class_of(policy)
    return f"{policy.file_name} ({name})" if name and is_own(policy) else policy.label


def find_entries(source: Path, scratch: Path) -> Entries:
    """Each student's entries in a folder or zip.

    Their files are copied into `scratch`, which must last until they have played.
    """
    roster = read_roster(source, scratch)
    entrants = tuple(_entrant(each, scratch) for each in with_shared_files(roster))
    if not entrants:
        raise InputError(
            f"{source.name or source} holds no .py file or notebook with a policy in it."
        )
    listed_files = {file_of(policy) for each in entrants for policy in each.policies}
    listed_files |= {failure.file for each in entrants for failure in each.unreadable}
    code = {file.name for student in roster.students for file in student.files if is_python(file)}
    entries = Entries(entrants, tuple(sorted(code - listed_files)))
    if len(entries.policies) > MOST_ENTRIES:
        raise InputError(f"A tournament has at most {MOST_ENTRIES:,} entries.")
    return entries


def _entrant(owner: StudentWithSharedFiles, scratch: Path) -> Entrant:
    student, notes = owner.student, [*owner.student.notes, *owner.notes]
    owns: dict[str, OwnPolicy] = {}
    errors: dict[str, Failure] = {}
    if newest := {file.own_name: file for file in student.files if is_python(file)}:
        folder = gather([*owner.shared_files, *student.files], scratch).resolve()
        for name, file in newest.items():
            try:
                own = read_own_policy(folder / name)
                owns[file.name] = replace(own, file_name=name, typed_as=file.name, folder=folder)
            except InputError as error:
                errors[file.name] = Failure(file.name, str(error), Path(name).name)
        _zip_again(folder, b"\n".join(own.source for own in owns.values()))
    uploads = [[owns[f.name] for f in each.files if f.name in owns] for each in student.uploads]
    # A last upload of just a report or a helper replaces no policy.
    counted = next((each for each in uploads[::-1] if any(map(likeness_of, each))), None)
    if counted is not None and counted is not uploads[-1]:
        notes.append("The latest upload has no policy, so an earlier one's plays.")
    files = entries_among(counted or [*owns.values()])
    policies = [policy for own in files for policy in own.each_class()]
    if len(policies) > MOST_OF_ONE_STUDENT:
        notes.append(f"Only the first {MOST_OF_ONE_STUDENT} of {len(policies):,} policies play.")
    if counted:
        troubled = [file for file in student.uploads[-1].files if file.trouble]
        unreadable = _not_python(file for file in troubled if file.trouble != EMPTY_FOLDER)
    else:
        others = [file for file in student.files if not is_python(file)]
        work = [file for file in others if file.role is not Role.RECEIPT]
        unreadable = [*errors.values(), *_not_python(work if work or newest else others)]
    playing = tuple(policies[:MOST_OF_ONE_STUDENT])
    return Entrant(
        student.label, playing, tuple(unreadable), tuple(notes), student.site_id, student.site
    )


def _zip_again(folder: Path, code: bytes) -> None:
    """Zip again each unpacked folder whose zip the student's code names, since it may read it."""
    for inner in [path for path in folder.rglob("*") if path.is_dir()]:
        if f"{inner.name}.zip".encode(errors="replace") in code:
            with suppress(OSError):  # The code reports that it is missing.
                shutil.make_archive(str(inner), "zip", inner)


def _not_python(files: Iterable[HandedInFile]) -> list[Failure]:
    """The files that are not Python, as one failure for each reason."""
    by_reason = defaultdict(list)
    for file in files:
        by_reason[why_not_python(file)].append(file)
    return [Failure(each[0].name, reason, _some_names(each)) for reason, each in by_reason.items()]


def _some_names(files: Sequence[HandedInFile]) -> str:
    return listed_briefly([file.own_name for file in files], _MOST_LISTED)
