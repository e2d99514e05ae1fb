"""The files that the app keeps in its own folder, without being asked."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Generic

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.files.documents import Body, Format, decode_document
from bandit_engine.files.saving import SaveError, saving_to, write_atomically

_WAIT_FOR_LOCK_SECONDS = 3


def keep_bytes(path: Path, content: bytes) -> None:
    make_folder_for(path)
    write_atomically(path, content)


def make_folder_for(path: Path) -> None:
    with saving_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)


def set_aside(path: Path) -> None:
    """Rename a damaged file to `name.unreadable.json`: it may be newer, or worth mending."""
    marks = (".unreadable" if number == 1 else f".unreadable-{number}" for number in count(1))
    places = (path.with_suffix(mark + path.suffix) for mark in marks)
    path.replace(next(place for place in places if not place.exists()))


class SharedFile(Generic[Body]):
    """A JSON file that several windows may change at once.

    Each change is made to the file as it then stands, under a lock, so none is lost.

    A change that cannot be saved raises an InputError. It holds while the app runs, and is tried
    again with the next one and by `keep`.
    """

    def __init__(self, path: Path, kind: Format, empty: Body) -> None:
        self._path, self._kind, self._type = path, kind, type(empty)
        self._stored = self._encode(empty)  # The last content that could be read.
        self._body = self._decode(self._stored)  # With the unsaved changes.
        self._unsaved: list[Callable[[Body], object]] = []
        self.damage: InputError | None = None  # Why the file made no sense when it was last read.
        self.refresh()

    def refresh(self) -> None:
        with suppress(OSError):
            self._read()

    def content(self) -> bytes:
        """What the file would hold with every change, to be saved elsewhere."""
        return self._encode(self._body)

    def keep(self) -> None:
        """Writes the changes that are not on the disk yet, if there are any."""
        if not self._unsaved:
            return
        with saving_to(self._path), _locked(self._path):
            self._read()
            if self.damage:
                self._make_way()
            if len(content := self.content()) > self._kind.largest:
                raise SaveError(self._path, "it has grown too large")
            write_atomically(self._path, content)
        self._stored, self._unsaved, self.damage = content, [], None

    def _save(self, change: Callable[[Body], object]) -> None:
        if not self._unsaved:  # What was handed to callers stays as it is.
            self._body = self._decode(self._stored)
        change(self._body)
        self._unsaved.append(change)
        self.keep()

    def _read(self) -> None:
        """A file that cannot be opened just now is not damaged, so that raises an OSError."""
        self.damage = None
        try:
            with self._path.open("rb") as file:
                content = file.read(self._kind.largest + 1)
            if content == self._stored:
                return
            self._body, self._stored = self._decode(content), content
        except FileNotFoundError:
            pass
        except InputError as error:
            self.damage = error
        else:
            for change in self._unsaved:
                change(self._body)

    def _make_way(self) -> None:
        """Move the damaged file out of the way of a new one."""
        set_aside(self._path)

    def _decode(self, content: bytes) -> Body:
        return decode_document(content, self._kind, self._type)

    def _encode(self, body: Body) -> bytes:
        return json_of(self._kind, body)


class _Holder(msgspec.Struct, Generic[Body]):
    value: Body | None = None


class SharedValue(SharedFile[_Holder[Body]], Generic[Body]):
    """A shared file that holds one value, which each write replaces."""

    def __init__(self, path: Path, kind: Format, value_type: type[Body]) -> None:
        self._value_type = value_type
        super().__init__(path, kind, _Holder())

    def read(self) -> Body | None:
        """None if no value was ever written, or none could be read."""
        self.refresh()
        return self._body.value

    def write(self, value: Body) -> None:
        self._save(lambda holder: setattr(holder, "value", value))

    def _decode(self, content: bytes) -> _Holder[Body]:
        return _Holder(decode_document(content, self._kind, self._value_type) if content else None)

    def _encode(self, body: _Holder[Body]) -> bytes:
        return json_of(self._kind, body.value) if body.value else b""


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Hold the file's lock. The system frees it when its process ends, so none is ever stale."""
    from filelock import FileLock, Timeout  # A launch that writes nothing does not wait for it.

    make_folder_for(path)
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        lock.acquire(_WAIT_FOR_LOCK_SECONDS, poll_interval=0.001)
    except Timeout:
        raise SaveError(path, "another window is holding it") from None
    except OSError:
        pass  # This disk has no locks, or the write will say what is wrong.
    try:
        yield
    finally:
        lock.release()


def json_of(kind: Format, body: msgspec.Struct) -> bytes:
    return json.dumps(kind.header | msgspec.to_builtins(body), indent=1).encode()
