"""The same experiment at many values of one setting: a policy's, the world's, or the horizon."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import exact, listed, quoted
from bandit_engine.blocks import Job
from bandit_engine.lab.measures import NO_TEST_IN_A_REPLAY, Measure
from bandit_engine.lab.power import Rejections
from bandit_engine.policies import Policy
from bandit_engine.results import Result
from bandit_engine.world.changing import can_change
from bandit_engine.world.schema import read_world
from bandit_engine.world.world import World

GAP, BATCH, DRIFT, ROUNDS = "gap", "batch", "drift", "rounds"
# What can be swept besides a policy's parameters, with the title of its axis.
SETTINGS = {GAP: "Δ", BATCH: "Rounds between reports", DRIFT: "Drift", ROUNDS: "Horizon"}
WHOLE_SETTINGS = (BATCH, ROUNDS)
BUDGET = "Budget"  # What the horizon is called where pulls are free.


@dataclass(frozen=True)
class Axis:
    """A setting to vary in a sweep, and its values.

    Args:
        parameter: A policy's parameter, or "gap", "batch", "drift" or "rounds". A gap puts every
            other machine that far below the first.
        values: The values to try. They are sorted, and repeats are dropped.

    >>> Axis("alpha", [2, 0.5, 2]).values
    (0.5, 2.0)
    """

    parameter: str
    values: tuple[float, ...]

    def __post_init__(self) -> None:
        checks.instance(self.parameter, str, "parameter")
        values = {checks.real(value, "A value") for value in checks.items(self.values, "values")}
        if not all(map(math.isfinite, values)):
            raise InputError("A sweep's values must be finite numbers.")
        if self.parameter in WHOLE_SETTINGS:
            values = set(map(_whole, values))
        vars(self)["values"] = tuple(sorted(values))
        limits.SWEEP_VALUES.check(len(self.values))


@dataclass(frozen=True)
class SweepPoint:
    """The measure's mean and standard error at one value of the swept setting."""

    value: float
    mean: float
    se: float | None
    runs: int
    rejections: Rejections | None = field(default=None, repr=False)  # In a sweep of `significant`.


@dataclass(frozen=True)
class SweepLine:
    """One policy's job at each value. A policy without the parameter has one job throughout.

    A sweep of the rounds leaves out those that are too few for the policy.
    """

    label: str  # The policy's, with the swept parameter's value left open.
    parameter: str
    symbol: str
    values: tuple[float, ...]
    jobs: tuple[Job, ...]
    measure: Measure

    def points(self, results: Mapping[Job, Result]) -> list[SweepPoint]:
        """A point for each value whose job is in `results`, as `Experiment.run` returns them."""
        if not isinstance(results, Mapping):
            raise checks.refusal("results", "what Experiment.run() returns", results)
        return [
            self._point(value, results[job])
            for value, job in zip(self.values, self.jobs, strict=True)
            if job in results
        ]

    def _point(self, value: float, result: Result) -> SweepPoint:
        rejections = Rejections.of(result) if self.measure is Measure.SIGNIFICANT else None
        return SweepPoint(value, *self.measure.of(result), result.runs, rejections)


