"""The policy that an exercise asks about, with whatever else it must be told."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_number, parse_numbers
from bandit_engine.exercises.exercise import (
    EXTRAS,
    HORIZON,
    Exercise,
    Extra,
    c_from_alpha,
    ucb_from_c,
)
from bandit_engine.exercises.table import ExerciseTable
from bandit_engine.knowledge.payout_models import (
    PayoutModel,
)
from bandit_engine.policies import Policy
from bandit_gui.forms.policy_form import PolicyForm
from bandit_gui.widgets.fields import Complaint, Field, SwitchField, whole_number_field
from bandit_gui.widgets.layouts import column
from bandit_gui.widgets.sliders import SliderField

_LARGEST_DRAW = 1e12


class RuleForm(QWidget):
    """The fields for an exercise's policy and, where it needs one, its c, horizon or draws."""

    edited = Signal()

    def __init__(self, policy: Policy, horizon: int, payouts: Callable[[], PayoutModel]) -> None:
        super().__init__()
        self._payouts = payouts
        self.policy = PolicyForm(policy, brief=True)
        self.as_c = SwitchField("Write the bonus as c √(ln t / n)", on=False)
        self.c = Field("c", self._read_c)
        self.horizon = whole_number_field("Horizon", HORIZON, horizon)
        self.draws = Field("Draws, one for each machine", _read_draws, hint="None: show chances")
        parts = (self.policy, self.c, self.as_c, self.horizon, self.draws)
        self.setLayout(column(*parts))
        self.as_c.edited.connect(self._convert)
        for part in parts:
            part.edited.connect(self._show_fields)
            part.edited.connect(self.edited)
        self._show_fields()

    def value(self, table: ExerciseTable) -> Exercise:
        self.policy.follow(table.payouts)
        if not self.c.isHidden():
            c = self.c.value()
            return Exercise(table, ucb_from_c(c, table.payouts.sigma), c=c)
        return Exercise(
            table,
            self.policy.value(None),
            horizon=None if self.horizon.isHidden() else self.horizon.value(),
            draws=() if self.draws.isHidden() else self.draws.value(),
        )

    def _show_fields(self) -> None:
        extra = EXTRAS.get(self.policy.policy.name)
        self.as_c.setVisible(extra is Extra.C)
        self.c.setVisible(extra is Extra.C and self.as_c.value())
        if extra is Extra.C:
            self.policy.fields["alpha"].setVisible(not self.as_c.value())
        self.horizon.setVisible(extra is Extra.HORIZON)
        self.draws.setVisible(extra is Extra.DRAWS)

    def _convert(self) -> None:
        """Convert UCB's constant between α and c, to four digits."""
        alpha = self.policy.fields["alpha"]
        assert isinstance(alpha, SliderField)
        with suppress(Complaint):
            sigma = self._payouts().sigma
            if self.as_c.value():
                self.c.edit.setText(f"{c_from_alpha(alpha.value() or 0, sigma):.4g}")
            elif self.c.edit.isModified():
                alpha.set_text(f"{ucb_from_c(self.c.value(), sigma).alpha:.4g}")

    def _read_c(self, text: str) -> float:
        c = parse_number(text, 1000)
        ucb_from_c(c, self._payouts().sigma)
        return c


def _read_draws(text: str) -> tuple[float, ...]:
    draws = tuple(parse_numbers(text))
    if any(abs(draw) > _LARGEST_DRAW for draw in draws):
        raise InputError(f"A draw must be within ±{_LARGEST_DRAW:,.0f}.")
    return draws
