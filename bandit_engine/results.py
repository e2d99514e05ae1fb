"""What a job's runs add up to, as its blocks arrive."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.blocks import Job, run_blocks, schedule
from bandit_engine.policies import Policy
from bandit_engine.policies.decision import TIE
from bandit_engine.rounds.curves import Curves, Moments
from bandit_engine.rounds.findings import Findings, is_testable, merged_findings
from bandit_engine.rounds.rare_runs import Band, band, extreme_regrets
from bandit_engine.rounds.summaries import BlockResult
from bandit_engine.theory import exp3_bound, ucb_bound, ucb_pull_bounds
from bandit_engine.world.machines import Machines

# The most runs that a rate of false alarms takes. Its standard error is then at most half a point.
FALSE_ALARM_RUNS = 10_000


@dataclass(frozen=True)
class Result:
    """What one policy did over `runs` runs. With one run, the spreads and errors are None.

    >>> from bandit_engine import EvenSplit, simulate
    >>> [result] = simulate([0.75, 0.25], [EvenSplit()], rounds=100, runs=10, seed=1)
    >>> result.regret, result.pulls.tolist()
    (25.0, [50.0, 50.0])
    """

    job: Job
    runs: int
    regret: float  # The mean over the runs. In hindsight, as in a replay, it may be negative.
    regret_se: float | None  # The standard error of that mean.
    regret_sd: float | None  # The standard deviation of one run.
    reward: float  # The mean payout of a round.
    reward_se: float | None
    pulls: Floats  # Each machine's mean pulls. Redrawn machines go by rank, the best first.
    pull_bounds: Floats | None  # The UCB theorem's bound on those, NaN for a best machine.
    bound: float | None
    bound_proved: bool
    regrets: Floats = field(repr=False)  # Each run's final regret.
    curves: Curves = field(repr=False)
    findings: Findings | None = field(repr=False)  # None if the best machine may change.
    equal_means: "Result | None" = field(default=None, repr=False)  # Of `equal_means_job`, if run.

    @property
    def policy(self) -> Policy:
        return self.job.policy

    @property
    def regret_range(self) -> tuple[float, float]:
        """An interval of about 95% for the true mean regret, allowing for rare, costly runs."""
        low, high = self.regret_band
        return float(low[-1]), float(high[-1])

    @cached_property
    def regret_band(self) -> Band:
        """The lower and upper ends of `regret_range` at each round of the curves."""
        least, most = self.extreme_regrets
        low, high = band(self.curves.regret, least, most)
        # The bad run is the worst that there can be only in hindsight.
        return low.clip(least), high.clip(max=most) if self.job.world.regret_in_hindsight else high

    @cached_property
    def extreme_regrets(self) -> Band:
        """The regret curves of the rare good run and bad run that its bands allow for."""
        curves = self.curves
        return extreme_regrets(self.job.world, self.policy, curves.rounds, curves.regret.mean)

    @property
    def picked_best(self) -> float | None:
        """The share of runs in which the policy names a best machine."""
        return self.findings.picked_best if self.findings else None

    @property
    def wrong_name(self) -> float | None:
        """The share of runs in which the policy names a machine that is not a best one."""
        return None if self.findings is None else max(1 - self.findings.picked_best, 0)

    @property
    def sure(self) -> float | None:
        """The share of runs in which it became sure. None for a policy that never says so."""
        findings = self.findings
        return findings.sure / self.runs if findings and self.policy.can_be_sure else None

    @property
    def sure_round(self) -> float | None:
        """The mean round in which those runs became sure. None if there are none."""
        findings = self.findings
        return findings.sure_rounds / findings.sure if findings and self.sure else None

    @property
    def sure_wrong(self) -> float | None:
        """The share of the sure runs whose name is wrong. None if there are none."""
        findings = self.findings
        return findings.sure_wrong / findings.sure if findings and self.sure else None

    @property
    def bias(self) -> Floats | None:
        """Each machine's mean final average less its true mean, over the runs that tried it."""
        return self.findings.bias if self.findings and self.job.world.fixed_means else None

    @property
    def significant(self) -> float | None:
        """For two machines that pay 0 or 1, the share of runs in which a z-test rejects at 5%."""
        return self.findings.significant if self.findings else None

    @property
    def wrong_way(self) -> float | None:
        """The share of runs in which the z-test rejects with the worse machine ahead."""
        return self.findings.wrong_way if self.findings else None

    @cached_property
    def false_alarms(self) -> float | None:
        """The z-test's rejection rate if the means were equal. It may run a second simulation."""
        return (self.with_equal_means().equal_means or self).significant

    def with_equal_means(self) -> "Result":
        """This result with `equal_means` filled in, simulated in this process if need be."""
        if self.equal_means or (job := equal_means_job(self.job)) is None:
            return self
        tally = Tally(job, min(self.runs, FALSE_ALARM_RUNS))
        for block in tally.missing:
            tally.add(*run_blocks(job, [block]))
        return replace(self, equal_means=tally.result())


def equal_means_job(job: Job) -> Job | None:
    """The job with both rates at their midpoint. None if there is no test, or they are equal."""
    world = job.world
    if world.fixed_means is None or not is_testable(world):
        return None
    first, second = map(world.payout.units.for_policy, world.fixed_means)
    if abs(first - second) <= TIE:
        return None
    means = [(first + second) / 2] * 2
    return replace(job, world=Machines(means, names=world.names, batch=world.batch))


