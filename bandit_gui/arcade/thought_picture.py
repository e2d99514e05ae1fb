"""An opponent's reasoning as a picture: a column for each machine, all on one scale."""

import math

import numpy as np
from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPolygonF

from bandit_engine.arcade.reasoning import Habit, Reasoning
from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import percentage
from bandit_engine.knowledge.posteriors import BetaPosterior, outline
from bandit_gui.arcade import thought_marks as marks
from bandit_gui.arcade.thought_key import draw_key
from bandit_gui.arcade.thought_marks import square, tint
from bandit_gui.arcade.thoughts import captions, description, favourites
from bandit_gui.game.machine_button import column_glow
from bandit_gui.widgets.canvas import (
    RIGHT,
    Canvas,
    draw_dot,
    draw_text,
    fill_box,
    fill_polygon,
    first_that_fits,
    pen,
    text_width,
)
from bandit_gui.widgets.look import blend, legible, look, theme, translucent

AXIS_WIDTH = 52
_CAPTION_HEIGHT = 30
_CHANGE_MS = 350
_TOKENS_HEIGHT = 42  # Above the columns, for the Cat's heart and wool and the Mule's lock.
_FLATTEST_PEAK = 2.2  # A flatter belief is drawn narrower, so that it swells as it sharpens.

# Of the players' colours, the one that suits each opponent's face.
_STYLE_INDICES = {
    Habit.CHANCE: 6,
    Habit.TRIALS: 3,
    Habit.HOPE: 1,
    Habit.WHIMS: 2,
    Habit.GUESSES: 4,
    Habit.BEST_CASE: 6,
    Habit.PLAN: 1,
}


