"""The Learn screen: the course, or one open lesson."""

from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from bandit_engine.arcade.ladder import Rung
from bandit_engine.base.errors import InputError
from bandit_engine.exercises.kinds import KINDS
from bandit_engine.lessons import Lesson, built_in_lessons, read_lesson
from bandit_engine.lessons.covers import cover_of
from bandit_engine.lessons.handed_out import HandedOutLessons
from bandit_engine.lessons.learners import Learners
from bandit_engine.lessons.lesson import Step
from bandit_engine.lessons.progress import Progress
from bandit_engine.lessons.reading import read_course
from bandit_engine.lessons.shipped import built_in_lectures, find_lesson
from bandit_gui.learn.changing_student import StudentSwitcher
from bandit_gui.learn.commands import LearnCommands
from bandit_gui.learn.editor.editor import LessonEditor
from bandit_gui.learn.ending_page import EndingPage, outcome_in_words
from bandit_gui.learn.file_actions import LessonFileActions
from bandit_gui.learn.handing_in import SAVE, AnswersSaver
from bandit_gui.learn.host_window import host_of
from bandit_gui.learn.lecturing import Lecturing
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.learn.library import CoursePage
from bandit_gui.learn.long_files import read_then, read_unasked
from bandit_gui.learn.practice.page import PracticePage, kept_record
from bandit_gui.learn.presentation_exit import PresentationExit
from bandit_gui.learn.presenter.second_screen import SecondScreen
from bandit_gui.learn.progress_keeper import ProgressRecorder
from bandit_gui.learn.slides.lookahead import ExperimentLookahead
from bandit_gui.learn.slides.presentation import Presentation
from bandit_gui.learn.stage import tell_soon
from bandit_gui.learn.tools import LearnTools
from bandit_gui.learn.way_back import WayBack
from bandit_gui.services.background import Background
from bandit_gui.services.screen import GUTTER, Screen
from bandit_gui.widgets.commands import bind_keys
from bandit_gui.widgets.dialogs import ask
from bandit_gui.widgets.files import reporting
from bandit_gui.widgets.layouts import column
from bandit_gui.widgets.notice import Notice, announce, clear_notice, tell

_PRACTICE = 2  # Its place among the lists.


