"""The fields in which a figure's title, footnote, axes and curves are renamed."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_engine.charts.chart import Chart
from bandit_gui.plots.exportable import Exportable
from bandit_gui.widgets.fields import Field, combo
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import column, row

_LONGEST, _LONGEST_NOTE = 300, 1000


class FigureWords(QWidget):
    """The words on a figure, which start as the app's own. Only a chart has axes and curves."""

    edited = Signal()

    def __init__(self, exportable: Exportable) -> None:
        super().__init__()
        self.setObjectName("bare")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._exportable = exportable
        self.title = self._field("Title", exportable.title)
        self._note = self._field("Footnote", exportable.note, _LONGEST_NOTE)
        rows = [row(self.title, self._note, shares=[1, 1])]
        if isinstance(chart := exportable.body, Chart):
            self._x = self._field("Horizontal axis", chart.x.title)
            self._y = self._field("Vertical axis", chart.y.title)
            self._y.setEnabled(not chart.lanes)
            self._labels = {each: each for each in chart.labels}
            self._curve = combo("Curve", self._labels)
            self._name = self._field("Its name", self._curve.currentText())
            self._curve.setEnabled(bool(self._labels))
            self._name.setEnabled(bool(self._labels))
            self._curve.currentTextChanged.connect(self._show_name)
            self._name.edited.connect(self._take_name)
            curve = column(label("Curve", "muted"), self._curve, spacing=3)
            rows.append(row(self._x, self._y, curve, self._name, shares=[1, 1, 1, 1]))
        self.setLayout(column(*rows, spacing=12))

    def figure(self) -> Exportable:
        """The figure in the words that are typed."""
        body = self._exportable.body
        if isinstance(body, Chart):
            body = body.renamed(self._x.value(), self._y.value(), self._labels)
        title, note = self.title.value(), self._note.value()
        return replace(self._exportable, title=title, note=note, body=body)

    def _field(self, title: str, text: str, longest: int = _LONGEST) -> Field[str]:
        field = Field(title, lambda typed: " ".join(typed.split()), text)
        field.edit.setMaxLength(max(longest, len(text)))
        field.edit.setCursorPosition(0)
        field.edited.connect(self.edited)
        return field

    def _show_name(self, curve: str) -> None:
        self._name.edit.setText(self._labels[curve])

    def _take_name(self) -> None:
        self._labels[self._curve.currentText()] = self._name.value()
