"""Saving a student's answers as a file to hand in."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.classroom.lesson_answers import LessonAnswers, answers_bytes
from bandit_engine.lessons import Lesson
from bandit_engine.lessons.progress import Progress
from bandit_gui.forms.student_fields import StudentFields
from bandit_gui.learn.changing_student import NOT_MINE, StudentSwitcher
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint
from bandit_gui.widgets.files import Use, ask_to_save, file_name
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH

SAVE = "Save my answers…"


class AnswersSaver(QObject):
    """The button, command and dialog of “Save my answers…”."""

    saved = Signal(Lesson)  # Once its answers are in a file.
    _offered: Lesson

    def __init__(
        self, screen: QWidget, view: LessonView, progress: Progress, students: StudentSwitcher
    ) -> None:
        super().__init__(screen)
        self._screen, self._view, self._progress = screen, view, progress
        self._students = students
        self.button = Button(SAVE, lambda: self.ask(self._offered), tip="As a file to hand in")
        self.button.hide()
        self.command = Command(
            Group.LESSON,
            SAVE,
            (),
            lambda: self.ask(view.lesson),
            lambda: view.stage is not None,
            section=3,
        )
        view.step_shown.connect(lambda: self.offer(view.lesson))

    def has_work(self, lesson: Lesson) -> bool:
        answers = self._progress.answers(lesson, datetime.now(UTC))
        return any(answers.tasks.values()) or any(answers.questions.values())

    def offer(self, lesson: Lesson) -> None:
        """Show the button if the lesson on show has an answer or a finished task."""
        self._offered = lesson
        self.button.setVisible(self.has_work(lesson))

    def ask(self, lesson: Lesson, saved: Use | None = None) -> None:
        if self._view.stage:
            self._view.stage.pause()
        self._progress.refresh()
        summary = _summary(self._progress.answers(lesson, datetime.now(UTC)))
        save = partial(self._save, lesson, saved)
        _SaveAnswersDialog(self._screen, summary, self._students, lesson, save).open()

    def _save(self, lesson: Lesson, saved: Use | None, name: str, number: str) -> None:
        def sign(path: Path) -> None:
            with suppress(InputError):  # Unsaved, the change still holds until the app quits.
                self._progress.sign(lesson, name, number)
            self.saved.emit(lesson)
            if saved:
                saved(path)

        answers = self._progress.answers(lesson, datetime.now(UTC))
        content = partial(answers_bytes, replace(answers, name=name, student_number=number))
        file = file_name(f"answers {name} {number} {lesson.title}", "json")
        save = partial(ask_to_save, self._screen, "Save my answers", file, content, sign)
        self._students.if_theirs(lesson, name, number, save)


class _SaveAnswersDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        summary: str,
        students: StudentSwitcher,
        lesson: Lesson,
        save: Callable[[str, str], object],
    ) -> None:
        super().__init__(parent, "Save my answers", "Save…")
        self._students, self._lesson, self._save = students, lesson, save
        self._student = StudentFields(parent)
        self.name, self.number = self._student.name, self._student.number
        if whose := students.whose(lesson):
            summary = f"{whose} {summary}"
            self._buttons.insert(0, Button(NOT_MINE, self._disown))
        self.set_body(label(summary, "body", wrap=True), self.name, self.number, STRETCH)
        self.fit(580, 350)
        self.name.setFocus()

    def accept(self) -> None:
        with suppress(Complaint):
            name, number = self._student.value()
            super().accept()
            self._save(name, number)

    def _disown(self) -> None:
        self.reject()
        self._students.ask(self._lesson)


def _summary(answers: LessonAnswers) -> str:
    questions, tasks = answers.questions, answers.tasks
    right = sum(answer.right for answer in questions.values() if answer)
    return (
        f"In “{answers.lesson}” you have solved {right} of {counted(len(questions), 'question')} "
        f"and done {sum(tasks.values())} of {counted(len(tasks), 'task')}.\n\n"
        "Hand in the file as your teacher asks. It holds your name and number, your first and "
        "final answer to each question, your tries, the tasks done and the time of saving."
    )
