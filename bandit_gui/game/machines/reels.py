"""The faces of the reels: which ones a payout stops on, and how each is painted."""

import math
from functools import lru_cache
from itertools import product

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPainterPath

from bandit_engine.base.wording import figure
from bandit_engine.world.payouts import Payout
from bandit_gui.game.machines.state import brief
from bandit_gui.widgets.canvas import draw_dot, draw_text, pen, pixels_per_unit, polygon, text_width

# A face is one of these pictures, or else text.
SEVEN, CHERRIES, STAR, DIAMOND, BLANK = "seven", "cherries", "star", "diamond", "?"
PICTURES = (CHERRIES, SEVEN, DIAMOND, STAR)
_LOSING = [faces for faces in product(PICTURES, repeat=3) if len(set(faces)) == 3]


def faces_for(payout: float, kind: Payout, salt: int, reels: int) -> tuple[str, ...]:
    """Sevens for a win, a mixture for a loss, and digits for an amount.

    An amount with more digits than there are reels has one wide reel to itself.
    """
    if not kind.binary and reels == 1:
        return (brief(payout) if kind.units.rescale or abs(payout) >= 10 else figure(payout, 1),)
    if not kind.binary:
        text = kind.single(payout)
        is_long = kind.units.rescale or len(text.lstrip("−")) != len("0.00")
        return (text,) if is_long else (text[:-2], text[-2], text[-1])
    if payout:
        # One seven alone would read as a payout of 7.
        return (SEVEN,) * reels if reels == 3 else (STAR,)
    # Which mixture is only for show, but a round must look the same each time it is shown.
    return _LOSING[salt * 7 % len(_LOSING)] if reels == 3 else ("0",)


def draw_reel(painter: QPainter, window: QRectF, face: str, turns_left: float) -> None:
    """Draw one reel. `turns_left` counts the faces that will pass before `face` comes to rest."""
    pixels = pixels_per_unit(painter)
    size = max(1, round(window.width() * pixels)), max(1, round(window.height() * pixels))
    if not turns_left:
        painter.drawImage(window, _resting_reel(face, *size))
        return
    painter.drawImage(window, _resting_reel("", *size))
    painter.save()
    painter.setClipRect(window)
    pitch = window.height() * 0.72
    for place in range(math.floor(turns_left) - 1, math.floor(turns_left) + 3):
        passing = PICTURES[place % 4] if face in PICTURES else str(place * 7 % 10)
        shifted = window.translated(0, (place - turns_left) * pitch)
        painter.drawImage(shifted, _face(passing if place else face, *size))
    painter.restore()


@lru_cache(maxsize=512)
def _resting_reel(face: str, width: int, height: int) -> QImage:
    drum = QLinearGradient(0, 0, 0, height)
    for stop, colour in ((0, "#8E8A80"), (0.24, "#FFFDF4"), (0.76, "#FFFDF4"), (1, "#8E8A80")):
        drum.setColorAt(stop, QColor(colour))
    image = QImage(width, height, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.fillRect(image.rect(), drum)
        painter.drawImage(0, 0, _face(face, width, height))
    return image


@lru_cache(maxsize=512)
def _face(face: str, width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(width / 2, height / 2)
        scale = min(width, height) / 30
        painter.scale(scale, scale)
        _draw_face(painter, face, width / scale)
    return image


def _draw_face(painter: QPainter, face: str, width: float) -> None:
    """Draw a face centred on the origin, at most 30 units high."""
    origin = QPointF()
    painter.setPen(Qt.PenStyle.NoPen)
    if face == STAR:
        painter.setBrush(QColor("#E3A008"))
        painter.drawPolygon(polygon(origin, [12.5, 5.2] * 5))
    elif face == DIAMOND:
        painter.setBrush(QColor("#2F7DD8"))
        painter.drawPolygon(polygon(origin, [12.5, 9.5] * 2))
    elif face == CHERRIES:
        stems = QPainterPath(QPointF(-5.5, 3))
        stems.quadTo(-3, -6, 4, -12)
        stems.quadTo(2.5, -3, 5.5, 4)
        painter.strokePath(stems, pen("#2E9455", 1.8))
        for centre in (QPointF(-5.8, 5.5), QPointF(5.6, 7)):
            draw_dot(painter, centre, 5.4, "#C9253A")
            draw_dot(painter, centre - QPointF(1.7, 1.8), 1.2, "#FFC9CE")
    else:
        text = "7" if face == SEVEN else face
        colour = {SEVEN: "#D92D3A", BLANK: "#8A857A"}.get(face, "#26212B")
        size = 30 if face == SEVEN else 25 if width < 45 else 18
        squeeze = min(1.0, 0.93 * width / max(text_width(text, size, bold=True), 1))
        painter.scale(squeeze, squeeze)
        draw_text(painter, QRectF(-15, -15, 30, 30), text, colour, size, bold=True)
