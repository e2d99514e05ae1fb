"""An experiment: all that the Lab needs in order to compute and show a comparison."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

from bandit_engine.base import checks, limits
from bandit_engine.lab.plans import LONGEST_TEXTS, ExperimentPlan, View
from bandit_engine.lab.power import attach_equal_means
from bandit_engine.lab.running import run_jobs
from bandit_engine.lab.shown_results import ExperimentResults
from bandit_engine.processes.tracking import OnProgress
from bandit_engine.results import FALSE_ALARM_RUNS

__all__ = ["LONGEST_TEXTS", "Experiment", "View"]


@dataclass(frozen=True)
class Experiment(ExperimentPlan):
    """A comparison of policies on one world, as an experiment file describes it.

    It is checked as it is made, so each of its jobs can run.

    Args:
        machines, policies, rounds, runs, seed: As for `simulate`.
        sweep: The parameters to vary, and the measure to plot against them.
        title, source, notice: Texts that the Lab shows with the result.
        view, log_time: The view that the Lab opens with, and whether time is on a log scale.

    >>> from bandit_engine import EvenSplit
    >>> experiment = Experiment([0.75, 0.25], [EvenSplit()], rounds=100, runs=10, seed=1)
    >>> experiment.run()[experiment.jobs[0]].regret
    25.0
    """

    most_policies = limits.EXPERIMENT_POLICIES

    def run(
        self, *, executor: Executor | None = None, progress: OnProgress = lambda pulls: None
    ) -> ExperimentResults:
        """Simulate every job, and return its result. The arguments are as for `simulate`.

        >>> experiment = Experiment([0.75, 0.25], ["even_split"], rounds=100, runs=10)
        >>> [result.regret for result in experiment.run().values()]
        [25.0]
        """
        checks.running(executor, progress)
        run = partial(run_jobs, executor=executor, progress=progress)
        equal = self.equal_means_jobs(View.SWEEP)
        if self.view is View.FINDINGS:
            equal += self.equal_means_jobs(self.view)
        results = run(self.all_jobs, self.runs)
        alarms = run(equal, min(self.runs, FALSE_ALARM_RUNS))
        return ExperimentResults(self, attach_equal_means(results, alarms))
