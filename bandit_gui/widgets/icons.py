"""Round buttons with painted symbols, which need no font."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from bandit_gui.widgets.buttons import PaintedButton
from bandit_gui.widgets.canvas import draw_dot
from bandit_gui.widgets.labels import tooltip
from bandit_gui.widgets.look import theme

Shape = list[tuple[float, float]]


def _box(left: float, top: float, right: float, bottom: float) -> Shape:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _mirrored(shapes: list[Shape]) -> list[Shape]:
    return [[(-x, y) for x, y in shape] for shape in shapes]


# On a grid from −10 to 10.
_STEP = [[(-2.5, -4.0), (3.5, 0.0), (-2.5, 4.0)]]
_END = [[(-4.0, -4.0), (2.0, 0.0), (-4.0, 4.0)], _box(2.2, -4, 3.9, 4)]
_SYMBOLS: dict[str, list[Shape]] = {
    "play": [[(-3, -5), (5.5, 0), (-3, 5)]],
    "pause": [_box(-3.8, -4.5, -1, 4.5), _box(1, -4.5, 3.8, 4.5)],
    "step": _STEP,
    "back": _mirrored(_STEP),
    "end": _END,
    "start": _mirrored(_END),
    "menu": [_box(-4.5, y - 0.65, 4.5, y + 0.65) for y in (-3.3, 0, 3.3)],
    "more": [_box(x - 1, -1, x + 1, 1) for x in (-4.2, 0, 4.2)],
    "close": [[(-4, -3), (-3, -4), (4, 3), (3, 4)], [(4, -3), (3, -4), (-4, 3), (-3, 4)]],
}


class IconButton(PaintedButton):
    """A round button that shows one of the named symbols, such as "play" or "close"."""

    def __init__(
        self, symbol: str, name: str, pressed: Callable[[], object], size: float = 34
    ) -> None:
        super().__init__(name, size, size)
        self._symbol, self.ring_radius = symbol, size / 2
        self.setToolTip(tooltip(name))
        self.clicked.connect(lambda: pressed())

    def set_symbol(self, symbol: str, name: str) -> None:
        if symbol != self._symbol:
            self._symbol = symbol
            self.setAccessibleName(name)
            self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours = theme()
        fill, ink = colours.hover if self.underMouse() else colours.raised, colours.text
        if not self.isEnabled():
            fill, ink = colours.well, colours.disabled
        elif self._symbol in ("play", "pause"):
            fill, ink = colours.accent, colours.on_accent
        radius = area.width() / 2
        draw_dot(painter, area.center(), radius - 2, fill)
        painter.save()
        painter.translate(area.center())
        painter.scale(radius / 11.5, radius / 11.5)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(ink))
        for shape in _SYMBOLS[self._symbol]:
            painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in shape]))
        painter.restore()
