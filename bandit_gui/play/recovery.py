"""Games kept without being asked: each in a file of its own, locked while a window has it."""

import secrets
import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from bandit_engine.errors import InputError
from bandit_engine.saved_games import SUFFIX, SavedGame, game_bytes
from bandit_engine.saving import write_atomically


class Slot:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # A lock is stale when its process is gone, never by age.

    @classmethod
    def fresh(cls, folder: Path) -> "Slot":
        return cls(folder / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(3)}{SUFFIX}")

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, saved: SavedGame) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.path.parent} cannot be made: {error.strerror}.") from None
        self.claim()
        write_atomically(self.path, game_bytes(saved, portable=False))

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()


def kept_games(folder: Path, most: int) -> list[Path]:
    """Those that no window has open, the latest first."""
    ages = {}
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(OSError):  # Another window may just have removed it.
            ages[path] = path.stat().st_mtime_ns
    free: list[Path] = []
    for path in sorted(ages, key=ages.__getitem__, reverse=True):
        if len(free) < most and (slot := Slot(path)).claim():
            slot.release()
            free.append(path)
    return free
