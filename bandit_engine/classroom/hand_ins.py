"""The files that a class has handed in: a folder, or the zip that a course site gives."""

import os
import re
import shutil
import tempfile
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from bandit_engine.base.errors import InputError

MOST_FILES = 5_000
MOST_UNPACKED = 500_000_000  # Bytes, of all the zips together.
_DEEPEST_ZIP = 2  # The site's, and a student's own within it.
_CLUTTER = re.compile(
    r"\..*|__macosx|__pycache__|site-packages|node_modules|desktop\.ini|thumbs\.db",
    re.IGNORECASE,
)
_OF_AN_ENVIRONMENT = {"pyvenv.cfg", "bin", "scripts", "lib", "lib64", "include", "share", "etc"}
_NOT_IN_A_NAME = re.compile(r'[<>:"|?*\x00-\x1f]')  # On Windows.
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)  # Likewise.
_FLAG_ENCRYPTED, _FLAG_UTF8 = 0x1, 0x800
EMPTY_FOLDER = "It holds no files, or only hidden ones."


class Role(Enum):
    """Whether a file is the student's upload, or one that the course site made."""

    FILE = auto()
    TEXT = auto()  # Typed into the course site.
    RECEIPT = auto()  # Written by the course site.


@dataclass(frozen=True)
class HandedInFile:
    """One file in the class's folder or zip."""

    name: str  # Its path within the folder or zip, with forward slashes.
    path: Path
    trouble: str = ""  # Why it cannot be read.
    own_name: str = ""  # Its path as the student had it. A `Roster` fills this in.
    role: Role = Role.FILE


def handed_in(source: Path, scratch: Path) -> list[HandedInFile]:
    """The files in a folder or zip, sorted by name, without the clutter of systems and tools.

    Zips are unpacked into `scratch`. An empty folder is listed itself, with the trouble
    `EMPTY_FOLDER`.
    """
    search, files = _Search(scratch), []
    try:
        is_zip = source.is_file()
        for file in search.files(search.unpacked(source) if is_zip else source, "", int(is_zip)):
            files.append(file)
            _check_count(len(files))
    except InputError as error:
        raise InputError(f"{source.name or source}: {error}") from None
    except OSError as error:
        raise InputError(f"{source.name or source}: {_cannot_open(error)}") from None
    return sorted(files, key=lambda file: file.name)


def gather(files: Iterable[HandedInFile], scratch: Path) -> Path:
    """A new folder with a copy of each file under its own name. Later ones replace earlier."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for file in files:
        if not file.trouble and file.role is not Role.RECEIPT:
            target = folder / file.own_name
            with suppress(OSError):  # Whoever needs the file reports that it is missing.
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.path, target)
    return folder


class _Search:
    """Walks folders and unpacks zips, within one limit on the unpacked size."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._room = scratch, MOST_UNPACKED
        self._visited: set[Path] = set()  # A link may lead in a circle.

    def files(self, folder: Path, prefix: str, zips: int) -> Iterator[HandedInFile]:
        paths = sorted(folder.iterdir(), key=lambda path: (path.is_symlink(), path))
        names = {path.name for path in paths}
        if (real := folder.resolve()) in self._visited or (prefix and "conda-meta" in names):
            return
        self._visited.add(real)
        if "pyvenv.cfg" in names or folder.name.lower() == "venv":
            paths = [path for path in paths if path.name.lower() not in _OF_AN_ENVIRONMENT]
        for path in paths:
            if _CLUTTER.fullmatch(path.name):
                continue
            # A name that is not valid text on this system could not be written to a gradebook.
            name = prefix + path.name.encode(errors="replace").decode()
            try:
                if path.is_dir():
                    yield from self._within(path, name, zips, EMPTY_FOLDER)
                elif not path.is_file():  # Reading a pipe would wait for ever.
                    yield HandedInFile(name, path, "It is not a file that can be opened.")
                elif path.suffix.lower() != ".zip":
                    yield HandedInFile(name, path)
                elif zips == _DEEPEST_ZIP:
                    yield HandedInFile(
                        name, path, "It lies within two other zips. Unpack it first."
                    )
                elif path.stem not in names or _has_more(path, folder / path.stem):
                    yield from self._within(self.unpacked(path), name, zips + 1, "It is empty.")
            except OSError as error:
                yield HandedInFile(name, path, _cannot_open(error))
            except InputError as error:
                yield HandedInFile(name, path, str(error))

    def _within(self, folder: Path, name: str, zips: int, if_empty: str) -> Iterator[HandedInFile]:
        files = self.files(folder, f"{name}/", zips)
        yield next(files, HandedInFile(name, folder, if_empty))
        yield from files

    def unpacked(self, path: Path) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        try:
            with zipfile.ZipFile(path) as archive:
                members = _wanted(archive.infolist())
                _check_count(len(members))
                # zipfile reads no more of a member than the size that it declares.
                if (size := sum(member.file_size for member in members)) > self._room:
                    raise InputError(f"It unpacks to more than {MOST_UNPACKED // 10**6} MB.")
                if any(member.flag_bits & _FLAG_ENCRYPTED for member in members):
                    raise InputError("It has a password. Unpack it first.")
                self._room -= size
                for member, parts in members.items():
                    target = _unused_path(folder.joinpath(*parts))
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(member) as packed, target.open("xb") as file:
                        shutil.copyfileobj(packed, file)
                # A student whose files are all hidden has still handed something in.
                for top in _top_folders(set(archive.infolist()) - members.keys()):
                    with suppress(FileExistsError):
                        (folder / top).mkdir()
        except (InputError, OSError):
            raise
        except Exception:  # Each way of packing has errors of its own.
            raise InputError("It is not a zip file that can be read. Is it damaged?") from None
        return folder


