"""Whose lessons and practice Learn shows, where several students use one login."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.lessons import Lesson
from bandit_engine.lessons.learners import Learners, LearnerSummary
from bandit_engine.lessons.progress import Progress
from bandit_engine.lessons.records import StudentWork
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.learn.stage import tell_soon
from bandit_gui.services.student import remembered_student
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Field
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, Card, column, row
from bandit_gui.widgets.notice import Notice

NOT_MINE, CHANGE_STUDENT = "Not mine…", "Change student…"
_GO_ON = "Go on with these"
_LONGEST_NAME = 100


class StudentSwitcher:
    """Says whose answers a lesson shows, and lets another student switch to their own."""

    def __init__(
        self,
        screen: QWidget,
        view: LessonView,
        progress: Progress,
        learners: Learners,
        reopen: Callable[[Lesson | None], object],
    ) -> None:
        """`reopen` shows the new student's work, in the lesson that the change was made from."""
        self._learners = learners
        self._screen, self._view, self._progress, self._reopen = screen, view, progress, reopen
        records = progress.records().values()
        # The work that was there at the launch, which may be anyone's.
        self._found = {work.record for record in records for work in record.all_work} - {""}

    def whose(self, lesson: Lesson) -> str:
        """A sentence that says whose answers these are.

        It is empty if the work has no name and was begun since the launch.
        """
        work = self._progress.record(lesson).work
        if work.name:
            return f"These are the answers of {_student(work)}."
        # Work from version 1 of the progress file has no date, and is read when its lesson opens.
        is_earlier = work.record in self._found or (work.record and not work.begun)
        if is_earlier and self._progress.student:
            return f"These are the answers of {self._progress.student}."
        return f"These answers were {_begun(work)}." if is_earlier else ""

    def say_whose(self, lesson: Lesson, *, even_if_unnamed: bool) -> None:
        record, ask = self._progress.record(lesson), partial(self.ask, lesson)
        is_named = record.work.name or self._progress.student
        if any(work.name for work in record.put_aside):
            text = self.whose(lesson) or "Other answers to this lesson are put aside."
            tell_soon(self._screen, Notice(text, CHANGE_STUDENT, ask, seconds=30))
        elif (is_named or even_if_unnamed) and (text := self.whose(lesson)):
            tell_soon(self._screen, Notice(text, NOT_MINE, ask, seconds=30))

    def if_theirs(self, lesson: Lesson, name: str, number: str, then: Callable[[], object]) -> None:
        """Calls `then`, unless the work was handed in as someone else's."""
        if self._progress.record(lesson).work.may_be_of(name, number):
            then()
        else:
            self.ask(lesson, then)

    def ask(
        self, lesson: Lesson | None, under_new_name: Callable[[], object] | None = None
    ) -> None:
        """Ask who is working. The answer holds for every lesson, and for the exercises.

        `under_new_name` is called if they claim answers that were handed in under another name.
        """
        if self._view.stage:
            self._view.stage.pause()
        present, *others = self._learners.listed()
        text = "Each student has their own lessons and exercises. Those of the others are kept."
        if under_new_name:
            text = f"These answers were handed in under another name or number. {text}"
        dialog = _StudentsDialog(self._screen, partial(self._begin, lesson))
        if lesson and under_new_name:
            work = self._progress.record(lesson).work
            dialog.offer(_student(work), _answers(work), "Mine: correct my details", under_new_name)
        elif present.has_begun:
            dialog.offer(*_described(present), _GO_ON, lambda: None)
        for other in others:
            dialog.offer(*_described(other), _GO_ON, partial(self._change, lesson, other.key))
        for work in self._progress.record(lesson).put_aside if lesson else ():
            if lesson and work.owner is None:  # It is of this lesson alone.
                take_up = partial(self._take_up, lesson, work)
                dialog.offer(_student(work), _answers(work), _GO_ON, take_up)
        dialog.ask(text)

    def _begin(self, lesson: Lesson | None, name: str) -> None:
        self._change(lesson, self._learners.key_for(name), name)

    def _change(self, lesson: Lesson | None, key: str, name: str = "") -> None:
        self._view.leave()
        self._learners.change_to(key)
        signed = self._learners.listed()[0].signed
        student = (signed.name, signed.student_number) if signed else (name, "")
        remembered_student(self._screen).change(*student)
        self._reopen(lesson)

    def _take_up(self, lesson: Lesson, work: StudentWork) -> None:
        self._view.leave()
        with suppress(InputError):  # Unsaved, the change still holds until the app quits.
            self._progress.change_student(lesson, work)
        remembered_student(self._screen).change(work.name, work.student_number)
        self._reopen(lesson)


class _StudentsDialog(Dialog):
    def __init__(self, parent: QWidget, begin: Callable[[str], object]) -> None:
        super().__init__(parent, "Who is working?", "Start my own")
        self._begin = begin
        self._cards: list[Card] = []

    def offer(self, name: str, about: str, verb: str, then: Callable[[], object]) -> None:
        def choose() -> None:
            self.reject()
            then()

        words = column(
            label(name, "heading", wrap=True), label(about, "muted", wrap=True), spacing=2
        )
        button = Button(verb, choose)
        button.setAccessibleName(f"{verb}: {name}")
        self._cards.append(Card(row(words, button, spacing=12, margins=Card.MARGINS, shares=[1])))

    def ask(self, text: str) -> None:
        self.name = Field("New here? Your name, to find your work by later", str.strip)
        self.name.edit.setMaxLength(_LONGEST_NAME)
        self.set_body(label(text, "body", wrap=True), *self._cards, self.name, STRETCH)
        self.fit(620, 240)
        self.name.setFocus()
        self.open()

    def accept(self) -> None:
        super().accept()
        self._begin(self.name.value())


def _described(learner: LearnerSummary) -> tuple[str, str]:
    """A student's name, and enough of their work to know it by."""
    mastered = sum(standing.mastered for standing in learner.practice)
    about = f"{_answers(*learner.works)} · {mastered} of {len(learner.practice)} kinds mastered"
    return _student(learner.signed or StudentWork(name=learner.key)), about


def _answers(*works: StudentWork) -> str:
    answered = sum(bool(item.answer) for work in works for item in work.items.values())
    first = min((work for work in works if work.record), key=lambda w: w.begun, default=None)
    return f"{counted(answered, 'question')} answered" + (f" · {_begun(first)}" if first else "")


def _student(work: StudentWork) -> str:
    name = work.name or "No name yet"
    return f"{name} ({work.student_number})" if work.student_number else name


def _begun(work: StudentWork) -> str:
    return f"begun on {work.begun}" if work.begun else "begun earlier"
