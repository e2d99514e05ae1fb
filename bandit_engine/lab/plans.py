"""What an experiment compares, and the jobs that follow from that."""

import sys
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import ClassVar

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.blocks import Job, check_simulable
from bandit_engine.files.documents import blaming
from bandit_engine.lab.measures import Measure
from bandit_engine.lab.power import equal_means_jobs
from bandit_engine.lab.sweeps import Sweep, SweepLine
from bandit_engine.own.given import given_policies
from bandit_engine.policies import Policy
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
class ExperimentPlan:
    """An `Experiment` as tables and charts need it. A simulation has one too."""

    most_policies: ClassVar[limits.Limit] = limits.Limit(1, sys.maxsize, "Give {} policies")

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
            vars(self)["policies"] = given_policies(self.policies)
        vars(self).update(
            view=checks.member(View, self.view), log_time=checks.switch(self.log_time, "log_time")
        )
        if self.sweep is not None:
            checks.instance(self.sweep, Sweep, "sweep")
        for field, limit, value in (
            ("policies", self.most_policies, len(self.policies)),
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
        with blaming("rounds"):
            self.machines.setting(self.rounds)  # A replay may have too few rows.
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

    @cached_property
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
