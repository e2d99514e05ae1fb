"""Anything that can be exported: a picture, and the numbers behind it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, QSize
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QLayout, QWidget

from bandit_engine.base.arrays import Floats
from bandit_engine.charts.chart import Chart
from bandit_engine.files.long_tables import LongRows, Table
from bandit_gui.plots.figure_style import FigureStyle
from bandit_gui.plots.view import ChartView
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import LEFT, RIGHT, draw_text, elided, text_width, wrapped
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.look import Look, borrowed_look, exact_type, look, style_sheet, theme
from bandit_gui.widgets.numbers import cell_text

_MARGIN, _TITLE_SIZE, _NOTE_SIZE = 12, 17, 11
# It fills the room, in that look. It returns the share of the type size that it had room for.
_Body = Callable[[QPainter, QRectF, Look], float]


@dataclass(frozen=True)
class Exportable:
    """A figure to export: its title and note, its chart or what paints it, and its numbers."""

    title: str
    body: Chart | _Body
    rows: Callable[[], Table]
    note: str = ""
    widget: QWidget | None = None  # Until a style is chosen, it is exported as it looks.
    style: FigureStyle | None = None

    @property
    def size(self) -> QSize:
        if self.widget and not self.style:
            return self.widget.size()
        return (self.style or FigureStyle()).size

    def paint(self, painter: QPainter) -> float:
        """Paint the figure. Returns the type size in points, which shrinks if room runs out."""
        style, page = self.style or FigureStyle(), QRect(QPoint(), self.size)
        if self.widget and not self.style:
            painter.fillRect(page, theme().card)
            with _hidden(_controls(self.widget)):
                self.widget.render(painter, QPoint())
            return style.type_size
        with exact_type():
            room, framed = self._paint_page(painter)
            body = self.body
            paint = partial(_paint_chart, body) if isinstance(body, Chart) else body
            share = paint(painter, room, framed)
        return style.type_size * share * framed.zoom / style.look.zoom

    def painting(self, painter: QPainter) -> Iterator[float]:
        """Paint as `paint` does, but in steps. It yields the share that is done."""
        if self.widget and not self.style:
            self.paint(painter)
            return
        with exact_type():
            room, framed = self._paint_page(painter)
        if not isinstance(self.body, Chart):
            yield 0.5
            with exact_type():
                self.body(painter, room, framed)
            return
        with exact_type():
            view = ChartView(axis_titles=True, fixed_look=framed)
            coats = view.coats(painter, room.toRect(), self.body)
        try:
            for done, coat in enumerate(coats):
                yield done / len(coats)
                with exact_type():
                    coat()
        finally:
            view.deleteLater()

    def _paint_page(self, painter: QPainter) -> tuple[QRectF, Look]:
        """Paint all but the body. Returns the body's room and look."""
        style, page = self.style or FigureStyle(), QRect(QPoint(), self.size)
        painter.fillRect(page, QColor(style.look.theme.card))
        title = self.title if style.titled else ""
        # Type so large that it left the picture no room would show nothing.
        fitting = min(page.width() / 240, page.height() / (190 if title else 150))
        framed = replace(style.look, zoom=min(style.look.zoom, fitting))
        return _paint_frame(painter, QRectF(page), title, self.note, framed), framed


def exportable_chart(chart: Chart, rows: Callable[[], Table] | None = None) -> Exportable:
    rows = rows or partial(chart_rows, chart)
    return Exportable(chart.title, chart, rows, chart.note)


def exportable_table(title: str, shown: Table, note: str, rows: Callable[[], Table]) -> Exportable:
    return Exportable(title, partial(_paint_table, shown), rows, note)


def exportable_widget(title: str, widget: QWidget, rows: Callable[[], Table]) -> Exportable:
    """An exportable picture of a widget, without its icon buttons and chips."""
    return Exportable(title, partial(_paint_widget, widget, title), rows, widget=widget)


def _controls(widget: QWidget) -> list[QWidget]:
    chips = [each for each in widget.findChildren(Button) if each.property("role") == "chip"]
    return [*widget.findChildren(IconButton), *chips]


@contextmanager
def _hidden(widgets: Iterable[QWidget]) -> Iterator[None]:
    shown = [widget for widget in widgets if widget.isVisible()]
    for widget in shown:
        widget.hide()
    try:
        yield
    finally:
        for widget in shown:
            widget.show()


def marked_rows(chart: Chart, title: str, text: str) -> Table:
    """A chart's numbers, with a last column that has this text in every row."""
    rows = chart_rows(chart)
    if isinstance(rows, LongRows):
        return rows.with_column(title, text)
    return [(*rows[0], title), *((*row, text) for row in rows[1:])]


def chart_rows(chart: Chart) -> Table:
    """A chart's numbers as a table, with every point and not only those that were drawn."""
    if chart.bars:
        columns = [bars.heights.tolist() for bars in chart.bars]
        header = (chart.x.title, *(bars.label for bars in chart.bars))
        return [header, *zip(chart.bars[0].names, *columns, strict=True)]
    x = np.unique(np.concatenate([np.empty(0), *(line.x for line in chart.lines)]))
    cells = [_at(x, line.x, line.y) for line in chart.lines]
    header = (chart.x.title, *(line.label for line in chart.lines))
    return LongRows(header, [(x.astype(int) if chart.x.whole else x, *cells)])


