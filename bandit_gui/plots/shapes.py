"""Qt shapes from arrays, without a Python loop over the points."""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPolygonF, QTransform

from bandit_engine.base.arrays import Floats
from bandit_gui.widgets.canvas import fill_polygon


def polygon_from(x: Floats, y: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.arrayToQPolygonF(x, y)
    return polygon


def fill_kept_polygon(painter: QPainter, x: Floats, y: Floats, fill: QColor) -> None:
    """Fill a polygon and cache its pixels, for a shape of many corners that seldom changes."""
    if painter.paintEngine().type() != QPaintEngine.Type.Raster:
        fill_polygon(painter, polygon_from(x, y), fill)
        return
    to_pixels = painter.deviceTransform()
    box, image = _filled(x.tobytes(), y.tobytes(), fill.rgb(), to_pixels)
    painter.drawImage(box, image)


@lru_cache(maxsize=64)
def _filled(x: bytes, y: bytes, fill: int, to_pixels: QTransform) -> tuple[QRectF, QImage]:
    corners = polygon_from(np.frombuffer(x), np.frombuffer(y))
    box = to_pixels.mapRect(corners.boundingRect()).toAlignedRect()
    box.adjust(0, 0, 1, 1)
    image = QImage(box.size(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-box.topLeft())
        painter.setTransform(to_pixels, combine=True)
        fill_polygon(painter, corners, QColor(fill))
    return to_pixels.inverted()[0].mapRect(QRectF(box)), image
