"""A passage as Qt lays it out, with its formulas painted into gaps left among its words."""

import html
import re
from collections.abc import Mapping
from functools import partial
from typing import cast

from PySide6.QtCore import QPointF, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QImage,
    QPainter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
)

from bandit_engine.lessons.markup import Passage
from bandit_engine.lessons.tex import plain_formula
from bandit_gui.widgets.canvas import text_width
from bandit_gui.widgets.glossary import first_uses
from bandit_gui.widgets.look import blend, font, theme
from bandit_gui.widgets.typesetting import SIZE, TypesetFormula, draw_formula

# In units of the type's size. The formulas' typeface looks smaller than the words' does.
_INLINE, _DISPLAYED = 1.14, 1.25
_TOP_GAP, _LINE_GAP, _PARAGRAPH_GAP = 0.08, 0.2, 0.6
_STRUT_MIDDLE, _LETTER_MIDDLE = 0.14, 0.36  # Above the baseline.
_ASCENT, _DESCENT = 1.05, 0.45  # A formula that needs more pushes the lines apart.
_INDENT, _MARK_GAP, _ITEM_GAP = 1.7, 0.4, 0.3
_TABLE_SCALES = (1, 0.9, 0.8, 0.7, 0.6, 0.5)  # A wide table shrinks until it fits.
_HEADINGS = {1: 1.3, 2: 1.15}  # Lesser ones are only bold.
_QUOTE_INDENT, _QUOTE_BAR, _QUOTED = 0.9, 0.16, 1  # The last is the user state of such a block.
_OPENING = re.compile(r"<p(.*?)>(?:<mark>(.*?)</mark>)?")
_STRUT_AND_REST_OF_WORD = re.compile(r"(<img [^>]*>)((?:[^\s<]|</?[bi]>)*)")


