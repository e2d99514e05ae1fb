"""Choosing the rule to check against, with its parameters."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.checking.rules import USUAL_RULES, checkable
from bandit_engine.policies import Policy
from bandit_gui.forms.policy_form import parameter_field
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.fields import SwitchField, check_all, combo, complaining_in
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import boxed, column, discard, row
from bandit_gui.widgets.reflow import FromTheTop
from bandit_gui.widgets.sliders import SliderField


class RulePicker(QWidget):
    """A list of the rules that can be checked. The parameters are folded away until asked for."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("bare")
        self.kinds = combo("Rule", (rule.label for rule in USUAL_RULES))
        self.kinds.setMinimumContentsLength(10)
        self.kinds.activated.connect(self._pick)
        self.unfold = Button("Parameters", role="chip")
        self.unfold.toggled.connect(self._show_fields)
        self.fields: dict[str, SliderField | SwitchField] = {}
        self._column = column(spacing=3)
        self._parameters = boxed(self._column)
        self._error = label(role="error", wrap=True)
        choice = row(self.kinds, self.unfold, shares=[1])
        caption = label("The rule that it should follow", "muted")
        self.setLayout(FromTheTop(caption, choice, self._parameters, self._error, spacing=3))
        self._rules = list(USUAL_RULES)  # Each as it was left.
        self.set_rule(USUAL_RULES[0])

    def set_rule(self, rule: Policy) -> None:
        index = [each.name for each in self._rules].index(rule.name)
        self.kinds.setCurrentIndex(index)
        self._keep(rule)
        for field in self.fields.values():
            discard(field)
        self.fields = {name: parameter_field(rule, name) for name in rule.parameters_for()}
        for field in self.fields.values():
            field.edited.connect(self.edited)
            self._column.addWidget(field)
        self._error.hide()
        self.unfold.setEnabled(bool(self.fields))
        self._show_fields()

    def show_kind(self, name: str) -> None:
        """Turn to the rule of that name, with the parameters that it was left with."""
        self.set_rule(next(rule for rule in self._rules if rule.name == name))

    def value(self) -> Policy:
        """The rule. It raises Complaint if a parameter is refused."""
        check_all(field.value for field in self.fields.values())
        values = {name: field.value() for name, field in self.fields.items()}
        with complaining_in(self._error):
            rule = checkable(replace(self._rules[self.kinds.currentIndex()], **values))
        self._keep(rule)
        return rule

    def _keep(self, rule: Policy) -> None:
        self._rules[self.kinds.currentIndex()] = rule
        self.kinds.setItemText(self.kinds.currentIndex(), rule.label)

    def _pick(self, index: int) -> None:
        self.set_rule(self._rules[index])
        self.edited.emit()

    def _show_fields(self) -> None:
        self._parameters.setVisible(self.unfold.isChecked() and bool(self.fields))
