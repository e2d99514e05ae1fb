"""The places that each student could hold, with one error rate for the whole class.

A t-test trusts the spread that it has seen, so it is sure of itself until the first stuck run
comes. This is a test by betting, which needs only limits on a run's regret. It keeps its error
rate for any policies and any number of runs, and however often more runs are added.
"""

from collections.abc import Sequence

import numpy as np

from bandit_engine.base.arrays import Floats

ERROR_RATE = 0.05
# The shares of its wealth that each bettor stakes on a run: quantiles of the arcsine law.
_STAKES = np.sin((np.arange(16) + 0.5) * np.pi / 32)[:, None] ** 2


def rank_ranges(regrets: Sequence[Floats], widest: float) -> list[tuple[int, int]]:
    """Each student's best and worst place, by the expected regret of their best policy.

    A student's regrets are shaped policies × runs, and no two can differ by more than `widest`.
    """
    count = len(regrets)
    if count < 2 or widest <= 0:
        return [(1, count)] * count
    shares = np.concatenate(regrets) / widest
    starts = np.cumsum([0, *map(len, regrets[:-1])])
    beats = _beats(shares, _log_goal(len(shares), count))
    beats_all = np.logical_and.reduceat(beats, starts, axis=1)
    ahead = np.logical_or.reduceat(beats_all, starts, axis=0)
    best, last = 1 + ahead.sum(axis=0), count - ahead.sum(axis=1)
    if (best == 1).sum() == 1:  # Nobody else can be first.
        last[best == 1] = 1
    return list(zip(best.tolist(), last.tolist(), strict=True))


def least_clear_lead(policies: int, students: int, runs: int) -> float | None:
    """The least lead that is significant, as a share of the widest. None if no lead is.

    This is for a lead that is the same in each run. One that varies must be larger.
    """
    leads = np.geomspace(1e-7, 1, 2000)
    clear = leads[_log_wealth(leads, np.zeros_like(leads), runs) >= _log_goal(policies, students)]
    return float(clear[0]) if len(clear) else None


def _log_goal(policies: int, students: int) -> float:
    """The log wealth at which a lead is significant, by a union bound.

    A wrong claim needs some policy to beat the truly best policy of another student.
    """
    return float(np.log(policies * (students - 1) / ERROR_RATE))


def _beats(shares: Floats, log_goal: float) -> np.typing.NDArray[np.bool_]:
    """Whether a row's policy is clearly ahead of a column's."""
    means = shares.mean(axis=1)
    shared = np.atleast_2d(np.cov(shares, bias=True))
    beats = np.zeros(shared.shape, np.bool_)
    for policy, mean in enumerate(means):
        behind = means > mean
        variances = shared[policy, policy] + shared.diagonal()[behind] - 2 * shared[policy, behind]
        wealth = _log_wealth(means[behind] - mean, variances.clip(min=0), shares.shape[1])
        beats[policy, behind] = wealth >= log_goal
    return beats


def _log_wealth(lead: Floats, variance: Floats, runs: int) -> Floats:
    """The least that bets on leads from −1 to 1 can have made, given their mean and variance.

    That is when each lead is either −1 or one other value, which spares a pass over the runs.
    """
    lost = variance / (variance + (1 + lead) ** 2)
    other = lead + variance / (1 + lead)
    growth = lost * np.log1p(-_STAKES) + (1 - lost) * np.log1p(_STAKES * other)
    best = growth.max(axis=0)  # Taken out, so that exp cannot overflow.
    wealth: Floats = runs * best + np.log(np.exp(runs * (growth - best)).mean(axis=0))
    return wealth
