"""A kept game's file, locked while a window has it."""

import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile

from bandit_engine.base.arrays import Ints
from bandit_engine.files.keeping import make_folder_for
from bandit_engine.files.saving import write_atomically
from bandit_engine.play.archive.notes import MOST_PULLS, Note, packed_choices, write_note
from bandit_engine.play.archive.writing import has_few_draws, logs_to_store
from bandit_engine.play.game import Game
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Player
from bandit_engine.saved_games import SUFFIX, SavedGame, game_packer, logged_rounds

MUCH_DATA = 100_000  # In bytes. Writing more than this would cost the window a frame.
_REPLACED_AGE_SECONDS = 2  # The coarsest file systems tell no finer times apart.
# Agents' rounds that are only in a note have no shortcut, so opening plays them again.
_FEW_ROUNDS, _BYTES_WORTH_A_ROUND = 4000, 50

Stamp = tuple[int, int]  # A file's time and size.


class StoredLogs(NamedTuple):
    """What a file holds of a game. Logs only grow, so their lengths tell the rest."""

    lineup: tuple[object, ...]
    pulls: int
    rounds: int  # Of all the agents.

    @classmethod
    def of(cls, game: Game) -> "StoredLogs":
        pulls = game.person.length if game.person else 0
        lineup = game.resigned, game.guess, *game.players
        return cls(lineup, pulls, sum(a.length for a in game.agents))

    def is_far_behind(self, game: Game) -> bool:
        """Whether opening the file would have many of the game's rounds to play."""
        return self.of(game).rounds - self.rounds > _FEW_ROUNDS

    def has_all_work_of(self, game: Game) -> bool:
        now = self.of(game)
        return (now.lineup, now.pulls) == (self.lineup, self.pulls)


class AutosaveFile:
    """One game's autosave file, with its lock and a record of what it holds."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.contents: StoredLogs | None = None  # With the pulls in its note.
        self._logged: dict[Player, int] = {}  # How many rounds of each log need no note.
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # A lock is stale when its process is gone, never by age.
        self._stamp = stamp_of(path)

    @classmethod
    def of(cls, game: Game, path: Path) -> "AutosaveFile":
        """The file that `game` was just read from."""
        file = cls(path)
        file.contents = StoredLogs.of(game)
        file._logged = dict(zip(logs_to_store(game), logged_rounds(path), strict=False))
        return file

    @classmethod
    def fresh(cls, folder: Path) -> "AutosaveFile":
        return cls(folder / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(3)}{SUFFIX}")

    def claim(self) -> bool:
        """Lock the file. False if a window has it; True also where the disk takes no lock."""
        lock = self._lock
        # Qt cannot judge a lock that is empty or from another host, as in a synced home. The
        # system can: it lets no lock be removed that a running window holds.
        if lock.isLocked() or lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)):
            return True
        return lock.error() != QLockFile.LockError.LockFailedError

    def reclaim(self) -> bool:
        """Lock the file again. False if another window has it, or has changed it since."""
        if not self.path.exists():
            return True
        return stamp_of(self.path) == self._stamp and self.claim()

    def release(self) -> None:
        self._lock.unlock()

    def holds(self, game: Game) -> bool:
        """Whether the file has all of a person's work on it."""
        held = self.contents
        return bool(held and held.has_all_work_of(game) and stamp_of(self.path) == self._stamp)

    def note(self, saved: SavedGame, *, last: bool) -> bool:
        """Update the file by a short note of the latest pulls. False if it needs a full write."""
        game, held, now = saved.game, self.contents, StoredLogs.of(saved.game)
        if not held or not self._stamp or held.lineup != now.lineup:
            return False
        later = {log: _choices(log)[rounds:] for log, rounds in self._logged.items()}
        pulls = later[game.person].tolist() if game.person else []
        choices = [each if log.policy else each[:0] for log, each in later.items()]
        size = self._stamp[1]
        most_rounds = _FEW_ROUNDS if last else max(_FEW_ROUNDS, size // _BYTES_WORTH_A_ROUND)
        if now.rounds - held.rounds > most_rounds or len(pulls) > MOST_PULLS:
            return False
        if size <= MUCH_DATA and (pulls or (any(map(len, choices)) and has_few_draws(game))):
            return False
        packed = tuple(map(packed_choices, choices))
        try:
            noted = write_note(
                self.path, Note(int(saved.round), int(saved.followed), pulls, packed)
            )
        except OSError:
            return False
        finally:
            self._stamp = stamp_of(self.path)
        if noted:
            self.contents = held._replace(pulls=now.pulls)
        return noted

    def writer(self, saved: SavedGame, *, replaced: bool = False) -> Callable[[], None]:
        """Capture the game now, and return a function that writes the whole file, on any thread.

        A `replaced` game is dated a little earlier, so it is never taken for the last game.
        """
        pack, contents = game_packer(saved, portable=False), StoredLogs.of(saved.game)
        logged = {log: len(_choices(log)) for log in logs_to_store(saved.game)}

        def write() -> None:
            make_folder_for(self.path)
            self.claim()
            try:
                write_atomically(self.path, pack())
                if replaced:
                    with suppress(OSError):
                        os.utime(self.path, (time.time(), time.time() - _REPLACED_AGE_SECONDS))
                self._stamp, self.contents, self._logged = stamp_of(self.path), contents, logged
            finally:
                if replaced:
                    self.release()

        return write

    def discard(self) -> None:
        with suppress(OSError):
            if self.reclaim():
                self.path.unlink()
        self.release()


def _choices(log: Player) -> Ints:
    return log.known_choices if isinstance(log, Agent) else log.recording().choices


def stamp_of(path: Path) -> Stamp | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def is_large(path: Path) -> bool:
    return (stamp_of(path) or (0, 0))[1] > MUCH_DATA


def kept_games(folder: Path, most: int) -> list[Path]:
    """The autosave files that no window has open, the latest first."""
    # Another window may just have removed one.
    stamps = {path: stamp for path in folder.glob(f"*{SUFFIX}") if (stamp := stamp_of(path))}
    free: list[Path] = []
    for path in sorted(stamps, key=stamps.__getitem__, reverse=True):
        if len(free) < most and (file := AutosaveFile(path)).claim():
            file.release()
            free.append(path)
    return free
