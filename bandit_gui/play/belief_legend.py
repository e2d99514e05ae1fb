"""Names what the belief chart shows, with its formula."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from bandit_engine.setups import YOU
from bandit_engine.snapshots import Snapshot
from bandit_gui.look import blend, theme
from bandit_gui.play.seats import followed_seat
from bandit_gui.widgets.canvas import (
    LEFT,
    Canvas,
    draw_dot,
    draw_text,
    elided,
    fill_box,
    pen,
    polygon,
    text_width,
)
from bandit_gui.widgets.controls import FittedLabel, column, row
from bandit_gui.widgets.formula import Formula

Key = tuple[str, str]  # The kind of swatch, and what it stands for.


class BeliefLegend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title = FittedLabel(15, bold=True)
        self.keys = _Keys()
        self.formula = Formula(170, 44, 16, at_right=True)
        layout = row(column(self.title, self.keys, spacing=2), self.formula)
        layout.setStretch(0, 3)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        belief, standing = snapshot.followed.belief, snapshot.followed_standing
        name = standing.short_label
        pulls = "your pulls" if name == YOU else f"the pulls of {name}"
        self.title.setText(f"What {name} believes" if standing.policy else f"What {pulls} say")
        self.formula.set_tex(belief.formula)
        keys = [("range", belief.name)]
        if belief.bars is None:
            keys.insert(0, ("dot", belief.estimate_name))
            if belief.score_name and belief.score_name != belief.estimate_name:
                keys.append(("diamond" if belief.posterior else "cap", belief.score_name))
            if snapshot.truth:
                keys.append(("dashes", "true mean"))
        self.keys.show_keys(keys, followed_seat(snapshot))


class _Keys(Canvas):
    def __init__(self) -> None:
        super().__init__(100, 18)
        self._shown: tuple[list[Key], int] = ([], 0)

    def show_keys(self, keys: list[Key], seat: int) -> None:
        if (keys, seat) != self._shown:
            self._shown = (keys, seat)
            self.setAccessibleName("; ".join(text for _, text in keys))
            self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        (keys, seat), left = self._shown, 0.0
        size = 12
        while size > 9 and sum(text_width(text, size) + 32 for _, text in keys) > area.width():
            size -= 1
        for swatch, text in keys:
            _draw_swatch(
                painter, swatch, QPointF(left + 8, area.center().y()), theme().player(seat)
            )
            words = area.adjusted(left + 20, 0, 0, 0)
            draw_text(painter, words, elided(text, words.width(), size), theme().muted, size, LEFT)
            left += text_width(text, size) + 32


def _draw_swatch(painter: QPainter, swatch: str, at: QPointF, colour: str) -> None:
    match swatch:
        case "dot":
            draw_dot(painter, at, 4.5, theme().text)
        case "range":
            box = QRectF(at.x() - 4, at.y() - 7, 8, 14)
            fill_box(painter, box, blend(theme().card, colour, 0.55), 2)
        case "cap":
            painter.fillRect(QRectF(at.x() - 8, at.y() - 1.5, 16, 3), colour)
        case "diamond":
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            painter.drawPolygon(polygon(at, [6] * 4))
        case "dashes":
            painter.setPen(pen(theme().gold, 1.6, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(at.x() - 8, at.y(), at.x() + 8, at.y()))
