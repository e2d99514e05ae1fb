"""What a list says of a lesson's file. It is remembered, as a file with slides is slow to read."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.files.bulk import outline_of
from bandit_engine.files.documents import blaming, decode_document
from bandit_engine.lessons.own_lessons import FileStamp, lesson_bytes, stamp_of
from bandit_engine.lessons.reading import FORMAT, LONG_OUTLINE, is_long_lesson
from bandit_engine.lessons.scene_tables import scene_key


@dataclass(frozen=True)
class Cover:
    """A lesson in brief."""

    title: str
    summary: str
    steps: int
    sources: frozenset[str]  # The names of the PDFs that it was made from, case-folded.


class _Unchecked(msgspec.Struct):
    title: Any = ""
    summary: Any = ""
    steps: list[Any] = msgspec.field(default_factory=list)
    scenes: list[dict[str, Any]] = msgspec.field(default_factory=list)


_remembered: dict[Path, tuple[FileStamp, Cover]] = {}


def cover_of(path: Path) -> Cover:
    if cover := _known(path):
        return cover
    stamp, cover = stamp_of(path), _read(path)
    if stamp and stamp.size > LONG_OUTLINE:
        _remembered[path] = stamp, cover
    return cover


def slow_covers(paths: Iterable[Path]) -> list[Path]:
    """The long lessons whose covers have yet to be read, if there are several. One is quick."""
    unread = [path for path in paths if not _known(path) and is_long_lesson(path)]
    return unread if len(unread) > 1 else []


def remember_covers(paths: Iterable[Path]) -> None:
    """Read them ahead of `cover_of`, which says what is wrong with any. Any thread may do it."""
    for path in paths:
        with suppress(InputError):
            cover_of(path)


def _known(path: Path) -> Cover | None:
    stamp, cover = _remembered.get(path, (None, None))
    return cover if stamp == stamp_of(path) else None


def _read(path: Path) -> Cover:
    outline = outline_of(lesson_bytes(path))
    with blaming(path.name):
        body = decode_document(outline, FORMAT, _Unchecked)
    pdfs = (scene for scene in body.scenes if scene_key(str(scene.get("kind"))) == "pdf")
    sources = frozenset(str(scene.get("source", "")).casefold() for scene in pdfs)
    return Cover(str(body.title), str(body.summary), len(body.steps), sources)
