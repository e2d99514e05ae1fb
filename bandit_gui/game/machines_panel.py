"""The card of a game's machines, with any visitor, house or guess around them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.beliefs.ellipses import EllipseChart, has_ellipses
from bandit_gui.game.beliefs.legend import BeliefLegend
from bandit_gui.game.controller import Controller
from bandit_gui.game.descriptions import machine_rows
from bandit_gui.game.guess_bar import GuessBar
from bandit_gui.game.house.board import HouseBoard, habit_rows, replaces_beliefs
from bandit_gui.game.machine_rows import MachineRows
from bandit_gui.game.panel import Panel
from bandit_gui.game.tool import NO_TOOL
from bandit_gui.game.visitors.floor import VisitorFloor
from bandit_gui.game.visitors.table import kind_rows
from bandit_gui.plots.export import ExportButton
from bandit_gui.plots.exportable import Exportable, exportable_widget
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import design_area
from bandit_gui.widgets.labels import Paragraph
from bandit_gui.widgets.layouts import column, row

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
        self._tool = NO_TOOL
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
        if self.controller.tool not in (self._tool, NO_TOOL):
            self.floor.uncover_beliefs()  # A tool that has just opened speaks of them.
        self._tool = self.controller.tool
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
