"""What the Learn screen does for a lecturer: the list of lectures, editing and presenting."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.lessons import Lesson, read_lesson
from bandit_engine.lessons.capturing import Capture
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.handed_out import HandedOutLessons
from bandit_engine.lessons.own_lessons import LessonFile, OwnLessons
from bandit_engine.lessons.shipped import shipped_name
from bandit_engine.lessons.step_tables import LONGEST_TITLE
from bandit_gui.learn.editor.editor import LessonEditor
from bandit_gui.learn.long_files import read_then
from bandit_gui.learn.pdf_opening import PdfOpener
from bandit_gui.learn.shelf import LectureList
from bandit_gui.services.background import Background
from bandit_gui.services.unsaved import before_dropping
from bandit_gui.widgets.files import file_name, reporting
from bandit_gui.widgets.notice import Notice, tell

_COPY = " (copy)"
_COPIED = "This is your own copy. It is listed under Lectures, and the original is kept."


class _Mistake(NamedTuple):
    step: int
    news: str


class Lecturing(QObject):
    """Owns the list of lectures and the editor, and opens, edits or presents a lesson's file."""

    editor_made = Signal(LessonEditor)
    editing = Signal()  # The editor has a lesson, and wants to be shown.
    presenting = Signal(Lesson, int)  # From that step, with no trace of a rehearsal.
    opening = Signal(Lesson)

    def __init__(
        self, screen: QWidget, background: Background, home: Path, handed_out: HandedOutLessons
    ) -> None:
        super().__init__(screen)
        self._screen, self._background, self._own = screen, background, OwnLessons(home)
        self._editor: LessonEditor | None = None
        uses = {"Present": self.present, "Open": self.open, "Edit": self.edit}
        self.shelf = LectureList(
            self._own, handed_out, uses, partial(reporting, screen, self.start_new)
        )
        self.shelf.chosen.connect(self.opening)

    @property
    def editor(self) -> LessonEditor:
        """It is built on first use, since most students never open it."""
        if self._editor is None:
            self._editor = LessonEditor(self._background)
            self.editor_made.emit(self._editor)
        return self._editor

    @property
    def editor_in_use(self) -> LessonEditor | None:
        """The editor, if it is the Learn screen's page."""
        return self._editor if self._editor and not self._editor.isHidden() else None

    @cached_property
    def pdfs(self) -> PdfOpener:
        return PdfOpener(self._screen, self.editor, self._own, self.editing.emit)

    @property
    def has_lessons(self) -> bool:
        return bool(self._own.paths())

    def save(self) -> None:
        if self._editor:
            self._editor.save()

    def start_new(self) -> None:
        draft = LessonDraft.new("My lecture").with_step(Capture("A slide"))
        self.edit(self._own.add(draft, "my-lecture.toml"))
        self.editor.title.setFocus()
        self.editor.title.edit.selectAll()

    def edit(self, path: Path, index: int = 0, news: str = "") -> None:
        """Open a lesson in the editor at step `index`. One that is not the user's own is copied."""
        unsaved = [] if self.editor.file_at(path) else self.editor.keep_work()
        before_dropping(self._screen, unsaved, "Go on", partial(self._edit, path, index, news))

    def open(self, path: Path) -> None:
        self._read(path, 0, self.opening.emit)

    def present(self, path: Path, index: int = 0) -> None:
        def start(lesson: Lesson) -> None:
            self.presenting.emit(lesson, min(index, len(lesson.steps) - 1))

        self._read(path, index, start)

    def _edit(self, path: Path, index: int, news: str) -> None:
        def show(file: LessonFile, news: str) -> None:
            self.editor.open(self.editor.file_at(file.path) or file, index)
            self.editing.emit()
            if news:
                tell(self.editor, Notice(news))

        if not self._own.holds(path):
            read_then(self._screen, path, self._copy, partial(show, news=news or _COPIED))
        elif self.editor.has_open(path):
            show(self.editor.file, news)
        else:
            read = partial(LessonFile.checked, own=self._own)
            read_then(self._screen, path, read, partial(show, news=news))

    def _copy(self, path: Path) -> LessonFile:
        draft = LessonFile(path, self._own).draft
        name = path.name if shipped_name(path) else file_name(draft.title, "toml")
        # A file that was handed out keeps its title, by which students' answers find it.
        if shipped_name(path):
            draft = draft.with_title(draft.title[: LONGEST_TITLE - len(_COPY)] + _COPY)
        return LessonFile.checked(self._own.copy_of(draft, name), self._own, draft)

    def _read(self, path: Path, index: int, then: Callable[[Lesson], object]) -> None:
        """Pass on a lesson. If it has a mistake, open the editor at that step instead."""
        in_hand = self._editor.file if self._editor and self._editor.has_open(path) else None

        def read(path: Path) -> Lesson | _Mistake:
            try:
                return in_hand.lesson() if in_hand else read_lesson(path)
            except InputError as error:
                draft = LessonFile(path, self._own).draft
                faulty = (place for place in range(len(draft.steps)) if draft.problem(place))
                return _Mistake(next(faulty, index), f"Mend this first. {error}")

        def use(outcome: Lesson | _Mistake) -> None:
            if isinstance(outcome, _Mistake):
                self.edit(path, *outcome)
            else:
                then(outcome)

        if in_hand:
            use(read(path))
        else:
            read_then(self._screen, path, read, use)