class LearnScreen(Screen):
    """The screen that switches between the course, the lectures, an open lesson and the editor.

    The editor, the exercises and a lesson's ending are built on first use.
    """

    check_asked = Signal(str)  # The rule to check a student's code against, such as "ucb1".
    opponent_asked = Signal(Rung)
    scene_wanted = Signal(Step)  # As LessonEditor.scene_wanted.
    moved = Signal()  # To another `place`.

    def __init__(self, background: Background, home: Path) -> None:
        super().__init__()
        self.progress = Progress(home / "progress.json")
        self._handed_out = handed_out = HandedOutLessons(home, self.progress)
        self.library = CoursePage(read_course())
        self.view = LessonView(background)
        self._exercise_record = kept_record(self, home)
        self._learners = Learners(self.progress, self._exercise_record)
        self.students = StudentSwitcher(
            self, self.view, self.progress, self._learners, self._show_new_work
        )
        self.handing_in = AnswersSaver(self, self.view, self.progress, self.students)
        self._recorder = ProgressRecorder(self, self.view, self.progress, self.handing_in)
        self.lecturing = lecturing = Lecturing(self, background, home, handed_out)
        self.shelf = lecturing.shelf
        self.presentation = presentation = Presentation(background)
        self.second_screen = SecondScreen(presentation, background)
        self.lookahead = ExperimentLookahead(presentation, background)
        self._exit = PresentationExit(self, presentation, self.view, lecturing)
        self._way_back = WayBack(self, self.view, presentation)
        files = LessonFileActions(self, self.view, lecturing, self.open_lesson)
        self.page: QWidget = self.library  # The one on show.
        self._layout = column()
        self.setLayout(self._layout)
        for page in (self.library, self.shelf, self.view, presentation):
            self._add_page(page)

        self.tools = tools = LearnTools(self.toolbar, self.handing_in.button)
        self.title, self.lists = tools.title, tools.lists
        waiting = any(not all(each.done.values()) for each in handed_out.listed().values())
        self.lists.select(int(lecturing.has_lessons or waiting))

        self._own_commands = LearnCommands(self, files, self._exit).table
        bind_keys(self, self._own_commands)
        self.lists.chosen.connect(lambda: self.show_library())
        lecturing.editor_made.connect(self._add_editor)
        lecturing.editing.connect(self._show_editor)
        lecturing.opening.connect(self.open_lesson)
        lecturing.presenting.connect(self.start_presenting)
        presentation.started.connect(self._show_slides)
        presentation.changed.connect(self._note_slide)
        presentation.ended.connect(self._exit.take)
        self.library.chosen.connect(self.open_lesson)
        self.view.step_shown.connect(self._note_step)
        self.view.step_completed.connect(self._note_step)
        self.view.finished.connect(self._finish)
        self.show_library()

    @property
    def editor(self) -> LessonEditor:
        return self.lecturing.editor

    @cached_property
    def ending(self) -> EndingPage:
        self._add_page(page := EndingPage())
        page.step_asked.connect(self.open_lesson)
        page.lesson_asked.connect(self.open_lesson)
        page.opponent_asked.connect(self.opponent_asked)
        page.practice_asked.connect(self.practise)
        page.check_asked.connect(self.check_asked)
        return page

    @cached_property
    def practice(self) -> PracticePage:
        self._add_page(page := PracticePage(self._exercise_record))
        page.opened.connect(self.moved)
        page.student_change_asked.connect(self.ask_who)
        return page

    def open_file(self, path: Path) -> None:
        """Open a lesson's file where the student left off. An InputError changes nothing."""
        read_then(self, path, read_lesson, self.open_lesson)

    def open_lesson(self, lesson: Lesson, index: int | None = None) -> None:
        progress = self.progress
        self.view.leave()
        progress.refresh()
        known = progress.identity(lesson)
        handed_out = self._handed_out.includes(lesson)
        if not known or progress.records()[known].path != lesson.key:
            self.view.forget(lesson)
        self.tools.set_title(lesson.title)
        in_course = lesson.key in built_in_lessons()
        self.lists.select(0 if in_course else 1)
        buttons = [] if in_course else [self.tools.edit, self.tools.present]
        self._turn_to(self.view, self.tools.all_lessons, *buttons)
        self.setFocusProxy(self.view.reader)
        # A class must not see a rehearsal's answers.
        afresh = lesson.key in built_in_lectures()
        place = progress.place(lesson) if index is None else index
        self.view.open(lesson, place, None if afresh else progress)
        self._handed_out.add(lesson)
        self.moved.emit()
        if handed_out and (earlier := progress.lookalike(lesson)):
            self._offer_earlier_answers(earlier, lesson)
        elif not afresh:
            self.students.say_whose(lesson, even_if_unnamed=handed_out)

    def practise(self, kind_name: str) -> None:
        """Open Exercises on one of the `KINDS`."""
        self.practice.kind = KINDS[kind_name]
        self.lists.select(_PRACTICE)
        self.show_library()
        self.setFocus()

    def start_presenting(self, lesson: Lesson, index: int = 0) -> None:
        self.second_screen.restart_clock()
        self.presentation.start(lesson, index)

    def show_library(self) -> None:
        self.view.leave()
        self.progress.refresh()
        self.tools.set_title("")
        self.commands = self._own_commands
        if self.lists.index == _PRACTICE:
            self._turn_to(self.practice, self.lists, self.tools.reset)
            self.practice.open()
        elif self.lists.index:
            self._turn_to(self.shelf, self.lists, self.tools.opener)
            self.shelf.refresh()
        else:
            self._turn_to(self.library, self.lists, self.tools.reset, self.tools.opener)
        self.library.show_progress(self.progress)
        card = self.library.suggested or self.library.cards[0]
        self.setFocusProxy(self.page if self.lists.index else card)
        if not any(button.hasFocus() for button in self.lists.buttons):
            self.setFocus()
        self.moved.emit()

    def ask_who(self) -> None:
        self.students.ask(self.view.lesson if self._is_open() else None)

    def ask_to_reset(self) -> None:
        text = "Answers are put aside, and “Change student” in the menu brings them back."
        ask(self, f"Start every lesson, and the exercises, afresh? {text}", "Reset", self._reset)

    def shows_scene(self) -> bool:
        return self._is_open()

    @property
    def place(self) -> tuple[str, str]:
        """The page on show, and its lesson's identity or its kind of practice, for `return_to`."""
        if self._is_open():
            return "step", self.progress.identity(self.view.lesson) or ""
        if isinstance(page := self.page, EndingPage):
            return "ending", self.progress.identity(page.lesson) or ""
        return ("practice", page.kind.name) if isinstance(page, PracticePage) else ("list", "")

    def return_to(self, page: str, identity: str) -> None:
        """Show the `place` of an earlier launch. The list stays if its lesson has gone."""
        first = self.page

        def show(lesson: Lesson) -> None:
            if self.page is not first:  # Another file has opened since.
                return
            if page == "ending" and lesson.ending:
                self._show_ending(lesson)
            else:
                self.open_lesson(lesson, self.progress.left_at(lesson))

        if page == "practice" and identity in KINDS:
            self.practise(identity)
        if not (record := self.progress.records().get(identity)):
            return
        with suppress(InputError):
            if identity in (given := self._handed_out).listed():
                read_unasked(self, given.copy_of(identity), lambda _: given.read(identity), show)
            else:
                read_unasked(self, find_lesson(record.path), read_lesson, show)

    def pause(self) -> None:
        self.lecturing.save()
        self.presentation.pause()
        if self.view.stage:
            self.view.stage.pause()

    def showEvent(self, event: QShowEvent) -> None:
        """Refresh the list or the open lesson, since another screen may have added a step."""
        if event.spontaneous():
            return
        if not self.shelf.isHidden():
            self.shelf.refresh()
        elif self._is_open() and self.lists.index:
            self._take_added_steps(self.view.lesson)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and (self.presentation.active or self.lists.index):
            # After the change of screen, which clears any notice.
            QTimer.singleShot(0, self, self._way_back.offer)

    def _take_added_steps(self, lesson: Lesson) -> None:
        def show(longer: Lesson) -> None:
            if self._is_open() and self.view.lesson is lesson:  # Another may have opened since.
                self.open_lesson(longer, self.view.index)

        with suppress(InputError):  # F5 says what is wrong.
            if cover_of(lesson.path).steps > len(lesson.steps):
                read_unasked(self, lesson.path, read_lesson, show)

    def _reopen(self, lesson: Lesson) -> None:
        """Open the lesson again, with the work that the progress file has for it."""
        self.view.leave()
        self.view.forget(lesson)
        self.open_lesson(lesson)

    def _show_new_work(self, lesson: Lesson | None = None) -> None:
        """Drop all that is held of the last student's work, and show this lesson or the list."""
        self.view.forget()
        if "practice" in vars(self):
            self.practice.forget()
        if lesson:
            self.open_lesson(lesson)
        else:
            self.show_library()

    def _offer_earlier_answers(self, identity: str, lesson: Lesson) -> None:
        """Offer a similar lesson's answers. Only the student knows if this is its new version."""

        def carry_over() -> None:
            self.view.leave()
            self._recorder.carry_over(identity, lesson)
            self._reopen(lesson)

        title = self.progress.records()[identity].title
        text = f"Is this a new version of “{title}”, which you have begun?"
        tell_soon(self, Notice(text, "Yes, keep my answers", carry_over, seconds=3600))

    def _is_open(self) -> bool:
        return self.view.stage is not None

    def _add_page(self, page: QWidget) -> None:
        page.hide()
        self._layout.addWidget(page)

    def _add_editor(self, editor: LessonEditor) -> None:
        self._add_page(editor)
        editor.scene_wanted.connect(self.scene_wanted)

    def _turn_to(self, page: QWidget, *tools: QWidget) -> None:
        if page is not self.presentation:
            self._exit.end_in_place()
        self._exit.forget_stop()
        self._layout.setContentsMargins(*[0 if page is self.presentation else GUTTER] * 4)
        left, self.page = self.page, page
        if left is not page:
            left.hide()
        self.tools.show_only(*tools)
        page.show()

    def _show_editor(self) -> None:
        self.view.leave()
        self.tools.set_title("")
        self.lists.select(1)
        self.commands = [*self._own_commands, *self.editor.commands]
        tools = self.tools
        self._turn_to(self.editor, tools.all_lessons, tools.save_copy, tools.handout, tools.present)
        self.setFocusProxy(self.editor.form.text)
        host_of(self).show_screen("learn")
        self.setFocus()

    def _show_slides(self) -> None:
        display, view = host_of(self).display, self.view
        if self.presentation.isHidden():
            if self._is_open():
                self._exit.lead_to(partial(self.open_lesson, view.lesson, view.index))
            else:
                editing = self.lecturing.editor_in_use
                self._exit.lead_to(self._edit_slide if editing else self.show_library)
        view.leave()
        self._turn_to(self.presentation)
        self.setFocusProxy(self.presentation)
        host_of(self).show_screen("learn")
        self.setFocus()
        clear_notice(self)
        display.remember_window()
        self.second_screen.begin()

    def _note_slide(self) -> None:
        self.commands = [
            *self._own_commands,
            *self.presentation.commands,
            self.second_screen.command,
        ]

    def _edit_slide(self) -> None:
        # While it is hidden, or its preview would be drawn just before the look changes.
        self.editor.turn(self.presentation.slide.index - self.editor.index)
        self._show_editor()

    def _note_step(self) -> None:
        view = self.view
        assert view.stage is not None
        self.commands = [*self._own_commands, *view.stage.commands]
        self._recorder.note_step()
        view.dots.show_steps(view.lesson, self.progress.done(view.lesson), view.index)

    def _finish(self) -> None:
        lesson = self.view.lesson
        if lesson.ending:
            self._show_ending(lesson)
        else:
            self.show_library()
        left = self.progress.done(lesson).count(False)
        if not left:  # Its games start again.
            self.view.forget(lesson)
            self._recorder.forget_games(lesson)
        text = outcome_in_words(lesson, left)
        offer = Notice(text, SAVE, partial(self.handing_in.ask, lesson), seconds=30)
        if not lesson.ending:  # That says as much, and keeps the button.
            tell(self, offer if self.handing_in.has_work(lesson) else Notice(text))

    def _show_ending(self, lesson: Lesson) -> None:
        assert lesson.ending is not None
        self.view.leave()
        self.commands = self._own_commands
        self.tools.set_title("")
        self.lists.select(0 if lesson.key in built_in_lessons() else 1)
        course = {card.lesson.key: card.lesson for card in self.library.cards}
        self.ending.show_ending(lesson, self.progress.done(lesson), course.get(lesson.ending.next))
        self._turn_to(self.ending, self.tools.all_lessons)
        self.handing_in.offer(lesson)
        self.setFocusProxy(self.ending)
        self.setFocus()
        announce(self, f"{self.ending.heading.text()} {self.ending.recap.text()}")
        self.moved.emit()

    def _reset(self) -> None:
        self.view.leave()
        reporting(self, self._learners.reset)
        self._show_new_work()
