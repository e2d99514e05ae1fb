"""The graph of a review: the final wins to expect after each pull, and what each gave away."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.arcade.game_review import GameReview
from bandit_engine.arcade.review_words import gave_away
from bandit_engine.base.arrays import Floats
from bandit_engine.charts.scales import Scale
from bandit_gui.teach.grade_marks import draw_grade, grade_colour
from bandit_gui.widgets.canvas import (
    LEFT,
    RIGHT,
    design_area,
    design_point,
    draw_dot,
    draw_focus_ring,
    draw_text,
    fill_box,
    fill_polygon,
    painting,
    pen,
    text_width,
)
from bandit_gui.widgets.look import blend, legible, look, scaled, theme
from bandit_gui.widgets.sliders import Track

_TYPE = 12
_STEP_KEYS = Qt.Key.Key_Left, Qt.Key.Key_Right
_BARS_SHARE = 0.24  # Of the height that the words leave.
_LEAST_FULL_BAR = 0.5  # In wins, so that small errors have small bars even if they are the worst.


class ReviewGraph(Track):
    """A slider over the rounds, painted as the graph. Its value is the number of pulls made.

    A pull has two parts. Its choice drops the line straight down, and its luck slopes it to the
    next round. Luck's steps are far the larger, so the choices also get bars on a scale of their
    own, and a band above the line that grows by each of them.
    """

    def __init__(self) -> None:
        super().__init__("Graph of the game, by round", 1)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._review: GameReview | None = None
        self._first_try: GameReview | None = None
        self._scale = Scale(0, 1)

    def show_review(self, review: GameReview, cursor: int, first_try: GameReview | None) -> None:
        self._review, self._first_try = review, first_try
        lines = [review.expected_totals, _band_edge(review)]
        totals = np.concatenate([*lines, first_try.expected_totals] if first_try else lines)
        self._scale = Scale(math.floor(totals.min() - 0.2), math.ceil(totals.max()), whole=True)
        self.blockSignals(True)
        self.setMaximum(review.played)
        self.setValue(cursor)
        self.blockSignals(False)
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(240), scaled(100 + 4 * legible(_TYPE)))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def event(self, event: QEvent) -> bool:
        # As the window's shortcut, a step would wait for the reels before it showed the next grade.
        offered = event.type() == QEvent.Type.ShortcutOverride
        if offered and isinstance(event, QKeyEvent) and event.key() in _STEP_KEYS:
            event.accept()
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._review and event.buttons() & Qt.MouseButton.LeftButton:
            across = design_point(event).x() - self._x(0)
            self.setValue(round(across / (self._x(1) - self._x(0))))

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self, theme().card) as painter:
            if review := self._review:
                plot, bars = self._boxes()
                self._paint_frame(painter, review, plot, bars)
                self._paint_lines(painter, review, plot)
                self._paint_bars(painter, review, bars)
                self._paint_key(painter, review, plot)
                draw_focus_ring(painter, self)

    def _boxes(self) -> tuple[QRectF, QRectF]:
        """Of the lines and of the bars. Each has a line of words above it."""
        area, line = design_area(self), _line_height()
        left, room = text_width("100", _TYPE) + 8, area.height() - 3 * line - 18
        plot = QRectF(left, line + 8, area.width() - left - 6, room * (1 - _BARS_SHARE))
        return plot, QRectF(left, plot.bottom() + line + 8, plot.width(), room * _BARS_SHARE)

    def _x(self, made: float) -> float:
        """Where the pull after so many is chosen."""
        plot, rounds = self._boxes()[0], self._review.setting.rounds if self._review else 1
        return plot.left() + plot.width() * (made + 0.5) / (rounds + 1)

    def _points(self, totals: Floats, plot: QRectF) -> list[QPointF]:
        ys = plot.bottom() - plot.height() * self._scale.place(totals)
        left, pitch = self._x(0), self._x(1) - self._x(0)
        return [QPointF(left + made * pitch, y) for made, y in enumerate(ys.tolist())]

    def _paint_frame(
        self, painter: QPainter, review: GameReview, plot: QRectF, bars: QRectF
    ) -> None:
        colours, line, rounds = theme(), _line_height(), review.setting.rounds
        width = min(max(self._x(1) - self._x(0), 6), 30)
        cursor = QRectF(self._x(self.value()) - width / 2, plot.top(), width, 0)
        cursor.setBottom(bars.bottom())
        fill_box(painter, cursor, colours.raised, 4)
        ticks = self._scale.ticks(max(3, int(plot.height() / (1.5 * line))))
        if len(ticks) < 2:  # One figure alone gives no scale.
            ticks = [(end, f"{end:.0f}") for end in (self._scale.low, self._scale.high)]
        for total, text in ticks:
            y = plot.bottom() - plot.height() * float(self._scale.place(total))
            painter.setPen(pen(colours.grid))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            box = QRectF(0, y - line / 2, plot.left() - 6, line)
            draw_text(painter, box, text, colours.muted, _TYPE, RIGHT)
        name = review.setting.words.round.capitalize()
        box = QRectF(4, bars.bottom() + 1, 0, line)
        draw_text(painter, box, name, colours.muted, _TYPE, LEFT)
        for number, text in Scale(1, rounds, whole=True).ticks(int(plot.width() / (3 * line))):
            box.moveLeft(self._x(number - 1))
            if box.left() > text_width(name, _TYPE) + line:
                draw_text(painter, box, text, colours.muted, _TYPE)

    def _paint_lines(self, painter: QPainter, review: GameReview, plot: QRectF) -> None:
        colours, weight = theme(), look().line_weight
        points, chosen, line = self._line(review, plot)
        edge = self._points(_band_edge(review), plot)
        fill_polygon(painter, QPolygonF([*line, *reversed(edge)]), _band_colour())
        if self._first_try:
            painter.setPen(pen(colours.muted, 1.5 * weight, Qt.PenStyle.DotLine))
            painter.drawPolyline(self._line(self._first_try, plot)[2])
        painter.setPen(pen(colours.text, 1.8 * weight))
        painter.drawLines([end for pair in zip(chosen, points[1:], strict=True) for end in pair])
        size = max(self._mark_size(), 3.5)  # Errors must show, even if their marks overlap.
        for before, after, grade in zip(points, chosen, review.move_grades, strict=False):
            painter.setPen(pen(grade_colour(grade) if grade.is_error else colours.text, size * 0.6))
            painter.drawLine(before, after)
            if grade.is_error:
                draw_grade(painter, after + QPointF(0, size + 2), grade, size)
        draw_dot(painter, points[self.value()], 3.5, colours.card, colours.text)

    def _line(
        self, review: GameReview, plot: QRectF
    ) -> tuple[list[QPointF], list[QPointF], list[QPointF]]:
        """The points before each choice and at the end, those after each, and all in turn."""
        totals = review.expected_totals
        points = self._points(totals, plot)
        cost = review.setting.units.merit(review.grade.given_away)
        chosen = self._points(totals[:-1] - cost, plot)
        pairs = zip(points, chosen, strict=False)
        return points, chosen, [*(point for pair in pairs for point in pair), points[-1]]

    def _paint_bars(self, painter: QPainter, review: GameReview, bars: QRectF) -> None:
        size, given_away = self._mark_size(), review.grade.given_away
        top, full = bars.top() + size, given_away.max(initial=_LEAST_FULL_BAR)
        lengths = given_away / full * (bars.bottom() - top - 2)
        painter.setPen(pen(theme().grid))
        painter.drawLine(QPointF(bars.left(), top), QPointF(bars.right(), top))
        for index, (length, grade) in enumerate(zip(lengths, review.move_grades, strict=True)):
            x = self._x(index)
            if grade.is_error:
                fill_box(painter, QRectF(x - size, top, 2 * size, length), grade_colour(grade), 1)
            else:
                draw_grade(painter, QPointF(x, top), grade, size)

    def _paint_key(self, painter: QPainter, review: GameReview, plot: QRectF) -> None:
        colours, words, line = theme(), review.setting.words, _line_height()
        box = QRectF(4, plot.bottom() + 8, 0, line)
        draw_text(painter, box, "What each choice cost, enlarged", colours.muted, _TYPE, LEFT)
        title = f"{words.win.capitalize()}s to expect"
        box.moveTop(2)
        draw_text(painter, box, title, colours.text, _TYPE, LEFT, bold=True)
        keys = [(f"what choices {gave_away(review.setting)}", pen(_band_colour(), 10))]
        if self._first_try:
            keys.append(("first try", pen(colours.muted, 1.5, Qt.PenStyle.DotLine)))
        keys.append((f"slopes are {words.luck}", pen(colours.text, 1.8)))
        box.moveLeft(plot.right())
        for text, stroke in keys:
            box.translate(-text_width(text, _TYPE), 0)
            if box.left() - 32 < text_width(title, _TYPE, bold=True):
                break
            draw_text(painter, box, text, colours.text, _TYPE, LEFT)
            painter.setPen(stroke)
            painter.drawLine(box.center() - QPointF(21, 0), box.center() - QPointF(5, 0))
            box.translate(-36, 0)

    def _mark_size(self) -> float:
        return min(max(0.36 * (self._x(1) - self._x(0)), 1.6), 5.5)


def _band_edge(review: GameReview) -> Floats:
    """The totals to expect, with all that was given away so far put back."""
    so_far = np.append(0, review.grade.given_away).cumsum()
    return review.expected_totals + review.setting.units.merit(so_far)


def _band_colour() -> str:
    return blend(theme().card, theme().danger, 0.35).name()


def _line_height() -> float:
    return legible(_TYPE) + 5
