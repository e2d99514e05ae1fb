"""A question that the app checks: a choice among a few, or a number to type."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QWidget

from bandit_engine.base.arithmetic import parse_arithmetic
from bandit_engine.base.wording import exact
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import Question
from bandit_engine.lessons.markup import Passage
from bandit_gui.learn.formula_queue import FormulaQueue
from bandit_gui.learn.page_type import match_type
from bandit_gui.learn.prose import Callout, Prose, TaskStatus, marked_prose, paint_marked_box
from bandit_gui.widgets.buttons import Button, PaintedButton
from bandit_gui.widgets.fields import Complaint, Field
from bandit_gui.widgets.layouts import column, row
from bandit_gui.widgets.look import theme
from bandit_gui.widgets.notice import announce

_NOT_YET = "The answer is not known yet. Let the picture finish, or play on, and try again."
_LEAD_INS = {TaskStatus.RIGHT: "Right.", TaskStatus.WRONG: "Not quite."}


class ChoiceButton(PaintedButton):
    """One choice of a multiple-choice question, marked right or wrong once it is picked."""

    def __init__(self, formula_queue: FormulaQueue) -> None:
        super().__init__("")
        self.verdict = TaskStatus.OPEN
        self.prose = marked_prose(self, formula_queue)
        self.prose.marks_terms = False  # The pointer is here to choose, and not to ask.
        self.prose.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def set_verdict(self, verdict: TaskStatus) -> None:
        self.verdict = verdict
        self.setAccessibleDescription(_LEAD_INS.get(verdict, ""))
        self.update()

    def make_inert(self) -> None:
        """From now on it only shows its words."""
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def event(self, event: QEvent) -> bool:
        # Space picks a choice, as it does a radio button, and does not start the game.
        offered = event.type() == QEvent.Type.ShortcutOverride
        if offered and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space:
            event.accept()
            return True
        return super().event(event)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        fill = theme().hover if self.underMouse() else theme().raised
        paint_marked_box(painter, self.prose, self.verdict, fill)


class AnswerField(Field[float]):
    """A field for a numerical answer, with its Check button."""

    def __init__(self, check: Callable[[], object]) -> None:
        self.check = Button("Check", check)
        super().__init__("Your answer", parse_arithmetic, hint="A number, or arithmetic")
        self.edit.returnPressed.connect(self.check.click)

    def _lay_out(self) -> None:
        self.setLayout(column(row(self.caption, self.edit, self.check), spacing=3))


class QuestionBox(QWidget):
    """A step's question, with its choices or answer field and the feedback."""

    judged = Signal()

    def __init__(
        self, question: Question, formula_queue: FormulaQueue, figures: Callable[[], Figures]
    ) -> None:
        super().__init__()
        self.question, self._figures = question, figures
        self.solved = False
        self.unrecorded: list[tuple[float, bool]] = []  # Each answer, and whether it was right.
        self.quoted: dict[str, str] = {}  # The figures in the latest feedback.
        self.prose = Prose(formula_queue)
        self.choices = [ChoiceButton(formula_queue) for _ in question.choices]
        for number, button in enumerate(self.choices, start=1):
            button.clicked.connect(partial(self._choose, number))
        self.field = AnswerField(self._check_typed)
        self.feedback = Callout(formula_queue)
        self.setLayout(column(self.prose, *self.choices, self.field, self.feedback, spacing=5))
        self.field.setVisible(not self.choices)
        self.feedback.hide()
        self._formula_queue = formula_queue
        formula_queue.changed.connect(self._fit_type)
        self._fit_type()

    def show_figures(self, figures: Figures) -> None:
        self.prose.show_passage(
            self.question.text.filled(figures.text).with_bold_prefix("Question.")
        )
        for button, choice in zip(self.choices, self.question.choices, strict=True):
            button.prose.show_passage(choice.text.filled(figures.text))
            button.setAccessibleName(button.prose.text())

    def show_solved(self, answer: float, quoted: Mapping[str, str]) -> None:
        """Show the right answer from an earlier sitting, with the figures its feedback quoted."""
        self.solved = True
        self._mark_choice(answer, TaskStatus.RIGHT)
        self.field.edit.setText(exact(answer))
        said = self.question.right.filled_from(quoted).with_bold_prefix(_LEAD_INS[TaskStatus.RIGHT])
        self.feedback.show_passage(TaskStatus.RIGHT, said)
        self.feedback.show()

    def _fit_type(self) -> None:
        match_type(self.field, self._formula_queue.size)

    def _choose(self, number: int, _checked: bool = False) -> None:
        self._mark_choice(number, self._judge(number))

    def _mark_choice(self, number: float, verdict: TaskStatus) -> None:
        for place, button in enumerate(self.choices, start=1):
            button.set_verdict(verdict if place == number else TaskStatus.OPEN)

    def _check_typed(self) -> None:
        try:
            given = self.field.value()
        except Complaint:
            announce(self, self.field.error.text())
            return
        judge = partial(self.question.judge, lookup=self._figures().value)
        as_typed, as_percent = judge(given), judge(given / 100)
        if given > 1 and as_typed and as_percent and as_percent.right and not as_typed.right:
            self._complain(f"If you mean a percentage, write {exact(given)}%.")
        else:
            self._judge(given)

    def _judge(self, given: float) -> TaskStatus:
        figures = self._figures()
        if (feedback := self.question.judge(given, figures.value)) is None:
            self._complain(_NOT_YET)
            return TaskStatus.OPEN
        verdict = TaskStatus.RIGHT if feedback.right else TaskStatus.WRONG
        self.unrecorded.append((given, feedback.right))
        self.solved = self.solved or feedback.right
        self.quoted = {name: figures.text(name) for name in feedback.text.figures}
        self._say(
            verdict, feedback.text.filled_from(self.quoted).with_bold_prefix(_LEAD_INS[verdict])
        )
        return verdict

    def _complain(self, message: str) -> None:
        self._say(TaskStatus.TO_DO, Passage().with_bold_prefix(message))

    def _say(self, verdict: TaskStatus, passage: Passage) -> None:
        self.feedback.show_passage(verdict, passage)
        self.feedback.show()
        announce(self, passage.plain)
        self.judged.emit()
