"""One step's words: its text, its task and its question."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import Step
from bandit_engine.lessons.markup import Passage
from bandit_engine.lessons.records import ItemWork
from bandit_gui.learn.formula_queue import FormulaQueue
from bandit_gui.learn.prediction_box import PredictionBox
from bandit_gui.learn.prose import Callout, Prose, TaskStatus
from bandit_gui.learn.question_box import QuestionBox
from bandit_gui.widgets.labels import TextStop
from bandit_gui.widgets.layouts import STRETCH, column
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.restyling import LazyPage


class StepPage(TextStop, LazyPage):
    """The title, text, task and question of one step."""

    advanced = Signal(QWidget)  # The part that has news for the student.
    predicted = Signal()

    def __init__(
        self, step: Step, formula_queue: FormulaQueue, figures: Callable[[], Figures]
    ) -> None:
        super().__init__("Text of the step")
        self.step, self._figures = step, figures
        self.task_met = False
        self.quoted: dict[str, str] = {}  # The figures with which the task was done.
        self.title = Prose(formula_queue, larger=5)
        self.title.show_passage(Passage().with_bold_prefix(step.title))
        self.prose = Prose(formula_queue)
        self.task = Callout(formula_queue) if step.task else None
        expected = step.task.prediction if step.task else None
        self.prediction = PredictionBox(expected, formula_queue) if expected else None
        self.question = (
            QuestionBox(step.question, formula_queue, figures) if step.question else None
        )
        self.title.marks_terms = False
        parts = self.title, self.prose, self.prediction, self.task, self.question
        self.setLayout(column(*filter(None, parts), STRETCH, spacing=9, margins=(8, 2, 6, 4)))
        self.prose.setVisible(bool(step.text))
        if self.prediction and self.task:
            self.prediction.made.connect(self._set_task)
            self.task.hide()
        if box := self.question:
            box.judged.connect(self._show_feedback)
            # It waits for the task, whose outcome it would give away.
            box.setVisible(not self.task)

    @property
    def complete(self) -> bool:
        return (self.task_met or not self.task) and (not self.question or self.question.solved)

    @property
    def waiting_part(self) -> QWidget | None:
        """The part that the student has to deal with next."""
        if self.prediction and not (self.prediction.chosen or self.task_met):
            return self.prediction
        if self.task and not self.task_met:
            return self.task
        return None if self.complete else self.question

    def show_earlier(self, work: Sequence[ItemWork]) -> None:
        """Restore the task and the answer from an earlier sitting.

        A task is set again while its question is unsolved, since that is about its outcome.
        """
        task, answer = self.step.task, work[-1].answer
        if self.prediction and self.task:
            self.prediction.restore(work[0].predicted)
            self.task.setVisible(bool(self.prediction.chosen))
        if self.question and answer and answer.right:
            self.question.show_solved(answer.final, work[-1].figures)
        if task and work[0].met and (not self.question or self.question.solved):
            quoted = work[0].figures
            self._show_task_done(task.text.filled_from(quoted), task.done.filled_from(quoted))

    def refresh(self) -> None:
        """Update the quoted figures and check the task. Once done, a task keeps its figures."""
        figures, task = self._figures(), self.step.task
        self.prose.show_passage(self.step.text.filled(figures.text))
        if self.question:
            self.question.show_figures(figures)
        if self.prediction:
            self.prediction.show_figures(figures)
        if not task or self.task is None or self.waiting_part is not self.task:
            return
        known = all(figures.value(name) is not None for name in task.awaited)
        asked = task.text.filled(figures.text)
        if known and task.is_met(figures.value):
            self.quoted = {
                name: figures.text(name) for name in task.text.figures + task.done.figures
            }
            news = self._show_task_done(asked, task.done.filled(figures.text)).plain
            announce(self, f"{news} {self.question.prose.text()}" if self.question else news)
            self.advanced.emit(self.question or self.task)
        else:
            self.task.show_passage(TaskStatus.TO_DO, asked.with_bold_prefix("Try it."))

    def _set_task(self) -> None:
        assert self.task is not None
        self.task.show()
        self.predicted.emit()
        self.refresh()
        if not self.task_met:
            announce(self, self.task.prose.text())
            self.advanced.emit(self.task)

    def _show_task_done(self, asked: Passage, done: Passage) -> Passage:
        """Mark the task as done, reveal the question, and return the feedback to announce."""
        assert self.task is not None
        self.task_met, done = True, done.with_bold_prefix("Done.")
        before = asked.with_bold_prefix("Try it.").paragraphs if asked else ()
        self.task.show_passage(TaskStatus.RIGHT, Passage(before + done.paragraphs))
        self.task.show()
        if self.prediction:
            self.prediction.settle()
        if self.question:
            self.question.show()
        return done

    def _show_feedback(self) -> None:
        assert self.question is not None
        self.advanced.emit(self.question.feedback)
