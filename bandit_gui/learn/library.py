"""The course: a card for each lesson, with how far the student has come."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from bandit_engine.base.wording import counted
from bandit_engine.lessons import Lesson
from bandit_engine.lessons.progress import Progress
from bandit_gui.learn.prose import TaskStatus, draw_verdict
from bandit_gui.services.screen import GUTTER
from bandit_gui.widgets.buttons import PaintedButton
from bandit_gui.widgets.canvas import (
    LEFT,
    RIGHT,
    draw_dot,
    draw_text,
    fill_box,
    outline_box,
    text_width,
)
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, column, row, scrolling
from bandit_gui.widgets.look import font, legible, scaled, theme
from bandit_gui.widgets.reflow import NO_LIMIT, GridArrangement, Rearranging
from bandit_gui.widgets.restyling import LazyPage

_COLUMNS = 4
_BLOCK_WIDTH = 1560
_FIRST_CLAIM = 10_000  # The block's share of spare room, against the margins' 1.
_LARGEST_TYPE = 14  # A larger card is magnified whole.
_SHORT_CARDS_FROM = 100  # The page's width, in sizes of type, at which a summary takes three lines.
_TEXTBOOK_LESSONS = 8  # Two full rows.
_WELCOME = (
    "Each lesson puts a little mathematics beside a game that you can change. They build on each "
    "other, and need only basic probability. Page Down and Page Up turn the steps."
)


def progress_in_words(done: list[bool]) -> str:
    steps = counted(len(done), "step")
    return "Finished" if all(done) else f"{sum(done)} of {steps}" if any(done) else steps


class CoursePage(LazyPage):
    """The course's page: a grid of cards, one for each built-in lesson."""

    chosen = Signal(Lesson)

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        super().__init__()
        self.cards = [LessonCard(number, each) for number, each in enumerate(lessons, start=1)]
        self.suggested: LessonCard | None = None
        for card in self.cards:
            card.clicked.connect(lambda _=False, lesson=card.lesson: self.chosen.emit(lesson))
        beyond = label("Further questions, and other worlds", "heading")
        beyond.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        parts = *self.cards[:_TEXTBOOK_LESSONS], beyond, *self.cards[_TEXTBOOK_LESSONS:]
        grid = Rearranging(parts, self._plan)
        grid.setSpacing(GUTTER)
        title = label("From your first pull to the proof", "title")
        layout = column(title, label(_WELCOME, "body", wrap=True), grid, margins=(14, 4, 14, 6))
        layout.insertSpacing(2, 6)
        layout.setStretch(3, 1)
        self._block = boxed(layout)
        middle = row(STRETCH, self._block, STRETCH, spacing=0, shares=(1, _FIRST_CLAIM))
        page = boxed(column(STRETCH, middle, STRETCH, spacing=0, shares=(1, _FIRST_CLAIM, 2)))
        self._area = scrolling(page)
        self.setLayout(column(self._area))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a large window the course is a block in the middle, not cards that are mostly air."""
        width = max(scaled(_BLOCK_WIDTH), round(self.width() * 0.62))
        self._block.setMaximumSize(width, width * 9 // 16 if width < self.width() else NO_LIMIT)
        narrow = self.width() < scaled(_SHORT_CARDS_FROM * legible(12))
        for card in self.cards:
            card.make_room_for(lines=5 if narrow else 3)

    def _plan(self, width: int) -> GridArrangement:
        across = min(max(width // scaled(16 * legible(12)), 1), _COLUMNS)
        first = [divmod(place, across) for place in range(_TEXTBOOK_LESSONS)]
        heading = first[-1][0] + 1
        start = (heading + 1) * across
        rest = [divmod(start + place, across) for place in range(len(self.cards) - len(first))]
        return GridArrangement((*first, (heading, 0, 1, across), *rest), (1,) * across)

    def show_progress(self, progress: Progress) -> None:
        """Show each lesson's progress, and suggest the one to go on with."""
        lesson = progress.to_continue([card.lesson for card in self.cards])
        self.suggested = next((card for card in self.cards if card.lesson is lesson), None)
        for card in self.cards:
            card.show_progress(progress.done(card.lesson), suggested=card is self.suggested)
        QTimer.singleShot(0, self, self._scroll_to_suggested)  # Once the cards have their places.

    def _scroll_to_suggested(self) -> None:
        if self.suggested:
            self._area.ensureWidgetVisible(self.suggested, 0, GUTTER)


