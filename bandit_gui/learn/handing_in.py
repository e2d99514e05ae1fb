"""A student's answers: kept as they are given, and saved as a file to hand in."""

from contextlib import suppress
from datetime import UTC, datetime

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.classroom.lesson_answers import LessonAnswers, answers_bytes
from bandit_engine.classroom.students import student_name, student_number
from bandit_engine.lessons import Lesson
from bandit_engine.lessons.progress import Progress
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.controls import STRETCH, Button, label
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, Field
from bandit_gui.widgets.files import ask_to_save, file_name

SAVE = "Save my answers…"


class HandingIn(QObject):
    def __init__(self, screen: QWidget, view: LessonView, progress: Progress) -> None:
        super().__init__(screen)
        self._screen, self._view, self._progress = screen, view, progress
        self.student = "", ""  # The name and number last typed.
        self.button = Button(SAVE, self.ask, tip="As a file to hand in")
        self.button.hide()
        self.command = Command(Group.LESSON, SAVE, (), self.ask, lambda: view.stage is not None)
        view.worked.connect(self._record)
        view.step_shown.connect(self._offer)

    def has_work(self, lesson: Lesson) -> bool:
        answers = self._progress.answers(lesson, datetime.now(UTC))
        return any(answers.tasks.values()) or any(answers.questions.values())

    def ask(self) -> None:
        """For the lesson that is open, or was last."""
        if self._view.stage:
            self._view.stage.pause()
        self._progress.refresh()
        answers = self._progress.answers(self._view.lesson, datetime.now(UTC))
        _SaveAnswersDialog(self._screen, answers, self).open()

    def _offer(self) -> None:
        self.button.setVisible(self.has_work(self._view.lesson))

    def _record(self) -> None:
        page, tries = self._view.page, []
        if page.question:
            tries, page.question.unrecorded = page.question.unrecorded, []
        with suppress(InputError):  # It holds until the app quits, and the screen says so.
            self._progress.note_work(self._view.lesson, page.step, page.task_met, tries)
        self._offer()


class _SaveAnswersDialog(Dialog):
    def __init__(self, parent: QWidget, answers: LessonAnswers, handing_in: HandingIn) -> None:
        super().__init__(parent, "Save my answers", "Save…")
        self._owner, self._answers, self._handing_in = parent, answers, handing_in
        name, number = handing_in.student
        self.name = Field("Your name, as your teacher knows it", student_name, name)
        self.number = Field("Your student number, if you have one", student_number, number)
        self.set_body(label(_summary(answers), "body", wrap=True), self.name, self.number, STRETCH)
        self.fit(580, 350)
        self.name.edited.connect(lambda: self.name.complain(""))
        self.name.setFocus()

    def accept(self) -> None:
        with suppress(Complaint):
            name, number = self._handing_in.student = self.name.value(), self.number.value()
            super().accept()
            answers = replace(self._answers, name=name, student_number=number)
            file = file_name(f"answers {name} {number} {answers.lesson}", "json")
            ask_to_save(self._owner, "Save my answers", file, lambda: answers_bytes(answers))


def _summary(answers: LessonAnswers) -> str:
    questions, tasks = answers.questions, answers.tasks
    right = sum(answer.right for answer in questions.values() if answer)
    return (
        f"In “{answers.lesson}” you have solved {right} of {counted(len(questions), 'question')} "
        f"and done {sum(tasks.values())} of {counted(len(tasks), 'task')}.\n\n"
        "Hand in the file as your teacher asks. It holds your name and number, your first and "
        "final answer to each question, your tries, the tasks done and the time of saving."
    )
