"""A row of large machines, with nothing under them but how each pull went."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QSize

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.arcade.coins import PullMarks
from bandit_gui.game.machine_button import MachineButton, MachineGroup
from bandit_gui.game.machines.state import machine_states
from bandit_gui.widgets.layouts import discard
from bandit_gui.widgets.look import scaled

_TRAIL_HEIGHT = 84
_WORDS_HEIGHT = 36  # Of a machine, besides its cabinet.


class MachineBank(MachineGroup):
    """The simple view's row of machines, each above the marks of its pulls."""

    def __init__(self, pull: Callable[[int], object]) -> None:
        super().__init__()
        self._pull = pull
        self.trails: list[PullMarks] = []

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(250), scaled(110 + _TRAIL_HEIGHT))

    def show_snapshot(self, snapshot: Snapshot, chances: Sequence[float], *, over: bool) -> None:
        """Show the followed player's pulls, and the true `chances` unless they are empty."""
        self._set_machine_count(len(snapshot.names))
        seen = snapshot.followed
        choices, wins = seen.choices[: snapshot.round], seen.rewards[: snapshot.round] > 0
        looks_back = over and snapshot.round < snapshot.last_round
        chosen = seen.choices[snapshot.round] if looks_back else None
        for index, state in enumerate(machine_states(snapshot)):
            style_index = snapshot.style_index if index == chosen else None
            machine, trail = self.machines[index], self.trails[index]
            machine.show_state(replace(state, can_pull=not over, next_for_style=style_index))
            machine.setAccessibleDescription(state.record())
            trail.show_pulls(wins[choices == index].tolist(), int(seen.pulls.max()))
            chance = chances[index] if chances else None
            trail.show_chance(index, chance, chance == max(chances, default=0))

    def _set_machine_count(self, count: int) -> None:
        if count == len(self.machines):
            return
        for part in (*self.machines, *self.trails):
            discard(part)
        self.machines = [MachineButton(index) for index in range(count)]
        self.trails = [PullMarks() for _ in range(count)]
        for machine in self.machines:
            machine.clicked.connect(lambda _=False, index=machine.index: self._pull(index))
        for part in (*self.machines, *self.trails):
            part.setParent(self)
            part.show()
        self._arrange()

    def _arrange(self) -> None:
        count, below = max(len(self.machines), 1), scaled(_TRAIL_HEIGHT)
        height = min(self.height() - below, self.width() // count + scaled(_WORDS_HEIGHT))
        width = min(self.width() // count, max(round(height * 1.1), scaled(200)))
        left, top = (self.width() - count * width) // 2, (self.height() - height - below) // 2
        for index, (machine, trail) in enumerate(zip(self.machines, self.trails, strict=True)):
            machine.setGeometry(left + index * width, top, width, height)
            trail.setGeometry(left + index * width, top + height, width, below)
