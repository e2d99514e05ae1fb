"""The form that describes an experiment."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base import limits
from bandit_engine.lab.experiment_files import bare
from bandit_engine.lab.experiments import Experiment
from bandit_engine.world.machines import MEANS, NAMES
from bandit_gui.forms.key_fields import EDITORS, MeansWithSliders
from bandit_gui.forms.policy_form import PolicyList
from bandit_gui.forms.world_form import WorldForm, setting_for
from bandit_gui.lab.sweep_form import SweepForm
from bandit_gui.widgets.controls import STRETCH, column, label, row
from bandit_gui.widgets.fields import Complaint, check_all, whole_number_field


class ExperimentForm(QWidget):
    edited = Signal()

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.setObjectName("bare")
        self._opened = experiment
        self.machines = WorldForm(
            lambda world: limits.SIMULATION_MACHINES.check(len(world)),
            offers=lambda key: key != NAMES,
            editors={**EDITORS, MEANS.name: MeansWithSliders},
            brief=True,
        )
        # A switch to redrawn machines keeps their number.
        self.machines.fields["redraw.count"].fill(len(experiment.machines))
        self.machines.fill(experiment.machines.describe())
        self.policies = PolicyList(
            experiment.policies, limits.EXPERIMENT_POLICIES, "a policy", brief=True
        )
        self.rounds = whole_number_field("Rounds", limits.SIMULATION_ROUNDS, experiment.rounds)
        self.runs = whole_number_field("Runs", limits.SIMULATION_RUNS, experiment.runs)
        self.seed = whole_number_field("Seed", limits.SEED, experiment.seed)
        self.sweep = SweepForm(experiment)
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
        for part in (self.machines, self.policies, self.rounds, self.runs, self.seed, self.sweep):
            part.edited.connect(self.edited)

    def value(self) -> Experiment:
        """What was said of the opened experiment need not hold of an edited one, so it goes."""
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
        return self._opened if made == bare(self._opened) else made
