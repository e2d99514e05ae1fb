"""A table or a scorecard on a slide, where it shrinks to fit instead of scrolling."""

from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from bandit_gui.plots.exportable import Exportable
from bandit_gui.widgets.canvas import Canvas
from bandit_gui.widgets.look import look


class FittedFigure(Canvas):
    """Paints a figure as its export would, within the room that it is given."""

    def __init__(self) -> None:
        super().__init__()
        self._figure: Exportable | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_figure(self, figure: Exportable, in_words: str) -> None:
        self._figure = figure
        self.setAccessibleName(figure.title)
        self.setAccessibleDescription(in_words)
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if self._figure and callable(self._figure.body):
            self._figure.body(painter, area, replace(look(), zoom=1))
