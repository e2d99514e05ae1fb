"""An ended match as the opponent saw it, round by round."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.arcade.reasoning import Habit, Mind
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.arcade.page import ArcadePage, set_role
from bandit_gui.arcade.stepper import RoundStepper
from bandit_gui.arcade.thought_bank import ThoughtBank
from bandit_gui.arcade.thoughts import LESSONS, thought
from bandit_gui.game.face import Face
from bandit_gui.play.controller import PlayController
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import STRETCH, column, row
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.reflow import Stacking, Wrapping

_OPPONENT = 1


class ThinkingPage(ArcadePage):
    """An ended match as the opponent saw it, round by round."""

    closed = Signal()
    workings_wanted = Signal()
    lesson_wanted = Signal(str)  # A built-in lesson's name.

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        self._controller = controller
        self._mind: Mind | None = None
        self._lesson = ""
        self.face, self.title = Face(84), label(role="hero", wrap=True)
        self.speech = FittedLabel(17, lines=2)
        self.speech.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.bank = ThoughtBank()
        self.stepper, self.where = RoundStepper(controller), FittedLabel(15, bold=True)
        self.where.reserve("Round 000 of 000")
        buttons = [
            Button("Back to the result", self.closed.emit, "primary", "Key: Esc"),
            Button("Take its lesson", self._ask_for_lesson, tip="Key: L"),
            Button("Show the workings", self.workings_wanted.emit),
        ]
        for button in buttons:
            button.setObjectName("large")
        self._whose = label("These are its pulls, not yours.", "muted")
        words = column(row(self.title, self._whose, shares=(1, 0)), self.speech, spacing=4)
        heading = row(self.face, words, spacing=16, shares=(0, 1))
        rounds = Stacking(self.where, self.stepper, spacing=0, shares=(0, 1))
        parts = heading, self.bank, rounds, Wrapping(STRETCH, *buttons, STRETCH)
        self.set_body(column(STRETCH, *parts, STRETCH, shares=(1, 0, 1000)), 1220)
        self.set_commands(
            Command(Group.ROUNDS, "Step", ("Right", "PgDown"), controller.step),
            Command(Group.ROUNDS, "Step back", ("Left", "PgUp"), controller.step_back),
            Command(Group.GAME, "Back to the result", ("H",), self.closed.emit),
            Command(Group.GAME, "Take its lesson", ("L",), self._ask_for_lesson, in_menu=False),
        )
        controller.changed.connect(self._show_snapshot)
        controller.spin.began.connect(self._start_reels)
        controller.spin.valueChanged.connect(self.bank.turn_reels)

    def fit(self) -> None:
        super().fit()
        roomy = self.width() >= scaled(760)
        self.bank.setMaximumHeight(max(scaled(640), self.width() * 3 // 8))
        self.face.set_least_size(*[84 if roomy else 52] * 2)
        self._whose.setVisible(roomy)
        self.speech.set_lines(2 if roomy else 3)
        set_role(self.title, "hero" if roomy else "title")

    def open(self) -> None:
        """Show the round that tells most of the opponent. The open game must be an ended match."""
        controller, rung = self._controller, self._controller.rung
        assert rung is not None
        self._mind, habit = None, Habit(rung.id)
        self.bank.picture.begin(habit)
        controller.follow(_OPPONENT)
        self._mind, self._lesson = Mind(rung, controller.snapshot), LESSONS[habit]
        self.face.show_rung(rung)
        self.title.setText(f"How {rung.name} thought")
        controller.seek(self._mind.telling_round())
        self.stepper.rounds.setFocus()

    def _ask_for_lesson(self) -> None:
        self.lesson_wanted.emit(self._lesson)

    def _start_reels(self, machine: int, outcome: Snapshot) -> None:
        if self.isVisible() and self._mind:
            self.bank.start_reels(machine, outcome)

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        # Another game, or the way back to the result, follows the person.
        if not (self.isVisible() and self._mind and snapshot.followed.player == _OPPONENT):
            return
        reasoning = self._mind.at(snapshot)
        where, speech = f"Round {reasoning.round} of {snapshot.rounds}", thought(reasoning)
        if reasoning.choice is None:
            where = "You resigned" if snapshot.resigned else "The end"
        self.where.setText(where)
        self.bank.show_reasoning(snapshot, reasoning)
        self.stepper.show_snapshot(snapshot)
        self.speech.setText(f"“{speech}”")
        announce(self, f"{where}. {speech}")
