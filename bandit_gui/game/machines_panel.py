"""The machines in rows, each above what is believed of it."""

import math
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.beliefs.chart import AXIS_WIDTH, BeliefChart
from bandit_gui.game.beliefs.ellipses import EllipseChart, has_ellipses
from bandit_gui.game.beliefs.legend import BeliefLegend
from bandit_gui.game.beliefs.lines import FittedLines
from bandit_gui.game.beliefs.picture import BeliefPicture
from bandit_gui.game.controller import Controller
from bandit_gui.game.descriptions import describe_machine, describe_pull, machine_rows
from bandit_gui.game.guess_bar import GuessBar
from bandit_gui.game.house.board import HouseBoard, habit_rows, replaces_beliefs
from bandit_gui.game.house.rig_words import last_rig
from bandit_gui.game.house.words import last_guess
from bandit_gui.game.machine_button import MachineButton, MachineGroup, natural_height
from bandit_gui.game.machines.state import machine_states
from bandit_gui.game.panel import Panel
from bandit_gui.game.visitors.floor import VisitorFloor
from bandit_gui.game.visitors.table import kind_rows
from bandit_gui.game.visitors.words import record_with_whom, who_is_next
from bandit_gui.plots.export import ExportButton
from bandit_gui.plots.exportable import Exportable, exportable_widget
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import design_area, text_width
from bandit_gui.widgets.labels import Paragraph
from bandit_gui.widgets.layouts import column, discard, row
from bandit_gui.widgets.look import look, scaled
from bandit_gui.widgets.notice import announce

_NARROWEST_COLUMN = 29
# The most of a row's height that its machines may take. The rest is for the beliefs.
_MACHINES_SHARE, _SHARE_OVER_LINES = 0.45, 0.33
_ROW_HEIGHT_PER_NAME_LINE = 240
# On a slide the beliefs are served first, though a machine stays large enough to be read.
_SLIDE_BELIEFS, _SLIDE_MACHINES = 230, (66, 140)
_SLIDE_LEGEND_FROM = 340  # Of height, left to the rest of the card.
_CREDIT, _SIDES = 50, 28


class MachinesPanel(Panel):
    """The card that holds the machines, their belief charts and the legend."""

    def __init__(self, controller: Controller, heading: QLayout | None) -> None:
        super().__init__(controller)
        self.rows = MachineRows(controller)
        self.floor = VisitorFloor(self.rows, lambda: self.show_snapshot(controller.snapshot))
        self.legend = BeliefLegend()
        self.legend.setContentsMargins(4, 0, 4, 0)
        self.legend.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.export = ExportButton("the machines", self.exportable)
        self.plane = EllipseChart()
        self.ellipse = Button("Ellipse", role="chip", tip="Show each machine's θ in a plane")
        self.ellipse.toggled.connect(lambda: self._show_plane(controller.snapshot))
        self._offers_ellipse = True
        self.plane.hide()
        self.ellipse.hide()
        pictures = row(self.floor, self.plane, spacing=4, shares=(68, 32))
        foot = row(self.legend, self.ellipse, self.floor.switch, self.export)
        body = column(pictures, foot, spacing=4, margins=(10, 10, 10, 8))
        self.house = HouseBoard()
        body.addWidget(self.house)
        foot.setAlignment(self.export, Qt.AlignmentFlag.AlignRight)  # With no legend, too.
        self._body, self._pictures, self._foot = body, pictures, foot
        self.credit = Paragraph(12, ink="muted")
        self.credit.hide()
        body.addWidget(self.credit)
        self.guess_bar = GuessBar(controller)
        body.insertWidget(0, self.guess_bar)
        if heading is not None:
            body.insertLayout(0, heading)
        self.setLayout(body)

    def add_offer(self, button: Button) -> None:
        """Put a button that leads to another game at the card's foot."""
        self._foot.insertWidget(0, button, 0, Qt.AlignmentFlag.AlignLeft)

    def fit_slide(self) -> list[QWidget]:
        self.rows.on_slide = True
        for machine in self.rows.machines:
            machine.on_slide = True
        self.legend.show_only_keys()
        return [*super().fit_slide(), self.floor.switch, *self.guess_bar.buttons]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._give_way()

    def _give_way(self) -> None:
        if self.on_slide:
            area = design_area(self)
            words = self.legend.keys.height_at(area.width() - _SIDES)
            words += _CREDIT if self.credit.text() else 0
            words += 0 if self.house.isHidden() else design_area(self.house).height()
            is_crowded = area.height() - words < _SLIDE_LEGEND_FROM
            self.legend.setHidden(is_crowded or not self.rows.has_beliefs)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.guess_bar.show_snapshot(snapshot)
        self.rows.show_snapshot(snapshot)
        self.floor.show_snapshot(snapshot)
        if self.floor.shows_table:
            self.legend.show_kinds(snapshot)
        else:
            self.legend.show_snapshot(snapshot, self.rows.lines)
        self._show_plane(snapshot)
        self._show_house(snapshot)
        self.credit.setText(snapshot.setting.words.credit)
        self.credit.setVisible(bool(self.credit.text()))
        self._give_way()

    def fix_ellipse(self, shown: bool) -> None:
        """Show or hide the plane of θ, with no control for it."""
        self._offers_ellipse = False
        self.ellipse.setChecked(shown)

    def _show_plane(self, snapshot: Snapshot) -> None:
        possible = has_ellipses(snapshot) and not self.floor.shows_table
        self.ellipse.setVisible(possible and self._offers_ellipse)
        self.plane.setVisible(possible and self.ellipse.isChecked())
        if not self.plane.isHidden():
            self.plane.show_snapshot(snapshot)

    def _show_house(self, snapshot: Snapshot) -> None:
        self.house.show_snapshot(snapshot)
        in_full = replaces_beliefs(snapshot)
        if in_full != bool(self._body.stretch(self._body.indexOf(self.house))):
            self.legend.setHidden(in_full)
            self._body.setStretchFactor(self._pictures, 3 * in_full)
            # In the beliefs' place, or else under their legend.
            self._body.removeWidget(self.house)
            place = self._body.indexOf(self._pictures) + (1 if in_full else 2)
            self._body.insertWidget(place, self.house, 5 * in_full)

    def exportable(self) -> Exportable:
        self.controller.settle()
        if (guesses := self.controller.snapshot.guesses) and guesses.ending:
            return exportable_widget("The habit", self, partial(habit_rows, guesses.ending))
        rows = partial(
            kind_rows if self.floor.shows_table else machine_rows, self.controller.snapshot
        )
        return exportable_widget(self.legend.title.text(), self, rows)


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
