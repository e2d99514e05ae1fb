"""The z-test's power and false alarms. They go together, as false alarms inflate power."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bandit_engine.base.wording import figure
from bandit_engine.blocks import Job
from bandit_engine.lab.measures import Estimate, Measure
from bandit_engine.results import FALSE_ALARM_RUNS, Result, equal_means_job
from bandit_engine.rounds.findings import is_testable, z_scores
from bandit_engine.world.world import World

LEVEL = 0.05
# Costs are counted in a built-in policy's pulls. This many take about a tenth of a second.
_QUICK = 5_000_000
_ROUND_COST, _OWN_PULL_COST = 500, 20
_FEWEST_EXPECTED = 5  # In a cell of the table, by the usual rule for a z-test.


@dataclass(frozen=True)
class Rejections:
    """The shares of runs in which the z-test rejects.

    `false_alarms` is None until the policy has been simulated on equal means.
    """

    significant: Estimate
    wrong_way: Estimate
    false_alarms: Estimate | None

    @classmethod
    def of(cls, result: Result) -> "Rejections | None":
        """The shares in `result`, or None if its world has no z-test."""
        findings = result.findings
        if findings is None or findings.wrong_way is None:
            return None
        equal = result.equal_means if equal_means_job(result.job) else result
        return cls(
            Measure.SIGNIFICANT.of(result),
            (findings.wrong_way, findings.wrong_way_se),
            Measure.SIGNIFICANT.of(equal) if equal else None,
        )


def equal_means_jobs(jobs: Iterable[Job]) -> tuple[Job, ...]:
    """The jobs on equal means that measure these jobs' false alarms, without repeats."""
    return tuple(dict.fromkeys(filter(None, map(equal_means_job, jobs))))


def attach_equal_means(
    results: Mapping[Job, Result], equal: Mapping[Job, Result]
) -> dict[Job, Result]:
    """The results, each with its `equal_means` if that is among `equal`."""
    return {
        job: replace(result, equal_means=equal[other])
        if equal and (other := equal_means_job(job)) and other in equal
        else result
        for job, result in results.items()
    }


def with_quick_false_alarms(results: Iterable[Result]) -> list[Result]:
    """The results with their false alarms simulated, but only if that takes no time to notice."""

    def cost(result: Result) -> int:
        pull = _OWN_PULL_COST if result.policy.is_own else 1
        return result.job.rounds * (_ROUND_COST + pull * min(result.runs, FALSE_ALARM_RUNS))

    results = list(results)
    if max(map(cost, results)) > _QUICK:
        return results
    return [result.with_equal_means() for result in results]


def data_p_value(world: World) -> float | None:
    """The p-value of the z-test on the recorded counts. None without such counts or a test."""
    if not (world.data_counts and world.fixed_means) or not is_testable(world):
        return None
    counts = np.array(world.data_counts)
    return math.erfc(abs(float(z_scores(counts, counts * world.fixed_means))) / math.sqrt(2))


def data_test_note(world: World) -> str:
    """What the recorded counts show, since a simulation takes any difference in them as real."""
    if (p := data_p_value(world)) is None:
        return ""
    shown = "p < 0.001" if p < 0.001 else f"p = {figure(p, 3 if p < 0.1 else 2)}"
    rate = float(np.average(world.fixed_means or (), weights=world.data_counts))
    if p >= LEVEL:
        shown += ", so it shows no clear difference"
    elif min(world.data_counts) * min(rate, 1 - rate) < _FEWEST_EXPECTED:
        shown += ", but it has too few outcomes to trust that"
    return f"In the data itself, the test gives {shown}."
