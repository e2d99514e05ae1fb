"""The timeline's lane of who came."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from bandit_engine.base.arrays import Ints
from bandit_engine.play.visits import Visit
from bandit_gui.game.machines.visitor_figures import draw_badge, kind_colour
from bandit_gui.widgets.look import theme

LANE_HEIGHT = 13
_NARROWEST_BADGE = 6


def about_lane(visit: Visit) -> str:
    """A sentence for the timeline's tooltip, after a space."""
    if visit.is_pooled:
        return " The top lane marks the visitors like this one."
    return " The top lane shows who came, by colour and badge. Zoom in to see every one."


def draw_lane(painter: QPainter, lane: QRectF, visit: Visit, kinds: Ints, step: float) -> None:
    """Mark these visitors from the lane's left edge on, each `step` from the last."""
    if not len(kinds):
        return
    painter.save()
    if step >= _NARROWEST_BADGE and not visit.is_pooled:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        radius = min(step * 0.42, lane.height() * 0.36)
        for place, kind in enumerate(kinds.tolist()):
            centre = QPointF(lane.left() + (place + 0.5) * step, lane.center().y())
            draw_badge(painter, centre, radius, kind, kind_colour(kind))
    else:
        every = max(1, int(0.5 / step))  # More would never reach a pixel.
        shown, places = np.unique(kinds[::every], return_inverse=True)
        inks = [_ink(visit, kind) for kind in shown.tolist()]
        pixels = np.array(inks, np.uint32)[places]
        image = QImage(pixels.data, len(pixels), 1, QImage.Format.Format_RGB32)
        box = QRectF(lane.left(), lane.top() + 2, len(pixels) * every * step, lane.height() - 5)
        painter.drawImage(box, image)
    painter.restore()


def _ink(visit: Visit, kind: int) -> int:
    if visit.is_pooled:  # Thousands of colours would say nothing.
        return QColor(theme().text if visit.alike[kind] else theme().grid).rgb()
    return QColor(kind_colour(kind)).rgb()
