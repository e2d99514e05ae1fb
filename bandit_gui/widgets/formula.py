"""A typeset formula as a widget."""

import math
import re

from PySide6.QtCore import QPointF, QRectF, QSizeF, QTimer
from PySide6.QtGui import QPainter

from bandit_gui.widgets.canvas import Canvas
from bandit_gui.widgets.look import legible, look, theme
from bandit_gui.widgets.typesetting import SIZE, draw_formula, template, typeset

_LEAST_SIZE, _LEAST_ON_A_SLIDE = 11, 15
_SCRIPT, _SCRIPT_SCALE = re.compile(r"[_^]"), 0.7
_WIDE_SPACE, _RELATION = re.compile(r"\\q?quad"), re.compile(r"=|\\approx")
_OPENS, _CLOSES = re.compile(r"[{(]|\\left\b"), re.compile(r"[})]|\\right\b")


class Formula(Canvas):
    """A TeX formula that shrinks, and then breaks into lines, to fit.

    Its first paint is blank, so that typesetting does not delay the window.
    """

    def __init__(self, width: float, height: float, size: float, *, at_right: bool = False) -> None:
        super().__init__(width, height)
        self.tex = ""
        self._height, self._size, self._at_right = height, size, at_right
        self._has_appeared = self._on_slide = False

    def fit_slide(self) -> None:
        """From now on, break into lines sooner than shrink."""
        self._on_slide = True

    def set_tex(self, tex: str) -> None:
        if tex != self.tex:
            self.tex = tex
            self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if not self._has_appeared:
            self._has_appeared = True
            QTimer.singleShot(0, self, self.update)
        elif self.tex:
            self._paint_lines(painter, area)

    def _paint_lines(self, painter: QPainter, area: QRectF) -> None:
        # Its figures come out a little smaller than its symbols.
        least = legible(_LEAST_ON_A_SLIDE if self._on_slide else _LEAST_SIZE) + 1
        wanted: float = least
        if look().least_type and _SCRIPT.search(self.tex):
            wanted = math.ceil(look().least_type / _SCRIPT_SCALE)
        lines = _lines(self.tex, area.width() / wanted)
        if wanted > least and (len(lines) > 2 or _widest(lines) * wanted > area.width()):
            lines = _lines(self.tex, area.width() / least)  # The scripts give way first.
        if self._on_slide and len(lines) == 2:  # An earlier break leaves no short tail.
            earlier = _lines(self.tex, _widest(lines) * 0.99)
            lines = earlier if len(earlier) == 2 else lines
        heights, widest = [_natural(line).height() for line in lines], _widest(lines)
        wanted = max(least, min(wanted, area.width() / widest))
        self.set_least_size(self._least[0], max(self._height, math.ceil(sum(heights) * wanted)))
        fitting = min(area.width() / widest, area.height() / sum(heights))
        size = min(max(self._size, wanted), int(fitting * 2) / 2)
        top = (area.height() - sum(heights) * size) / 2
        for line, height in zip(lines, heights, strict=True):
            left = area.width() - _natural(line).width() * size if self._at_right else 0
            draw_formula(painter, QPointF(left, top), line, size, theme().text)
            top += height * size


def _natural(tex: str) -> QSizeF:
    """A formula's size, in ems."""
    return typeset(template(tex)).size / SIZE


def _widest(lines: list[str]) -> float:
    return max(_natural(line).width() for line in lines)


def _lines(tex: str, width: float) -> list[str]:
    """Split a formula to fit `width` ems: at a relation or wide space, never inside brackets."""
    if _natural(tex).width() > width:
        for found in [
            *reversed(list(_WIDE_SPACE.finditer(tex))),
            *reversed(list(_RELATION.finditer(tex, 1))),
        ]:
            head, tail = tex[: found.start()], _WIDE_SPACE.sub("", found[0]) + tex[found.end() :]
            depth = len(_OPENS.findall(head)) - len(_CLOSES.findall(head))
            if not depth and _natural(head).width() <= width:
                return [head, *_lines(tail, width)]
    return [tex]
