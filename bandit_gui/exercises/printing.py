"""Pages as rich text, for the screen and for a PDF."""

import html
import math
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import cycle

from PySide6.QtCore import QBuffer, QEvent, QIODevice, QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QTextBrowser

from bandit_engine.exercises.pages import (
    Block,
    Byline,
    Heading,
    KeyTable,
    Page,
    PageFormula,
    PageParagraph,
    PageTable,
    Working,
    WritingRoom,
)
from bandit_gui.widgets.canvas import draw_text, elided
from bandit_gui.widgets.look import font, legible, scaled, theme
from bandit_gui.widgets.stepwise import Steps
from bandit_gui.widgets.typesetting import SIZE, symbols_image

_PAPER_TYPE_SIZE, _PAPER_FINENESS, _DOTS_PER_INCH, _MARGIN_MM = 13, 5, 96, 18
_FOOT = 20
_LONG_KEY_TYPE_SIZE, _MOST_ROWS_A_SIDE = 10, 70
_KEY_TYPE_SIZES = range(12, 7, -1)
_FORMULA_ENLARGEMENT = 1.15  # Its typeface looks smaller than the text's.


class PageView(QTextBrowser):
    """Shows a `Page` as rich text in the window's theme."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setTabChangesFocus(True)
        self._page: Page = []

    def show_page(self, page: Page) -> None:
        self._page, place = page, self.verticalScrollBar().value()
        _write(self.document(), page, scaled(legible(14)), theme().text, self.devicePixelRatioF())
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(place)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:  # The style sheet has replaced our type size.
            self.show_page(self._page)


def pdf_steps(title: str, pages: Iterable[Page], count: int, *, letter_paper: bool) -> Steps:
    """Make a PDF, yielding the progress. Each of the `count` pages starts on a new sheet."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setResolution(_DOTS_PER_INCH)
    paper = QPageSize.PageSizeId.Letter if letter_paper else QPageSize.PageSizeId.A4
    writer.setPageSize(QPageSize(paper))
    writer.setPageMargins(QMarginsF(*[_MARGIN_MM] * 4), QPageLayout.Unit.Millimeter)
    room = QSizeF(writer.width(), writer.height() - _FOOT)
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette = QPalette(QColor("white"), QColor("white"))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        documents = ((page, each) for page in pages for each in _on_paper(page, room))
        for number, (page, document) in enumerate(documents):
            byline = next((block.text for block in page if isinstance(block, Byline)), "")
            for side in range(document.pageCount()):
                if number or side:
                    writer.newPage()
                part = QRectF(0, side * room.height(), room.width(), room.height())
                context.clip = part
                painter.save()
                painter.translate(0, -part.top())
                painter.setClipRect(part)
                document.documentLayout().draw(painter, context)
                painter.restore()
                if side:
                    foot = QRectF(0, room.height(), room.width(), _FOOT)
                    words = f"\N{LEFT-TO-RIGHT MARK}{byline} · Page {side + 1}"
                    words = elided(words, room.width(), 10, in_middle=True)
                    draw_text(painter, foot, words, "black", 10)
            yield min((number + 1) / count, 1)
    return bytes(buffer.data().data())


def _on_paper(page: Page, room: QSizeF) -> Iterator[QTextDocument]:
    """The page laid out. A key shrinks to fit one side, or else is cut between its rows."""

    def laid_out(page: Page, size: int) -> QTextDocument:
        document = QTextDocument()
        document.setUseDesignMetrics(True)
        document.setPageSize(room)
        _write(document, page, size, "black", _PAPER_FINENESS)
        _keep_parts_whole(document, page)
        return document

    if not isinstance(key := page[-1], KeyTable):
        yield laid_out(page, _PAPER_TYPE_SIZE)
        return
    header, *rows = key.rows

    def with_rows(count: int, size: int = _LONG_KEY_TYPE_SIZE) -> QTextDocument:
        return laid_out([*page[:-1], KeyTable((header, *rows[:count]))], size)

    for size in _KEY_TYPE_SIZES if len(rows) <= _MOST_ROWS_A_SIDE else ():
        if (whole := with_rows(len(rows), size)).pageCount() == 1:
            yield whole
            return
    while rows:  # Qt would cut a row in two.
        counts = range(1, min(len(rows), _MOST_ROWS_A_SIDE) + 1)
        fitting = max(1, bisect(counts, 1, key=lambda count: with_rows(count).pageCount()))
        yield with_rows(fitting)
        del rows[:fitting]


