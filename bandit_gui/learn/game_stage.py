"""A live game beside a lesson's text."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QAbstractButton

from bandit_engine.base.wording import counted
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.games import catch_up, dealt_again, opening_game, with_posterior
from bandit_engine.lessons.lesson import GameScene, Part, Step
from bandit_engine.lessons.states import GameState
from bandit_engine.play.game import Game, new_game
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.rounds.players import Player
from bandit_gui.game.controller import Controller
from bandit_gui.game.panel import Panel
from bandit_gui.game.playback import SPEEDS
from bandit_gui.game.regret_panel import RegretPanel
from bandit_gui.game.scoreboard import Scoreboard
from bandit_gui.game.tool import Tool
from bandit_gui.game.view import GameView
from bandit_gui.game.why_panel import WhyPanel
from bandit_gui.learn.regret_stack import RegretStack
from bandit_gui.learn.stage import Resume, Stage, switch_on, switched_on, tell_soon
from bandit_gui.services.background import Background
from bandit_gui.teach.inside import Inside, InsidePanel
from bandit_gui.teach.panel import ToolPanel
from bandit_gui.teach.predict import Predict, PredictPanel
from bandit_gui.teach.proof_view import ProofPanel
from bandit_gui.teach.what_if import ask_what_if
from bandit_gui.widgets.commands import Command, Group, bind_keys
from bandit_gui.widgets.controls import Button, FittedLabel, row
from bandit_gui.widgets.notice import Notice


class _MeansPanel(RegretPanel):
    def fit_lesson(self) -> None:
        super().fit_lesson()
        with QSignalBlocker(self.means):
            self.means.setChecked(True)


# From the top of the column down.
_PANELS: dict[Part, type[Panel]] = {
    Part.WHY: WhyPanel,
    Part.INSIDE: InsidePanel,
    Part.PREDICT: PredictPanel,
    Part.PROOF: ProofPanel,
    Part.SCORES: Scoreboard,
    Part.STACK: RegretStack,
    Part.MEANS: _MeansPanel,
    Part.REGRET: RegretPanel,
}
_SECONDS_TO_WATCH = 15


class Posterior(Tool):
    def view(self, snapshot: Snapshot, player: Player) -> Snapshot:
        return snapshot if snapshot.followed_standing.policy else with_posterior(snapshot)


def _pulls_made(game: Game) -> tuple[Player | None, int]:
    """It differs after any pull by the student, or any edit of one."""
    return game.person, game.last_round


class GameStage(Stage):
    """A game that the student plays carries on from step to step. Any other is one step's own."""

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self._game = new_game([0, 1], ["ucb"], seed=0)
        self.controller = Controller(self, self._game)
        self._options: Mapping[str, QAbstractButton] = {}
        self.caption = FittedLabel(14, bold=True)
        ask = partial(ask_what_if, self, self.controller)
        self.what_if = Button("What if…", ask, "primary")
        self.restart = Button("Start again", self._start_again, "quiet")
        heading = row(self.caption, self.what_if, self.restart)
        self.view = GameView(self.controller, [*_PANELS.values()], heading=heading, in_lesson=True)
        self.setLayout(row(self.view))
        what_if = Command(Group.GAME, "What if…", ("W",), ask, self.what_if.isVisible)
        self.commands = [what_if, *self.view.commands()]
        bind_keys(self, self.commands)
        self.controller.changed.connect(self._show_snapshot)
        self.controller.paused.connect(self.changed)

    def show_step(self, step: Step) -> None:
        assert isinstance(step.scene, GameScene)
        self._step, self._scene = step, step.scene
        carried = self.games.get(step.scene.name)
        self._begin(carried or opening_game(step.scene), carried=carried is not None)
        self._kept = self._play_so_far

    def bookmark(self) -> Resume:
        controller, game, step, scene = self.controller, self._game, self._step, self._scene
        if _pulls_made(game) != self._pulls_at_opening:
            self.games[scene.name] = game
        carried = _pulls_made(self.games.get(scene.name, game))
        go_back, on = controller.bookmark(), switched_on(self._options)
        speed_index = controller.pace.speed_index

        def resume() -> None:
            self._step, self._scene = step, scene
            latest = self.games.get(scene.name, game)
            if _pulls_made(latest) == carried:
                self._open(game)
                go_back()
            else:  # The student has played on in another step.
                self._begin(latest, carried=True)
            switch_on(self._options, on)
            controller.set_speed(speed_index)
            self._kept = self._play_so_far

        return resume

    def figures(self) -> Figures:
        controller, player = self.controller, min(self._step.follow, len(self._game.players) - 1)
        state = GameState(self._game, switched_on(self._options), player=player)
        if controller.snapshot.followed.player == player:
            state = replace(state, proof=controller.snapshot.followed.proof)
            if isinstance(tool := controller.tool, Predict):
                state = replace(state, tally=tool.tally, question=tool.question, streak=tool.streak)
        return Figures(self._scene, state)

    def go_to_round(self, round_number: int) -> None:
        self.controller.seek(round_number)
        self._kept = self._play_so_far

    def take_game_to_keep(self, *, even_if_moving: bool) -> tuple[Game, int] | None:
        moving = self.controller.busy and not self._game.person
        if self._kept == self._play_so_far or (moving and not even_if_moving):
            return None
        self._kept = self._play_so_far
        return self._game, self.controller.destination

    def pause(self) -> None:
        self.controller.pause()

    @property
    def _play_so_far(self) -> object:
        return _pulls_made(self._game) if self._game.person else self.controller.destination

    def _begin(self, game: Game, *, carried: bool = False) -> None:
        step, controller = self._step, self.controller
        if game.person:
            self.games[self._scene.name] = game
            game = self._caught_up(game, game.person)
        self._open(game)
        if not carried and not game.hidden and step.round != game.round:
            controller.seek(step.round)
        if isinstance(controller.tool, Inside) and (step.round or step.phase is not Phase.UPDATE):
            controller.tool.phase = step.phase
            if not controller.busy:
                controller.publish()

    def _caught_up(self, game: Game, person: Player) -> Game:
        """Skipped pulls are made in a copy, so a look ahead leaves the task for them undone."""
        if person.length < self._step.round:
            game = copy.copy(game)
            game.players = (person.branch(person.length), *game.players[1:])
        if made := catch_up(game, self._step.round):
            text = f"This step starts further on, so the app made {counted(made, 'pull')} for you."
            tell_soon(self, Notice(text))
        return game

    def _open(self, game: Game) -> None:
        step, controller, view = self._step, self.controller, self.view
        self._game, self._pulls_at_opening = game, _pulls_made(game)
        kinds = [kind for part, kind in _PANELS.items() if part in step.show]
        view.show_panels(kinds, side_percent=47 if ProofPanel in kinds else 39)
        view.show_timeline(Part.TIMELINE in step.show)
        if RegretPanel in kinds and not self._options:
            self._options = view.panel(RegretPanel).options
            for option in self._options.values():
                option.toggled.connect(self.changed)
        self.what_if.setVisible(Part.WHAT_IF in step.show)
        self.restart.setVisible(not (game.setup.mode.has_person and step.round))
        controller.open(game, reveal=bool({Part.TRUTH, Part.STACK, Part.MEANS} & step.show))
        switch_on(self._options, step.options)
        if step.follow and not game.hidden:
            controller.follow(step.follow)
        for panel in map(view.panel, kinds):
            if isinstance(panel, ToolPanel) and not game.hidden:
                panel.toggle()
        if Part.POSTERIOR in step.show:
            controller.use(Posterior())
        pace = 1 if controller.tool.steps_within_rounds else game.setup.rounds / _SECONDS_TO_WATCH
        controller.set_speed(sum(speed < pace for speed in SPEEDS))

    def _start_again(self) -> None:
        self._begin(dealt_again(self._game, self._scene))

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        standing = snapshot.followed_standing
        total = snapshot.setting.words.winnings.lower()
        parts = [standing.label, f"{total} {snapshot.payout.amount(standing.winnings, 1)}"]
        if Part.TIMELINE not in self._step.show:
            parts.insert(1, f"{snapshot.round:,} of {snapshot.rounds:,} pulls")
        if snapshot.edited:
            parts.append("edited")
        self.caption.setText(" · ".join(parts))
        self.changed.emit()
