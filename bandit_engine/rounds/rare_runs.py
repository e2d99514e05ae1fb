"""Confidence bands for a mean over runs, allowing for rare runs that the sample may have missed.

Two standard errors each way are too few when some stuck runs carry the mean, and most of all
before the first of them is seen. So each edge is worked out with an imagined run at that extreme.
"""

import math

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.policies import Policy
from bandit_engine.rounds.curves import Moments
from bandit_engine.world.world import World

Band = tuple[Floats, Floats]

# What a bad start may cost a policy that recovers from it, in mean regrets.
_BAD_START = 10
_SAMPLED_RUNS = 100  # How many runs estimate the worst gap where means are redrawn.


def band(moments: Moments, lowest: Floats | float, highest: Floats | float) -> Band:
    """A band of about 95% for the true mean, if runs lie from `lowest` to `highest`."""

    def edge(extreme: Floats, side: int) -> Floats:
        joined = moments.merged(Moments(1, extreme, np.zeros_like(extreme)))
        assert joined.se is not None
        return joined.mean + side * 2 * joined.se

    mean = moments.mean
    return edge(np.minimum(lowest, mean), -1), edge(np.maximum(highest, mean), 1)


def worst_regrets(world: World, rounds: Ints) -> Floats:
    """After each of `rounds`, the pseudo-regret of always pulling the worst machine.

    Where that differs from run to run, it is the mean over the runs, or a bound on that.
    """
    if visitors := world.visitor_summary:
        return rounds.astype(np.float64) * visitors.worst_gap
    runs = range(1 if world.first_means else _SAMPLED_RUNS)
    segments = world.without_drift().segments(0, runs, int(rounds[-1]))
    lengths, gaps = np.array([(s.rounds, s.gaps.max(axis=1).mean()) for s in segments]).T
    # On average, K normal walks of t steps end within 2 √(2t ln K) steps of each other.
    spreading = world.drift * 2 * math.sqrt(2 * math.log(len(world)))
    widest = world.payout.units.span if world.payout.bounded else math.inf

    def cost(played: Floats, gap: Floats) -> Floats:
        return played * np.minimum(gap + spreading * 2 / 3 * np.sqrt(played), widest)

    ends, costs = lengths.cumsum(), cost(lengths, gaps)
    at = ends.searchsorted(rounds)
    worst: Floats = (costs.cumsum() - costs)[at] + cost(rounds - (ends - lengths)[at], gaps[at])
    return worst


def extreme_regrets(world: World, policy: Policy, rounds: Ints, mean: Floats) -> Band:
    """After each of `rounds`, the regrets of the good and the bad run to imagine.

    `mean` is that of real runs.
    """
    if world.regret_in_hindsight:
        return world.hindsight_limits(rounds)
    return np.zeros(len(rounds)), _bad_regrets(world, policy, rounds, mean)


def _bad_regrets(world: World, policy: Policy, rounds: Ints, mean: Floats) -> Floats:
    worst = worst_regrets(world, rounds)
    if policy.can_get_stuck or policy.is_users_subclass():
        return worst
    # It recovers from bad luck on the first means, but perhaps not from what they do next.
    moved = np.zeros(len(rounds))
    if world.first_means and not world.fixed_means:
        steady = min((t - 1 for t in world.change_rounds if t > 1), default=rounds[-1])
        moved = worst - np.ptp(world.first_means) * np.minimum(rounds, steady)
    return np.minimum(worst, _BAD_START * mean + moved)
