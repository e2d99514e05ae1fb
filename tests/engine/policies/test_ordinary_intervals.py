"""The bars of a player that has no interval of its own."""

import math

import numpy as np
import pytest

from bandit_engine.knowledge.beliefs import interval_belief
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.knowledge.payout_models import BoundedPayouts, GaussianPayouts
from bandit_engine.policies import UCB, EpsilonGreedy, Greedy

COINS = Setting(2, 1000)


def after(payouts, setting=COINS, policy=None):
    seen = policy.start(setting) if policy else Evidence(setting)
    for payout in payouts:
        seen.record(np.array([0]), np.array([float(payout)]))
    belief = policy.belief(seen, None) if policy else interval_belief(seen)
    assert np.isnan([ends[1] for ends in belief.interval]).all()
    return belief.name, [ends[0] for ends in belief.interval]


# The first four are Newcombe's examples (Statistics in Medicine 17, 1998, table II).
@pytest.mark.parametrize("policy", [None, Greedy(), EpsilonGreedy()])
@pytest.mark.parametrize(
    ("wins", "pulls", "ends"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
        (1, 1, (1 / (1 + 1.96**2), 1)),
    ],
)
def test_wins_and_losses_get_wilsons_interval(policy, wins, pulls, ends):
    name, shown = after([1] * wins + [0] * (pulls - wins), policy=policy)
    assert name == "rough 95% interval (Wilson)" and shown == pytest.approx(ends, abs=5e-5)
    assert 0 <= shown[0] <= shown[1] <= 1


def test_gaussian_payouts_get_the_normal_interval():
    setting = Setting(2, 10, GaussianPayouts(sigma=2))
    assert after([1, 2, 3, 6], setting)[1] == pytest.approx((3 - 1.96, 3 + 1.96), abs=1e-4)


@pytest.mark.parametrize("shape", [(2, 2), (0.2, 0.2), (0.4, 3.6)])
def test_fractional_payouts_are_covered_95_times_in_100(shape):
    setting, mean = Setting(2, 10, BoundedPayouts()), shape[0] / sum(shape)
    samples = np.random.default_rng(1).beta(*shape, (400, 8))
    low, high = np.array([after(sample, setting)[1] for sample in samples]).T
    assert np.mean((low <= mean) & (mean <= high)) >= 0.95 and low.min() >= 0 and high.max() <= 1


def test_ucb_keeps_its_radius():
    name, ends = after([1], policy=UCB())
    assert name.startswith("Hoeffding") and ends[1] == pytest.approx(
        1 + math.sqrt(1.5 * math.log(2))
    )
