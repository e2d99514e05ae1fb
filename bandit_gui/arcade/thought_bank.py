"""A row of machines, each above its column of an opponent's reasoning."""

from dataclasses import replace

from PySide6.QtCore import QSize

from bandit_engine.arcade.reasoning import Reasoning
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.arcade.thought_picture import AXIS_WIDTH, ThoughtPicture
from bandit_gui.game.machine_button import MachineButton, MachineGroup
from bandit_gui.game.machines.state import machine_states
from bandit_gui.widgets.layouts import discard
from bandit_gui.widgets.look import look, scaled


class ThoughtBank(MachineGroup):
    """The machine that is pulled next glows, and its column with it."""

    def __init__(self) -> None:
        super().__init__()
        self.picture = ThoughtPicture()
        self.picture.setParent(self)

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(250), scaled(290))

    def show_reasoning(self, snapshot: Snapshot, reasoning: Reasoning) -> None:
        if len(self.machines) != len(snapshot.names):
            for machine in self.machines:
                discard(machine)
            self.machines = [MachineButton(index) for index in range(len(snapshot.names))]
            for machine in self.machines:
                machine.setParent(self)
                machine.show()
            self._arrange()
        for machine, state in zip(self.machines, machine_states(snapshot), strict=True):
            style_index = self.picture.style_index if machine.index == reasoning.choice else None
            machine.show_state(replace(state, next_for_style=style_index))
            machine.setAccessibleDescription(state.record())
        self.picture.show_reasoning(reasoning)

    def _arrange(self) -> None:
        count, axis = max(len(self.machines), 1), scaled(AXIS_WIDTH)
        width = min((self.width() - axis) // count, max(scaled(260), self.width() // 5))
        left = max(axis, (self.width() - count * width) // 2)
        height = min(round(0.36 * self.height()), width + scaled(30))
        for index, machine in enumerate(self.machines):
            machine.setGeometry(left + index * width, 0, width, height)
        self.picture.columns = left / look().zoom, width / look().zoom
        self.picture.setGeometry(0, height, self.width(), self.height() - height)
        self.picture.update()
