"""A passage as Qt lays it out, with its formulas painted into gaps left among its words."""

import html
import re
from collections.abc import Mapping
from typing import cast

from PySide6.QtCore import QPointF, QUrl
from PySide6.QtGui import QColor, QImage, QPainter, QTextDocument

from bandit_engine.lessons.markup import Passage
from bandit_engine.lessons.tex import plain_formula
from bandit_gui.widgets.canvas import text_width
from bandit_gui.widgets.look import font
from bandit_gui.widgets.typesetting import SIZE, TypesetFormula, draw_formula

# In units of the type's size. The formulas' typeface looks smaller than the words' does.
_INLINE, _DISPLAYED = 1.14, 1.25
_TOP_GAP, _LINE_GAP, _PARAGRAPH_GAP = 0.08, 0.2, 0.6
_STRUT_MIDDLE, _LETTER_MIDDLE = 0.14, 0.36  # Above the baseline.
_ASCENT, _DESCENT = 1.05, 0.45  # A formula that needs more pushes the lines apart.
_STRUT_AND_REST_OF_WORD = re.compile(r"(<img [^>]*>)((?:[^\s<]|</?b>)*)")


class PassageLayout:
    """A formula that is not `ready` stands as plain text meanwhile."""

    def __init__(
        self, passage: Passage, width: float, size: int, ready: Mapping[str, TypesetFormula]
    ) -> None:
        self._width, self._size, self._ready = max(width, 4.0 * size), size, ready
        self._gaps: list[tuple[str, float, float]] = []  # TeX, size of type, ascent.
        self.document = document = QTextDocument(documentMargin=0, defaultFont=font(size))
        document.setDefaultStyleSheet(
            f"p {{margin: {round(_PARAGRAPH_GAP * size)}px 0 0 0;"
            "-qt-line-height-type: line-distance;"
            f"line-height: {round(_LINE_GAP * size)}}} b {{font-weight: 600}}"
        )
        strut = QImage(1, 1, QImage.Format.Format_ARGB32)
        strut.fill(0)
        # Qt breaks a line after any image, even before a comma. So a strut ends its word.
        document.setHtml(_STRUT_AND_REST_OF_WORD.sub(r"\2\1", passage.html(self._gap)))
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("strut:"), strut)
        document.setTextWidth(self._width)
        self.height = document.size().height()

    @property
    def first_line_middle(self) -> float:
        text = self.document.firstBlock().layout()
        line = text.lineAt(0)
        return (
            text.position().y()
            + line.y()
            + line.ascent()
            + (_TOP_GAP - _LETTER_MIDDLE) * self._size
        )

    def paint(self, painter: QPainter, colour: str) -> None:
        layout = self.document.documentLayout()
        context = layout.PaintContext()
        context.palette.setColor(context.palette.ColorRole.Text, QColor(colour))
        painter.translate(0, round(_TOP_GAP * self._size))
        layout.draw(painter, context)
        for block in map(self.document.findBlockByNumber, range(self.document.blockCount())):
            for run in block.textFormats():
                if number := run.format.toCharFormat().anchorHref():
                    tex, size, ascent = self._gaps[int(number)]
                    line = block.layout().lineForTextPosition(run.start)
                    left, _ = cast(tuple[float, int], line.cursorToX(run.start))
                    corner = QPointF(left, line.y() + line.ascent() - ascent)
                    corner += layout.blockBoundingRect(block).topLeft()
                    draw_formula(painter, corner, tex, size, colour)

    def _gap(self, tex: str, displayed: bool) -> str:
        """An unseen letter as wide as the formula and, for a tall one, a strut as high."""
        if not (made := self._ready.get(tex)):
            return html.escape(plain_formula(tex))
        fitting = (self._width - self._size / 2) * SIZE / max(made.size.width(), 1)
        size = min(self._size * (_DISPLAYED if displayed else _INLINE), fitting)
        box, ascent = made.size * size / SIZE, made.baseline * size / SIZE
        extra = round(box.width() - text_width("l", self._size))
        style = f"letter-spacing: {extra}px; color: transparent"
        gap = f'<a href={len(self._gaps)} style="{style}">l</a>'
        self._gaps.append((tex, size, ascent))
        if ascent < _ASCENT * self._size and box.height() - ascent < _DESCENT * self._size:
            return gap
        above = ascent - _STRUT_MIDDLE * self._size
        height = round(2 * max(above, box.height() - above))
        return f'{gap}<img src="strut:" width=1 height={height} style="vertical-align: middle">'
