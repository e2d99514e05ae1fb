"""A problem's answer boxes. Each works out its arithmetic as it is typed."""

from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from bandit_engine.base.arithmetic import LONGEST
from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_number
from bandit_engine.base.wording import exact
from bandit_engine.exercises.problem import AnswerBlank
from bandit_gui.learn.prose import TaskStatus, draw_verdict
from bandit_gui.widgets.canvas import LEFT, Canvas, draw_text, elided, text_width
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.look import scaled, theme

_MOST_BLANKS = 4
_LONG_RESULT = "≈ −0.088888"
_SPOKEN = {TaskStatus.RIGHT: "Right.", TaskStatus.WRONG: "Not right."}


class _Result(Canvas):
    """What a box's arithmetic comes to, after the verdict on it."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self.verdict, self.type_size = "", TaskStatus.OPEN, 14

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if self.verdict is not TaskStatus.OPEN:
            draw_verdict(painter, QPointF(10, area.center().y()), self.verdict)
            area.setLeft(24)
        text = elided(self.text, area.width(), self.type_size)
        draw_text(painter, area, text, theme().muted, self.type_size, LEFT)


class AnswerBox(QLineEdit):
    """The box for one blank. Its `caption` and `result` stand on either side."""

    blank: AnswerBlank

    def __init__(self) -> None:
        super().__init__()
        self.caption, self.result = label(), _Result()
        self.setMaxLength(LONGEST + 1)  # So that too long a text is refused, and not cut.
        self.textChanged.connect(self._work_out)

    def ask(self, blank: AnswerBlank) -> None:
        self.blank = blank
        self.caption.setText(blank.label)
        self.setAccessibleName(blank.label)
        self.setPlaceholderText(f"1 to {blank.machines}" if blank.machines else "")
        self.setReadOnly(False)
        self.clear()
        self.mark(TaskStatus.OPEN)

    def mark(self, verdict: TaskStatus) -> None:
        self.result.verdict = verdict
        self.result.update()
        self.setAccessibleDescription(f"{self.result.text} {_SPOKEN.get(verdict, '')}".strip())

    def _work_out(self, text: str) -> None:
        self.result.text = ""
        with suppress(InputError):
            value = self.blank.read(text)
            digits = float(f"{value:.5g}")
            self.result.text = f"{'=' if abs(digits - value) < 1e-12 else '≈'} {exact(digits)}"
            parse_number(text, largest=0)
            self.result.text = ""  # A plain number needs no repeating.
        self.mark(TaskStatus.OPEN)


class AnswerForm(QWidget):
    """A row for each blank. Enter goes to the next empty box, and when there is none, submits."""

    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._all_boxes = [AnswerBox() for _ in range(_MOST_BLANKS)]
        self.boxes: list[AnswerBox] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(5)
        for place, box in enumerate(self._all_boxes):
            for column, part in enumerate((box.caption, box, box.result)):
                grid.addWidget(part, place, column)
            box.returnPressed.connect(self._go_on)
        grid.setColumnStretch(1, 1)

    def ask(self, blanks: Sequence[AnswerBlank]) -> None:
        self.boxes = self._all_boxes[: len(blanks)]
        for box, blank in zip(self.boxes, blanks, strict=True):
            box.ask(blank)
        for box in self._all_boxes:
            for part in (box.caption, box, box.result):
                part.setVisible(box in self.boxes)

    def set_type_size(self, size: int) -> None:
        if (style := f"QLabel, QLineEdit {{ font-size: {scaled(size)}px }}") != self.styleSheet():
            self.setStyleSheet(style)
        for box in self._all_boxes:
            box.result.type_size = size
            box.result.set_least_size(26 + text_width(_LONG_RESULT, size), 20)

    def _go_on(self) -> None:
        place = next(place for place, box in enumerate(self.boxes) if box is self.sender())
        if empty := [box for box in self.boxes[place + 1 :] if not box.text().strip()]:
            empty[0].setFocus()
        else:
            self.submitted.emit()
