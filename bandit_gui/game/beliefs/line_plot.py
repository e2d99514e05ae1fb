"""A machine's column as a small plot of its payouts against the visitor's feature."""

from functools import lru_cache
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from bandit_engine.base.arrays import Floats
from bandit_engine.charts.scales import Scale
from bandit_gui.game.beliefs.lines import FittedLines, feature_text
from bandit_gui.plots.shapes import polygon_from
from bandit_gui.widgets.canvas import (
    draw_dot,
    draw_text,
    fill_polygon,
    kept_pen,
    polygon,
    text_width,
)
from bandit_gui.widgets.look import legible, look, theme, translucent

FEATURE_AXIS_HEIGHT = 20
BAND_OPACITY = 0.27  # The grid and the score to beat show through.
_Numbers = TypeVar("_Numbers", float, Floats)


class LinePlot:
    """Paints one machine's line, band and pulls. The chart puts today's bar at `today_x`."""

    def __init__(self, lines: FittedLines, machine: int, column: QRectF, scale: Scale) -> None:
        """`column` reaches from the top of `scale` to its bottom."""
        gap = min(column.width() * 0.06, 12)
        self._lines, self._machine, self._scale = lines, machine, scale
        self._column, self._box = column, column.adjusted(gap, 0, -gap, 0)
        self._weight = look().line_weight
        self.today_x = self._x(lines.today)

    def paint_under_bar(self, painter: QPainter, colour: str) -> None:
        painter.save()
        painter.setClipRect(self._box, Qt.ClipOperation.IntersectClip)
        self._paint_bands(painter, colour)
        painter.restore()
        self._paint_axis(painter)

    def paint_over_bar(self, painter: QPainter) -> None:
        self._paint_pulls(painter)
        self._paint_truth(painter)

    def _x(self, value: _Numbers) -> _Numbers:
        first, last = self._lines.values.item(0), self._lines.values.item(-1)
        return self._box.left() + (value - first) / (last - first) * self._box.width()

    def _y(self, height: _Numbers) -> _Numbers:
        low, high = self._scale.low, self._scale.high
        return self._box.bottom() - (height - low) / (high - low) * self._box.height()

    def _paint_bands(self, painter: QPainter, colour: str) -> None:
        lines, machine, colours = self._lines, self._machine, theme()
        xs = self._x(lines.values)
        around = np.append(xs, xs[::-1])
        centres, halves = (part[:, machine] for part in lines.band)
        if halves.any():
            outline = polygon_from(around, self._edges(centres, halves))
            fill_polygon(painter, outline, translucent(colour, BAND_OPACITY))
        if lines.ghost and machine in lines.updated:
            was = [part[:, machine] for part in lines.ghost]
            painter.setPen(kept_pen(colours.muted, 1.4 * self._weight, Qt.PenStyle.DashLine))
            for side in (-1, 1) if was[1].any() else (0,):
                painter.drawPolyline(polygon_from(xs, self._y(was[0] + side * was[1])))
        painter.setPen(kept_pen(colour, 2.4 * self._weight))
        painter.drawLine(QLineF(xs[0], self._y(centres[0]), xs[-1], self._y(centres[-1])))

    def _edges(self, centres: Floats, halves: Floats) -> Floats:
        return self._y(np.append(centres + halves, (centres - halves)[::-1]))

    def _paint_pulls(self, painter: QPainter) -> None:
        dots, colours, box = self._lines.dots[self._machine], theme(), self._box
        least = min(max(box.width() / 70, 1.4), 2.4) * self._weight**0.5
        ys = self._y(dots.payouts)
        shown = ys.clip(box.top(), box.bottom())
        # The area of a dot grows with its count, until it would hide the line.
        radii = least * np.sqrt(dots.counts).clip(max=3)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.muted))
        columns = self._x(dots.values), shown, radii, (ys - shown).round(3)
        for x, y, radius, beyond in zip(*(each.tolist() for each in columns), strict=True):
            if beyond:  # A tip shows that the payout lies past the axis.
                painter.drawPolygon(polygon(QPointF(x, y), [4] * 3, 0.5 * (beyond > 0)))
            else:
                painter.drawEllipse(QPointF(x, y), radius, radius)
        if (last := self._lines.last_pull) and last[0] == self._machine:
            at = QPointF(self._x(last[1]), min(max(self._y(last[2]), box.top()), box.bottom()))
            painter.setPen(kept_pen(colours.text, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(at, 3 * least + 2, 3 * least + 2)

    def _paint_truth(self, painter: QPainter) -> None:
        if self._lines.truth:
            values, means = self._lines.truth
            half = min(max(self._box.width() / len(values) * 0.3, 1.5), 10)
            ys = self._y(means[:, self._machine]).tolist()
            marks = zip(self._x(values).tolist(), ys, strict=True)
            painter.setPen(kept_pen(theme().gold, 2 * self._weight))
            painter.drawLines([QLineF(x - half, y, x + half, y) for x, y in marks])

    def _paint_axis(self, painter: QPainter) -> None:
        """The upright line of the visitor, with its value and those of the ends beneath."""
        colours, box, lines = theme(), self._box, self._lines
        floor = box.bottom() + 5
        painter.fillRect(QRectF(box.left(), floor, box.width(), 1), colours.disabled)
        painter.setPen(kept_pen(colours.text, 1.2 * self._weight))
        painter.drawLine(QLineF(self.today_x, box.top(), self.today_x, floor))
        draw_dot(painter, QPointF(self.today_x, floor), 2.5, colours.text)
        left, width = self._column.left(), self._column.width()
        marks = tuple(
            (value, round(self._x(value) - left, 1)) for value in (lines.today, *lines.ends)
        )
        for number, (place, text) in enumerate(_axis_labels(marks, round(width, 1), legible(11))):
            ink = colours.muted if number else colours.text
            draw_text(painter, place.translated(left, floor + 3), text, ink, 11, bold=not number)


@lru_cache(maxsize=8)  # Every column has the same.
def _axis_labels(
    marks: tuple[tuple[float, float], ...], room: float, size: int
) -> list[tuple[QRectF, str]]:
    """The box and text of each value, by its x in the column. One gives way to those before it."""
    labels: list[tuple[QRectF, str]] = []
    for value, x in marks:
        width = text_width(text := feature_text(value), size, bold=True)
        place = QRectF(max(min(x - width / 2, room - width - 2), 2), 0, width, 14)
        if width + 8 > room:
            break
        if not any(place.adjusted(-8, 0, 8, 0).intersects(other) for other, _ in labels):
            labels.append((place, text))
    return labels
