"""The pane beside a step, which appears once the step has a task, a question or notes."""

from PySide6.QtWidgets import QWidget

from bandit_gui.learn.editor.entries import GrowingBox, StepEntries
from bandit_gui.learn.editor.question_form import QuestionForm
from bandit_gui.learn.editor.section import Section
from bandit_gui.learn.editor.task_form import TaskForm
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column, discard, scrolling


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
        self._entries, self._area = entries, scrolling(QWidget())
        super().__init__(column(self._area, margins=(14, 10, 4, 10)))
        self.sections: dict[str, Section] = {}
        self.hide()

    def show_fields(self) -> None:
        entries, bar = self._entries, self._area.verticalScrollBar()
        entries.widgets = {p: each for p, each in entries.widgets.items() if p[0] not in _FORMS}
        place = bar.value()
        self.sections = {k: form(entries) for k, form in _FORMS.items() if k in entries.fields}
        forms = boxed(column(*self.sections.values(), STRETCH, spacing=16, margins=(0, 0, 10, 0)))
        discard(self._area.takeWidget())
        scrolling(forms, self._area)
        self.setVisible(bool(self.sections))
        bar.setValue(place)

    def reveal(self, field: QWidget) -> None:
        if self.isAncestorOf(field):
            self._area.ensureWidgetVisible(field, 0, 70)

    def show_problem(self, problem: str) -> bool:
        """Show a mistake in the form that it is about. False if it is about none of them."""
        about = problem.partition(":")[0]
        for key, section in self.sections.items():
            section.show_problem(problem if key == about else "")
        return about in self.sections
