"""Saving, opening and recovering the Play screen's game."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.files.saving import drafting
from bandit_engine.play.game import Game
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.saved_games import (
    SUFFIX,
    SavedGame,
    describe_game,
    game_bytes,
    game_packer,
    read_game,
)
from bandit_engine.setups import Mode
from bandit_gui.game.controller import Controller
from bandit_gui.play.arcade_games import is_arcade_game
from bandit_gui.play.autosave import GameAutosave
from bandit_gui.play.autosave_file import StoredLogs, kept_games, stamp_of
from bandit_gui.play.bookmark import Bookmark, read_bookmark
from bandit_gui.play.left_game import LeftGame
from bandit_gui.play.long_work import (
    SteppedWork,
    chunks_without_draws,
    is_slow_to_read,
    is_slow_to_save,
    play_chunks,
    run_with_progress,
)
from bandit_gui.play.rounds_table import rounds_table
from bandit_gui.services.preferences import Preferences
from bandit_gui.services.unsaved import UnsavedWork, declare_work, why_not_kept
from bandit_gui.widgets.commands import Command, Group, always, show_menu
from bandit_gui.widgets.files import Use, ask_to_open, ask_where_to_save, file_name, reporting
from bandit_gui.widgets.notice import Notice, clear_notice, tell
from bandit_gui.widgets.stepwise import ask_to_save_rows, on_thread

_KEEP_AFTER_MS = 300
_KEEP_WHILE_PLAYING_SECONDS = 10
_MOST_LISTED = 8
_BYTES_A_STEP = 2**21
_KINDS = f"Bandit Arcade games (*{SUFFIX})"


class GameFiles(QObject):
    """The commands that save and open games, and the timing and notices of autosaving."""

    def __init__(
        self,
        screen: QWidget,
        controller: Controller,
        settings: Preferences,
        current: Callable[[], SavedGame],
        show: Callable[[SavedGame], object],
    ) -> None:
        """`current` gives the controller's game, and `show` makes it open another."""
        super().__init__(screen)
        self._screen, self._controller, self._settings = screen, controller, settings
        self._current, self._show = current, show
        self.folder = settings.home / "kept games"
        self._autosave = GameAutosave(self.folder)
        self._left = LeftGame(self, self._autosave)
        self._kept_at = 0.0
        self._opening_replay = self._could_pull = False
        self._complaint: Notice | None = None
        self._offer: Notice | None = None
        self._timer = QTimer(self, singleShot=True, interval=_KEEP_AFTER_MS)
        self._timer.timeout.connect(self._keep_unless_busy)
        self._controller.changed.connect(self._keep_soon)
        self._controller.spin.began.connect(self._keep_pull)
        self._controller.changed.connect(self._withdraw_offer)
        self._controller.leaving.connect(self._leave)
        self._controller.replaced.connect(self._autosave.note_replaced)
        declare_work(self, self._keep_work)

    def commands(self, menu_button: QWidget) -> list[Command]:
        command = partial(Command, Group.FILE, section=1)
        return [
            *self.opening_commands(menu_button),
            command(
                "Save the game…", ("Ctrl+S",), self._ask_to_save, self._can_save, applies=always
            ),
            command(
                "Export the rounds as CSV…", (), self._ask_to_export, self._controller.can_inspect
            ),
        ]

    def _can_save(self) -> bool:
        return self._controller.can_inspect() or self._controller.snapshot.mode is not Mode.DUEL

    def opening_commands(self, menu_button: QWidget) -> list[Command]:
        """The recent games drop down from `menu_button`."""
        command = partial(Command, Group.FILE)
        return [
            command("Open a game…", ("Ctrl+O",), self._ask_to_open),
            command("Recent games…", ("Ctrl+Shift+O",), partial(self._show_recent, menu_button)),
        ]

    def open(self, path: Path, saved: SavedGame | None = None) -> None:
        """Open a game's file. Pass `saved` if it was just read. An InputError changes nothing."""
        if saved is None:
            self._read(path, partial(self.open, path))
            return
        if path.parent.resolve() != self.folder.resolve():
            self._note_recent(path)
            self._autosave.note_source(saved.game, path)
        else:
            self._autosave.adopt(saved.game, path)
        self._show(saved)

    def replay(self, game: Game, show: Callable[[], object]) -> None:
        """Open somebody else's game by calling `show`, and autosave the game that it displaces."""
        self._autosave.note_replay(game)
        self._opening_replay = True
        try:
            show()
        finally:
            self._opening_replay = False

    def offer_last_game(self) -> None:
        """Show a notice that offers to reopen the latest autosaved or bookmarked game."""
        kept, mark = kept_games(self.folder, 1), self._bookmark()
        marked_at = stamp_of(self._autosave.bookmark_file) or (0, 0)
        if mark and all((stamp_of(path) or (0, 0)) < marked_at for path in kept):
            path = Path(mark.path)
            self._offer_back(f"Your last game is {path.name}, round {mark.round:,}.", path, mark)
            return
        for path in kept:
            with suppress(InputError):
                self._offer_back(f"Your last game is kept: {describe_game(path)}.", path)

    def repeat_offer(self) -> None:
        """Show the offer of the last game again, if it still stands."""
        if self._offer:
            tell(self._screen, self._offer)

    def keep(self, *, wait: bool = True) -> bool:
        """Autosave now. Return whether the game is safe, or has nothing in it to keep."""
        return self._try_to_keep(wait=wait) is None

    def close(self) -> None:
        self._autosave.close()

    def _try_to_keep(self, *, wait: bool = True) -> InputError | None:
        """Autosave now. Return any error, which a notice shows until an autosave succeeds."""
        self._left.finish()  # First, so that the open game's file is the latest.
        self._timer.stop()
        self._kept_at = time.monotonic()
        try:
            self._autosave.keep(self._current(), wait=wait)
        except InputError as error:
            if not self._complaint:
                text = f"This game would not survive a crash. {error}"
                self._complaint = Notice(text, stays=True)
                tell(self._screen, self._complaint)
            return error
        if self._complaint:
            clear_notice(self._screen, self._complaint)
            self._complaint = None
        return None

    def _keep_work(self) -> list[UnsavedWork]:
        """Autosave before quitting, and return the games that could not be written."""
        self._controller.settle()
        if not (error := self._try_to_keep()):
            return []
        why = why_not_kept(error)
        return [
            UnsavedWork(
                f"Your game: {_described(saved)}", why, partial(self._ask_where_to_save, saved)
            )
            for saved in self._autosave.unkept(self._current())
        ]

    def _bookmark(self) -> Bookmark | None:
        mark = read_bookmark(self._autosave.bookmark_file)
        return mark if mark and mark.holds else None

    def _offer_back(self, text: str, path: Path, mark: Bookmark | None = None) -> None:
        def show(saved: SavedGame) -> None:
            if mark and mark.holds:
                saved = SavedGame(saved.game, mark.round, mark.followed)
            self.open(path, saved)

        back = partial(reporting, self._screen, partial(self._read, path, show))
        self._offer = Notice(text, "Bring it back", back, seconds=30)
        tell(self._screen, self._offer)

    def _read(self, path: Path, then: Callable[[SavedGame], object]) -> None:
        self._left.finish()
        run_with_progress(self._screen, "Opening the game", _read_in_steps(path), then)

    def _withdraw_offer(self) -> None:
        """Drop the offer of the last game once a round is played. Recent games still has it."""
        if self._offer and self._controller.snapshot.round:
            clear_notice(self._screen, self._offer)
            self._offer = None

    def _keep_pull(self, machine: int, outcome: Snapshot) -> None:
        """Schedule an autosave as the reels start, since the game has moved already."""
        self._keep_soon(outcome)

    def _keep_soon(self, snapshot: Snapshot) -> None:
        """Schedule an autosave. A person's game is written as it ends: its result may count."""
        if self._could_pull and not snapshot.can_pull and not self._is_writing:
            self.keep(wait=False)
        elif not self._timer.isActive():
            self._timer.start()
        self._could_pull = snapshot.can_pull

    @property
    def _is_writing(self) -> bool:
        return self._autosave.busy or self._left.busy

    def _keep_unless_busy(self) -> None:
        """Autosave, or put it off while waiting for the disk would cost a playing game frames."""
        recently = time.monotonic() - self._kept_at < _KEEP_WHILE_PLAYING_SECONDS
        if self._is_writing or (self._controller.busy and recently):
            self._timer.start()
        else:
            self.keep(wait=False)

    def _leave(self, for_good: bool) -> None:
        saved = self._current()
        wanted = self._opening_replay and saved.round + saved.game.played > 0
        self._left.leave(saved, partial(self._tell_of_left, saved, for_good), wanted=wanted)

    def _tell_of_left(self, saved: SavedGame, for_good: bool, safe: bool) -> None:
        # Going on to the next opponent or warm-up is no mishap to take back.
        if for_good and self._autosave.is_own_work(saved.game) and not is_arcade_game(saved.game):
            text = "is kept under Recent games" if safe else "could not be kept on the disk"
            back = partial(self._show, saved)
            tell(
                self._screen,
                Notice(f"The game that you played {text}.", "Bring it back", back, stays=not safe),
            )

    def _reopen(self, path: Path) -> None:
        reporting(self._screen, partial(self.open, path))

    def _note_recent(self, path: Path) -> None:
        self._settings.put_first("recent_games", str(path.resolve()), _MOST_LISTED)

    def _ask_to_open(self) -> None:
        ask_to_open(self._screen, "Open a game", _KINDS, self.open)

    def _ask_to_save(self) -> None:
        self._controller.pause()
        self._ask_where_to_save(self._current())

    def _ask_where_to_save(self, saved: SavedGame, then: Use | None = None) -> None:
        contents = StoredLogs.of(saved.game)

        def finish(path: Path) -> None:
            tell(self._screen, Notice(f"Saved {path.name}."))
            self._note_recent(path)
            self._autosave.note_saved(saved.game, contents, path)
            if then:
                then(path)

        def save(path: Path) -> None:
            writing = _write_in_steps(_pack_in_steps(saved), path)
            run_with_progress(self._screen, "Saving the game", writing, lambda _: finish(path))

        name = file_name(saved.game.setup.title or "game", SUFFIX[1:])
        ask_where_to_save(self._screen, "Save the game", name, save)

    def _ask_to_export(self) -> None:
        self._controller.pause()
        rows = rounds_table(self._current().game)
        ask_to_save_rows(self._screen, "Export the rounds", "rounds.csv", rows)

    def _show_recent(self, menu_button: QWidget) -> None:
        self._left.finish()
        titles = {Path(path): Path(path).name for path in self._settings.values.recent_games}
        for path in kept_games(self.folder, _MOST_LISTED):
            with suppress(InputError, OSError):
                when = time.strftime("%d %b, %H:%M", time.localtime(path.stat().st_mtime))
                titles[path] = f"Kept {when}: {describe_game(path)}"
        commands = [
            Command(Group.NONE, title, (), partial(self._reopen, path))
            for path, title in titles.items()
        ]
        browse = partial(
            ask_to_open, self._screen, "Open a kept game", _KINDS, self.open, self.folder
        )
        # Listed even while greyed, or with no games there would be no menu at all.
        kept = Command(
            Group.NONE, "All kept games…", (), browse, self.folder.is_dir, applies=always
        )
        show_menu(menu_button, [*commands, kept])


def _described(saved: SavedGame) -> str:
    setup = saved.game.setup
    kind = setup.title or setup.mode.value.capitalize()
    return f"{kind}, round {saved.game.last_round:,} of {setup.rounds:,}"


def _read_in_steps(path: Path) -> SteppedWork[SavedGame]:
    if is_slow_to_read(path):
        return (yield from on_thread(partial(read_game, path), 0.5))
    return read_game(path)


def _pack_in_steps(saved: SavedGame) -> SteppedWork[bytes]:
    if not is_slow_to_save(saved.game):
        return game_bytes(saved)
    players = saved.game.players
    yield from play_chunks(
        chunks_without_draws([*players, *(each.before_edit for each in players)]), 0.8
    )
    return (yield from on_thread(game_packer(saved, portable=True), 0.8))


def _write_in_steps(content: SteppedWork[bytes], path: Path) -> SteppedWork[None]:
    """Write in steps. The file takes its place in the last, so Stop leaves the disk as it was."""
    made = yield from content
    with drafting(path) as file:
        for start in range(0, len(made), _BYTES_A_STEP):
            if start:
                os.fsync(file.fileno())  # Or the last step would wait for the disk to take it all.
                yield 1
            file.write(made[start : start + _BYTES_A_STEP])