class LessonCard(PaintedButton):
    """A button that opens a lesson, and shows its title, summary and progress."""

    ring_radius = 12

    def __init__(self, number: int, lesson: Lesson) -> None:
        super().__init__(lesson.title)
        self.lesson, self._number, self._lines = lesson, number, 3
        self.status, self._done, self._suggested = "", [False], False
        self.setSizePolicy(QSizePolicy.Policy.MinimumExpanding, QSizePolicy.Policy.MinimumExpanding)

    def sizeHint(self) -> QSize:
        return QSize(scaled(200), scaled(round(50 + (2.2 + 1.25 * self._lines) * legible(12))))

    def make_room_for(self, lines: int) -> None:
        """Be tall enough for so many lines of summary."""
        self._lines = lines
        self.updateGeometry()

    def show_progress(self, done: list[bool], *, suggested: bool) -> None:
        self._done, self._suggested = done, suggested
        self.status = progress_in_words(done)
        self.setAccessibleDescription(f"{self.lesson.summary} {self.status}.")
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours = theme()
        fitting = max(min(area.width() / 20, area.height() / 11), legible(12))
        size = min(round(fitting), legible(_LARGEST_TYPE))
        fill_box(painter, area, colours.raised if self.underMouse() else colours.card, 12)
        if self._suggested:
            outline_box(painter, area.adjusted(1, 1, -1, -1), colours.gold, 12, 1.5)
        scale = max(fitting / legible(_LARGEST_TYPE), 1)
        painter.save()
        painter.scale(scale, scale)
        room = QRectF(QPointF(), area.size() / scale).adjusted(14, 10, -14, -10)
        badge = QRectF(room.left(), room.top(), size * 2.1, size * 2.1)
        fill = colours.accent if self._suggested else colours.hover
        draw_dot(painter, badge.center(), badge.width() / 2, fill)
        ink = colours.on_accent if self._suggested else colours.text
        draw_text(painter, badge, str(self._number), ink, size + 2, bold=True)
        heading = QRectF(room.topLeft(), QPointF(room.right(), badge.bottom()))
        # Step titles are left off, since many of them answer a question.
        for box, align, words, type_face, ink in (
            (
                heading.adjusted(badge.width() + 9, -6, 0, 6),
                Qt.AlignmentFlag.AlignVCenter,
                self.lesson.title,
                font(size + 3, bold=True),
                colours.text,
            ),
            (
                room.adjusted(0, heading.height() + size * 0.4, 0, -25),
                Qt.AlignmentFlag.AlignTop,
                self.lesson.summary,
                font(size),
                colours.muted,
            ),
        ):
            painter.setFont(type_face)
            painter.setPen(ink)
            painter.drawText(box, int(Qt.TextFlag.TextWordWrap) | int(align), words)
        line = QRectF(room.left(), room.bottom() - 26, room.width(), 18)
        verb = ("Continue" if any(self._done) else "Start here") if self._suggested else ""
        about = f"{self.lesson.minutes} min · {self.status}"
        if text_width(about, 13) + 8 + text_width(verb, 13, bold=True) > line.width():
            about = self.status
        draw_text(painter, line, about, colours.muted, 13, LEFT)
        if all(self._done):
            draw_verdict(painter, QPointF(line.right() - 9, line.center().y()), TaskStatus.RIGHT)
        elif verb:
            draw_text(painter, line, verb, colours.gold, 13, RIGHT, bold=True)
        width = (room.width() + 3) / len(self._done)
        for place, done in enumerate(self._done):
            bar = QRectF(room.left() + place * width, room.bottom() - 5, width - 3, 5)
            fill_box(painter, bar, colours.success if done else colours.hover, 2.5)
        painter.restore()
