"""Which of one student's files play, and why the others cannot. None of them is run here."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from bandit_engine.classroom.hand_ins import HandedInFile, Role
from bandit_engine.own.helpers import helper_sources
from bandit_engine.own.listing import defines_policy
from bandit_engine.own.outlines import (
    Likeness,
    has_tests,
    likeness,
    name_of,
    parsed,
    readable_imports,
)
from bandit_engine.own.reading import SUFFIXES
from bandit_engine.policies.own import OwnPolicy

_TEST = re.compile(
    r"(.*/)?(tests?(_[^/]*)?|[^/]*_tests?|conftest)\.py|(.*/)?tests?/.*", re.IGNORECASE
)
_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz")
_LONGEST_LOOK = 100_000  # Bytes.


def is_python(file: HandedInFile) -> bool:
    return file.own_name.lower().endswith(SUFFIXES) and not file.trouble


def likeness_of(own: OwnPolicy) -> Likeness:
    """How much the file looks like a policy. A test script does not, whatever it defines."""
    if _TEST.fullmatch(own.file_name) and (has_tests(own.source) or imports_a_policy(own)):
        return Likeness.NONE
    # The usual case needs no second parse.
    if own.classes and (not own.helpers or defines_policy(own.source, dict(own.helpers).values())):
        return Likeness.POLICY
    return likeness(own.source, dict(own.helpers).values())


def imports_a_policy(own: OwnPolicy) -> bool:
    sources = dict(own.helpers).values()
    return any(likeness(each, ()) is Likeness.POLICY or defines_policy(each) for each in sources)


def imported_by(own: OwnPolicy) -> list[Path]:
    """The paths of the helper modules that the file imports, even if it has a syntax error."""
    assert own.path is not None
    modules = dict(own.helpers)
    if not modules and not own.classes:
        modules = helper_sources(own.path, readable_imports(own.source))
    return [path.resolve() for path in modules]


def entries_among(owns: Sequence[OwnPolicy]) -> list[OwnPolicy]:
    """The files that look most like a policy, except those that another of them builds on.

    If none is a policy, the likeliest still play, so that the student is told what they lack.
    """
    # Among files with no policy, the tests come last.
    looks = [likeness_of(own) or -bool(_TEST.fullmatch(own.file_name)) for own in owns]
    best = max(looks, default=None)
    likeliest = [own for own, look in zip(owns, looks, strict=True) if look == best]
    imports = {own.path: imported_by(own) for own in likeliest}

    def builds_on(own: OwnPolicy, module: OwnPolicy) -> bool:
        one_way = module.path in imports[own.path] and own.path not in imports[module.path]
        return one_way and not _tries_out(own, module)

    return [own for own in likeliest if not any(builds_on(other, own) for other in likeliest)]


def why_not_python(file: HandedInFile) -> str:
    name = file.own_name.lower()
    if file.trouble:
        return file.trouble
    if file.role is Role.RECEIPT:
        return "The course site has a receipt, but no file."
    if file.role is Role.TEXT:
        return "Text typed into the course site cannot play. Save the code as a .py file."
    if name.endswith(_ARCHIVES):
        return "Only a zip can be opened. Unpack it first."
    with suppress(OSError), file.path.open("rb") as content:
        if re.search(rb"^\s*def \w+\(.*:\s*$", content.read(_LONGEST_LOOK), re.MULTILINE):
            return "It looks like Python. Rename it to end in .py."
    return "Only a .py file or a notebook can play, alone or in a zip."


def _tries_out(own: OwnPolicy, module: OwnPolicy) -> bool:
    """Whether `own` only runs the module's policy, as a script that compares it with a baseline."""
    tree = parsed(own.source)
    kinds = ast.ClassDef | ast.Import | ast.ImportFrom
    script = [line for line in (tree.body if tree else ()) if not isinstance(line, kinds)]
    return any(name_of(node) in module.classes for line in script for node in ast.walk(line))
