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

_MOST_SHOWN = 12


class StepDots(QWidget):
    """A row of numbered dots, for the steps around the current one. A click emits an index."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.dots: list[_Dot] = []
        self._layout = row(STRETCH, spacing=0)
        self.setLayout(self._layout)

    def show_steps(self, lesson: Lesson, done: list[bool], current: int) -> None:
        count = min(len(done), _MOST_SHOWN)
        while len(self.dots) > count:
            discard(self.dots.pop())
        for place in range(len(self.dots), count):
            self.dots.append(dot := _Dot())
            dot.clicked.connect(lambda _=False, place=place: self._choose(place))
            self._layout.insertWidget(place, dot)
            dot.show()
        first = max(min(current - _MOST_SHOWN // 2, len(done) - _MOST_SHOWN), 0)
        in_focus = next((dot.index for dot in self.dots if dot.hasFocus()), None)
        for index, dot in enumerate(self.dots, start=first):
            dot.index, dot.done, dot.current = index, done[index], index == current
            dot.setAccessibleName(f"Step {index + 1}: {lesson.steps[index].title}")
            here = "Current step. " if dot.current else ""
            dot.setAccessibleDescription(f"{here}Done." if dot.done else here)
            dot.setToolTip(tooltip(dot.accessibleName()))
            dot.update()
        if in_focus is not None:  # The focus stays with its step, as far as that is in the row.
            self.dots[min(max(in_focus - first, 0), count - 1)].setFocus()

    def _choose(self, place: int) -> None:
        self.chosen.emit(self.dots[place].index)


class _Dot(PaintedButton):
    def __init__(self) -> None:
        super().__init__("", 28, 30)
        self.index = 0  # Of its step.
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
            draw_text(painter, box, str(self.index + 1), ink, 11, bold=True)
        if self.current:
            fill_box(painter, QRectF(centre.x() - 8, 26, 16, 3), colours.gold, 1.5)
