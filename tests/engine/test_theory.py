import math

import numpy as np
import pytest

from bandit_engine import (
    UCB,
    ExploreThenCommit,
    Machines,
    RedrawnMachines,
    Thompson,
    Uniform,
    lai_robbins,
    simulate,
    ucb_bound,
)
from bandit_engine.theory import exact_regret, thompson_bound, ucb_caveat
from tests.tours import toured


@pytest.mark.parametrize(
    ("means", "constant"),
    [
        ([0.9, 0.8, 0.7], "3.5536"),
        ([0.9, 0.8], "2.2521"),
        ([0.5] + [0.4] * 9, "44.697"),
        ([0.1] + [0.05, 0.02, 0.01] * 3, "17.445"),
    ],
)
def test_the_lai_robbins_constant(means, constant):
    assert f"{lai_robbins(Machines(means)).constant:.5g}" == constant


def test_where_the_lai_robbins_slope_applies():
    line = lai_robbins(Machines([0, -0.5, 0], "gaussian", sigma=2))
    assert line.constant == 16 and "not a floor" in line.label
    assert lai_robbins(Machines([0.5, 0])).constant == pytest.approx(0.5 / math.log(2))
    for machines in (Machines([0.6, 0.5], "beta"), RedrawnMachines(2), Machines([1, 0.5])):
        assert lai_robbins(machines) is None


def test_thompsons_bound_needs_its_own_prior():
    bound = thompson_bound(RedrawnMachines(10), Thompson())
    assert bound.at(np.array([1000])) == pytest.approx([107.298], abs=1e-3)
    for machines, policy in [
        (Machines([0.4, 0.6]), Thompson()),
        (RedrawnMachines(2), Thompson(a=2)),
        (RedrawnMachines(2), UCB()),
        (RedrawnMachines(2, Uniform(0, 0.5)), Thompson()),
        (RedrawnMachines(2, payout="gaussian"), Thompson()),
    ]:
        assert thompson_bound(machines, policy) is None


def test_the_bounds_on_pulls_add_up_to_the_theorem():
    ucb, timid = simulate([0.9, 0.4, 0.7], ["ucb", "ucb:alpha=1"], rounds=100, runs=1, seed=1)
    expected = [math.nan, 24 * math.log(100) + 3, 150 * math.log(100) + 3]
    assert ucb.pull_bounds == pytest.approx(expected, nan_ok=True)
    assert ucb.pull_bounds[1:] @ [0.5, 0.2] == pytest.approx(ucb.bound)
    assert timid.pull_bounds is None


def test_what_is_said_of_the_ucb_bound():
    machines = Machines([0.6, 0.5])
    assert "usually stated" in ucb_bound(machines, UCB(2)).label
    assert "usually stated" not in ucb_bound(machines, UCB(3)).label
    assert "guarantee is gone" in ucb_caveat(machines, UCB(1), 100)
    assert "above the worst possible regret (512.8)" in ucb_caveat(machines, UCB(), 5128)
    assert ucb_caveat(machines, UCB(), 5130) == ""
    assert ucb_bound(RedrawnMachines(2), UCB()) is None


@pytest.mark.parametrize(
    ("gap", "rounds", "m", "regret"),
    toured(
        [
            (0.1, 2000, 246, 44.762),
            (0.2, 1000, 25, 50.553),
            (0.2, 1000, 50, 38.558),
            (0.2, 1000, 75, 33.757),
            (0.2, 1000, 100, 32.584),
            (0.2, 11, 100, 1.1),
        ],
        (0.2, 1000, 100, 32.584),
        (0.2, 11, 100, 1.1),
    ),
)
def test_explore_then_commit_on_two_gaussian_machines(gap, rounds, m, regret):
    machines, policy = Machines([0, -gap], "gaussian"), ExploreThenCommit(m)
    assert exact_regret(machines, policy, rounds) == pytest.approx(regret, abs=5e-4)
    [result] = simulate(machines, [policy], rounds=rounds, runs=2000, seed=1)
    assert abs(result.regret - regret) <= 4 * result.regret_se


def test_the_best_trial_length():
    machines = Machines([0, -0.1], "gaussian")
    regrets = {m: exact_regret(machines, ExploreThenCommit(m), 2000) for m in range(1, 1000)}
    assert min(regrets, key=regrets.get) == 246
