"""The followed player's pulls, a lane for each machine. It is also the scrubber."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QNativeGestureEvent, QPainter, QWheelEvent

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.charts.scales import Scale
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.proof import FAILURES, Tag
from bandit_gui.game.controller import Controller
from bandit_gui.game.proof_marks import draw_failure, tag_colour
from bandit_gui.game.timeline_zoom import VisibleRounds
from bandit_gui.game.visitors.lane import LANE_HEIGHT, about_lane, draw_lane
from bandit_gui.widgets.canvas import (
    RIGHT,
    Canvas,
    design_area,
    design_point,
    draw_dot,
    draw_text,
    pixels_per_unit,
    repaint_part,
    text_width,
)
from bandit_gui.widgets.labels import tooltip
from bandit_gui.widgets.look import blend, legible, theme, translucent

_ABOUT_REPORTS = " Payouts are reported at the upright lines, and a grey mark waits for one."
_LABELS_WIDTH = 32
_RULER = 11  # Added under the lanes while they are zoomed.
_CURSOR_ROOM = 16  # Either side: for its knob, and the cell that it is in.
_NOTCH = 120  # Of a mouse's wheel.
_NARROWEST_TICK = 2.2
_CLOSEST_REPORTS = 4  # Any closer, and their lines would hide the pulls.
# Scaling an image skips any cell that is under a pixel. These leave a margin at any zoom.
_NARROWEST_CELL, _LOWEST_LANE = 1.2, 1.5


class Timeline(Canvas):
    """A strip with a mark for each pull, in its machine's lane. A drag moves the cursor."""

    zoomed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(200, 70)
        self._controller = controller
        self._snapshot = controller.snapshot
        self._density = _Density()
        self.visible = VisibleRounds.whole(self._snapshot.rounds)
        self.setAccessibleName("Timeline of pulls")
        self._describe(self._snapshot)
        controller.opened.connect(self._show_whole)
        controller.changed.connect(self._show_snapshot)

    def x_of(self, round_number: float) -> float:
        """Where that round ends, in design units."""
        track = self._track()
        return (
            track.left() + track.width() * (round_number - self.visible.start) / self.visible.length
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            target = round(self._round_at(design_point(event).x()))
            self._show(self.visible.reaching(target))  # Dragging past an end moves along.
            self._controller.seek(target)

    def zoom(self, factor: float, x: float | None = None) -> None:
        """Zoom about the round at `x`, or else on the cursor and what led up to it."""
        if x is None:
            self._show(self.visible.zoomed(factor, 0).placing(self._snapshot.round, 0.8))
        else:
            self._show(self.visible.zoomed(factor, self._round_at(x)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if not self.visible.can_zoom:
            event.ignore()
        elif abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._show(self.visible.moved(-(turn.x() or turn.y()) / _NOTCH / 8))
        else:
            self.zoom(2 ** (turn.y() / _NOTCH), design_point(event).x())

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom(math.exp(event.value()), design_point(event).x())
            return True
        return super().event(event)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        snapshot, track, colours = self._snapshot, self._track(), theme()
        count = len(snapshot.names)
        lane = track.height() / count
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if lane >= 5:
            for machine in range(count):
                box = QRectF(track.left(), track.top() + machine * lane, track.width(), lane - 1)
                painter.fillRect(box, colours.well)
        else:
            painter.fillRect(track, colours.well)
        every = next(step for step in (1, 2, 5, 10, 25) if step * lane > legible(10) or step == 25)
        for number in range(every, count + 1, every) if self.exposed.left() < track.left() else ():
            box = QRectF(0, track.top() + (number - 1) * lane, _LABELS_WIDTH - 8, lane)
            draw_text(painter, box, str(number), colours.muted, 10, RIGHT)
        if snapshot.visit and legible(10) < LANE_HEIGHT:
            box = QRectF(0, track.top() - LANE_HEIGHT, _LABELS_WIDTH - 8, LANE_HEIGHT)
            draw_text(painter, box, "who", colours.muted, 10, RIGHT)
        if self.visible.is_part:
            self._paint_ruler(painter, track)
        painter.save()
        painter.setClipRect(QRectF(track.left(), 0, track.width(), area.height()))
        self._paint_reports(painter, track)
        room = track.width() * min(pixels_per_unit(painter), 1)
        per_cell = math.ceil(self.visible.length * _NARROWEST_CELL / room)
        start = self.visible.start
        if len(snapshot.followed.choices) > start:
            if track.width() / self.visible.length >= _NARROWEST_TICK:
                self._paint_ticks(painter, track)
            else:
                self._paint_density(painter, track, per_cell)
            self._paint_failures(painter, track)
        if visit := snapshot.visit:
            strip = QRectF(track.left(), track.top() - LANE_HEIGHT, track.width(), LANE_HEIGHT)
            step = track.width() / self.visible.length
            draw_lane(painter, strip, visit, visit.kinds[self.visible.indices], step)
        # At a cell's end, so that the cursor hides no pull that has been made.
        x, end = (
            self.x_of(start + math.ceil((rounds - start) / per_cell) * per_cell)
            for rounds in (snapshot.round, len(snapshot.followed.choices))
        )
        if (first := snapshot.followed.belief.first_remembered) and first > 1:
            edge = min(max(self.x_of(first - 1), track.left()), track.right())
            forgotten = QRectF(track.left(), track.top(), edge - track.left(), track.height())
            painter.fillRect(forgotten, translucent(colours.card, 0.7))
            if forgotten.width() > 70:
                draw_text(
                    painter, forgotten.adjusted(0, 0, -6, 0), "forgotten", colours.text, 12, RIGHT
                )
        ahead = QRectF(x, track.top(), end - x, track.height())
        painter.fillRect(ahead.intersected(track), translucent(colours.well, 0.65))
        painter.restore()
        if snapshot.round not in self.visible:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(QRectF(x, 0, 2, track.bottom() + 4), colours.gold)
        if not snapshot.hidden:
            draw_dot(painter, QPointF(x, track.bottom() + 3), 5, colours.gold)

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        if snapshot.rounds != self.visible.rounds:
            self._show(VisibleRounds.whole(snapshot.rounds))
        elif snapshot.round != self._snapshot.round:
            self._show(self.visible.following(snapshot.round))
        if snapshot.setting != self._snapshot.setting:
            self._describe(snapshot)
        before, self._snapshot = self._snapshot, snapshot
        least = max(70, 11 + _RULER + _LOWEST_LANE * len(snapshot.names))
        self.set_least_size(200, least + self._visitors_lane)
        if _only_played_on(before, snapshot):
            left, right = self.x_of(before.round) - _CURSOR_ROOM, self.x_of(snapshot.round)
            repaint_part(
                self, QRectF(left, 0, right + _CURSOR_ROOM - left, design_area(self).height())
            )
        else:
            self.update()

    def _describe(self, snapshot: Snapshot) -> None:
        setting = snapshot.setting
        taller = setting.units.either("paid more", "had a better outcome")
        about = f"Each pull, in its machine's lane. A taller mark {taller}."
        about += about_lane(snapshot.visit) if snapshot.visit else ""
        self.setToolTip(tooltip(about + (_ABOUT_REPORTS if setting.batch > 1 else "")))

    def _show_whole(self) -> None:
        self._show(VisibleRounds.whole(self.visible.rounds))

    def _show(self, visible: VisibleRounds) -> None:
        if visible != self.visible:
            self.visible = visible
            shown = f"Showing {visible.start + 1:,} to {visible.end:,}"
            self.setAccessibleDescription(shown if visible.is_part else "")
            self.zoomed.emit()
            self.update()

    @property
    def _visitors_lane(self) -> int:
        return LANE_HEIGHT if self._snapshot.visit else 0

    def _track(self) -> QRectF:
        below = 8 + (_RULER if self.visible.is_part else 0)
        return design_area(self).adjusted(_LABELS_WIDTH, 3 + self._visitors_lane, -8, -below)

    def _round_at(self, x: float) -> float:
        track = self._track()
        return self.visible.start + (x - track.left()) / track.width() * self.visible.length

    def _paint_ruler(self, painter: QPainter, track: QRectF) -> None:
        """Each number stands under the pull of that round."""
        scale = Scale(self.visible.start + 1, self.visible.end, whole=True)
        for number, text in scale.ticks(int(track.width() / 70)):
            x, half = self.x_of(number - 0.5), text_width(text, 11) / 2
            painter.fillRect(QRectF(x, track.bottom(), 1, 4), theme().muted)
            box = QRectF(min(x, track.right() + 8 - half), track.bottom() + 6, 0, 13)
            draw_text(painter, box, text, theme().muted, 11)

    def _shares_paid(self) -> Floats:
        """Visible payouts from 0 (worst) to 1, or NaN. Unbounded ones scale to those seen."""
        rewards, payout = self._snapshot.followed.rewards, self._snapshot.payout
        shown = rewards[self.visible.indices]
        if payout.bounded or not len(known := rewards[~np.isnan(rewards)]):
            return payout.units.for_policy(shown)
        shares: Floats = (shown - known.min()) / (np.ptp(known) or 1)
        return shares

    def _paint_reports(self, painter: QPainter, track: QRectF) -> None:
        batch, visible = self._snapshot.setting.batch, self.visible
        if batch > 1 and track.width() * batch / visible.length >= _CLOSEST_REPORTS:
            for report in range((visible.start // batch + 1) * batch, visible.end, batch):
                line = QRectF(self.x_of(report), 0, 1, track.bottom())
                painter.fillRect(line, blend(theme().well, theme().muted, 0.6))

    def _paint_ticks(self, painter: QPainter, track: QRectF) -> None:
        snapshot = self._snapshot
        lane, step = track.height() / len(snapshot.names), track.width() / self.visible.length
        width = max(2, round(min(step * 0.75, 12)))
        colour = theme().player(snapshot.style_index)
        dim, bright = blend(theme().well, colour, 0.6), QColor(colour)
        proof = snapshot.followed.proof
        choices = snapshot.followed.choices[self.visible.indices]
        pulls = zip(choices.tolist(), self._shares_paid().tolist(), strict=True)
        for index, (machine, share) in enumerate(pulls):
            waits = math.isnan(share)
            height = max(2, round((lane - 1) * (0.3 if waits else 0.3 + 0.7 * share)))
            left = round(track.left() + (index + 0.5) * step - width / 2)
            bottom = round(track.top() + (machine + 1) * lane - 1)
            ink = bright if share >= 0.5 else dim
            if waits:  # In mid-lane, since it is neither high nor low yet.
                ink, bottom = QColor(theme().muted), bottom - round((lane - 1 - height) / 2)
            if proof:
                ink = QColor(tag_colour(proof.tags[self.visible.start + index]))
            painter.fillRect(left, bottom - height, width, height, ink)

    def _paint_failures(self, painter: QPainter, track: QRectF) -> None:
        """Mark the proof's failed intervals with shapes, even where rounds share a pixel."""
        seen, count = self._snapshot.followed, len(self._snapshot.names)
        if seen.proof is None:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        step, lane = track.width() / self.visible.length, track.height() / count
        for tag in FAILURES:
            rounds = self.visible.start + np.flatnonzero(
                seen.proof.tags[self.visible.indices] == tag
            )
            spots = (rounds * step / 9).astype(np.intp) * count + seen.choices[rounds]
            for index in rounds[np.unique(spots, return_index=True)[1]].tolist():
                down = track.top() + (seen.choices[index] + 0.5) * lane
                draw_failure(painter, QPointF(self.x_of(index + 0.5), down), seen.proof, tag)

    def _paint_density(self, painter: QPainter, track: QRectF, per_cell: int) -> None:
        """With many rounds to a pixel, brightness shows each machine's share of them."""
        snapshot = self._snapshot
        choices, start = snapshot.followed.choices[self.visible.indices], self.visible.start
        pulls = self._density.count(choices, start, len(snapshot.names), per_cell)
        # A single pull must stay visible, however many rounds share its pixel.
        opacity = np.where(pulls > 0, 130 + pulls * 125 // per_cell, 0).astype(np.uint32)
        inks = [theme().player(snapshot.style_index)]
        if proof := snapshot.followed.proof:
            inks = [
                tag_colour(Tag.BEST if best else Tag.TOO_FEW) for best in np.isnan(proof.thresholds)
            ]
        colour = np.array([QColor(ink).rgb() & 0xFFFFFF for ink in inks], np.uint32)
        pixels = np.ascontiguousarray((opacity << 24 | colour).T)
        image = QImage(pixels.data, len(pulls), len(pixels), QImage.Format.Format_ARGB32)
        # A last cell that ran past the end could lose its pulls.
        width = min(self.x_of(start + len(pulls) * per_cell), track.right()) - track.left()
        painter.drawImage(QRectF(track.left(), track.top(), width, track.height()), image)


def _only_played_on(before: Snapshot, now: Snapshot) -> bool:
    """Whether the marks behind the cursor stay as they were."""
    was, seen = before.followed, now.followed
    at_end = before.round == len(was.choices) < now.round == len(seen.choices)
    same_log = was.choices.base is seen.choices.base and before.style_index == now.style_index
    plain = now.payout.bounded and now.setting.batch == 1 and not seen.belief.first_remembered
    plain = plain and not any(each.visit and each.visit.is_pooled for each in (before, now))
    return at_end and same_log and plain and not (was.proof or seen.proof)


class _Density:
    """Pulls of each machine in each span of rounds. A log only grows, so counting resumes."""

    def __init__(self) -> None:
        self._log: object = None
        self._cut = (0, 0)  # Where the cells start, and the rounds in each.
        self._full_cells: Ints = np.zeros((0, 0), np.intp)

    def count(self, choices: Ints, start: int, machines: int, per_cell: int) -> Ints:
        if choices.base is not self._log or (start, per_cell) != self._cut:
            self._log, self._cut = choices.base, (start, per_cell)
            self._full_cells = np.zeros((0, machines), np.intp)
        known = self._full_cells[: len(choices) // per_cell]
        fresh = choices[len(known) * per_cell :]
        slots = np.arange(len(fresh)) // per_cell * machines + fresh
        counts = np.bincount(slots, minlength=-(-len(fresh) // per_cell) * machines)
        cells = np.concatenate([known, counts.reshape(-1, machines)])
        self._full_cells = cells[: len(choices) // per_cell]
        return cells