def _wanted(members: Iterable[zipfile.ZipInfo]) -> dict[zipfile.ZipInfo, list[str]]:
    paths = {}
    for member in members:
        parts = safe_parts(name := _name_of(member))
        if parts and not name.endswith(("/", "\\")) and not any(map(_CLUTTER.fullmatch, parts)):
            paths[member] = parts
    return paths


def _has_more(path: Path, unpacked: Path) -> bool:
    """Whether a zip has a file that the folder of its name lacks, as a later download does.

    A teacher may have fixed code in the folder, so only results and answers are compared by size
    too.
    """

    def key(name: str, size: int) -> tuple[str, int]:
        return unicodedata.normalize("NFC", name), size if name.endswith(".json") else 0

    files = (file for file in unpacked.rglob("*") if file.is_file())
    present = Counter(key(file.name, file.stat().st_size) for file in files)
    with (
        suppress(zipfile.BadZipFile, NotImplementedError, ValueError),
        zipfile.ZipFile(path) as archive,
    ):
        members = _wanted(archive.infolist()).items()
        return bool(Counter(key(parts[-1], each.file_size) for each, parts in members) - present)
    return False


def _top_folders(members: Iterable[zipfile.ZipInfo]) -> list[str]:
    paths = (safe_parts(_name_of(member)) for member in members)
    return list({parts[0] for parts in paths if len(parts) > 1})[:MOST_FILES]


def _name_of(member: zipfile.ZipInfo) -> str:
    """A member's name. Some zips use UTF-8 without saying so, which zipfile reads as CP437."""
    if not member.flag_bits & _FLAG_UTF8:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def safe_parts(name: str) -> list[str]:
    """The parts of a path, cleaned so that it cannot lead out of the folder that it is put into."""
    parts = re.split(r"[/\\]", _NOT_IN_A_NAME.sub("_", name))
    kept = [part.rstrip(". ") for part in parts if part.strip(". ")]
    return [f"_{part}" if _is_device(part) else part for part in kept]


def _is_device(name: str) -> bool:
    return os.name == "nt" and bool(_DEVICE.fullmatch(name))


def _unused_path(path: Path) -> Path:
    """An unused path like `path`. Two members' names may be equal, or equal on this system."""
    free, number = path, 1
    while os.path.lexists(free):
        number += 1
        free = path.with_stem(f"{path.stem} ({number})")
    return free


def _check_count(files: int) -> None:
    if files > MOST_FILES:
        raise InputError(
            f"It holds more than {MOST_FILES:,} files. Open one with only the students' work in it."
        )


def _cannot_open(error: OSError) -> str:
    return f"It cannot be opened: {error.strerror or error}."
