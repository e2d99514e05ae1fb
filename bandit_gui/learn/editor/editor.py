"""The editor of a lecture: its steps, the fields of one, and its preview. It saves as it goes."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent

from bandit_engine.base.errors import InputError
from bandit_engine.files.toml_paths import KeyPath
from bandit_engine.lessons.capturing import Capture
from bandit_engine.lessons.drafts import OF_THE_REMOTE, LessonDraft
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import ExperimentScene, GameScene, NoScene, Scene, Step
from bandit_engine.lessons.own_lessons import LessonFile
from bandit_engine.lessons.reading import checked_title
from bandit_gui.learn.editor.entries import StepEntries
from bandit_gui.learn.editor.inserting import Inserter
from bandit_gui.learn.editor.preview import SlidePreview
from bandit_gui.learn.editor.question_form import add_question
from bandit_gui.learn.editor.side_pane import SidePane, add_notes
from bandit_gui.learn.editor.step_form import StepForm, show_line, title_field
from bandit_gui.learn.editor.step_list import StepList
from bandit_gui.learn.editor.task_form import add_task
from bandit_gui.services.background import Background
from bandit_gui.services.screen import GUTTER
from bandit_gui.services.unsaved import UnsavedWork, declare_work, try_keeping
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group, always, bind_keys, key_name
from bandit_gui.widgets.files import Use, ask_to_save, file_name, reporting
from bandit_gui.widgets.labels import FittedLabel, label, tooltip
from bandit_gui.widgets.layouts import Card, boxed, column, row
from bandit_gui.widgets.notice import Notice, clear_notice, tell
from bandit_gui.widgets.reflow import Stacking
from bandit_gui.widgets.restyling import LazyPage

SAVE_A_COPY = "Save a copy of the lecture"
_PAUSE_MS = 300  # In typing, after which the step is checked, drawn and saved.
_LONGEST_UNSAVED_MS = 2000  # Saves even if the typing never pauses.
_HOW_TO_ADD = "To add a live step after this one, show it in Play or the Lab and press {}."


class LessonEditor(LazyPage):
    """Edits a lecture's file step by step, with a preview, and saves after each pause in typing.

    Other parts change the lecture through `change`.
    """

    scene_wanted = Signal(Step)  # In Play or the Lab, to be changed there.

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._file: LessonFile | None = None
        self._copied: LessonDraft | None = None  # As it was last saved elsewhere.
        self._complaint: Notice | None = None
        self.scene_is_out = False  # The step's scene was opened in Play or the Lab.
        self.title, self.steps = title_field("The lecture's title"), StepList()
        self.preview = SlidePreview(background)
        self.entries = StepEntries(self, self._figures_on_show)
        self.inserter = Inserter(self, lambda: (self.draft, self.index), self.change, self._type)
        self._buttons, self._offers = self._list_buttons(), self._step_buttons()
        self.commands = [*self._buttons.values(), *self._offers.values(), self.inserter.paste]
        bind_keys(self, self.commands)
        self.form = StepForm(self.entries, list(self._offers), self.inserter.description)
        self.pane = SidePane(self.entries)
        self.status = FittedLabel(12, ink="muted")
        self._pauses, self._problem = 0, ""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._save_and_check)
        self._autosave = QTimer(self, singleShot=True, interval=_LONGEST_UNSAVED_MS)
        self._autosave.timeout.connect(lambda: self.save(wait=False))
        self._lay_out()
        self.inserter.watch_fields()
        self.title.edited.connect(self._retitle)
        self.entries.typed.connect(self._type_at)
        self.entries.reshaped.connect(self._reshape)
        self.preview.beats_edited.connect(self._set_beats)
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

    def has_open(self, path: Path) -> bool:
        return self._file is not None and self._file.path == path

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

    def change(self, draft: LessonDraft, index: int) -> None:
        """Replace the lecture, as one edit that Undo takes back, and show the step at `index`."""
        self.file.change(draft)
        self._show_draft(index)

    def turn(self, steps: int) -> None:
        self.steps.setCurrentRow(min(max(self.index + steps, 0), self.steps.count() - 1))

    def save(self, *, wait: bool = True) -> bool:
        """Write the lecture to its file. If that fails, say so, keep the draft and return False.

        Unless it must `wait`, a large one is only begun.
        """
        if self._file is None:
            return True
        try:
            if news := self.file.save(wait=wait):
                tell(self, Notice(news, stays=True))
        except InputError as error:
            self._complaint = Notice(f"Not saved. {error}", stays=True)
            self.status.setText("Not saved")
            self.status.setToolTip(tooltip(str(error)))
            tell(self, self._complaint)
            return False
        if self.file.unsaved:
            self.status.setText("Saving…")
            self._autosave.start()
            return True
        if self._complaint:
            clear_notice(self, self._complaint)
            self._complaint = None
        self.status.setText(f"Saved as {self.file.path.name}")
        self.status.setToolTip(tooltip(str(self.file.path)))
        return True

    def keep_work(self) -> list[UnsavedWork]:
        """Save the lecture, and return the changes that are in neither its file nor a copy."""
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
        self.scene_is_out = False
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

    def _list_buttons(self) -> dict[Button, Command]:
        lesson = partial(Command, Group.LESSON, section=1)
        edit = partial(Command, Group.LESSON, section=2, applies=always)
        up, down = partial(self._move, -1), partial(self._move, 1)
        redo_keys = "Ctrl+Shift+Z", "Ctrl+Y"
        commands = {
            "Add text": lesson("Add a slide of text", ("Ctrl+N",), self._add_slide),
            "Delete": lesson("Delete the step", (), self._delete, lambda: self.steps.count() > 1),
            "Up": lesson("Move the step up", ("Alt+Up",), up, lambda: self.index > 0),
            "Down": lesson("Move the step down", ("Alt+Down",), down, self._has_later),
            "Undo": edit("Undo", ("Ctrl+Z",), self._undo, lambda: bool(self.file.undoable)),
            "Redo": edit("Redo", redo_keys, self._redo, lambda: bool(self.file.redoable)),
        }
        return {_button(name, command): command for name, command in commands.items()}

    def _step_buttons(self) -> dict[Button, Command]:
        """Each is on show only where it applies."""
        entries, lesson = self.entries, partial(Command, Group.LESSON, in_menu=False)

        def lacks(key: str) -> bool:
            return key not in entries.fields

        def has_figures() -> bool:
            return bool(entries.figure_names)

        def beats_are_wrong() -> bool:
            return self._problem.startswith(("beat", "opening"))

        def shows(kind: type[Scene]) -> bool:
            return isinstance(entries.scene, kind)

        question, task, notes = (
            partial(add, entries) for add in (add_question, add_task, add_notes)
        )
        no_beats = partial(self._reshape, {(key,): None for key in OF_THE_REMOTE}, None)
        lead = partial(lesson, "Open the scene, to change it", (), self._lead_to_scene)
        commands = {
            "+ Question": lesson("Ask a question", (), question, partial(lacks, "question")),
            "+ Task": lesson("Set a task", (), task, lambda: lacks("task") and has_figures()),
            "+ Notes": lesson("Write notes for the presenter", (), notes, partial(lacks, "notes")),
            **self.inserter.offers,
            "Insert a figure…": lesson(
                "Insert a live figure at the cursor",
                ("Ctrl+F",),
                entries.insert_figure,
                has_figures,
            ),
            "Remove its beats": lesson("Go back to the usual beats", (), no_beats, beats_are_wrong),
            "Change it in Play": lead(partial(shows, GameScene)),
            "Change it in the Lab": lead(partial(shows, ExperimentScene)),
        }
        return {_button(name, command, "quiet"): command for name, command in commands.items()}

    def _lay_out(self) -> None:
        listed = list(self._buttons)
        buttons = column(*(row(*listed[i : i + 2]) for i in range(0, len(listed), 2)), spacing=6)
        hint = label(_HOW_TO_ADD.format(key_name("Ctrl+D")), "muted", wrap=True)
        parts = self.title, self.steps, buttons, hint, self.status
        outline = Card(column(*parts, spacing=6, margins=Card.MARGINS, shares=(0, 1)))
        slide = Card(column(self.preview, margins=[6] * 4))
        fields = Card(column(self.form, margins=Card.MARGINS))
        step = boxed(column(slide, fields, spacing=GUTTER, shares=(62, 38)))
        work = boxed(Stacking(step, self.pane, spacing=GUTTER, shares=(64, 36)))
        self.setLayout(row(outline, work, spacing=GUTTER, shares=(21, 79)))

    def _take_outside_changes(self) -> None:
        if self.file.take_outside_changes():
            self.open(self.file, self.index)

    def _has_later(self) -> bool:
        return self.index + 1 < len(self.draft.steps)

    def _set_beats(self, values: Mapping[KeyPath, object]) -> None:
        self._type(self.draft.with_values(self.index, values), "beats")
        self._save_and_check()

    def _retitle(self) -> None:
        self._type(self.draft.with_title(self.title.edit.text()), "lesson")

    def _type_at(self, path: KeyPath, value: object) -> None:
        self._type(self.draft.with_values(self.index, {path: value}), (self.index, path))

    def _type(self, draft: LessonDraft, field: object) -> None:
        self.file.change(draft, (field, self._pauses))
        self.entries.fields = draft.steps[self.index].fields
        self._show_buttons()
        self._pause.start()
        if not self._autosave.isActive():
            self._autosave.start()

    def _reshape(self, values: Mapping[KeyPath, object], next_field: KeyPath | None) -> None:
        self.file.change(self.draft.with_values(self.index, values))
        self._show_fields(next_field)
        self._save_and_check()

    def _lead_to_scene(self) -> None:
        def lead() -> None:
            self.scene_wanted.emit(self.draft.showable_step(self.index))
            self.scene_is_out = True

        reporting(self, lead)

    def _figures_on_show(self) -> Figures | None:
        stage = self.preview.slide.stage
        return stage.figures() if stage else None

    def _add_slide(self) -> None:
        def add() -> None:
            self.change(self.draft.with_step(Capture("A slide"), "", place), place)
            self.form.title.setFocus()
            self.form.title.edit.selectAll()

        place = self.index + 1
        reporting(self, add)

    def _delete(self) -> None:
        self.change(self.draft.without_step(self.index), self.index)

    def _move(self, places: int) -> None:
        to = self.index + places
        self.change(self.draft.with_step_moved(self.index, to), to)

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
        self.steps.show_draft(self.draft, index)
        self._show_step()

    def _show_step(self) -> None:
        self.preview.clear()
        self._show_fields(self.entries.path_in_focus())
        self._save_and_check()

    def _show_fields(self, in_focus: KeyPath | None) -> None:
        entries, scene = self.entries, None
        with suppress(InputError):  # It is the step's problem too.
            scene = self.draft.scene(self.index)
        entries.fields = self.draft.steps[self.index].fields
        entries.show_scene(scene or NoScene())
        if self.pane.isAncestorOf(self.window().focusWidget() or self):
            self.form.text.setFocus()  # The pane's fields are about to go.
        self.form.show_fields()
        self.inserter.show_step()
        self.pane.show_fields()
        self._show_buttons()
        if in_focus and (field := entries.widgets.get(in_focus)):
            field.setFocus()
            QTimer.singleShot(0, field, partial(self.pane.reveal, field))  # Once it has its place.

    def _show_buttons(self) -> None:
        for button, command in (self._buttons | self._offers).items():
            if button.hasFocus() and not command.enabled():
                self.steps.setFocus()
            (button.setVisible if button in self._offers else button.setEnabled)(command.enabled())

    def _save_and_check(self) -> None:
        """Save the draft, mark its mistakes and redraw the preview."""
        self._pause.stop()
        self._pauses += 1
        self.save(wait=False)
        draft, index = self.draft, self.index
        self.steps.show_draft(draft, index)
        try:
            checked_title(draft.title)
            self.title.complain("")
        except InputError as error:
            self.title.complain(str(error))
        problem = self._problem = draft.problem(index)
        self._show_buttons()
        is_beside = self.pane.show_problem(problem)
        self.form.show_problem("" if is_beside else problem or "\n".join(draft.flaws(index)[:2]))
        if self.isVisible():
            self._show_preview()

    def _show_preview(self) -> None:
        try:
            self.preview.show_step(self.draft.showable_step(self.index))
            if self._problem.startswith(("task", "question")):  # Its beats are left out meanwhile.
                self.preview.strip.setEnabled(False)
        except InputError:
            self.preview.mark_outdated()


def _button(name: str, command: Command, role: str = "") -> Button:
    return Button(name, command.trigger, role, f"{command.title}   {command.keys_text}".strip())
