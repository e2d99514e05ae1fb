"""The Play screen: Practice, Watch and Duel."""

from functools import cached_property, partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.play.game_record import GameRecord
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import Policy
from bandit_engine.setups import Mode, Setup
from bandit_gui.exercises.dialog import ExerciseDialog
from bandit_gui.game.controller import NO_TOOL
from bandit_gui.game.house.rig_panel import RigPanel
from bandit_gui.game.regret_panel import RegretPanel
from bandit_gui.game.scoreboard import Scoreboard
from bandit_gui.game.view import GameView
from bandit_gui.game.why_panel import WhyPanel
from bandit_gui.play.coaching import GameCoach
from bandit_gui.play.controller import PlayController
from bandit_gui.play.duel_result import DuelResultPanel
from bandit_gui.play.gif_dialog import GifDialog, can_make_gif
from bandit_gui.play.gif_page import gif_switches
from bandit_gui.play.house_offers import HouseOffers
from bandit_gui.play.mean_mover import MeanMover
from bandit_gui.play.new_game import MODE_TITLES, NewGameDialog
from bandit_gui.plots.figure_style import KeptStyle
from bandit_gui.services.background import Background
from bandit_gui.services.panels import PanelId
from bandit_gui.services.preferences import Preferences
from bandit_gui.services.screen import GUTTER, Screen
from bandit_gui.teach.inside import InsidePanel
from bandit_gui.teach.panel import ToolPanel
from bandit_gui.teach.predict import PredictPanel
from bandit_gui.teach.proof_view import ProofPanel
from bandit_gui.teach.review import ReviewPanel
from bandit_gui.teach.what_if import ask_what_if
from bandit_gui.widgets.buttons import Button, SegmentedControl, Switch
from bandit_gui.widgets.canvas import RIGHT
from bandit_gui.widgets.commands import Command, Group, bind_keys, show_menu
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.layouts import boxed, column, row
from bandit_gui.widgets.look import legible, look, scaled
from bandit_gui.widgets.reflow import Wrapping

_RESULT, _REGRET, _REVIEW, _REPLAY = range(4)
_ROOMY_EMS = 63
_PANEL_TITLES = {
    PanelId.WHY: "Why this machine",
    PanelId.SCOREBOARD: "Scoreboard",
    PanelId.REGRET: "Regret chart",
    PanelId.TIMELINE: "Timeline",
}
_HIDEABLE = {PanelId.WHY: WhyPanel, PanelId.SCOREBOARD: Scoreboard, PanelId.REGRET: RegretPanel}
_TOOL_KEYS: dict[type[ToolPanel[Any]], str] = {InsidePanel: "I", PredictPanel: "P", ProofPanel: "B"}
_PANELS = (RigPanel, WhyPanel, InsidePanel, PredictPanel, ProofPanel, Scoreboard, RegretPanel)


