"""What a list says of a lesson's file. It is remembered, as a file with slides is slow to read."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from bandit_engine.files.bulk import outline_of
from bandit_engine.files.documents import blaming, decode_document
from bandit_engine.lessons.own_lessons import FileStamp, lesson_bytes, stamp_of
from bandit_engine.lessons.reading import FORMAT
from bandit_engine.lessons.scene_tables import scene_key

_SLOW_FROM = 100_000  # Bytes.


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


def cover_of(path: Path) -> Cover:
    stamp = stamp_of(path)
    return _remembered(path, stamp) if stamp and stamp.size >= _SLOW_FROM else _read(path)


@lru_cache(maxsize=256)
def _remembered(path: Path, stamp: FileStamp) -> Cover:
    return _read(path)


def _read(path: Path) -> Cover:
    outline = outline_of(lesson_bytes(path))
    with blaming(path.name):
        body = decode_document(outline, FORMAT, _Unchecked)
    pdfs = (scene for scene in body.scenes if scene_key(str(scene.get("kind"))) == "pdf")
    sources = frozenset(str(scene.get("source", "")).casefold() for scene in pdfs)
    return Cover(str(body.title), str(body.summary), len(body.steps), sources)