class ThoughtPicture(Canvas):
    """It moves from one round's reasoning to the next, so that the eye catches what changed."""

    def __init__(self) -> None:
        super().__init__()
        self.reasoning: Reasoning | None = None
        self.columns = (float(AXIS_WIDTH), 100.0)  # Where they start, and the width of each.
        self.style_index = 0
        self._from = self._to = np.zeros((5, 0))
        self._plot, self._top = QRectF(), 1.0
        self.change = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_CHANGE_MS)
        self.change.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.change.valueChanged.connect(lambda _: self.update())
        self.setAccessibleName("What it thought of each machine")

    def begin(self, habit: Habit) -> None:
        """Turn to another opponent or match."""
        self.reasoning, self.style_index = None, _STYLE_INDICES[habit]

    def show_reasoning(self, reasoning: Reasoning) -> None:
        old, shown = self.reasoning, self._shapes()
        self.reasoning, self._to = reasoning, _shapes(reasoning)
        self.change.stop()
        if old and old.habit is reasoning.habit and look().motion:
            self._from = shown
            self.change.start()
        self.setAccessibleDescription(description(reasoning))
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if (reasoning := self.reasoning) is None:
            return
        left, pitch = self.columns
        floor = draw_key(painter, area, reasoning, theme().player(self.style_index)) - 14
        has_tokens = reasoning.habit in (Habit.WHIMS, Habit.TRIALS)
        top, shapes = _CAPTION_HEIGHT + (_TOKENS_HEIGHT if has_tokens else 12), self._shapes()
        self._top = float(shapes[4, 0])
        self._plot = QRectF(left, top, pitch * len(reasoning.pulls), max(floor - top, 1))
        if reasoning.choice is not None:
            glow = QRectF(left + reasoning.choice * pitch, -12, pitch, floor + 20)
            fill_box(painter, glow, column_glow(self.style_index), 10)
        self._paint_axis(painter, reasoning)
        self._paint_captions(painter, reasoning)
        paint_column = {
            Habit.CHANCE: self._paint_die,
            Habit.TRIALS: self._paint_trial,
            Habit.GUESSES: self._paint_belief,
            Habit.BEST_CASE: self._paint_belief,
        }.get(reasoning.habit, self._paint_bar)
        self._paint_level(painter, reasoning, float(shapes[1].max()))
        for machine, shape in enumerate(shapes.T):
            paint_column(painter, reasoning, machine, shape)
        self._paint_tokens(painter, reasoning)

    # Places and colours.

    @property
    def _progress(self) -> float:
        is_moving = self.change.state() is QVariantAnimation.State.Running
        return float(self.change.currentValue()) if is_moving else 1

    def _shapes(self) -> Floats:
        done = self._progress
        return self._to if done == 1 else self._from + done * (self._to - self._from)

    def _x(self, machine: int) -> float:
        return self.columns[0] + (machine + 0.5) * self.columns[1]

    def _y(self, score: float) -> float:
        return self._plot.bottom() - self._plot.height() * score / self._top

    def _bar(self, machine: int, score: float) -> QRectF:
        width, top = min(0.56 * self.columns[1], 130), self._y(score)
        return QRectF(self._x(machine) - width / 2, top, width, self._plot.bottom() - top)

    def _ink(self, reasoning: Reasoning, machine: int) -> str:
        if reasoning.choice in (machine, None):
            return theme().player(self.style_index)
        return blend(theme().card, theme().muted, 0.8).name()

    # What every habit has.

    def _paint_axis(self, painter: QPainter, reasoning: Reasoning) -> None:
        if reasoning.habit is Habit.CHANCE:
            return
        top, plot = self._top, self._plot
        steps = (1, 2, 5, 10, 50) if reasoning.trial else (0.5, 1, 2, 5)
        step = next((each for each in steps if plot.height() * each / top >= 19), steps[-1])
        for value in np.arange(0, top + 1e-9, step).tolist():
            y, text = self._y(value), percentage(value)
            if reasoning.trial or reasoning.habit is Habit.PLAN:
                text = f"{value:g}" if value != 1 else "1 win"
            painter.setPen(pen(theme().grid if value else theme().disabled))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            place = QRectF(plot.left() - AXIS_WIDTH, y - 10, AXIS_WIDTH - 6, 20)
            draw_text(painter, place, text, theme().muted, 12, RIGHT)

    def _paint_captions(self, painter: QPainter, reasoning: Reasoning) -> None:
        pitch, texts = self.columns[1], captions(reasoning)
        # All take the same wording, so that they can be compared.
        wording = 0
        while wording < 2 and any(
            text_width(each[min(wording, len(each) - 1)], 15, bold=True) > pitch - 18
            for each in texts
        ):
            wording += 1
        for machine, each in enumerate(texts):
            text, is_chosen = each[min(wording, len(each) - 1)], machine == reasoning.choice
            width = min(text_width(text, 15, bold=True) + 20, pitch - 2)
            place = QRectF(self._x(machine) - width / 2, 2, width, _CAPTION_HEIGHT - 5)
            if is_chosen:
                fill_box(painter, place, self._ink(reasoning, machine), place.height() / 2)
            ink = theme().card if is_chosen else theme().text
            draw_text(painter, place, text, ink, 15, bold=is_chosen)

    def _paint_level(self, painter: QPainter, reasoning: Reasoning, score: float) -> None:
        """A line across at the winning score, where the highest score is what decided."""
        decides = {
            Habit.CHANCE: False,
            Habit.RECORDS: False,
            Habit.TRIALS: reasoning.is_committed,
            Habit.WHIMS: bool(favourites(reasoning)) and not reasoning.is_whim,
        }.get(reasoning.habit, bool(np.isfinite(reasoning.scores).all()))
        if decides:
            y = self._y(score)
            painter.setPen(pen(theme().player(self.style_index), 1.5, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(self._plot.left(), y), QPointF(self._plot.right(), y))

    # A column of each kind.

    def _paint_bar(
        self, painter: QPainter, reasoning: Reasoning, machine: int, shape: Floats
    ) -> None:
        if math.isnan(reasoning.scores[machine]):
            return
        base, score = shape[:2].tolist()
        bar, ink = self._bar(machine, score), self._ink(reasoning, machine)
        if math.isinf(reasoning.scores[machine]):
            _fill_endless(painter, bar, ink)
        else:
            marks.draw_bar(painter, bar, bar.bottom() - self._y(base), ink)
        if machine == reasoning.last_choice and reasoning.hope_before:
            self._paint_bar_before(painter, bar, *reasoning.hope_before, ink)
        if reasoning.bases is None:
            return
        solid, pale = QRectF(bar), QRectF(bar)
        solid.setTop(self._y(base))
        pale.setBottom(solid.top())
        words = (["record"], ["hope"])
        if reasoning.habit is Habit.PLAN:
            words = (["wins now", "now"], ["teaches"])
        for part, texts, colour in zip(
            (solid, pale), words, (theme().card, theme().text), strict=True
        ):
            if part.height() >= legible(13) + 1:
                draw_text(painter, part, first_that_fits(texts, part.width() - 2, 13), colour, 13)

    def _paint_bar_before(
        self, painter: QPainter, bar: QRectF, base: float, score: float, ink: str
    ) -> None:
        """A thin bar beside the machine that was just pulled, as it stood before that."""
        width = min(0.11 * self.columns[1], 14)
        thin = QRectF(bar.left() - 1.3 * width, 0, width, bar.bottom())
        thin.setTop(self._y(min(score, self._top)))
        if math.isinf(score):
            _fill_endless(painter, thin, ink)
        else:
            marks.draw_bar(painter, thin, thin.bottom() - self._y(base), tint(ink, 0.75))

    def _paint_belief(
        self, painter: QPainter, reasoning: Reasoning, machine: int, shape: Floats
    ) -> None:
        x, y, ink = self._x(machine), self._y(shape[1]), self._ink(reasoning, machine)
        spread = self._spread(machine, BetaPosterior(shape[2:3], shape[3:4]))
        fill_polygon(painter, spread, translucent(ink, 0.42))
        if machine == reasoning.last_choice and reasoning.posterior_before:
            before = reasoning.posterior_before.take(np.array([machine]))
            painter.setPen(pen(ink, 1.3, Qt.PenStyle.DotLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawPolygon(self._spread(machine, before))
        is_chosen = machine == reasoning.choice
        ink = ink if is_chosen else theme().muted
        if reasoning.habit is Habit.GUESSES:
            draw_dot(painter, QPointF(x, y), 10 if is_chosen else 7.5, ink, theme().card)
        else:
            half = self._bar(machine, 0).width() / 2
            fill_box(painter, QRectF(x - half, y - 2.5, 2 * half, 5), ink, 2.5)
        if is_chosen:
            word, away = ("guess", 20) if reasoning.habit is Habit.GUESSES else ("best case", 14)
            y += away if shape[1] > 0.2 else -away
            draw_text(painter, square(QPointF(x, y), 0), word, theme().text, 13)

    def _spread(self, machine: int, posterior: BetaPosterior) -> QPolygonF:
        values, densities = (each[:, 0] for each in outline(posterior, 81))
        widest = min(0.4 * self.columns[1], 90)
        halves = (widest * densities / max(densities.max(), _FLATTEST_PEAK)).tolist()
        x, heights = self._x(machine), map(self._y, values.tolist())
        sides = [(half, y) for half, y in zip(halves, heights, strict=True) if half > 0.1]
        right = [QPointF(x + half, y) for half, y in sides]
        return QPolygonF(right + [QPointF(x - half, y) for half, y in reversed(sides)])

    def _paint_trial(
        self, painter: QPainter, reasoning: Reasoning, machine: int, shape: Floats
    ) -> None:
        """The wins lie at the bottom, so that they stack up into a bar."""
        wins, ink = reasoning.scores[machine], self._ink(reasoning, machine)
        for slot in range(reasoning.trial):
            box = self._bar(machine, slot + 1)
            box.setBottom(self._y(slot))
            gap = min(2, box.height() / 8)
            won = bool(slot < wins) if slot < reasoning.pulls[machine] else None
            is_next = machine == reasoning.choice and slot == reasoning.pulls[machine]
            marks.draw_slot(painter, box.adjusted(0, gap, 0, -gap), won, ink, is_next=is_next)

    def _paint_die(
        self, painter: QPainter, reasoning: Reasoning, machine: int, shape: Floats
    ) -> None:
        side = min(0.56 * self.columns[1], 0.65 * self._plot.height(), 160)
        face = square(QPointF(self._x(machine), self._plot.center().y()), side)
        ink = self._ink(reasoning, machine)
        marks.draw_die(painter, face, machine + 1, ink, rolled=machine == reasoning.choice)

    def _paint_tokens(self, painter: QPainter, reasoning: Reasoning) -> None:
        """The Mule's lock, the Cat's heart over each favourite, and the wool that it chases."""
        choice, y = reasoning.choice, self._plot.top() - _TOKENS_HEIGHT / 2 + 2
        if choice is None:
            return
        liked, pitch = favourites(reasoning), self.columns[1]
        if reasoning.is_committed:
            marks.draw_lock(painter, QPointF(self._x(choice), y), 26, self._ink(reasoning, choice))
            self._name_token(painter, QPointF(self._x(choice), y), "for good", 1)
        hearts = {machine: QPointF(self._x(machine), y) for machine in liked}
        side = 1
        if reasoning.is_whim:
            home, ball = (
                min(liked, key=lambda each: abs(each - choice)),
                QPointF(self._x(choice), y),
            )
            if home == choice:
                apart = QPointF(min(26, 0.22 * pitch), 0)
                hearts[home], ball = hearts[home] - apart, ball + apart
            side = -1 if choice >= home else 1
            rolled = hearts[home] + (ball - hearts[home]) * self._progress
            marks.draw_thread(painter, hearts[home], rolled)
            marks.draw_wool(painter, rolled, 28)
            if home != choice:
                self._name_token(painter, rolled, "whim", -side)
            if home != choice and len(liked) == 1:
                self._name_token(painter, hearts[home], "favourite", side)
        elif liked:
            self._name_token(painter, hearts[choice], "favourite", side)
        for centre in hearts.values():
            marks.draw_heart(painter, centre, 28)

    def _name_token(self, painter: QPainter, centre: QPointF, word: str, side: int) -> None:
        """Beside it, to the right if `side` is 1, and only if the column has room."""
        if (width := text_width(word, 13)) + 22 <= self.columns[1] / 2:
            place = square(centre + QPointF(side * (19 + width / 2), 0), 0)
            draw_text(painter, place, word, theme().text, 13)


def _shapes(reasoning: Reasoning) -> Floats:
    """What moves between rounds: the bases, the scores, the posteriors' a and b, and the top."""
    scores, posterior = reasoning.scores, reasoning.posterior
    bases = scores if reasoning.bases is None else reasoning.bases
    counts = (posterior.a, posterior.b) if posterior else (scores, scores)
    # An untried machine's hope needs room above all others.
    top = reasoning.ceiling * (1.08 if reasoning.habit is Habit.HOPE else 1)
    shapes: Floats = np.array([bases, scores, *counts, np.full(len(scores), top)])
    return np.nan_to_num(shapes, posinf=top)


def _fill_endless(painter: QPainter, bar: QRectF, ink: str) -> None:
    """A bar of hope that has no top."""
    fading, clear = QLinearGradient(bar.topLeft(), bar.bottomLeft()), QColor(tint(ink))
    clear.setAlpha(0)
    fading.setStops([(0, clear), (0.3, QColor(tint(ink))), (1, QColor(tint(ink)))])
    painter.fillRect(bar, fading)
