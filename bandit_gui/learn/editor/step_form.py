"""The fields of one step, each with its mistake beside it."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from bandit_engine.files.toml_editing import Fields
from bandit_engine.lessons.lesson import Part
from bandit_engine.lessons.step_tables import LONGEST_TITLE
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.fields import Field
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, column
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.reflow import Wrapping

_HINT = (
    "Write what the class should read: **bold**, - lists, | tables |, $formulas$, "
    "and live figures such as {rounds}."
)
_CHIPS = {
    Part.TRUTH: "Truth",
    Part.TIMELINE: "Timeline",
    Part.WHY: "Why",
    Part.SCORES: "Scores",
    Part.REGRET: "Regret",
    Part.WHAT_IF: "What if",
}


class UndoKeyFilter(QObject):
    """Keeps a text field from taking Undo and Redo for itself, so that there is one history."""

    def __init__(self, field: QWidget) -> None:
        super().__init__(field)
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
        offered = event.type() == QEvent.Type.ShortcutOverride
        return offered and isinstance(event, QKeyEvent) and any(map(event.matches, keys))


def title_field(name: str) -> Field[str]:
    field = Field(name, str)
    field.edit.setMaxLength(LONGEST_TITLE)
    UndoKeyFilter(field.edit)
    return field


def show_line(edit: QLineEdit, text: str) -> None:
    if edit.text() != text:  # Or the cursor would jump.
        edit.setText(text)


class StepForm(QWidget):
    """The editor's fields for one step: its title, its text and the parts that it shows."""

    edited = Signal(str, object)  # A field's name, and its new value.

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("bare")
        self._shown_parts: list[str] = []
        self.title = title_field("The step's title")
        self.text = QPlainTextEdit(placeholderText=_HINT, tabChangesFocus=True)
        self.text.setAccessibleName("The step's text")
        UndoKeyFilter(self.text)
        self.mistake = label(role="error", wrap=True)
        self.chips = {part: Button(title, role="chip") for part, title in _CHIPS.items()}
        self._parts = boxed(Wrapping(label("Show", "muted"), *self.chips.values(), STRETCH))
        parts = self.title, self.text, self.mistake, self._parts
        self.setLayout(column(*parts, spacing=6, shares=(0, 1)))
        self.title.edited.connect(lambda: self.edited.emit("title", self.title.edit.text()))
        self.text.textChanged.connect(lambda: self.edited.emit("text", self.text.toPlainText()))
        for part, chip in self.chips.items():
            chip.clicked.connect(lambda on, part=part: self._switch(part, on))

    def show_fields(self, fields: Fields, *, has_game: bool) -> None:
        show_line(self.title.edit, str(fields.get("title", "")))
        if (text := str(fields.get("text", ""))) != self.text.toPlainText():
            with QSignalBlocker(self):
                self.text.setPlainText(text)
            self.text.moveCursor(QTextCursor.MoveOperation.End)
        parts = fields.get("show")
        listed = parts if isinstance(parts, list) else []
        self._shown_parts = [str(part).strip().lower() for part in listed]
        for part, chip in self.chips.items():
            chip.setChecked(part in self._shown_parts)
        self._parts.setVisible(has_game)

    def show_problem(self, problem: str) -> None:
        in_title = problem.startswith("title: ")
        self.title.complain(problem.removeprefix("title: ") if in_title else "")
        other = "" if in_title else problem.removeprefix("text: ")
        if other and other != self.mistake.text():
            announce(self, other)
        self.mistake.setText(other)
        self.mistake.setVisible(bool(other))
        self.text.setAccessibleDescription(other)

    def _switch(self, part: Part, on: bool) -> None:
        others = [each for each in self._shown_parts if each != part]
        self.edited.emit("show", [*others, part.value] if on else others)
