"""Which rounds the timeline shows, and the buttons that change that."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from bandit_gui.widgets.buttons import PaintedButton
from bandit_gui.widgets.canvas import fill_box, pen
from bandit_gui.widgets.labels import tooltip
from bandit_gui.widgets.look import theme

_READABLE = 100  # A game this short needs no zoom.
_CLOSEST = 25


@dataclass(frozen=True)
class VisibleRounds:
    """The span of rounds on the timeline. It keeps fractions, so a touchpad's steps add up."""

    rounds: int
    left: float
    width: float

    @classmethod
    def whole(cls, rounds: int) -> "VisibleRounds":
        return cls(rounds, 0, rounds)

    @property
    def length(self) -> int:
        return round(self.width)

    @property
    def start(self) -> int:
        """How many rounds come before the span."""
        return min(round(self.left), self.rounds - self.length)

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def indices(self) -> slice:
        return slice(self.start, self.end)

    @property
    def can_zoom(self) -> bool:
        return self.rounds > _READABLE

    @property
    def is_part(self) -> bool:
        return self.length < self.rounds

    @property
    def is_closest(self) -> bool:
        return self.length <= _CLOSEST

    def __contains__(self, cursor: int) -> bool:
        return self.start <= cursor <= self.end

    def zoomed(self, factor: float, about: float) -> "VisibleRounds":
        """The span zoomed by `factor`, with round `about` staying where it is on the screen."""
        if not self.can_zoom:
            return self
        width = min(max(self.width / factor, _CLOSEST), self.rounds)
        return replace(self, width=width)._from(about - (about - self.left) * width / self.width)

    def moved(self, share: float) -> "VisibleRounds":
        return self._from(self.left + share * self.width)

    def reaching(self, cursor: int) -> "VisibleRounds":
        """The span moved just far enough to include the cursor."""
        return self._from(min(max(self.start, cursor - self.length), cursor))

    def following(self, cursor: int) -> "VisibleRounds":
        """The span, a page further if the cursor has left it: sliding lanes could not be read."""
        if cursor in self:
            return self
        return self.placing(cursor, 0.2 if cursor > self.end else 0.8)

    def placing(self, cursor: int, share: float) -> "VisibleRounds":
        """The span with the cursor at that `share` of its width, if the game's ends allow."""
        return self._from(cursor - self.width * share)

    def _from(self, left: float) -> "VisibleRounds":
        return replace(self, left=min(max(left, 0), self.rounds - self.length))


class ZoomButton(PaintedButton):
    """A magnifying glass, with a plus for a `sign` of 1 and a minus for −1."""

    def __init__(self, sign: int, pressed: Callable[[], object]) -> None:
        way, key = ("in", "Z") if sign > 0 else ("out", "Shift+Z")
        super().__init__(f"Zoom the timeline {way}", 26, 26)
        self._sign = sign
        self.setToolTip(tooltip(f"Zoom {way} ({key}), or turn the wheel over the timeline"))
        self.clicked.connect(lambda: pressed())

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours = theme()
        if self.underMouse() and self.isEnabled():
            fill_box(painter, area, colours.raised, 8)
        painter.setPen(pen(colours.muted if self.isEnabled() else colours.disabled, 1.6))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(11.5, 11.5), 6.5, 6.5)
        painter.drawLines([QLineF(16, 16, 21.5, 21.5), QLineF(8, 11.5, 15, 11.5)])
        if self._sign > 0:
            painter.drawLine(QLineF(11.5, 8, 11.5, 15))
