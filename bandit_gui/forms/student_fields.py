"""The name and student number that go in a file to hand in."""

from PySide6.QtWidgets import QWidget

from bandit_engine.classroom.students import is_spelling_of, student_name, student_number
from bandit_gui.services.student import remembered_student
from bandit_gui.widgets.fields import Field


class StudentFields:
    """Two fields, which start on what was last handed in."""

    def __init__(self, parent: QWidget) -> None:
        self._student = remembered_student(parent)
        name, number = self._student.details
        self.name = Field("Your name, as your teacher knows it", student_name, name)
        self.number = Field("Your student number, if you have one", student_number, number)
        self.name.edit.selectAll()
        self.name.edited.connect(self._follow_name)

    def value(self) -> tuple[str, str]:
        details = self.name.value(), self.number.value()
        self._student.remember(*details)
        return details

    def _follow_name(self) -> None:
        """The remembered number must not go out under another student's name."""
        self.name.complain("")
        name, number = self._student.details
        if not self.number.edit.isModified():
            self.number.edit.setText(number if is_spelling_of(self.name.edit.text(), name) else "")
