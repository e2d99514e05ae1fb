"""What is written on a chart: the names at the lines' ends, bars, marks and the read-out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from bandit_engine.base.wording import counted, reading
from bandit_engine.charts.chart import Bars, Chart, Line
from bandit_gui.widgets.canvas import (
    LEFT,
    RIGHT,
    draw_marker,
    draw_text,
    elided,
    fill_box,
    first_that_fits,
    outline_box,
    pen,
    text_width,
    wrapped,
)
from bandit_gui.widgets.look import Theme, blend, translucent

_LINE_HEIGHT = 15
_LANE_TITLE = 16

Coat = Callable[[QPainter], None]


def ink(style_index: int | None, colours: Theme) -> str:
    """The colour of a series: its player's, or the muted one for None."""
    return colours.muted if style_index is None else colours.player(style_index)


@dataclass(frozen=True)
class ChartOverlay:
    """Paints all of a chart but its axes and curves, and finds what is under the pointer.

    `area` is the whole picture and `frame` the part inside the axes, in design units.
    """

    chart: Chart
    colours: Theme
    area: QRectF
    frame: QRectF

    def paint(self, painter: QPainter, pointer: QPointF | None) -> None:
        for coat in self.coats():
            coat(painter)
        if not self.chart.empty_text and pointer is not None and self.frame.contains(pointer):
            self._paint_readout(painter, pointer)

    def coats(self) -> list[Coat]:
        """All but the read-out, in the order of painting. Each series of bars has its own."""
        squeeze = [] if self.chart.y.squeezed_to is None else [self._paint_squeeze]
        series = enumerate(self.chart.bars)
        bars = (partial(self._paint_bars, index=index, bars=each) for index, each in series)
        return [*squeeze, *bars, self._paint_words]

    def bar_at(self, point: QPointF) -> tuple[int, int] | None:
        """The indices of the series and the bar at `point`. The room above a bar counts too."""
        x = self._x_at(point)
        for index, bars in enumerate(self.chart.bars):
            hits = np.flatnonzero((bars.left <= x) & (x < bars.right) & (bars.heights > 0))
            if len(hits) and self._lane(index).contains(point):
                return index, int(hits[0])
        return None

    def readout(self, point: QPointF) -> tuple[float, str, list[tuple[str, int | None, str]]]:
        """The x under the pointer, a heading, and each series' name, style and value there."""
        chart, x = self.chart, self._x_at(point)
        if hit := self.bar_at(point):
            bars, bar = chart.bars[hit[0]], hit[1]
            rows = [(bars.label, bars.style_index, reading(bars.heights[bar]))]
            if bars.ceilings is not None and np.isfinite(bars.ceilings[bar]):
                rows.append(("bound", None, reading(bars.ceilings[bar])))
            return (bars.left[bar] + bars.right[bar]) / 2, bars.names[bar], rows
        lines = [line for line in chart.lines if len(line.x)]
        if not lines:
            return x, "", []
        measured = [line for line in lines if not line.dashed] or lines
        x = min((_nearest(line, x) for line in measured), key=lambda near: abs(near - x))
        rows = [
            (line.label, line.style_index, reading(line.y[np.searchsorted(line.x, x)]))
            for line in lines
            if _nearest(line, x) == x
        ]
        return x, f"{chart.x.title} {reading(x)}", rows

    def _x_at(self, point: QPointF) -> float:
        return float(self.chart.x.value_at((point.x() - self.frame.left()) / self.frame.width()))

    def _across(self, x: float) -> float:
        return self.frame.left() + float(self.chart.x.place(x)) * self.frame.width()

    def _down(self, y: float) -> float:
        share = min(max(float(self.chart.y.place(y)), 0), 1)
        return self.frame.bottom() - share * self.frame.height()

    def _lane(self, index: int) -> QRectF:
        if not self.chart.lanes:
            return self.frame
        height = self.frame.height() / len(self.chart.bars)
        return QRectF(
            self.frame.left(), self.frame.top() + index * height, self.frame.width(), height
        )

    def _paint_words(self, painter: QPainter) -> None:
        self._paint_marks(painter)
        self._paint_names(painter)
        if self.chart.empty_text:
            self._paint_empty_text(painter)

    def _paint_empty_text(self, painter: QPainter) -> None:
        lines = wrapped(self.chart.empty_text, self.frame.width() - 20, 13)
        for number, line in enumerate(lines):
            box = QRectF(0, 0, text_width(line, 13) + 12, 18)
            box.moveCenter(self.frame.center() + QPointF(0, 18 * number - 9 * (len(lines) - 1)))
            painter.fillRect(box, self.colours.card)
            draw_text(painter, box, line, self.colours.muted, 13)

    def _paint_squeeze(self, painter: QPainter) -> None:
        band = QRectF(self.frame)
        band.setBottom(self._down(self.chart.y.high))
        painter.fillRect(band, translucent(self.colours.muted, 0.1))
        corner = QRectF(band.left() + 14, band.bottom() - 16, 1, 14)
        draw_text(painter, corner, "log scale", self.colours.muted, 11, LEFT)

    def _paint_bars(self, painter: QPainter, index: int, bars: Bars) -> None:
        lane, colour = self._lane(index), ink(bars.style_index, self.colours)
        tallest = max(float(bars.heights.max(initial=0)), 1e-300)
        room = max(lane.height() - _LANE_TITLE - 3, 4)
        if self.chart.lanes:
            peak = QRectF(lane.left(), lane.bottom() - room, lane.width(), 1)
            painter.fillRect(peak, self.colours.grid)
            count = int(tallest)
            wordings = [f"tallest bar: {counted(count, 'run')}", f"tallest: {count:,}"]
            free = lane.width() - text_width(bars.label, bold=True) - 30
            above, text = peak.adjusted(0, -14, 0, -1), first_that_fits(wordings, free, 11)
            draw_text(painter, above, text, self.colours.muted, 11, RIGHT)
        for bar in np.flatnonzero(bars.heights):
            left, right = self._across(bars.left[bar]), self._across(bars.right[bar])
            if self.chart.lanes:
                height = max(room * bars.heights[bar] / tallest, 1.5)
            else:
                height = max(lane.bottom() - self._down(bars.heights[bar]), 1)
            gap = 1 if right - left > 4 else 0
            box = QRectF(left, lane.bottom() - height, right - left - gap, height)
            painter.fillRect(box, blend(self.colours.card, colour, 0.85))
            if bars.ceilings is not None and np.isfinite(bars.ceilings[bar]):
                level = self._down(bars.ceilings[bar])
                painter.setPen(pen(colour, 1, Qt.PenStyle.DotLine))
                painter.drawLine(QLineF(box.center().x(), box.top(), box.center().x(), level))
                painter.setPen(pen(colour, 2.5))
                painter.drawLine(QLineF(box.left(), level, box.right(), level))
            if not self.chart.lanes and bars.style_index is not None and box.width() >= 9:
                draw_marker(
                    painter, QPointF(box.center().x(), box.top() - 7), bars.style_index, colour, 3.5
                )
        if self.chart.lanes:
            painter.fillRect(
                QRectF(lane.bottomLeft(), lane.bottomRight() + QPointF(0, 1)), self.colours.grid
            )

    def _paint_marks(self, painter: QPainter) -> None:
        named: list[QRectF] = []
        for mark in self.chart.marks:
            x = self._across(mark.x)
            painter.setPen(pen(self.colours.gold, 2))
            painter.drawLine(QLineF(x, self.frame.top() - 3, x, self.frame.top() + 1))
            for index in range(len(self.chart.bars)):  # It steps over each lane's name.
                lane = self._lane(index)
                painter.drawLine(QLineF(x, lane.top() + _LANE_TITLE + 3, x, lane.bottom()))
            if not self.chart.bars:
                painter.setPen(pen(self.colours.gold, 1, Qt.PenStyle.DashLine))
                painter.drawLine(QLineF(x, self.frame.top(), x, self.frame.bottom()))
            width = text_width(mark.label, bold=True)
            left = min(max(x - width / 2, 0), self.area.right() - width)
            box = QRectF(left, self.frame.top() - 18, width, _LINE_HEIGHT)
            if not any(box.intersects(other) for other in named):
                named.append(box.adjusted(-8, 0, 8, 0))
                draw_text(painter, box, mark.label, self.colours.gold, bold=True)

    def _paint_names(self, painter: QPainter) -> None:
        if self.chart.lanes:
            for index, bars in enumerate(self.chart.bars):
                lane = self._lane(index)
                self._paint_name(painter, QPointF(lane.left(), lane.top() + 10), bars, marked=True)
            return
        names: list[tuple[QPointF, Line | Bars]] = [
            (QPointF(self.frame.right(), self.frame.top()), bars) for bars in self.chart.bars
        ]
        for line in self.chart.lines:
            if len(line.x) and line.x[-1] >= self.chart.x.low and not self.chart.empty_text:
                end = QPointF(self._across(line.x[-1]), self._down(line.y[-1]))
                names.append((end, line))
                if line.style_index is not None and not line.dashed and not line.faint:
                    for at in range(len(line.x)) if line.dotted else [-1]:
                        point = QPointF(self._across(line.x[at]), self._down(line.y[at]))
                        draw_marker(
                            painter,
                            point,
                            line.style_index,
                            ink(line.style_index, self.colours),
                            3.8,
                        )
        names.sort(key=lambda name: name[0].y())
        levels = _spread(
            [end.y() for end, _ in names], self.area.top() + 7, self.frame.bottom() - 6
        )
        # While every name stands right beside its line's marker, none needs one of its own.
        moved = any(
            abs(level - end.y()) >= 4 for (end, _), level in zip(names, levels, strict=True)
        )
        for (end, series), level in zip(names, levels, strict=True):
            marked = moved or isinstance(series, Bars)
            self._paint_name(painter, QPointF(end.x() + 8, level), series, marked=marked)

    def _paint_name(
        self, painter: QPainter, at: QPointF, series: Line | Bars, *, marked: bool
    ) -> None:
        colour = ink(series.style_index, self.colours)
        bold = not (isinstance(series, Line) and (series.dashed or series.faint))
        indent = 13 if marked and bold and series.style_index is not None else 0
        text = elided(series.label, self.area.right() - at.x() - indent, bold=bold)
        box = QRectF(at.x() + indent, at.y() - 7, text_width(text, bold=bold), 14)
        painter.fillRect(box.adjusted(-indent, 1, 2, -1), QColor(self.colours.card))
        if indent and series.style_index is not None:
            draw_marker(painter, at + QPointF(5, 0), series.style_index, colour, 3.2)
        draw_text(painter, box, text, colour, 12, LEFT, bold=bold)

    def _paint_readout(self, painter: QPainter, pointer: QPointF) -> None:
        value, heading, rows = self.readout(pointer)
        if not rows:
            return
        x = self._across(value)
        painter.setPen(pen(self.colours.muted, 1))
        painter.drawLine(QLineF(x, self.frame.top(), x, self.frame.bottom()))
        widest = max(text_width(f"{name}      {number}") for name, _, number in rows)
        width = min(max(widest + 14, text_width(heading, bold=True)) + 16, self.area.width())
        height = _LINE_HEIGHT * (len(rows) + 1) + 10
        left = x + 10 if x + 10 + width <= self.area.right() else max(0, x - 10 - width)
        top = max(0, min(pointer.y() - height / 2, self.area.bottom() - height))
        box = QRectF(left, top, width, height)
        fill_box(painter, box, self.colours.raised, 6)
        outline_box(painter, box, self.colours.muted, 6, 1)
        line = QRectF(left + 8, top + 5, width - 16, _LINE_HEIGHT)
        heading = elided(heading, line.width(), bold=True, in_middle=True)
        draw_text(painter, line, heading, self.colours.text, 12, LEFT, bold=True)
        for name, style_index, number in rows:
            line.translate(0, _LINE_HEIGHT)
            if style_index is not None:
                centre = QPointF(line.left() + 4, line.center().y())
                draw_marker(painter, centre, style_index, ink(style_index, self.colours), 3.5)
            name = elided(name, line.width() - 20 - text_width(number))
            draw_text(painter, line.adjusted(14, 0, 0, 0), name, self.colours.text, 12, LEFT)
            draw_text(painter, line, number, self.colours.text, 12, RIGHT)


def _nearest(line: Line, x: float) -> float:
    after = int(np.searchsorted(line.x, x))
    return float(min(line.x[max(after - 1, 0) : after + 1], key=lambda near: abs(near - x)))


def _spread(levels: list[float], top: float, bottom: float) -> list[float]:
    """Move ascending levels apart until names at them no longer overlap."""
    placed: list[float] = []
    for level in levels:
        placed.append(max(level, placed[-1] + _LINE_HEIGHT - 1 if placed else top))
    for index in reversed(range(len(placed))):
        placed[index] = min(placed[index], bottom)
        bottom = placed[index] - _LINE_HEIGHT + 1
    return placed
