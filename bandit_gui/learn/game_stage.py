"""A live game, made of the Play screen's widgets."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from bandit_engine.lessons.figures import Figures, GameState
from bandit_engine.lessons.games import catch_up, dealt_again, with_posterior
from bandit_engine.lessons.lesson import GameScene, Part, Step
from bandit_engine.play.game import Game, new_game
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.rounds.players import Player
from bandit_gui.game.commands import game_commands
from bandit_gui.game.controller import Controller
from bandit_gui.game.floor import Floor
from bandit_gui.game.playback import SPEEDS
from bandit_gui.game.regret_panel import RegretPanel
from bandit_gui.game.scoreboard import Scoreboard, winnings_text
from bandit_gui.game.tool import Tool
from bandit_gui.game.transport import Transport
from bandit_gui.game.why_panel import WhyPanel
from bandit_gui.learn.regret_stack import RegretStack
from bandit_gui.learn.stage import Resume, Stage, switch_on, switched_on, tell_soon
from bandit_gui.services.background import Background
from bandit_gui.services.screen import GUTTER
from bandit_gui.teach.inside import InsidePanel
from bandit_gui.teach.panel import ToolPanel
from bandit_gui.teach.predict import Predict, PredictPanel
from bandit_gui.teach.proof_view import ProofPanel
from bandit_gui.teach.what_if import ask_what_if
from bandit_gui.widgets.commands import Command, Group, bind_keys
from bandit_gui.widgets.controls import STRETCH, Button, FittedLabel, boxed, column, row
from bandit_gui.widgets.notice import tell

# From the top of the column down.
_PANELS: dict[Part, Callable[[Controller], QWidget]] = {
    Part.WHY: WhyPanel,
    Part.INSIDE: InsidePanel,
    Part.PREDICT: PredictPanel,
    Part.PROOF: ProofPanel,
    Part.SCORES: Scoreboard,
    Part.STACK: RegretStack,
    Part.REGRET: RegretPanel,
}
_SECONDS_TO_WATCH = 15


class _StepController(Controller):
    """The step says whether the truth shows. The end of a duel does not give it away."""

    shows_truth = False

    def publish(self) -> None:
        self.reveal = self.shows_truth
        super().publish()


class _Posterior(Tool):
    def view(self, snapshot: Snapshot) -> Snapshot:
        return snapshot if snapshot.followed_standing.policy else with_posterior(snapshot)


def _pulls_made(game: Game) -> tuple[Player | None, int]:
    """It differs after any pull by the student, or any edit of one."""
    return game.person, game.last_round


class GameStage(Stage):
    """A game that the student plays carries on from step to step. Any other is one step's own."""

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self.controller = controller = _StepController(self, new_game([0, 1], ["ucb"], seed=0))
        self.panels: dict[Part, QWidget] = {}
        self._options: dict[str, QAbstractButton] = {}
        self.floor = Floor(controller)
        self.transport = Transport(controller)
        self.caption = FittedLabel(14, bold=True)
        self.what_if = Button("What if…", self._ask_what_if, "primary")
        self.restart = Button("Start again", self._start_again, "quiet")
        self.floor.body.insertLayout(0, row(self.caption, self.what_if, self.restart))
        self._column = column(spacing=GUTTER)
        self._side = boxed(self._column)
        self._above = row(self.floor, self._side, spacing=GUTTER)
        layout = column(self._above, self.transport, spacing=GUTTER)
        layout.setStretch(0, 9)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        self.commands = [
            Command(Group.GAME, "What if…", ("W",), self._ask_what_if, self.what_if.isVisible),
            *(
                replace(command, enabled=partial(self._allows, command))
                for command in game_commands(controller)
            ),
        ]
        bind_keys(self, self.commands)
        controller.noticed.connect(partial(tell, self))
        controller.changed.connect(self._show_snapshot)

    def show_step(self, step: Step) -> None:
        assert isinstance(step.scene, GameScene)
        self._step, self._scene = step, step.scene
        self._begin(self.games.get(step.scene.name) or Game(step.scene.setup))

    def bookmark(self) -> Resume:
        controller, step, scene = self.controller, self._step, self._scene
        game = controller.game
        if _pulls_made(game) != self._pulls_at_opening:
            self.games[scene.name] = game
        carried = _pulls_made(self.games.get(scene.name, game))
        go_back, on = controller.bookmark(), switched_on(self._options)
        speed_index = SPEEDS.index(controller.playback.speed)

        def resume() -> None:
            self._step, self._scene = step, scene
            latest = self.games.get(scene.name, game)
            if _pulls_made(latest) == carried:
                self._open(game)
                go_back()
            else:  # The student has played on in another step.
                self._begin(latest)
            switch_on(self._options, on)
            controller.playback.set_speed_index(speed_index)

        return resume

    def figures(self) -> Figures:
        controller = self.controller
        state = GameState(controller.game, switched_on(self._options))
        if controller.followed == 0:
            state = replace(state, proof=controller.snapshot.followed.proof)
            if isinstance(tool := controller.tool, Predict):
                state = replace(state, tally=tool.tally, question=tool.question)
        return Figures(self._scene, state)

    def pause(self) -> None:
        self.controller.playback.stop()

    def _begin(self, game: Game) -> None:
        if game.person:
            self.games[self._scene.name] = game
            self._open(self._caught_up(game, game.person))
        else:
            self._open(game)
            if self._step.round:
                self.controller.seek(self._step.round)

    def _caught_up(self, game: Game, person: Player) -> Game:
        """Skipped pulls are made in a copy, so a look ahead leaves the task for them undone."""
        if person.length < self._step.round:
            game = copy.copy(game)
            game.players = (person.branch(person.length), *game.players[1:])
        if made := catch_up(game, self._step.round):
            tell_soon(self, f"You skipped {made:,} of the pulls, so they were made for you.")
        return game

    def _open(self, game: Game) -> None:
        step, controller = self._step, self.controller
        by_hand = game.setup.mode.has_person
        self._pulls_at_opening = _pulls_made(game)
        panels = {part: self._panel(part) for part in _PANELS if part in step.show}
        for part, panel in self.panels.items():
            panel.setVisible(part in panels and not isinstance(panel, ToolPanel))
        self._side.setVisible(bool(panels))
        side_share = 47 if Part.PROOF in panels else 39
        self._above.setStretch(0, 100 - side_share)
        self._above.setStretch(1, side_share)
        self.transport.setVisible(Part.TIMELINE in step.show)
        self.what_if.setVisible(Part.WHAT_IF in step.show)
        self.restart.setVisible(not (by_hand and step.round))
        controller.shows_truth = bool({Part.TRUTH, Part.STACK} & step.show)
        controller.open(game)
        switch_on(self._options, frozenset())
        for panel in panels.values():
            if isinstance(panel, ToolPanel):
                panel.toggle()
        if Part.POSTERIOR in step.show:
            controller.use(_Posterior())
        pace = 1 if controller.tool.steps_within_rounds else game.setup.rounds / _SECONDS_TO_WATCH
        controller.playback.set_speed_index(sum(speed < pace for speed in SPEEDS))

    def _allows(self, command: Command) -> bool:
        """With no timeline to show it, a student's own game is not rewound by a stray key."""
        held = self.controller.game.setup.mode.has_person and self.transport.isHidden()
        return command.enabled() and not (held and command.group is Group.ROUNDS)

    def _start_again(self) -> None:
        self._begin(dealt_again(self.controller.game, self._scene.setup))

    def _ask_what_if(self) -> None:
        ask_what_if(self, self.controller)

    def _panel(self, part: Part) -> QWidget:
        """Built when a step first needs it."""
        if part not in self.panels:
            panel = self.panels[part] = _PANELS[part](self.controller)
            place = [each for each in _PANELS if each in self.panels].index(part)
            self._column.insertWidget(place, panel, int(part not in (Part.WHY, Part.SCORES)))
            self._adapt(panel)
        return self.panels[part]

    def _adapt(self, panel: QWidget) -> None:
        """To a lesson, which chooses the tool and has only a narrow column."""
        if isinstance(panel, ToolPanel):
            panel.close_button.hide()
        elif isinstance(panel, Scoreboard):
            panel.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        elif isinstance(panel, RegretPanel):
            self._options = {
                "realised": panel.realised,
                "log_time": panel.log_time,
                "bound": panel.bound,
            }
            for option in self._options.values():
                option.toggled.connect(self.changed)
            # In so narrow a column they would crowd out the title.
            panel.body.insertLayout(1, row(panel.log_time, panel.realised, panel.bound, STRETCH))

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        standing = snapshot.followed_standing
        parts = [standing.label, f"won {winnings_text(standing.winnings, snapshot.payout)}"]
        if self.transport.isHidden():
            parts.insert(1, f"{snapshot.round:,} of {snapshot.rounds:,} pulls")
        self.caption.setText(" · ".join(parts + ["edited"] * snapshot.edited))
        self.changed.emit()
