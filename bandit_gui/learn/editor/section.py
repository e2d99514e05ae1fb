"""One part of the pane beside a step: a heading, its fields and their mistake."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QLayout, QWidget

from bandit_engine.files.toml_paths import KeyPath
from bandit_engine.lessons.step_tables import CHOICES
from bandit_gui.learn.editor.entries import GrowingBox, StepEntries
from bandit_gui.learn.editor.step_form import show_mistake
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.labels import label, tooltip
from bandit_gui.widgets.layouts import STRETCH, boxed, column, row

# How the reader of a step names a place, as in "question: choice 2: text: ".
_PLACE = re.compile(r"(?:(choice|mistake) (\d+)|([a-z_]+)): ")


class Section(QWidget):
    """The fields under one key of a step. It is built anew whenever fields come or go."""

    def __init__(self, entries: StepEntries, key: str, title: str) -> None:
        super().__init__()
        self.setObjectName("bare")
        self.entries, self.key = entries, key
        remove = Button("Remove", partial(self._remove, (key,)), "quiet")
        remove.setAccessibleName(f"Remove the {key}")
        self.mistake = label(role="error", wrap=True)
        self.mistake.hide()
        heading = boxed(row(label(title, "heading"), STRETCH, remove))
        self._column = column(heading, self.mistake, spacing=4)
        self._rows: dict[KeyPath, QWidget] = {(key,): heading}
        self.setLayout(self._column)

    def add(self, part: QWidget | QLayout, *paths: KeyPath) -> None:
        """Add a row. A mistake in one of `paths` is shown under it."""
        widget = boxed(part) if isinstance(part, QLayout) else part
        self._column.addWidget(widget)
        self._rows |= dict.fromkeys(paths, widget)

    def add_caption(self, words: str) -> None:
        self.add(row(label(words, "muted"), margins=(0, 4, 0, 0)))

    def add_text(self, path: KeyPath, caption: str, hint: str = "") -> None:
        self.add_caption(caption)
        self.add(self.entries.tie(path, GrowingBox(caption, hint)), path)

    def add_offer(self, title: str, accept: Callable[[], object]) -> None:
        self.add(row(Button(title, accept, "quiet"), STRETCH))

    def ticks_for(self, answer: KeyPath, text_of: Callable[[int], KeyPath]) -> QButtonGroup:
        """A group for the ticks that set `answer`. `text_of` finds a choice's text by its place."""
        ticks = QButtonGroup(self)
        ticks.idClicked.connect(
            lambda number: self.entries.reshaped.emit({answer: number}, text_of(number - 1))
        )
        return ticks

    def add_choice(self, ticks: QButtonGroup, path: KeyPath, text: KeyPath, name: str) -> QCheckBox:
        """Add the row of the choice at `path`, and return its tick."""
        entries, number = self.entries, int(path[-1]) + 1
        tick = QCheckBox()
        tick.setAccessibleName(f"{name} is right")
        tick.setToolTip(tooltip("The right choice"))
        tick.setChecked(entries.text_at((*path[:-2], "answer")).strip() == str(number))
        ticks.addButton(tick, number)
        box, removal = entries.tie(text, GrowingBox(name, name)), self.removal(path, name)
        self.add(row(tick, box, removal, spacing=4, shares=(0, 1)), text)
        removal.setEnabled(len(entries.list_at(path[:-1])) > CHOICES.least)
        return tick

    def removal(self, path: KeyPath, name: str) -> IconButton:
        return IconButton("close", f"Remove {name.lower()}", partial(self._remove, path), 24)

    def show_problem(self, problem: str) -> None:
        """Show what is wrong in this section under the field that it is about."""
        path, rest = list[str | int](), problem
        while place := _PLACE.match(rest):
            path += [f"{place[1]}s", int(place[2]) - 1] if place[1] else [place[3]]
            rest = rest[place.end() :]
        above = self._rows.get(tuple(path)) or next(
            (w for at, w in self._rows.items() if path and at[: len(path)] == tuple(path)), None
        )
        self._column.removeWidget(self.mistake)
        self._column.insertWidget(self._column.indexOf(above) + 1 if above else 1, self.mistake)
        show_mistake(self.mistake, rest if above else problem.removeprefix(f"{self.key}: "))

    def _remove(self, path: KeyPath) -> None:
        self.entries.reshaped.emit(self._without(path), None)

    def _without(self, path: KeyPath) -> dict[KeyPath, object]:
        """The changes that remove what is at `path`."""
        values: dict[KeyPath, object] = {path: None}
        answer, place = (*path[:-2], "answer"), path[-1]
        right = self.entries.text_at(answer).strip()
        if path[-2:-1] == ("choices",) and isinstance(place, int) and right.isdecimal():
            # The tick stays with its choice. If that goes, no other becomes right unasked.
            values[answer] = "" if int(right) == place + 1 else int(right) - (int(right) > place)
        return values
