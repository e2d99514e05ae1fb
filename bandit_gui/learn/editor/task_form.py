"""The fields of a step's task."""

import re
from functools import partial

from PySide6.QtWidgets import QLineEdit

from bandit_engine.files.toml_paths import KeyPath, value_at
from bandit_engine.lessons.step_tables import CHOICES
from bandit_gui.learn.editor.entries import GrowingBox, StepEntries, UndoKeyFilter
from bandit_gui.learn.editor.section import Section
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.fields import combo
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, row

_UNTIL = "task", "until"
_PREDICTION = "task", "prediction"
_COMPARISONS = {">=": "is at least", "<=": "is at most", "=": "is exactly"}
_PARTS = re.compile(r"\s*([^\s<>=]*)\s*(>=|<=|=)?\s*(.*)", re.DOTALL)
_PICK = "The task is done when…"


def add_task(entries: StepEntries) -> None:
    def add(figure: str) -> None:
        task = {"text": "", "until": f"{figure} >= "}
        entries.reshaped.emit({("task",): task}, ("task", "text"))

    entries.pick_figure(_PICK, add)


class TaskForm(Section):
    """What to do, the conditions under which it is done, and what to say then."""

    def __init__(self, entries: StepEntries) -> None:
        super().__init__(entries, "task", "Task")
        if value_at(entries.fields, _PREDICTION) is not None:
            self._add_prediction()
        self.add_text(("task", "text"), "What to do", "Pull machine 1 five times.")
        self.add_caption("It is done when")
        is_one = isinstance(value_at(entries.fields, _UNTIL), str)
        count = len(entries.list_at(_UNTIL))
        self._paths: list[KeyPath] = [_UNTIL] if is_one else [(*_UNTIL, n) for n in range(count)]
        for number, path in enumerate(self._paths, start=1):
            self._add_condition(path, f"Condition {number}")
        self.add_offer("+ Condition", partial(entries.pick_figure, _PICK, self._append))
        self.add_text(("task", "done"), "Afterwards, say", "Optional")
        if value_at(entries.fields, _PREDICTION) is None:
            blank = {_PREDICTION: {"text": "", "choices": ["", "", ""], "answer": ""}}
            add = partial(entries.reshaped.emit, blank, (*_PREDICTION, "text"))
            self.add_offer("+ Prediction", add)

    def show_problem(self, problem: str) -> None:
        """The step's reader does not say which condition it means."""
        unfinished = (p for p in self._paths if not self.entries.text_at(p).strip()[-1:].isdigit())
        if path := next(unfinished, self._paths[0] if self._paths else None):
            self._rows[_UNTIL] = self._rows[path]
        if problem.startswith("task: prediction: answer: "):
            problem = "task: prediction: choices: Tick what the task will show."
        super().show_problem(problem)

    def _add_prediction(self) -> None:
        entries, text, choices = self.entries, (*_PREDICTION, "text"), (*_PREDICTION, "choices")
        self.add(
            row(label("Predict first", "muted"), STRETCH, self.removal(_PREDICTION, "Prediction"))
        )
        self.add(entries.tie(text, GrowingBox("What to predict", "What will happen?")), text)
        ticks = self.ticks_for((*_PREDICTION, "answer"), lambda place: (*choices, place))
        count = len(entries.list_at(choices))
        for place in range(count):
            self.add_choice(ticks, (*choices, place), (*choices, place), f"Outcome {place + 1}")
        if count < CHOICES.most:
            new = (*choices, count)
            self.add_offer("+ Outcome", partial(entries.reshaped.emit, {new: ""}, new))

    def _add_condition(self, path: KeyPath, name: str) -> None:
        entries, parts = self.entries, _PARTS.fullmatch(self.entries.text_at(path))
        assert parts is not None
        signs = list(_COMPARISONS)
        comparison = combo(f"{name}: comparison", _COMPARISONS.values())
        comparison.setCurrentIndex(signs.index(parts[2] or ">="))
        number = entries.widgets[path] = QLineEdit(parts[3], placeholderText="A number")
        number.setAccessibleName(f"{name}: number")
        UndoKeyFilter(number)

        def condition(figure: str = parts[1]) -> str:
            return f"{figure} {signs[comparison.currentIndex()]} {number.text()}"

        def change(figure: str) -> None:
            entries.reshaped.emit({path: condition(figure)}, path)

        words = entries.figure_names.get(parts[1], parts[1])
        pick = Button("Figure…", partial(entries.pick_figure, _PICK, change), "quiet")
        pick.setAccessibleName(f"{name}: pick another figure than {words}")
        removal = [self.removal(path, name)] if len(self._paths) > 1 else []
        self.add(row(label(words, wrap=True), pick, *removal, spacing=4, shares=[1]))
        self.add(row(comparison, number, spacing=4, shares=(1, 1)), path)
        comparison.currentIndexChanged.connect(lambda: entries.typed.emit(path, condition()))
        number.textChanged.connect(lambda: entries.typed.emit(path, condition()))

    def _append(self, figure: str) -> None:
        path, values = (*_UNTIL, len(self._paths)), dict[KeyPath, object]()
        if self._paths == [_UNTIL]:
            values[_UNTIL] = [self.entries.text_at(_UNTIL)]
        self.entries.reshaped.emit(values | {path: f"{figure} >= "}, path)
