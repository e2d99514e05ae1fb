"""An ended match as the opponent saw it, round by round."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.base.wording import counted
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.arcade.bank import MachineBank
from bandit_gui.arcade.heading import PageHeading
from bandit_gui.arcade.page import ArcadePage
from bandit_gui.arcade.stepper import RoundStepper
from bandit_gui.arcade.thoughts import thought
from bandit_gui.game.tool import NO_TOOL
from bandit_gui.play.controller import PlayController
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.layouts import STRETCH, column
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.reflow import Wrapping


class ThinkingPage(ArcadePage):
    """An ended match as the opponent saw it, round by round."""

    closed = Signal()
    workings_wanted = Signal()
    lesson_wanted = Signal(str)  # A built-in lesson's name.

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        self._controller = controller
        self.heading, self.bank = PageHeading(), MachineBank(lambda _: None)
        self.speech = FittedLabel(18, lines=3)
        self.speech.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.speech.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.stepper = RoundStepper(controller)
        buttons = [
            Button("Back to the result", self.closed.emit, "primary", "Key: Esc"),
            Button("Show the workings", self.workings_wanted.emit),
        ]
        for button in buttons:
            button.setObjectName("large")
        parts = self.heading, self.speech, self.bank, self.stepper
        ways = Wrapping(STRETCH, *buttons, STRETCH)
        self.set_body(column(STRETCH, *parts, ways, STRETCH, shares=(1, 0, 0, 1000)), 1100)
        self.set_commands(
            Command(Group.ROUNDS, "Step", ("Right", "PgDown"), controller.step),
            Command(Group.ROUNDS, "Step back", ("Left", "PgUp"), controller.step_back),
            Command(Group.GAME, "Back to the result", ("H",), self.closed.emit),
        )
        controller.changed.connect(self._show_snapshot)

    def fit(self) -> None:
        super().fit()
        self.bank.setMaximumHeight(max(scaled(470), self.width() // 4))
        self.heading.fit(self.width())

    def open(self) -> None:
        self._controller.follow(1)
        self._controller.seek(0)
        self.stepper.rounds.setFocus()

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        controller = self._controller
        if self.isHidden() or controller.tool is not NO_TOOL or not controller.is_arcade_game:
            return
        now, wins = snapshot.round, counted(round(snapshot.followed_standing.winnings), "win")
        where, speech = "The end", f"That made {wins} from {counted(now, 'coin')}."
        if (rung := controller.rung) is None or snapshot.followed.player != 1:
            return
        if now < snapshot.last_round:
            where, speech = f"Round {now + 1} of {snapshot.rounds}", thought(rung, snapshot)
        self.heading.say(
            f"How {rung.name} thought", f"{where}. These are its pulls, not yours.", rung
        )
        self.bank.show_snapshot(snapshot, (), over=True)
        self.stepper.show_snapshot(snapshot)
        if speech != self.speech.text():
            self.speech.setText(speech)
            announce(self, speech)
