"""Whose answers a lesson shows, where several students use one login."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.lessons import Lesson
from bandit_engine.lessons.progress import Progress
from bandit_engine.lessons.records import StudentWork
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.learn.stage import tell_soon
from bandit_gui.services.student import NO_STUDENT, remembered_student
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, Card, column, row
from bandit_gui.widgets.notice import Notice

NOT_MINE, _CHANGE = "Not mine…", "Change student…"


class StudentSwitcher:
    """Says whose answers a lesson shows, and lets another student switch to their own."""

    def __init__(
        self,
        screen: QWidget,
        view: LessonView,
        progress: Progress,
        reopen: Callable[[Lesson], object],
    ) -> None:
        self._screen, self._view, self._progress, self._reopen = screen, view, progress, reopen
        records = progress.records().values()
        # The work that was there at the launch, which may be anyone's.
        self._found = {work.record for record in records for work in record.all_work} - {""}
        self.command = Command(
            Group.LESSON,
            _CHANGE,
            (),
            lambda: self.ask(view.lesson),
            lambda: view.stage is not None,
        )

    def whose(self, lesson: Lesson) -> str:
        """A sentence that says whose answers these are.

        It is empty if the work has no name and was begun since the launch.
        """
        work = self._progress.record(lesson).work
        if work.name:
            return f"These are the answers of {_student(work)}."
        # Work from version 1 of the progress file has no date, and is read when its lesson opens.
        is_earlier = work.record in self._found or (work.record and not work.begun)
        return f"These answers were {_begun(work)}." if is_earlier else ""

    def say_whose(self, lesson: Lesson, *, even_if_unnamed: bool) -> None:
        record, ask = self._progress.record(lesson), partial(self.ask, lesson)
        if any(work.name for work in record.put_aside):
            text = self.whose(lesson) or "Other answers to this lesson are put aside."
            tell_soon(self._screen, Notice(text, _CHANGE, ask, seconds=30))
        elif (record.work.name or even_if_unnamed) and (text := self.whose(lesson)):
            tell_soon(self._screen, Notice(text, NOT_MINE, ask, seconds=30))

    def if_theirs(self, lesson: Lesson, name: str, number: str, then: Callable[[], object]) -> None:
        """Calls `then`, unless the work was handed in as someone else's."""
        if self._progress.record(lesson).work.may_be_of(name, number):
            then()
        else:
            self.ask(lesson, then)

    def ask(self, lesson: Lesson, under_new_name: Callable[[], object] | None = None) -> None:
        """Ask who is working on the lesson.

        `under_new_name` is called if they claim answers that were handed in under another name.
        """
        if self._view.stage:
            self._view.stage.pause()
        self._progress.refresh()
        works = self._progress.record(lesson).all_work
        _StudentsDialog(self._screen, works, partial(self._change, lesson), under_new_name).open()

    def _change(self, lesson: Lesson, to: StudentWork | None) -> None:
        self._view.leave()
        with suppress(InputError):  # Unsaved, the change still holds until the app quits.
            self._progress.change_student(lesson, to)
        student = (to.name, to.student_number) if to else NO_STUDENT
        remembered_student(self._screen).change(*student)
        self._reopen(lesson)


class _StudentsDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        works: list[StudentWork],
        change: Callable[[StudentWork | None], object],
        under_new_name: Callable[[], object] | None,
    ) -> None:
        """The first of `works` is the one on the screen."""
        super().__init__(parent, "Who is working on this lesson?", "Start my own")
        self._change = change
        present, *others = works
        text = "Each student has answers of their own. Those of the others are kept."
        cards = [self._card(work, "Go on with these", partial(change, work)) for work in others]
        if under_new_name:
            text = f"These answers were handed in under another name or number. {text}"
            cards.insert(0, self._card(present, "Mine: correct my details", under_new_name))
        elif present.has_answers:
            cards.insert(0, self._card(present, "Go on with these", lambda: None))
        self.set_body(label(text, "body", wrap=True), *cards, STRETCH)
        self.fit(620, 240)
        self.confirm.setFocus()

    def accept(self) -> None:
        super().accept()
        self._change(None)

    def _card(self, work: StudentWork, verb: str, then: Callable[[], object]) -> Card:
        def choose() -> None:
            self.reject()
            then()

        name = _student(work) if work.name else "No name yet"
        answered = counted(sum(bool(item.answer) for item in work.items.values()), "question")
        about = f"{answered} answered" + (f" · {_begun(work)}" if work.record else "")
        words = column(
            label(name, "heading", wrap=True), label(about, "muted", wrap=True), spacing=2
        )
        button = Button(verb, choose)
        button.setAccessibleName(f"{verb}: {name}")
        return Card(row(words, button, spacing=12, margins=Card.MARGINS, shares=[1]))


def _student(work: StudentWork) -> str:
    return f"{work.name} ({work.student_number})" if work.student_number else work.name


def _begun(work: StudentWork) -> str:
    return f"begun on {work.begun}" if work.begun else "begun earlier"
