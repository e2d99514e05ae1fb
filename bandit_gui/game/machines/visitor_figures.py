"""The picture of a kind of visitor: a person, or a story's mushroom.

Colours, outlines and badges each go round a list of another length, so neighbours differ in all
three. Like a cabinet, a figure keeps its colours in every theme.
"""

from functools import cache

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from bandit_gui.widgets.canvas import draw_dot, fill_box, fill_polygon, pen, polygon
from bandit_gui.widgets.look import blend

SIZE = QSizeF(100, 130)
_INK, _PALE, _STALK = "#2B2233", "#FFF6E4", "#EBDCBE"
_COLOURS = (
    *("#EE8434", "#3C96E6", "#2BAA78", "#DC5C9E", "#C9A21B"),
    *("#8F73E8", "#DF4F4F", "#1FA9B8", "#8C8F9E"),
)
_SKINS = ("#F3CDA8", "#B57B4E", "#DDA878", "#96603C")
# The radii of the corners, and the turn.
_BADGES = (
    ([1.0] * 16, 0.0),
    ([1.3] * 3, 0.0),
    ([1.25] * 4, 0.125),
    ([1.35, 0.6] * 5, 0.0),
    ([1.25] * 4, 0.0),
    ([1.3] * 3, 0.5),
    ([1.3, 1.3, 0.55] * 4, 1 / 12),
)
# Outlines. A point is a corner, and two points are a curve's control and end.
Outline = tuple[tuple[float, ...], ...]
_HATS: tuple[Outline, ...] = (
    ((28, 41), (27, 19, 50, 19), (71, 19, 72, 34), (90, 35, 91, 41)),  # A peaked cap.
    ((19, 40), (19, 34), (33, 34), (31, 4), (69, 4), (67, 34), (81, 34), (81, 40)),  # A top hat.
    ((29, 40), (50, 1), (71, 40)),  # A cone.
    ((9, 42), (18, 32, 33, 31), (35, 15, 50, 15), (65, 15, 67, 31), (82, 32, 91, 42)),  # A sun hat.
    ((30, 39), (26, 11), (40, 24), (50, 6), (60, 24), (74, 11), (70, 39)),  # A crown.
    ((32, 39), (32, 27), (12, 20), (50, 8), (88, 20), (68, 27), (68, 39)),  # A mortarboard.
    # A chef's hat, two ears, a bobble hat, a beret and a paper boat.
    ((33, 39), (33, 27), (12, 14, 35, 10), (50, -4, 65, 10), (88, 14, 67, 27), (67, 39)),
    ((28, 41), (14, -8, 42, 22), (58, 22), (86, -8, 72, 41)),
    ((28, 41), (27, 20, 46, 17), (36, 4, 50, 3), (64, 4, 54, 17), (73, 20, 72, 41)),
    ((30, 39), (2, 32, 32, 20), (46, 17), (46, 10), (51, 10), (51, 17), (84, 20, 70, 39)),
    ((13, 40), (20, 20), (35, 29), (50, 10), (65, 29), (80, 20), (87, 40)),
)
_CAPS: tuple[Outline, ...] = (
    ((8, 66), (8, 18, 50, 18), (92, 18, 92, 66)),  # A dome.
    ((14, 68), (34, 44, 50, 4), (66, 44, 86, 68)),  # A cone.
    ((3, 64), (2, 38, 50, 38), (98, 38, 97, 64)),  # A plate.
    ((36, 68), (28, 46, 4, 28), (50, 42, 96, 28), (72, 46, 64, 68)),  # A funnel.
    ((22, 70), (20, 4, 50, 4), (80, 4, 78, 70)),  # An egg.
    ((3, 66), (10, 44, 33, 42), (50, 2, 67, 42), (90, 44, 97, 66)),  # With a boss.
    ((34, 68), (2, 56, 20, 24), (50, -6, 80, 24), (98, 56, 66, 68)),  # A ball.
    ((10, 66), (-2, 32, 28, 33), (50, 2, 72, 33), (102, 32, 90, 66)),  # Lobed.
    ((6, 68), (28, 56, 28, 28), (50, 6, 72, 28), (72, 56, 94, 68)),  # A bell.
    ((10, 66), (26, 24), (74, 24), (90, 66)),  # Flat on top.
    ((16, 66), (4, 14, 34, 20), (50, 34), (66, 20), (96, 14, 84, 66)),  # A saddle.
)
_COAT: Outline = ((17, 128), (16, 76, 50, 76), (84, 76, 83, 128))
_STEM: Outline = ((37, 60), (36, 100, 28, 122), (50, 134, 72, 122), (64, 100, 63, 60))


def kind_colour(kind: int) -> str:
    return _COLOURS[kind % len(_COLOURS)]


def draw_badge(painter: QPainter, centre: QPointF, radius: float, kind: int, colour: str) -> None:
    """The kind's shape, which its figure wears. It stands for the kind where there is no room."""
    radii, turn = _BADGES[kind % len(_BADGES)]
    corners: QPolygonF = polygon(centre, [round(radius * each, 1) for each in radii], turn)
    fill_polygon(painter, corners, colour)


def draw_figure(painter: QPainter, room: QRectF, kind: int, story: str) -> None:
    """As large as fits, standing on the middle of the room's bottom edge."""
    scale = min(room.width() / SIZE.width(), room.height() / SIZE.height())
    if scale <= 0:
        return
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(room.center().x(), room.bottom())
    painter.scale(scale, scale)
    painter.translate(-SIZE.width() / 2, -SIZE.height())
    (_draw_mushroom if story == "mushrooms" else _draw_person)(painter, kind)
    painter.restore()


def _draw_person(painter: QPainter, kind: int) -> None:
    colour = kind_colour(kind)
    _fill(painter, _COAT, QColor(colour))
    draw_badge(painter, QPointF(50, 106), 11, kind, _PALE)
    draw_dot(painter, QPointF(50, 54), 23, _SKINS[kind % len(_SKINS)], _INK)
    for x in (42, 58):
        draw_dot(painter, QPointF(x, 53), 2.4, _INK)
    painter.setPen(pen(_INK, 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawArc(QRectF(42, 55, 16, 12), 200 * 16, 140 * 16)
    _fill(painter, _HATS[kind % len(_HATS)], blend(colour, _PALE, 0.12))


def _draw_mushroom(painter: QPainter, kind: int) -> None:
    fill_box(painter, QRectF(14, 121, 72, 9), "#5E8A4E", 4.5)
    _fill(painter, _STEM, QColor(_STALK))
    _fill(painter, _CAPS[kind % len(_CAPS)], QColor(kind_colour(kind)))
    draw_badge(painter, QPointF(50, 52), 8, kind, _PALE)


def _fill(painter: QPainter, outline: Outline, colour: QColor) -> None:
    painter.setPen(pen(_INK, 1.5))
    painter.setBrush(colour)
    painter.drawPath(_path(outline))


@cache
def _path(outline: Outline) -> QPainterPath:
    path = QPainterPath(QPointF(*outline[0]))
    for step in outline[1:]:
        if len(step) == 2:
            path.lineTo(*step)
        else:
            path.quadTo(*step)
    path.closeSubpath()
    return path
