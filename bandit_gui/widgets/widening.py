"""How a typeset formula makes room when its numbers grow longer."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

_SLACK = 1.0  # Ink lies on the very edge of its box, and both are rounded.


@dataclass(frozen=True)
class NumberBlank:
    """The place of one live number."""

    box: QRectF
    number: int  # Which of the formula's numbers it is, from 0.

    def growth(self, extra: Sequence[float]) -> float:
        return extra[self.number]

    def shift(self, x: float, y: float, extra: Sequence[float]) -> float:
        return self.growth(extra) if x > self.box.center().x() else 0.0


@dataclass(frozen=True)
class SymbolRow:
    """Symbols side by side: a whole formula, a numerator or a denominator.

    In each method, `extra` is the width that each of the formula's numbers gains.
    """

    box: QRectF
    growing: tuple["NumberBlank | Quotient", ...]

    def growth(self, extra: Sequence[float]) -> float:
        return sum(each.growth(extra) for each in self.growing)

    def shift(self, x: float, y: float, extra: Sequence[float]) -> float:
        """How far a point moves to the right. A bar stretches, since its ends move apart."""
        return sum(each.shift(x, y, extra) for each in self.growing)


@dataclass(frozen=True)
class Quotient:
    """A fraction, which is as wide as the wider of its parts and keeps both centred."""

    parts: tuple[SymbolRow, ...]

    def growth(self, extra: Sequence[float]) -> float:
        before = max(part.box.width() for part in self.parts)
        return max(part.box.width() + part.growth(extra) for part in self.parts) - before

    def shift(self, x: float, y: float, extra: Sequence[float]) -> float:
        growth = self.growth(extra)
        for part in self.parts:
            if part.box.adjusted(-_SLACK, -_SLACK, _SLACK, _SLACK).contains(x, y):
                return (growth - part.growth(extra)) / 2 + part.shift(x, y, extra)
        return growth if x > self.parts[0].box.center().x() else 0.0
