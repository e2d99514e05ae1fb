"""Larger type for the Class screen's words, tables and charts, in a window with room to spare."""

from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from bandit_gui.plots.view import ChartView
from bandit_gui.services.screen import Screen
from bandit_gui.widgets.growth import growth
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.look import ROOMY, SPARSE, Look, look
from bandit_gui.widgets.restyling import restyle

_LOW_BUTTONS = "QPushButton { padding-top: 0; padding-bottom: 0; }"


def sparse(part: QWidget) -> QWidget:
    """Mark a part that has a few words in much room. They grow more than the rest."""
    part.setProperty(SPARSE, True)
    return part


def fit_type(screen: Screen) -> None:
    factor = growth(screen)
    name = ROOMY if factor > 1 else ""
    if name == screen.objectName():
        return
    # With less padding the header keeps its height, so the tabs stay where they are.
    screen.toolbar.setStyleSheet(name and _LOW_BUTTONS)
    for part in (screen, screen.toolbar):
        part.setObjectName(name)
    restyle(screen, screen.toolbar)
    fit_labels(screen, screen)


def fit_labels(screen: Screen, part: QWidget) -> None:
    """Size the painted labels in a part of the screen, which no style sheet reaches."""
    for each in part.findChildren(FittedLabel):
        each.enlarge(growth(screen))


class GrowingChartView(ChartView):
    """A chart whose type grows with the screen's."""

    @property
    def look(self) -> Look:
        return replace(look(), zoom=look().zoom * growth(self))

    def words_at(self, point: QPointF | None) -> str:
        return super().words_at(None if point is None else point / growth(self))