class PassageLayout:
    """A passage laid out at one width. A formula that is not yet `ready` stands as plain text."""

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
            f"code {{font-family: '{_fixed_pitch()}'; white-space: pre-wrap;"
            f"background: {blend(theme().card, theme().muted, 0.18).name()}}}"
        )
        strut = QImage(1, 1, QImage.Format.Format_ARGB32)
        strut.fill(0)
        # Qt breaks a line after any image, even before a comma. So a strut ends its word.
        parts = "".join(map(self._html, passage.paragraphs))
        document.setHtml(_STRUT_AND_REST_OF_WORD.sub(r"\2\1", parts))
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("strut:"), strut)
        document.setTextWidth(self._width)
        self.height = document.size().height()

    @property
    def first_line_middle(self) -> float:
        text = self.document.firstBlock().layout()
        if not text.lineCount():  # It starts with a table.
            return float(self._size)
        line = text.lineAt(0)
        return (
            text.position().y()
            + line.y()
            + line.ascent()
            + (_TOP_GAP - _LETTER_MIDDLE) * self._size
        )

    def mark_terms(self) -> None:
        """Put dots under the first use of each of the glossary's terms."""
        cursor, text = QTextCursor(self.document), self.document.toPlainText()
        for span in first_uses(text).values():
            # Qt counts in UTF-16.
            start, end = (len(text[:place].encode("utf-16-le")) // 2 for place in span)
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            mark = QTextCharFormat()
            if end - start > 1:  # Dots under a sign such as ± would make another of it.
                mark.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
            mark.setUnderlineColor(QColor(theme().muted))
            mark.setToolTip(text[slice(*span)])
            cursor.mergeCharFormat(mark)

    def marked_at(self, point: QPointF) -> tuple[str, list[str]]:
        """The formula or the marked term at the point."""
        layout = self.document.documentLayout()
        if layout.anchorAt(point):
            return self.passage_at(point)
        return layout.formatAt(point).toCharFormat().toolTip(), []

    def passage_at(self, point: QPointF) -> tuple[str, list[str]]:
        """The formula at the point, or else the words of the paragraph there."""
        layout = self.document.documentLayout()
        if number := layout.anchorAt(point):
            return "", [self._gaps[int(number)][0]]
        position = layout.hitTest(point, Qt.HitTestAccuracy.FuzzyHit)
        return self.document.findBlock(position).text(), []

    def paint(self, painter: QPainter, colour: str) -> None:
        layout = self.document.documentLayout()
        context = layout.PaintContext()
        context.palette.setColor(context.palette.ColorRole.Text, QColor(colour))
        painter.translate(0, round(_TOP_GAP * self._size))
        layout.draw(painter, context)
        for block in map(self.document.findBlockByNumber, range(self.document.blockCount())):
            if block.userState() == _QUOTED:
                bar = layout.blockBoundingRect(block)
                bar.setLeft(0)
                bar.setWidth(_QUOTE_BAR * self._size)
                painter.fillRect(bar, QColor(theme().muted))
            for run in block.textFormats():
                if number := run.format.toCharFormat().anchorHref():
                    tex, size, ascent = self._gaps[int(number)]
                    line = block.layout().lineForTextPosition(run.start)
                    left, _ = cast(tuple[float, int], line.cursorToX(run.start))
                    corner = QPointF(left, line.y() + line.ascent() - ascent)
                    corner += layout.blockBoundingRect(block).topLeft()
                    draw_formula(painter, corner, tex, size, colour)

    def _html(self, paragraph: str) -> str:
        if paragraph.startswith("<table>"):
            return self._table(paragraph)
        opening = _OPENING.match(paragraph)
        assert opening is not None
        levels = {name: int(level) for name, level in re.findall(r"(\w+)=(\d+)", opening[1])}
        depth, quotes, heading = (levels.get(name, 0) for name in ("depth", "quote", "heading"))
        size = round(self._size * _HEADINGS.get(heading, 1))
        indent = round(_INDENT * self._size) * depth + round(_QUOTE_INDENT * self._size) * quotes
        indent = min(indent, round(self._width * 2 / 3))
        words = Passage((paragraph[opening.end() :],))
        hang, mark = 0, opening[2] or ""
        if mark:  # It hangs in the margin, and a widened space parts it from the words.
            gap = round(_MARK_GAP * self._size)
            hang = round(text_width(mark, self._size)) + gap
            mark += f'<span style="{_unseen(gap, self._size, chr(160))}">&nbsp;</span>'
        style = f"margin-left: {max(indent, hang)}px; text-indent: {-hang}px"
        if depth:
            style += f"; margin-top: {round(_ITEM_GAP * self._size)}px"
        if quotes:
            style += f"; -qt-user-state: {_QUOTED}"
        if heading:
            style += f"; font-size: {size}px; font-weight: 600"
        body = words.html(partial(self._gap, size, self._width - indent))
        return f'<p{opening[1]} style="{style}">{mark}{body}'

    def _table(self, table: str) -> str:
        """A table's HTML, shrunk to fit the width, with a rule under each row."""
        for scale in _TABLE_SCALES:
            size = round(self._size * scale)
            cells = Passage((table,)).html(partial(self._gap, size, self._width - size))
            padding = f"padding: {round(size / 4)}px {round(size / 2)}px; vertical-align: middle"
            for tag, rule in (
                ("<th", theme().muted),
                ("<td", blend(theme().card, theme().muted, 0.35).name()),
            ):
                style = f"{padding}; font-size: {size}px; border-bottom: 1px solid {rule}"
                cells = cells.replace(tag, f'{tag} style="{style}"')
            margins = f"margin-top: {round(size / 2)}px; margin-bottom: {round(size / 3)}px"
            cells = cells.replace("<table", f'<table style="border-collapse: collapse; {margins}"')
            trial = QTextDocument(documentMargin=0, defaultFont=font(self._size))
            whole_words = QTextOption()
            whole_words.setWrapMode(QTextOption.WrapMode.WordWrap)
            trial.setDefaultTextOption(whole_words)
            trial.setHtml(re.sub("<img .*?>", "", cells))
            trial.setTextWidth(self._width)
            if trial.size().width() <= self._width:
                break
        return cells

    def _gap(self, letters: int, room: float, tex: str, displayed: bool) -> str:
        """HTML that reserves a formula's room.

        That is an invisible letter as wide as the formula and, for a tall one, a strut as high.
        """
        if not (made := self._ready.get(tex)):
            return html.escape(plain_formula(tex))
        fitting = max(room - letters / 2, letters) * SIZE / max(made.size.width(), 1)
        size = min(letters * (_DISPLAYED if displayed else _INLINE), fitting)
        box, ascent = made.size * size / SIZE, made.baseline * size / SIZE
        style = _unseen(box.width(), letters, "l")
        gap = f'<a href={len(self._gaps)} style="{style}">l</a>'
        self._gaps.append((tex, size, ascent))
        if ascent < _ASCENT * letters and box.height() - ascent < _DESCENT * letters:
            return gap
        above = ascent - _STRUT_MIDDLE * letters
        height = round(2 * max(above, box.height() - above))
        return f'{gap}<img src="strut:" width=1 height={height} style="vertical-align: middle">'


def _fixed_pitch() -> str:
    return QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()


def _unseen(width: float, size: int, letter: str) -> str:
    return f"letter-spacing: {round(width - text_width(letter, size))}px; color: transparent"
