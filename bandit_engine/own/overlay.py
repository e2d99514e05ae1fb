"""Lets a student's code find its files in a scratch folder, where all that it writes is undone.

The real folder may be as large as Downloads, so a file is copied only when the code opens it. One
that the code only lists or asks about is an empty placeholder.
"""

# Paths are plain text here, since this runs at each `open` and before each run.
# ruff: noqa: PTH100, PTH102, PTH103, PTH109, PTH111, PTH112, PTH118, PTH119
# ruff: noqa: PTH120, PTH123, PTH208

import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from itertools import count
from pathlib import Path
from stat import S_IFREG, S_ISDIR, S_ISREG
from typing import Any

from bandit_engine.own.scratch import PREFIX
from bandit_engine.policies.own import OwnPolicy

_LEVELS_ABOVE = 2  # As in ../../data/priors.csv.
_PLACEHOLDER_TIME = 400_000_000
_QUOTED_FILE = re.compile(r"""["'}:]/?([\w./ -]+\.\w+)["'?]""")  # Or in f"file:{here}/a.db?ro".
_QUOTED_FOLDER = re.compile(r"""["']([\w -]+)/?["']\s*[,/]""")  # As in join("data", "a.db").
_MOST_COPIED_AHEAD = 20
_LARGEST_COPIED_AHEAD = 100_000_000
_MOST_CHECKED = 500  # Placeholders of one folder, before each run.
_WRITES = os.O_WRONLY | os.O_RDWR
# Python's audit events whose first argument is a path.
_LISTS = {"os.listdir", "os.scandir"}
_CHANGES = {"os.remove", "os.rename", "os.truncate", "shutil.rmtree", "sqlite3.connect"}
_EVENTS = _LISTS | _CHANGES | {"open", "os.chdir", "os.mkdir", "os.rmdir", "os.utime", "os.chmod"}
_EVENTS |= {"os.link", "ctypes.dlopen", "_winapi.CopyFile2"}
_stat, _lstat = os.stat, os.lstat


def place_in_scratch(own: OwnPolicy, file: Path) -> str:
    """How the path of that file's copy ends."""
    return os.path.join("files", os.path.relpath(file, _top_copied(own)))


def _top_copied(own: OwnPolicy) -> Path:
    assert own.path is not None
    folder = own.folder or own.path.parent
    return [folder, *folder.parents][: _LEVELS_ABOVE + 1][-1]


