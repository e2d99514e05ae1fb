"""The Learn screen's work with files: opening, copying and reloading a lesson, and its handout."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.lessons import Lesson, read_lesson
from bandit_gui.learn.editor.editor import SAVE_A_COPY
from bandit_gui.learn.lecturing import Lecturing
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.learn.long_files import read_then
from bandit_gui.learn.presenter.handout import HandoutDialog
from bandit_gui.services.screen import Screen
from bandit_gui.widgets.files import ask_to_open, ask_to_save, file_name, reporting


class LessonFileActions:
    """Acts on the file of the open lesson, or else on the editor's."""

    def __init__(
        self,
        screen: Screen,
        view: LessonView,
        lecturing: Lecturing,
        open_lesson: Callable[[Lesson, int | None], None],
    ) -> None:
        self._screen, self._view, self._open_lesson = screen, view, open_lesson
        self._lecturing = lecturing

    def ask_to_open(self) -> None:
        self._screen.pause()
        ask_to_open(
            self._screen, "Open a lesson", "Lessons and slides (*.toml *.pdf *.PDF)", self._open_any
        )

    def _open_any(self, path: Path) -> None:
        if path.suffix.lower() == ".pdf":
            self._lecturing.pdfs.open(path)
        else:
            read_then(self._screen, path, read_lesson, lambda it: self._open_lesson(it, None))

    def ask_to_save(self) -> None:
        self._screen.pause()
        if self._view.stage is not None:
            name = file_name(self._view.lesson.title, "toml")
            ask_to_save(self._screen, SAVE_A_COPY, name, partial(_content, self._view.lesson.path))
        else:
            self._lecturing.editor.ask_to_save_copy()

    def export_handout(self) -> None:
        if (editor := self._lecturing.editor).save():
            reporting(
                self._screen, lambda: HandoutDialog(self._screen, editor.file.lesson()).open()
            )

    def read_again(self) -> None:
        """Reload the lesson's file at the same step, for a teacher who is editing it."""

        def show(lesson: Lesson) -> None:
            self._open_lesson(lesson, min(self._view.index, len(lesson.steps) - 1))

        screen, path = self._screen, self._view.lesson.path
        reporting(screen, partial(read_then, screen, path, read_lesson, show))


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read any more: {error.strerror}.") from None
