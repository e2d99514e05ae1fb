"""Games kept without being asked: each in a file of its own, locked while a window has it."""

import os
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QLockFile

from bandit_engine.base.errors import InputError
from bandit_engine.files.saving import write_atomically
from bandit_engine.play.game import Game, Version
from bandit_engine.saved_games import SUFFIX, SavedGame, game_packer
from bandit_engine.world.recorded import RecordedMachines
from bandit_gui.play.former_lines import FormerLine, worth_keeping

_FORMER_AGE_SECONDS = 2  # The coarsest file systems tell no finer times apart.
_MUCH_DATA = 100_000  # In bytes. Writing more than this would cost the window a frame.
_WRITER = ThreadPoolExecutor(1)


class Slot:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # A lock is stale when its process is gone, never by age.
        self._known = self._stamp()
        self._writing: Future[None] | None = None

    @classmethod
    def fresh(cls, folder: Path) -> "Slot":
        return cls(folder / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(3)}{SUFFIX}")

    @property
    def busy(self) -> bool:
        return self._writing is not None and not self._writing.done()

    def finish(self) -> None:
        """Waits for a write that was left to go on, and raises its error."""
        writing, self._writing = self._writing, None
        if writing:
            writing.result()

    def claim(self) -> bool:
        lock = self._lock
        # Qt cannot judge a lock that is empty or from another host, as in a synced home. The
        # system can: it lets no lock be removed that a running window holds.
        return (
            lock.isLocked() or lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0))
        )

    def reclaim(self) -> bool:
        """False if the game has been opened elsewhere since, and is in use or was played on."""
        if not self.path.exists():
            return True
        return self._stamp() == self._known and self.claim()

    def release(self) -> None:
        self._lock.unlock()

    def write(self, saved: SavedGame, *, former: bool = False, wait: bool = True) -> None:
        """A `former` line is dated a little earlier, so it is never taken for the last game."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.path.parent} cannot be made: {error.strerror}.") from None
        self.claim()
        pack, world = game_packer(saved, portable=False), saved.game.setup.machines
        if not wait and isinstance(world, RecordedMachines) and len(world.packed) > _MUCH_DATA:
            self._writing = _WRITER.submit(self._put, pack, former)
        else:
            self._put(pack, former)

    def _put(self, pack: Callable[[], bytes], former: bool) -> None:
        write_atomically(self.path, pack())
        if former:
            with suppress(OSError):
                os.utime(self.path, (time.time(), time.time() - _FORMER_AGE_SECONDS))
        self._known = self._stamp()

    def discard(self) -> None:
        with suppress(OSError):
            if self.reclaim():
                self.path.unlink()
        self.release()

    def _stamp(self) -> tuple[int, int] | None:
        with suppress(OSError):
            status = self.path.stat()
            return status.st_mtime_ns, status.st_size
        return None


class Keeper:
    """One window's kept games: the open one, those it has left, and their replaced lines."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._slots: WeakKeyDictionary[Game, Slot] = WeakKeyDictionary()
        self._lines: WeakKeyDictionary[Game, dict[FormerLine, Slot | None]] = WeakKeyDictionary()
        self._owed: dict[Game, SavedGame] = {}  # Left while the disk would not take them.

    def adopt(self, game: Game, path: Path) -> None:
        if not (slot := Slot(path)).claim():
            raise InputError(f"{path.name}: This game is open in a window already.")
        self._slots[game] = slot

    def note_replaced(self, game: Game, version: Version, undone: bool) -> None:
        self._lines.setdefault(game, {})[FormerLine.of(game, version, undone)] = None

    def holds_work(self, game: Game) -> bool:
        """Whether a person would lose something if nothing more could be written."""
        return bool(self._owed) or is_persons_work(game) or None in self._lines_of(game).values()

    @property
    def busy(self) -> bool:
        return any(slot.busy for slot in self._slots.values())

    def keep(self, saved: SavedGame, *, wait: bool = True) -> None:
        """The open game. An InputError says why something is not safe.

        Unless told to `wait`, it may go on writing, and a failure is told at the next call.
        """
        self._owed.pop(saved.game, None)
        self._write(saved, wanted=bool(saved.game.played or saved.round), wait=wait)
        self._settle()

    def leave(self, saved: SavedGame) -> None:
        """Only a person's work is kept. After an InputError, later calls try it again."""
        self._owed[saved.game] = saved
        self._settle()

    def close(self) -> None:
        for slot in self._slots.values():
            slot.release()

    def _settle(self) -> None:
        for game, saved in list(self._owed.items()):
            self._write(saved, wanted=False)
            if game in self._slots:
                self._slots[game].release()
            del self._owed[game]

    def _lines_of(self, game: Game) -> dict[FormerLine, Slot | None]:
        return self._lines.get(game, {})

    def _write(self, saved: SavedGame, *, wanted: bool, wait: bool = True) -> None:
        """In an order that leaves every line in some file, wherever a crash may fall."""
        game, lines = saved.game, self._lines_of(saved.game)
        kept = worth_keeping(game, lines)
        if game in self._slots:
            try:
                self._slots[game].finish()
            except InputError:
                wait = True  # If it fails again, the caller hears of it.
        for line in kept:
            if lines[line] is None:
                slot = Slot.fresh(self._folder)
                try:
                    slot.write(line.saved, former=True)
                finally:
                    slot.release()
                lines[line] = slot
        if wanted or is_persons_work(game):
            if game not in self._slots or not self._slots[game].reclaim():
                self._slots[game] = Slot.fresh(self._folder)
            self._slots[game].write(saved, wait=wait or len(kept) < len(lines))
        elif game in self._slots:
            self._slots.pop(game).discard()
        for line in lines.keys() - kept:
            if outdone := lines.pop(line):
                outdone.discard()


def is_persons_work(game: Game) -> bool:
    return bool(game.person and game.person.length) or game.edited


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
