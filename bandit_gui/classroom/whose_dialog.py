"""Asking which student on the course site's list a hand-in belongs to."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QWidget

from bandit_engine.classroom.matching import NOBODY, StudentMatch
from bandit_engine.classroom.site_gradebooks import Enrolled
from bandit_engine.classroom.students import name_order
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Field
from bandit_gui.widgets.labels import label


class WhoseDialog(Dialog):
    """Lists the likely students, or those found by a search. None is picked beforehand."""

    def __init__(
        self,
        parent: QWidget,
        match: StudentMatch,
        students: Sequence[Enrolled],
        answer: Callable[[str], object],
    ) -> None:
        super().__init__(parent, "Whose work is this?", "Choose")
        self._match, self._students, self._answer = match, students, answer
        self._ids: list[str] = []
        author = match.marked.author
        who = f"{author.name}, number {author.number}" if author.number else author.name
        files = "; ".join(work.file for work in author.works)[:300]
        about = label(f"{match.doubt}\n{files and f'From {files}'}".strip(), "body", wrap=True)
        about.setMinimumWidth(1)  # A long file name must not widen the dialog.
        self.search = Field("Search the whole list", name_order, hint="A name or a number")
        self.choices = _Choices()
        self.choices.setAccessibleName("Students")
        parts = label(who, "heading", wrap=True), about, self.choices, self.search
        self.set_body(*parts, shares=(0, 0, 1))
        self.fit(600, 440)
        self.search.edited.connect(self._list)
        self.choices.itemSelectionChanged.connect(self._show_whether_picked)
        self.choices.itemDoubleClicked.connect(self.accept)
        self._list()
        self.choices.setFocus()

    def accept(self) -> None:
        if picked := self.choices.selectedIndexes():
            super().accept()
            self._answer(self._ids[picked[0].row()])

    def _list(self) -> None:
        shown: Sequence[Enrolled] = self._match.likely
        if words := self.search.value().split():
            texts = ((each, name_order(_described(each))) for each in self._students)
            shown = [each for each, text in texts if all(word in text for word in words)]
        self._ids = [*(each.id for each in shown), NOBODY]
        self.choices.clear()
        self.choices.addItems([*map(_described, shown), "Nobody on this list"])
        self._show_whether_picked()

    def _show_whether_picked(self) -> None:
        self.confirm.setEnabled(bool(self.choices.selectedIndexes()))


class _Choices(QListWidget):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """With none picked, Qt's Down skips the likeliest student, often for “Nobody”."""
        if event.key() == Qt.Key.Key_Down and not self.selectedIndexes():
            self.setCurrentRow(0)
        else:
            super().keyPressEvent(event)


def _described(student: Enrolled) -> str:
    return " · ".join(dict.fromkeys([student.name, *student.numbers, student.id]))
