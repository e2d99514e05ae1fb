"""What kind of thing a path is, for the command line and for drag and drop."""

from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.data.files import SUFFIXES
from bandit_engine.files.pictures import PICTURE_SUFFIXES

_LESSON_MARK = b"bandit-arcade-lesson"


class FileType(Enum):
    """What a path holds, which decides the screen that opens it."""

    GAME = auto()
    LESSON = auto()
    PDF = auto()
    PICTURE = auto()
    EXPERIMENT = auto()
    RESULTS = auto()
    DATA = auto()


def file_type_of(path: Path) -> FileType:
    """The type of a path. Anything unknown is a game, whose reader then says what is wrong."""
    if path.suffix.lower() in (".py", ".ipynb"):
        raise InputError(
            f"{path.name} is code, and opening a file never runs code. "
            "To run it as a policy, use “Open a policy…” or --policy. "
            "“Check my policy…” tells whether it is right."
        )
    if path.suffix.lower() == ".json":
        raise InputError(f"{path.name}: To see the results of a challenge, open their folder.")
    with suppress(OSError):
        if path.is_dir() or path.suffix.lower() == ".zip":
            return FileType.RESULTS
        if path.suffix.lower() == ".pdf":
            return FileType.PDF
        if path.suffix.lower() in PICTURE_SUFFIXES:
            return FileType.PICTURE
        if path.suffix.lower() in SUFFIXES and path.is_file():
            return FileType.DATA
        if path.suffix.lower() == ".toml":
            with path.open("rb") as file:
                return (
                    FileType.LESSON
                    if _LESSON_MARK in file.read(8192).lower()
                    else FileType.EXPERIMENT
                )
    return FileType.GAME
