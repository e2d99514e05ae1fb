"""A chart with its title, options, note and export menu."""

from collections.abc import Callable, Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from bandit_engine.charts.chart import Chart
from bandit_engine.files.long_tables import Table
from bandit_gui.plots.export import ExportButton
from bandit_gui.plots.exportable import Exportable, exportable_chart
from bandit_gui.plots.view import ChartView
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import Card, column, row
from bandit_gui.widgets.reflow import Wrapping


class ChartCard(Card):
    """A card that holds a chart under its title, option buttons and export button."""

    def __init__(self, *options: QWidget, axis_titles: bool = False) -> None:
        super().__init__()
        self.title = FittedLabel(15, bold=True)
        self.view = ChartView(axis_titles=axis_titles)
        self.note = label(role="muted", wrap=True)
        self.note.hide()
        self.export = ExportButton("this chart", self.exportable)
        self.withheld: Collection[QWidget] = ()  # Options that a lesson has yet to teach.
        self._rows: Callable[[], Table] | None = None
        chips = Wrapping(*options, spacing=4)
        heading = row(Wrapping(self.title, chips, spacing=4), self.export, spacing=4, shares=[1])
        heading.setAlignment(self.export, Qt.AlignmentFlag.AlignTop)
        self.title.reserve("Regret so far")
        self.body = column(heading, self.view, self.note, spacing=4, margins=(14, 9, 10, 8))
        self.setLayout(self.body)

    def show_chart(self, chart: Chart, rows: Callable[[], Table] | None = None) -> None:
        """Show `chart`. `rows` gives the numbers to export, if fuller than the chart's own."""
        self._rows = rows
        self.show_words(chart.title, chart.note)
        self.view.show_chart(chart)

    def offer(self, option: QWidget, applies: bool) -> None:
        option.setVisible(applies and option not in self.withheld)

    def show_words(self, title: str, note: str = "") -> None:
        self.title.setText(title)
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def exportable(self) -> Exportable:
        return exportable_chart(self.view.chart, self._rows)
