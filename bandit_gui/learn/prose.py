"""A lesson's text as widgets: bare, or in a box beside a verdict."""

import math
from enum import Enum

from PySide6.QtCore import QEvent, QLineF, QPointF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from bandit_engine.lessons.markup import Passage
from bandit_gui.learn.formula_queue import FormulaQueue
from bandit_gui.learn.passage_layout import PassageLayout
from bandit_gui.widgets.canvas import design_area, draw_dot, fill_box, painting, pen, polygon
from bandit_gui.widgets.layouts import row
from bandit_gui.widgets.look import blend, look, scaled, theme


class Prose(QLabel):
    """A passage of text and formulas. Screen readers hear it as a label in plain text."""

    def __init__(self, formula_queue: FormulaQueue, indent: float = 0, larger: int = 0) -> None:
        super().__init__()
        self.passage = Passage()
        self.marks_terms = True
        self._formula_queue, self._indent, self._larger = formula_queue, indent, larger
        self._layouts: dict[int, PassageLayout] = {}
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        formula_queue.changed.connect(self._lay_out_again)

    @property
    def text_layout(self) -> PassageLayout:
        return self._layout_at(self.width())

    def text(self) -> str:
        return self.accessibleName()

    def passage_at(self, point: QPointF | None) -> tuple[str, list[str]]:
        if point is None:
            return self.text(), self.passage.formulas
        return self.text_layout.marked_at(point - QPointF(self._indent, 0))

    def show_passage(self, passage: Passage) -> None:
        if passage != self.passage:
            self.passage = passage
            self.setAccessibleName(passage.plain.strip())
            self._lay_out_again()

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._layout_at(width).height * look().zoom) if self.passage else 0

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(120), 0)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._lay_out_again()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            painter.translate(self._indent, 0)
            self.text_layout.paint(painter, theme().text)

    def _layout_at(self, width: int) -> PassageLayout:
        if width not in self._layouts:
            room, queue = width / look().zoom - self._indent, self._formula_queue
            recent = dict(list(self._layouts.items())[-3:])
            made = PassageLayout(self.passage, room, queue.size + self._larger, queue.ready)
            if self.marks_terms:
                made.mark_terms()
            self._layouts = recent | {width: made}
        return self._layouts[width]

    def _lay_out_again(self) -> None:
        self._layouts = {}
        self.updateGeometry()
        self.update()


class TaskStatus(Enum):
    """How a task or an answer stands, with the name of its colour in the theme."""

    OPEN = "muted"
    TO_DO = "gold"
    RIGHT = "success"
    WRONG = "danger"

    @property
    def colour(self) -> str:
        return str(getattr(theme(), self.value))


_STROKES = {
    TaskStatus.RIGHT: [(-4.2, 0, -0.8, 3.4), (-1.9, 3.4, 4.3, -3)],
    TaskStatus.WRONG: [(-3.3, -3.3, 3.3, 3.3), (-3.3, 3.3, 3.3, -3.3)],
}


def draw_verdict(painter: QPainter, centre: QPointF, verdict: TaskStatus) -> None:
    """Draw a status's icon. Each has its own shape, so that colour is not the only cue."""
    card = theme().card
    if verdict is TaskStatus.OPEN:
        draw_dot(painter, centre, 7, card, verdict.colour)
        return
    draw_dot(painter, centre, 8.5, verdict.colour)
    painter.setPen(pen(card, 1.9))
    for stroke in _STROKES.get(verdict, ()):
        painter.drawLine(QLineF(*stroke).translated(centre))
    if verdict is TaskStatus.TO_DO:
        painter.setBrush(QColor(card))
        painter.drawPolygon(polygon(centre, [3.0] * 3, 0.25))


def marked_prose(box: QWidget, formula_queue: FormulaQueue) -> Prose:
    """Fill `box` with a new Prose, indented for the icon that `paint_marked_box` draws."""
    prose = Prose(formula_queue, indent=26)
    box.setLayout(row(prose, margins=(8, 6, 10, 6)))
    box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return prose


def paint_marked_box(painter: QPainter, prose: Prose, verdict: TaskStatus, fill: str) -> None:
    box = prose.parentWidget()
    assert box is not None
    tint = 0 if verdict is TaskStatus.OPEN else 0.1
    fill_box(painter, design_area(box), blend(fill, verdict.colour, tint), 8)
    centre = QPointF(10, prose.text_layout.first_line_middle)
    draw_verdict(painter, QPointF(prose.pos()) / look().zoom + centre, verdict)


class Callout(QWidget):
    """A task, or the feedback on an answer."""

    def __init__(self, formula_queue: FormulaQueue) -> None:
        super().__init__()
        self.verdict = TaskStatus.TO_DO
        self.prose = marked_prose(self, formula_queue)

    def show_passage(self, verdict: TaskStatus, passage: Passage) -> None:
        if verdict is not self.verdict:
            self.verdict = verdict
            self.update()
        self.prose.show_passage(passage)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            paint_marked_box(painter, self.prose, self.verdict, theme().card)
