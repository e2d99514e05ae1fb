"""The coins still in hand, and what became of those that went into a machine."""

import math

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.base.wording import counted
from bandit_gui.game.machines.cabinet import GOLD
from bandit_gui.widgets.canvas import (
    Canvas,
    draw_dot,
    draw_text,
    fill_box,
    first_that_fits,
    pen,
    polygon,
)
from bandit_gui.widgets.look import theme

_COIN_RIM, _COIN_STAR = "#B9821A", "#FFF0BE"
_CHANCE_HEIGHT = 40
_TICK = ((-0.45, 0.05), (-0.12, 0.38), (0.45, -0.32))


class Purse(Canvas):
    """A picture of the coins left, one for each pull."""

    def __init__(self) -> None:
        super().__init__(200, 52)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._left = self._coins = 0

    def show_coins(self, left: int, coins: int) -> None:
        self._left, self._coins = left, coins
        self.setAccessibleName(f"{counted(left, 'coin')} left")
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        pitch, centres = _packed(self._coins, area, 40)
        for number, centre in enumerate(centres):
            if number < self._left:
                draw_coin(painter, centre, pitch)
            else:
                draw_dot(painter, centre, 0.42 * pitch, theme().well, theme().grid)


class PullMarks(Canvas):
    """Under a machine: a mark for each of its pulls, and at the end its true chance."""

    def __init__(self) -> None:
        super().__init__()
        self._wins: list[bool] = []
        self._longest, self._is_best = 0, False
        self._chance: float | None = None

    def show_pulls(self, wins: list[bool], longest: int) -> None:
        """The `longest` trail in the row sets the size of everyone's marks."""
        self._wins, self._longest = wins, longest
        self.update()

    def show_chance(self, machine: int, chance: float | None, is_best: bool) -> None:
        self._chance, self._is_best = chance, is_best
        told = "" if chance is None else f"Machine {machine + 1} really wins {_in_percent(chance)}"
        self.setAccessibleName(told)
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        area = area.adjusted(0.08 * area.width(), 4, -0.08 * area.width(), 0)
        if self._chance is not None:
            self._paint_chance(painter, area, self._chance)
            area.adjust(0, _CHANCE_HEIGHT, 0, 0)
        pitch, _ = _packed(self._longest, area, 22)
        _, centres = _packed(len(self._wins), area, pitch)
        for won, centre in zip(self._wins, centres, strict=True):
            (draw_win if won else draw_loss)(painter, centre, pitch)

    def _paint_chance(self, painter: QPainter, area: QRectF, chance: float) -> None:
        colours = theme()
        ink = colours.gold if self._is_best else colours.muted
        line = QRectF(area.left(), area.top(), area.width(), 20)
        wordings = [f"{opening}{_in_percent(chance)}" for opening in ("really wins ", "wins ", "")]
        text = first_that_fits(wordings, area.width() - 4, 15)
        draw_text(painter, line, text, ink if self._is_best else colours.text, 15, bold=True)
        bar = QRectF(area.left(), area.top() + 24, area.width(), 8)
        fill_box(painter, bar, colours.grid, 4)
        bar.setWidth(bar.width() * chance)
        fill_box(painter, bar, ink, 4)


def draw_coin(painter: QPainter, centre: QPointF, pitch: float) -> None:
    draw_dot(painter, centre, 0.44 * pitch, GOLD, _COIN_RIM)
    draw_dot(painter, centre, 0.3 * pitch, _COIN_RIM)
    painter.setBrush(_COIN_STAR)
    painter.drawPolygon(polygon(centre, [0.26 * pitch, 0.11 * pitch] * 5))


def draw_win(painter: QPainter, centre: QPointF, pitch: float) -> None:
    draw_dot(painter, centre, 0.43 * pitch, theme().success)
    painter.setPen(pen(theme().card, 0.11 * pitch))
    painter.drawPolyline([centre + QPointF(*step) * 0.43 * pitch for step in _TICK])


def draw_loss(painter: QPainter, centre: QPointF, pitch: float) -> None:
    draw_dot(painter, centre, 0.36 * pitch, theme().card, theme().muted)


def _in_percent(chance: float) -> str:
    """Never 0% or 100%, which a single pull could contradict."""
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def _packed(count: int, area: QRectF, largest: float) -> tuple[float, list[QPointF]]:
    """The widest pitch at which so many things fit, and their places in centred rows."""

    def pitch_of(rows: int) -> float:
        return min(largest, area.height() / rows, area.width() / max(math.ceil(count / rows), 1))

    rows = max(range(1, 9), key=pitch_of)
    pitch, across = pitch_of(rows), math.ceil(count / rows)
    first = QPointF(area.center().x() - (across - 1) * pitch / 2, area.top() + pitch / 2)
    return pitch, [first + QPointF(n % across, n // across) * pitch for n in range(count)]
