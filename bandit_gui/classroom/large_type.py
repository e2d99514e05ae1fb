"""Larger type for the Class screen's words, tables and charts, in a window with room to spare."""

from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from bandit_gui.plots.view import ChartView
from bandit_gui.services.screen import Screen
from bandit_gui.widgets.growth import enlarged_sheet, growth
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.look import Look, look

_SPARSE_GROWTH = 1.9
_SPARSE = "sparse"
_LOW_BUTTONS = "QPushButton { padding-top: 0; padding-bottom: 0; }"


def sparse(part: QWidget) -> QWidget:
    """Mark a part that has a few words in much room. They grow more than the rest."""
    part.setProperty(_SPARSE, True)
    return part


def fit_type(screen: Screen) -> None:
    factor = growth(screen)
    sheet = enlarged_sheet(factor) if factor > 1 else ""
    if sheet == screen.styleSheet():
        return
    screen.setStyleSheet(sheet)
    # With less padding the header keeps its height, so the tabs stay where they are.
    screen.toolbar.setStyleSheet(sheet and f"{sheet} {_LOW_BUTTONS}")
    for each in screen.findChildren(QWidget):
        if isinstance(each, FittedLabel):
            each.enlarge(factor)
        elif each.property(_SPARSE):
            each.setStyleSheet(sheet and enlarged_sheet(_SPARSE_GROWTH))


class GrowingChartView(ChartView):
    """A chart whose type grows with the screen's."""

    @property
    def look(self) -> Look:
        return replace(look(), zoom=look().zoom * growth(self))

    def words_at(self, point: QPointF | None) -> str:
        return super().words_at(None if point is None else point / growth(self))
