"""Live text whose type grows on a projector to fill the room that it has."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPaintEvent

from bandit_gui.widgets.canvas import design_area, painting
from bandit_gui.widgets.controls import FittedLabel
from bandit_gui.widgets.look import font, legible, look, theme

_LARGEST = 20
_FIRST_SHARE = 0.85  # Of the height. The rest is for a later text that is a line or two longer.
_WRAPPED = int(Qt.AlignmentFlag.AlignTop) | int(Qt.TextFlag.TextWordWrap)


class GrowingLabel(FittedLabel):
    """While its room and `topic` stay, the type changes only for a text that would not fit."""

    topic: object = None
    _fitted_for: object = None
    _grown = 0

    def paintEvent(self, event: QPaintEvent) -> None:
        area, usual = design_area(self), legible(self._size)
        fresh = self._fitted_for != (area, self.topic)
        if look().least_type and (fresh or not self._fits(self._grown, area, 1)):
            sizes = range(_LARGEST if fresh else self._grown, usual, -1)
            self._grown = next((s for s in sizes if self._fits(s, area, _FIRST_SHARE)), usual)
            self._fitted_for = area, self.topic
        if not look().least_type or self._grown <= usual:
            super().paintEvent(event)
            return
        with painting(self, theme().card) as painter:
            painter.setFont(font(self._grown))
            painter.setPen(theme().text)
            painter.drawText(area, _WRAPPED, self.text())

    def _fits(self, size: int, area: QRectF, share: float) -> bool:
        needed = QFontMetricsF(font(size)).boundingRect(area, _WRAPPED, self.text())
        return needed.height() <= share * area.height() and needed.width() <= area.width()
