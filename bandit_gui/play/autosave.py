"""Autosaving: which games are written, when, and in what order."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary, WeakSet

from msgspec.structs import replace

from bandit_engine.base.errors import InputError
from bandit_engine.play.game import Game, GameVersion
from bandit_engine.saved_games import SavedGame
from bandit_gui.play.autosave_file import AutosaveFile, StoredLogs, is_large, stamp_of
from bandit_gui.play.bookmark import Bookmark, read_bookmark
from bandit_gui.play.long_work import is_slow_to_save
from bandit_gui.play.replaced_games import ReplacedGame, worth_keeping

_WRITER = ThreadPoolExecutor(1)


class GameAutosave:
    """Autosaves one window's games: the open one, those it has left, and what edits replaced.

    A "kept" game, here as on the screen, is an autosaved one.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.bookmark_file = folder.with_name("bookmark.json")
        self._files: WeakKeyDictionary[Game, AutosaveFile] = WeakKeyDictionary()
        self._replaced: WeakKeyDictionary[Game, dict[ReplacedGame, AutosaveFile]] = (
            WeakKeyDictionary()
        )
        self._sources: WeakKeyDictionary[Game, tuple[Bookmark, StoredLogs]] = WeakKeyDictionary()
        self._copies: WeakKeyDictionary[Game, tuple[Bookmark, StoredLogs]] = WeakKeyDictionary()
        self._replays: WeakSet[Game] = WeakSet()
        self._unwritten: dict[Game, tuple[SavedGame, bool]] = {}  # Left, but refused by the disk.
        self._writing: Future[None] | None = None

    def adopt(self, game: Game, path: Path) -> None:
        """Lock the autosave file that `game` was just read from, and go on writing to it."""
        if not (file := AutosaveFile.of(game, path)).claim():
            raise InputError(f"{path.name}: This game is open in a window already.")
        self._files[game] = file

    def note_source(self, game: Game, path: Path) -> None:
        """Record the user's file that `game` came from. A large one is copied only when needed."""
        self.note_saved(game, StoredLogs.of(game), path)
        if is_large(path):
            self._sources[game] = self._copies[game]

    def note_saved(self, game: Game, contents: StoredLogs, path: Path) -> None:
        """Record that the user's own file holds `contents`, so that quitting need not ask."""
        self._copies[game] = Bookmark(str(path.resolve()), stamp_of(path)), contents

    def note_replay(self, game: Game) -> None:
        """Record that somebody else played `game`, so it is not autosaved until it is edited."""
        self._replays.add(game)

    def note_replaced(self, game: Game, version: GameVersion, undone: bool) -> None:
        """Record a version that a change has replaced, which may deserve a file of its own."""
        old = ReplacedGame.of(game, version, undone)
        if not (self._is_replay(game, old.saved.game) or self._source_of(game, old.saved.game)):
            self._replaced.setdefault(game, {})[old] = AutosaveFile.fresh(self._folder)

    def is_own_work(self, game: Game) -> bool:
        """Whether the user has pulled in this game or edited it."""
        worked = bool(game.person and game.person.length) or game.edited
        return worked and not self._is_replay(game, game)

    def unkept(self, shown: SavedGame) -> list[SavedGame]:
        """The games, replaced ones too, in which a person's work is on no disk."""
        found = []
        for saved in (shown, *(left for left, _ in self._unwritten.values())):
            game, file = saved.game, self._files.get(saved.game)
            if self.is_own_work(game) and not (file and file.holds(game)):
                found.append(saved)
            files = self._replaced.get(game, {})
            found += [old.saved for old in worth_keeping(game, files) if not files[old].contents]
        copies = [contents for bookmark, contents in self._copies.values() if bookmark.holds]
        return [each for each in found if not any(c.has_all_work_of(each.game) for c in copies)]

    @property
    def busy(self) -> bool:
        return self._writing is not None and not self._writing.done()

    def keep(self, saved: SavedGame, *, wait: bool = True) -> None:
        """Autosave the open game, or raise an InputError that says why it is not safe.

        Without `wait`, writing may go on in a thread, and a failure is raised at the next call.
        """
        self._unwritten.pop(saved.game, None)
        # One that was opened at round 0 has played nothing yet, though its file holds rounds.
        wanted = bool(saved.game.played or saved.round) or saved.game in self._files
        self._write(saved, wanted=wanted, wait=wait, last=wait)
        self._write_left_games()

    def leave(self, saved: SavedGame, *, wanted: bool) -> None:
        """Autosave a game that is being left, and unlock its file.

        Unless `wanted`, only the user's work is written. After an InputError, later calls retry.
        """
        self._unwritten[saved.game] = saved, wanted
        self._write_left_games()

    def write_ahead(self, saved: SavedGame, *, wanted: bool) -> None:
        """Begin on a thread the slow writing that `leave` would otherwise do."""
        self._write(saved, wanted=wanted, wait=False, last=True)

    def close(self) -> None:
        for file in self._files.values():
            file.release()

    def _is_replay(self, game: Game, version: Game) -> bool:
        return game in self._replays and not version.edited

    def _source_of(self, game: Game, version: Game) -> Bookmark | None:
        """The saved file that has all of this version of the game."""
        if game not in self._sources:
            return None
        bookmark, contents = self._sources[game]
        return bookmark if contents.has_all_work_of(version) and bookmark.holds else None

    def _write_left_games(self) -> None:
        for game, (saved, wanted) in list(self._unwritten.items()):
            self._write(saved, wanted=wanted, wait=True, last=True)
            if game in self._files:
                self._files[game].release()
            del self._unwritten[game]

    def _write(self, saved: SavedGame, *, wanted: bool, wait: bool, last: bool) -> None:
        """Write a game and its replaced versions, in an order in which no crash loses one."""
        writing, self._writing = self._writing, None
        try:
            if writing:
                writing.result()
        except InputError:
            wait = last = True  # If it fails again, the caller hears of it.
        game, files = saved.game, self._replaced.get(saved.game, {})
        kept = worth_keeping(game, files)
        unwritten = [old for old in kept if not files[old].contents]
        steps = [files[old].writer(old.saved, replaced=True) for old in unwritten]
        steps += self._steps_for(saved, wanted=wanted, last=last)
        steps += [files.pop(old).discard for old in files.keys() - kept]

        def take_steps() -> None:
            for step in steps:
                step()

        if steps and not wait and is_slow_to_save(game):
            self._writing = _WRITER.submit(take_steps)
        else:
            take_steps()

    def _steps_for(self, saved: SavedGame, *, wanted: bool, last: bool) -> list[Callable[[], None]]:
        """Update the game's bookmark or note, and return any writing or deleting that is left."""
        game, source = saved.game, self._source_of(saved.game, saved.game)
        if source and self._sources[game][1].is_far_behind(game):
            source = None  # A kept copy has shortcuts, so those rounds are played only once.
        if source and wanted:
            replace(source, round=saved.round, followed=saved.followed).write(self.bookmark_file)
        elif game in self._sources:
            self._drop_bookmark(self._sources[game][0].path)
        if source or self._is_replay(game, game) or not (wanted or self.is_own_work(game)):
            return [self._files.pop(game).discard] if game in self._files else []
        if game not in self._files or not self._files[game].reclaim():
            self._files[game] = AutosaveFile.fresh(self._folder)
        file = self._files[game]
        return [] if file.note(saved, last=last) else [file.writer(saved)]

    def _drop_bookmark(self, path: str) -> None:
        if (bookmark := read_bookmark(self.bookmark_file)) and bookmark.path == path:
            with suppress(OSError):
                self.bookmark_file.unlink()
