"""Saving, opening and recovering the Play screen's game."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.files.spreadsheets import Rows, csv_bytes
from bandit_engine.play.game import Game
from bandit_engine.play.snapshots import reported_after, standings
from bandit_engine.saved_games import SUFFIX, SavedGame, describe_game, game_bytes, read_game
from bandit_gui.game.controller import Controller
from bandit_gui.play.dealing import is_arcade_game
from bandit_gui.play.recovery import Keeper, is_persons_work, kept_games
from bandit_gui.services.settings import Settings
from bandit_gui.widgets.commands import Command, Group, show_menu
from bandit_gui.widgets.files import ask_to_open, ask_to_save, file_name, reporting
from bandit_gui.widgets.notice import Notice, clear_notice, tell

_KEEP_AFTER_MS = 300
_KEEP_WHILE_PLAYING_SECONDS = 10
_MOST_LISTED = 8
_KINDS = f"Bandit Arcade games (*{SUFFIX})"


class GameFiles(QObject):
    def __init__(
        self,
        screen: QWidget,
        controller: Controller,
        settings: Settings,
        show: Callable[[SavedGame], object],
    ) -> None:
        super().__init__(screen)
        self._screen, self._controller, self._settings = screen, controller, settings
        self._show = show
        self.folder = settings.home / "kept games"
        self._keeper = Keeper(self.folder)
        self._kept_at = 0.0
        self._complaint: Notice | None = None
        self._offer: Notice | None = None
        self._timer = QTimer(self, singleShot=True, interval=_KEEP_AFTER_MS)
        self._timer.timeout.connect(self._keep_unless_busy)
        self._controller.changed.connect(self._keep_soon)
        self._controller.changed.connect(self._withdraw_offer)
        self._controller.leaving.connect(self._leave)
        self._controller.replaced.connect(self._keeper.note_replaced)

    def commands(self, menu_button: QWidget) -> list[Command]:
        command = partial(Command, Group.FILE)
        return [
            *self.opening_commands(menu_button),
            command("Save the game…", ("Ctrl+S",), self._ask_to_save, self._controller.is_open),
            command("Export the rounds as CSV…", (), self._ask_to_export, self._controller.is_open),
        ]

    def opening_commands(self, menu_button: QWidget) -> list[Command]:
        """The recent games drop down from `menu_button`."""
        command = partial(Command, Group.FILE)
        return [
            command("Open a game…", ("Ctrl+O",), self._ask_to_open),
            command("Recent games…", ("Ctrl+Shift+O",), partial(self._show_recent, menu_button)),
        ]

    def open(self, path: Path) -> None:
        """An InputError leaves the open game as it is."""
        saved = read_game(path)
        if path.parent.resolve() != self.folder.resolve():
            self._note_recent(path)
        else:
            self._keeper.adopt(saved.game, path)
        self._show(saved)

    def offer_last_game(self) -> None:
        for path in kept_games(self.folder, 1):
            with suppress(InputError):
                text = f"Your last game is kept: {describe_game(path)}."
                self._offer = Notice(text, "Bring it back", partial(self._reopen, path), seconds=30)
                tell(self._screen, self._offer)

    @property
    def holds_work(self) -> bool:
        return self._keeper.holds_work(self._controller.saved().game)

    def keep(self, *, wait: bool = True) -> bool:
        """Whether the game is now safe, or has nothing in it to keep."""
        self._timer.stop()
        self._kept_at = time.monotonic()
        try:
            self._keeper.keep(self._controller.saved(), wait=wait)
        except InputError as error:
            if not self._complaint:
                text = f"This game would not survive a crash. {error}"
                self._complaint = Notice(text, stays=True)
                tell(self._screen, self._complaint)
            return False
        if self._complaint:
            clear_notice(self._screen, self._complaint)
            self._complaint = None
        return True

    def close(self) -> None:
        self.keep()
        self._keeper.close()

    def _withdraw_offer(self) -> None:
        """Playing on is an answer. The game is still under Recent games."""
        if self._offer and self._controller.snapshot.round:
            clear_notice(self._screen, self._offer)
            self._offer = None

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep_unless_busy(self) -> None:
        """Waiting for the disk would cost a playing game its frames."""
        recently = time.monotonic() - self._kept_at < _KEEP_WHILE_PLAYING_SECONDS
        if self._keeper.busy or (self._controller.busy and recently):
            self._timer.start()
        else:
            self.keep(wait=False)

    def _leave(self, for_good: bool) -> None:
        saved = self._controller.saved()
        safe = False
        with suppress(InputError):
            self._keeper.leave(saved)
            safe = True
        # Going on to the next opponent or warm-up is no mishap to take back.
        if for_good and is_persons_work(saved.game) and not is_arcade_game(saved.game):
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
        saved = self._controller.saved()
        name = file_name(saved.game.setup.title or "game", SUFFIX[1:])
        content = partial(game_bytes, saved)
        ask_to_save(self._screen, "Save the game", name, content, self._note_recent)

    def _ask_to_export(self) -> None:
        self._controller.pause()
        game = self._controller.saved().game
        ask_to_save(self._screen, "Export the rounds", "rounds.csv", lambda: csv_bytes(_rows(game)))

    def _show_recent(self, menu_button: QWidget) -> None:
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
        commands.append(Command(Group.NONE, "All kept games…", (), browse, self.folder.is_dir))
        show_menu(menu_button, commands)


def _rows(game: Game) -> Rows:
    """Every played round of every player. An unreported payout leaves its cells empty."""
    rows: Rows = [("player", "round", "machine", "name", "paid", "won", "regret")]
    names, played = game.deck.names, game.played
    told = np.where(np.arange(played) < reported_after(game, played), 1, np.nan)
    for player, standing in zip(game.players, standings(game, played), strict=True):
        won, regret = (
            curve[1 : played + 1].round(10) for curve in (player.winnings, player.regret)
        )
        arrays = player.choices[:played], player.rewards[:played] * told, won * told, regret
        columns = (array.tolist() for array in arrays)
        rows += [
            (standing.label, number, machine + 1, names[machine], *figures)
            for number, (machine, *figures) in enumerate(zip(*columns, strict=True), start=1)
        ]
    return rows
