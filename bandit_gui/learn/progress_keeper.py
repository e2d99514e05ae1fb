"""Stores each step, answer and pull as the student makes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.lessons import Lesson
from bandit_engine.lessons.progress import Progress
from bandit_engine.lessons.shipped import built_in_lectures
from bandit_gui.learn.controller import LessonController
from bandit_gui.learn.handing_in import AnswersSaver
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.learn.stage import tell_soon
from bandit_gui.services.unsaved import UnsavedWork, declare_work, why_not_kept
from bandit_gui.widgets.notice import Notice


class ProgressRecorder(QObject):
    """Writes the open lesson's progress to the progress file, and tracks what failed to save."""

    def __init__(
        self, screen: QWidget, view: LessonView, progress: Progress, handing_in: AnswersSaver
    ) -> None:
        super().__init__(screen)
        self._screen, self._view, self._progress = screen, view, progress
        self._handing_in = handing_in
        self._told_of_failure = False
        self._unsaved: dict[str, Lesson] = {}  # Those with answers or pulls that the disk refused.
        view.worked.connect(self._note_work)
        view.played.connect(self._note_game)
        handing_in.saved.connect(self._note_saved)
        declare_work(self, self._store_work)

    def note_step(self) -> None:
        view = self._view
        with self._storing():
            self._progress.note(view.lesson, view.page.step, done=view.page.complete)

    def forget_games(self, lesson: Lesson) -> None:
        with self._storing():
            self._progress.forget_games(lesson)

    def carry_over(self, identity: str, lesson: Lesson) -> None:
        with self._storing():
            self._progress.carry_over(identity, lesson)

    def _note_work(self) -> None:
        lesson, page, tries = self._view.lesson, self._view.page, []
        if box := page.question:
            tries, box.unrecorded = box.unrecorded, []
        quoted = page.quoted, box.quoted if box else {}
        predicted = page.prediction.chosen if page.prediction else 0
        with self._storing(lesson):
            self._progress.note_work(lesson, page.step, page.task_met, tries, quoted, predicted)
        self._handing_in.offer(lesson)

    def _note_game(self, controller: LessonController) -> None:
        lesson = self._view.lesson
        if lesson.key not in built_in_lectures():  # Those always open afresh.
            with self._storing(lesson if controller.snapshot.mode.has_person else None):
                controller.note_game_in(self._progress, lesson, self._view.page.step)

    def _note_saved(self, lesson: Lesson) -> None:
        """Count a lesson as saved once it is handed in, unless others have answers to it too."""
        if not self._progress.record(lesson).put_aside:
            self._unsaved.pop(lesson.key, None)

    @contextmanager
    def _storing(self, work_in: Lesson | None = None) -> Iterator[None]:
        """Catch a failure to store progress, and report the first.

        The change still holds while the app runs. The lesson `work_in` is then marked as unsaved.
        """
        try:
            yield
        except InputError as error:
            if work_in:
                self._unsaved[work_in.key] = work_in
            if not self._told_of_failure:
                self._told_of_failure = True
                text = f"Your progress will last only until you quit. {error}"
                tell_soon(self._screen, Notice(text))
        else:
            self._unsaved.clear()

    def _store_work(self) -> list[UnsavedWork]:
        """Store the progress, and return any answers or pulls that could not be stored."""
        self._view.catch_up()
        try:
            self._progress.keep()
        except InputError as error:
            return [self._work_in(lesson, why_not_kept(error)) for lesson in self._unsaved.values()]
        return []

    def _work_in(self, lesson: Lesson, why: str) -> UnsavedWork:
        if not self._handing_in.has_work(lesson):
            return UnsavedWork(f"Your pulls in “{lesson.title}”", why)
        hand_in = partial(self._handing_in.ask, lesson)
        return UnsavedWork(f"Your answers in “{lesson.title}”", why, hand_in)