class FileOverlay:
    """A copy-on-access view of the student's folder. It hooks the child process for good."""

    def __init__(self, own: OwnPolicy, scratch: Path) -> None:
        assert own.path is not None
        self._own, self._place = own, place_in_scratch(own, own.path)
        self._sources = {str(path): text for path, text in [(own.path, own.source), *own.helpers]}
        self._real_home = os.path.expanduser("~")
        self._ahead = _copied_ahead(own)
        self._tops = (str(scratch / str(number)) for number in count())
        self._lock = threading.RLock()
        self._busy: int | None = None  # The thread that is in here, whose own calls are ignored.
        # Matplotlib takes many seconds to list the fonts, so it keeps its real cache.
        if sys.platform == "linux":
            os.environ.setdefault("XDG_CACHE_HOME", os.path.join(self._real_home, ".cache"))
        else:
            os.environ.setdefault("MPLCONFIGDIR", os.path.join(self._real_home, ".matplotlib"))
        self._move()
        sys.addaudithook(self._on_audit_event)
        # These raise no audit event. On Windows, the last four do not call os.stat either.
        for name in ("stat", "lstat", "access"):
            setattr(os, name, self._redirected(getattr(os, name)))
        for name in ("exists", "lexists", "isfile", "isdir") if sys.platform == "win32" else ():
            setattr(os.path, name, self._redirected(getattr(os.path, name)))

    def reset(self) -> None:
        """Undo what the code has written, and make the policy's folder the working one."""
        with self._lock:
            self._busy = threading.get_ident()
            try:
                if os.getcwd() != self.folder:
                    os.chdir(self.folder)
                # A library in C writes with no event, so two folders are searched in any case.
                if self._went_elsewhere or os.listdir(self._temporary):
                    self._undo_writes(self._top)
                    self._lay_out()
                else:
                    self._undo_writes(self.folder)
                self._shown.clear()
            except OSError:  # Windows keeps a file that an earlier run has left open.
                left = self._top
                self._move()
                shutil.rmtree(left, ignore_errors=True)
            finally:
                self._busy = None
        for name in self._ahead:
            self.fetch(name)

    def inside(self, path: object) -> str | None:
        """The absolute path, if it leads into the scratch folder."""
        if isinstance(path, str | bytes | os.PathLike):
            with suppress(OSError, ValueError):
                if (full := os.path.abspath(os.fsdecode(path))).startswith(self._top + os.sep):
                    return full
        return None

    def fetch(self, path: str) -> bool:
        """Copy the real file, for a reader that raises no event. True if the path exists."""
        copy = self._act(path, self._copy)
        return copy is not None and os.path.lexists(copy)

    def source_as_picked(self, path: str) -> bytes | None:
        """The source of the policy's file or of a helper module, as it was when picked."""
        return self._sources.get(self._original(path) or "")

    # Between runs.

    def _move(self) -> None:
        """Begin in an empty folder."""
        own, self._top = self._own, next(self._tops)
        self.file = os.path.join(self._top, self._place)
        self.folder = os.path.dirname(self.file)
        self._home, self._temporary = (os.path.join(self._top, name) for name in ("home", "tmp"))
        visible = own.folder or _top_copied(own)
        copy = os.path.normpath(os.path.join(self._top, place_in_scratch(own, visible)))
        self._originals = {copy: str(visible)} | (
            {} if own.folder else {self._home: self._real_home}
        )
        self._as_copied: dict[str, tuple[int, ...]] = {}  # What may stay for the next run.
        self._shown: set[str] = set()  # In this run, so that what it deletes stays deleted.
        self._without_original: set[str] = set()
        self._only_listed: set[str] = set()  # The placeholders of a very long listing.
        self._lay_out()
        os.chdir(self.folder)
        tempfile.tempdir = self._temporary
        os.environ.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), self._temporary))
        os.environ.update(HOME=self._home, USERPROFILE=self._home, PWD=self.folder)

    def _lay_out(self) -> None:
        self._went_elsewhere = False
        for folder in (self.folder, self._home, self._temporary):
            if self._as_copied.get(folder) is None or not os.path.isdir(folder):
                os.makedirs(folder, exist_ok=True)
                while folder != self._top:
                    self._as_copied[folder] = _signature(folder)
                    folder = os.path.dirname(folder)

    def _undo_writes(self, folder: str) -> None:
        for name in os.listdir(folder):
            if (path := folder + os.sep + name) in self._only_listed:
                continue
            now = _signature(path)
            if S_ISDIR(now[0]):
                self._undo_writes(path)
            if self._as_copied.get(path) != now:
                (os.rmdir if S_ISDIR(now[0]) else os.remove)(path)
                self._as_copied.pop(path, None)

    # While the code runs.

    def _on_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or self._busy == threading.get_ident():
            return
        path = arguments[0]
        if event in _LISTS:
            # An import has fetched what it looks for.
            if "importlib._bootstrap" not in sys._getframe(1).f_code.co_filename:
                self._act("." if path is None else path, self._show_entries)
        elif event == "open" and arguments[2] & _WRITES:
            self._act(path, self._replace if arguments[2] & os.O_TRUNC else self._change)
            if self._own.folder and arguments[2] & os.O_CREAT:
                self._act(path, _make_folder_for)
        else:
            self._act(path, self._change if event in _CHANGES else self._copy)
            if event in ("os.rename", "os.link", "_winapi.CopyFile2"):
                self._act(arguments[1], self._replace)

    def _redirected(self, ask: Callable[..., object]) -> Callable[..., object]:
        """`ask`, which answers for a placeholder as for its real file."""

        @wraps(ask)
        def ask_of_original(path: object, *more: object, **named: object) -> object:
            if self._busy != threading.get_ident() and not named.get("dir_fd"):
                copy = self._act(path, self._show)
                if copy and _is_placeholder(copy):
                    path = self._original(copy) or path
            return ask(path, *more, **named)

        return ask_of_original

    def _act(self, path: object, action: Callable[[str], object]) -> str | None:
        if copy := self.inside(path):
            with self._lock:
                self._busy = threading.get_ident()
                self._went_elsewhere |= not copy.startswith(self.folder + os.sep)
                try:
                    action(copy)
                finally:
                    self._busy = None
        return copy

    def _original(self, path: str) -> str | None:
        for copy, original in self._originals.items():
            if path == copy or path.startswith(copy + os.sep):
                return os.path.normpath(os.path.join(original, path[len(copy) + 1 :]))
        return None

    def _show(self, path: str) -> None:
        """Give it an empty folder or a placeholder, if there is such a real one."""
        self._only_listed.discard(path)
        if path in self._shown or path in self._without_original:
            return
        self._shown.add(path)
        if not (original := self._original(path)):
            return
        if path in self._as_copied and os.path.lexists(path):
            return
        self._show(os.path.dirname(path))
        try:
            mode = S_IFREG if original in self._sources else _stat(original).st_mode
        except (OSError, ValueError):
            self._without_original.add(path)
            return
        with suppress(OSError):  # The code has made it itself, or has deleted its folder.
            if S_ISREG(mode):
                open(path, "xb").close()
                os.utime(path, (_PLACEHOLDER_TIME, _PLACEHOLDER_TIME))
            elif S_ISDIR(mode) and not os.path.basename(path).startswith(PREFIX):
                os.mkdir(path)
            else:
                return
            self._as_copied[path] = _signature(path)

    def _show_entries(self, folder: str) -> None:
        self._show(folder)
        if original := self._original(folder):
            with suppress(OSError):
                names = {*os.listdir(original)} - {*os.listdir(folder)}
                for name in names:
                    self._show(path := folder + os.sep + name)
                    if len(names) > _MOST_CHECKED and _is_placeholder(path):
                        self._only_listed.add(path)

    def _copy(self, path: str) -> None:
        self._show(path)
        if _is_placeholder(path) and (original := self._original(path)):
            if original in self._sources:
                Path(path).write_bytes(self._sources[original])
            else:
                shutil.copyfile(original, path)
                # With the time of now, a write in the same tick would go unnoticed.
                os.utime(path, ns=(_stat(original).st_mtime_ns,) * 2)
            self._as_copied[path] = _signature(path)

    def _change(self, path: str) -> None:
        self._copy(path)
        if os.path.isdir(path):  # It is moved or deleted whole.
            self._show_entries(path)
            for name in os.listdir(path):
                self._change(path + os.sep + name)
        else:
            self._replace(path)

    def _replace(self, path: str) -> None:
        self._show(path)
        if _is_placeholder(path):
            os.utime(path)
        # Its signature would not do: what is written may still wait in a buffer.
        self._as_copied.pop(path, None)


