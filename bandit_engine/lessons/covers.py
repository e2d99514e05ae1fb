"""What a list says of a lesson's file. It is remembered, as a file with slides is slow to read."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from bandit_engine.files.documents import blaming
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.own_lessons import lesson_bytes
from bandit_engine.lessons.packed_scenes import scenes_of_kind

_SLOW_FROM = 100_000  # Bytes.


@dataclass(frozen=True)
class Cover:
    """A lesson in brief."""

    title: str
    summary: str
    steps: int
    sources: frozenset[str]  # The names of the PDFs that it was made from, case-folded.

    @classmethod
    def of(cls, draft: LessonDraft) -> "Cover":
        sources = (str(scene.fields.get("source", "")) for scene in scenes_of_kind(draft, "pdf"))
        return cls(
            draft.title, draft.summary, len(draft.steps), frozenset(map(str.casefold, sources))
        )


def cover_of(path: Path) -> Cover:
    with suppress(OSError):  # Reading says what is wrong.
        if (status := path.stat()).st_size >= _SLOW_FROM:
            return _remembered(path, status.st_ino, status.st_size, status.st_mtime_ns)
    return _read(path)


@lru_cache(maxsize=256)
def _remembered(path: Path, *version: int) -> Cover:
    return _read(path)


def _read(path: Path) -> Cover:
    content = lesson_bytes(path)
    with blaming(path.name):
        return Cover.of(LessonDraft.decode(content))
