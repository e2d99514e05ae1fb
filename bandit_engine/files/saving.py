"""Writing a file so that a failure leaves the old one whole."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bandit_engine.base.errors import InputError

_PAUSES_SECONDS = (0.01, 0.03, 0.06, 0.1, 0.3)
_DRAFT = re.compile(r"\.[0-9a-f]{16}\.part")
# A draft in use is locked, but for the moments in which it is made and renamed.
_UNLOCKED_SECONDS = 2


class SaveError(InputError):
    """A file could not be saved. Its arguments are the file and the cause."""

    @property
    def cause(self) -> str:
        return str(self.args[1])

    def __str__(self) -> str:
        return f"{self.args[0]} cannot be saved: {self.cause}."


def write_atomically(path: Path, content: bytes) -> None:
    with drafting(path) as file:
        file.write(content)


@contextmanager
def drafting(path: Path) -> Iterator[BinaryIO]:
    """Open a draft beside the file for writing. It takes the file's place once it is whole."""
    target = path.resolve()
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        with saving_to(path):
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise SaveError(path, "it is read-only, or not a file")
            remove_dead_drafts(target.parent)
            with draft.open("xb") as file:
                with suppress(OSError):  # On a disk with no locks, no draft is taken for dead.
                    try_locking(file)
                with suppress(OSError):  # There is no old file, or this disk has no modes.
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace_patiently(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def remove_dead_drafts(folder: Path) -> None:
    """Delete the drafts that a crash has left in the folder."""
    with suppress(OSError, ValueError):
        for name in filter(_DRAFT.fullmatch, os.listdir(folder)):  # noqa: PTH208 - It is quicker.
            with suppress(OSError):
                if _is_dead(folder / name):
                    (folder / name).unlink()


def _is_dead(draft: Path) -> bool:
    if not draft.is_file() or time.time() - draft.stat().st_mtime < _UNLOCKED_SECONDS:
        return False
    with draft.open("r+b") as file:
        return try_locking(file)


def try_locking(file: BinaryIO) -> bool:
    """Lock the file until it is closed or its process ends. False if another holds it."""
    from filelock import lock_descriptor  # A launch that writes nothing does not wait for it.

    return lock_descriptor(file.fileno(), blocking=False)


@contextmanager
def saving_to(path: Path) -> Iterator[None]:
    """Turns the system's refusal into a SaveError that gives its cause."""
    try:
        yield
    except (FileExistsError, NotADirectoryError):
        raise SaveError(path, "a file stands in its folder's place") from None
    except OSError as error:
        raise SaveError(path, error.strerror) from None


def _replace_patiently(draft: Path, target: Path) -> None:
    """Rename with retries: Windows refuses while a virus scanner has either file open."""
    for pause in _PAUSES_SECONDS:
        try:
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    draft.replace(target)
