"""What a win looks like: a prize that stays, and confetti that passes."""

import math
from enum import Enum

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_gui.arcade.coins import draw_coin
from bandit_gui.game.machines.cabinet import GOLD
from bandit_gui.widgets.canvas import (
    Canvas,
    design_area,
    fill_box,
    fill_polygon,
    painting,
    pen,
    polygon,
)
from bandit_gui.widgets.look import look, themes

_SHADE, _SHINE = "#B9821A", "#FFF0BE"


class Triumph(Enum):
    """What was won, with its prize's name, the pieces of confetti and their milliseconds."""

    MATCH = "A star for the match", 36, 1300
    SET = "A cup for the set", 170, 3000


class Prize(Canvas):
    """A star or a cup. With motion off it is the whole celebration."""

    def __init__(self) -> None:
        super().__init__(64, 64)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.triumph: Triumph | None = None

    def show_triumph(self, triumph: Triumph | None) -> None:
        self.triumph = triumph
        self.setAccessibleName(triumph.value[0] if triumph else "")
        self.setVisible(triumph is not None)
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if self.triumph is Triumph.MATCH:
            fill_polygon(painter, polygon(area.center(), [24, 11.5] * 5), _SHADE)
            fill_polygon(painter, polygon(area.center(), [20, 9] * 5), GOLD)
            return
        painter.setPen(pen(_SHADE, 4))
        for left in (6, 40):
            painter.drawEllipse(QRectF(left, 11, 18, 19))
        fill_box(painter, QRectF(28, 36, 8, 16), _SHADE, 0)
        fill_box(painter, QRectF(18, 51, 28, 8), GOLD, 3)
        bowl = QPainterPath(QPointF(14, 5))
        bowl.lineTo(50, 5)
        bowl.cubicTo(52, 54, 12, 54, 14, 5)
        painter.drawPath(bowl)
        fill_polygon(painter, polygon(QPointF(32, 21), [10, 4.3] * 5), _SHINE)


class Confetti(QWidget):
    """It flies over its parent, and every click and key goes through it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.flight = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self.flight.valueChanged.connect(self._next_frame)
        self.flight.finished.connect(self.hide)
        self._pieces: list[list[float]] = []
        self.hide()

    def throw(self, triumph: Triumph) -> None:
        if look().motion:
            _, count, duration = triumph.value
            self._pieces = np.random.default_rng(count).random((count, 4)).tolist()
            self.flight.setDuration(duration)
            self.flight.start()
            self.show()
            self.raise_()

    def clear(self) -> None:
        self.flight.stop()
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        area, inks = design_area(self), themes()["dark"].players[1:]  # The brightest.
        with painting(self) as painter:
            for number, (across, height, delay, twist) in enumerate(self._pieces):
                # Each is thrown up from the bottom's middle, and falls back out of sight.
                age = (self.flight.currentValue() - 0.35 * delay) / 0.65
                if not 0 < age < 1:
                    continue
                x = area.width() * (0.5 + (across - 0.5) * (0.2 + age))
                y = (area.height() + 20) * (1 - (0.5 + 0.5 * height) * 4 * age * (1 - age))
                painter.save()
                painter.translate(x, y)
                painter.rotate(720 * (twist - 0.5) * age)
                painter.scale(1, 0.25 + 0.75 * abs(math.cos(9 * age + 6 * twist)))
                if number % 3:
                    fill_box(painter, QRectF(-7, -4, 14, 8), inks[number // 3 % len(inks)], 2)
                else:
                    draw_coin(painter, QPointF(), 28)
                painter.restore()

    def _next_frame(self) -> None:
        if parent := self.parentWidget():
            self.setGeometry(parent.rect())
        self.update()
