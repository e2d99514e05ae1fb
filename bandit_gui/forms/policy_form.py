"""Choosing policies and their parameters, built from what each policy declares."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QMenu, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.payout_models import PayoutModel
from bandit_engine.policies import POLICIES, Policy
from bandit_engine.policies.parameters import ParameterKind
from bandit_gui.services.own_policies import OwnPolicies, is_waiting, path_of
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import elided
from bandit_gui.widgets.commands import popup_menu
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, SwitchField, check_all, complaining_in
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.labels import label, literal, tooltip
from bandit_gui.widgets.layouts import STRETCH, discard, main_window_of, row
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.reflow import FromTheTop
from bandit_gui.widgets.sliders import SliderField

# The rest of the policies wait under "More".
_SHOWN_FIRST = 4


class PolicyPicker(Button):
    """A button with a menu of the built-in policies and the user's own."""

    picked = Signal(object)  # A policy, with its default parameters.

    def __init__(self, text: str, role: str = "") -> None:
        super().__init__(text, self._show_choices, role)

    def _show_choices(self) -> None:
        menu = popup_menu(self)
        kinds = list(POLICIES.values())
        self._list(menu, kinds[:_SHOWN_FIRST])
        more = menu.addMenu("More")
        for topic in dict.fromkeys(kind.topic for kind in kinds):
            listed = [kind for kind in kinds[_SHOWN_FIRST:] if kind.topic == topic]
            self._list(more.addMenu(topic) if topic else more, listed)
        own_policies = main_window_of(self).findChild(OwnPolicies)
        for path, own in own_policies.policies.items() if own_policies else ():
            action = menu.addAction(literal(own.label))
            action.setToolTip(tooltip(str(path)))
            action.triggered.connect(lambda _=False, path=path: self.pick_own(path))
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _list(self, menu: QMenu, kinds: list[type[Policy]]) -> None:
        menu.setToolTipsVisible(True)
        for kind in kinds:
            action = menu.addAction(literal(kind.title))
            action.setToolTip(kind.summary)
            action.triggered.connect(lambda _=False, kind=kind: self.picked.emit(kind()))

    def pick_own(self, path: Path) -> None:
        own_policies = main_window_of(self).findChild(OwnPolicies)
        if own_policies:
            own_policies.run(path, then=self.picked.emit)


class PolicyForm(QWidget):
    """One policy: its kind, and a field for each parameter. A `brief` one has no summary."""

    edited = Signal()

    def __init__(
        self, policy: Policy, parent: QWidget | None = None, *, brief: bool = False
    ) -> None:
        super().__init__(parent)
        self.picker = PolicyPicker("")
        self.picker.setObjectName("picker")
        self.picker.picked.connect(self.set_policy)
        self.fields: dict[str, SliderField | SwitchField] = {}
        self._brief = brief
        self._payouts: PayoutModel | None = None
        self._summary = label(role="muted", wrap=True)
        self.error = label(role="error", wrap=True)
        self.error.hide()
        self.run = Button("Run", self._run, "primary", tip="Read this file and run its code")
        self.heading = row(self.picker, self.run, self._summary)
        self.heading.setStretch(2, 1)
        self._layout = FromTheTop(self.heading, self.error, spacing=3)
        self.setLayout(self._layout)
        self.set_policy(policy)

    def set_policy(self, policy: Policy) -> None:
        self.policy = policy
        self.run.setVisible(is_waiting(policy) and path_of(policy) is not None)
        self.picker.setText(literal(elided(policy.title, 190, 13, bold=True)) + "  ▾")
        self.picker.setAccessibleName(f"Policy: {policy.title}")
        self.picker.setToolTip(tooltip(str(path_of(policy) or policy.summary)))
        self._summary.setText("" if self._brief else policy.summary)
        for field in self.fields.values():
            discard(field)
        self.fields = {name: parameter_field(policy, name) for name in policy.parameters()}
        for place, field in enumerate(self.fields.values(), start=1):
            field.edited.connect(self.edited)
            self._layout.insertWidget(place, field)
        self._show_fields(policy)
        self.edited.emit()

    def value(self, setting: Setting | None) -> Policy:
        """The policy in the form. With a `setting`, one that cannot play in it is refused."""
        check_all(field.value for field in self.fields.values())
        with complaining_in(self.error):
            policy = self._typed()
            if setting:
                self.follow(setting.payout_model)
                policy.check(setting)
        return policy

    def follow(self, payouts: PayoutModel) -> None:
        """Show the fields of the prior that such payouts use."""
        if payouts != self._payouts:
            with suppress(Complaint, InputError):  # A field that is typed wrong stays in view.
                typed, self._payouts = self._typed(), payouts
                self._show_fields(typed)

    def _typed(self) -> Policy:
        return replace(self.policy, **{name: field.value() for name, field in self.fields.items()})

    def _show_fields(self, policy: Policy) -> None:
        wanted = policy.parameters_for(self._payouts)
        for name, field in self.fields.items():
            field.setVisible(name in wanted)

    def _run(self) -> None:
        if path := path_of(self.policy):
            self.picker.setFocus()  # The button is about to go.
            self.picker.pick_own(path)


