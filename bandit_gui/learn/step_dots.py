"""A button for each step, which shows where the student is and what is done."""

from PySide6.QtCore import QPointF, QRectF, QSize, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_engine.lessons import Lesson
from bandit_gui.learn.prose import TaskStatus, draw_verdict
from bandit_gui.widgets.buttons import PaintedButton
from bandit_gui.widgets.canvas import draw_dot, draw_text, fill_box
from bandit_gui.widgets.labels import tooltip
from bandit_gui.widgets.layouts import STRETCH, discard, row
from bandit_gui.widgets.look import scaled, theme

_MOST_SHOWN = 12  # A longer lesson shows those around the current step.


class StepDots(QWidget):
    """A row of numbered dots, one for each step. A click on one emits its index."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.dots: list[_Dot] = []
        self._layout = row(STRETCH, spacing=0)
        self.setLayout(self._layout)

    def show_steps(self, lesson: Lesson, done: list[bool], current: int) -> None:
        while len(self.dots) > len(done):
            discard(self.dots.pop())
        for index in range(len(self.dots), len(done)):
            self.dots.append(_Dot(index + 1))
            self.dots[-1].clicked.connect(lambda _=False, index=index: self.chosen.emit(index))
            self._layout.insertWidget(index, self.dots[-1])
        first = max(min(current - _MOST_SHOWN // 2, len(done) - _MOST_SHOWN), 0)
        for index, (dot, step) in enumerate(zip(self.dots, lesson.steps, strict=True)):
            dot.setVisible(first <= index < first + _MOST_SHOWN)
            dot.done, dot.current = done[index], index == current
            dot.setAccessibleName(f"Step {index + 1}: {step.title}")
            place = "Current step. " if dot.current else ""
            dot.setAccessibleDescription(f"{place}Done." if dot.done else place)
            dot.setToolTip(tooltip(dot.accessibleName()))
            dot.update()


class _Dot(PaintedButton):
    def __init__(self, number: int) -> None:
        super().__init__("", 28, 30)
        self._number = number
        self.done = self.current = False
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(20), scaled(30))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours, centre = theme(), QPointF(area.center().x(), 13)
        if self.done:
            draw_verdict(painter, centre, TaskStatus.RIGHT)
        else:
            fill = colours.hover if self.underMouse() else colours.raised
            draw_dot(painter, centre, 10, colours.accent if self.current else fill)
            ink = colours.on_accent if self.current else colours.text
            box = QRectF(centre.x() - 10, 3, 20, 20)
            draw_text(painter, box, str(self._number), ink, 11, bold=True)
        if self.current:
            fill_box(painter, QRectF(centre.x() - 8, 26, 16, 3), colours.gold, 1.5)
