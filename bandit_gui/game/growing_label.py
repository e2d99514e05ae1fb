"""Live text whose type grows on a projector to fill the room that it has."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPaintEvent

from bandit_gui.widgets.canvas import LEFT, design_area, draw_text, painting, text_width
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.look import font, legible, look, theme

_LARGEST = 20
_FIRST_SHARE = 0.85  # Of the height. The rest is for a later text that is a line or two longer.
_LONG_TEXT = "Machine 1 has a better average (0.88). " * 5  # As long as an explanation gets.
_WRAPPED = int(Qt.AlignmentFlag.AlignTop) | int(Qt.TextFlag.TextWordWrap)


class GrowingLabel(FittedLabel):
    """A label whose type grows to fill its room in the projector view.

    While its room and `topic` stay, the size changes only for a text that would not fit.
    """

    topic: object = None
    largest = _LARGEST
    steady = False  # For a slide: its room sets the size, whatever text came before.
    heading: "GrowingHeading | None" = None
    _fitted_for: object = None
    _grown = 0

    def grown_size(self) -> int:
        """The enlarged type size, or 0 if the type is as usual."""
        if not look().least_type:
            return 0
        area, usual = design_area(self), legible(self._size)
        if self.steady:
            return self._steady_size(area)
        fresh = self._fitted_for != (area, self.topic)
        largest = self.heading.largest_size() if self.heading else self.largest
        if fresh or self._grown > largest or not self._fits(self._grown, area, 1):
            sizes = range(largest if fresh else min(self._grown, largest), usual, -1)
            grown = next((s for s in sizes if self._fits(s, area, _FIRST_SHARE)), usual)
            if grown != self._grown and self.heading:
                self.heading.update()
                self.update()
            self._grown, self._fitted_for = grown, (area, self.topic)
        return self._grown if self._grown > usual else 0

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (size := self.grown_size()):
            super().paintEvent(event)
            return
        with painting(self, theme().card) as painter:
            painter.setFont(font(size, bold=self._bold))
            painter.setPen(getattr(theme(), self._ink))
            painter.drawText(design_area(self), _WRAPPED, self.text())

    def _steady_size(self, area: QRectF) -> int:
        """The largest type in which a long text would fit, and this one does."""
        least = look().least_type
        sizes = range(_LARGEST, least, -1)
        roomy = next((size for size in sizes if self._fits(size, area, 1, _LONG_TEXT)), least)
        return next((size for size in range(roomy, least - 1, -1) if self._fits(size, area, 1)), 0)

    def _fits(self, size: int, area: QRectF, share: float, text: str = "") -> bool:
        metrics = QFontMetricsF(font(size, bold=self._bold))
        needed = metrics.boundingRect(area, _WRAPPED, text or self.text())
        return needed.height() <= share * area.height() and needed.width() <= area.width()


class GrowingHeading(FittedLabel):
    """A heading that grows with the GrowingLabel under it, and caps that label's size."""

    def __init__(self, size: int, text: GrowingLabel) -> None:
        super().__init__(size, bold=True)
        self._text, text.heading = text, self

    def largest_size(self) -> int:
        room, sizes = design_area(self).width(), range(_LARGEST, self._size, -1)
        return next((s for s in sizes if text_width(self.text(), s, bold=True) <= room), self._size)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (size := min(self._text.grown_size(), self.largest_size())) <= self._size:
            super().paintEvent(event)
            return
        with painting(self, theme().card) as painter:
            draw_text(painter, design_area(self), self.text(), theme().text, size, LEFT, bold=True)
