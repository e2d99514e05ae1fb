"""The picture under a working: what its numbers look like."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from bandit_engine.base.wording import exact, figure
from bandit_engine.exercises.pictures import BetaUpdate, Interval, MachineBars, Picture
from bandit_engine.knowledge.posteriors import BetaPosterior
from bandit_gui.widgets.canvas import (
    LEFT,
    Canvas,
    draw_dot,
    draw_text,
    fill_box,
    fill_polygon,
    pen,
    text_width,
)
from bandit_gui.widgets.look import blend, look, theme

_ROW = 1.9  # In sizes of type.


class WorkingPicture(Canvas):
    """Draws a problem's `Picture`."""

    def __init__(self) -> None:
        super().__init__()
        self._picture: Picture | None = None
        self._size = 13

    def show_picture(self, picture: Picture | None, type_size: int) -> None:
        self._picture, self._size = picture, type_size
        rows = 3.0 if isinstance(picture, Interval) else 6.5
        rows = len(picture.bars) + 1 if isinstance(picture, MachineBars) else rows
        self.set_least_size(200, rows * _ROW * type_size)
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        match self._picture:
            case MachineBars():
                self._paint_bars(painter, area, self._picture)
            case Interval():
                self._paint_interval(painter, self._paint_axis(painter, area), self._picture)
            case BetaUpdate():
                self._paint_update(painter, self._paint_axis(painter, area), self._picture)

    def _paint_bars(self, painter: QPainter, area: QRectF, picture: MachineBars) -> None:
        colours, size, bars = theme(), self._size, picture.bars
        fills = colours.player(1), blend(colours.card, colours.player(1), 0.45).name()
        line = QRectF(area.left(), area.top(), area.width(), _ROW * size)
        start = max(text_width(bar.name, size, bold=True) for bar in bars) + size
        longest = max(bars, key=lambda bar: sum(bar.parts))
        room = area.width() - start - text_width(longest.total, size, bold=True) - size
        for bar in bars:
            ink = colours.gold if bar.stands_out else colours.text
            draw_text(painter, line, bar.name, ink, size, LEFT, bold=bar.stands_out)
            left = start
            for part, fill in zip(bar.parts, fills, strict=False):
                width = part / sum(longest.parts) * room
                fill_box(painter, QRectF(left, line.center().y() - size / 2, width, size), fill, 2)
                left += width
            end = line.adjusted(left + size / 2 * any(bar.parts), 0, 0, 0)
            draw_text(painter, end, bar.total, ink, size, LEFT, bold=bar.stands_out)
            line.translate(0, line.height())
        line.setLeft(start)
        for name, fill in zip(picture.legend, fills, strict=False):
            fill_box(painter, QRectF(line.left(), line.center().y() - 5, 10, 10), fill, 2)
            draw_text(painter, line.adjusted(16, 0, 0, 0), name, colours.muted, size, LEFT)
            line.setLeft(line.left() + text_width(name, size) + 32)

    def _paint_axis(self, painter: QPainter, area: QRectF) -> QRectF:
        """Draw an axis from 0 to 1, and return the room above it."""
        plot = area.adjusted(2 * self._size, 0, -2 * self._size, -_ROW * self._size)
        painter.setPen(pen(theme().muted))
        painter.drawLine(QLineF(plot.bottomLeft(), plot.bottomRight()))
        for value in (0, 0.25, 0.5, 0.75, 1):
            x = plot.left() + value * plot.width()
            painter.setPen(pen(theme().muted))
            painter.drawLine(QLineF(x, plot.bottom(), x, plot.bottom() + 4))
            self._write(painter, x, plot.bottom() + self._size + 2, exact(value), theme().muted)
        return plot

    def _paint_interval(self, painter: QPainter, plot: QRectF, interval: Interval) -> None:
        colours, size = theme(), self._size
        values = interval.low, interval.average, interval.high
        low, middle, high = (plot.left() + value * plot.width() for value in values)
        y = plot.bottom() - size
        fill = blend(colours.card, colours.player(1), 0.6)
        fill_box(painter, QRectF(low, y - size / 2, high - low, size), fill, 3)
        draw_dot(painter, QPointF(middle, y), size / 2.5, colours.text, colours.card)
        for x, value in zip((low, middle, high), values, strict=True):
            self._write(painter, x, y - 1.4 * size, figure(value), colours.text)

    def _paint_update(self, painter: QPainter, plot: QRectF, update: BetaUpdate) -> None:
        colours, size = theme(), self._size
        means = np.linspace(0.001, 0.999, 200)
        heights = [
            BetaPosterior(np.array(float(a)), np.array(float(b))).density(means)
            for a, b in (update.prior, update.posterior)
        ]
        scale = (plot.height() - _ROW * size) / np.max(heights)
        xs = plot.left() + means * plot.width()
        prior, posterior = (
            [QPointF(x, y) for x, y in zip(xs, plot.bottom() - each * scale, strict=True)]
            for each in heights
        )
        under = QPolygonF([plot.bottomLeft(), *posterior, plot.bottomRight()])
        fill_polygon(painter, under, blend(colours.card, colours.player(1), 0.3))
        weight, left = 2 * look().line_weight, plot.left()
        for points, ink, style, name, (a, b) in (
            (prior, colours.muted, Qt.PenStyle.DashLine, "prior", update.prior),
            (posterior, colours.player(1), Qt.PenStyle.SolidLine, "posterior", update.posterior),
        ):
            painter.setPen(pen(ink, weight, style))
            painter.drawPolyline(QPolygonF(points))
            painter.drawLine(QLineF(left, size * 0.7, left + 22, size * 0.7))
            words = f"{name} ({a}, {b})"
            draw_text(
                painter, QRectF(left + 28, 0, 0, size * 1.4), words, colours.muted, size, LEFT
            )
            left += text_width(words, size) + 44

    def _write(self, painter: QPainter, x: float, y: float, text: str, ink: str) -> None:
        draw_text(painter, QRectF(x, y, 0, 0), text, ink, self._size)
