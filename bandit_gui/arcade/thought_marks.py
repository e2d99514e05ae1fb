"""The small things that an opponent's thoughts are drawn with."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from bandit_gui.widgets.canvas import draw_dot, fill_box, outline_box, pen
from bandit_gui.widgets.look import blend, theme

_CORNERS = [(-1, -1), (1, 1), (1, -1), (-1, 1)]
_TICK = ((-0.45, 0.05), (-0.12, 0.38), (0.45, -0.32))


def tint(ink: str, share: float = 0.42) -> str:
    return blend(theme().card, ink, share).name()


def square(centre: QPointF, side: float) -> QRectF:
    return QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)


def draw_bar(painter: QPainter, bar: QRectF, solid: float, ink: str) -> None:
    """A bar that is `solid` high in full colour, and pale above that."""
    painter.save()
    for colour, height in ((tint(ink), bar.height()), (ink, solid)):
        # Only the top is rounded. A bar of nothing is a sliver, to tell it from no bar.
        height = max(height, 1.5)
        painter.setClipRect(QRectF(bar.left(), bar.bottom() - height, bar.width(), height))
        fill_box(painter, bar.adjusted(0, min(bar.height() - 1.5, 0), 0, 8), colour, 4)
    painter.restore()


def draw_slot(
    painter: QPainter, box: QRectF, won: bool | None, ink: str, *, is_next: bool = False
) -> None:
    """One pull of a trial: a win, a loss, or None while it is still to come."""
    radius = min(6, box.height() / 3)
    if won is None:
        painter.setPen(pen(ink, 2) if is_next else pen(theme().disabled, 1.2, Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box, radius, radius)
        return
    fill_box(painter, box, ink if won else tint(ink, 0.25), radius)
    size, centre = min(17, 0.7 * box.height()), box.center()
    if won:
        painter.setPen(pen(theme().card, size / 4.5))
        painter.drawPolyline([centre + QPointF(*step) * size for step in _TICK])
    else:
        draw_dot(painter, centre, 0.45 * size, tint(ink, 0.25), ink)


def draw_die(painter: QPainter, box: QRectF, pips: int, ink: str, *, rolled: bool) -> None:
    """The face that came up is filled, and tilted."""
    painter.save()
    painter.translate(box.center())
    painter.rotate(-12 if rolled else 0)
    side = box.width()
    face = square(QPointF(), side)
    fill_box(painter, face, ink if rolled else theme().card, side / 5)
    outline_box(painter, face, ink, side / 5, side / 24)
    for x, y in _CORNERS[: pips - pips % 2] + [(0, 0)] * (pips % 2):
        draw_dot(painter, QPointF(x, y) * side / 4, side / 11, theme().card if rolled else ink)
    painter.restore()


def draw_heart(painter: QPainter, centre: QPointF, size: float) -> None:
    heart = QPainterPath(centre + QPointF(0, 0.45) * size)
    for curve in (
        ((-0.95, -0.15), (-0.3, -0.8), (0, -0.22)),
        ((0.3, -0.8), (0.95, -0.15), (0, 0.45)),
    ):
        first, second, end = (centre + QPointF(*point) * size for point in curve)
        heart.cubicTo(first, second, end)
    painter.fillPath(heart, QColor(theme().danger))


def draw_lock(painter: QPainter, centre: QPointF, size: float, ink: str) -> None:
    x, y = centre.x(), centre.y()
    shackle = QRectF(x - 0.22 * size, y - 0.45 * size, 0.44 * size, 0.7 * size)
    outline_box(painter, shackle, ink, 0.22 * size, size / 9)
    fill_box(painter, QRectF(x - 0.38 * size, y - 0.1 * size, 0.76 * size, 0.58 * size), ink, 3)
    draw_dot(painter, QPointF(x, y + 0.18 * size), size / 10, theme().card)


def draw_wool(painter: QPainter, centre: QPointF, size: float) -> None:
    """A ball of wool."""
    radius = size / 2
    draw_dot(painter, centre, radius, theme().accent)
    painter.setPen(pen(blend(theme().accent, theme().on_accent, 0.5), size / 22))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for first, last, bend in ((100, 350, 0.5), (130, 320, 0.2), (160, 290, -0.1), (195, 255, -0.6)):
        start, end = (
            centre + QPointF(math.cos(turn), -math.sin(turn)) * radius
            for turn in (math.radians(first), math.radians(last))
        )
        strand = QPainterPath(start)
        strand.quadTo((start + end) / 2 + QPointF(-0.3, 0.3) * radius * (0.6 + bend), end)
        painter.drawPath(strand)


def draw_thread(painter: QPainter, start: QPointF, end: QPointF) -> None:
    """The loops that a ball of wool leaves behind it."""
    loops = max(1, round(abs(end.x() - start.x()) / 95))
    way, points = math.copysign(1, end.x() - start.x()), []
    for step in range(32 * loops + 1):
        turn = math.tau * step / 32
        curl = QPointF(way * 30 * math.sin(turn), -9 * (1 - math.cos(turn)))
        points.append(start + (end - start) * (step / (32 * loops)) + curl)
    painter.setPen(pen(theme().accent, 2))
    painter.drawPolyline(points)
