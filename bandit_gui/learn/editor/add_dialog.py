"""Asks where in which lecture a captured screen goes, and puts it there."""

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
from bandit_gui.learn.editor.editor import LessonEditor
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, Field, check_all, combo
from bandit_gui.widgets.files import file_name
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, column
from bandit_gui.widgets.notice import Notice, tell

_AFTER, _INSTEAD, _AT_THE_END = range(3)


def replace_scene(editor: LessonEditor, capture: Capture) -> str:
    """Make the step under edit show this screen, and return what to tell the lecturer."""
    index, before = editor.index, editor.draft
    draft = before.with_scene(index, capture)
    draft.scene(index)  # What could not be shown is not taken.
    editor.change(draft, index)
    news = [f"Step {index + 1} has its new scene.", capture.note]
    if "beats" in before.steps[index].fields.keys() - draft.steps[index].fields.keys():
        news.append("Its beats did not fit, and are gone. Undo brings all of it back.")
    return " ".join(filter(None, news))


class AddDialog(Dialog):
    """Puts a captured screen into one of the user's lectures, or into a new one."""

    def __init__(
        self,
        parent: QWidget,
        own: OwnLessons,
        capture: Capture,
        edit: Callable[[Path, int], object],
        editor: LessonEditor | None,
    ) -> None:
        """`edit` opens the editor at a step, and is offered afterwards. `editor` is one in use."""
        super().__init__(parent, "Add this screen to a lecture", "Add")
        self._own, self._capture, self._edit, self._editor = own, capture, edit, editor
        self._paths: list[Path] = []
        self.lectures, self.places = combo("Lecture", []), combo("Where", [])
        if editor:
            self._list(editor.file_at(editor.file.path) or editor.file)
            step = f"step {editor.index + 1}, “{editor.draft.titles[editor.index]}”"
            self.places.addItems([f"After {step}", f"As the scene of {step}", "At the end"])
            self.places.setCurrentIndex(_INSTEAD if editor.scene_is_out else _AFTER)
        for path in own.paths():
            with suppress(InputError):  # The list of lectures says what is wrong with it.
                if path not in self._paths:
                    self._list(LessonFile(path, own))
        self.lectures.addItem("A new lecture")
        self.lecture_title = Field("The new lecture's title", checked_title, "My lecture")
        self.step_title = Field("The step's title", checked_title, capture.title[:LONGEST_TITLE])
        self.note = label(capture.note, "muted", wrap=True)
        self.error = label(role="error", wrap=True)
        choice = column(label("Lecture", "muted"), self.lectures, spacing=3)
        self._where = boxed(column(label("Where", "muted"), self.places, spacing=3))
        fields = choice, self._where, self.lecture_title, self.step_title
        self.set_body(*fields, self.note, self.error, STRETCH)
        self.lectures.currentIndexChanged.connect(self._show_choice)
        self.places.currentIndexChanged.connect(self._show_choice)
        self._show_choice()
        self.fit(460, 340)
        first = self.step_title if self._paths else self.lecture_title
        (self.places if self._place == _INSTEAD else first).setFocus()
        first.edit.selectAll()

    def accept(self) -> None:
        try:
            notice = self._replace() if self._place == _INSTEAD else self._add()
        except Complaint:
            return
        except InputError as error:
            self.error.setText(str(error))
            return
        super().accept()
        tell(self, notice)

    @property
    def _is_new(self) -> bool:
        return self.lectures.currentIndex() == len(self._paths)

    @property
    def _is_under_edit(self) -> bool:
        return self._editor is not None and self.lectures.currentIndex() == 0

    @property
    def _place(self) -> int:
        return self.places.currentIndex() if self._is_under_edit else _AT_THE_END

    def _list(self, file: LessonFile) -> None:
        self.lectures.addItem(f"{file.draft.title} ({counted(len(file.draft.steps), 'step')})")
        self._paths.append(file.path)

    def _show_choice(self) -> None:
        self.lecture_title.setVisible(self._is_new)
        self._where.setVisible(self._is_under_edit)
        self.step_title.setVisible(self._place != _INSTEAD)
        self.confirm.setText("Replace" if self._place == _INSTEAD else "Add")

    def _replace(self) -> Notice:
        editor = self._editor
        assert editor is not None
        news = replace_scene(editor, self._capture)
        back = partial(self._edit, editor.file.path, editor.index)
        return Notice(news, "Back to the step", back, seconds=12)

    def _add(self) -> Notice:
        fields = [self.step_title, self.lecture_title] if self._is_new else [self.step_title]
        check_all(field.value for field in fields)
        news = ""
        if self._is_new:
            draft, index = self._extended(LessonDraft.new(self.lecture_title.value()), 0), 0
            path = self._own.add(draft, file_name(draft.title, "toml"))
        elif self._is_under_edit and (editor := self._editor):
            index = editor.index + 1 if self._place == _AFTER else len(editor.draft.steps)
            editor.change(draft := self._extended(editor.draft, index), index)
            editor.scene_is_out, path = False, editor.file.path
            if not editor.save():
                news = "It could not be saved yet."
        else:
            file = LessonFile(self._paths[self.lectures.currentIndex()], self._own)
            index = len(file.draft.steps)
            file.change(draft := self._extended(file.draft, index))
            news, path = file.save(), file.path
        text = f"It is now step {index + 1} of “{draft.title}”. {news}".strip()
        return Notice(text, "Write its text", partial(self._edit, path, index), seconds=12)

    def _extended(self, draft: LessonDraft, index: int) -> LessonDraft:
        draft = draft.with_step(replace(self._capture, title=self.step_title.value()), "", index)
        draft.step(index)  # What could not be shown is not added.
        return draft
