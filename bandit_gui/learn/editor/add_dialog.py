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
from bandit_engine.lessons.covers import cover_of
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.own_lessons import LessonFile, OwnLessons
from bandit_engine.lessons.reading import checked_title, is_long_lesson
from bandit_engine.lessons.step_tables import LONGEST_TITLE
from bandit_gui.learn.editor.editor import LessonEditor
from bandit_gui.learn.long_files import carry_out
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, Field, check_all, combo
from bandit_gui.widgets.files import file_name
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, column
from bandit_gui.widgets.notice import Notice, tell

_AFTER, _INSTEAD, _AT_THE_END = range(3)
_ADDING, _SAVING = "Adding the screen", "Saving the lecture"


def replace_scene(
    parent: QWidget, editor: LessonEditor, capture: Capture, then: Callable[[str], object]
) -> None:
    """Make the step under edit show this screen, and pass on what to tell the lecturer."""
    index, before = editor.index, editor.draft

    def prepare() -> LessonDraft:
        draft = before.with_scene(index, capture)
        draft.scene(index)  # What could not be shown is not taken.
        return draft

    def take(draft: LessonDraft) -> None:
        editor.change(draft, index)
        news = [f"Step {index + 1} has its new scene.", capture.note]
        if "beats" in before.steps[index].fields.keys() - draft.steps[index].fields.keys():
            news.append("Its beats did not fit, and are gone. Undo brings all of it back.")
        then(" ".join(filter(None, news)))

    carry_out(parent, _ADDING, prepare, take, slow=capture.is_large)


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
            file = editor.file_at(editor.file.path) or editor.file
            self._list(file.path, file.draft.title, len(file.draft.steps))
            step = f"step {editor.index + 1}, “{editor.draft.titles[editor.index]}”"
            self.places.addItems([f"After {step}", f"As the scene of {step}", "At the end"])
            self.places.setCurrentIndex(_INSTEAD if editor.scene_is_out else _AFTER)
        for path in own.paths():
            with suppress(InputError):  # The list of lectures says what is wrong with it.
                if path not in self._paths:
                    cover = cover_of(path)
                    self._list(path, cover.title, cover.steps)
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
            (self._replace if self._place == _INSTEAD else self._add)()
        except Complaint:
            return
        except InputError as error:
            self.error.setText(str(error))

    @property
    def _is_new(self) -> bool:
        return self.lectures.currentIndex() == len(self._paths)

    @property
    def _is_under_edit(self) -> bool:
        return self._editor is not None and self.lectures.currentIndex() == 0

    @property
    def _place(self) -> int:
        return self.places.currentIndex() if self._is_under_edit else _AT_THE_END

    def _list(self, path: Path, title: str, steps: int) -> None:
        self.lectures.addItem(f"{title} ({counted(steps, 'step')})")
        self._paths.append(path)

    def _show_choice(self) -> None:
        self.lecture_title.setVisible(self._is_new)
        self._where.setVisible(self._is_under_edit)
        self.step_title.setVisible(self._place != _INSTEAD)
        self.confirm.setText("Replace" if self._place == _INSTEAD else "Add")

    def _replace(self) -> None:
        editor = self._editor
        assert editor is not None

        def finish(news: str) -> None:
            back = partial(self._edit, editor.file.path, editor.index)
            self._close_with(Notice(news, "Back to the step", back, seconds=12))

        replace_scene(self, editor, self._capture, finish)

    def _add(self) -> None:
        fields = [self.step_title, self.lecture_title] if self._is_new else [self.step_title]
        check_all(field.value for field in fields)
        capture = replace(self._capture, title=self.step_title.value())
        if self._is_new:
            self._add_to_new(capture, LessonDraft.new(self.lecture_title.value()))
        elif self._is_under_edit and self._editor:
            self._add_in_editor(capture, self._editor)
        else:
            self._add_to_file(capture, self._paths[self.lectures.currentIndex()])

    def _add_to_new(self, capture: Capture, empty: LessonDraft) -> None:
        def store(draft: LessonDraft) -> None:
            add = partial(self._own.add, draft, file_name(draft.title, "toml"))
            finish = partial(self._finish, draft, 0, "")
            carry_out(self, _SAVING, add, finish, slow=capture.is_large, writes=True)

        extend = partial(_extended, empty, capture, 0)
        carry_out(self, _ADDING, extend, store, slow=capture.is_large)

    def _add_in_editor(self, capture: Capture, editor: LessonEditor) -> None:
        def take(draft: LessonDraft) -> None:
            editor.change(draft, index)
            editor.scene_is_out = False
            news = "" if editor.save(wait=not capture.is_large) else "It could not be saved yet."
            self._finish(draft, index, news, editor.file.path)

        index = editor.index + 1 if self._place == _AFTER else len(editor.draft.steps)
        extend = partial(_extended, editor.draft, capture, index)
        carry_out(self, _ADDING, extend, take, slow=capture.is_large)

    def _add_to_file(self, capture: Capture, path: Path) -> None:
        own, slow = self._own, capture.is_large or is_long_lesson(path)

        def extend() -> LessonFile:
            file = LessonFile(path, own)
            file.change(_extended(file.draft, capture, len(file.draft.steps)))
            return file

        def store(file: LessonFile) -> None:
            def finish(news: str) -> None:
                self._finish(file.draft, len(file.draft.steps) - 1, news, file.path)

            carry_out(self, _SAVING, file.save, finish, slow=slow, writes=True)

        carry_out(self, _ADDING, extend, store, slow=slow)

    def _finish(self, draft: LessonDraft, index: int, news: str, path: Path) -> None:
        text = f"It is now step {index + 1} of “{draft.title}”. {news}".strip()
        write = partial(self._edit, path, index)
        self._close_with(Notice(text, "Write its text", write, seconds=12))

    def _close_with(self, notice: Notice) -> None:
        super().accept()
        tell(self, notice)


def _extended(draft: LessonDraft, capture: Capture, index: int) -> LessonDraft:
    draft = draft.with_step(capture, "", index)
    draft.step(index)  # What could not be shown is not added.
    return draft
