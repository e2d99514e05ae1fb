"""The form that asks what a policy's file leaves open: its class, its methods and its values."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.own.answers import PolicyQuestion
from bandit_engine.own.mistakes import CodeMistake
from bandit_engine.own.questions import questions_about
from bandit_engine.own.values import parse_value
from bandit_engine.policies.own import OwnPolicy, value_text
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, Field, check_all, combo
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, column, discard

_NO_ANSWER = object()


class PolicyQuestions(Dialog):
    """Calls `then` with the policy as answered. An empty field leaves the file's own value."""

    def __init__(
        self, parent: QWidget, policy: OwnPolicy, then: Callable[[OwnPolicy], object], verb: str
    ) -> None:
        super().__init__(parent, f"How should {policy.file_name} play?", verb)
        self._file, self._then = replace(policy, class_name="", values=()), then
        self._choices = {"class": policy.class_name}
        self._texts = {key: value_text(value) for key, value in policy.values}
        self._choices |= self._texts
        self.lists: dict[str, QComboBox] = {}
        self.fields: dict[str, Field[object]] = {}
        self._rows: dict[str, QWidget] = {}
        self._column = column(spacing=12)
        self._nothing = label("There is nothing to choose: it plays as it is.", "body", wrap=True)
        self.set_body(boxed(self._column), self._nothing, STRETCH)
        self._lay_out()
        self.fit(420, 0)
        self._focus_on_gap()

    def accept(self) -> None:
        with suppress(Complaint):
            check_all(field.value for field in self.fields.values())
            if all(box.currentIndex() >= 0 for box in self.lists.values()):
                typed = {key: field.value() for key, field in self.fields.items()}
                values = {key: value for key, value in typed.items() if value is not _NO_ANSWER}
                super().accept()
                self._then(self._as_chosen()[0].with_values(values))
                return
        self._focus_on_gap()

    def _as_chosen(self) -> tuple[OwnPolicy, list[PolicyQuestion]]:
        """The policy with the lists' answers, and its questions up to the first open choice."""
        policy, asked = self._file, []
        if len(policy.classes) > 1:
            asked.append(PolicyQuestion("class", "Which class plays?", policy.classes))
            if self._choices["class"] not in policy.classes:
                return policy, asked
            policy = policy.with_class(self._choices["class"])
        while question := next(
            (q for q in questions_about(policy) if q.options and q not in asked), None
        ):
            asked.append(question)
            if (answer := self._choices.get(question.key)) in question.options:
                if answer != str(question.default):
                    policy = policy.with_values(
                        {question.key: parse_value(str(answer), question.key)}
                    )
            elif question.is_required:
                return policy, asked
        values = [question for question in questions_about(policy) if not question.options]
        return policy, asked + sorted(values, key=lambda question: not question.is_required)

    def _lay_out(self, after: str | None = None) -> None:
        """Make the rows anew, from the one below `after` on."""
        self._texts |= {key: field.edit.text() for key, field in self.fields.items()}
        keys = list(self._rows)
        for key in keys[keys.index(after) + 1 if after else 0 :]:
            discard(self._rows.pop(key))
            self.lists.pop(key, None)
            self.fields.pop(key, None)
        for question in self._as_chosen()[1][len(self._rows) :]:
            row = self._list(question) if question.options else self._field(question)
            self._rows[question.key] = row
            self._column.addWidget(row)
            row.show()
        self._nothing.setVisible(not self._rows)
        self.confirm.setEnabled(all(box.currentIndex() >= 0 for box in self.lists.values()))

    def _list(self, question: PolicyQuestion) -> QWidget:
        box = self.lists[question.key] = combo(question.wording, question.options)
        box.setPlaceholderText("Choose…")
        box.setCurrentIndex(box.findText(self._choices.get(question.key, str(question.default))))
        box.currentTextChanged.connect(partial(self._choose, question.key))
        return boxed(column(label(question.wording, "muted"), box, spacing=3))

    def _field(self, question: PolicyQuestion) -> QWidget:
        offered = dict(self._file.offered)
        if not question.is_required:
            hint = f"{value_text(question.default)}, as in the file"
        else:
            hint = value_text(offered[question.key]) if question.key in offered else ""

        def read(text: str) -> object:
            if hint and not text.strip():
                return _NO_ANSWER
            value = parse_value(text, question.key)
            try:
                question.check(value)
            except CodeMistake as mistake:
                raise InputError(f"{mistake}.") from None
            return value

        text = self._texts.get(question.key, "")
        field = self.fields[question.key] = Field(question.key, read, text, hint)
        return field

    def _choose(self, key: str, answer: str) -> None:
        self._choices[key] = answer
        self._lay_out(after=key)

    def _focus_on_gap(self) -> None:
        gaps: list[QWidget] = [box for box in self.lists.values() if box.currentIndex() < 0]
        gaps += [field for field in self.fields.values() if field.error.text()]
        if places := [*gaps, *self.fields.values(), *self.lists.values()]:
            places[0].setFocus()
