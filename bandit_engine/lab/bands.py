"""The band around each of a result's curves and measures. `rare_runs.band` has the method."""

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.lab.measures import Estimate, Measure, best_and_worst, bias_of
from bandit_engine.results import Result
from bandit_engine.rounds.curves import Moments
from bandit_engine.rounds.rare_runs import Band, band, worst_regrets

FEWEST_RUNS = 30

Range = tuple[float, float]


def best_band(result: Result) -> Band:
    """The band around the share of runs that pull a best machine, at each round."""
    low, high = band(result.curves.best, 0, 1)
    return low.clip(min=0), high.clip(max=1)


def reward_band(result: Result) -> Band:
    """The band around the mean payout, at each round."""
    world, rounds = result.job.world, result.curves.rounds
    if world.regret_in_hindsight:  # Payouts that are set, not drawn, may stray any way.
        return _payout_band(result, result.curves.reward, np.array(world.payout.units.span), 1)
    windows = np.diff(rounds, prepend=0)
    gaps = np.diff(worst_regrets(world, rounds), prepend=0) / windows
    return _payout_band(result, result.curves.reward, gaps, windows.astype(np.float64))


def final_band(result: Result, measure: Measure) -> Range:
    """The band around the final value of `measure`."""
    if measure is Measure.REGRET:
        return result.regret_range
    if measure is Measure.BIAS:
        return bias_band(result, best_and_worst(result.job.world, result.job.rounds)[1])
    if measure.is_share:
        return share_band(result.runs, measure.of(result))
    reward, rounds = _moments(result.runs, measure.of(result)), result.job.rounds
    least, most = result.extreme_regrets
    low, high = _payout_band(result, reward, (most[-1] - least[-1]) / rounds, rounds)
    return float(low), float(high)


def share_band(runs: int, share: Estimate) -> Range:
    low, high = band(_moments(runs, share), 0, 1)
    return max(float(low), 0), min(float(high), 1)


def bias_band(result: Result, machine: int) -> Range:
    """The band around a machine's bias. It allows for a rare run at either payout bound."""
    world, (bias, se) = result.job.world, bias_of(result, machine)
    means = world.means_over(result.job.rounds)
    assert result.findings
    assert means
    lowest = highest = bias
    if world.payout.bounded:
        lowest = world.payout.units.least - means[machine]
        highest = lowest + world.payout.units.span
    runs = max(int(result.findings.tried[machine]), 1)
    low, high = band(_moments(runs, (bias, se)), lowest, highest)
    return float(low), float(high)


def too_few_runs(result: Result) -> bool:
    """Whether a band would be unreliable, or say only that the regret may be twice as large."""
    return (
        result.runs < FEWEST_RUNS
        or result.regret_range[1] > result.regret + regret_size(result) + 1e-9
    )


def regret_size(result: Result) -> float:
    """The scale against which an error in the mean regret is judged: usually that mean.

    In hindsight that mean may end at 0, so the whole curve counts, as do one run's spread and one
    payout.
    """
    world = result.job.world
    if not world.regret_in_hindsight:
        return result.regret
    furthest = float(np.abs(result.curves.regret.mean).max())
    return max(furthest, result.regret_sd or 0, world.payout.units.span)


def _payout_band(result: Result, reward: Moments, gap: Floats, payouts: Floats | float) -> Band:
    """A band that allows for a rare run, off by `gap` and by one extreme among its `payouts`."""
    kind = result.job.world.payout
    if not kind.bounded:
        return band(reward, reward.mean - gap, reward.mean + gap)
    ends = kind.units.real_range(0.0, 1.0)
    stray = gap + kind.units.span / payouts
    low, high = band(reward, (reward.mean - stray).clip(*ends), (reward.mean + stray).clip(*ends))
    return low.clip(*ends), high.clip(*ends)


def _moments(runs: int, estimate: Estimate) -> Moments:
    mean, se = estimate
    return Moments(runs, np.array(mean), np.array((se or 0) ** 2 * runs * (runs - 1)))
