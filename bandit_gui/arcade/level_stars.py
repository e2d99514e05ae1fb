"""The puzzles' level, and the stars earned towards the next."""

import math

from PySide6.QtCore import QPointF, QRectF, QVariantAnimation
from PySide6.QtGui import QPainter, QPolygonF, QTransform

from bandit_engine.arcade.puzzle_record import STARS_NEEDED
from bandit_gui.widgets.canvas import Canvas, draw_text, fill_polygon, polygon
from bandit_gui.widgets.look import look, theme

_RADIUS, _PITCH = 14, 34
_SPARKS = 8


class LevelStars(Canvas):
    """A star is earned in two halves, one for each puzzle of a pair."""

    def __init__(self) -> None:
        super().__init__(STARS_NEEDED * _PITCH + 36, 76)
        self._level, self._halves = 1, 0
        self.burst = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=700)
        self.burst.valueChanged.connect(lambda _: self.update())

    def show_stars(self, level: int, halves: int) -> None:
        self.burst.stop()
        if level == self._level and halves == self._halves + 1 and look().motion:
            self.burst.start()
        self._level, self._halves = level, halves
        self.setAccessibleName(f"Level {level}, {halves / 2:g} of {STARS_NEEDED} stars")
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours = theme()
        title = QRectF(0, area.center().y() - 36, area.width(), 24)
        draw_text(painter, title, f"Level {self._level}", colours.text, 16, bold=True)
        bursting = self.burst.state() == QVariantAnimation.State.Running
        for star in range(STARS_NEEDED):
            centre = area.center() + QPointF((star - (STARS_NEEDED - 1) / 2) * _PITCH, 9)
            radius, halves = float(_RADIUS), self._halves - 2 * star
            # The last star of a level sets them all off.
            if bursting and (halves in (1, 2) or self._halves == 2 * STARS_NEEDED):
                progress = self.burst.currentValue()
                radius *= 1 + 0.45 * math.sin(math.pi * progress)
                for turn in range(_SPARKS):
                    angle = math.tau * turn / _SPARKS + progress
                    way = QPointF(math.cos(angle), math.sin(angle))
                    spark = centre + way * (_RADIUS + 14 * progress)
                    fill_polygon(painter, _star(spark, 6 * (1 - progress)), colours.accent)
            fill_polygon(painter, _star(centre, radius), colours.hover)
            if halves > 0:
                painter.save()
                if halves == 1:
                    painter.setClipRect(QRectF(0, 0, centre.x(), area.height()))
                fill_polygon(painter, _star(centre, radius), colours.accent)
                painter.restore()


def _star(centre: QPointF, radius: float) -> QPolygonF:
    # Scaled here, since `polygon` would cache every size of the burst.
    place = QTransform(radius, 0, 0, radius, centre.x(), centre.y())
    return place.map(polygon(QPointF(), [1, 0.48] * 5))
