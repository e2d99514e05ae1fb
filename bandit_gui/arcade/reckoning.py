"""A match's result as a picture: a bar for play and one for luck, which add up to the lead."""

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.base.wording import figure
from bandit_engine.play.grades import LEVEL_GAP
from bandit_gui.arcade import verdict
from bandit_gui.play.arcade_games import MatchResult
from bandit_gui.widgets.canvas import LEFT, RIGHT, Canvas, draw_text, fill_box, pen, text_width
from bandit_gui.widgets.look import theme

_ROW, _FIGURE, _TYPE = 25, 52, 14
_LEAST_SPAN = 3  # In wins, so that a tiny difference looks tiny.
_LEAST_TRACK = 60


class Reckoning(Canvas):
    """Bars to the right of the line are in the person's favour."""

    def __init__(self) -> None:
        super().__init__(230, 3 * _ROW + 2)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.lines: tuple[str, ...] = ()
        self._amounts = 0.0, 0.0, 0.0

    def show_result(self, result: MatchResult) -> None:
        """The match must have been finished."""
        ended = result.outcome
        self.lines = verdict.reckoning(result)
        self._amounts = ended.by_play, ended.by_luck, ended.lead
        told = zip(self.lines, self._figures(), strict=True)
        self.setAccessibleName(" ".join(f"{line}: {amount}." for line, amount in told))
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if not self.lines:
            return
        colours = theme()
        words = max(text_width(line, _TYPE, bold=True) for line in self.lines)
        track = area.adjusted(words + _FIGURE + 14, 0, -2, 0)
        low, high = min(0, *self._amounts), max(0, *self._amounts)
        unit = track.width() / max(high - low, _LEAST_SPAN)
        zero = track.center().x() - unit * (low + high) / 2
        has_bars = track.width() >= _LEAST_TRACK
        for place, (line, amount) in enumerate(zip(self.lines, self._figures(), strict=True)):
            wins, is_sum = self._amounts[place], place == 2
            ink = colours.success if wins > 0 else colours.danger
            if abs(wins) <= LEVEL_GAP:  # The words call it even.
                ink = colours.muted
            box = QRectF(0, place * _ROW + 2 * is_sum, min(words + _FIGURE, area.width()), _ROW)
            draw_text(painter, box, line, colours.text, _TYPE, LEFT, bold=is_sum)
            draw_text(painter, box, amount, ink, _TYPE, RIGHT, bold=True)
            if has_bars and wins:
                left, width = zero + unit * min(0, wins), unit * abs(wins)
                fill_box(painter, QRectF(left, box.top() + 5, width, _ROW - 10), ink, 3)
        painter.setPen(pen(colours.grid))
        painter.drawLine(QLineF(0, 2 * _ROW + 1, area.width(), 2 * _ROW + 1))
        if has_bars:
            painter.setPen(pen(colours.muted))
            painter.drawLine(QLineF(zero, 1, zero, area.height()))

    def _figures(self) -> list[str]:
        return [figure(amount, 1, signed=True) for amount in self._amounts]