class PlayScreen(Screen):
    """The Play tab with all its controls: a GameView, a toolbar, and a duel's result pages."""

    panel_titles = _PANEL_TITLES

    def __init__(self, first: GameRecord, background: Background, settings: Preferences) -> None:
        super().__init__()
        self.controller = controller = PlayController(self, first, background, settings)
        self._settings, self._background = settings, background
        self._hidden_panels: tuple[str, ...] = ()
        self._build_toolbar()
        KeptStyle(self, settings.home)
        self.own_agents, self.files = controller.own_agents, controller.files
        self.pages = SegmentedControl(["Result", "Regret", "Review", "Replay"])
        self.pages.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.coach = GameCoach(controller)
        self.result = DuelResultPanel(background, GameCoach(controller))
        self.rematch = Button("Rematch", partial(self._choose_mode, Mode.DUEL), tip="Key: R")
        self.result.offers.addWidget(self.rematch)
        self._result_is_due = self._has_result = False
        self._review_page = boxed(column())
        self.view = view = GameView(
            controller, _PANELS, pages=(self.pages, self.result, self._review_page, self.coach)
        )
        self.machines_panel, self.play_controls = view.machines_panel, view.play_controls
        self.why, self.scoreboard = view.panel(WhyPanel), view.panel(Scoreboard)
        self.regret, self.rig = view.panel(RegretPanel), view.panel(RigPanel)
        self.house_offers = HouseOffers(controller, self.rig, self.start)
        self.machines_panel.add_offer(self.house_offers.swap)
        self.setLayout(row(view, margins=[GUTTER] * 4))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        gif = Command(
            Group.FILE,
            "Export as an animated GIF…",
            (),
            self._ask_for_gif,
            partial(can_make_gif, controller),
            section=1,
        )
        files = [*self.files.commands(self.new_game), gif]
        self.commands = self._own_commands() + files + view.commands()
        self.commands += MeanMover(self.machines_panel, controller).commands()
        bind_keys(self, self.commands)
        self.scoreboard.agent_picked.connect(self.own_agents.add)
        self.machines_panel.guess_bar.offers_again = True
        self.machines_panel.guess_bar.again.clicked.connect(controller.play_again)
        self.pages.chosen.connect(self._show_page)
        self.result.resized.connect(self._show_result_parts)
        controller.opened.connect(self._show_opened)
        controller.changed.connect(self._show_snapshot)
        controller.duel_ended.connect(self._show_result)
        controller.show_first_game()

    # These four are built on first use, since each widget slows the launch and every new look.

    @property
    def inside(self) -> InsidePanel:
        return self.view.panel(InsidePanel)

    @property
    def predict(self) -> PredictPanel:
        return self.view.panel(PredictPanel)

    @property
    def proof(self) -> ProofPanel:
        return self.view.panel(ProofPanel)

    @cached_property
    def review(self) -> ReviewPanel:
        review, page = ReviewPanel(self.controller, self._background), self._review_page.layout()
        assert page is not None
        page.addWidget(review)
        self.controller.opened.connect(review.stop)
        return review

    def shows_scene(self) -> bool:
        return True

    def pause(self) -> None:
        self.controller.pause()

    def hide_panels(self, hidden: tuple[str, ...]) -> None:
        self._hidden_panels = hidden
        self._show_panels()

    def take_policy(self, policy: Policy, *, in_front: bool) -> None:
        playing = self.own_agents.has_place_for(policy)
        if in_front or (playing and self.controller.can_inspect()):
            self.own_agents.add(policy, quietly=not in_front)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_toolbar()

    def _fit_toolbar(self) -> None:
        roomy = self.width() >= scaled(_ROOMY_EMS * legible(12))
        # For those who pull. In a narrow window it would cost another line, and the menu has it.
        self.opponents.setVisible(roomy and self.controller.snapshot.mode.has_person)
        self.about.setVisible(roomy or not look().least_type)  # Large type leaves it one word.

    def showEvent(self, event: QShowEvent) -> None:
        if self._result_is_due:
            self._show_result()
            self._show_snapshot(self.controller.snapshot)

    def start(self, setup: Setup) -> None:
        self.controller.start(setup)

    def ask_for_new_game(self) -> None:
        self.pause()
        controller = self.controller
        mode, agents = controller.snapshot.mode, controller.agents_to_offer()
        NewGameDialog(
            self, mode, agents, controller.setup_to_offer, self.start, self._settings
        ).open()

    def _build_toolbar(self) -> None:
        self.modes = SegmentedControl(MODE_TITLES)
        self.modes.chosen.connect(lambda index: self._choose_mode(list(Mode)[index]))
        self.about = FittedLabel(12, ink="muted")
        self.about.setAlignment(RIGHT)
        self.reveal = Switch("Reveal truth")
        self.reveal.clicked.connect(self.controller.set_reveal)
        self.new_game = Button("New game…", self.ask_for_new_game)
        self.opponents = Button("Opponents")
        self.teach = Button("Teach  ▾", self._show_teaching_menu)
        self.toolbar.setLayout(
            Wrapping(self.modes, self.opponents, self.about, self.reveal, self.teach, self.new_game)
        )

    def _own_commands(self) -> list[Command]:
        controller, can_inspect = self.controller, self.controller.can_inspect
        game, teach = partial(Command, Group.GAME), partial(Command, Group.TEACH)
        within = partial(game, section=1)
        return [
            game("New game…", ("Ctrl+N",), self.ask_for_new_game),
            within("Reveal truth", ("T",), self.reveal.click, can_inspect, self.reveal.isChecked),
            *(self._tool_command(kind, key) for kind, key in _TOOL_KEYS.items()),
            teach("What if…", ("W",), self._ask_what_if, can_inspect),
            teach("Work out the next pull…", ("E",), self._ask_for_exercise, can_inspect),
            within(
                "Add an agent…",
                ("A",),
                self.scoreboard.ask_for_agent,
                self.scoreboard.add.isEnabled,
            ),
            game("Rematch", ("R",), self._play_again, self._has_finished_duel),
            game("Resign the duel…", (), self.why.resign.click, self._has_begun_duel),
            within("Follow the next player", ("F",), controller.follow_next, can_inspect),
            within("Go to a round…", ("Ctrl+G",), self.play_controls.ask_for_round, can_inspect),
        ]

    def _tool_command(self, kind: type[ToolPanel[Any]], key: str) -> Command:
        return Command(
            Group.TEACH,
            kind.name,
            (key,),
            lambda: self.view.panel(kind).toggle(),
            self.controller.can_inspect,
            partial(self._uses, kind),
        )

    def _uses(self, kind: type[ToolPanel[Any]]) -> bool:
        return isinstance(self.controller.tool, kind.tool_kind)

    def _ask_what_if(self) -> None:
        self.controller.prepare_edit(partial(ask_what_if, self, self.controller))

    def _ask_for_exercise(self) -> None:
        self.pause()
        ExerciseDialog(self, self.controller.snapshot).open()

    def _ask_for_gif(self) -> None:
        switches = gif_switches(self.machines_panel, self.regret)
        GifDialog(self, self.controller, switches).open()

    def _show_teaching_menu(self) -> None:
        show_menu(
            self.teach, [command for command in self.commands if command.group is Group.TEACH]
        )

    def _choose_mode(self, mode: Mode) -> None:
        self.controller.settle()
        snapshot = self.controller.snapshot
        self.modes.select(list(Mode).index(snapshot.mode))
        # Choosing Duel again after one has ended is a rematch.
        if mode is not snapshot.mode or (
            mode is Mode.DUEL and not snapshot.can_pull and not self.controller.awaits_guess
        ):
            self.controller.enter_mode(mode)

    def _play_again(self) -> None:
        (self.controller.play_again if self.controller.snapshot.naming else self.rematch.click)()

    def _has_finished_duel(self) -> bool:
        snapshot = self.controller.snapshot
        was_blind = snapshot.mode.has_person if snapshot.naming else snapshot.mode is Mode.DUEL
        return was_blind and not snapshot.hidden

    def _has_begun_duel(self) -> bool:
        return self.controller.can_resign and self.controller.snapshot.round > 0

    def _show_opened(self) -> None:
        self._result_is_due = self._has_result = False
        self.result.stop()
        self.pages.buttons[_REGRET].hide()
        self._show_page(_REPLAY)

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        tool = self.controller.tool
        self.about.setText(_about(snapshot))
        self.modes.select(list(Mode).index(snapshot.mode))
        self.reveal.setChecked(snapshot.truth is not None)
        self.reveal.setEnabled(not snapshot.hidden and not tool.shows_truth)
        self.teach.setEnabled(not snapshot.hidden)
        self._fit_toolbar()
        stays_at = snapshot.last_round, self.result.coach.linked_round
        looking_back = self.pages.index in (_RESULT, _REGRET) and snapshot.round not in stays_at
        if looking_back or tool is not NO_TOOL:
            self.pages.select(_REPLAY)
        self._show_panels()

    def _show_result(self) -> None:
        """Show the duel's result. It takes work, so it waits until the screen is visible."""
        self._result_is_due = not self.isVisible()
        if self._result_is_due:
            return
        snapshot = self.controller.snapshot
        self.result.show_result(self.controller.duel_result(), snapshot.payout)
        self.result.coach.judge()
        self.rematch.setText("Run it again" if snapshot.setting.words.sober else "Rematch")
        self.pages.buttons[_REGRET].setText("Wins" if snapshot.guesses else "Regret")
        self.review.begin()
        self._has_result = True
        self._show_page(_RESULT)

    def _show_page(self, index: int) -> None:
        self.pages.select(index)
        self._show_panels()

    def _offer_pages(self) -> None:
        """A finished Practice game that can be graded has a duel's pages, but for the result."""
        snapshot = self.controller.snapshot
        self.pages.buttons[_RESULT].setVisible(snapshot.mode is Mode.DUEL)
        offered = self._has_result and not snapshot.edited  # The result is of the game as played.
        if snapshot.mode is Mode.PRACTICE:
            offered = snapshot.last_round == snapshot.rounds and not self.controller.why_no_review()
        self.pages.setVisible(offered)
        if not offered:
            self.pages.select(_REPLAY)

    def _show_panels(self) -> None:
        self._offer_pages()
        page, hidden = self.pages.index, self._hidden_panels
        panels = {kind for panel_id, kind in _HIDEABLE.items() if panel_id not in hidden}
        if self.controller.tool is not NO_TOOL:
            # Predict's few words would leave the column half empty.
            alone = self._uses(PredictPanel) and Scoreboard not in panels
            panels &= {RegretPanel if alone else Scoreboard}
            panels |= {kind for kind in _TOOL_KEYS if self._uses(kind)}
        snapshot = self.controller.snapshot
        if snapshot.rigging:
            panels = {RigPanel} | (panels & {RegretPanel})
        finished = snapshot.mode is Mode.PRACTICE and snapshot.last_round == snapshot.rounds
        coached = (
            finished
            and not snapshot.naming
            and self.controller.tool is NO_TOOL
            and not snapshot.followed.player
        )
        if coached:
            self.coach.judge()
        self.coach.setVisible(coached and page == _REPLAY and not snapshot.is_adaptive)
        self._show_result_parts()
        if page == _REVIEW:
            self.review.show()
        self._review_page.setVisible(page == _REVIEW)
        self.view.show_panels(panels, side_percent=34, covered=page != _REPLAY)
        self.view.show_timeline(PanelId.TIMELINE not in hidden)

    def _show_result_parts(self) -> None:
        """The histogram lies under the verdict if there is room, and has a page if there is not."""
        if self.pages.index in (_RESULT, _REGRET):
            room = self.view.side_height - self.pages.sizeHint().height() - scaled(GUTTER)
            self.pages.buttons[_REGRET].setVisible(self.result.whole_height() > room)
        together = self.pages.buttons[_REGRET].isHidden()
        if together and self.pages.index == _REGRET:
            self.pages.select(_RESULT)
        page = self.pages.index
        self.result.show_parts(
            verdict=page == _RESULT, comparison=page == (_RESULT if together else _REGRET)
        )


def _about(snapshot: Snapshot) -> str:
    book = snapshot.open_book
    machine = snapshot.setting.words.machine
    if book is None:
        return f"Hidden {machine}s"
    count = f"{len(snapshot.names)} {machine}s"
    if snapshot.visit:
        count = f"{snapshot.setting.words.visitor.capitalize()}s, {count}"
    if snapshot.guesses:
        count = f"The {snapshot.guesses.guesser.name}"
    if snapshot.rigging:
        count = "Be the house"
    about = f"{book.title or count} · seed {book.seed}"
    return f"Edited · {about}" if snapshot.edited else about
