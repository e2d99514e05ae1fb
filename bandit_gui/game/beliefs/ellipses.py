"""With two features, the plane of θ: each machine's θ̂, in the ellipse that its band comes from."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import figure
from bandit_engine.charts.scales import Scale, abbreviated, around_zero
from bandit_engine.knowledge.feature_axis import FeatureAxis, has_plane, true_thetas
from bandit_engine.knowledge.linear_fits import LinearFit
from bandit_engine.play.snapshots import Snapshot, Truth
from bandit_gui.game.beliefs.lines import earlier_fit, updated_machines
from bandit_gui.plots.shapes import polygon_from
from bandit_gui.widgets.canvas import (
    LEFT,
    RIGHT,
    Canvas,
    draw_dot,
    draw_text,
    elided,
    fill_polygon,
    kept_pen,
    polygon,
    text_width,
    wrapped,
)
from bandit_gui.widgets.look import blend, legible, look, theme, translucent

_ANGLES = np.linspace(0, math.tau, 48, endpoint=False)
_CIRCLE = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_AXIS_WIDTH, _LEAST_PLOT = 38, 110


def has_ellipses(snapshot: Snapshot) -> bool:
    return bool(snapshot.followed.belief.fit and snapshot.visit and has_plane(snapshot.setting))


def _rims(fit: LinearFit) -> Floats:
    """Points on each {θ: ‖θ − θ̂‖_A = multiplier}, shaped machines × 2 × points."""
    rims: Floats = fit.thetas[:, :, None] + (fit.multiplier or 0) * fit.roots @ _CIRCLE
    return rims


class _Plane:
    """What the plane shows of one snapshot. Every θ is on the policy's scale."""

    def __init__(self, snapshot: Snapshot) -> None:
        seen, setting, truth = snapshot.followed, snapshot.setting, snapshot.truth
        assert seen.belief.fit is not None and snapshot.visit is not None
        self.snapshot, self.fit = snapshot, seen.belief.fit
        self.rims, earlier = _rims(self.fit), earlier_fit(snapshot)
        self.ghosts = (
            _rims(earlier)[sorted(updated_machines(snapshot))] if earlier else self.rims[:0]
        )
        self.features = setting.feature_table[:, snapshot.visit.about]
        self.truth: Floats | None = None
        if isinstance(truth, Truth) and truth.means_by_kind is not None:
            self.truth = true_thetas(setting, truth.means_by_kind)
        self.hopeful: Floats | None = None  # Where the next pull's ellipse has its highest x·θ.
        if seen.next_choice is not None and seen.belief.interval and self.features.any():
            root = self.fit.roots[seen.next_choice]
            way = root.T @ self.features
            reach = (self.fit.multiplier or 0) * root @ way / np.linalg.norm(way)
            self.hopeful = self.fit.thetas[seen.next_choice] + reach

    def scale(self, index: int) -> Scale:
        parts = [self.rims, self.ghosts, *([] if self.truth is None else [self.truth])]
        values = np.concatenate([part[:, index].ravel() for part in parts])
        return around_zero(float(np.nanmin(values)), float(np.nanmax(values)))

    def axis_name(self, index: int) -> str:
        name, axis = f"θ{'₁₂'[index]}", FeatureAxis.of(self.snapshot.setting)
        if axis is None or not self.fit.units.plain:
            return name
        if index == axis.index:
            return f"{name}, the slope"
        return f"{name}, the height at 0" if axis.constants[index] == 1 else name

    def notes(self) -> list[str]:
        """What the marks mean, the most needed first."""
        if not self.fit.multiplier:
            notes = [f"Each {self.snapshot.setting.words.machine}'s estimate of θ."]
        elif self.snapshot.followed.belief.posterior:
            notes = ["‖θ − estimate‖ ≤ v, as A measures it: one standard deviation."]
        else:
            notes = ["‖θ − estimate‖ ≤ α, as A measures it. The true θ may be outside."]
        if self.hopeful is not None:
            notes.append("Diamond: the θ of the score.")
        if self.truth is not None and not np.isnan(self.truth).all():
            notes.append("Stars: true θ.")
        if self.truth is not None and np.isnan(self.truth).any():
            notes.append("No star: the true means fit no θ, or many.")
        if not self.fit.units.plain:
            notes.append("Here 1 is the best payout.")
        return notes

    def description(self) -> str:
        reach = (self.fit.multiplier or 0) * np.linalg.norm(self.fit.roots, axis=2)
        sentences = []
        for machine, theta in enumerate(self.fit.thetas):
            told = f"{self.snapshot.setting.words.machine.capitalize()} {machine + 1}: "
            told += f"estimate {_pair(theta)}"
            if reach.any():
                told += f", ellipse reaching {_pair(reach[machine])} either way"
            if self.truth is not None and not np.isnan(self.truth[machine, 0]):
                told += f", true θ {_pair(self.truth[machine])}"
            sentences.append(f"{told}.")
        return " ".join([*self.notes(), *sentences])


