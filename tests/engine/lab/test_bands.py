"""The band allows for rare runs in every kind of world, and around every measure."""

import numpy as np
import pytest
from scipy.stats import binom

import bandit_engine as be
from bandit_engine.lab import bands
from bandit_engine.lab.measures import Measure
from bandit_engine.rounds.rare_runs import extreme_regrets, worst_regrets

COMMIT = "explore_then_commit:m=20"


def exact_commit_regret(m, rounds):
    """On means 0.9 and 0.5. A tie commits wrongly half of the time."""
    wins = np.arange(m + 1)
    behind = binom.cdf(wins - 1, m, 0.9) + binom.pmf(wins, m, 0.9) / 2
    return 0.4 * (m + (rounds - 2 * m) * (binom.pmf(wins, m, 0.5) * behind).sum())


def test_drift_does_not_make_a_stuck_policy_recover():
    world = be.ChangingMachines([0.9, 0.5], drift=0.0005)
    [result] = be.simulate(world, [COMMIT], rounds=10_000, runs=100, seed=2)
    assert result.regret < 8.1  # No run was stuck.
    assert result.regret_range[1] > exact_commit_regret(20, 10_000) > 14
    assert bands.too_few_runs(result)


@pytest.mark.parametrize(
    "world",
    [
        be.ChangingMachines([0.9, 0.5], drift=0.02),
        be.ChangingMachines([0] * 10, "gaussian", drift=0.01),
        be.ChangingMachines([0.5, 0.5], changes={100: [0.9, 0.2]}, drift=0.005),
        be.RedrawnMachines(2),
        be.RedrawnMachines(10, be.Normal(0, 3), "gaussian"),
    ],
)
def test_the_worst_regret_is_near_or_above_that_of_the_dealt_means(world):
    gaps = [
        np.broadcast_to(segment.gaps.max(axis=1).mean(axis=1), segment.rounds)
        for segment in world.segments(7, range(500), 300)
    ]
    rounds = np.array([50, 100, 300])
    ratios = worst_regrets(world, rounds) / np.concatenate(gaps).cumsum()[rounds - 1]
    assert 0.8 < ratios.min() <= ratios.max() < 3


def test_a_policy_that_recovers_may_yet_miss_a_change_or_be_misled_by_replayed_rows():
    def bad(world):
        return extreme_regrets(world, be.Thompson(), np.array([1000]), np.array([2.0]))[1][0]

    assert bad(be.Machines([1, 0])) == 20
    assert bad(be.ChangingMachines([1, 0], changes={601: [0.5, 1]})) == 20 + 400 * 0.5
    assert bad(be.RecordedMachines([[1] * 1000, [0] * 1000], replay=True)) == 1000


def test_a_disaster_that_no_run_met_is_within_the_bands_of_reward_and_bias():
    world = be.RecordedMachines([[10] * 9999 + [-90_000], [10] * 9999 + [-99_990]])
    [result] = be.simulate(world, ["even_split"], rounds=10, runs=40, seed=1)
    assert (result.reward, result.reward_se) == (pytest.approx(10), 0)
    for measure, truth in ((Measure.REWARD, 0.999 / 2), (Measure.BIAS, 0)):
        low, high = bands.final_band(result, measure)
        assert low < truth < high
    assert (bands.reward_band(result)[0] < 0).all()


def test_a_paired_difference_allows_for_stuck_runs():
    short, long = be.simulate(
        [0.5, 0.9], ["explore_then_commit:m=15", COMMIT], rounds=2000, runs=100, seed=1
    )
    difference = be.paired_difference(short, long)
    assert (difference.mean, difference.se) == (pytest.approx(-2), 0)
    truth = exact_commit_regret(15, 2000) - exact_commit_regret(20, 2000)
    assert difference.range[0] < 0 < truth < difference.range[1]