@dataclass(frozen=True)
class Difference:
    """One policy's final regret less another's, run by run."""

    mean: float
    se: float | None
    runs: int
    range: tuple[float, float]  # As `Result.regret_range`.


def paired_difference(first: Result, second: Result) -> Difference:
    """The final regret of `first` less that of `second`, over the runs that both finished.

    Both need the same machines, rounds and seed. Chance that they share cancels out of the error.

    >>> from bandit_engine import simulate
    >>> ucb, thompson = simulate([0.9, 0.6], ["ucb", "thompson"], rounds=200, runs=100, seed=1)
    >>> low, high = paired_difference(ucb, thompson).range
    >>> 0 < low < high
    True
    """
    one, other = (checks.instance(each, Result, "A result").job for each in (first, second))
    if (one.world, one.rounds, one.seed) != (other.world, other.rounds, other.seed):
        raise InputError("Runs pair up only on the same machines, rounds and seed.")
    runs = min(first.runs, second.runs)
    moments = Moments.of(first.regrets[:runs] - second.regrets[:runs])
    (least, most), (other_least, other_most) = first.extreme_regrets, second.extreme_regrets
    low, high = band(moments, least[-1] - other_most[-1], most[-1] - other_least[-1])
    return Difference(float(moments.mean), _number(moments.se), runs, (float(low), float(high)))


@lru_cache(maxsize=4)  # A sweep has up to a thousand tallies of a thousand blocks.
def _blocks_of(runs: int) -> dict[range, None]:
    return dict.fromkeys(schedule(runs))


class Tally:
    """Merges the blocks of a `job` of `runs` runs into a result, as they arrive.

    They may come in any order, but are merged in that of `schedule(runs)`, so the result is the
    same to the last bit however the work was shared out.

    >>> job = Job([0.75, 0.25], "even_split", rounds=100, seed=1)
    >>> tally = Tally(job, runs=50)
    >>> for block in tally.missing:
    ...     tally.add(*run_blocks(job, [block]))
    >>> tally.result().runs, tally.result().regret
    (50, 25.0)
    """

    def __init__(self, job: Job, runs: int) -> None:
        self.job = checks.instance(job, Job, "job")
        self.runs = limits.SIMULATION_RUNS.check(runs)
        self.finished = 0  # Runs 0 to finished − 1 are in the result.
        self._missing = _blocks_of(self.runs).copy()
        self._early: dict[int, BlockResult] = {}
        self._regrets: list[Floats] = []
        self._sums: tuple[Ints, Moments, Curves, Findings | None] | None = None
        self._result: Result | None = None  # The Lab asks on every redraw.

    @property
    def done(self) -> bool:
        return self.finished == self.runs

    @property
    def missing(self) -> list[range]:
        """The blocks that have yet to arrive, in order."""
        return list(self._missing)

    def first_missing(self, besides: Container[range] = ()) -> range | None:
        """The earliest block that has yet to arrive, `besides` those. None if there is none."""
        return next((block for block in self._missing if block not in besides), None)

    def resized(self, runs: int) -> "Tally":
        """A tally of `runs` runs, with the finished blocks if the two schedules share them."""
        if runs == self.runs:
            return self
        other = Tally(self.job, runs)
        if any(block.stop == self.finished for block in other._missing):
            other._missing = {block: None for block in other._missing if block.stop > self.finished}
            other.finished, other._regrets, other._sums = (
                self.finished,
                [*self._regrets],
                self._sums,
            )
        return other

    def add(self, block: BlockResult) -> None:
        """Add a block's result. A repeat, or a block of another schedule, is ignored."""
        if checks.instance(block, BlockResult, "A block's result").runs not in self._missing:
            return
        del self._missing[block.runs]
        self._early[block.runs.start] = block
        while self.finished in self._early:
            self._fold(self._early.pop(self.finished))

    def result(self) -> Result | None:
        """The result of the finished runs. None until the first block is in."""
        if self._sums is not None and self._result is None:
            self._result = self._summed(*self._sums)
        return self._result

    def _summed(
        self, pulls: Ints, reward: Moments, curves: Curves, findings: Findings | None
    ) -> Result:
        job, regrets = self.job, np.concatenate(self._regrets)
        self._regrets = [regrets]  # So that they are not held twice.
        regret, bound = Moments.of(regrets), ucb_bound(job.world, job.policy)
        any_bound = bound or exp3_bound(job.world, job.policy, job.rounds)
        return Result(
            job=job,
            runs=self.finished,
            regret=float(regret.mean),
            regret_se=_number(regret.se),
            regret_sd=_number(regret.sd),
            reward=float(reward.mean),
            reward_se=_number(reward.se),
            pulls=pulls / self.finished,
            pull_bounds=ucb_pull_bounds(job.world, job.policy, job.rounds),
            bound=float(any_bound.at(job.rounds)) if any_bound else None,
            bound_proved=bound.proved if bound else any_bound is not None,
            regrets=regrets,
            curves=curves,
            findings=findings,
        )

    def _fold(self, block: BlockResult) -> None:
        if self._sums is None:
            self._sums = block.pulls, block.reward, block.curves, block.findings
        else:
            pulls, reward, curves, findings = self._sums
            self._sums = (
                pulls + block.pulls,
                reward.merged(block.reward),
                curves.merged(block.curves),
                merged_findings(findings, block.findings),
            )
        self._regrets.append(block.regrets)
        self.finished, self._result = block.runs.stop, None


def _number(value: Floats | None) -> float | None:
    return None if value is None else float(value)