def parameter_field(policy: Policy, name: str) -> SliderField | SwitchField:
    parameter = policy.parameters()[name]
    if parameter.slider:
        return slider_for(policy, name)
    switch = SwitchField(parameter.symbol, getattr(policy, name))
    switch.setToolTip(tooltip(parameter.meaning))
    return switch


def slider_for(policy: Policy, name: str) -> SliderField:
    parameter = policy.parameters()[name]
    assert parameter.slider is not None
    read, text = partial(parameter.parse, name=name), parameter.text(getattr(policy, name))
    whole = parameter.kind is ParameterKind.WHOLE
    field = SliderField(parameter.symbol, read, text, parameter.slider, whole=whole)
    field.explain(f"{parameter.meaning}; {parameter.range_text}.")
    field.edit.setPlaceholderText(parameter.left_out if parameter.optional else "")
    return field


class PolicyList(QWidget):
    """A form for each of several policies, with buttons to add and remove them."""

    edited = Signal()

    def __init__(
        self,
        policies: Sequence[Policy],
        limit: Limit,
        noun: str,
        parent: QWidget | None = None,
        *,
        brief: bool = False,
    ) -> None:
        """`noun` names a policy on the buttons, with its article, such as "a policy"."""
        super().__init__(parent)
        self.limit, self._noun, self._brief = limit, noun, brief
        self.forms: list[PolicyForm] = []
        self.add = PolicyPicker(f"+ Add {noun}", "quiet")
        self.add.picked.connect(self.append)
        self.error = label(role="error", wrap=True)
        self.error.hide()
        self._layout = FromTheTop(row(self.add, STRETCH), self.error, spacing=10)
        self.setLayout(self._layout)
        for policy in policies:
            self.append(policy)

    def append(self, policy: Policy) -> None:
        form = PolicyForm(policy, self, brief=self._brief)
        name = f"Remove this {self._noun.split()[-1]}"
        form.heading.addWidget(IconButton("close", name, partial(self._remove, form), 26))
        form.edited.connect(self.edited)
        self._layout.insertWidget(len(self.forms), form)
        self.forms.append(form)
        self._changed()

    def set_policies(self, policies: Sequence[Policy]) -> None:
        with QSignalBlocker(self):
            for form in list(self.forms):
                self._remove(form)
            for policy in policies:
                self.append(policy)
        self.edited.emit()

    def value(self, setting: Setting | None) -> tuple[Policy, ...]:
        with complaining_in(self.error):
            self.limit.check(len(self.forms))
        check_all(partial(form.value, setting) for form in self.forms)
        return tuple(form.value(setting) for form in self.forms)

    def _remove(self, form: PolicyForm) -> None:
        self.forms.remove(form)
        discard(form)
        self._changed()

    def _changed(self) -> None:
        self.add.setEnabled(len(self.forms) < self.limit.most)
        self.edited.emit()


class PolicyDialog(Dialog):
    """Asks for an agent to add. It opens on the first policy that is not `present` yet."""

    def __init__(
        self,
        parent: QWidget,
        setting: Setting,
        present: Sequence[Policy],
        chosen: Callable[[Policy], object],
    ) -> None:
        super().__init__(parent, "Add an agent", "Add")
        self._setting, self._chosen = setting, chosen
        kinds = list(POLICIES.values())[:_SHOWN_FIRST]
        if setting.kind_names:
            kinds = [kind for kind in POLICIES.values() if kind.sees_visitor] + kinds
        fresh = [kind for kind in kinds if not any(isinstance(each, kind) for each in present)]
        self.form = PolicyForm((fresh or kinds)[0]())
        self.form.follow(setting.payout_model)
        self.form.setMinimumSize(scaled(480), scaled(100))
        self.set_body(self.form)

    def accept(self) -> None:
        try:
            policy = self.form.value(self._setting)
        except Complaint:
            return
        super().accept()
        self._chosen(policy)
