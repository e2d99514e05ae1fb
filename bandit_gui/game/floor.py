"""The arcade's floor: the machines in rows, each above what is believed of it."""

import math
from functools import partial

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.belief_chart import AXIS_WIDTH, BeliefChart
from bandit_gui.game.belief_legend import BeliefLegend
from bandit_gui.game.belief_picture import Picture
from bandit_gui.game.controller import Controller
from bandit_gui.game.descriptions import describe_machine, machine_rows
from bandit_gui.game.machine_button import MachineButton, MachineState, natural_height
from bandit_gui.game.panel import Panel
from bandit_gui.plots.export import ExportButton
from bandit_gui.plots.exportable import Exportable, exportable_widget
from bandit_gui.widgets.controls import column, discard, row
from bandit_gui.widgets.look import look, scaled
from bandit_gui.widgets.notice import announce

_NARROWEST_COLUMN = 29
# The most of a row's height that its machines may take. The rest is for the beliefs.
_MACHINES_SHARE = 0.45


class Floor(Panel):
    def __init__(self, controller: Controller, heading: QLayout | None) -> None:
        super().__init__(controller)
        self.rows = MachineRows(controller)
        self.legend = BeliefLegend()
        self.legend.setContentsMargins(4, 0, 4, 0)
        self.legend.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.export = ExportButton("the machines", self.exportable)
        body = column(self.rows, row(self.legend, self.export), spacing=4, margins=(10, 10, 10, 8))
        if heading is not None:
            body.insertLayout(0, heading)
        self.setLayout(body)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.rows.show_snapshot(snapshot)
        self.legend.show_snapshot(snapshot)

    def exportable(self) -> Exportable:
        for machine in self.rows.machines:
            machine.settle()
        rows = partial(machine_rows, self.controller.snapshot)
        return exportable_widget(self.legend.title.text(), self, rows)


class MachineRows(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.machines: list[MachineButton] = []
        self._charts: list[BeliefChart] = []
        self._picture: Picture | None = None
        self._named = False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        controller.pulled.connect(self._show_pull)

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(400), scaled(230))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.updateGeometry()
            self._arrange()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._picture = Picture.of(snapshot)
        count, named = len(snapshot.names), any(snapshot.names)
        if (count, named) != (len(self.machines), self._named):
            self._named = named
            self._stock(count)
            self._arrange()
        seen, seat = snapshot.followed, snapshot.seat
        figures = zip(
            seen.pulls.tolist(), seen.totals.tolist(), seen.last_payouts.tolist(), strict=True
        )
        for machine, (pulls, total, paid) in zip(self.machines, figures, strict=True):
            index = machine.index
            state = MachineState(
                name=snapshot.names[index],
                named_row=named,
                payout=snapshot.payout,
                pulls=pulls,
                total=total,
                last_payout=None if math.isnan(paid) else paid,
                just_pulled=index == seen.last_choice,
                next_for_seat=seat if index == seen.next_choice else None,
                can_pull=snapshot.can_pull,
            )
            machine.show_state(state)
            machine.setAccessibleDescription(describe_machine(snapshot, index, state.captions()[0]))
        for chart in self._charts:
            chart.show_picture(self._picture)

    def _show_pull(self, index: int, seconds: float) -> None:
        machine = self.machines[index]
        machine.spin(seconds)
        if not self.controller.pace.playing:
            round_number = self.controller.snapshot.round
            announce(
                self, f"Round {round_number}: machine {index + 1} paid {machine.state.paid()}."
            )

    def _stock(self, count: int) -> None:
        while len(self.machines) > count:
            discard(self.machines.pop())
        for index in range(len(self.machines), count):
            machine = MachineButton(index)
            machine.setParent(self)
            machine.clicked.connect(lambda _=False, index=index: self.controller.pull(index))
            machine.show()
            self.machines.append(machine)

    def _arrange(self) -> None:
        count, zoom = len(self.machines), look().zoom
        if not count:
            return
        left = scaled(AXIS_WIDTH)
        room = max(self.width() - left, 1)
        row_count = math.ceil(count / max(1, int(room / zoom / _NARROWEST_COLUMN)))
        per_row = math.ceil(count / row_count)
        rows = [range(start, min(start + per_row, count)) for start in range(0, count, per_row)]
        width, row_height = room // per_row, self.height() // len(rows)
        wanted = natural_height(width / zoom, named=self._named) * zoom
        height = int(min(wanted, row_height * _MACHINES_SHARE))
        while len(self._charts) > len(rows):
            discard(self._charts.pop())
        while len(self._charts) < len(rows):
            self._charts.append(BeliefChart())
            self._charts[-1].setParent(self)
            self._charts[-1].show()
        for number, (machines, chart) in enumerate(zip(rows, self._charts, strict=True)):
            top = number * row_height
            for place, index in enumerate(machines):
                self.machines[index].setGeometry(left + place * width, top, width, height)
            chart.machines, chart.column_width = machines, width / zoom
            chart.setGeometry(0, top + height, self.width(), row_height - height)
            if self._picture:
                chart.show_picture(self._picture)
