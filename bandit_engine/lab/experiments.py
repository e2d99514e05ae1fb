"""An experiment: all that the Lab needs in order to compute and show a comparison."""

from concurrent.futures import Executor
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.blocks import Job, check_simulable
from bandit_engine.files.documents import blaming
from bandit_engine.lab.measures import Measure
from bandit_engine.lab.power import attach_equal_means, equal_means_jobs
from bandit_engine.lab.running import run_jobs
from bandit_engine.lab.sweeps import Sweep, SweepLine
from bandit_engine.policies import Policy, as_policies
from bandit_engine.processes.tracking import OnProgress
from bandit_engine.results import FALSE_ALARM_RUNS, Result
from bandit_engine.world.machines import as_world
from bandit_engine.world.world import World

LONGEST_TEXTS = {"title": 100, "source": 300, "notice": 600}


class View(StrEnum):
    """The charts and tables in which the Lab can show an experiment."""

    REGRET = "regret"
    BEST = "best"
    REWARD = "reward"
    PULLS = "pulls"
    HISTOGRAM = "histogram"
    TABLE = "table"
    FINDINGS = "findings"
    SWEEP = "sweep"


@dataclass(frozen=True)
class Experiment:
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

    machines: World
    policies: tuple[Policy, ...]
    rounds: int = 1000
    runs: int = 1000
    seed: int = 1
    sweep: Sweep | None = None
    title: str = ""
    source: str = ""
    notice: str = ""  # What to look for in the result.
    view: View = View.REGRET  # The one to open with.
    log_time: bool = False

    def __post_init__(self) -> None:
        with blaming("machines"):
            vars(self)["machines"] = as_world(self.machines)
            check_simulable(self.machines)
        with blaming("policies"):
            vars(self)["policies"] = as_policies(self.policies)
        vars(self).update(
            view=checks.member(View, self.view), log_time=checks.switch(self.log_time, "log_time")
        )
        if self.sweep is not None:
            checks.instance(self.sweep, Sweep, "sweep")
        for field, limit, value in (
            ("policies", limits.EXPERIMENT_POLICIES, len(self.policies)),
            ("rounds", limits.SIMULATION_ROUNDS, self.rounds),
            ("runs", limits.SIMULATION_RUNS, self.runs),
            ("seed", limits.SEED, self.seed),
        ):
            with blaming(field):
                limit.check(value)
        # Plain ints, since a caller's may come out of an array.
        vars(self).update(rounds=int(self.rounds), runs=int(self.runs), seed=int(self.seed))
        for field, longest in LONGEST_TEXTS.items():
            if len(checks.instance(getattr(self, field), str, field)) > longest:
                raise InputError(f"{field}: This is longer than {longest} characters.")
        if self.view is View.SWEEP and self.sweep is None:
            raise InputError("view: The experiment has no sweep to show.")
        with blaming("policies"):
            _ = self.jobs
        with blaming("sweep"):
            _ = self.sweep_lines

    @cached_property
    def jobs(self) -> tuple[Job, ...]:
        """One job for each policy. They serve every view but the sweep."""
        return tuple(Job(self.machines, policy, self.rounds, self.seed) for policy in self.policies)

    @cached_property
    def sweep_lines(self) -> tuple[SweepLine, ...]:
        """One line for each policy, or none if there is no sweep."""
        return self.sweep.lines(self.jobs) if self.sweep else ()

    @property
    def sweep_jobs(self) -> tuple[Job, ...]:
        """The jobs of all the sweep's points, without repeats."""
        return tuple(dict.fromkeys(job for line in self.sweep_lines for job in line.jobs))

    @property
    def all_jobs(self) -> tuple[Job, ...]:
        """The policies' jobs and the sweep's, without repeats."""
        return tuple(dict.fromkeys(self.jobs + self.sweep_jobs))

    def equal_means_jobs(self, view: View) -> tuple[Job, ...]:
        """The extra jobs, on equal means, that give `view` its rates of false alarms."""
        if view is View.SWEEP and self.sweep and self.sweep.measure is Measure.SIGNIFICANT:
            return equal_means_jobs(self.sweep_jobs)
        return equal_means_jobs(self.jobs) if view is View.FINDINGS else ()

    def run(
        self, *, executor: Executor | None = None, progress: OnProgress = lambda pulls: None
    ) -> dict[Job, Result]:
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
        return attach_equal_means(results, run(equal, min(self.runs, FALSE_ALARM_RUNS)))
