"""The gradebook of a folder's lessons and challenges, with a row for each student."""

from PySide6.QtWidgets import QHeaderView, QWidget

from bandit_engine.base.wording import counted
from bandit_engine.classroom.homework import Homework
from bandit_gui.classroom.gradebook_buttons import GradebookButtons
from bandit_gui.widgets.controls import STRETCH, Button, Card, FittedLabel, column, label
from bandit_gui.widgets.numbers import NumbersTable
from bandit_gui.widgets.reflow import Wrapping

_HOW = (
    "Students choose “Save my answers…” in a lesson, or “Save my result…” after a challenge. Open "
    "the folder of their files, or the zip from your course site."
)
_READING = (
    "The saved gradebook also has each question's first and final answer. A lesson's marks are as "
    "the student's file gives them."
)


class HomeworkPage(Card):
    def __init__(self, *offers: QWidget) -> None:
        super().__init__()
        self.book, self._name = Homework([], [], []), ""
        self._rows = self.book.rows()
        self.title = FittedLabel(16, bold=True)
        self.title.setText("Homework")
        self.about = label(_HOW, "muted", wrap=True)
        self.table = NumbersTable("Gradebook", narrowest_column=54)
        self.table.horizontalHeader().setHighlightSections(False)
        self.picked = label(role="body", wrap=True)
        self.picked.setMinimumWidth(1)  # A long file name must not widen the window.
        self.export = GradebookButtons(lambda: (f"gradebook {self._name}", self.book.rows()))
        self.export.setEnabled(False)
        self._noted: list[int] = []  # The table's rows that have a note.
        self.next_note = Button("Next note", self._pick_next_note)
        self.next_note.hide()
        parts = (
            self.title,
            self.about,
            self.table,
            self.picked,
            Wrapping(*offers, self.next_note, STRETCH, self.export),
        )
        self.setLayout(column(*parts, margins=Card.MARGINS))
        self.table.selectionModel().selectionChanged.connect(self._show_picked)

    def show_book(self, name: str, book: Homework) -> None:
        self.book, self._name = book, name
        students = sum(bool(student.name) for student in book.students)
        self.about.setText(_READING if book.details else _HOW)
        self._rows = book.rows(in_full=False)
        self._noted = [place for place, (*_, note, _) in enumerate(self._rows[1:]) if note]
        notes = len(self._noted)
        self.next_note.setVisible(notes > 0)
        to_read = f", {counted(notes, 'note')} to read" if notes else ""
        self.title.setText(f"{name}: {counted(students, 'student')}{to_read}")
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.show_rows([cells[:-1] for cells in self._rows])
        # A note takes the room that is left, since it is shown in full below.
        header.setSectionResizeMode(header.count() - 1, QHeaderView.ResizeMode.Stretch)
        self.export.setEnabled(bool(book.students))
        self.table.selectRow(0)
        self._show_picked()

    def _pick_next_note(self) -> None:
        later = (place for place in self._noted if place > self.table.currentIndex().row())
        self.table.selectRow(next(later, self._noted[0]))

    def _show_picked(self) -> None:
        picked = self.table.selectionModel().selectedRows()
        *_, note, files = self._rows[picked[0].row() + 1] if picked else ("", "")
        self.picked.setText(f"From {files}. {note}" if files else "")
