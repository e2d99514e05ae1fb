"""Anything that can be exported: a picture, and the numbers behind it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QRectF, QSize
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from bandit_engine.base.arrays import Floats
from bandit_engine.files.spreadsheets import Cell, Rows
from bandit_gui.plots.chart import Chart
from bandit_gui.plots.view import ChartView
from bandit_gui.widgets.canvas import LEFT, RIGHT, draw_text, elided, wrapped
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.look import Look
from bandit_gui.widgets.numbers import cell_text

# 16 by 9, dark on white, in type that reads from the back of a room.
_SLIDE = QSize(1280, 720)
_SLIDE_LOOK = Look("light", zoom=1.6)
_MARGIN = 28


@dataclass(frozen=True)
class Exportable:
    title: str
    size: QSize
    paint: Callable[[QPainter], None]
    rows: Callable[[], Rows]


def exportable_chart(chart: Chart, rows: Callable[[], Rows] | None = None) -> Exportable:
    return Exportable(
        chart.title, _SLIDE, partial(_paint_slide, chart), rows or partial(chart_rows, chart)
    )


def exportable_table(title: str, shown: Rows, note: str, rows: Callable[[], Rows]) -> Exportable:
    return Exportable(title, _SLIDE, partial(_paint_table, title, shown, note), rows)


def exportable_widget(title: str, widget: QWidget, rows: Callable[[], Rows]) -> Exportable:
    """A part of the window, as it looks but for its buttons."""

    def paint(painter: QPainter) -> None:
        buttons = [button for button in widget.findChildren(IconButton) if button.isVisible()]
        for button in buttons:
            button.hide()
        widget.render(painter, QPoint())
        for button in buttons:
            button.show()

    return Exportable(title, widget.size(), paint, rows)


def chart_rows(chart: Chart) -> Rows:
    """Every point, not only those that were drawn."""
    if chart.bars:
        columns = [bars.heights.tolist() for bars in chart.bars]
        header = (chart.x.title, *(bars.label for bars in chart.bars))
        return [header, *zip(chart.bars[0].names, *columns, strict=True)]
    x = np.unique(np.concatenate([np.empty(0), *(line.x for line in chart.lines)]))
    cells = [_at(x, line.x, line.y) for line in chart.lines]
    first = (x.astype(int) if chart.x.whole else x).tolist()
    return [
        (chart.x.title, *(line.label for line in chart.lines)),
        *zip(first, *cells, strict=True),
    ]


def _at(all_x: Floats, x: Floats, y: Floats) -> list[Cell]:
    values = np.full(len(all_x), np.nan)
    values[np.searchsorted(all_x, x)] = y.round(10)
    return list(values.tolist())


def _paint_slide(chart: Chart, painter: QPainter) -> None:
    view = ChartView(axis_titles=True, fixed_look=_SLIDE_LOOK)
    view.paint_into(painter, _paint_frame(painter, chart.title, chart.note).toRect(), chart)
    view.deleteLater()


def _paint_table(title: str, rows: Rows, note: str, painter: QPainter) -> None:
    room, colours = _paint_frame(painter, title, note), _SLIDE_LOOK.theme
    height, first_width = min(room.height() / len(rows), 52), room.width() * 0.26
    width = (room.width() - first_width) / (len(rows[0]) - 1)
    for number, (name, *cells) in enumerate(rows):
        box = QRectF(room.left(), room.top() + number * height, first_width, height)
        ink, size = (colours.text, 20) if number else (colours.muted, 16)
        painter.fillRect(QRectF(box.left(), box.bottom(), room.width(), 1), colours.grid)
        draw_text(painter, box, elided(cell_text(name), first_width, size), ink, size, LEFT)
        for cell in cells:
            box = QRectF(box.right(), box.top(), width, height)
            lines = cell_text(cell).split("\n")
            for place, line in enumerate(lines):
                drop = (place - (len(lines) - 1) / 2) * (size + 3)
                draw_text(painter, box.translated(0, drop), line, ink, size, RIGHT)


def _paint_frame(painter: QPainter, title: str, note: str) -> QRectF:
    """The slide's title and note. Returns the room between them."""
    colours = _SLIDE_LOOK.theme
    page = QRectF(0, 0, _SLIDE.width(), _SLIDE.height())
    painter.fillRect(page, QColor(colours.card))
    room = page.adjusted(_MARGIN, _MARGIN - 8, -_MARGIN, -_MARGIN + 8)
    title = elided(title, room.width(), 28, bold=True)
    draw_text(
        painter, QRectF(room.topLeft(), QSize(1, 40)), title, colours.text, 28, LEFT, bold=True
    )
    room.setTop(room.top() + 48)
    for line in reversed(wrapped(note, room.width(), 17)):
        room.setBottom(room.bottom() - 22)
        draw_text(painter, QRectF(room.bottomLeft(), QSize(1, 22)), line, colours.muted, 17, LEFT)
    return room.adjusted(0, 0, 0, -10)