def _make_folder_for(path: str) -> None:
    """Make the file's folder. An empty one, such as logs, does not survive being handed in."""
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), exist_ok=True)


def _signature(path: str) -> tuple[int, ...]:
    found = _lstat(path)
    if S_ISDIR(found.st_mode):
        return (found.st_mode,)
    return found.st_mode, found.st_size, found.st_mtime_ns


def _is_placeholder(path: str) -> bool:
    with suppress(OSError, ValueError):
        found = _lstat(path)
        return found.st_mtime == _PLACEHOLDER_TIME and not found.st_size
    return False


def _copied_ahead(own: OwnPolicy) -> list[str]:
    """Files quoted in the code, and an entry's data. A C library may open them with no event."""
    assert own.path is not None
    folder, code = own.path.parent, b"\n".join([own.source, *dict(own.helpers).values()])
    text = code.decode(errors="replace")
    names = set(_QUOTED_FILE.findall(text))
    within = [name for name in set(_QUOTED_FOLDER.findall(text)) if os.path.isdir(folder / name)]
    names |= {os.path.join(inner, name) for inner in within for name in names}
    if own.folder:
        data = (path for path in own.folder.rglob("*") if path.suffix != ".py" and path.is_file())
        names |= {os.path.relpath(path, folder) for path in sorted(data)[:_MOST_COPIED_AHEAD]}
    return [name for name in names if _is_quick_to_copy(folder / name)]


def _is_quick_to_copy(path: Path) -> bool:
    return os.access(path, os.R_OK) and _stat(path).st_size <= _LARGEST_COPIED_AHEAD
