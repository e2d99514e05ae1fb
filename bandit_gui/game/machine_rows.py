"""The machines of a game, laid out above their belief charts."""

import math

from PySide6.QtCore import QSize

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.beliefs.chart import AXIS_WIDTH, BeliefChart
from bandit_gui.game.beliefs.lines import FittedLines
from bandit_gui.game.beliefs.picture import BeliefPicture
from bandit_gui.game.controller import Controller
from bandit_gui.game.descriptions import describe_machine, describe_pull
from bandit_gui.game.house.board import replaces_beliefs
from bandit_gui.game.house.rig_words import last_rig
from bandit_gui.game.house.words import last_guess
from bandit_gui.game.machine_button import MachineButton, MachineGroup, natural_height
from bandit_gui.game.machines.state import machine_states
from bandit_gui.game.visitors.words import record_with_whom, who_is_next
from bandit_gui.widgets.canvas import text_width
from bandit_gui.widgets.layouts import discard
from bandit_gui.widgets.look import look, scaled
from bandit_gui.widgets.notice import announce

_NARROWEST_COLUMN = 29
# The most of a row's height that its machines may take. The rest is for the beliefs.
_MACHINES_SHARE, _SHARE_OVER_LINES = 0.45, 0.33
_ROW_HEIGHT_PER_NAME_LINE = 240
# On a slide the beliefs are served first, though a machine stays large enough to be read.
_SLIDE_BELIEFS, _SLIDE_MACHINES = 230, (66, 140)


class MachineRows(MachineGroup):
    """The machines in rows, each row above its belief chart. A click pulls a machine."""

    on_slide = False
    has_beliefs = True

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._charts: list[BeliefChart] = []
        self._picture: BeliefPicture | None = None
        self._names: tuple[str, ...] = ()
        controller.spin.began.connect(self.start_reels)
        controller.spin.valueChanged.connect(self.turn_reels)
        controller.landed.connect(self._announce_pull)

    @property
    def lines(self) -> FittedLines | None:
        return self._picture.lines if self._picture else None

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(250), scaled(140 if self.has_beliefs else 90))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        had_lines, self._picture = bool(self.lines), BeliefPicture.of(snapshot)
        if snapshot.names != self._names or bool(self.lines) != had_lines:
            self._names = snapshot.names
            self._set_machine_count(len(self._names))
            self._arrange()
        if self.has_beliefs == replaces_beliefs(snapshot):
            self.has_beliefs = not self.has_beliefs
            self.updateGeometry()
            self._arrange()
        for machine, state in zip(self.machines, machine_states(snapshot), strict=True):
            machine.show_state(state)
            record = record_with_whom(snapshot, state.record())
            description = describe_machine(self._picture, machine.index, record)
            machine.setAccessibleDescription(description)
        for chart in self._charts:
            chart.show_picture(self._picture)

    def _announce_pull(self, index: int) -> None:
        states = [machine.state for machine in self.machines]
        if not self.controller.pace.playing or any(state.news for state in states):
            snapshot = self.controller.snapshot
            said = describe_pull(snapshot.round, index, states)
            if (guesses := snapshot.guesses) and guesses.rounds == snapshot.round:
                said += f" {last_guess(snapshot, guesses)[0]}"
            if snapshot.rigging:
                said += f" {last_rig(snapshot, snapshot.rigging)}"
            announce(self, said + who_is_next(snapshot))

    def _set_machine_count(self, count: int) -> None:
        while len(self.machines) > count:
            discard(self.machines.pop())
        for index in range(len(self.machines), count):
            machine = MachineButton(index)
            machine.setParent(self)
            machine.on_slide = self.on_slide
            machine.clicked.connect(lambda _=False, index=index: self.controller.pull(index))
            machine.show()
            self.machines.append(machine)

    def _arrange(self) -> None:
        count, zoom = len(self.machines), look().zoom
        if not count:
            return
        left = scaled(AXIS_WIDTH) if self.has_beliefs else 0
        room = max(self.width() - left, 1)
        row_count = math.ceil(count / max(1, int(room / zoom / _NARROWEST_COLUMN)))
        per_row = math.ceil(count / row_count)
        rows = [range(start, min(start + per_row, count)) for start in range(0, count, per_row)]
        width, row_height = room // per_row, self.height() // len(rows)
        widest = max(text_width(name, 13, bold=True) for name in self._names)
        most_lines = 1 + min(2, int(row_height / zoom / _ROW_HEIGHT_PER_NAME_LINE))
        name_lines = min(math.ceil(widest / max(width / zoom - 6, 1)), most_lines)
        wanted = natural_height(width / zoom, name_lines, on_slide=self.on_slide) * zoom
        height = int(
            min(wanted, row_height * (_SHARE_OVER_LINES if self.lines else _MACHINES_SHARE))
        )
        if self.on_slide:
            least, most = (each + 16 * name_lines for each in _SLIDE_MACHINES)
            height = min(height, scaled(min(max(row_height / zoom - _SLIDE_BELIEFS, least), most)))
        if not self.has_beliefs:
            height = int(min(wanted, row_height))
        while len(self._charts) > len(rows):
            discard(self._charts.pop())
        while len(self._charts) < len(rows):
            self._charts.append(BeliefChart())
            self._charts[-1].setParent(self)
            self._charts[-1].show()
        for number, (machines, chart) in enumerate(zip(rows, self._charts, strict=True)):
            top = number * row_height
            for place, index in enumerate(machines):
                self.machines[index].name_lines = name_lines
                self.machines[index].setGeometry(left + place * width, top, width, height)
            chart.setVisible(self.has_beliefs)
            chart.machines, chart.column_width = machines, width / zoom
            chart.setGeometry(0, top + height, self.width(), row_height - height)
            if self._picture:
                chart.show_picture(self._picture)
