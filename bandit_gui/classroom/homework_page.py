"""The gradebook of lessons, challenges and a tournament, with a row for each student."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_engine.base.wording import counted
from bandit_engine.classroom.authors import some_of
from bandit_engine.classroom.homework import Homework
from bandit_gui.classroom.gradebook_buttons import GradebookButtons
from bandit_gui.classroom.ranking import StudentsTable
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import text_width
from bandit_gui.widgets.fields import combo
from bandit_gui.widgets.growth import growth
from bandit_gui.widgets.labels import FittedLabel, label
from bandit_gui.widgets.layouts import STRETCH, Card, column
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.reflow import Wrapping

_HOW = (
    "Students choose “Save my answers…” in a lesson, or “Save my result…” after a challenge. Open "
    "the folder of their files, or the zip from your course site."
)
_READING = (
    "The saved gradebook also has each question's first and final answer. A lesson's marks are as "
    "the student's file gives them."
)
_WORDS_WIDTH = 420  # For the name, the student number and the note.


class HomeworkPage(Card):
    """The Gradebook page: a table of each student's marks, with the picked row's note."""

    def __init__(self, *offers: QWidget) -> None:
        super().__init__()
        self.book, self._name = Homework([], [], []), ""
        self._rows = self.book.rows()
        self.title = FittedLabel(16, bold=True)
        self.title.setText("The gradebook")
        self.about = label(_HOW, "muted", wrap=True)
        self.trouble = label(role="error", wrap=True)
        self.trouble.hide()
        self.table = StudentsTable("Gradebook", stretching=-1)
        self.assignment = combo("Assignment", ())
        self.assignment.hide()
        self.assignment.activated.connect(self._show_marks)
        self.picked = label(role="body", wrap=True)
        for words in (self.about, self.picked):
            words.setMinimumWidth(1)  # A long file name must not widen the window.
        self.export = GradebookButtons(lambda: (f"gradebook {self._name}", self.book.rows()))
        self._noted: list[int] = []  # The table's rows that have a note.
        self.next_note = Button("Next note", self._pick_next_note)
        self.next_note.hide()
        parts = (
            self.title,
            self.about,
            self.trouble,
            self.assignment,
            self.table,
            self.picked,
            Wrapping(*offers, self.next_note, STRETCH, self.export),
        )
        self.setLayout(column(*parts, margins=Card.MARGINS))
        self._show_whether_filled()
        self.table.selectionModel().selectionChanged.connect(self._show_picked)

    def show_book(self, name: str, book: Homework, trouble: str) -> None:
        """Show a gradebook.

        `trouble` is any error about the stored choices of which games count.
        """
        self.trouble.setText(trouble)
        self.trouble.setVisible(bool(trouble))
        self.book, self._name = book, name
        students = len(book.students)
        strays = f" In nobody's row: {some_of(book.strays)}." if book.strays else ""
        self.about.setText((_READING if book.details else _HOW) + strays)
        self._rows = book.rows(in_full=False)
        self._noted = [place for place, (*_, note, _) in enumerate(self._rows[1:]) if note]
        notes = len(self._noted)
        self.next_note.setVisible(notes > 0)
        to_read = f", {counted(notes, 'note')} to read" if notes else ""
        self.title.setText(f"{name}: {counted(students, 'student')}{to_read}")
        chosen = self.assignment.currentText()
        self.assignment.clear()
        self.assignment.addItems(list(dict.fromkeys(title for title, _ in book.totals)))
        self.assignment.setCurrentText(chosen)
        self._show_whether_filled()
        self._show_marks()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._all_fit() != self.assignment.isHidden():
            self._show_marks()

    def _show_whether_filled(self) -> None:
        """With nobody to list, the card is only as tall as its words."""
        filled = bool(self.book.students)
        self.export.setEnabled(filled)
        for part in (self.table, self.picked):
            part.setVisible(filled)
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Preferred, policy.Expanding if filled else policy.Maximum)

    def _all_fit(self) -> bool:
        marks = sum(max(text_width(line, 13) for line in each) + 16 for each in self.book.totals)
        return not marks or scaled(marks * growth(self) + _WORDS_WIDTH) <= self.width()

    def _show_marks(self) -> None:
        """Show the marks of every assignment if there is room, or else of the chosen one."""
        (name, number, *headings, note, _), *students = self._rows
        all_fit, picked = self._all_fit(), self.table.currentIndex().row()
        hidden = set() if any(cells[1] for cells in students) else {1}
        if not all_fit:
            chosen, totals = self.assignment.currentText(), self.book.totals
            headings = [mark.replace(", ", ",\n") for _, mark in totals]
            hidden |= {place for place, (title, _) in enumerate(totals, 2) if title != chosen}
        self.assignment.setVisible(not all_fit)
        top = name, str(number).replace(" ", "\n"), *headings, note
        self.table.decimals = {
            place: 2
            for cells in students
            for place, cell in enumerate(cells)
            if isinstance(cell, float) and not cell.is_integer()
        }
        self.table.show_rows([top, *(each[:-1] for each in students)])
        self.table.hide_columns(hidden)
        self.table.selectRow(picked if 0 <= picked < len(students) else 0)
        self._show_picked()

    def _pick_next_note(self) -> None:
        later = (place for place in self._noted if place > self.table.currentIndex().row())
        self.table.selectRow(next(later, self._noted[0]))

    def _show_picked(self) -> None:
        picked = self.table.selectionModel().selectedRows()
        *_, note, files = self._rows[picked[0].row() + 1] if picked else ("", "")
        self.picked.setText(f"{note} From {files}.".lstrip() if files else str(note))
