"""The Learn screen: the course, or one open lesson."""

from functools import partial
from pathlib import Path
from typing import Protocol, cast

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.lessons import Lesson, built_in_lessons, read_lesson
from bandit_engine.lessons.progress import Progress
from bandit_engine.play.game import Game
from bandit_gui.learn.handing_in import SAVE, HandingIn
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.learn.library import Library
from bandit_gui.learn.stage import tell_soon
from bandit_gui.services.background import Background
from bandit_gui.services.screen import GUTTER, Screen
from bandit_gui.widgets.commands import Command, Group, bind_keys, key_name
from bandit_gui.widgets.controls import Button, FittedLabel, column, main_window_of
from bandit_gui.widgets.dialogs import ask
from bandit_gui.widgets.files import ask_to_open, ask_to_save, file_name, reporting
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.reflow import Wrapping


class _Window(Protocol):
    def show_screen(self, name: str) -> None: ...


class LearnScreen(Screen):
    def __init__(self, background: Background, home: Path) -> None:
        super().__init__()
        self.progress = Progress(home / "progress.json")
        self._told_of_unsaved_progress = False
        self.library = Library([read_lesson(path) for path in built_in_lessons().values()])
        self.view = LessonView(background)
        self.handing_in = HandingIn(self, self.view, self.progress)
        self.setLayout(column(self.library, self.view, margins=[GUTTER] * 4))

        self.all_lessons = Button("All lessons", self.show_library, tip=key_name("Ctrl+L"))
        self.title = FittedLabel(15, bold=True)
        self.save_copy = Button("Save a copy…", self._ask_to_save, tip="To edit for your class")
        self.reset = Button("Reset progress…", self._ask_to_reset)
        opener = Button("Open a lesson…", self._ask_to_open)
        self.toolbar.setLayout(
            Wrapping(
                self.all_lessons,
                self.title,
                self.handing_in.button,
                self.save_copy,
                self.reset,
                opener,
            )
        )

        is_open = self._is_open
        self._own_commands = [
            Command(Group.LESSON, "Next step", ("PgDown",), self.view.go_on, is_open),
            Command(Group.LESSON, "Previous step", ("PgUp",), self.view.go_back, is_open),
            Command(Group.LESSON, "All lessons", ("Ctrl+L",), self.show_library, is_open),
            self.handing_in.command,
            Command(Group.FILE, "Open a lesson…", ("Ctrl+O",), self._ask_to_open),
            Command(
                Group.FILE, "Save a copy of the lesson…", ("Ctrl+S",), self._ask_to_save, is_open
            ),
            Command(Group.FILE, "Read the lesson's file again", ("F5",), self._read_again, is_open),
            Command(Group.FILE, "Reset progress…", (), self._ask_to_reset),
        ]
        bind_keys(self, self._own_commands)
        self.library.chosen.connect(self.open_lesson)
        self.view.step_shown.connect(self._note_step)
        self.view.step_completed.connect(self._note_step)
        self.view.finished.connect(self._finish)
        self.view.game_requested.connect(self._open_run)
        self.show_library()

    def open_file(self, path: Path) -> None:
        """At the step where the student left off. An InputError changes nothing."""
        self.open_lesson(read_lesson(path))

    def open_lesson(self, lesson: Lesson, index: int | None = None) -> None:
        self.view.leave()
        self.progress.refresh()
        self.title.setText(lesson.title)
        self._turn_to(lesson_open=True)
        self.setFocusProxy(self.view.reader)
        self.view.open(lesson, self.progress.place(lesson) if index is None else index)

    def show_library(self) -> None:
        self.view.leave()
        self.progress.refresh()
        self.title.setText("")
        self.handing_in.button.hide()
        self.commands = self._own_commands
        self._turn_to(lesson_open=False)
        self.library.show_progress(self.progress)
        self.setFocusProxy(self.library.suggested or self.library.cards[0])
        self.setFocus()

    def pause(self) -> None:
        if self.view.stage:
            self.view.stage.pause()

    def _open_run(self, game: Game) -> None:
        """The offer lasts for as long as the student is likely to stay on the Play screen."""
        self.game_requested.emit(game)
        back = partial(cast(_Window, main_window_of(self)).show_screen, "learn")
        text = f"This run is from step {self.view.index + 1} of “{self.view.lesson.title}”."
        tell(self, Notice(text, "Back to the lesson", back, seconds=3600))

    def _is_open(self) -> bool:
        return self.view.stage is not None

    def _turn_to(self, *, lesson_open: bool) -> None:
        pages = (self.library, self.reset), (self.view, self.all_lessons, self.save_copy)
        going, coming = pages if lesson_open else reversed(pages)
        for widget in going:
            widget.hide()
        for widget in coming:
            widget.show()

    def _note_step(self) -> None:
        view = self.view
        assert view.stage is not None
        self.commands = [*self._own_commands, *view.stage.commands]
        try:
            self.progress.note(view.lesson, view.page.step, done=view.page.complete)
        except InputError as error:
            if not self._told_of_unsaved_progress:
                self._told_of_unsaved_progress = True
                tell_soon(self, f"Your progress will last only until you quit. {error}")
        view.dots.show_steps(view.lesson, self.progress.done(view.lesson), view.index)

    def _finish(self) -> None:
        lesson = self.view.lesson
        self.show_library()
        left = self.progress.done(lesson).count(False)
        if not left:  # It starts again from a clean slate.
            self.view.forget(lesson)
        text = f"“{lesson.title}” has {counted(left, 'step')} still to do."
        text = text if left else f"“{lesson.title}” is finished. Well done."
        offer = Notice(text, SAVE, self.handing_in.ask, seconds=30)
        tell(self, offer if self.handing_in.has_work(lesson) else Notice(text))

    def _ask_to_open(self) -> None:
        self.pause()
        ask_to_open(self, "Open a lesson", "Lessons (*.toml)", self.open_file)

    def _ask_to_save(self) -> None:
        self.pause()
        lesson = self.view.lesson
        name = file_name(lesson.title, "toml")
        ask_to_save(self, "Save a copy of the lesson", name, partial(_content, lesson.path))

    def _read_again(self) -> None:
        """For a teacher who is editing it: the same step, as the file now has it."""

        def read() -> None:
            lesson = read_lesson(self.view.lesson.path)
            self.open_lesson(lesson, min(self.view.index, len(lesson.steps) - 1))

        reporting(self, read)

    def _ask_to_reset(self) -> None:
        ask(self, "Forget your progress in every lesson?", "Reset", self._reset)

    def _reset(self) -> None:
        self.view.leave()
        self.view.forget()
        reporting(self, self.progress.reset)
        self.show_library()


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read any more: {error.strerror}.") from None
