"""The course: a card for each lesson, with how far the student has come."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from bandit_engine.base.wording import counted
from bandit_engine.lessons import Lesson
from bandit_engine.lessons.progress import Progress
from bandit_gui.learn.prose import Verdict, draw_verdict
from bandit_gui.services.screen import GUTTER
from bandit_gui.widgets.canvas import (
    LEFT,
    RIGHT,
    draw_dot,
    draw_text,
    elided,
    fill_box,
    outline_box,
)
from bandit_gui.widgets.controls import PaintedButton, column, label
from bandit_gui.widgets.look import font, theme

_COLUMNS = 4
_STEPS_A_COLUMN = 7
_WELCOME = (
    "Each lesson puts a little mathematics beside a game that you can change. They build on each "
    "other, and need only basic probability. Page Down and Page Up turn the steps."
)


class Library(QWidget):
    chosen = Signal(Lesson)

    def __init__(self, lessons: list[Lesson]) -> None:
        super().__init__()
        self.cards = [LessonCard(number, each) for number, each in enumerate(lessons, start=1)]
        self.suggested: LessonCard | None = None
        grid = QGridLayout()
        grid.setSpacing(GUTTER + 4)
        for place, card in enumerate(self.cards):
            grid.addWidget(card, *divmod(place, _COLUMNS))
            card.clicked.connect(lambda _=False, lesson=card.lesson: self.chosen.emit(lesson))
        title = label("From your first pull to the proof", "title")
        layout = column(title, label(_WELCOME, "body", wrap=True), grid, margins=(14, 10, 14, 14))
        layout.insertSpacing(2, 6)
        layout.setStretch(3, 1)
        self.setLayout(layout)

    def show_progress(self, progress: Progress) -> None:
        """The first unfinished lesson is the one to go on with."""
        self.suggested = next((c for c in self.cards if not all(progress.done(c.lesson))), None)
        for card in self.cards:
            card.show_progress(progress.done(card.lesson), suggested=card is self.suggested)


class LessonCard(PaintedButton):
    ring_radius = 12

    def __init__(self, number: int, lesson: Lesson) -> None:
        super().__init__(lesson.title, 200, 220)
        self.lesson, self._number = lesson, number
        self.status, self._done, self._suggested = "", [False], False
        self.setSizePolicy(QSizePolicy.Policy.MinimumExpanding, QSizePolicy.Policy.MinimumExpanding)

    def show_progress(self, done: list[bool], *, suggested: bool) -> None:
        self._done, self._suggested = done, suggested
        steps = counted(len(done), "step")
        self.status = "Finished" if all(done) else f"{sum(done)} of {steps}" if any(done) else steps
        self.setAccessibleDescription(f"{self.lesson.summary} {self.status}.")
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours = theme()
        room = area.adjusted(18, 18, -18, -16)
        size = min(max(round(min(area.width() / 18.5, area.height() / 18)), 12), 22)
        fill_box(painter, area, colours.raised if self.underMouse() else colours.card, 12)
        if self._suggested:
            outline_box(painter, area.adjusted(1, 1, -1, -1), colours.gold, 12, 1.5)
        badge = QRectF(room.left(), room.top(), 36, 36)
        draw_dot(painter, badge.center(), 18, colours.accent if self._suggested else colours.hover)
        ink = colours.on_accent if self._suggested else colours.text
        draw_text(painter, badge, str(self._number), ink, 17, bold=True)
        badge.setRight(room.right())
        draw_text(painter, badge, f"{self.lesson.minutes} min", colours.muted, 13, RIGHT)
        box, wrap = room.adjusted(0, 48, 0, -34), int(Qt.TextFlag.TextWordWrap)
        for words, type_face, ink in (
            (self.lesson.title, font(size + 4, bold=True), colours.text),
            (self.lesson.summary, font(size), colours.muted),
        ):
            painter.setFont(type_face)
            painter.setPen(ink)
            painter.drawText(box, wrap, words)
            box.setTop(painter.boundingRect(box, wrap, words).bottom() + 8)
        # The same on every card, so that all list their steps or none does.
        first_step = room.top() + 66 + size * 5.4
        self._paint_steps(
            painter, QRectF(box.left(), first_step, box.width(), box.bottom() - first_step)
        )
        line = QRectF(room.left(), room.bottom() - 30, room.width(), 18)
        draw_text(painter, line, self.status, colours.muted, 13, LEFT)
        if all(self._done):
            draw_verdict(painter, QPointF(line.right() - 9, line.center().y()), Verdict.RIGHT)
        elif self._suggested:
            verb = "Continue" if any(self._done) else "Start here"
            draw_text(painter, line, verb, colours.gold, 13, RIGHT, bold=True)
        width = (room.width() + 3) / len(self._done)
        for place, done in enumerate(self._done):
            bar = QRectF(room.left() + place * width, room.bottom() - 5, width - 3, 5)
            fill_box(painter, bar, colours.success if done else colours.hover, 2.5)

    def _paint_steps(self, painter: QPainter, box: QRectF) -> None:
        """The lesson's contents, on a card that is large enough for all of them."""
        colours, rows = theme(), min(len(self._done), _STEPS_A_COLUMN)
        columns = math.ceil(len(self._done) / rows)
        width, height = box.width() / columns, min(box.height() / _STEPS_A_COLUMN, 26)
        if height < 18:
            return
        size = round(height * 0.4 + 5)
        for place, (step, done) in enumerate(zip(self.lesson.steps, self._done, strict=False)):
            across, down = divmod(place, rows)
            left, top = box.left() + across * width, box.top() + down * height
            middle = QPointF(left + 9, top + height / 2)
            if done:
                draw_verdict(painter, middle, Verdict.RIGHT)
            else:
                draw_dot(painter, middle, 4, colours.hover)
            line = QRectF(left + 26, top, width - 30, height)
            draw_text(
                painter, line, elided(step.title, line.width(), size), colours.text, size, LEFT
            )
