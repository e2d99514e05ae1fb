"""Payouts that are drawn ahead are those that one run's environment draws on the spot."""

import numpy as np
import pytest

from bandit_engine import Machines
from bandit_engine.own.paying import payer
from bandit_engine.world.environment import Environment
from bandit_engine.world.vectorised_environment import VectorisedEnvironment


@pytest.mark.parametrize(
    ("payout", "count", "rounds"),
    [
        ("bernoulli", 200, 384),
        ("bernoulli", 200, 385),
        ("bernoulli", 200, 1000),
        ("bernoulli", 700, 385),
        ("gaussian", 200, 1000),
    ],
)
def test_many_runs_pay_as_each_one_does_alone_however_the_pulls_fall(payout, count, rounds):
    world, runs = Machines([0.3, 0.5, 0.8], payout), range(7, 7 + count)
    choices = np.random.default_rng(1).integers(3, size=(rounds, len(runs)))
    choices[:, 0] = 1
    choices[63:, 1], choices[:63, 1] = 2, 0
    choices[:, 2] = np.arange(rounds) // 65 % 2
    env = VectorisedEnvironment(world, 4, runs, rounds)
    cells = choices * len(runs) + np.arange(len(runs))
    paid = np.array([env.pay(t + 1, choices[t], cells[t]) for t in range(rounds)])
    for column in (0, 1, 2, 3, 199):
        pay, pulled = payer(Environment(world, 4, runs[column], rounds), [], []), choices[:, column]
        assert paid[:, column].tolist() == [pay(t, m) for t, m in enumerate(pulled.tolist(), 1)]
