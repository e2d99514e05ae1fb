"""Draws a Chart with pyqtgraph.

The view's coordinates are the widget's own, and the Scales place the values. pyqtgraph's log
mode skips bands and marks, and a ViewBox measures every curve again on each frame.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsPathItem,
    QGraphicsRectItem,
    QGraphicsScene,
    QGraphicsView,
    QSizePolicy,
    QStyleOptionGraphicsItem,
    QWidget,
)

from bandit_engine.base.arrays import Floats
from bandit_engine.charts.chart import Band, Chart, Line, thinned, with_extremes
from bandit_engine.charts.scales import Scale, Tick
from bandit_gui.plots.overlay import ChartOverlay, Coat, ink
from bandit_gui.widgets.canvas import draw_text, elided, text_width
from bandit_gui.widgets.look import Look, blend, look, translucent

_BLANK = Chart("", Scale(0, 1), Scale(0, 1))
_NARROWEST_NAME = 56
_JAGGED = 2
_EVERYWHERE = QRectF(0, 0, 1e5, 1e5)


class ChartView(QWidget):
    """The widget that draws a `Chart`. A `fixed_look` overrides the window's theme and scale."""

    bar_clicked = Signal(int, int)

    def __init__(self, *, axis_titles: bool = False, fixed_look: Look | None = None) -> None:
        super().__init__()
        self.chart = _BLANK
        self.pointer: QPointF | None = None
        self._axis_titles, self._fixed_look = axis_titles, fixed_look
        self._frame = QRectF()
        self._only_coat: Coat | None = None  # Of the writing, while an export is painted in steps.
        self._axes_drawn_for: object = None
        self._curves: list[Any] = []
        self._curve_styles: list[object] = []
        self._bands: list[_Band] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

        self.canvas = pg.GraphicsView(self)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.viewport().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.viewport().installEventFilter(self)
        self.canvas.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.canvas.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._sheet = QGraphicsRectItem()  # It holds the curves and bands, in design units.
        self._sheet.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self._axes = _Layer(self, z=-1000)
        if fixed_look is None:  # An export has to stay a drawing, not become pixels.
            self._axes.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._writing = _Layer(self, z=1000)
        for item in (self._sheet, self._axes, self._writing):
            self.canvas.scene().addItem(item)

    def stop_caching(self) -> None:
        """For a view that is painted enlarged, where cached axes would be ragged."""
        self._axes.setCacheMode(QGraphicsItem.CacheMode.NoCache)

    @property
    def look(self) -> Look:
        return self._fixed_look or look()

    @property
    def overlay(self) -> ChartOverlay:
        return ChartOverlay(self.chart, self.look.theme, self._area(), self._frame)

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self.setAccessibleName(chart.title)
        self._lay_out()
        self._draw_lines()
        self._writing.update()

    def paint_into(self, painter: QPainter, box: QRect, chart: Chart) -> None:
        """Paint `chart` for an export, from a hidden view. pyqtgraph's SVG exporter raises."""
        self._prepare_export(box, chart)
        self.canvas.scene().render(painter, QRectF(box), QRectF(self.rect()))

    def coats(self, painter: QPainter, box: QRect, chart: Chart) -> list[Callable[[], None]]:
        """`paint_into` in calls for the axes, each band, curve and series of bars, and words."""
        self._prepare_export(box, chart)
        scene = self.canvas.scene()
        parts = self._axes, *self._bands, *self._curves, self._writing
        shown = [part for part in parts if part.isVisible()]

        def paint_only(wanted: QGraphicsItem, coat: Coat | None = None) -> None:
            self._only_coat = coat
            for part in shown:
                part.setVisible(part is wanted)
            scene.render(painter, QRectF(box), QRectF(self.rect()))

        writing = (partial(paint_only, self._writing, coat) for coat in self.overlay.coats())
        return [*(partial(paint_only, part) for part in shown[:-1]), *writing]

    def _prepare_export(self, box: QRect, chart: Chart) -> None:
        self.chart = chart
        self.resize(box.size())
        self._fit_canvas()

    def words_at(self, point: QPointF | None) -> str:
        """The axis title or series names at `point`, for the glossary. Empty inside the frame."""
        chart, frame = self.chart, self._frame
        across = f"{chart.x.title} (log scale)" if chart.x.log else chart.x.title
        names = "\n".join(each.label for each in chart.series)
        if point is None:
            return "\n".join([chart.y.title, across, names])
        if point.y() > frame.bottom():
            return across
        if point.x() < frame.left():
            return chart.y.title
        return names if point.x() > frame.right() else ""

    def minimumSizeHint(self) -> QSize:
        return QSize(round(220 * self.look.zoom), round(100 * self.look.zoom))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_canvas()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.updateGeometry()
            self._fit_canvas()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()  # It scrolls the page, not the plot.
            return True
        if event.type() == QEvent.Type.Leave:
            self.pointer = None
            self._writing.update()
        if not isinstance(event, QMouseEvent):
            return False
        self.pointer = event.position() / self.look.zoom
        self._writing.update()
        released = event.type() == QEvent.Type.MouseButtonRelease
        if released and (bar := self.overlay.bar_at(self.pointer)):
            self.bar_clicked.emit(*bar)
        return True

    def paint_layer(self, layer: "_Layer", painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(self.look.zoom, self.look.zoom)
        if layer is self._axes:
            self._paint_axes(painter)
        elif self._only_coat:
            self._only_coat(painter)
        else:
            self.overlay.paint(painter, self.pointer)

    def _area(self) -> QRectF:
        return QRectF(0, 0, self.width() / self.look.zoom, self.height() / self.look.zoom)

    def _lay_out(self) -> None:
        chart, area = self.chart, self._area()
        names = () if chart.lanes else tuple(each.label for each in chart.series)
        has_marks, is_empty = bool(chart.marks), bool(chart.empty_text)
        wanted = (chart.x, chart.y, names, has_marks, is_empty, area, self.look)
        if wanted == self._axes_drawn_for:
            return
        self._axes_drawn_for = wanted
        titles = 18 if self._axis_titles else 0
        self._y_ticks = [] if chart.lanes else chart.y.ticks(int(area.height() / 44))
        left = max((text_width(text, 11) + 8 + titles for _, text in self._y_ticks), default=8)
        names_width = max((text_width(name, bold=True) + 24 for name in names), default=0)
        if self._axis_titles:  # A wide chart can spare the room that keeps its frame still.
            names_width = math.ceil(names_width / 80) * 80
        right = max(min(names_width, area.width() * 0.34), 22)
        self._frame = area.adjusted(left, 20 if chart.marks else 9, -right, -20 - titles)
        self._x_ticks = _ticks_across(chart.x, self._frame.width())
        self._make_room_for_end_ticks()
        self._axes.update()

    def _make_room_for_end_ticks(self) -> None:
        """Narrow the frame if a label would be cut at the edge, where −500 would read as 500."""
        frame, area = self._frame, self._area()
        for value, text in self._x_ticks[:1] + self._x_ticks[-1:]:
            x = frame.left() + float(self.chart.x.place(value)) * frame.width()
            half = text_width(text, 11) / 2 + 1
            frame.adjust(max(half - x, 0), 0, min(area.right() - x - half, 0), 0)

    def _fit_canvas(self) -> None:
        self.canvas.resize(self.size())
        self.canvas.setBackground(self.look.theme.card)
        self._sheet.setScale(self.look.zoom)
        for layer in (self._axes, self._writing):
            layer.setRect(self.rect())
            layer.update()
        self.show_chart(self.chart)

    def _down(self, values: Floats) -> Floats:
        shares: Floats = self.chart.y.place(values).clip(0, 1)
        return self._frame.bottom() - shares * self._frame.height()

    def _paint_axes(self, painter: QPainter) -> None:
        chart, frame, colours = self.chart, self._frame, self.look.theme
        if chart.empty_text:  # With nothing measured, the figures on the axes would mean nothing.
            painter.fillRect(QRectF(frame.left(), frame.top(), 1, frame.height()), colours.grid)
            painter.fillRect(QRectF(frame.left(), frame.bottom(), frame.width(), 1), colours.grid)
            return
        for value, text in self._y_ticks:
            y = round(frame.bottom() - float(chart.y.place(value)) * frame.height())
            rule = colours.muted if value == 0 and chart.y.low < 0 else colours.grid
            painter.fillRect(QRectF(frame.left(), y, frame.width(), 1), QColor(rule))
            width = text_width(text, 11)
            draw_text(
                painter, QRectF(frame.left() - 6 - width, y - 7, width, 14), text, colours.muted, 11
            )
        for value, text in self._x_ticks:
            x = round(frame.left() + float(chart.x.place(value)) * frame.width())
            painter.fillRect(QRectF(x, frame.bottom(), 1, 4), QColor(colours.disabled))
            draw_text(painter, QRectF(x - 40, frame.bottom() + 5, 80, 14), text, colours.muted, 11)
        if self._axis_titles:
            below = QRectF(frame.left(), frame.bottom() + 21, frame.width(), 16)
            title = f"{chart.x.title} (log scale)" if chart.x.log else chart.x.title
            draw_text(painter, below, elided(title, below.width()), colours.muted)
            if not chart.lanes:
                painter.rotate(-90)
                beside = QRectF(-frame.bottom(), 0, frame.height(), 16)
                draw_text(
                    painter, beside, elided(chart.y.title, frame.height() + 18), colours.muted
                )

    def _draw_lines(self) -> None:
        chart, colours = self.chart, self.look.theme
        bands: list[tuple[Floats, Band, QColor]] = []
        points = max(100, round(self._frame.width() / 3))
        for index, line in enumerate(chart.lines):
            before = chart.lines[index - 1]
            if not (index and line.x is before.x and line.rising and before.rising):
                kept = thinned(line.x, chart.x, points)
                kept = kept if line.rising else with_extremes(kept, line.y)
                x = self._frame.left() + chart.x.place(line.x[kept]) * self._frame.width()
            curve, y = self._curve(index, line), self._down(line.y[kept])
            # Separate segments draw far faster, but would restart the dashes at every point.
            # A figure has neater joins without them, unless a jagged line would take minutes.
            neat = self._fixed_look and self._travel(y) < _JAGGED
            curve.setSegmentedLineMode("off" if line.dashed or neat else "on")
            curve.setData(x, y)
            for band, opacity in ((line.spread, 0.13), (line.error, 0.35)):
                if band is not None:
                    fill = translucent(ink(line.style_index, colours), opacity)
                    bands.append((x, (band[0][kept], band[1][kept]), fill))
        for index, curve in enumerate(self._curves):
            curve.setVisible(index < len(chart.lines))
        while len(self._bands) < len(bands):
            self._bands.append(_Band(self._sheet))
            self._bands[-1].setPen(QPen(Qt.PenStyle.NoPen))
            self._bands[-1].setZValue(-1)
        for index, item in enumerate(self._bands):
            item.setVisible(index < len(bands))
        for item, (x, (low, high), fill) in zip(self._bands, bands, strict=False):
            edge = self._down(np.concatenate([low, high[::-1]]))
            item.setPath(pg.arrayToQPath(np.concatenate([x, x[::-1]]), edge))
            item.setBrush(fill)
            item.smoothed = not self._fixed_look or self._travel(edge) < 2 * _JAGGED

    def _travel(self, y: Floats) -> float:
        """The total vertical distance that a line covers, in heights of the frame."""
        return float(np.abs(np.diff(y)).sum() / max(self._frame.height(), 1))

    def _curve(self, index: int, line: Line) -> Any:
        if index == len(self._curves):
            self._curves.append(_Curve(antialias=True, skipFiniteCheck=True, parent=self._sheet))
            self._curve_styles.append(None)
        curve = self._curves[index]
        style = (line.style_index, line.dashed, line.faint, self.look)
        if style != self._curve_styles[index]:
            self._curve_styles[index] = style
            colours = self.look.theme
            colour = blend(colours.card, ink(line.style_index, colours), 0.45 if line.faint else 1)
            dashes = Qt.PenStyle.DashLine if line.dashed else Qt.PenStyle.SolidLine
            width = (1.5 if line.dashed else 2.4) * self.look.line_weight
            curve.setPen(pg.mkPen(colour, width=width, style=dashes, cosmetic=False))
        return curve


def _ticks_across(scale: Scale, width: float) -> list[Tick]:
    """The ticks of the x axis. Long names are shortened before any is left out."""
    widest = max(text_width(text, 11) for _, text in scale.ticks(8) or [(0, "0")])
    if not scale.named_ticks:
        return scale.ticks(min(int(width / (widest + 22)), 10))
    ticks = scale.ticks(int(width / (min(widest, _NARROWEST_NAME) + 22)))
    return [(x, elided(text, width / len(ticks) - 8, 11, in_middle=True)) for x, text in ticks]


class _Curve(pg.PlotCurveItem):  # type: ignore[misc]
    def boundingRect(self) -> QRectF:
        """A fixed, huge rectangle: measuring the points would cost more than drawing them."""
        return _EVERYWHERE


class _Band(QGraphicsPathItem):
    smoothed = True  # In a large figure, smoothing a jagged edge would take seconds.

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        if not self.smoothed:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        super().paint(painter, option, widget)


class _Layer(QGraphicsRectItem):
    """A sheet over the whole view, which the view paints."""

    def __init__(self, view: ChartView, z: float) -> None:
        super().__init__()
        self._view = view
        self.setPen(QPen(Qt.PenStyle.NoPen))
        self.setZValue(z)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        self._view.paint_layer(self, painter)
