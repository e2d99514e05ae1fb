"""The pane beside a step, which appears once the step has a task, a question or notes."""

from PySide6.QtWidgets import QWidget

from bandit_gui.learn.editor.entries import GrowingBox, StepEntries
from bandit_gui.learn.editor.question_form import QuestionForm
from bandit_gui.learn.editor.section import Section
from bandit_gui.learn.editor.task_form import TaskForm
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column, discard
from bandit_gui.widgets.reflow import ScrollingDown


def add_notes(entries: StepEntries) -> None:
    entries.reshaped.emit({("notes",): ""}, ("notes",))


def _notes_form(entries: StepEntries) -> Section:
    form = Section(entries, "notes", "Notes")
    box = GrowingBox("The presenter's notes", "Only the presenter sees these.", least_lines=4)
    form.add(entries.tie(("notes",), box), ("notes",))
    return form


_FORMS = {"task": TaskForm, "question": QuestionForm, "notes": _notes_form}


class SidePane(Card):
    """Holds a form for each of those that the step has."""

    def __init__(self, entries: StepEntries) -> None:
        self._forms = column(STRETCH, spacing=16, margins=(0, 0, 6, 0))
        self._entries, self._area = entries, ScrollingDown(boxed(self._forms), least_height=160)
        super().__init__(column(self._area, margins=(14, 10, 4, 10)))
        self.sections: dict[str, Section] = {}
        self.hide()

    def show_fields(self) -> None:
        entries = self._entries
        entries.widgets = {p: each for p, each in entries.widgets.items() if p[0] not in _FORMS}
        for section in self.sections.values():
            discard(section)
        self.sections = {k: form(entries) for k, form in _FORMS.items() if k in entries.fields}
        for place, section in enumerate(self.sections.values()):
            self._forms.insertWidget(place, section)
            section.show()
        self.setVisible(bool(self.sections))

    def reveal(self, field: QWidget) -> None:
        if self.isAncestorOf(field):
            self._area.ensureWidgetVisible(field, 0, 70)

    def show_problem(self, problem: str) -> bool:
        """Show a mistake in the form that it is about. False if it is about none of them."""
        about = problem.partition(":")[0]
        for key, section in self.sections.items():
            section.show_problem(problem if key == about else "")
        return about in self.sections
