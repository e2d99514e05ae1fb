"""The temporary folder of one process that runs a student's code."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.files.saving import try_locking

PREFIX = "bandit-scratch-"
_LOCK = "in-use"
_SECONDS_TO_LOCK = 10


@contextmanager
def scratch_folder() -> Iterator[Path]:
    try:
        folder = tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True)
        lock = Path(folder.name, _LOCK).open("wb")  # noqa: SIM115
    except OSError as error:
        problem = f"An own policy needs a temporary folder, and none can be made: {error.strerror}."
        raise InputError(problem) from None
    with folder, lock:
        with suppress(OSError):  # Some network drives have no locks.
            try_locking(lock)
        _remove_abandoned(Path(folder.name).parent)
        yield Path(folder.name).resolve()


def remove_from_inside(folder: Path) -> None:
    """Remove the scratch folder from the child, once its parent has gone."""
    with suppress(OSError):
        os.chdir(folder.parent)  # Windows keeps a folder that a process is in.
    shutil.rmtree(folder, ignore_errors=True)


@cache
def _remove_abandoned(parent: Path) -> None:
    """Remove the folders left when parent and child were killed together, once a process."""
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):  # It is another user's.
            if time.time() - folder.stat().st_mtime > _SECONDS_TO_LOCK and not _is_in_use(folder):
                shutil.rmtree(folder, ignore_errors=True)


def _is_in_use(folder: Path) -> bool:
    with suppress(FileNotFoundError), (folder / _LOCK).open("r+b") as lock:
        return not try_locking(lock)
    return False