def keep_left_to_right(document: QTextDocument) -> None:
    """Force left-to-right lines: Qt mirrors one that starts with a Hebrew or Arabic name."""
    option = document.defaultTextOption()
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    document.setDefaultTextOption(option)


def _keep_parts_whole(document: QTextDocument, page: Page) -> None:
    """Put a page break before each question that would be split, if it fits on one page."""
    blocks = [document.findBlockByNumber(number) for number in range(document.blockCount())]
    headings = {block.text for block in page if isinstance(block, Heading) and not block.main}
    starts = [block for block in blocks[1:] if block.text() in headings]
    ends = [*(start.previous() for start in starts[1:]), document.lastBlock()]
    height, place = document.pageSize().height(), document.documentLayout().blockBoundingRect
    for start, end in zip(starts, ends, strict=False):
        top, bottom = place(start).top(), place(end).bottom()
        if top // height < bottom // height and bottom - top < height:
            style = start.blockFormat()
            style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(start).setBlockFormat(style)
            # Qt would lay out only what follows, and lose the lines between its tables.
            document.setPageSize(document.pageSize())


def _write(document: QTextDocument, page: Page, size: int, ink: str, fineness: float) -> None:
    document.clear()
    keep_left_to_right(document)
    type_face = QFont(font(size))
    type_face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    document.setDefaultFont(type_face)
    scale = size * _FORMULA_ENLARGEMENT / SIZE

    def as_html(number: int, block: Block) -> str:
        match block:
            case Heading(text, main):
                style = f"font-size: {round(size * (1.6 if main else 1.2))}px; font-weight: 600"
                return f'<p style="{style}; margin: {size}px 0 0 0">{html.escape(text)}</p>'
            case Byline(text):
                return f'<p style="margin-bottom: {size}px">{html.escape(text)}</p>'
            case PageParagraph(text, bold):
                return f'<p style="font-weight: {600 if bold else 400}">{html.escape(text)}</p>'
            case PageFormula(tex):
                image = symbols_image(tex, round(scale * fineness, 4), ink)
                # Squeezed by a single pixel, it could lose one of the strokes of an =.
                width, height = (math.ceil(n / fineness) for n in (image.width(), image.height()))
                image = image.copy(0, 0, round(width * fineness), round(height * fineness))
                address, kind = f"rule:{number}", QTextDocument.ResourceType.ImageResource
                document.addResource(kind, QUrl(address), image)
                return (
                    f'<p style="margin-left: {size}px"><img src="{address}" '
                    f'width="{width}" height="{height}"></p>'
                )
            case PageTable(rows):
                return _table(rows, size, "right", headed=True)
            case Working(lines):
                return _table(lines, size, "left", headed=False)
            case WritingRoom():
                height = round(block.millimetres / 25.4 * _DOTS_PER_INCH * size / _PAPER_TYPE_SIZE)
                # A picture, since a margin or a line's spacing vanishes at the end of a side.
                blank = QImage(1, 1, QImage.Format.Format_ARGB32)
                blank.fill(Qt.GlobalColor.transparent)
                document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("room:"), blank)
                return f'<p style="margin: 0"><img src="room:" width="1" height="{height}"></p>'
            case KeyTable(rows):
                return _key(rows)

    document.setDefaultStyleSheet(f"p, td {{ color: {ink} }} p {{ margin: {size // 2}px 0 }}")
    document.setHtml("".join(as_html(number, block) for number, block in enumerate(page)))


def _key(rows: tuple[tuple[str, ...], ...]) -> str:
    def line(row: tuple[str, ...], style: str) -> str:
        cells = (f'<td style="padding: 2px 4px; {style}">{html.escape(cell)}</td>' for cell in row)
        return f"<tr>{''.join(cells)}</tr>"

    shades = cycle(["background-color: #eeeeee", ""])
    header, body = line(rows[0], "font-weight: 600"), "".join(map(line, rows[1:], shades))
    return f'<table cellspacing="0" width="100%">{header}{body}</table>'


def _table(rows: Iterable[tuple[str, ...]], size: int, align: str, *, headed: bool) -> str:
    lines = []
    for number, row in enumerate(rows):
        weight = 600 if headed and not number else 400
        style = f'style="padding: 1px {size}px; font-weight: {weight}"'
        name, *cells = map(html.escape, row)
        others = "".join(f'<td align="{align}" {style}>{cell}</td>' for cell in cells)
        lines.append(f"<tr><td {style}>{name}</td>{others}</tr>")
    return f'<table cellspacing="0">{"".join(lines)}</table>'
