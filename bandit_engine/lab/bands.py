"""Where the true mean lies, allowing for rare runs that the sample may have missed.

±2 standard errors is too narrow when a few stuck runs carry the mean, and most of all before the
first of them is seen. So each edge is worked out with one more, imagined run at that extreme.
"""

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.blocks import Job
from bandit_engine.results import Result
from bandit_engine.rounds.curves import Moments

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
    curves, machines = result.curves, result.job.machines
    if (means := machines.fixed_means) is None:
        return band(curves.reward, curves.reward.mean, curves.reward.mean)
    worst, best = min(means), max(means)
    if not machines.payout.bounded:
        return band(curves.reward, worst, best)
    luck = 1 / np.diff(curves.rounds, prepend=0)  # How far one rare payout moves a point.
    low, high = band(curves.reward, (worst - luck).clip(min=0), (best + luck).clip(max=1))
    return low.clip(min=0), high.clip(max=1)


def final_regret_band(result: Result) -> tuple[float, float]:
    low, high = regret_band(result)
    return float(low[-1]), float(high[-1])


def final_reward_band(result: Result) -> tuple[float, float]:
    """The imagined runs are those of the regret."""
    job, runs, reward = result.job, result.runs, np.array(result.reward)
    squares = np.array((result.reward_se or 0) ** 2 * runs * (runs - 1))
    bad = _bad_run(job, np.array(job.rounds), np.array(result.regret))
    extremes = (reward + (result.regret - regret) / job.rounds for regret in (bad, 0))
    low, high = band(Moments(runs, reward, squares), *extremes)
    return float(low), float(high)


def too_few_runs(result: Result) -> bool:
    """Whether a band would be unreliable, or say only that the regret may be twice as large."""
    return result.runs < FEWEST_RUNS or final_regret_band(result)[1] > 2 * result.regret + 1e-9


def _bad_run(job: Job, rounds: Ints, mean: Floats) -> Floats:
    if (worst_round := job.machines.worst_regret(1)) is None:
        return _BAD_RUN * mean
    worst = rounds.astype(np.float64) * worst_round
    return worst if job.policy.can_get_stuck else np.minimum(worst, _BAD_RUN * mean)
