"""Asks which lesson a captured screen goes to, and adds it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.lessons.capturing import Capture
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.own_lessons import LessonFile, OwnLessons
from bandit_engine.lessons.reading import checked_title
from bandit_engine.lessons.step_tables import LONGEST_TITLE
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, Field, check_all, combo
from bandit_gui.widgets.files import file_name
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, column
from bandit_gui.widgets.notice import Notice, tell


class AddDialog(Dialog):
    """Adds a captured screen, as a new step, to one of the user's lessons or to a new one."""

    def __init__(
        self,
        parent: QWidget,
        own: OwnLessons,
        capture: Capture,
        edit: Callable[[Path, int], object],
    ) -> None:
        """`edit` opens the editor at a step, and is offered afterwards."""
        super().__init__(parent, "Add this screen to a lesson", "Add")
        self._own, self._capture, self._edit = own, capture, edit
        self._paths: list[Path] = []
        self.lessons = combo("Lesson", [])
        for path in own.paths():
            with suppress(InputError):  # The list of lectures says what is wrong with it.
                draft = LessonFile(path, own).draft
                self.lessons.addItem(f"{draft.title} ({counted(len(draft.steps), 'step')})")
                self._paths.append(path)
        self.lessons.addItem("A new lesson")
        self.lesson_title = Field("The new lesson's title", checked_title, "My lecture")
        self.step_title = Field("The step's title", checked_title, capture.title[:LONGEST_TITLE])
        self.note = label(capture.note, "muted", wrap=True)
        self.error = label(role="error", wrap=True)
        choice = column(label("Lesson", "muted"), self.lessons, spacing=3)
        self.set_body(choice, self.lesson_title, self.step_title, self.note, self.error, STRETCH)
        self.lessons.currentIndexChanged.connect(self._show_choice)
        self._show_choice()
        self.fit(460, 340)
        first = self.step_title if self._paths else self.lesson_title
        first.setFocus()
        first.edit.selectAll()

    def accept(self) -> None:
        try:
            path, draft, news = self._add()
        except Complaint:
            return
        except InputError as error:
            self.error.setText(str(error))
            return
        super().accept()
        text = f"It is now step {len(draft.steps)} of “{draft.title}”. {news}".strip()
        write = partial(self._edit, path, len(draft.steps) - 1)
        tell(self, Notice(text, "Write its text", write, seconds=12))

    @property
    def _is_new(self) -> bool:
        return self.lessons.currentIndex() == len(self._paths)

    def _show_choice(self) -> None:
        self.lesson_title.setVisible(self._is_new)

    def _add(self) -> tuple[Path, LessonDraft, str]:
        fields = [self.step_title, self.lesson_title] if self._is_new else [self.step_title]
        check_all(field.value for field in fields)
        if self._is_new:
            draft = self._extended(LessonDraft.new(self.lesson_title.value()))
            return self._own.add(draft, file_name(draft.title, "toml")), draft, ""
        file = LessonFile(self._paths[self.lessons.currentIndex()], self._own)
        file.change(self._extended(file.draft))
        news = file.save()
        return file.path, file.draft, news

    def _extended(self, draft: LessonDraft) -> LessonDraft:
        draft = draft.with_step(replace(self._capture, title=self.step_title.value()))
        draft.step(-1)  # What could not be shown is not added.
        return draft
