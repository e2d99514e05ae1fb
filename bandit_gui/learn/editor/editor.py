"""The lesson editor: the steps, the fields of one, and its preview. It saves as it goes."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QSizePolicy, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.lessons.capturing import Capture
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.lesson import GameScene
from bandit_engine.lessons.own_lessons import LessonFile
from bandit_engine.lessons.reading import checked_title
from bandit_gui.learn.editor.preview import SlidePreview
from bandit_gui.learn.editor.step_form import StepForm, show_line, title_field
from bandit_gui.services.background import Background
from bandit_gui.services.screen import GUTTER
from bandit_gui.services.unsaved import UnsavedWork, declare_work, try_keeping
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group, bind_keys, key_name
from bandit_gui.widgets.files import Use, ask_to_save, file_name, reporting
from bandit_gui.widgets.labels import FittedLabel, label, tooltip
from bandit_gui.widgets.layouts import Card, column, row
from bandit_gui.widgets.notice import Notice, clear_notice, tell

SAVE_A_COPY = "Save a copy of the lesson"
_PAUSE_MS = 300  # In typing, after which the step is checked, drawn and saved.
_LONGEST_UNSAVED_MS = 2000  # Saves even if the typing never pauses.
_HOW_TO_ADD = "To add a game or an experiment, show it in Play or the Lab and press {}."


class LessonEditor(QWidget):
    """Edits a lesson's file step by step, with a preview, and saves after each pause in typing."""

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._file: LessonFile | None = None
        self._copied: LessonDraft | None = None  # As it was last saved elsewhere.
        self._complaint: Notice | None = None
        self.title = title_field("The lesson's title")
        self.steps = QListWidget()
        self.steps.setAccessibleName("Steps")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.form, self.preview = StepForm(), SlidePreview(background)
        self.status = FittedLabel(12, ink="muted")
        self._pauses = 0
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._save_and_check)
        self._autosave = QTimer(self, singleShot=True, interval=_LONGEST_UNSAVED_MS)
        self._autosave.timeout.connect(self.save)
        lesson = partial(Command, Group.LESSON)
        self.commands = [
            lesson("Add a slide of text", ("Ctrl+N",), self._add_slide),
            lesson("Delete the step", (), self._delete, lambda: len(self.draft.steps) > 1),
            lesson(
                "Move the step up", ("Alt+Up",), partial(self._move, -1), lambda: self.index > 0
            ),
            lesson("Move the step down", ("Alt+Down",), partial(self._move, 1), self._has_later),
            lesson("Undo", ("Ctrl+Z",), self._undo, lambda: bool(self.file.undoable)),
            lesson(
                "Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), self._redo, lambda: bool(self.file.redoable)
            ),
        ]
        bind_keys(self, self.commands)
        names = "Add text", "Delete", "Up", "Down", "Undo", "Redo"
        self._buttons = [
            Button(name, command.trigger, tip=f"{command.title}   {command.keys_text}".strip())
            for name, command in zip(names, self.commands, strict=True)
        ]
        self._lay_out()
        self.title.edited.connect(self._retitle)
        self.form.edited.connect(self._edit)
        self.steps.currentRowChanged.connect(self._show_step)
        declare_work(self, self.keep_work)

    @property
    def file(self) -> LessonFile:
        assert self._file is not None
        return self._file

    def file_at(self, path: Path) -> LessonFile | None:
        """The file last edited, with its undo history, if it is at `path`. Otherwise None."""
        if self._file and self._file.path == path:
            self._file.take_outside_changes()
            return self._file
        return None

    @property
    def draft(self) -> LessonDraft:
        return self.file.draft

    @property
    def index(self) -> int:
        return self.steps.currentRow()

    @property
    def busy(self) -> bool:
        return self._pause.isActive() or self.preview.busy

    def open(self, file: LessonFile, index: int) -> None:
        self._file = file
        if not file.draft.steps:
            file.change(file.draft.with_step(Capture("A slide")))
        self._show_draft(index)

    def turn(self, steps: int) -> None:
        self.steps.setCurrentRow(min(max(self.index + steps, 0), self.steps.count() - 1))

    def save(self) -> bool:
        """Write the lesson to its file. If that fails, say so, keep the draft and return False."""
        if self._file is None:
            return True
        try:
            if news := self.file.save():
                tell(self, Notice(news, stays=True))
        except InputError as error:
            self._complaint = Notice(f"Not saved. {error}", stays=True)
            self.status.setText("Not saved")
            self.status.setToolTip(tooltip(str(error)))
            tell(self, self._complaint)
            return False
        if self._complaint:
            clear_notice(self, self._complaint)
            self._complaint = None
        self.status.setText(f"Saved as {self.file.path.name}")
        self.status.setToolTip(tooltip(str(self.file.path)))
        return True

    def keep_work(self) -> list[UnsavedWork]:
        """Save the lesson, and return the changes that are in neither its file nor a copy."""
        if self._file is None:
            return []
        name = f"Your changes to “{self.draft.title}”"
        unsaved = try_keeping(self.file.save, name, self.ask_to_save_copy)
        return [] if self.draft == self._copied else unsaved

    def ask_to_save_copy(self, then: Use | None = None) -> None:
        def saved(path: Path) -> None:
            self._copied = draft
            if then:
                then(path)

        draft = self.draft
        ask_to_save(self, SAVE_A_COPY, file_name(draft.title, "toml"), draft.encode, saved)

    def showEvent(self, event: QShowEvent) -> None:
        self._take_outside_changes()
        self._pause.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause.stop()
        self.save()
        self.preview.clear()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isVisible():
            self._take_outside_changes()
        elif event.type() == QEvent.Type.StyleChange and self.isVisible():
            self._pause.start()

    def _lay_out(self) -> None:
        buttons = column(*(row(*self._buttons[i : i + 2]) for i in (0, 2, 4)), spacing=6)
        hint = label(_HOW_TO_ADD.format(key_name("Ctrl+D")), "muted", wrap=True)
        parts = self.title, self.steps, buttons, hint, self.status
        outline = Card(column(*parts, spacing=6, margins=Card.MARGINS, shares=(0, 1)))
        outline.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        fields = Card(column(self.form, margins=Card.MARGINS))
        step = column(
            Card(column(self.preview, margins=[6] * 4)), fields, spacing=GUTTER, shares=(58, 42)
        )
        self.setLayout(row(outline, step, spacing=GUTTER, shares=(26, 74)))

    def _take_outside_changes(self) -> None:
        if self.file.take_outside_changes():
            self.open(self.file, self.index)

    def _has_later(self) -> bool:
        return self.index + 1 < len(self.draft.steps)

    def _retitle(self) -> None:
        self._type(self.draft.with_title(self.title.edit.text()), "lesson")

    def _edit(self, key: str, value: object) -> None:
        self._type(self.draft.with_field(self.index, key, value), (self.index, key))
        self._show_fields()

    def _type(self, draft: LessonDraft, field: object) -> None:
        self.file.change(draft, (field, self._pauses))
        self._pause.start()
        if not self._autosave.isActive():
            self._autosave.start()

    def _add_slide(self) -> None:
        def add() -> None:
            self._change(self.draft.with_step(Capture("A slide"), "", place), place)
            self.form.title.setFocus()
            self.form.title.edit.selectAll()

        place = self.index + 1
        reporting(self, add)

    def _delete(self) -> None:
        self._change(self.draft.without_step(self.index), self.index)

    def _move(self, places: int) -> None:
        to = self.index + places
        self._change(self.draft.with_step_moved(self.index, to), to)

    def _change(self, draft: LessonDraft, index: int) -> None:
        self.file.change(draft)
        self._show_draft(index)

    def _undo(self) -> None:
        self._undo_or_redo(back=True)

    def _redo(self) -> None:
        self._undo_or_redo(back=False)

    def _undo_or_redo(self, *, back: bool) -> None:
        """Undo or redo, and show the first step that differs, so that no change goes unseen."""
        before = self.draft.steps
        self.file.undo_or_redo(back=back)
        differing = (i for i, step in enumerate(self.draft.steps) if before[i : i + 1] != [step])
        self.open(self.file, next(differing, self.index))

    def _show_draft(self, index: int) -> None:
        show_line(self.title.edit, self.draft.title)
        with QSignalBlocker(self.steps):
            self.steps.clear()
            self.steps.addItems(self.draft.titles)
            self.steps.setCurrentRow(min(index, len(self.draft.steps) - 1))
        self._show_step()

    def _show_step(self) -> None:
        self.preview.clear()
        self._show_fields()
        self._save_and_check()

    def _show_fields(self) -> None:
        has_game = False
        with suppress(InputError):  # It is the step's problem too.
            has_game = isinstance(self.draft.scene(self.index), GameScene)
        self.form.show_fields(self.draft.steps[self.index].fields, has_game=has_game)
        for button, command in zip(self._buttons, self.commands, strict=True):
            if button.hasFocus() and not command.enabled():
                self.steps.setFocus()
            button.setEnabled(command.enabled())

    def _save_and_check(self) -> None:
        """Save the draft, mark its mistakes and redraw the preview."""
        self._pause.stop()
        self._pauses += 1
        self.save()
        draft = self.draft
        for index, title in enumerate(draft.titles):
            mark = "(to mend)  " if draft.problem(index) else ""
            self.steps.item(index).setText(f"{index + 1}.  {mark}{title}")
        try:
            checked_title(draft.title)
            self.title.complain("")
        except InputError as error:
            self.title.complain(str(error))
        self.form.show_problem(draft.problem(self.index))
        try:
            self.preview.show_step(draft.step(self.index))
        except InputError:
            self.preview.mark_outdated()
