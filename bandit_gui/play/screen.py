"""The Play screen: Practice, Watch and Duel."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.play.duel import duel_result
from bandit_engine.play.game import Game
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import Policy
from bandit_engine.setups import Mode, Setup
from bandit_gui.game.commands import game_commands
from bandit_gui.game.controller import NO_TOOL, Controller
from bandit_gui.game.floor import Floor
from bandit_gui.game.regret_panel import RegretPanel
from bandit_gui.game.scoreboard import Scoreboard
from bandit_gui.game.transport import Transport
from bandit_gui.game.why_panel import WhyPanel
from bandit_gui.play.duel_result import DuelResultPanel
from bandit_gui.play.game_files import GameFiles
from bandit_gui.play.new_game import MODE_TITLES, NewGameDialog
from bandit_gui.play.own_agents import OwnAgents
from bandit_gui.services.background import Background
from bandit_gui.services.panels import PanelId
from bandit_gui.services.screen import GUTTER, Screen
from bandit_gui.services.settings import Settings
from bandit_gui.teach.inside import InsidePanel
from bandit_gui.teach.predict import PredictPanel
from bandit_gui.teach.proof_view import ProofPanel
from bandit_gui.teach.review import ReviewPanel
from bandit_gui.teach.what_if import ask_what_if
from bandit_gui.widgets.canvas import RIGHT
from bandit_gui.widgets.commands import Command, Group, bind_keys, show_menu
from bandit_gui.widgets.controls import Button, FittedLabel, Segments, Switch, boxed, column, row
from bandit_gui.widgets.dialogs import ask
from bandit_gui.widgets.notice import tell

_RESULT, _REVIEW, _REPLAY = range(3)
_PANEL_TITLES = {
    PanelId.WHY: "Why this machine",
    PanelId.SCOREBOARD: "Scoreboard",
    PanelId.REGRET: "Regret chart",
    PanelId.TIMELINE: "Timeline",
}


class PlayScreen(Screen):
    panel_titles = _PANEL_TITLES
    notice_spot = (0.33, 138)

    def __init__(self, game: Game, background: Background, settings: Settings) -> None:
        super().__init__()
        self.controller = controller = Controller(self, game)
        self._settings = settings
        # A look at another mode loses nothing: the game left behind waits here.
        self._parked: dict[Mode, Game] = {}
        self._hidden_panels: tuple[str, ...] = ()
        self._build_toolbar()
        self.own_agents = OwnAgents(self, controller, background)
        self.files = GameFiles(self, settings)
        self.floor = Floor(controller)
        self.transport = Transport(controller)
        self.why = WhyPanel(controller)
        self.scoreboard = Scoreboard(controller, self.own_agents.add)
        self.regret = RegretPanel(controller)
        self.result = DuelResultPanel(background)
        self.review = ReviewPanel(controller, background)
        self.inside = InsidePanel(controller)
        self.predict = PredictPanel(controller)
        self.proof = ProofPanel(controller)
        self.pages = Segments(["Result", "Review", "Replay"])
        self.pages.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._lay_out()

        self.commands = [
            *self._own_commands(),
            *self.files.commands,
            *game_commands(controller, remote=True),
        ]
        bind_keys(self, self.commands)
        self.pages.chosen.connect(self._show_page)
        controller.noticed.connect(partial(tell, self))
        controller.opened.connect(self._show_opened)
        controller.changed.connect(self._show_snapshot)
        controller.duel_ended.connect(self._show_result)
        controller.open(game)

    def pause(self) -> None:
        self.controller.playback.stop()

    def hide_panels(self, hidden: tuple[str, ...]) -> None:
        self._hidden_panels = hidden
        self._show_panels()

    def take_policy(self, policy: Policy, *, in_front: bool) -> None:
        game = self.controller.game
        seated = any(agent.label == policy.label for agent in game.setup.agents)
        if in_front or (seated and not game.hidden):
            self.own_agents.add(policy)

    def before_closing(self, close: Callable[[], object]) -> None:
        """Call `close`, at once or after asking."""
        game = self.controller.game
        if not self.files.keep() and self.files.holds_work:
            ask(self, "This game could not be kept on the disk. Quit and lose it?", "Quit", close)
        elif game.hidden and game.round:
            ask(
                self,
                "Quit in the middle of this duel? The next launch offers it back.",
                "Quit",
                close,
            )
        else:
            close()

    def start(self, setup: Setup) -> None:
        self._leave_duel(lambda: self.own_agents.prepare(setup, self.open))

    def open(
        self, game: Game, round_number: int = 0, followed: int = 0, *, reveal: bool = False
    ) -> None:
        def begin() -> None:
            controller = self.controller
            self._parked.clear()
            if game.setup.mode is Mode.DUEL:  # It is short, and its result needs all of it.
                game.seek(game.last_round)
            controller.open(game)
            if not game.hidden:
                if game.setup.mode is Mode.DUEL and not game.edited:
                    controller.end_duel()
                controller.followed = followed
                controller.reveal |= reveal
                controller.seek(round_number)

        self._leave_duel(begin)

    def ask_for_new_game(self) -> None:
        self.pause()
        game = self.controller.game
        setup = game.setup
        current = None if game.hidden else setup
        NewGameDialog(self, setup.mode, setup.agents, current, self.start, self._settings).open()

    def _build_toolbar(self) -> None:
        self.modes = Segments(MODE_TITLES)
        self.modes.chosen.connect(lambda index: self._choose_mode(list(Mode)[index]))
        self.about = FittedLabel(12, ink="muted")
        self.about.setAlignment(RIGHT)
        self.reveal = Switch("Reveal truth")
        self.reveal.clicked.connect(self.controller.set_reveal)
        self.new_game = Button("New game…", self.ask_for_new_game)
        self.teach = Button("Teach  ▾", self._show_teaching_menu)
        self.toolbar.setLayout(row(self.modes, self.about, self.reveal, self.teach, self.new_game))

    def _lay_out(self) -> None:
        self.why.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        tools = self.inside, self.predict, self.proof
        live = column(self.why, *tools, self.scoreboard, self.regret, spacing=GUTTER)
        for growing in (*tools, self.regret):
            live.setStretchFactor(growing, 1)
        self._live = boxed(live)
        live.addStretch(0)
        self._stage = column(self.floor, self.transport, spacing=GUTTER)
        self._stage.setStretch(0, 9)
        self._side = boxed(column(self.pages, self.result, self.review, self._live, spacing=GUTTER))
        layout = row(boxed(self._stage), self._side, spacing=GUTTER, margins=[GUTTER] * 4)
        layout.setStretch(0, 66)
        layout.setStretch(1, 34)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def _own_commands(self) -> list[Command]:
        controller = self.controller

        def is_open() -> bool:
            return not controller.game.hidden

        return [
            Command(Group.GAME, "New game…", ("Ctrl+N",), self.ask_for_new_game),
            Command(
                Group.GAME,
                "Reveal truth",
                ("T",),
                self.reveal.click,
                is_open,
                self.reveal.isChecked,
            ),
            *(
                Command(Group.TEACH, panel.name, (key,), panel.toggle, is_open, panel.isVisible)
                for panel, key in ((self.inside, "I"), (self.predict, "P"), (self.proof, "B"))
            ),
            Command(
                Group.TEACH, "What if…", ("W",), partial(ask_what_if, self, controller), is_open
            ),
            Command(
                Group.GAME,
                "Add an agent…",
                ("A",),
                self.scoreboard.ask_for_agent,
                self.scoreboard.can_add,
            ),
            Command(
                Group.GAME, "Resign the duel…", (), self.why.resign.click, lambda: not is_open()
            ),
            Command(Group.GAME, "Follow the next player", ("F",), controller.follow_next, is_open),
            Command(
                Group.ROUNDS, "Go to a round…", ("Ctrl+G",), self.transport.ask_for_round, is_open
            ),
        ]

    def _show_teaching_menu(self) -> None:
        show_menu(
            self.teach, [command for command in self.commands if command.group is Group.TEACH]
        )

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
        if parked:
            self._open_in_mode(game, parked)
        else:
            self.own_agents.prepare(game.setup.in_mode(mode), partial(self._open_in_mode, game))

    def _open_in_mode(self, left: Game, game: Game) -> None:
        self.controller.open(game, parking=left.setup.mode is not Mode.DUEL)

    def _leave_duel(self, then: Callable[[], object]) -> None:
        def resign_and_leave() -> None:
            self.controller.game.resign()
            self.controller.publish()
            then()

        if self.controller.game.hidden:
            ask(self, "Leaving this duel resigns it. Leave?", "Resign and leave", resign_and_leave)
        else:
            then()

    def _show_opened(self) -> None:
        self.result.stop()
        self.review.stop()
        self.pages.hide()
        self._show_page(_REPLAY)

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        book, tool = snapshot.open_book, self.controller.tool
        title = book and (book.title or f"{len(snapshot.names)} machines")
        about = f"{title} · seed {book.seed}" if book else "Hidden machines"
        self.about.setText("Edited · " * snapshot.edited + about)
        self.modes.select(list(Mode).index(snapshot.mode))
        self.reveal.setChecked(snapshot.truth is not None)
        self.reveal.setEnabled(not snapshot.hidden and not tool.shows_truth)
        self.teach.setEnabled(not snapshot.hidden)
        looking_back = self.pages.index == _RESULT and (
            snapshot.round < snapshot.last_round or snapshot.edited
        )
        if looking_back or tool is not NO_TOOL:
            self.pages.select(_REPLAY)
        self._show_panels()

    def _show_result(self) -> None:
        self.result.show_result(duel_result(self.controller.game), self.controller.snapshot.payout)
        self.review.begin()
        self.pages.show()
        self._show_page(_RESULT)

    def _show_page(self, index: int) -> None:
        self.pages.select(index)
        self._show_panels()

    def _show_panels(self) -> None:
        page, hidden = self.pages.index, self._hidden_panels
        plain = self.controller.tool is NO_TOOL
        shown = {
            self.why: plain and PanelId.WHY not in hidden,
            self.scoreboard: PanelId.SCOREBOARD not in hidden,
            self.regret: plain and PanelId.REGRET not in hidden,
        }
        for widget, visible in shown.items():
            widget.setVisible(visible)
        for index, each in enumerate((self.result, self.review, self._live)):
            each.setVisible(index == page)
        self._side.setVisible(any(shown.values()) or not plain or not self.pages.isHidden())
        self.transport.timeline.setVisible(PanelId.TIMELINE not in hidden)
        self._stage.setStretch(1, 0 if PanelId.TIMELINE in hidden else 2)
