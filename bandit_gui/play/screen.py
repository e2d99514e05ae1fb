"""The Play screen: Practice, Watch and Duel."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.duel import duel_result
from bandit_engine.game import Game
from bandit_engine.setups import Mode, Setup
from bandit_engine.snapshots import Snapshot
from bandit_gui.background import Background
from bandit_gui.commands import Command, bind_keys
from bandit_gui.play.controller import Controller
from bandit_gui.play.duel_result import DuelResultPanel
from bandit_gui.play.floor import Floor
from bandit_gui.play.new_game import MODE_TITLES, NewGameDialog
from bandit_gui.play.play_commands import game_commands
from bandit_gui.play.regret_panel import RegretPanel
from bandit_gui.play.scoreboard import Scoreboard
from bandit_gui.play.transport import Transport
from bandit_gui.play.why_panel import WhyPanel
from bandit_gui.screen import GUTTER, Screen
from bandit_gui.widgets.canvas import RIGHT
from bandit_gui.widgets.controls import Button, FittedLabel, Segments, Switch, boxed, column, row
from bandit_gui.widgets.dialogs import ask
from bandit_gui.widgets.notice import tell


class PlayScreen(Screen):
    def __init__(self, game: Game, background: Background) -> None:
        super().__init__()
        self.controller = controller = Controller(self, game)
        # A look at another mode loses nothing: the game left behind waits here.
        self._parked: dict[Mode, Game] = {}
        self._build_toolbar()
        self.floor = Floor(controller)
        self.transport = Transport(controller)
        self.why = WhyPanel(controller)
        self.scoreboard = Scoreboard(controller)
        self.regret = RegretPanel(controller)
        self.result = DuelResultPanel(background)
        self.pages = Segments(["Result", "Replay"])
        self.pages.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._lay_out()

        self.commands = [*self._own_commands(), *game_commands(controller)]
        bind_keys(self, self.commands)
        self.pages.chosen.connect(self._show_page)
        controller.noticed.connect(partial(tell, self))
        controller.opened.connect(self._show_opened)
        controller.changed.connect(self._show_snapshot)
        controller.duel_ended.connect(self._show_result)
        controller.open(game)

    def pause(self) -> None:
        self.controller.playback.stop()

    def before_closing(self, close: Callable[[], object]) -> None:
        if self.controller.game.round:
            self._leave_duel(close)
        else:
            close()

    def start(self, setup: Setup) -> None:
        self.open(Game(setup))

    def open(self, game: Game, round_number: int = 0) -> None:
        def begin() -> None:
            self._parked.clear()
            self.controller.open(game)
            if round_number:
                self.controller.seek(round_number)

        self._leave_duel(begin)

    def ask_for_new_game(self) -> None:
        self.pause()
        game = self.controller.game
        setup = game.setup
        NewGameDialog(
            self, setup.mode, setup.agents, None if game.hidden else setup, self.start
        ).open()

    def _build_toolbar(self) -> None:
        self.modes = Segments(MODE_TITLES)
        self.modes.chosen.connect(lambda index: self._choose_mode(list(Mode)[index]))
        self.about = FittedLabel(12, ink="muted")
        self.about.setAlignment(RIGHT)
        self.reveal = Switch("Reveal truth")
        self.reveal.clicked.connect(self.controller.set_reveal)
        self.new_game = Button("New game…", self.ask_for_new_game)
        self.toolbar.setLayout(row(self.modes, self.about, self.reveal, self.new_game, spacing=10))

    def _lay_out(self) -> None:
        self.why.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        live = column(self.why, self.scoreboard, self.regret, spacing=GUTTER)
        live.setStretch(2, 1)
        self._live = boxed(live)
        floor = column(self.floor, self.transport, spacing=GUTTER)
        floor.setStretch(0, 9)
        floor.setStretch(1, 2)
        stage = boxed(floor)
        side = boxed(column(self.pages, self._live, self.result, spacing=GUTTER))
        layout = row(stage, side, spacing=GUTTER, margins=[GUTTER] * 4)
        layout.setStretch(0, 66)
        layout.setStretch(1, 34)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def _own_commands(self) -> list[Command]:
        controller = self.controller

        def is_open() -> bool:
            return not controller.game.hidden

        return [
            Command("Game", "New game…", ("Ctrl+N",), self.ask_for_new_game),
            Command(
                "Game", "Reveal truth", ("T",), self.reveal.click, is_open, self.reveal.isChecked
            ),
            Command("Game", "Follow the next player", ("F",), controller.follow_next, is_open),
            Command("Rounds", "Go to a round…", ("Ctrl+G",), self.transport.ask_for_round, is_open),
        ]

    def _choose_mode(self, mode: Mode) -> None:
        game = self.controller.game
        self.modes.select(list(Mode).index(game.setup.mode))
        # Choosing Duel again after one has ended is a rematch.
        if mode is not game.setup.mode or (mode is Mode.DUEL and not game.hidden):
            self._leave_duel(partial(self._enter_mode, mode))

    def _enter_mode(self, mode: Mode) -> None:
        game = self.controller.game
        self._parked[game.setup.mode] = game
        parked = None if mode is Mode.DUEL else self._parked.get(mode)
        self.controller.open(parked or Game(game.setup.in_mode(mode)))

    def _leave_duel(self, then: Callable[[], object]) -> None:
        def resign_and_leave() -> None:
            self.controller.game.resign()
            then()

        if self.controller.game.hidden:
            ask(self, "Leaving this duel resigns it. Leave?", "Resign and leave", resign_and_leave)
        else:
            then()

    def _show_opened(self) -> None:
        self.result.stop()
        self.pages.hide()
        self._show_page(1)

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        book = snapshot.open_book
        title = book and (book.title or f"{len(snapshot.names)} machines")
        self.about.setText(f"{title} · seed {book.seed}" if book else "Hidden machines")
        self.modes.select(list(Mode).index(snapshot.mode))
        self.reveal.setChecked(snapshot.truth is not None)
        self.reveal.setEnabled(not snapshot.hidden)
        if snapshot.round < snapshot.last_round:
            self._show_page(1)

    def _show_result(self) -> None:
        self.result.show_result(duel_result(self.controller.game), self.controller.snapshot.payout)
        self.pages.show()
        self._show_page(0)

    def _show_page(self, index: int) -> None:
        self.pages.select(index)
        self.result.setVisible(index == 0)
        self._live.setVisible(index == 1)
