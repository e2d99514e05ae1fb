"""A tournament as a race of bars, in type that reads from the back of a room."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QAbstractAnimation, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from bandit_engine.base.wording import figure
from bandit_engine.classroom.entries import class_of, file_of
from bandit_engine.classroom.standings import Ranked, Standings
from bandit_engine.policies.styles import style_indices_of
from bandit_engine.results import Result
from bandit_gui.widgets.canvas import (
    LEFT,
    RIGHT,
    Canvas,
    design_area,
    draw_text,
    elided,
    fill_box,
    pen,
    text_width,
)
from bandit_gui.widgets.growth import growth
from bandit_gui.widgets.look import theme

_TYPE, _SMALL_TYPE = 22, 17
_HEAD, _LANE, _WIDEST_LANE, _MARK_LINE = 34, 38, 64, 24
_GAP = 10  # Between a name and its policy.
_RACE_MS = 8_000


@dataclass(frozen=True)
class _Bar:
    name: str
    regret: float
    error: float | None
    policy: str = ""  # Which of a student's several it is.
    rank: str = ""
    span: str = ""  # The ranks that chance alone could give it.
    could_be_first: bool = False


class TournamentRace(Canvas):
    """A tournament's animated bar chart. Each bar is an entry's mean regret so far.

    The owner places `scroll_bar`, which scrolls through the entries.
    """

    def __init__(self) -> None:
        super().__init__(560, _HEAD + 4 * _LANE)
        self._table: Standings | None = None
        self.scroll_bar = QScrollBar(Qt.Orientation.Vertical)
        self.scroll_bar.setAccessibleName("Places shown")
        self.scroll_bar.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scroll_bar.valueChanged.connect(lambda: self.update())
        self.animation = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_RACE_MS)
        self.animation.valueChanged.connect(lambda: self.update())
        # Not stateChanged, which a running animation also sends as the window is destroyed.
        self.animation.finished.connect(lambda: self.update())

    @property
    def is_racing(self) -> bool:
        return self.animation.state() != QAbstractAnimation.State.Stopped

    def show_standings(self, table: Standings) -> None:
        self._table = table
        self.animation.stop()
        self.scroll_bar.setValue(0)
        self.setAccessibleName(f"The race. {table.verdict}. The table has its numbers.")
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_bar.event(event)

    def start(self) -> None:
        self.scroll_bar.setValue(0)
        self.animation.start()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if not self._table or not self._table.ranked:
            return
        painter.scale(growth(self), growth(self))
        area = self._area
        colours, (round_number, field, marks) = theme(), self._moment(self._table)
        shown = field[self.scroll_bar.value() :][: self._lanes]
        foot = _MARK_LINE * len(marks)
        lane = min(_WIDEST_LANE, (area.height() - _HEAD - foot) / len(shown))
        names = min((area.width() - 200) / 3, max(_name_width(each) for each in field))
        left, right = 76 + names + 16, area.width() - 330
        least, most = self._extent(self._table, [*shown, *marks])
        scale = (right - left) / (most - least or 1)
        zero = left - least * scale

        def write(
            x: float, y: float, text: str, ink: str, size: int, align: Qt.AlignmentFlag
        ) -> None:
            draw_text(painter, QRectF(x, y, 0, 0), text, ink, size, align)

        score_x, span_x = area.width() - 150, area.width() - 6
        scores = "Mean regret" if shown[0].error is None else "Mean regret ± std. error"
        after = f"After round {round_number:,}"
        room = score_x - text_width(f"{after}    {scores}", _SMALL_TYPE)
        write(max(0, min(left, room)), 15, after, colours.muted, _SMALL_TYPE, LEFT)
        write(score_x, 15, scores, colours.muted, _SMALL_TYPE, RIGHT)
        write(span_x, 15, "Could rank", colours.muted, _SMALL_TYPE, RIGHT)
        errors = [each.error for each in shown if each.error]
        decimals = 1 if min(errors, default=1) >= 0.3 else 2 if most - least >= 1 else 3
        if least < 0:
            painter.setPen(pen(colours.muted, 1))
            painter.drawLine(QPointF(zero, _HEAD), QPointF(zero, _HEAD + lane * len(shown)))
        for place, each in enumerate(shown):
            y = _HEAD + (place + 0.5) * lane
            ink = colours.gold if each.could_be_first else colours.text
            write(60, y, each.rank, ink, _TYPE, RIGHT)
            _draw_name(painter, each, y, names, ink)
            start, length = zero + min(0, each.regret) * scale, abs(each.regret) * scale
            bar = QRectF(start, y - 0.33 * lane, max(2, length), 0.66 * lane)
            fill_box(painter, bar, colours.accent if each.could_be_first else colours.disabled, 3)
            error = "" if each.error is None else f" ± {figure(each.error, decimals)}"
            write(score_x, y, figure(each.regret, decimals) + error, ink, _TYPE, RIGHT)
            write(span_x, y, each.span, colours.muted, _TYPE, RIGHT)
            if each.error:
                low, high = (
                    zero + max(least, each.regret + s * each.error) * scale for s in (-1, 1)
                )
                painter.setPen(pen(colours.text, 2))
                painter.drawLine(QPointF(low, y), QPointF(high, y))
                for x in (low, high):
                    painter.drawLine(QPointF(x, y - 6), QPointF(x, y + 6))
        style_indices = style_indices_of(mark.policy for mark in reversed(self._table.marks))
        for number, (mark, style_index) in enumerate(zip(marks, style_indices, strict=True)):
            x, ink = zero + mark.regret * scale, colours.player(style_index)
            y = _HEAD + lane * len(shown) + (number + 0.5) * _MARK_LINE
            painter.setPen(pen(ink, 2, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(x, _HEAD), QPointF(x, y + 8))
            error = "" if mark.error is None else f" ± {figure(mark.error, decimals)}"
            text = f"{mark.name}: {figure(mark.regret, decimals)}{error}"
            write(x + 8, y, elided(text, area.width() - x - 8, _SMALL_TYPE), ink, _SMALL_TYPE, LEFT)

    def _extent(self, table: Standings, bars: list[_Bar]) -> tuple[float, float]:
        """The regrets at the two ends of the axis, which includes 0."""
        ends = [each.regret + side * (each.error or 0) for each in bars for side in (-1, 1)]
        if self.is_racing:  # Room for the whole race, so that the bars are seen to move.
            for result in (*(each.result for each in table.ranked[: self._lanes]), *table.marks):
                curve = result.curves.regret.mean
                ends += [float(curve.min()), float(curve.max())]
        return min(0, *ends) if table.rules.world.regret_in_hindsight else 0, max(0, *ends)

    @property
    def _area(self) -> QRectF:
        return QRectF(QPointF(), design_area(self).size() / growth(self))

    @property
    def _lanes(self) -> int:
        marks = len(self._table.marks) if self._table else 0
        return max(1, int((self._area.height() - _HEAD - _MARK_LINE * marks) // _LANE))

    def _fit(self) -> None:
        entries = len(self._table.ranked) if self._table else 0
        self.scroll_bar.setRange(0, max(0, entries - self._lanes))
        self.scroll_bar.setPageStep(self._lanes)
        self.scroll_bar.setVisible(entries > self._lanes)

    def _moment(self, table: Standings) -> tuple[int, list[_Bar], list[_Bar]]:
        """The round being shown, the entries (best first) and the marks (rightmost first)."""
        rounds = table.ranked[0].result.curves.rounds
        if not self.is_racing:
            gold = {id(each) for each in table.leaders}
            field = [
                _Bar(
                    each.name,
                    each.result.regret,
                    each.result.regret_se,
                    _chosen_policy(each),
                    str(each.rank),
                    each.span,
                    id(each) in gold,
                )
                for each in table.ranked
            ]
            point = len(rounds) - 1
        else:
            point = int(np.searchsorted(rounds, self.animation.currentValue() * rounds[-1]))
            # Ties go by name, since the final order would give the end away.
            bars = (
                _at(each.name, each.result, point, _chosen_policy(each)) for each in table.ranked
            )
            field = sorted(bars, key=lambda each: (each.regret, each.name))
        marks = [_at(mark.policy.label, mark, point) for mark in reversed(table.marks)]
        return int(rounds[point]), field, marks


def _chosen_policy(ranked: Ranked) -> str:
    """Which of a student's several policies was ranked, or "" if there was only one.

    It goes by its class's name or, where their classes share a name, by its file's.
    """
    if len(ranked.results) + len(ranked.failures) == 1:
        return ""
    best, *others = (class_of(result.policy) for result in ranked.results)
    return best if best and best not in others else file_of(ranked.result.policy).split("/")[-1]


def _name_width(bar: _Bar) -> float:
    return text_width(bar.name, _TYPE) + _policy_width(bar.policy)


def _policy_width(policy: str) -> float:
    return _GAP + text_width(policy, _SMALL_TYPE) if policy else 0


def _draw_name(painter: QPainter, bar: _Bar, y: float, width: float, ink: str) -> None:
    spare = width - text_width(bar.name, _TYPE) - _GAP
    policy = elided(bar.policy, max(width / 3, spare), _SMALL_TYPE)
    name = elided(bar.name, width - _policy_width(policy), _TYPE, in_middle=True)
    draw_text(painter, QRectF(76, y, 0, 0), name, ink, _TYPE, LEFT)
    after = QRectF(76 + text_width(name, _TYPE) + _GAP, y + 2, 0, 0)
    draw_text(painter, after, policy, theme().muted, _SMALL_TYPE, LEFT)


def _at(name: str, result: Result, point: int, policy: str = "") -> _Bar:
    regret = result.curves.regret
    errors = regret.se
    return _Bar(
        name, float(regret.mean[point]), None if errors is None else float(errors[point]), policy
    )
