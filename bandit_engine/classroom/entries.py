"""Which of the files that a class has handed in play in a tournament. None of them is run here."""

import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.hand_ins import HandedIn, handed_in
from bandit_engine.own.helpers import helper_sources
from bandit_engine.own.isolation import read_own_policy
from bandit_engine.own.outlines import Likeness, has_tests, likeness, readable_imports
from bandit_engine.policies.own import OwnPolicy

MOST_ENTRIES = 2_000
_TEST = re.compile(r"(.*/)?(tests?(_[^/]*)?|[^/]*_tests?|conftest)\.py|.+/tests?/.*", re.IGNORECASE)
_HELPER = re.compile(r"(__init__|.*(util|helper)|common|shared|tools|config|const|setup|plot).*")
_LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy"}
_ALMOST_PYTHON = (".ipynb", ".py.txt", ".rar", ".7z", ".tar.gz")


@dataclass(frozen=True, order=True)
class Failure:
    policy: str  # The path within the folder.
    reason: str


@dataclass(frozen=True)
class Entries:
    """Each policy prints as its path within the folder."""

    policies: tuple[OwnPolicy, ...]
    unreadable: tuple[Failure, ...]
    skipped: tuple[str, ...]  # The Python files that are no entries.

    def __len__(self) -> int:
        return len(self.policies) + len(self.unreadable)


def find_entries(source: Path, scratch: Path) -> Entries:
    """A zip is unpacked into `scratch`, which must last until the entries have played."""
    files = handed_in(source, scratch)
    owns, unreadable = [], []
    for file in files:
        if file.trouble:
            unreadable.append(Failure(file.name, file.trouble))
        elif file.path.suffix.lower() == ".py":
            try:
                own = replace(read_own_policy(file.path), typed_as=file.name)
            except InputError as error:
                unreadable.append(Failure(file.name, str(error)))
                continue
            if file.path.stem != "__init__" or b"def select_arm" in own.source:
                owns.append(own)
    chosen = _chosen(owns)
    served = _folders_above(chosen)
    # An empty module beside a student's policy is no second hand-in.
    unreadable = [each for each in unreadable if not _is_spare(each.policy, served)]
    unreadable += _in_other_forms(files, served)
    skipped = tuple(str(own) for own in owns if str(own) not in chosen)
    entries = Entries(tuple(chosen.values()), tuple(unreadable), skipped)
    if not entries:
        raise InputError(f"{source.name or source} holds no .py file with a policy in it.")
    if len(entries) > MOST_ENTRIES:
        raise InputError(f"A tournament has at most {MOST_ENTRIES:,} entries.")
    return entries


def _chosen(owns: list[OwnPolicy]) -> dict[str, OwnPolicy]:
    looks = {str(own): likeness(own.source, dict(own.helpers).values()) for own in owns}
    names = {own.path: str(own) for own in owns}
    imports = {str(own): {names[p] for p in _imported(own) if p in names} for own in owns}
    for own in owns:
        name = str(own)
        tries_out = has_tests(own.source) or imports[name] or looks[name] < Likeness.POLICY
        if _TEST.fullmatch(name) and tries_out:
            del looks[name]

    def gives_way(name: str, to: str) -> bool:
        """A module to the file that imports it, unless that is only a script around it."""
        uses, used = to in imports[name], name in imports[to]
        return (uses or used) and (looks[to], used) > (looks[name], uses)

    linked = {name: imports[name] & looks.keys() for name in looks}
    for name in looks:
        for module in imports[name] & looks.keys():
            linked[module].add(name)
    heads = [name for name in looks if not any(gives_way(name, to) for to in linked[name])]
    likely = {name for name in heads if looks[name]}
    served = _folders_above(likely)
    homes = {_folder(name) for name in likely} - {PurePosixPath()}
    # Whatever a student's folder holds, that student must not vanish from the list.
    lonely = {
        name
        for name in heads
        if _folder(name) not in served
        and not homes.intersection(PurePosixPath(name).parents)
        and not _HELPER.fullmatch(PurePosixPath(name).name)
    }
    return {str(own): own for own in owns if str(own) in likely or str(own) in lonely}


def _imported(own: OwnPolicy) -> list[Path]:
    assert own.path is not None
    modules = dict(own.helpers) or helper_sources(own.path, readable_imports(own.source))
    # `import random` does not mean a classmate's random.py.
    return [path.resolve() for path in modules if path.stem not in _LIBRARIES]


def _folder(name: str) -> PurePosixPath:
    return PurePosixPath(name).parent


def _folders_above(names: set[str] | dict[str, OwnPolicy]) -> set[PurePosixPath]:
    return {folder for name in names for folder in PurePosixPath(name).parents}


def _is_spare(name: str, served: set[PurePosixPath]) -> bool:
    is_aid = _HELPER.fullmatch(PurePosixPath(name).name) or _TEST.fullmatch(name)
    return bool(is_aid) and (_folder(name) in served or name.endswith("__init__.py"))


def _in_other_forms(files: list[HandedIn], served: set[PurePosixPath]) -> list[Failure]:
    return [
        Failure(file.name, "Only a .py file can play, alone or in a zip.")
        for file in files
        if file.name.lower().endswith(_ALMOST_PYTHON)
        and (_folder(file.name) not in served or "/" not in file.name)
        and not file.path.with_suffix(".py").exists()
    ]
