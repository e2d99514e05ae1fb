"""The cheap bounds that spare Bayes-UCB most of its quantiles change no choice."""

import math

import numpy as np
import pytest
from scipy import stats

from bandit_engine import Machines
from bandit_engine.blocks import Job, run_blocks
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.posteriors import BetaPosterior
from bandit_engine.policies import as_policy
from tests.tours import toured


def counts(seed, shape, most):
    return np.floor(most ** np.random.default_rng(seed).random((2, *shape)))


@pytest.mark.parametrize("most", [30, 5000, 1_000_000])
@pytest.mark.parametrize("chance", [0.5, 0.05, 1e-3, 1e-6])
def test_the_bounds_hold_right_beside_the_true_quantile(most, chance):
    a, b = counts(1, (3000,), most)
    posterior, truth = BetaPosterior(a, b), stats.beta(a, b)
    assert posterior.may_exceed(truth.isf(chance * 1.001), chance).all()
    assert not posterior.must_exceed(truth.isf(chance / 1.001), chance).any()


def test_the_bounds_are_close_enough_to_settle_most_cases():
    a, b = counts(2, (3000,), 5000)
    posterior, truth = BetaPosterior(a, b), stats.beta(a, b)
    assert not posterior.may_exceed(truth.isf(0.0007), 0.001).any()
    # The lower bound is close for machines that mostly win.
    assert posterior.must_exceed(truth.isf(0.0015), 0.001)[a > b].mean() > 0.9


@pytest.mark.parametrize("t", [2, 3, 40, 5000, 1_000_000])
def test_the_candidates_are_those_with_the_highest_quantile(t):
    policy = as_policy("bayes_ucb")
    seen = policy.start(Setting(4, 1_000_000), runs=1000)
    a, b = counts(t, (4, 1000), t)
    seen.t, seen.memory = t, {"a": a, "b": b}
    quantiles = stats.beta(a, b).ppf(1 - 1 / t)
    expected = quantiles >= quantiles.max(axis=0) - 1e-12
    assert np.array_equal(policy.decide(seen, None).candidates, expected)


@pytest.mark.parametrize(
    "means", toured([[0.1, 0.5, 0.5, 0.6], [1, 1, 0.9, 0], [0, 0, 0.02, 0]]), ids=str
)
def test_whole_runs_are_the_same_with_and_without_the_bounds(monkeypatch, means):
    job, played = Job(Machines(means), as_policy("bayes_ucb"), 200, seed=4), []
    for threshold in (0, math.inf):
        monkeypatch.setattr("bandit_engine.policies.bayes_ucb._BOUNDS_FROM", threshold)
        [block] = run_blocks(job, [range(60)])
        played.append((block.regrets, block.pulls, block.curves.regret.mean))
    np.testing.assert_equal(*played)
