"""The machines of an experiment: fixed means to drag, or a distribution to redraw them from."""

from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base import limits
from bandit_engine.base.parsing import parse_number
from bandit_engine.base.wording import exact
from bandit_engine.policies.parameters import Slider
from bandit_engine.world.machines import Machines, means_from
from bandit_engine.world.payouts import PAYOUTS, Payout
from bandit_engine.world.redrawn import Normal, RedrawnMachines, Uniform
from bandit_engine.world.world import World
from bandit_gui.widgets.controls import boxed, column, discard, row
from bandit_gui.widgets.fields import Complaint, Field, check_all, combo, whole_number_field
from bandit_gui.widgets.sliders import SliderField

_KINDS = ("Fixed means", "Redrawn: uniform", "Redrawn: normal")
_PRIORS: tuple[type[Uniform | Normal], ...] = (Uniform, Normal)
_PRIOR_FIELDS = {Uniform: ("From", "To"), Normal: ("Mean", "SD")}
_MOST_SLIDERS = 10


class MachinesForm(QWidget):
    edited = Signal()

    def __init__(self, machines: World) -> None:
        super().__init__()
        self._original = machines  # Names, σ and κ come from a file and have no fields.
        self.payout = combo("Payouts", [kind.title for kind in PAYOUTS.values()])
        self.payout.setCurrentIndex(list(PAYOUTS).index(machines.payout.name))
        self.kind = combo("Means are", _KINDS)
        fixed = machines.means if isinstance(machines, Machines) else (0.9, 0.8, 0.7)
        self.means = Field("Means", self._read_means, " ".join(map(exact, fixed)))
        self.sliders: list[SliderField] = []
        self._slider_payout = machines.payout
        self._fixed = column(self.means, spacing=4)
        self.count = whole_number_field("Machines", limits.SIMULATION_MACHINES, len(machines))
        self.first = Field("From", self._read_number, "0")
        self.second = Field("To", self._read_redrawn, "1")
        self._prior_fields: list[Field[Any]] = [self.first, self.second]
        if isinstance(machines, RedrawnMachines):
            self.kind.setCurrentIndex(1 + _PRIORS.index(type(machines.prior)))
            for field, value in zip(self._prior_fields, vars(machines.prior).values(), strict=True):
                field.edit.setText(exact(value))
        self._boxes = boxed(self._fixed), boxed(row(self.count, self.first, self.second))
        self.setLayout(column(row(self.payout, self.kind), *self._boxes))
        self._show_fields()
        for choice in (self.payout, self.kind):
            choice.currentIndexChanged.connect(self._change)
        for part in (self.means, self.count, self.first, self.second):
            part.edited.connect(self._change)

    def value(self) -> World:
        if self.kind.currentIndex() == 0:
            check_all(slider.value for slider in self.sliders)
            return self.means.value()
        check_all([self.count.value, self.first.value])
        return self.second.value()

    def _change(self) -> None:
        self._show_fields()
        self.edited.emit()

    def _show_fields(self) -> None:
        redrawn = self.kind.currentIndex() > 0
        self._boxes[0].setVisible(not redrawn)
        self._boxes[1].setVisible(redrawn)
        if redrawn:
            for field, title in zip(self._prior_fields, _PRIOR_FIELDS[self._prior()], strict=True):
                field.caption.setText(title)
                field.edit.setAccessibleName(title)
        with suppress(Complaint):
            self._show_sliders(self.means.value().means[:_MOST_SLIDERS])

    def _show_sliders(self, means: tuple[float, ...]) -> None:
        kept = len(means) if self._payout() == self._slider_payout else 0
        self._slider_payout = self._payout()
        while len(self.sliders) > kept:
            discard(self.sliders.pop())
        span = Slider(*self._payout().usual_means)
        for index in range(len(self.sliders), len(means)):
            slider = SliderField(f"μ{index + 1}", self._read_mean, "0", span)
            slider.edited.connect(partial(self._drag, index))
            self._fixed.addWidget(slider)
            self.sliders.append(slider)
        for slider, mean in zip(self.sliders, means, strict=True):
            slider.set_text(exact(mean))

    def _drag(self, index: int) -> None:
        with suppress(Complaint):
            means = list(self.means.value().means)
            means[index] = self.sliders[index].value() or 0
            self.means.edit.setText(" ".join(map(exact, means)))
        self.edited.emit()

    def _payout(self) -> Payout:
        kind, old = list(PAYOUTS.values())[self.payout.currentIndex()], self._original.payout
        return old if isinstance(old, kind) else kind()

    def _prior(self) -> type[Uniform | Normal]:
        return _PRIORS[self.kind.currentIndex() - 1]

    def _read_number(self, text: str) -> float:
        return parse_number(text, self._payout().largest_mean)

    def _read_mean(self, text: str) -> float:
        return Machines([self._read_number(text)], self._payout()).means[0]

    def _read_means(self, text: str) -> Machines:
        old, means = self._original, means_from(text, self._payout())
        limits.SIMULATION_MACHINES.check(len(means))
        names = old.names if isinstance(old, Machines) and len(old) == len(means) else ()
        return Machines(means, self._payout(), names)

    def _read_redrawn(self, text: str) -> RedrawnMachines:
        prior = self._prior()(self.first.value(), self._read_number(text))
        return RedrawnMachines(self.count.value(), prior, self._payout())
