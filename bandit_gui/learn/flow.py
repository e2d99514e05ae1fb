"""Lays a passage out in lines, with its formulas on the baseline of its words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from bandit_engine.lessons.markup import Kind, Paragraph, Passage
from bandit_engine.lessons.tex import for_typesetting, plain_formula
from bandit_gui.look import font
from bandit_gui.widgets.canvas import text_width
from bandit_gui.widgets.typesetting import SIZE, Typeset, draw_formula

# In units of the type's size. The formulas' typeface looks smaller than the words' does.
_INLINE, _DISPLAYED = 1.14, 1.25
_ASCENT, _DESCENT, _PARAGRAPH_GAP = 1.05, 0.38, 0.6


@dataclass(frozen=True)
class Piece:
    """Words, or a formula's TeX. `x` and `baseline` are set once it is placed."""

    text: str
    size: float
    width: float
    ascent: float
    descent: float
    bold: bool = False
    is_formula: bool = False
    x: float = 0
    baseline: float = 0


class Flow:
    """A formula that is not `ready` stands as plain text meanwhile."""

    def __init__(
        self, passage: Passage, width: float, size: int, ready: Mapping[str, Typeset]
    ) -> None:
        self.pieces: list[Piece] = []
        self.height = 0.0
        self._width, self._size, self._ready = max(width, 4.0 * size), size, ready
        for number, paragraph in enumerate(passage.paragraphs):
            self.height += _PARAGRAPH_GAP * size * bool(number)
            for line in self._lines(paragraph):
                self._place(line, centred=paragraph.displayed)

    def paint(self, painter: QPainter, colour: str) -> None:
        for piece in self.pieces:
            if piece.is_formula:
                corner = QPointF(piece.x, piece.baseline - piece.ascent)
                draw_formula(painter, corner, piece.text, piece.size, colour)
            else:
                painter.setFont(font(self._size, bold=piece.bold))
                painter.setPen(colour)
                painter.drawText(QPointF(piece.x, piece.baseline), piece.text)

    def _place(self, line: list[Piece], *, centred: bool) -> None:
        x = (self._width - sum(piece.width for piece in line)) / 2 if centred else 0
        baseline = round(self.height + max(_ASCENT * self._size, *(p.ascent for p in line)))
        for piece in line:
            self.pieces.append(replace(piece, x=x, baseline=baseline))
            x += piece.width
        self.height = baseline + max(_DESCENT * self._size, *(p.descent + 1 for p in line))

    def _lines(self, paragraph: Paragraph) -> Iterator[list[Piece]]:
        line: list[Piece] = []
        used, space = 0.0, self._words(" ")
        for word in self._unbreakable(paragraph):
            width = sum(piece.width for piece in word)
            if line and used + space.width + width > self._width:
                yield line
                line, used = [], 0.0
            if line:
                word, width = [space, *word], width + space.width
            line, used = line + word, used + width
        if line:
            yield line

    def _unbreakable(self, paragraph: Paragraph) -> list[list[Piece]]:
        """Runs with no space in them, such as a formula and the comma after it."""
        runs: list[list[Piece]] = [[]]
        for span in paragraph.spans:
            if span.kind is Kind.FORMULA and span.text in self._ready:
                runs[-1].append(self._formula(span.text, paragraph.displayed))
                continue
            text = plain_formula(span.text) if span.kind is Kind.FORMULA else span.text
            # A word longer than a line, such as a web address, breaks where it must.
            longest = int(self._width / self._size * 1.4)
            for word in re.findall(rf"\s+|\S{{1,{longest}}}", text):
                if not word.isspace():
                    runs[-1].append(self._words(word, span.bold))
                if word.isspace() or len(word) == longest:
                    runs.append([])
        return [run for run in runs if run]

    def _words(self, text: str, bold: bool = False) -> Piece:
        return Piece(text, self._size, text_width(text, self._size, bold=bold), 0, 0, bold)

    def _formula(self, tex: str, displayed: bool) -> Piece:
        made = self._ready[tex]
        fitting = (self._width - self._size / 2) * SIZE / max(made.size.width(), 1)
        size = min(self._size * (_DISPLAYED if displayed else _INLINE), fitting)
        width, ascent, descent = (
            length * size / SIZE
            for length in (made.size.width(), made.baseline, made.size.height() - made.baseline)
        )
        return Piece(for_typesetting(tex), size, width, ascent, descent, is_formula=True)
