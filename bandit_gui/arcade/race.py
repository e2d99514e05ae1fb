"""The race in a match: a row of coins for each player, whose wins advance from the left."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.arcade.ladder import Rung
from bandit_engine.base.wording import counted
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.arcade.coins import draw_coin, draw_loss, draw_win
from bandit_gui.widgets.canvas import LEFT, RIGHT, Canvas, draw_dot, draw_text, text_width
from bandit_gui.widgets.look import theme

_LANE_HEIGHT, _SCORE_WIDTH, _TYPE = 36, 44, 16


@dataclass(frozen=True)
class Lane:
    """One player's coins. Only counts, since their order would tell which machine paid."""

    name: str
    wins: int
    face_down: int
    in_hand: int
    losses: int

    def in_words(self) -> str:
        hidden = f", {counted(self.face_down, 'coin')} face down" if self.face_down else ""
        return f"{self.name}: {counted(self.wins, 'win')}{hidden}."


class Race(Canvas):
    """A coin stays face down until the snapshot tells of it."""

    def __init__(self) -> None:
        super().__init__(200, 2 * _LANE_HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.lanes: list[Lane] = []
        self._coins = 1

    def show_race(self, snapshot: Snapshot, rung: Rung, spent: int) -> None:
        """`spent` is ahead of the snapshot while the reels turn."""
        self._coins, self.lanes = snapshot.rounds, []
        for name, standing in zip(("You", rung.short_name), snapshot.standings, strict=True):
            wins, told = round(standing.winnings), standing.as_of_round
            self.lanes.append(Lane(name, wins, spent - told, self._coins - spent, told - wins))
        self.setAccessibleName(" ".join(lane.in_words() for lane in self.lanes))
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        names = max((text_width(lane.name, _TYPE, bold=True) for lane in self.lanes), default=0)
        head = names + _SCORE_WIDTH
        pitch = min(_LANE_HEIGHT - 2, (area.width() - head) / self._coins)
        left = (area.width() - head - pitch * self._coins) / 2
        for place, lane in enumerate(self.lanes):
            box = QRectF(left, place * _LANE_HEIGHT, head - 10, _LANE_HEIGHT)
            draw_text(painter, box, lane.name, theme().text, _TYPE, LEFT, bold=True)
            draw_text(painter, box, str(lane.wins), theme().success, 19, RIGHT, bold=True)
            coins = [draw_win] * lane.wins + [_draw_face_down] * lane.face_down
            coins += [draw_coin] * lane.in_hand + [draw_loss] * lane.losses
            for number, draw in enumerate(coins):
                centre = QPointF(left + head + (number + 0.5) * pitch, box.center().y())
                draw(painter, centre, pitch)


def _draw_face_down(painter: QPainter, centre: QPointF, pitch: float) -> None:
    draw_dot(painter, centre, 0.43 * pitch, theme().hover)
    if pitch >= 20:
        box = QRectF(centre, centre)
        draw_text(painter, box, "?", theme().text, round(0.5 * pitch), bold=True)
