"""A person's own lessons on the disk, and the history of one while it is edited."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

from bandit_engine.base.errors import InputError
from bandit_engine.base.undo import UndoStack
from bandit_engine.files.bulk import MANY_BYTES
from bandit_engine.files.documents import blaming, read_bounded
from bandit_engine.files.keeping import make_folder_for
from bandit_engine.files.saving import SaveError, write_atomically
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.lesson import Lesson
from bandit_engine.lessons.reading import FORMAT, read_lesson

_WRITTEN_AT_ONCE = 500_000  # Bytes. A larger file would hold up the typing.
_WRITER = ThreadPoolExecutor(1, "saving")


class OwnLessons:
    """The folder of lessons that the user has written."""

    def __init__(self, home: Path) -> None:
        self.folder = home / "lessons"

    def paths(self) -> list[Path]:
        """The lesson files, the most recently changed first."""
        changed = {}
        for path in self.folder.glob("*.toml"):
            with suppress(OSError):
                changed[path] = path.stat().st_mtime_ns
        return sorted(changed, key=changed.__getitem__, reverse=True)

    def holds(self, path: Path) -> bool:
        return path.resolve().parent == self.folder.resolve() or path.parent == self.folder

    def copy_of(self, draft: LessonDraft, name: str) -> Path:
        """The path of a file that holds `draft`: an identical one, or else a new one."""
        content = draft.encode()
        for path in self.paths():
            with suppress(OSError):
                if path.stat().st_size == len(content) and path.read_bytes() == content:
                    return path
        return self.add(draft, name)

    def add(self, draft: LessonDraft, name: str) -> Path:
        path = _free_path(self.folder, name)
        write_atomically(path, draft.encode())
        return path

    def move(self, path: Path, *, to_bin: bool) -> Path:
        """Move a file into the folder of deleted lessons or back, and return its new path."""
        try:
            return path.rename(
                _free_path(self.folder / "deleted" if to_bin else self.folder, path.name)
            )
        except OSError as error:
            raise InputError(f"{path} cannot be moved: {error.strerror}.") from None


class LessonFile(UndoStack[LessonDraft]):
    """A lesson file under edit, with undo. It never overwrites another program's changes."""

    def __init__(self, path: Path, own: OwnLessons, draft: LessonDraft | None = None) -> None:
        """`draft` is what the file holds, if that is known already."""
        super().__init__()
        self.path, self._own = path, own
        self._writing: Future[str] | None = None
        self._stamp, self._on_disk = stamp_of(path), lesson_bytes(path)
        with blaming(path.name):
            self.draft = self._saved = draft or LessonDraft.decode(self._on_disk)

    @classmethod
    def checked(cls, path: Path, own: OwnLessons, draft: LessonDraft | None = None) -> Self:
        """The file with all its steps read, which is slow only once. Any thread may do it."""
        file = cls(path, own, draft)
        file.draft.check_steps()
        return file

    @property
    def unsaved(self) -> bool:
        return self._writing is not None or self.draft != self._saved

    def change(self, draft: LessonDraft, gesture: object = None) -> None:
        """Replace the draft. One Undo takes back a run of changes with the same `gesture`."""
        if draft != self.draft:
            self.remember(self.draft, gesture)
            self.draft = draft

    def lesson(self) -> Lesson:
        """The lesson in the file. Megabytes of slides that are in hand are not unpacked again."""
        if self.unsaved or self._other_content() is not None:
            return read_lesson(self.path)
        return self.draft.lesson(self.path)

    def undo_or_redo(self, *, back: bool) -> None:
        self.step(self._restore, back=back)

    def take_outside_changes(self) -> bool:
        """Load another program's changes as an undoable edit, unless there is unsaved work."""
        with suppress(InputError):  # Saving then keeps clear of the file.
            if not self.unsaved and (content := self._other_content()) is not None:
                self.change(LessonDraft.decode(content))
                self._on_disk, self._saved = content, self.draft
                return True
        return False

    def save(self, *, wait: bool = True) -> str:
        """Save the draft. Returns a message if it had to go to a new file, or else nothing.

        Unless it must `wait`, a large file is written by a thread. It is then `unsaved` until a
        later call has found that done, and has returned its message or raised its error.
        """
        news = ""
        if self._writing:
            if not (wait or self._writing.done()):
                return ""
            writing, self._writing = self._writing, None
            # One that waits tries again below.
            with suppress(InputError) if wait else nullcontext():
                news = writing.result()
        if not self.unsaved:
            return news
        if wait or len(self._on_disk) + sum(map(len, self.draft.bulk.values())) < _WRITTEN_AT_ONCE:
            return self._write(self.draft) or news
        self._writing = _WRITER.submit(self._write, self.draft)
        return news

    def _other_content(self) -> bytes | None:
        """What another program has put in the file. A large one is read only if it was touched."""
        if len(self._on_disk) > MANY_BYTES and self._stamp and stamp_of(self.path) == self._stamp:
            return None
        content = lesson_bytes(self.path)
        return None if content == self._on_disk else content

    def _write(self, draft: LessonDraft) -> str:
        content, news = draft.encode(), ""
        try:
            if self.path.exists() and lesson_bytes(self.path) != self._on_disk:
                raise InputError(f"Another program has changed {self.path.name}.")
            write_atomically(self.path, content)
        except InputError as error:
            try:
                self.path = self._own.add(draft, self.path.name)
            except SaveError as failure:  # It is about a file that was never made.
                raise SaveError(self.path, failure.cause) from None
            news = f"{error} Your version is now {self.path.name}, among your own lectures."
        self._stamp, self._on_disk, self._saved = stamp_of(self.path), content, draft
        return news

    def _restore(self, draft: LessonDraft) -> LessonDraft:
        left, self.draft = self.draft, draft
        return left


class FileStamp(NamedTuple):
    """What changes when a file is written."""

    inode: int
    size: int
    written: int


def stamp_of(path: Path) -> FileStamp | None:
    with suppress(OSError):  # Reading says what is wrong.
        status = path.stat()
        return FileStamp(status.st_ino, status.st_size, status.st_mtime_ns)
    return None


def lesson_bytes(path: Path) -> bytes:
    with blaming(str(path)):
        content = read_bounded(path, FORMAT.largest)
    if len(content) > FORMAT.largest:
        raise InputError(f"{path.name} is too large: the limit is {FORMAT.largest:,} bytes.")
    return content


def _free_path(folder: Path, name: str) -> Path:
    make_folder_for(folder / name)
    stem = Path(name).stem
    paths = (folder / (f"{stem}-{n}.toml" if n > 1 else f"{stem}.toml") for n in count(1))
    return next(path for path in paths if not path.exists())
