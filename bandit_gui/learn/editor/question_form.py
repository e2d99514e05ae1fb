"""The fields of a step's question."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from bandit_engine.files.toml_paths import KeyPath, value_at
from bandit_engine.lessons.step_tables import CHOICES, USUAL_TOLERANCE
from bandit_gui.learn.editor.entries import GrowingBox, StepEntries, number_or_text
from bandit_gui.learn.editor.section import Section
from bandit_gui.widgets.buttons import Button, SegmentedControl
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, row
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.reflow import Wrapping

_ANSWER, _WITHIN = ("question", "answer"), ("question", "within")
_CHOICES, _MISTAKES = ("question", "choices"), ("question", "mistakes")
_WRONG, _TRY_AGAIN = ("question", "wrong"), "Try again."


def add_question(entries: StepEntries) -> None:
    question = {"text": "", "answer": "", "wrong": _TRY_AGAIN}
    entries.reshaped.emit({("question",): question}, ("question", "text"))


class QuestionForm(Section):
    """A question, its answer as a number, a figure or one of some choices, and its feedback."""

    def __init__(self, entries: StepEntries) -> None:
        super().__init__(entries, "question", "Question")
        self.add_text(("question", "text"), "What to ask")
        has_choices = bool(entries.list_at(_CHOICES))
        kinds = SegmentedControl(["A number", "Choices"])
        kinds.select(has_choices)
        kinds.chosen.connect(self._change_kind)
        self.add(Wrapping(label("Answered with", "muted"), kinds, STRETCH, margins=(0, 4, 0, 0)))
        if has_choices:
            self._add_choices()
        else:
            self._add_number()
        self.add_text(("question", "right"), "Why that is right (optional)")
        self.add_text(_WRONG, "After a wrong answer")
        if not has_choices:
            self._add_mistakes()

    def show_problem(self, problem: str) -> None:
        if problem.startswith("question: answer: ") and _ANSWER not in self.entries.widgets:
            problem = "question: choices: Tick the right choice."
        super().show_problem(problem)

    def _add_number(self) -> None:
        self._add_answer(_ANSWER, "Right answer")
        within = self.entries.number_field(_WITHIN, "Tolerance", str(USUAL_TOLERANCE))
        self.add(row(label("Tolerance ±", "muted"), within), _WITHIN)

    def _add_answer(self, path: KeyPath, name: str, *, removable: bool = False) -> None:
        """A number that is typed, or a figure that is picked and then explained."""
        entries = self.entries
        edit, meaning = entries.number_field(path, name), label(role="muted", wrap=True)

        def explain() -> None:
            figure = edit.text().strip("{} ")
            if words := entries.figure_names.get(figure, "") if "{" in edit.text() else "":
                meaning.setText(words)
            meaning.setVisible(bool(words))

        pick = Button(
            "Figure…", partial(entries.pick_figure, name, partial(_put_figure, edit)), "quiet"
        )
        pick.setAccessibleName(f"{name}: pick a figure")
        buttons = [pick] if entries.figure_names else []
        removal = [self.removal(path[:-1], name)] if removable else []
        self.add(row(label(name, "muted"), edit, *buttons, *removal, spacing=6), path)
        self.add(meaning)
        edit.textChanged.connect(explain)
        explain()

    def _add_mistakes(self) -> None:
        count = len(self.entries.list_at(_MISTAKES))
        for place in range(count):
            name, why = f"Mistake {place + 1}", (*_MISTAKES, place, "why_not")
            self._add_answer((*_MISTAKES, place, "answer"), name, removable=True)
            self.add(self.entries.tie(why, GrowingBox(f"{name}: why not", "Why not")), why)
        new = (*_MISTAKES, count)
        values = {new: {"answer": "", "why_not": ""}}
        self.add_offer(
            "+ Likely mistake", partial(self.entries.reshaped.emit, values, (*new, "answer"))
        )

    def _add_choices(self) -> None:
        entries, count = self.entries, len(self.entries.list_at(_CHOICES))
        if "{" in entries.text_at(_ANSWER):
            self._add_answer(_ANSWER, "Right choice")
        ticks = self.ticks_for(_ANSWER, lambda place: (*_CHOICES, place, "text"))
        for place in range(count):
            name, why = f"Choice {place + 1}", (*_CHOICES, place, "why_not")
            tick = self.add_choice(ticks, (*_CHOICES, place), (*_CHOICES, place, "text"), name)
            if not tick.isChecked() or entries.text_at(why):
                box = entries.tie(why, GrowingBox(f"{name}: why not", "Why not (optional)"))
                self.add(row(box, margins=(tick.sizeHint().width() + 4, 0, scaled(24) + 4, 4)), why)
        if count < CHOICES.most:
            new = (*_CHOICES, count)
            add = partial(entries.reshaped.emit, {new: {"text": ""}}, (*new, "text"))
            self.add_offer("+ Choice", add)

    def _remove(self, path: KeyPath) -> None:
        values = self._without(path)
        beats = self.entries.list_at(("beats",)) if path == ("question",) else []
        for number, beat in reversed(list(enumerate(beats))):
            if isinstance(beat, dict) and "answer" in beat:  # There is none to show any more.
                values[("beats", number, "answer") if len(beat) > 1 else ("beats", number)] = None
        self.entries.reshaped.emit(values, None)

    def _change_kind(self, to_choices: int) -> None:
        """Likely mistakes become wrong choices, and the other way round."""
        entries, values = self.entries, dict[KeyPath, object]()
        text, choices = entries.text_at, range(len(entries.list_at(_CHOICES)))
        if to_choices and not choices:
            wrong = [
                {
                    "text": text((*_MISTAKES, n, "answer")),
                    "why_not": text((*_MISTAKES, n, "why_not")),
                }
                for n in range(len(entries.list_at(_MISTAKES)))
            ]
            listed = [{"text": text(_ANSWER)}, *(wrong or [{"text": ""}])]
            values = {_MISTAKES: None, _CHOICES: listed, _ANSWER: 1}
            entries.reshaped.emit(values, (*_CHOICES, 0, "text"))
        elif choices and not to_choices:
            values = {_CHOICES: None, _WRONG: text(_WRONG) or _TRY_AGAIN, _ANSWER: ""}
            mistakes = []
            for n in choices:
                answer = number_or_text(text((*_CHOICES, n, "text")))
                if text(_ANSWER) == str(n + 1):
                    values[_ANSWER] = answer
                elif why := value_at(entries.fields, (*_CHOICES, n, "why_not")):
                    mistakes.append({"answer": answer, "why_not": why})
            entries.reshaped.emit(values | {_MISTAKES: mistakes or None}, _ANSWER)


def _put_figure(edit: QLineEdit, name: str) -> None:
    edit.setText(f"{{{name}}}")
    edit.setFocus()
