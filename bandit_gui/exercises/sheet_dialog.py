"""Setting exercises on paper, with a variant for each student."""

import secrets
from collections.abc import Sequence
from enum import Enum
from functools import partial

from PySide6.QtCore import QLocale, QTimer
from PySide6.QtWidgets import QWidget

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError
from bandit_engine.exercises.drawing import Kind
from bandit_engine.exercises.latex import latex
from bandit_engine.exercises.sheet import Sheet, read_students
from bandit_gui.exercises.page_dialog import PageDialog
from bandit_gui.exercises.printing import pdf_steps
from bandit_gui.exercises.table_form import LinesField
from bandit_gui.widgets.buttons import Button, SegmentedControl
from bandit_gui.widgets.fields import Field, SwitchField, check_all, whole_number_field
from bandit_gui.widgets.files import ask_to_save, file_name
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, column
from bandit_gui.widgets.reflow import Wrapping
from bandit_gui.widgets.stepwise import Steps, StepwiseDialog, on_thread

_TITLE = "Bandit exercises"
_SUFFIXES = {"PDF": "pdf", "LaTeX": "tex"}


class Printed(Enum):
    """What can be printed of a sheet, with what it holds."""

    SHEET = "The questions, with a variant for each student"
    KEY = "Every student's answers in one table, to mark from"
    SOLUTIONS = "The full working for each student, to hand back"


class SheetDialog(PageDialog):
    """Previews and saves a class's exercise sheets, key and solutions, as PDF or LaTeX."""

    def __init__(self, parent: QWidget, offered: Sequence[Kind], chosen: Kind) -> None:
        """`chosen` is the kind that is ticked at first."""
        super().__init__(parent, "A sheet for a class", "The first student's sheet")
        self.title = Field("Title", lambda text: " ".join(text.split()) or _TITLE, _TITLE)
        self.title.edit.setMaxLength(200)
        self.students = LinesField("Students: a count, or a name a line", read_students, "30", 3)
        self.seed = whole_number_field("Seed", limits.SEED, 1000 + secrets.randbelow(9000))
        self.seed.explain("The same seed gives the same variants again.")
        self.questions = [(SwitchField(each.title, on=each is chosen), each) for each in offered]
        switches = [switch for switch, _ in self.questions]
        self.format = SegmentedControl(list(_SUFFIXES))
        self.room = SwitchField("Leave room for working", on=True)
        self.saves = [
            Button(
                f"Save the {printed.name.lower()}…", partial(self._save, printed), tip=printed.value
            )
            for printed in Printed
        ]
        self.lay_out(
            column(self.title, self.students, self.seed, self.room, STRETCH),
            column(label("Ask about", "muted"), *switches, STRETCH, spacing=4),
            Wrapping(self.format, STRETCH, *self.saves),
        )
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._show_preview)
        typed = (self.title.edited, self.students.edited, self.seed.edited)
        for edited in (*typed, *(switch.edited for switch in (*switches, self.room))):
            edited.connect(self._typing.start)
        self._show_preview()
        self.students.edit.selectAll()  # Pasted names replace the count.
        self.students.setFocus()

    def _sheet(self) -> Sheet:
        check_all([self.students.value, self.seed.value])
        kinds = tuple(kind for switch, kind in self.questions if switch.value())
        if not kinds:
            raise InputError("Tick at least one kind of question.")
        students, seed = self.students.value(), self.seed.value()
        return Sheet(self.title.value(), kinds, students, seed, self.room.value())

    def _show_preview(self) -> bool:
        return self.show_page(lambda: next(self._sheet().pages(solved=False)))

    def _save(self, printed: Printed) -> None:
        if self._show_preview():
            sheet = self._sheet()
            suffix = list(_SUFFIXES.values())[self.format.index]
            ending = "" if printed is Printed.SHEET else printed.name
            name = file_name(f"{sheet.title[:48]} {ending}", suffix)

            def ask(content: bytes) -> None:
                ask_to_save(self, "Save", name, lambda: content)

            steps = sheet_steps(sheet, suffix, printed)
            StepwiseDialog(self, "Making the pages", steps, ask).open()


def sheet_steps(sheet: Sheet, suffix: str, printed: Printed) -> Steps:
    count, pages = len(sheet.students), sheet.pages(solved=printed is Printed.SOLUTIONS)
    if printed is Printed.KEY:
        rows = []
        for row in sheet.key_rows():
            rows.append(row)
            yield len(rows) / count
        count, pages = 1, iter([sheet.key(rows)])
    letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    if suffix == "pdf":
        return (yield from pdf_steps(sheet.title, pages, count, letter_paper=letter))
    made = []
    for page in pages:
        made.append(page)
        yield len(made) / count
    return (yield from on_thread(partial(latex, made, letter_paper=letter), 1)).encode()
