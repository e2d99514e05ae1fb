"""What to sweep, and through which values."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_numbers
from bandit_engine.base.wording import exact
from bandit_engine.lab.experiment_files import without_presentation
from bandit_engine.lab.experiments import Experiment
from bandit_engine.lab.measures import Measure
from bandit_engine.lab.sweeps import (
    BATCH,
    DRIFT,
    GAP,
    ROUNDS,
    SETTINGS,
    WHOLE_SETTINGS,
    Axis,
    Sweep,
    budget_sweep,
    varied_world,
)
from bandit_engine.policies.parameters import Parameter, ParameterKind
from bandit_engine.world.keys import whole_number_from
from bandit_engine.world.world import World
from bandit_gui.widgets.fields import Field, combo
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, column, row

_NONE, _OWN = "", "each policy's own"  # No parameter can have such a name.
_SUGGESTED_VALUES = 9
_WORLD_CHOICES = {
    GAP: "Δ, the others' gap below machine 1",
    BATCH: "Rounds between reports (batch)",
    DRIFT: "Drift of the means",
}
_DRIFTS = (0, 0.001, 0.002, 0.005, 0.01, 0.02)


class SweepForm(QWidget):
    """The fields of a sweep: the parameter, its values and the measure to plot."""

    edited = Signal()

    def __init__(self, experiment: Experiment, parent: QWidget) -> None:
        super().__init__(parent)
        self._experiment = experiment  # As the rest of the form has it, to check a sweep against.
        self._swept = without_presentation(experiment)  # It may have a thousand jobs to check.
        sweep = experiment.sweep
        # An axis for each policy comes from a file, and lasts while those policies do.
        self._own_axes = sweep.axes if sweep and len(sweep.axes) > 1 else ()
        self.parameter = combo("Sweep", [])
        self.measure = combo("Measure", [measure.label for measure in Measure])
        self.logarithmic = QCheckBox("Log axis")
        self.values = Field("Values", self._read_values)
        self._offer(_OWN if self._own_axes else sweep.axes[0].parameter if sweep else _NONE)
        if sweep:
            self.values.edit.setText(_text(sweep.axes[0].values))
            self.measure.setCurrentIndex(list(Measure).index(sweep.measure))
            self.logarithmic.setChecked(sweep.logarithmic)
        heading = row(label("Sweep", "heading"), STRETCH, self.logarithmic)
        self.setLayout(column(heading, self.parameter, self.values, self.measure))
        self.parameter.currentIndexChanged.connect(self._suggest)
        self.measure.currentIndexChanged.connect(self.edited)
        self.logarithmic.clicked.connect(self.edited)
        self.values.edited.connect(self.edited)

    def added_to(self, experiment: Experiment) -> Experiment:
        """`experiment` with this form's sweep."""
        self._experiment = experiment
        self._offer(self.parameter.currentData())
        if self.parameter.currentData() == _NONE:
            self.values.complain("")
            return experiment
        return self.values.value()

    def choose_budgets(self, machines: int, rounds: int) -> None:
        """Fill in the sweep of the chance of a wrong name, quietly."""
        sweep = budget_sweep(machines, rounds)
        with QSignalBlocker(self):
            self.parameter.setCurrentIndex(self.parameter.findData(ROUNDS))
            self.values.edit.setText(_text(sweep.axes[0].values))
            self.measure.setCurrentIndex(list(Measure).index(sweep.measure))
            self.logarithmic.setChecked(sweep.logarithmic)

    def choose_something(self) -> None:
        """Select a parameter, α if possible, unless one is selected."""
        world, nothing = self._experiment.machines, self.parameter.currentData() == _NONE
        if nothing and world.names_the_best:
            self.choose_budgets(len(world), self._experiment.rounds)
        elif nothing and self.parameter.count() > 1:
            self.parameter.setCurrentIndex(max(1, self.parameter.findData("alpha")))

    def _parameters(self) -> dict[str, Parameter]:
        return {
            name: parameter
            for policy in self._experiment.policies
            for name, parameter in policy.parameters_for(
                self._experiment.machines.payout.model
            ).items()
            if parameter.slider
        }

    def _offer(self, chosen: str) -> None:
        policies, choices = self._experiment.policies, {_NONE: "Nothing"}
        if len(policies) == len(self._own_axes) and all(
            axis.parameter in (*SETTINGS, *policy.parameters())
            for axis, policy in zip(self._own_axes, policies, strict=True)
        ):
            choices[_OWN] = "Each policy's own parameter"
        for name, parameter in self._parameters().items():
            choices[name] = name if name == parameter.symbol else f"{parameter.symbol} ({name})"
        for name, title in _WORLD_CHOICES.items():
            if _can_vary(self._experiment.machines, name):
                choices[name] = title
        choices[ROUNDS] = "The horizon (rounds)"
        for index, measure in enumerate(Measure):
            self.measure.setItemText(index, measure.title_in(self._experiment.machines))
        box = self.parameter
        if [box.itemData(index) for index in range(box.count())] != list(choices):
            with QSignalBlocker(box):
                box.clear()
                for key, title in choices.items():
                    box.addItem(title, key)
                box.setCurrentIndex(max(0, box.findData(chosen)))
        self.values.edit.setEnabled(box.currentData() not in (_NONE, _OWN))

    def _suggest(self) -> None:
        name, machines = self.parameter.currentData(), self._experiment.machines
        if name == GAP:
            widest = 0.5 if machines.payout.bounded else 1
            if means := machines.fixed_means:
                widest = min(widest, means[0] - machines.payout.mean_range[0])
            self.values.edit.setText(_text(np.linspace(0, widest, 11).round(4).tolist()))
            self.logarithmic.setChecked(False)
        elif name == DRIFT:
            self.values.edit.setText(_text(_DRIFTS))
            self.logarithmic.setChecked(False)
        elif name in WHOLE_SETTINGS:
            last = max(self._experiment.rounds, 2)
            first, most = (1, max(last // 4, 2)) if name == BATCH else (max(last // 100, 1), last)
            steps = [digit * 10**power for power in range(7) for digit in (1, 2, 5)]
            self.values.edit.setText(_text([*(n for n in steps if first <= n < most), most]))
            self.logarithmic.setChecked(True)
        elif (parameter := self._parameters().get(name)) and (span := parameter.slider):
            spaced = np.geomspace if span.logarithmic else np.linspace
            values = [float(f"{v:.2g}") for v in spaced(span.low, span.high, _SUGGESTED_VALUES)]
            whole = parameter.kind is ParameterKind.WHOLE
            self.values.edit.setText(_text([round(v) if whole else v for v in values]))
            self.logarithmic.setChecked(span.logarithmic)
        self.edited.emit()

    def _read_values(self, text: str) -> Experiment:
        name = self.parameter.currentData()
        axes = self._own_axes if name == _OWN else (Axis(name, _numbers(name, text)),)
        measure = list(Measure)[self.measure.currentIndex()]
        sweep = Sweep(axes, measure, self.logarithmic.isChecked())
        if (sweep, _rest_of(self._experiment)) != (self._swept.sweep, _rest_of(self._swept)):
            self._swept = replace(self._experiment, sweep=sweep)
        return self._swept


def _rest_of(experiment: Experiment) -> list[object]:
    return [getattr(experiment, it.name) for it in fields(experiment) if it.name != "sweep"]


def _numbers(parameter: str, text: str) -> tuple[float, ...]:
    if parameter not in WHOLE_SETTINGS:
        return tuple(parse_numbers(text))
    # A comma before exactly three digits groups thousands, as in the Rounds field.
    return tuple(whole_number_from(word) for word in re.split(r"[\s;]|,(?!\d{3}\b)", text) if word)


def _can_vary(world: World, setting: str) -> bool:
    try:
        varied_world(world, setting, 1 if setting == BATCH else 0)
    except InputError:
        return False
    return True


def _text(values: Sequence[float]) -> str:
    return " ".join(map(exact, values))