@dataclass(frozen=True)
class Sweep:
    """A plan to repeat an experiment at several values of a setting.

    Args:
        axes: One `Axis` for all the policies, or one for each in their order.
        measure: What to plot against the values.
        logarithmic: Whether the values are plotted on a log scale.

    >>> from bandit_engine import Experiment
    >>> sweep = Sweep([Axis("rounds", [100, 200])], "regret")
    >>> experiment = Experiment([0.75, 0.25], ["even_split"], runs=10, sweep=sweep)
    >>> [line] = experiment.sweep_lines
    >>> [(point.value, point.mean) for point in line.points(experiment.run())]
    [(100, 25.0), (200, 50.0)]
    """

    axes: tuple[Axis, ...]
    measure: Measure = Measure.REGRET
    logarithmic: bool = False

    def __post_init__(self) -> None:
        axes = checks.items(self.axes, "axes")
        vars(self).update(
            axes=tuple(checks.instance(axis, Axis, "An axis") for axis in axes),
            measure=checks.member(Measure, self.measure),
            logarithmic=checks.switch(self.logarithmic, "logarithmic"),
        )
        if self.logarithmic and not all(value > 0 for axis in self.axes for value in axis.values):
            raise InputError("A logarithmic sweep needs values above 0.")

    def carries_over_to(self, policies: Iterable[Policy]) -> bool:
        """Whether the sweep can be reused with `policies`. Never if it has several axes."""
        known = set(SETTINGS).union(*(policy.parameters() for policy in policies))
        return len(self.axes) == 1 and self.axes[0].parameter in known

    def lines(self, jobs: tuple[Job, ...]) -> tuple[SweepLine, ...]:
        if len(self.axes) not in (1, len(jobs)):
            raise InputError(
                f"Give one axis, or one for each of the {len(jobs)} policies, not {len(self.axes)}."
            )
        if len(self.axes) == 1:
            symbol = _symbol(self.axes[0].parameter, jobs)
            return tuple(self._line(job, self.axes[0], symbol) for job in jobs)
        return tuple(
            self._line(job, axis, _symbol(axis.parameter, (job,)))
            for job, axis in zip(jobs, self.axes, strict=True)
        )

    def _line(self, job: Job, axis: Axis, symbol: str) -> SweepLine:
        values = axis.values
        if axis.parameter == ROUNDS:  # If no budget will do, the largest says why.
            values = tuple(n for n in values if not _is_too_short(job, int(n))) or values[-1:]
        jobs = tuple(_varied(job, axis.parameter, value) for value in values)
        for each in jobs:
            # A stored experiment may sweep a replay's test. It must open, so it just has no points.
            if (why := self.measure.why_undefined(each.world)) not in ("", NO_TEST_IN_A_REPLAY):
                raise InputError(f"“{self.measure.label}” cannot be measured. {why}")
        label = jobs[0].policy.label_varying(axis.parameter)
        if axis.parameter == ROUNDS and job.world.names_the_best:
            symbol = BUDGET
        return SweepLine(label, axis.parameter, symbol, values, jobs, self.measure)


def budget_sweep(machines: int, rounds: int) -> Sweep:
    """The chance of a wrong name, at round numbers from two pulls a machine up to `rounds`."""
    steps = [digit * 10**power for power in range(7) for digit in (1, 2, 5)]
    last = max(rounds, 2)
    budgets = [n for n in steps if max(2 * machines, last // 100) <= n < last] or [last // 2]
    return Sweep((Axis(ROUNDS, (*budgets, last)),), Measure.WRONG_NAME, logarithmic=True)


def _is_too_short(job: Job, rounds: int) -> bool:
    """Whether the policy, which can play the job, refuses so few rounds."""
    setting = job.world.setting(limits.SIMULATION_ROUNDS.check(rounds))
    return rounds < job.rounds and not job.policy.can_play(setting)


def _symbol(parameter: str, jobs: tuple[Job, ...]) -> str:
    if parameter in SETTINGS:
        return SETTINGS[parameter]
    for job in jobs:
        if parameter in job.policy.parameters():
            return job.policy.parameters()[parameter].symbol
    whose = jobs[0].policy.title if len(jobs) == 1 else "any of these policies"
    settings = listed(map(quoted, SETTINGS), "or")
    raise InputError(f"{quoted(parameter)} is neither {settings} nor a parameter of {whose}.")


def _varied(job: Job, parameter: str, value: float) -> Job:
    if parameter == ROUNDS:
        return replace(job, rounds=int(value))
    if parameter in SETTINGS:
        return replace(job, world=varied_world(job.world, parameter, value))
    if parameter in job.policy.parameters():
        return replace(job, policy=replace(job.policy, **{parameter: value}))
    return job


def varied_world(world: World, setting: str, value: float) -> World:
    if setting == GAP:
        return world.with_gap(value)
    if setting == BATCH:
        return world.with_batch(int(value))
    if world.kind_names or world.is_adaptive:
        raise InputError(
            f"A drift moves each machine's one mean, and here {world.lost_assumption}."
        )
    if world.names_the_best and value:
        raise InputError("With a drift, no one machine is the best to name.")
    if not can_change(world):
        raise InputError("A sweep of the drift needs typed means to start from.")
    return read_world(world.describe() | {DRIFT: value})


def _whole(value: float) -> int:
    if value != int(value):
        raise InputError(f"Rounds come in whole numbers, not {exact(value)}.")
    return int(value)
