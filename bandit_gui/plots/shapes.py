"""Qt shapes from arrays, without a Python loop over the points."""

import pyqtgraph as pg
from PySide6.QtGui import QPolygonF

from bandit_engine.base.arrays import Floats


def polygon_from(x: Floats, y: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.arrayToQPolygonF(x, y)
    return polygon
