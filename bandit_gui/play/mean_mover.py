"""Moves a machine's true mean by a drag or by keys, while the agents play on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QMouseEvent

from bandit_engine.base.wording import exact
from bandit_gui.game.beliefs.chart import BeliefChart
from bandit_gui.game.controller import Controller
from bandit_gui.game.machines_panel import MachinesPanel
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.look import look
from bandit_gui.widgets.notice import announce

# The line follows the hand at once. The game, which keeps every change, hears only this often.
_APPLY_EVERY_MS = 400
_KEY_STEP = 0.05


class MeanMover(QObject):
    """Turns drags on the belief charts, and Shift+Up and Down, into changes of a true mean."""

    def __init__(self, machines: MachinesPanel, controller: Controller) -> None:
        super().__init__(machines)
        self._rows, self._controller = machines.rows, controller
        self._machine: int | None = None  # The one that was last moved.
        self._mean: float | None = None  # Its new mean, until the game has it.
        self._y_to_value: Callable[[float], float] | None = None  # During a drag.
        self._gesture: object = None
        self._timer = QTimer(self, singleShot=True, interval=_APPLY_EVERY_MS)
        self._timer.timeout.connect(self._apply)
        self._steps: list[Callable[[], None]] = []  # Taken one a turn, ahead of the first change.
        self._stepping = QTimer(self, singleShot=True, interval=1)
        self._stepping.timeout.connect(self._take_a_step)
        machines.legend.offers_drag = True
        self._rows.setMouseTracking(True)
        self._rows.installEventFilter(self)
        controller.opened.connect(self._forget)

    def commands(self) -> list[Command]:
        return [
            Command(
                Group.TEACH,
                f"{verb} a true mean",
                (key,),
                partial(self._nudge, step),
                self._controller.can_inspect,
                help_title=f"{verb} the focused machine's true mean, in Watch",
                section=1,
                applies=lambda: not self._controller.why_means_stay(),
            )
            for verb, key, step in (("Raise", "Shift+Up", 1), ("Lower", "Shift+Down", -1))
        ]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The charts pass their mouse events up to the rows."""
        if not isinstance(event, QMouseEvent):
            return False
        for chart in self._rows.findChildren(BeliefChart):
            point = (event.position() - chart.pos().toPointF()) / look().zoom
            if self._y_to_value and self._machine in chart.machines:
                if event.type() == QEvent.Type.MouseButtonRelease:
                    self._y_to_value = None
                    self._apply()
                elif event.type() == QEvent.Type.MouseMove:
                    fine = self._y_to_value(0) <= 0.2  # The axis shows small rates.
                    self._hold(round(self._y_to_value(point.y()), 4 if fine else 2))
                return True
            if not self._y_to_value and chart.geometry().contains(event.position().toPoint()):
                machine, truth = chart.true_mean_at(point), self._controller.snapshot.truth
                if machine is not None and truth and truth.movable:
                    chart.setCursor(Qt.CursorShape.SizeVerCursor)
                else:
                    chart.unsetCursor()
                pressed = event.type() == QEvent.Type.MouseButtonPress
                if pressed and machine is not None and self._take(machine, object()):
                    self._y_to_value = chart.y_to_value()
                    return True
        return False

    def _nudge(self, steps: int) -> None:
        """Move the mean of the focused machine, or else the one last moved, or else the best."""
        if obstacle := self._controller.why_means_stay():  # Before the truth is given away.
            self._controller.tell(obstacle)
            return
        if not self._controller.snapshot.truth:
            self._controller.set_reveal(True)
        if self._y_to_value or not (truth := self._controller.snapshot.truth):
            return
        usual = int(truth.means.argmax()) if self._machine is None else self._machine
        machine = next((each.index for each in self._rows.machines if each.hasFocus()), usual)
        in_a_run = self._timer.isActive() and machine == self._machine
        if in_a_run or self._take(machine, object()):
            mean = float(truth.means[machine]) if self._mean is None else self._mean
            small = 0 < abs(truth.means).max() < _KEY_STEP
            self._hold(round(mean + steps * (0.001 if small else _KEY_STEP), 4))
            self._timer.start()  # A run of presses is one change.
            announce(self._rows, f"Machine {machine + 1}: true mean {exact(self._mean or 0)}.")

    def _take(self, machine: int, gesture: object) -> bool:
        self._apply()
        if obstacle := self._controller.why_means_stay():
            self._controller.tell(obstacle)
            return False
        self._machine, self._gesture = machine, gesture
        self._steps = self._controller.steps_before_moving()
        self._stepping.start()
        return True

    def _take_a_step(self) -> None:
        if self._steps:
            self._steps.pop()()
            self._stepping.start()

    def _hold(self, mean: float) -> None:
        least, most = self._controller.snapshot.payout.mean_range
        self._show(min(max(mean, least), most))
        if not self._timer.isActive():
            self._timer.start()

    def _apply(self) -> None:
        mean, truth = self._mean, self._controller.snapshot.truth
        self._timer.stop()
        self._steps.clear()
        self._show(None)
        if mean is None or self._machine is None or (truth and truth.means[self._machine] == mean):
            return
        self._controller.move_mean(self._machine, mean, self._gesture)

    def _show(self, mean: float | None) -> None:
        self._mean = mean
        for chart in self._rows.findChildren(BeliefChart):
            chart.held = {} if mean is None or self._machine is None else {self._machine: mean}
            chart.update()

    def _forget(self) -> None:
        self._machine = self._y_to_value = None
        self._steps.clear()
        self._show(None)
