"""What the Learn screen's keys, menu items and header buttons do on the page that is on show."""

from functools import partial
from typing import Protocol

from PySide6.QtWidgets import QWidget

from bandit_engine.lessons import Lesson
from bandit_gui.learn.changing_student import CHANGE_STUDENT
from bandit_gui.learn.ending_page import EndingPage
from bandit_gui.learn.file_actions import LessonFileActions
from bandit_gui.learn.handing_in import AnswersSaver
from bandit_gui.learn.lecturing import Lecturing
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.learn.presentation_exit import PresentationExit
from bandit_gui.learn.slides.presentation import Presentation
from bandit_gui.learn.tools import LearnTools
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.files import reporting


class _Learn(Protocol):
    """What the commands need of the Learn screen."""

    view: LessonView
    page: QWidget
    lecturing: Lecturing
    presentation: Presentation
    handing_in: AnswersSaver
    tools: LearnTools

    def open_lesson(self, lesson: Lesson, index: int | None = None) -> None: ...
    def start_presenting(self, lesson: Lesson, index: int = 0) -> None: ...
    def show_library(self) -> None: ...
    def ask_who(self) -> None: ...
    def ask_to_reset(self) -> None: ...


class LearnCommands:
    """The `table` of the commands that every page shares. The header's buttons run them too."""

    def __init__(self, screen: _Learn, files: LessonFileActions, way_out: PresentationExit) -> None:
        self._screen, self._files, self._exit = screen, files, way_out
        self._view, self._lecturing = screen.view, screen.lecturing
        self._presentation, tools = screen.presentation, screen.tools
        for button, action in (
            (tools.all_lessons, screen.show_library),
            (tools.save_copy, files.ask_to_save),
            (tools.handout, files.export_handout),
            (tools.edit, self._edit),
            (tools.present, self._present),
            (tools.reset, screen.ask_to_reset),
            (tools.opener, files.ask_to_open),
        ):
            button.clicked.connect(lambda _checked=False, action=action: action())
        lesson, file = partial(Command, Group.LESSON), partial(Command, Group.FILE)
        self.table = [
            lesson("Next step", ("PgDown",), partial(self._turn, 1), self._can_turn),
            lesson("Previous step", ("PgUp",), partial(self._turn, -1), self._can_turn),
            lesson("All lessons", ("Ctrl+L",), screen.show_library, self._can_turn),
            lesson("Edit", ("Ctrl+E",), self._edit, self._is_open),
            lesson("Present", ("Shift+F5",), self._present_by_key, self._can_present),
            screen.handing_in.command,
            lesson(CHANGE_STUDENT, (), screen.ask_who, self._is_students_page, section=3),
            file("Open a lesson…", ("Ctrl+O",), files.ask_to_open),
            file("Save a copy…", ("Ctrl+S",), files.ask_to_save, self._has_lesson, section=1),
            file("Read the lesson's file again", (), files.read_again, self._is_open),
            lesson("Read again, or carry on", ("F5",), self._press_f5, in_menu=False),
            lesson("Reset progress…", (), screen.ask_to_reset, self._is_students_page, section=3),
        ]

    def _is_open(self) -> bool:
        return self._view.stage is not None

    def _has_lesson(self) -> bool:
        return self._is_open() or self._lecturing.editor_in_use is not None

    def _is_students_page(self) -> bool:
        return not (self._lecturing.editor_in_use or self._presentation.active)

    def _can_turn(self) -> bool:
        at_ending = isinstance(self._screen.page, EndingPage)
        return self._has_lesson() or self._presentation.active or at_ending

    def _can_present(self) -> bool:
        return self._has_lesson() or self._exit.can_carry_on()

    def _turn(self, steps: int) -> None:
        if self._presentation.active:
            (self._presentation.forward if steps > 0 else self._presentation.back)()
        elif isinstance(ending := self._screen.page, EndingPage):
            if steps < 0:
                self._screen.open_lesson(ending.lesson, len(ending.lesson.steps) - 1)
        elif not self._is_open():
            self._lecturing.editor.turn(steps)
        elif steps > 0:
            self._view.go_on()
        else:
            self._view.go_back()

    def _edit(self) -> None:
        view = self._view
        reporting(view, partial(self._lecturing.edit, view.lesson.path, view.index))

    def _present(self) -> None:
        if self._is_open():
            self._screen.start_presenting(self._view.lesson, self._view.index)
        elif (editor := self._lecturing.editor).save():
            present = partial(self._lecturing.present, editor.file.path, editor.index)
            reporting(editor, present)

    def _present_by_key(self) -> None:
        (self._presentation.carry_on if self._exit.can_carry_on() else self._present)()

    def _press_f5(self) -> None:
        if self._exit.can_carry_on():
            self._presentation.carry_on()
        elif self._is_open():
            self._files.read_again()
