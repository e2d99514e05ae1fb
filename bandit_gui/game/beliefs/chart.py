"""Under each machine, what the followed player believes of it."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from bandit_engine.base.arrays import Floats
from bandit_engine.charts.scales import Scale, abbreviated
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.policies.decision import TIE
from bandit_gui.game.beliefs.line_plot import FEATURE_AXIS_HEIGHT, LinePlot
from bandit_gui.game.beliefs.picture import LARGEST_BAR, BeliefPicture, column_caption, true_mean
from bandit_gui.game.machine_button import column_glow
from bandit_gui.plots.shapes import fill_kept_polygon, polygon_from
from bandit_gui.widgets.canvas import (
    RIGHT,
    Canvas,
    design_area,
    draw_dot,
    draw_text,
    drawn_width,
    fill_box,
    fill_polygon,
    first_that_fits,
    kept_pen,
    polygon,
    text_width,
)
from bandit_gui.widgets.look import blend, look, theme

AXIS_WIDTH = 36
_FOOT = 20
_NARROWEST_LABELLED = 40
_ROOMY = 100  # A column this wide has room for a figure beside its marker.
_HEADROOM = 24
_OVER_DOT = 15  # From the middle of a dot to the middle of the figure above it.
_HALF_CAP = 21
_GRIP = 12


class BeliefChart(Canvas):
    """The beliefs about one row of machines. All rows share one scale."""

    def __init__(self) -> None:
        super().__init__()
        self.machines = range(0)
        self.column_width = 1.0
        self.held: dict[int, float] = {}  # A true mean that is being moved, by its machine.
        self._picture: BeliefPicture | None = None
        self.setMouseTracking(True)

    def show_picture(self, picture: BeliefPicture) -> None:
        self._picture = picture
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if self._picture:
            painting = _Painting(painter, self._picture, area, self.machines, self.column_width)
            painting.paint(self.held)

    def true_mean_at(self, point: QPointF) -> int | None:
        """The machine whose dashed line of the true mean is at `point`, if any."""
        place = math.floor((point.x() - AXIS_WIDTH) / self.column_width)
        picture = self._picture
        if not picture or not picture.snapshot.truth or place not in range(len(self.machines)):
            return None
        machine, snapshot = self.machines[place], picture.snapshot
        floor = _floor(design_area(self), picture)
        y = _y(picture.scale, floor, picture.snapshot.truth.means[machine])
        return (
            machine
            if snapshot.followed.belief.bars is None and abs(y - point.y()) <= _GRIP
            else None
        )

    def y_to_value(self) -> Callable[[float], float]:
        """A function from a y coordinate to a value. It keeps the current scale."""
        assert self._picture is not None
        scale, floor = self._picture.scale, _floor(design_area(self), self._picture)
        return lambda y: float(scale.value_at(min(max((floor - y) / (floor - _HEADROOM), 0), 1)))


def _floor(area: QRectF, picture: BeliefPicture) -> float:
    """The y of the plot's bottom edge. It leaves room for figures under the intervals."""
    hanging = _has_figures_below(picture.snapshot.followed.belief)
    under = FEATURE_AXIS_HEIGHT if picture.lines else _OVER_DOT if hanging else 0
    return area.bottom() - _FOOT - 4 - under


def _has_figures_below(belief: Belief) -> bool:
    """Whether scores are written under the intervals, as for UCB where lower is better."""
    return belief.lowest_leads and belief.interval is not None and not belief.interval_is_aside


def _y(scale: Scale, floor: float, value: float) -> float:
    share = (value - scale.low) / (scale.high - scale.low)
    return floor - min(max(share, 0), 1) * (floor - _HEADROOM)


