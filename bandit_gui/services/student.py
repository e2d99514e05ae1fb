"""The name and number that a student last handed in under, so that they type them once."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from bandit_gui.services.preferences import Preferences
from bandit_gui.widgets.layouts import main_window_of

NO_STUDENT = "", ""


class RememberedStudent(QObject):
    """A child of the main window. On a login that students share, it forgets at each quit."""

    def __init__(self, window: QWidget, settings: Preferences) -> None:
        super().__init__(window)
        self._settings = settings
        self.details = settings.values.student  # A name and a student number.

    def remember(self, name: str, number: str) -> None:
        from bandit_engine.classroom.students import is_spelling_of

        before = self.details[0]
        if before and not is_spelling_of(name, before):
            self.change(name, number)
        else:
            self.details = name, number
            if not self._settings.values.shared_login:
                self._settings.change(student=self.details)

    def change(self, name: str, number: str) -> None:
        """Another student has sat down, which shows that the login is shared."""
        self.details = name, number
        self._settings.change(student=NO_STUDENT, shared_login=True)


def remembered_student(widget: QWidget) -> RememberedStudent:
    found = main_window_of(widget).findChild(RememberedStudent)
    assert found is not None
    return found
