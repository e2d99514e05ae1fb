"""Choosing policies and their parameters, built from what each policy declares."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.errors import InputError
from bandit_engine.policies import POLICIES, Policy
from bandit_engine.statistics import Setting
from bandit_gui.commands import popup_menu
from bandit_gui.look import scaled
from bandit_gui.widgets.controls import STRETCH, Button, column, discard, label, literal, row
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, Field, check_all
from bandit_gui.widgets.icons import IconButton

# The rest of the policies wait under "More".
_SHOWN_FIRST = 4


class PolicyPicker(Button):
    picked = Signal(type)

    def __init__(self, text: str, role: str = "") -> None:
        super().__init__(text, self._show_choices, role)

    def _show_choices(self) -> None:
        menu = target = popup_menu(self)
        for position, kind in enumerate(POLICIES.values()):
            if position == _SHOWN_FIRST:
                target = menu.addMenu("More")
            action = target.addAction(literal(kind.title))
            action.setToolTip(kind.summary)
            action.triggered.connect(lambda _=False, kind=kind: self.picked.emit(kind))
            target.setToolTipsVisible(True)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))


class PolicyForm(QWidget):
    """One policy: its kind, and a field for each parameter."""

    edited = Signal()

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.picker = PolicyPicker("")
        self.picker.setMinimumWidth(scaled(130))
        self.picker.picked.connect(lambda kind: self.set_policy(kind()))
        self.fields: dict[str, Field[float | None]] = {}
        self._summary = label(role="muted", wrap=True)
        self.error = label(role="error", wrap=True)
        self.error.hide()
        self.heading = row(self.picker, self._summary)
        self.heading.setStretch(1, 1)
        self._field_row = row(STRETCH)
        self.setLayout(column(self.heading, self._field_row, self.error, spacing=4))
        self.set_policy(policy)

    def set_policy(self, policy: Policy) -> None:
        self._kind = type(policy)
        self.picker.setText(literal(policy.title) + "  ▾")
        self.picker.setAccessibleName(f"Policy: {policy.title}")
        self._summary.setText(policy.summary)
        for field in self.fields.values():
            discard(field)
        self.fields = {}
        previous: QWidget = self.picker
        for name, parameter in policy.parameters().items():
            text = parameter.text(getattr(policy, name))
            field = Field(parameter.symbol, partial(parameter.parse, name=name), text, "optional")
            field.explain(f"{parameter.meaning}; {parameter.range_text}.")
            field.edit.setMaximumWidth(scaled(84))
            field.error.setMinimumWidth(scaled(130))
            field.edited.connect(self.edited)
            self._field_row.insertWidget(len(self.fields), field)
            self.setTabOrder(previous, field.edit)
            self.fields[name], previous = field, field.edit
        self.edited.emit()

    def value(self, setting: Setting | None) -> Policy:
        """With a `setting`, a policy that cannot play such a game is refused too."""
        self.error.hide()
        check_all(field.value for field in self.fields.values())
        try:
            policy = self._kind(**{name: field.value() for name, field in self.fields.items()})
            if setting:
                policy.check(setting)
        except InputError as error:
            self.error.setText(str(error))
            self.error.show()
            raise Complaint from None
        return policy


class PolicyList(QWidget):
    edited = Signal()

    def __init__(self, policies: Sequence[Policy], most: int) -> None:
        super().__init__()
        self._most = most
        self.forms: list[PolicyForm] = []
        self.add = PolicyPicker("+ Add an agent", "quiet")
        self.add.picked.connect(lambda kind: self.append(kind()))
        self.error = label(role="error", wrap=True)
        self._layout = column(row(self.add, STRETCH), self.error, STRETCH, spacing=10)
        self.setLayout(self._layout)
        for policy in policies:
            self.append(policy)

    def append(self, policy: Policy) -> None:
        form = PolicyForm(policy)
        form.heading.addWidget(
            IconButton("close", "Remove this agent", partial(self._remove, form), 26)
        )
        form.edited.connect(self.edited)
        self._layout.insertWidget(len(self.forms), form)
        self.forms.append(form)
        self._changed()

    def value(self, setting: Setting | None) -> tuple[Policy, ...]:
        check_all(partial(form.value, setting) for form in self.forms)
        return tuple(form.value(setting) for form in self.forms)

    def _remove(self, form: PolicyForm) -> None:
        self.forms.remove(form)
        discard(form)
        self._changed()

    def _changed(self) -> None:
        self.add.setEnabled(len(self.forms) < self._most)
        self.edited.emit()


class PolicyDialog(Dialog):
    """Opens on the first policy that is not `present` yet."""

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
        fresh = [kind for kind in kinds if not any(isinstance(each, kind) for each in present)]
        self.form = PolicyForm((fresh or kinds)[0]())
        self.form.setMinimumSize(scaled(480), scaled(130))
        self.set_body(self.form)

    def accept(self) -> None:
        try:
            policy = self.form.value(self._setting)
        except Complaint:
            return
        super().accept()
        self._chosen(policy)
