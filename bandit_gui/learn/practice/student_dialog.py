"""Who is practising, where several students use one login."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from bandit_engine.exercises.kinds import KINDS
from bandit_engine.exercises.record import PracticeRecord
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Field
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import STRETCH, column, row

_LONGEST_NAME = 100


class StudentDialog(Dialog):
    """Takes a new student's name, or lets an earlier one go on with their record."""

    def __init__(
        self, parent: QWidget, record: PracticeRecord, change: Callable[[str], object]
    ) -> None:
        super().__init__(parent, "Who is practising?", "Start my own")
        self._change = change
        self.name = Field("Your name", str.strip)
        self.name.edit.setMaxLength(_LONGEST_NAME)
        text = "Each student has a record of their own. Those of the others are kept."
        rows = []
        for student in record.students:
            name = FittedLabel(15, bold=True)
            name.setText(student or "No name")
            mastered = sum(record.standing(kind, student).mastered for kind in KINDS.values())
            about = label(f"{mastered} of {len(KINDS)} mastered", "muted")
            button = Button("Go on with this", partial(self._choose, student))
            button.setAccessibleName(f"Go on with this: {name.text()}")
            rows.append(row(column(name, about, spacing=2), button, shares=[1]))
        self.set_body(label(text, "body", wrap=True), self.name, *rows, STRETCH)
        self.fit(480, 240)
        self.name.setFocus()

    def accept(self) -> None:
        if name := self.name.value():
            self._choose(name)
        else:
            self.name.complain("Type your name.")

    def _choose(self, student: str) -> None:
        super().accept()
        self._change(student)
