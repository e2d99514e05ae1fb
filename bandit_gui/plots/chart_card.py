"""A chart with its title, options and note."""

from PySide6.QtWidgets import QWidget

from bandit_gui.plots.chart import Chart
from bandit_gui.plots.view import ChartView
from bandit_gui.widgets.controls import Card, FittedLabel, column, label, row


class ChartCard(Card):
    def __init__(self, *options: QWidget, axis_titles: bool = False) -> None:
        super().__init__()
        self.title = FittedLabel(15, bold=True)
        self.view = ChartView(axis_titles=axis_titles)
        self.note = label(role="muted", wrap=True)
        self.note.hide()
        heading = row(self.title, *options, spacing=4)
        self.setLayout(column(heading, self.view, self.note, spacing=4, margins=(14, 9, 10, 8)))

    def show_chart(self, chart: Chart) -> None:
        self.title.setText(chart.title)
        self.note.setText(chart.note)
        self.note.setVisible(bool(chart.note))
        self.view.show_chart(chart)