def _at(all_x: Floats, x: Floats, y: Floats) -> Floats:
    values = np.full(len(all_x), np.nan)
    values[np.searchsorted(all_x, x)] = y.round(10)
    return values


def _paint_chart(chart: Chart, painter: QPainter, room: QRectF, wanted: Look) -> float:
    view = ChartView(axis_titles=True, fixed_look=wanted)
    view.paint_into(painter, room.toRect(), chart)
    view.deleteLater()
    return 1


def _paint_table(rows: Table, painter: QPainter, room: QRectF, wanted: Look) -> float:
    colours, texts = wanted.theme, [[cell_text(cell).split("\n") for cell in row] for row in rows]
    widths = [
        max(text_width(line) for cell in column for line in cell) + 14
        for column in zip(*texts, strict=True)
    ]
    widths[0] = min(widths[0], 240)
    least_height = 6 + 14 * max(len(cell) for row in texts for cell in row)
    zoom = min(wanted.zoom, room.width() / sum(widths), room.height() / len(rows) / least_height)
    stretch = room.width() / zoom / sum(widths)
    height = min(room.height() / zoom / len(rows), least_height + 6)
    painter.translate(room.topLeft())
    painter.scale(zoom, zoom)
    for number, ([name, *_], *cells) in enumerate(texts):
        box = QRectF(0, number * height, widths[0] * stretch, height)
        ink = colours.text if number else colours.muted
        painter.fillRect(QRectF(0, box.bottom(), room.width() / zoom, 0.7), colours.grid)
        draw_text(painter, box, elided(name, box.width()), ink, align=LEFT)
        for lines, width in zip(cells, widths[1:], strict=True):
            box = QRectF(box.right(), box.top(), width * stretch, height)
            for place, line in enumerate(lines):
                drop = (place - (len(lines) - 1) / 2) * 14
                draw_text(painter, box.translated(0, drop), line, ink, align=RIGHT)
    return zoom / wanted.zoom


def _paint_widget(
    widget: QWidget, title: str, painter: QPainter, room: QRectF, wanted: Look
) -> float:
    """Paint a widget at the figure's size and theme, and restore it afterwards."""
    own_titles = [each for each in widget.findChildren(FittedLabel) if each.text() == title]
    with _themed(widget, wanted.theme_name), _hidden([*_controls(widget), *own_titles]):
        least, full_scale = widget.minimumSizeHint(), wanted.zoom / look().zoom
        scale = min(
            full_scale, room.width() / max(least.width(), 1), room.height() / max(least.height(), 1)
        )
        with _resized(widget, (room.size() / scale).toSize()):
            painter.translate(room.topLeft())
            painter.scale(scale, scale)
            widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    return scale / full_scale


@contextmanager
def _themed(widget: QWidget, name: str) -> Iterator[None]:
    """Give one widget another theme for a while. The app's own would restyle every screen."""
    if name == look().theme_name:
        yield
        return
    other, own_rules = replace(look(), theme_name=name), widget.styleSheet()
    try:
        with borrowed_look(other):
            widget.setStyleSheet(style_sheet(other) + own_rules)
            yield
    finally:
        widget.setStyleSheet(own_rules)


@contextmanager
def _resized(widget: QWidget, size: QSize) -> Iterator[None]:
    least, most, place = widget.minimumSize(), widget.maximumSize(), widget.geometry()
    widget.setFixedSize(size)  # A scroll area would undo a plain resize at once.
    for layout in widget.findChildren(QLayout):
        layout.activate()
    try:
        yield
    finally:
        widget.setMinimumSize(least)
        widget.setMaximumSize(most)
        widget.setGeometry(place)


def _paint_frame(painter: QPainter, page: QRectF, title: str, note: str, wanted: Look) -> QRectF:
    """Paint the figure's title and note. Returns the room between them."""
    colours, zoom = wanted.theme, wanted.zoom
    room = QRectF(0, 0, page.width() / zoom, page.height() / zoom)
    margin = min(_MARGIN, room.width() / 50)
    room.adjust(margin, margin, -margin, -margin)
    painter.save()
    painter.scale(zoom, zoom)
    if title:
        sizes = range(_TITLE_SIZE, 11, -1)
        size = next((s for s in sizes if text_width(title, s, bold=True) <= room.width()), 12)
        # The lines are measured in plain type, which is narrower.
        lines = wrapped(title, room.width() * 0.92, size)[:3] if size == 12 else [title]
        for line in lines:
            box = QRectF(room.left(), room.top(), 1, size * 1.35)
            line = elided(line, room.width(), size, bold=True)
            draw_text(painter, box, line, colours.text, size, LEFT, bold=True)
            room.setTop(box.bottom())
        room.setTop(room.top() + 4)
    for line in reversed(wrapped(note, room.width(), _NOTE_SIZE)):
        room.setBottom(room.bottom() - 14)
        box = QRectF(room.bottomLeft(), QSize(1, 16))
        line = elided(line, room.width(), _NOTE_SIZE)
        draw_text(painter, box, line, colours.muted, _NOTE_SIZE, LEFT)
    painter.restore()
    room.setHeight(max(room.height() - 2, 1))
    return QRectF(room.topLeft() * zoom, room.size() * zoom)
