"""A typeset formula as a widget."""

from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QPainter

from bandit_gui.widgets.canvas import Canvas
from bandit_gui.widgets.look import theme
from bandit_gui.widgets.typesetting import SIZE, draw_formula, template, typeset


class Formula(Canvas):
    """Shrinks to fit its room. It stays blank on its first paint, to let the window come up."""

    def __init__(self, width: float, height: float, size: float, *, at_right: bool = False) -> None:
        super().__init__(width, height)
        self.tex = ""
        self._size, self._at_right = size, at_right
        self._has_appeared = False

    def set_tex(self, tex: str) -> None:
        if tex != self.tex:
            self.tex = tex
            self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if not self._has_appeared:
            self._has_appeared = True
            QTimer.singleShot(0, self, self.update)
        elif self.tex:
            natural = typeset(template(self.tex)).size / SIZE
            fitting = min(area.width() / natural.width(), area.height() / natural.height())
            size = min(self._size, int(fitting * 2) / 2)
            left = area.width() - natural.width() * size if self._at_right else 0
            top = (area.height() - natural.height() * size) / 2
            draw_formula(painter, QPointF(left, top), self.tex, size, theme().text)
