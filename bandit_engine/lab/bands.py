"""Where the true mean lies, allowing for rare runs that the sample may have missed.

±2 standard errors is too narrow when a few stuck runs carry the mean, and most of all before the
first of them is seen. So each edge is worked out with one more, imagined run at that extreme.
"""

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.blocks import Job
from bandit_engine.lab.measures import Measure
from bandit_engine.results import Result
from bandit_engine.rounds.curves import Moments
from bandit_engine.world.world import Stretch

Band = tuple[Floats, Floats]

FEWEST_RUNS = 30
# The imagined bad run, in mean regrets, where the worst possible one is no fair guess.
_BAD_RUN = 10


def band(moments: Moments, lowest: Floats | float, highest: Floats | float) -> Band:
    """Holds the true mean about 95% of the time, if runs lie from `lowest` to `highest`."""

    def edge(extreme: Floats, side: int) -> Floats:
        joined = moments.merged(Moments(1, extreme, np.zeros_like(extreme)))
        assert joined.se is not None
        return joined.mean + side * 2 * joined.se

    mean = moments.mean
    return edge(np.minimum(lowest, mean), -1), edge(np.maximum(highest, mean), 1)


def regret_band(result: Result) -> Band:
    """At each round of its curves."""
    regret = result.curves.regret
    low, high = band(regret, 0, _bad_run(result.job, result.curves.rounds, regret.mean))
    return low.clip(min=0), high


def best_band(result: Result) -> Band:
    low, high = band(result.curves.best, 0, 1)
    return low.clip(min=0), high.clip(max=1)


def reward_band(result: Result) -> Band:
    curves, job = result.curves, result.job
    world, reward = job.machines, curves.reward
    worst, best = reward.mean, reward.mean  # Means that differ by run show in the sample itself.
    if stretches := _shared_stretches(job):
        means = np.concatenate([stretch.means.ravel() for stretch in stretches])
        worst, best = means.min(), means.max()
    if not world.payout.bounded:
        return band(reward, worst, best)
    units = world.payout.units
    ends = units.least, units.least + units.span
    # How far one rare payout moves a point. Replayed rows may stray any way from their averages.
    luck = units.span / (1 if world.pays_by_round else np.diff(curves.rounds, prepend=0))
    low, high = band(reward, (worst - luck).clip(*ends), (best + luck).clip(*ends))
    return low.clip(*ends), high.clip(*ends)


def final_band(result: Result, measure: Measure) -> tuple[float, float]:
    if measure is Measure.REGRET:
        return final_regret_band(result)
    if measure is Measure.REWARD:
        return final_reward_band(result)
    mean, se = measure.of(result)
    if not measure.is_share:
        return mean - 2 * (se or 0), mean + 2 * (se or 0)
    low, high = band(_moments(result.runs, mean, se), 0, 1)
    return max(float(low), 0), min(float(high), 1)


def final_regret_band(result: Result) -> tuple[float, float]:
    low, high = regret_band(result)
    return float(low[-1]), float(high[-1])


def final_reward_band(result: Result) -> tuple[float, float]:
    """The imagined runs are those of the regret."""
    job, reward = result.job, result.reward
    bad = _bad_run(job, np.array(job.rounds), np.array(result.regret))
    extremes = (reward + (result.regret - regret) / job.rounds for regret in (bad, 0))
    low, high = band(_moments(result.runs, reward, result.reward_se), *extremes)
    return float(low), float(high)


def too_few_runs(result: Result) -> bool:
    """Whether a band would be unreliable, or say only that the regret may be twice as large."""
    return result.runs < FEWEST_RUNS or final_regret_band(result)[1] > 2 * result.regret + 1e-9


def _moments(runs: int, mean: float, se: float | None) -> Moments:
    return Moments(runs, np.array(mean), np.array((se or 0) ** 2 * runs * (runs - 1)))


def _shared_stretches(job: Job) -> list[Stretch]:
    """The true means, if every run has the same."""
    if job.machines.worst_regret(1) is None:
        return []
    return list(job.machines.stretches(job.seed, range(1), job.rounds))


def _bad_run(job: Job, rounds: Ints, mean: Floats) -> Floats:
    if not (stretches := _shared_stretches(job)):
        return _BAD_RUN * mean
    steps = [(0, 0.0), *((each.rounds, each.rounds * each.gaps.max()) for each in stretches)]
    ends, totals = np.cumsum(steps, axis=0).T
    worst: Floats = np.interp(rounds, ends, totals)
    return worst if job.policy.can_get_stuck else np.minimum(worst, _BAD_RUN * mean)
