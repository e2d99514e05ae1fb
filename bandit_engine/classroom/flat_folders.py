"""A plain folder, where the students' files lie side by side with the files that they share.

Each student's file gets the modules that it imports and the data files that it names, and no
others.
"""

import importlib
import importlib.util
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.entry_files import (
    imported_by,
    imports_a_policy,
    is_python,
    likeness_of,
)
from bandit_engine.classroom.hand_ins import HandedInFile
from bandit_engine.classroom.roster import Roster, Student
from bandit_engine.own.helpers import LIBRARIES, is_students, names_taken
from bandit_engine.own.outlines import Likeness, has_tests
from bandit_engine.own.reading import read_own_policy
from bandit_engine.policies.own import OwnPolicy

_HELPER = re.compile(r"(__init__|.*(util|helper)s?|common|shared|tools|config|conftest|setup)\.py")
_BASE = re.compile(r"(.*_)?base(_.*)?\.py")


@dataclass(frozen=True)
class StudentWithSharedFiles:
    """A student, with the files from the class's folder that their code needs."""

    student: Student
    shared_files: tuple[HandedInFile, ...] = ()
    notes: tuple[str, ...] = ()


def with_shared_files(roster: Roster) -> list[StudentWithSharedFiles]:
    """The students with their shared files, without any that is only a helper, script or data."""
    plain = [student for student in roster.students if not student.site]
    if not any(student.loose for student in plain):
        return [StudentWithSharedFiles(student) for student in roster.students]
    everything = [*roster.strays, *(file for student in plain for file in student.files)]
    modules = {file.path.resolve(): file for file in everything if is_python(file)}
    owns = {file.name: own for file in modules.values() if (own := _read(file))}
    looks = {name: likeness_of(own) for name, own in owns.items()}
    coders = {
        f.name for student in plain if any(map(is_python, student.files)) for f in student.files
    }
    data = [file for file in everything if file.name not in coders and not file.trouble]

    def needs(file: HandedInFile) -> Iterator[HandedInFile]:
        own, folder = owns[file.name], file.name.removesuffix(file.own_name)
        imported = [modules[p] for p in imported_by(own) if p in modules and _is_meant(p, own)]
        code = b"\n".join([own.source, *dict(own.helpers).values()])
        named = [each for each in data if _is_named(each.path.name, code)]
        for each in (*imported, *named):
            if each.name.startswith(folder):
                yield replace(each, own_name=each.name.removeprefix(folder))

    needed = {
        student.label: [need for f in student.files if f.name in owns for need in needs(f)]
        for student in plain
        if student.loose
    }
    lent = {file.name for files in needed.values() for file in files}

    def is_policy(file: HandedInFile) -> bool:
        is_base = file.name in lent and (
            _HELPER.fullmatch(file.path.name) or _BASE.fullmatch(file.path.name)
        )
        return looks.get(file.name) is Likeness.POLICY and not is_base

    def is_aid(file: HandedInFile) -> bool:
        own = owns.get(file.name)
        is_script = own and (has_tests(own.source) or imports_a_policy(own))
        return bool(_HELPER.fullmatch(file.own_name) or (is_script and not looks[file.name]))

    def is_student(student: Student) -> bool:
        if student.site or any(map(is_policy, student.files)):
            return True
        is_lent = any(file.name in lent for file in student.files)
        return not is_lent and not (student.loose and all(map(is_aid, student.files)))

    def with_files(student: Student) -> StudentWithSharedFiles:
        files = tuple(needed.get(student.label, ()))
        others = (file.own_name for file in files if is_policy(file))
        return StudentWithSharedFiles(
            student, files, tuple(f"Imports another entry, {n}." for n in others)
        )

    return [with_files(student) for student in roster.students if is_student(student)]


def _read(file: HandedInFile) -> OwnPolicy | None:
    try:
        return read_own_policy(file.path)
    except InputError:  # Its student's row will say why.
        return None


def _is_named(name: str, code: bytes) -> bool:
    quoted = rb"""["'/\\]%s["']""" % re.escape(name.encode(errors="replace"))
    return name.encode(errors="replace") in code and bool(re.search(quoted, code))


def _is_meant(module: Path, own: OwnPolicy) -> bool:
    """Whether an import means this file, and not a library of the same name.

    A statistics.py is a classmate's entry, unless `own` imports a name that Python's module lacks.
    """
    name = module.stem
    if own.path is None or module.parent != own.path.parent or name not in LIBRARIES:
        return True
    with suppress(ImportError, ValueError):
        spec = importlib.util.find_spec(name)
        if spec and not is_students(spec.origin or ""):
            return not names_taken(own.source, name) <= {"*", *dir(importlib.import_module(name))}
    return False
