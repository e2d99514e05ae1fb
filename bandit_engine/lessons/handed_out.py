"""The lessons that a student was given. The app keeps a copy of each, as its file may go."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.files.keeping import keep_bytes
from bandit_engine.lessons.lesson import Lesson
from bandit_engine.lessons.own_lessons import OwnLessons, lesson_bytes
from bandit_engine.lessons.progress import Progress
from bandit_engine.lessons.reading import is_long_lesson, read_lesson
from bandit_engine.lessons.records import LessonRecord

_COPIER = ThreadPoolExecutor(1, "copying")


class HandedOutLessons:
    """The stored copies of the lessons that are neither built in nor the user's own."""

    def __init__(self, home: Path, progress: Progress) -> None:
        self._folder, self._own, self._progress = home / "handed-out", OwnLessons(home), progress
        self._copying: Future[None] | None = None
        for lesson in progress.upgrade():
            self.add(lesson)

    def includes(self, lesson: Lesson) -> bool:
        return not (lesson.built_in or self._own.holds(lesson.path))

    def add(self, lesson: Lesson) -> None:
        """Store a copy of a lesson that has a progress record.

        If that fails, the lesson is left off the list, and loses nothing else.
        """
        if self.includes(lesson) and (identity := self._progress.identity(lesson)):
            if is_long_lesson(lesson.path):
                self._copying = _COPIER.submit(_keep_copy, lesson.path, self.copy_of(identity))
            else:
                _keep_copy(lesson.path, self.copy_of(identity))

    def listed(self) -> dict[str, LessonRecord]:
        """The records of the lessons that have a copy, by identity, the newest first."""
        self._finish_copying()
        records = reversed(list(self._progress.records().items()))
        kept = {path.stem for path in self._folder.glob("*.toml")}
        return {key: record for key, record in records if key in kept}

    def read(self, identity: str) -> Lesson:
        """Read the original, which may have been corrected, or else the stored copy."""
        with suppress(InputError):
            lesson = read_lesson(self._progress.records()[identity].path)
            if self._progress.identity(lesson) == identity:
                return lesson
        return read_lesson(self.copy_of(identity))

    def remove(self, identity: str) -> bytes:
        """Delete the copy, and return its content for `restore`. The student's work stays."""
        content = lesson_bytes(copy := self.copy_of(identity))
        try:
            copy.unlink()
        except OSError as error:
            raise InputError(f"{copy} cannot be removed: {error.strerror}.") from None
        return content

    def restore(self, identity: str, content: bytes) -> None:
        keep_bytes(self.copy_of(identity), content)

    def copy_of(self, identity: str) -> Path:
        self._finish_copying()
        return self._folder / f"{identity}.toml"

    def _finish_copying(self) -> None:
        if self._copying:
            self._copying.result()


def _keep_copy(original: Path, copy: Path) -> None:
    with suppress(InputError, OSError):
        content = lesson_bytes(original)
        if not copy.exists() or lesson_bytes(copy) != content:
            keep_bytes(copy, content)
