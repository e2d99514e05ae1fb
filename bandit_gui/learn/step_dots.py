"""A button for each step, which shows where the student is and what is done."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_engine.lessons import Lesson
from bandit_gui.learn.prose import Verdict, draw_verdict
from bandit_gui.widgets.canvas import (
    design_area,
    draw_dot,
    draw_focus_ring,
    draw_text,
    fill_box,
    painting,
)
from bandit_gui.widgets.controls import STRETCH, PaintedButton, discard, row, tooltip
from bandit_gui.widgets.look import scaled, theme


class StepDots(QWidget):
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
            self.dots[-1].clicked.connect(partial(self._choose, index))
            self._layout.insertWidget(index, self.dots[-1])
        for index, (dot, step) in enumerate(zip(self.dots, lesson.steps, strict=True)):
            dot.done, dot.current = done[index], index == current
            dot.setAccessibleName(f"Step {index + 1}: {step.title}")
            dot.setAccessibleDescription("Current step. " * dot.current + "Done." * dot.done)
            dot.setToolTip(tooltip(dot.accessibleName()))
            dot.update()

    def _choose(self, index: int, _checked: bool = False) -> None:
        self.chosen.emit(index)


class _Dot(PaintedButton):
    def __init__(self, number: int) -> None:
        super().__init__("", 28, 30)
        self._number = number
        self.done = self.current = False
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(20), scaled(30))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, centre = theme(), QPointF(design_area(self).center().x(), 13)
        with painting(self) as painter:
            if self.done:
                draw_verdict(painter, centre, Verdict.RIGHT)
            else:
                fill = colours.hover if self.underMouse() else colours.raised
                draw_dot(painter, centre, 10, colours.accent if self.current else fill)
                ink = colours.on_accent if self.current else colours.text
                box = QRectF(centre.x() - 10, 3, 20, 20)
                draw_text(painter, box, str(self._number), ink, 11, bold=True)
            if self.current:
                fill_box(painter, QRectF(centre.x() - 8, 26, 16, 3), colours.gold, 1.5)
            draw_focus_ring(painter, self)
