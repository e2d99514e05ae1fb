"""The painting of one slot machine, in a full, a compact and a flat layout."""

import math
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QLinearGradient, QPainter, QRadialGradient

from bandit_gui.game.machines.reels import draw_reel
from bandit_gui.widgets.canvas import (
    draw_dot,
    draw_text,
    fill_box,
    outline_box,
    pen,
    pixels_per_unit,
)

# A cabinet keeps its colours in every theme.
GOLD, GLASS, DIM_LETTERS = "#F6C14B", "#220D15", "#C9C2D2"
_SHADOW_RED, _BRIGHT_RED, _PLINTH = "#6C1727", "#AE2D40", "#47101B"


@dataclass(frozen=True, eq=False)
class CabinetLayout:
    """Where the parts lie, in the cabinet's own units. The body is centred."""

    size: QSizeF
    body: QRectF
    sign: QRectF
    reels: tuple[QRectF, ...]
    display: QRectF | None
    tray: QRectF  # For pulls that wait to be reported.
    pivot: QPointF
    lever_length: float
    detail: float  # The size of small parts.
    number_size: int


FULL = CabinetLayout(
    size=QSizeF(164, 172),
    body=QRectF(20, 2, 124, 164),
    sign=QRectF(32, 12, 100, 34),
    reels=tuple(QRectF(32 + 34 * reel, 61, 32, 50) for reel in range(3)),
    display=QRectF(34, 125, 96, 28),
    tray=QRectF(5, 12, 14, 146),
    pivot=QPointF(153, 100),
    lever_length=56,
    detail=1,
    number_size=25,
)
COMPACT = CabinetLayout(
    size=QSizeF(44, 62),
    body=QRectF(5, 1, 34, 58),
    sign=QRectF(8, 4, 28, 19),
    reels=(QRectF(9.5, 28, 25, 25),),
    display=None,
    tray=QRectF(0, 2, 4.5, 55),
    pivot=QPointF(41, 40),
    lever_length=19,
    detail=0.34,
    number_size=16,
)
FLAT = CabinetLayout(  # For a slide with little height to spare: the number beside one reel.
    size=QSizeF(72, 36),
    body=QRectF(5, 1, 62, 32),
    sign=QRectF(8, 4, 28, 25),
    reels=(QRectF(40, 5.5, 22, 22),),
    display=None,
    tray=QRectF(0, 2, 4.5, 30),
    pivot=QPointF(69, 24),
    lever_length=15,
    detail=0.34,
    number_size=21,
)


@dataclass(frozen=True)
class Pose:
    """What a cabinet shows in one frame."""

    number: int
    faces: tuple[str, ...]
    lit: bool
    progress: float  # Of a pull, from 0 to 1. At 1 all is at rest.


def draw_cabinet(painter: QPainter, layout: CabinetLayout, box: QRectF, pose: Pose) -> None:
    pixels = pixels_per_unit(painter)
    scale = box.width() / layout.size.width()
    resting = pose.progress >= 1
    shell = _shell(layout, round(scale * pixels, 3), pose.number, pose.lit, resting)
    painter.drawImage(QRectF(box.topLeft(), QSizeF(shell.size()) / pixels), shell)
    windows = layout.reels if len(pose.faces) > 1 else (layout.reels[0].united(layout.reels[-1]),)
    for index, (window, face) in enumerate(zip(windows, pose.faces, strict=True)):
        # The reels stop one after another, each slowing down as it lands.
        stops_at = 1 - 0.2 * (len(windows) - 1 - index)
        turns_left = (5 + 2 * index) * max(0.0, 1 - pose.progress / stops_at) ** 2
        draw_reel(painter, placed(window, layout, box), face, turns_left)
    if not resting:
        painter.save()
        painter.translate(box.topLeft())
        painter.scale(scale, scale)
        _draw_lever(painter, layout, math.sin(math.pi * min(1, pose.progress / 0.7) ** 0.6))
        painter.restore()


def placed(part: QRectF, layout: CabinetLayout, box: QRectF) -> QRectF:
    """The rectangle of `part` when the cabinet is drawn in `box`."""
    scale = box.width() / layout.size.width()
    return QRectF(box.topLeft() + part.topLeft() * scale, part.size() * scale)


@lru_cache(maxsize=256)
def _shell(layout: CabinetLayout, scale: float, number: int, lit: bool, with_lever: bool) -> QImage:
    image = QImage((layout.size * scale).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    body, detail = layout.body, layout.detail
    lacquer = QLinearGradient(body.topLeft(), body.topRight())
    for stop, colour in ((0, _SHADOW_RED), (0.42, _BRIGHT_RED), (1, _SHADOW_RED)):
        lacquer.setColorAt(stop, QColor(colour))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        axle = QRectF(body.right() - 1, layout.pivot.y() - 5 * detail, 14 * detail, 10 * detail)
        fill_box(painter, axle, "#778099", 2 * detail)
        fill_box(painter, body, QBrush(lacquer), 17 * detail)
        plinth = QRectF(body.left(), body.bottom() - 6 * detail, body.width(), 11 * detail)
        fill_box(painter, plinth.adjusted(-5 * detail, 0, 5 * detail, 0), _PLINTH, 5 * detail)
        rim = 5 * detail
        bezel = layout.reels[0].united(layout.reels[-1]).adjusted(-rim, -rim, rim, rim)
        for pane in (layout.sign, bezel):
            fill_box(painter, pane, GLASS, 9 * detail)
            outline_box(painter, pane, GOLD, 9 * detail, max(1.5 * detail, 0.8))
        if layout.display:
            fill_box(painter, layout.display, GLASS, 7)
            for offset in (-40, -32, -24, 24, 32, 40):
                bulb = layout.sign.center() + QPointF(offset, 0)
                draw_dot(painter, bulb, 2.6 if lit else 2.1, "#FFF6D6" if lit else "#7A5A22")
        ink = "#FFF6D6" if lit else GOLD
        draw_text(painter, layout.sign, str(number), ink, layout.number_size, bold=True)
        if with_lever:
            _draw_lever(painter, layout, 0)
    return image


def _draw_lever(painter: QPainter, layout: CabinetLayout, swing: float) -> None:
    """The lever swings towards the viewer: its knob drops past the pivot and looms larger."""
    detail, angle = layout.detail, swing * 2.5
    knob = layout.pivot + QPointF(1.5 * detail, -layout.lever_length * math.cos(angle))
    radius = (8 + 1.5 * math.sin(angle)) * detail
    painter.setPen(pen("#AEB6C8", 4.5 * detail))
    painter.drawLine(QLineF(layout.pivot, knob))
    shine = QRadialGradient(knob - QPointF(radius, radius) / 3, radius * 1.5)
    shine.setColorAt(0, QColor("#FF8A8A"))
    shine.setColorAt(1, QColor("#B81D2B"))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(shine)
    painter.drawEllipse(knob, radius, radius)
