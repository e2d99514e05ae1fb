"""The fields that every step has, each with its mistake beside it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLabel, QLineEdit, QSizePolicy, QWidget

from bandit_engine.lessons.lesson import GameScene, Part
from bandit_engine.lessons.step_tables import LONGEST_TITLE
from bandit_gui.learn.editor.entries import StepEntries, TextBox, UndoKeyFilter
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.fields import Field
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, column
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.reflow import Wrapping

_HINT = "Write what the class should read, in Markdown: **bold**, *italics*, - lists, $formulas$."
_CHIPS = {
    Part.TRUTH: "Truth",
    Part.TIMELINE: "Timeline",
    Part.WHY: "Why",
    Part.SCORES: "Scores",
    Part.REGRET: "Regret",
    Part.WHAT_IF: "What if",
}


def title_field(name: str) -> Field[str]:
    field = Field(name, str)
    field.edit.setMaxLength(LONGEST_TITLE)
    UndoKeyFilter(field.edit)
    return field


def show_line(edit: QLineEdit, text: str) -> None:
    if edit.text() != text:  # Or the cursor would jump.
        edit.setText(text)


def show_mistake(place: QLabel, mistake: str) -> None:
    if mistake and mistake != place.text():
        announce(place, mistake)
    place.setText(mistake)
    place.setVisible(bool(mistake))


class StepForm(QWidget):
    """The editor's fields for one step: its title, its text and the parts that it shows."""

    def __init__(
        self, entries: StepEntries, offers: Sequence[Button], description: QWidget
    ) -> None:
        """`offers` are the buttons that go under the fields. `description` is a picture's."""
        super().__init__()
        self.setObjectName("bare")
        self._entries = entries
        self.title = title_field("The step's title")
        self.text = entries.tie(("text",), TextBox("The step's text", _HINT))
        # It takes what is left, so that a mistake under it does not shrink the preview.
        self.text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.text.setMinimumHeight(56)
        self.mistake = label(role="error", wrap=True)
        self.chips = {part: Button(title, role="chip") for part, title in _CHIPS.items()}
        self._parts = boxed(Wrapping(label("Show", "muted"), *self.chips.values(), STRETCH))
        self.offers = boxed(Wrapping(*offers, STRETCH, spacing=4))
        parts = self.title, self.text, description, self.mistake, self._parts, self.offers
        self.setLayout(column(*parts, spacing=6, shares=(0, 1)))
        self.title.edited.connect(lambda: entries.typed.emit(("title",), self.title.edit.text()))
        for part, chip in self.chips.items():
            chip.clicked.connect(lambda on, part=part: self._switch(part, on))

    def show_fields(self) -> None:
        show_line(self.title.edit, self._entries.text_at(("title",)))
        self.text.show_text(self._entries.text_at(("text",)))
        for part, chip in self.chips.items():
            chip.setChecked(part in self._shown_parts)
        self._parts.setVisible(isinstance(self._entries.scene, GameScene))

    def show_problem(self, problem: str) -> None:
        in_title = problem.startswith("title: ")
        self.title.complain(problem.removeprefix("title: ") if in_title else "")
        show_mistake(self.mistake, "" if in_title else problem.removeprefix("text: "))
        self.text.setAccessibleDescription(self.mistake.text())

    @property
    def _shown_parts(self) -> list[str]:
        return [str(part).strip().lower() for part in self._entries.list_at(("show",))]

    def _switch(self, part: Part, on: bool) -> None:
        others = [each for each in self._shown_parts if each != part]
        self._entries.typed.emit(("show",), [*others, part.value] if on else others)
