"""Setting exercises on paper, with a variant for each student."""

import secrets
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QLocale, QTimer
from PySide6.QtWidgets import QWidget

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError
from bandit_engine.exercises.exercise import Exercise
from bandit_engine.exercises.latex import latex
from bandit_engine.exercises.sheet import Sheet, read_students
from bandit_engine.exercises.solution import solution, title_of
from bandit_gui.exercises.page_dialog import PageDialog
from bandit_gui.exercises.printing import pdf_steps
from bandit_gui.exercises.table_form import LinesField
from bandit_gui.widgets.buttons import Button, SegmentedControl
from bandit_gui.widgets.fields import Field, SwitchField, check_all, whole_number_field
from bandit_gui.widgets.files import ask_to_save, file_name
from bandit_gui.widgets.labels import label, tooltip
from bandit_gui.widgets.layouts import STRETCH, column, row
from bandit_gui.widgets.stepwise import Steps, StepwiseDialog

_TITLE = "Which machine next?"
_SUFFIXES = {"PDF": "pdf", "LaTeX": "tex"}


class SheetDialog(PageDialog):
    """Previews and saves a class's exercise sheets and their solutions, as PDF or LaTeX."""

    def __init__(self, parent: QWidget, offered: Sequence[Exercise], chosen: str) -> None:
        """`chosen` names the policy that is asked about at first."""
        super().__init__(parent, "A sheet for a class", "The first student's sheet")
        self.title = Field("Title", lambda text: " ".join(text.split()) or _TITLE, _TITLE)
        self.title.edit.setMaxLength(200)
        self.students = LinesField("Students: a count, or a name a line", read_students, "30", 3)
        self.seed = whole_number_field("Seed", limits.SEED, 1000 + secrets.randbelow(9000))
        self.seed.explain("The same seed, table and questions give the same variants again.")
        self.questions = [(_switch_for(each, chosen), each) for each in offered]
        switches = [switch for switch, _ in self.questions]
        self.format = SegmentedControl(list(_SUFFIXES))
        self.saves = [
            Button("Save the sheet…", partial(self._save, solved=False)),
            Button("Save the solutions…", partial(self._save, solved=True)),
        ]
        self.lay_out(
            column(self.title, self.students, self.seed, STRETCH),
            column(label("Ask about", "muted"), *switches, STRETCH, spacing=4),
            row(self.format, STRETCH, *self.saves),
        )
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._show_preview)
        typed = (self.title.edited, self.students.edited, self.seed.edited)
        for edited in (*typed, *(switch.edited for switch in switches)):
            edited.connect(self._typing.start)
        self._show_preview()
        self.students.edit.selectAll()  # Pasted names replace the count.
        self.students.setFocus()

    def _sheet(self) -> Sheet:
        check_all([self.students.value, self.seed.value])
        exercises = tuple(exercise for switch, exercise in self.questions if switch.value())
        if not exercises:
            raise InputError("Tick at least one policy to ask about.")
        return Sheet(self.title.value(), exercises, self.students.value(), self.seed.value())

    def _show_preview(self) -> bool:
        return self.show_page(lambda: next(self._sheet().pages(solved=False)))

    def _save(self, *, solved: bool) -> None:
        if self._show_preview():
            sheet = self._sheet()
            suffix = list(_SUFFIXES.values())[self.format.index]
            name = file_name(f"{sheet.title[:48]} {'solutions' if solved else ''}", suffix)

            def ask(content: bytes) -> None:
                ask_to_save(self, "Save", name, lambda: content)

            StepwiseDialog(self, "Making the pages", sheet_steps(sheet, suffix, solved), ask).open()


def sheet_steps(sheet: Sheet, suffix: str, solved: bool) -> Steps:
    count, pages = len(sheet.students), sheet.pages(solved=solved)
    letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    if suffix == "pdf":
        return (yield from pdf_steps(sheet.title, pages, count, letter_paper=letter))
    made = []
    for page in pages:
        made.append(page)
        yield len(made) / count
    return latex(made, letter_paper=letter).encode()


def _switch_for(exercise: Exercise, chosen: str) -> SwitchField:
    switch = SwitchField(title_of(exercise), on=exercise.policy.name == chosen)
    try:
        solution(exercise)
    except InputError as error:
        switch.setEnabled(False)
        switch.setToolTip(tooltip(str(error)))
    return switch