class _Painting:
    """The state and the steps of one repaint of the chart."""

    def __init__(
        self, painter: QPainter, picture: BeliefPicture, area: QRectF, machines: range, width: float
    ) -> None:
        self.painter, self.picture, self.area = painter, picture, area
        self.machines, self.width = machines, width
        self.seen, self.truth = picture.snapshot.followed, picture.snapshot.truth
        self.belief, self.colours = self.seen.belief, theme()
        self.style_index = picture.snapshot.style_index
        self.colour = self.colours.player(self.style_index)
        self.floor = _floor(area, picture)
        self.type_size = 13 if width >= _ROOMY else 12 if width >= 56 else 10
        self.weight = look().line_weight
        self.half_shape = (
            min(width * 0.3, 42, max(width / 2 - 46, 26))
            if picture.outlines
            else min(width * 0.2, 11) * self.weight**0.5
        )
        self.half_cap = min(width * 0.36, _HALF_CAP)
        self.plots: dict[int, LinePlot] = {}
        if picture.lines:  # The bars are slim, to leave the lines in view.
            self.half_shape = min(width * 0.07, 14 if picture.outlines else 6) * self.weight**0.5
            self.half_cap = min(width * 0.14, 13)
            for machine in machines:
                column = QRectF(self.middle(machine) - width / 2, 0, width, self.floor)
                column.setTop(_HEADROOM)
                self.plots[machine] = LinePlot(picture.lines, machine, column, picture.scale)

    @cached_property
    def outlines(self) -> tuple[Floats, Floats]:
        """Each posterior's outline, as x offsets from its column's centre and y coordinates."""
        assert self.picture.outlines is not None
        values, densities = (part.T for part in self.picture.outlines)
        across = densities / densities.max(axis=1, keepdims=True) * self.half_shape
        down = self.floor - self.picture.scale.place(values).clip(0, 1) * (self.floor - _HEADROOM)
        return np.hstack([across, -across[:, ::-1]]), np.hstack([down, down[:, ::-1]])

    def y(self, value: float) -> float:
        return _y(self.picture.scale, self.floor, value)

    def x(self, machine: int) -> float:
        """Where the machine's bar stands: at the visitor's feature, or else in the middle."""
        return self.plots[machine].today_x if self.plots else self.middle(machine)

    def middle(self, machine: int) -> float:
        return AXIS_WIDTH + (machine - self.machines.start + 0.5) * self.width

    def line_of_text(self, x: float, y: float) -> QRectF:
        return QRectF(x - self.width / 2, y - 8, self.width, 16)

    def paint(self, held: dict[int, float]) -> None:
        self.paint_background()
        for machine in self.machines:
            dropped = self.belief.dropped is not None and bool(self.belief.dropped[machine])
            strength = 0.2 if dropped else 0.8 if machine == self.seen.next_choice else 0.42
            if self.plots:
                self.plots[machine].paint_under_bar(self.painter, self.colour)
                strength = 0.9 if machine == self.seen.next_choice else 0.65
            fill = blend(self.colours.card, self.colour, strength)
            if self.belief.bars is not None:
                self.paint_bar(machine, float(self.belief.bars[machine]), fill)
            else:
                self.paint_uncertainty(machine, fill)
                self.paint_markers(machine, held.get(machine), dropped)
            self.paint_label(machine, dropped)
        self.paint_captions()

    def paint_background(self) -> None:
        painter, scale = self.painter, self.picture.scale
        right = AXIS_WIDTH + len(self.machines) * self.width
        chosen = self.seen.next_choice
        if chosen is not None and chosen in self.machines:
            glow = QRectF(self.middle(chosen) - self.width / 2, 0, self.width, self.area.height())
            fill_box(painter, glow, column_glow(self.style_index), 10)
            glow.setHeight(10)  # Square at the top, where it meets the machine's.
            painter.fillRect(glow, column_glow(self.style_index))
        ticks = scale.ticks(min(5, int((self.floor - _HEADROOM) / 30)))
        if any(text_width(text, 9) > AXIS_WIDTH - 5 for _, text in ticks):
            ticks = abbreviated(ticks)
        for value, text in ticks:
            y = round(self.y(value))
            painter.fillRect(QRectF(AXIS_WIDTH, y, right - AXIS_WIDTH, 1), self.colours.grid)
            size = 11 if text_width(text, 11) <= AXIS_WIDTH - 6 else 9
            draw_text(
                painter, QRectF(0, y - 8, AXIS_WIDTH - 5, 16), text, self.colours.muted, size, RIGHT
            )
        scores = self.belief.scores if self.belief.bars is None else None
        # The score to beat. Until every machine has one, it decides nothing.
        compared = chosen is not None and self.belief.dropped is None
        pick = np.min if self.belief.lowest_leads else np.max
        if compared and scores is not None and np.isfinite(leading := float(pick(scores))):
            y = round(self.y(leading))
            level = blend(self.colours.card, self.colour, 0.55)
            painter.fillRect(QRectF(AXIS_WIDTH, y, right - AXIS_WIDTH, 1), level)

    def paint_bar(self, machine: int, value: float, fill: QColor) -> None:
        if not math.isnan(value):
            half, (top, bottom) = min(self.width * 0.3, 24), sorted((self.y(value), self.y(0)))
            box = QRectF(self.x(machine) - half, top, 2 * half, max(bottom - top, 1))
            fill_box(self.painter, box, fill, 3)

    def paint_uncertainty(self, machine: int, fill: QColor) -> None:
        painter, x = self.painter, self.x(machine)
        if math.isnan(self.belief.estimates[machine]):
            forgotten = self.belief.remembered is not None and self.seen.pulls[machine]
            texts = ["forgotten", "?"] if forgotten else ["no estimate yet", "unknown", "?"]
            text = first_that_fits(texts, self.width - 6, 12)
            y = (self.floor + _HEADROOM) / 2
            if self.truth and abs((true_y := self.y(self.truth.means[machine])) - y) < 18:
                y = true_y - 18
            self.write(machine, self.line_of_text(x, y), text)
        elif self.picture.outlines:
            across, down = (part[machine] for part in self.outlines)
            if self.plots:  # It is slim, and moves with each visitor: few corners, and no cache.
                fill_polygon(painter, polygon_from(x + across[::3], down[::3]), fill)
            else:
                fill_kept_polygon(painter, x + across, down, fill)
        elif self.belief.interval:
            low, high = (float(ends[machine]) for ends in self.belief.interval)
            half, top, bottom = self.half_shape, self.y(high), self.y(low)
            cut_below, cut_above = low < self.picture.scale.low, high > self.picture.scale.high
            if not (cut_below or cut_above):
                fill_box(painter, QRectF(x - half, top, 2 * half, bottom - top), fill, min(3, half))
                return
            xs = np.array([x - half, x, x + half, x + half, x, x - half])
            # A tip shows that the interval runs on past the axis.
            above = [top + 3, top - 5, top + 3] if cut_above else [top] * 3
            below = [bottom - 3, bottom + 5, bottom - 3] if cut_below else [bottom] * 3
            fill_polygon(painter, polygon_from(xs, np.array(above + below)), fill)

    def paint_markers(self, machine: int, held: float | None, dropped: bool) -> None:
        painter, x, colours = self.painter, self.x(machine), self.colours
        ink = colours.disabled if dropped else colours.text
        if self.plots:
            self.plots[machine].paint_over_bar(painter)
        elif self.truth and not math.isnan(self.truth.means[machine]):
            mean = float(self.truth.means[machine]) if held is None else held
            y, left = self.y(mean), min(self.width * 0.42, 44)
            # The room on the right is for the player's own figure.
            right = min(left, max(self.half_shape + 3, _HALF_CAP)) if self.width >= _ROOMY else left
            if self.width >= 130:
                left = min(left, self.width / 2 - 40)
                beside = QRectF(x - left - 44, y - 8, 40, 16)
                draw_text(painter, beside, true_mean(mean), colours.gold, 12, RIGHT)
            painter.setPen(kept_pen(colours.gold, 1.8 * self.weight, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(x - left, y, x + right, y))
        radius = 5.5 if self.width >= (160 if self.plots else 56) else 4
        score = math.nan if self.belief.scores is None else float(self.belief.scores[machine])
        if math.isfinite(score):
            half, thick = self.half_cap, 3 * self.weight
            cap = QRectF(x - half, self.y(score) - thick / 2, 2 * half, thick)
            painter.fillRect(cap, self.colour)
        if self.belief.all_time is not None and not math.isnan(self.belief.all_time[machine]):
            painter.setPen(kept_pen(ink, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(x, self.y(self.belief.all_time[machine])), radius, radius)
        if not math.isnan(estimate := float(self.belief.estimates[machine])):
            draw_dot(painter, QPointF(x, self.y(estimate)), radius, ink, colours.card)
        if self.belief.posterior and math.isfinite(score):
            painter.setPen(kept_pen(colours.card, 1.5))
            painter.setBrush(QColor(self.colour))
            painter.drawPolygon(polygon(QPointF(x, self.y(score)), [radius + 2] * 4))

    def paint_label(self, machine: int, dropped: bool) -> None:
        """Write the machine's score, or its average if the player has no scores."""
        belief, labels = self.belief, self.picture.labels
        value = float(belief.estimates[machine] if labels is None else labels[machine])
        if not dropped and math.isnan(value):
            return
        if self.width < _NARROWEST_LABELLED and not dropped and machine != self.seen.next_choice:
            return
        options: Iterable[str] = self.picture.wordings(value)
        if abs(value) >= LARGEST_BAR:
            options = [f"{value:.0e}".replace("inf", "∞").replace("-", "−")]
        text = first_that_fits(
            ["dropped", "×"] if dropped else options, self.width - 2, self.type_size
        )
        if self.plots:  # It heads the upright line, and stays within the column.
            room = max(self.width - text_width(text, self.type_size, bold=True) - 6, 0) / 2
            x = min(max(self.x(machine), self.middle(machine) - room), self.middle(machine) + room)
            self.write(machine, self.line_of_text(x, 10), text)
            return
        self.write(machine, self.line_of_text(*self.label_place(machine, value, dropped)), text)

    def label_place(self, machine: int, value: float, dropped: bool) -> tuple[float, float]:
        """The label's centre.

        A figure on top of a shape reads as its height, so only such a figure goes there.
        """
        belief, x = self.belief, self.x(machine)
        if belief.bars is not None:
            return x, self.y(0 if math.isnan(value) else max(value, 0)) - 11
        top = float(belief.interval[1][machine]) if belief.interval else value
        estimate = float(belief.estimates[machine])
        if belief.interval and _has_figures_below(belief):
            bottom = float(belief.interval[0][machine])
            if math.isclose(bottom, value, abs_tol=TIE):
                return x, max(self.y(bottom) + 11, self.y(estimate) + _OVER_DOT)
        clear_of_dot = math.inf if math.isnan(estimate) else self.y(estimate) - _OVER_DOT
        if not belief.posterior and (dropped or math.isinf(value) or math.isclose(top, value)):
            y = self.y(self.picture.scale.low if math.isnan(top) else top) - 11
            y = min(y, clear_of_dot)
            ring = math.nan if belief.all_time is None else self.y(belief.all_time[machine])
            return x, ring - _OVER_DOT if abs(ring - y) < _OVER_DOT else y
        start = max(self.half_shape, _HALF_CAP) + 4
        length = text_width(self.picture.longest_label, self.type_size, bold=True)
        if start + length <= self.width / 2:
            return x + start + length / 2, self.y(value)
        return x, min(9, clear_of_dot)

    def write(self, machine: int, box: QRectF, text: str) -> None:
        """Draw text on a patch of the column's background, so no grid line runs through it."""
        chosen, colours = machine == self.seen.next_choice, self.colours
        size = self.type_size - 1 if len(text) > 8 else self.type_size
        margin = max(0, box.width() - drawn_width(text, size, bold=chosen) - 4) / 2
        patch = column_glow(self.style_index) if chosen else colours.card
        self.painter.fillRect(box.adjusted(margin, 2, -margin, -2).toRect(), patch)
        draw_text(
            self.painter, box, text, colours.text if chosen else colours.muted, size, bold=chosen
        )

    def paint_captions(self) -> None:
        size, room = min(self.type_size, 12), self.width - min(self.width * 0.1, 10)
        captions = {
            machine: column_caption(self.picture.snapshot, machine) for machine in self.machines
        }
        # The sums are all cut as short as the longest has to be, so that they read alike.
        sums = [texts for texts, ink in captions.values() if ink == "muted"]
        cut = max(
            (sum(text_width(text, size) > room for text in texts[:3]) for texts in sums), default=0
        )
        for machine, (texts, ink) in captions.items():
            text = first_that_fits(texts[cut:] if ink == "muted" else texts, room, size)
            at = self.line_of_text(self.middle(machine), self.area.bottom() - _FOOT / 2)
            draw_text(self.painter, at, text, getattr(self.colours, ink), size)
