"""A slider over a finished game's rounds, between a step back and a step on."""

from PySide6.QtWidgets import QWidget

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.layouts import row
from bandit_gui.widgets.sliders import Track


class RoundStepper(QWidget):
    """Moves the controller's cursor."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.rounds = Track("Round", 1)
        self.rounds.valueChanged.connect(self._scrub)
        back = IconButton("back", "Step back", controller.step_back, 42)
        step = IconButton("step", "Step", controller.step, 42)
        self.setLayout(row(back, self.rounds, step, margins=(20, 0, 20, 0)))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.rounds.blockSignals(True)
        self.rounds.setMaximum(snapshot.last_round)
        self.rounds.setValue(snapshot.round)
        self.rounds.blockSignals(False)

    def _scrub(self, round_number: int) -> None:
        if round_number != self._controller.snapshot.round:
            self._controller.seek(round_number)