def _pair(theta: Floats) -> str:
    return f"({figure(theta[0], 3)}, {figure(theta[1], 3)})"


class EllipseChart(Canvas):
    """The plane of θ. It takes only snapshots for which `has_ellipses` holds."""

    def __init__(self) -> None:
        super().__init__(130, 140)
        self._plane: _Plane | None = None
        self.setAccessibleName("The plane of θ")

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._plane = _Plane(snapshot)
        self.setAccessibleDescription(self._plane.description())
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if not (plane := self._plane):
            return
        step = legible(11) + 3
        lines = wrapped(" ".join(plane.notes()), area.width() - 8, 11)
        # The plot keeps its size as notes come and go.
        count = min(max(len(lines), 4), max(int((area.height() - _LEAST_PLOT) / step) - 3, 0))
        top = area.bottom() - count * step
        if len(lines) > count > 0:
            lines[count - 1] = elided(" ".join(lines[count - 1 :]), area.width() - 8, 11)
        for number, line in enumerate(lines[:count]):
            place = QRectF(8, top + number * step, area.width() - 8, step)
            draw_text(painter, place, line, theme().muted, 11, LEFT)
        box = QRectF(_AXIS_WIDTH, step + 12, area.width() - _AXIS_WIDTH - 14, top - 3 * step - 22)
        _PlanePainting(painter, plane, box).paint(step)


