"""The form that describes an experiment."""

from contextlib import suppress
from typing import cast

import msgspec
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base import limits
from bandit_engine.lab.experiment_files import without_presentation
from bandit_engine.lab.experiments import Experiment
from bandit_engine.world.machines import MEANS, NAMES
from bandit_engine.world.schema import key_sets
from bandit_gui.forms.key_fields import EDITORS, KeyField, MeansWithSliders
from bandit_gui.forms.policy_form import PolicyForm, PolicyList
from bandit_gui.forms.usual_policies import UsualPolicies
from bandit_gui.forms.world_form import WorldForm, setting_for
from bandit_gui.lab.form_entries import FormEntries, PolicyEntries, SweepEntries
from bandit_gui.lab.sweep_form import SweepForm
from bandit_gui.services.own_policies import path_of
from bandit_gui.widgets.fields import Complaint, SwitchField, check_all, whole_number_field
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, column, row


class ExperimentForm(QWidget):
    """The Lab's form: policies, world, rounds, runs, seed and sweep."""

    edited = Signal()
    goal_changed = Signal(bool)  # Whether it is now to name the best. It comes before `edited`.

    def __init__(
        self,
        experiment: Experiment,
        entries: FormEntries | None = None,
        parent: QWidget | None = None,
    ) -> None:
        """Show `experiment`, overwritten by the typed `entries` if there are any."""
        # It and its parts begin with their parents. To get one later would restyle every field.
        super().__init__(parent)
        self.setObjectName("bare")
        self._opened = experiment
        self.machines = WorldForm(
            lambda world: limits.SIMULATION_MACHINES.check(len(world)),
            offers=lambda key: key != NAMES,
            editors={**EDITORS, MEANS.name: MeansWithSliders},
            brief=True,
            parent=self,
        )
        # A switch to redrawn machines keeps their number.
        self.machines.fields["redraw.count"].fill(len(experiment.machines))
        self.machines.fill(experiment.machines.describe())
        policies = experiment.policies
        if entries:
            policies = tuple(each.policy(policies) for each in entries.policies)
        self.policies = PolicyList(
            policies, limits.EXPERIMENT_POLICIES, "a policy", self, brief=True
        )
        self.rounds = whole_number_field("Rounds", limits.SIMULATION_ROUNDS, experiment.rounds)
        self.runs = whole_number_field("Runs", limits.SIMULATION_RUNS, experiment.runs)
        self.seed = whole_number_field("Seed", limits.SEED, experiment.seed)
        self.sweep = SweepForm(experiment, self)
        self.setLayout(
            column(
                self.sweep,
                label("Policies", "heading"),
                self.policies,
                label("Machines", "heading"),
                self.machines,
                row(self.rounds, self.runs, self.seed),
                STRETCH,
                margins=(0, 0, 6, 0),
            )
        )
        for form in self.policies.forms:
            form.follow(experiment.machines.payout.model)
        if entries:
            self._enter(entries)
        self._usual_policies = UsualPolicies(self.policies, experiment.machines)
        self._names_the_best = experiment.machines.names_the_best
        self.machines.edited.connect(self._suggest_policies)
        for part in (self.machines, self.policies, self.rounds, self.runs, self.seed, self.sweep):
            part.edited.connect(self.edited)

    def value(self) -> Experiment:
        """The experiment in the form. An edit drops its description, which may be untrue then."""
        numbers = (self.rounds.value, self.runs.value, self.seed.value)
        check_all([self.machines.value, *numbers, lambda: self.policies.value(None)])
        machines, (rounds, runs, seed) = self.machines.value(), (read() for read in numbers)
        plain = Experiment(
            machines, self.policies.value(setting_for(machines, self.rounds)), rounds, runs, seed
        )
        try:
            made = self.sweep.added_to(plain)
        except Complaint:
            if not self.sweep.isHidden():
                raise
            made = plain  # A sweep that is out of sight does not hold the other views up.
        return self._opened if made == without_presentation(self._opened) else made

    def entries(self) -> FormEntries:
        machines, sweep = self.machines, self.sweep
        # The means have no entry while the text beside one of their sliders is wrong.
        keys = {
            name: KeyField.entry(field) if field is self._means else field.entry()
            for name, field in machines.fields.items()
        }
        return FormEntries(
            list(map(_entries_of, self.policies.forms)),
            machines.chosen.title,
            machines.payout.value().name,
            msgspec.to_builtins(keys),
            [slider.edit.text() for slider in self._means.sliders],
            (self.rounds.edit.text(), self.runs.edit.text(), self.seed.edit.text()),
            SweepEntries(
                sweep.parameter.currentData(),
                sweep.values.edit.text(),
                sweep.measure.currentIndex(),
                sweep.logarithmic.isChecked(),
            ),
        )

    @property
    def _means(self) -> MeansWithSliders:
        return cast(MeansWithSliders, self.machines.fields[MEANS.name])

    def _suggest_policies(self) -> None:
        with suppress(Complaint):
            world = self.machines.value()
            with QSignalBlocker(self):  # The machines' own `edited` comes next.
                self._usual_policies.follow(world)
            if world.names_the_best != self._names_the_best:
                self._names_the_best = world.names_the_best
                if world.names_the_best:
                    self.sweep.choose_budgets(len(world), self.rounds.value())
                self.goal_changed.emit(world.names_the_best)

    def _enter(self, entries: FormEntries) -> None:
        for form, policy in zip(self.policies.forms, entries.policies, strict=True):
            for name, field in form.fields.items():
                entry = policy.parameters.get(name)
                if isinstance(field, SwitchField):
                    field.setChecked(bool(entry))
                elif isinstance(entry, str):
                    field.set_text(entry)
        self._enter_machines(entries)
        for number, text in zip((self.rounds, self.runs, self.seed), entries.numbers, strict=True):
            number.edit.setText(text)
        sweep = self.sweep
        sweep.parameter.setCurrentIndex(max(0, sweep.parameter.findData(entries.sweep.parameter)))
        sweep.values.edit.setText(entries.sweep.values)
        if entries.sweep.measure in range(sweep.measure.count()):
            sweep.measure.setCurrentIndex(entries.sweep.measure)
        sweep.logarithmic.setChecked(entries.sweep.logarithmic)

    def _enter_machines(self, entries: FormEntries) -> None:
        machines = self.machines
        with suppress(ValueError):
            for key_set in key_sets():
                if key_set.title == entries.key_set:
                    machines.choose(key_set)
        for payout in machines.payout.payouts:
            if payout.name == entries.payout:
                machines.payout.select(payout)
        # Means that are wrong make no sliders, so these make as many as there were.
        self._means.fill([0.5] * len(entries.sliders))
        self._means.follow(machines.payout.value())
        for name in entries.keys.keys() & machines.fields.keys():
            machines.fields[name].fill(entries.keys[name])
        for slider, text in zip(self._means.sliders, entries.sliders, strict=False):
            slider.set_text(text)


def _entries_of(form: PolicyForm) -> PolicyEntries:
    parameters: dict[str, str | bool] = {
        name: field.value() if isinstance(field, SwitchField) else field.edit.text()
        for name, field in form.fields.items()
    }
    return PolicyEntries(form.policy.name, str(path_of(form.policy) or ""), parameters)
