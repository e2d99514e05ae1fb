"""What a student expects of a task: one choice, made before it and compared after it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import Prediction
from bandit_gui.learn.formula_queue import FormulaQueue
from bandit_gui.learn.prose import Prose, TaskStatus
from bandit_gui.learn.question_box import ChoiceButton
from bandit_gui.widgets.layouts import column


class PredictionBox(QWidget):
    """A prediction's text and choices. Once one is chosen, the others make room for the task."""

    made = Signal()

    def __init__(self, prediction: Prediction, formula_queue: FormulaQueue) -> None:
        super().__init__()
        self.prediction = prediction
        self.chosen = 0  # From 1.
        self.prose = Prose(formula_queue)
        self.choices = [ChoiceButton(formula_queue) for _ in prediction.choices]
        for number, button in enumerate(self.choices, start=1):
            button.clicked.connect(partial(self._choose, number))
        self.setLayout(column(self.prose, *self.choices, spacing=5))
        self._is_settled = False

    def show_figures(self, figures: Figures) -> None:
        """Fill in the figures, which then stay as they were when the choice was made."""
        if self.chosen and self.prose.passage:
            return
        self.prose.show_passage(
            self.prediction.text.filled(figures.text).with_bold_prefix("Predict.")
        )
        self._texts = [choice.filled(figures.text) for choice in self.prediction.choices]
        self._show_choices()

    def restore(self, number: int) -> None:
        """Take the choice of an earlier sitting, if there is still such a choice."""
        self.chosen = number if 0 < number <= len(self.choices) else 0

    def settle(self) -> None:
        """The task is done: show how the choice has turned out."""
        self._is_settled = True
        self.setVisible(bool(self.chosen))
        if self.prose.passage:
            self._show_choices()

    def _choose(self, number: int, _checked: bool = False) -> None:
        if not self.chosen:
            self.chosen = number
            self.made.emit()
            self._show_choices()

    def _show_choices(self) -> None:
        for number, (button, text) in enumerate(zip(self.choices, self._texts, strict=True), 1):
            lead, verdict = self._judged(number)
            button.prose.show_passage(text.with_bold_prefix(lead) if lead else text)
            button.setAccessibleName(button.prose.text())
            button.set_verdict(verdict)
            button.setHidden(bool(self.chosen) and not lead)
            if self.chosen:
                button.make_inert()

    def _judged(self, number: int) -> tuple[str, TaskStatus]:
        """The words before a choice, and its mark. A wrong guess is no mistake, so no cross."""
        came_true = self._is_settled and number == self.prediction.answer
        if number == self.chosen:
            if came_true:
                return "As you said:", TaskStatus.RIGHT
            return "You said:", TaskStatus.OPEN
        return ("In fact:", TaskStatus.RIGHT) if came_true else ("", TaskStatus.OPEN)
