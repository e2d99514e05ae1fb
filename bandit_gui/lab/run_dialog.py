"""Choosing one run of an experiment, to step through it."""

from contextlib import suppress

from bandit_engine.base.limits import Limit
from bandit_gui.experiment.plot import ExperimentPlot
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, combo, whole_number_field


class RunDialog(Dialog):
    """Asks for a policy and a run to open in Play, as a click on the histogram does."""

    def __init__(self, plot: ExperimentPlot) -> None:
        super().__init__(plot, "Open a run in Play", "Open")
        self._plot, self._experiment = plot, plot.experiment
        self.policy = combo("Policy", [policy.label for policy in plot.experiment.policies])
        self.run = whole_number_field("Run", Limit(1, plot.experiment.runs, "The runs are {}"), 1)
        self.set_body(self.policy, self.run)

    def accept(self) -> None:
        with suppress(Complaint):
            run = self.run.value()
            super().accept()
            self._plot.open_run(self._experiment.jobs[self.policy.currentIndex()], run - 1)