class _PlanePainting:
    """The state and the steps of one repaint of the plane."""

    def __init__(self, painter: QPainter, plane: _Plane, box: QRectF) -> None:
        self.painter, self.plane, self.box = painter, plane, box
        self.across, self.up = plane.scale(0), plane.scale(1)
        self.colours, self.weight = theme(), look().line_weight
        self.colour = self.colours.player(plane.snapshot.style_index)

    def pixels(self, thetas: Floats) -> tuple[Floats, Floats]:
        box = self.box
        return (
            box.left() + self.across.place(thetas[0]) * box.width(),
            box.bottom() - self.up.place(thetas[1]) * box.height(),
        )

    def point(self, theta: Floats) -> QPointF:
        return QPointF(*map(float, self.pixels(theta)))

    def outline(self, rim: Floats) -> QPolygonF:
        return polygon_from(*self.pixels(rim))

    def paint(self, line_height: float) -> None:
        painter, plane, colours = self.painter, self.plane, self.colours
        self.paint_axes(line_height)
        chosen = plane.snapshot.followed.next_choice
        order = sorted(range(len(plane.rims)), key=lambda machine: machine == chosen)
        for machine in order if plane.fit.multiplier else ():
            is_next = machine == chosen
            ink = self.colour if is_next else blend(colours.card, self.colour, 0.75).name()
            painter.setPen(kept_pen(ink, (2.4 if is_next else 1.3) * self.weight))
            painter.setBrush(translucent(self.colour, 0.3) if is_next else Qt.BrushStyle.NoBrush)
            painter.drawPolygon(self.outline(plane.rims[machine]))
        painter.setPen(kept_pen(colours.muted, self.weight, Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for ghost in plane.ghosts if plane.fit.multiplier else ():
            painter.drawPolygon(self.outline(ghost))
        self.paint_estimates(order[::-1], chosen)
        for machine, theta in enumerate(() if plane.truth is None else plane.truth):
            if not np.isnan(theta[0]):
                fill_polygon(
                    painter, polygon(at := self.point(theta), [6.5, 2.8] * 5), colours.gold
                )
                self.number(machine, at + QPointF(-legible(12), 0), colours.gold)
        if plane.hopeful is not None:
            self.paint_hopeful(plane.hopeful)

    def paint_estimates(self, order: list[int], chosen: int | None) -> None:
        """Each is a numbered disc. One that would cover another is a dot, with its disc beside."""
        painter, colours, radius = self.painter, self.colours, legible(11) * 0.65
        discs: dict[int, QPointF] = {}
        for machine in order:
            at = place = self.point(self.plane.fit.thetas[machine])
            for turn in range(1, 4 * len(order)):
                if all(QLineF(place, other).length() >= 2 * radius for other in discs.values()):
                    break
                place = at + QLineF.fromPolar(radius * (2.4 + turn / 6), 65 * turn).p2()
            discs[machine] = place
            painter.setPen(kept_pen(colours.muted, 1))
            painter.drawLine(QLineF(at, place))
            draw_dot(painter, at, 2, colours.muted)
        for machine, place in discs.items():
            fill = colours.text if machine == chosen else colours.muted
            draw_dot(painter, place, radius, fill, colours.card)
            self.number(machine, place, colours.card)

    def number(self, machine: int, at: QPointF, ink: str) -> None:
        place = QRectF(at.x() - 8, at.y() - 8, 16, 16)
        draw_text(self.painter, place, str(machine + 1), ink, 11, bold=True)

    def paint_hopeful(self, theta: Floats) -> None:
        """The point, on a piece of the line of every θ that would give this visitor its score."""
        at, (first, second) = self.point(theta), self.plane.features
        level = QLineF(at, self.point(theta + np.array([-second, first])))
        level.setLength(min(self.box.width(), self.box.height()) * 0.22)
        self.painter.save()
        self.painter.setClipRect(self.box, Qt.ClipOperation.IntersectClip)
        self.painter.setPen(kept_pen(self.colours.text, 1.2 * self.weight))
        self.painter.drawLine(QLineF(level.pointAt(-1), level.p2()))
        self.painter.restore()
        fill_polygon(self.painter, polygon(at, [6] * 4), self.colours.text)

    def paint_axes(self, line_height: float) -> None:
        painter, box, colours = self.painter, self.box, self.colours
        for value, text in _ticks(self.across, box.width() / 55):
            x = round(self.point(np.array([value, 0])).x())
            painter.fillRect(QRectF(x, box.top(), 1, box.height()), colours.grid)
            place = QRectF(x - 20, box.bottom() + 4, 40, line_height)
            draw_text(painter, place, text, colours.muted, 11)
        for value, text in _ticks(self.up, box.height() / 40):
            y = round(self.point(np.array([0, value])).y())
            painter.fillRect(QRectF(box.left(), y, box.width(), 1), colours.grid)
            draw_text(painter, QRectF(0, y - 8, box.left() - 5, 16), text, colours.muted, 11, RIGHT)
        under = QRectF(box.left(), box.bottom() + line_height + 4, box.width(), line_height)
        above = QRectF(8, 2, box.right(), line_height)
        for index, place, align in ((0, under, RIGHT), (1, above, LEFT)):
            name = self.plane.axis_name(index)
            name = name if text_width(name) <= box.right() else name[:2]
            draw_text(painter, place, name, colours.text, 12, align)


def _ticks(scale: Scale, most: float) -> list[tuple[float, str]]:
    ticks = scale.ticks(int(most))
    too_wide = any(text_width(text, 11) > _AXIS_WIDTH - 5 for _, text in ticks)
    return abbreviated(ticks) if too_wide else ticks
