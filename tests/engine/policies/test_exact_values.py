"""Simulations against values from dynamic programming, which involve no sampling."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

from bandit_engine import new_game, simulate
from bandit_engine.policies import POLICIES
from tests.tours import first_of_each, toured

CASES = json.loads((Path(__file__).parents[2] / "data/exact-values.json").read_text())
SHORT = [case for case in CASES if case["horizon"] <= 21]


def describe(case):
    return f"{case['policy']}-{case['params']}-{case['means']}"


@pytest.mark.parametrize("case", first_of_each(CASES, lambda case: case["policy"]), ids=describe)
def test_a_batch_meets_the_exact_regret_and_pulls(case):
    runs, rounds = 20_000, case["horizon"]
    policy = POLICIES[case["policy"]](**case["params"])
    [result] = simulate(case["means"], [policy], rounds=rounds, runs=runs, seed=1)
    assert abs(result.regret - case["regret"]) <= 4 * case["regret_sd"] / math.sqrt(runs) + 1e-9
    assert result.regret_sd == pytest.approx(case["regret_sd"], rel=0.05, abs=1e-9)
    # A count from 0 to T with mean m has a variance of at most m(T − m).
    expected = np.array(case["pulls"])
    assert (
        abs(result.pulls - expected) <= 4 * np.sqrt(expected * (rounds - expected) / runs)
    ).all()


@pytest.mark.parametrize("case", toured(SHORT, SHORT[-1]), ids=describe)
def test_single_games_meet_the_exact_regret(case):
    runs, regrets = 300, []
    policy = POLICIES[case["policy"]](**case["params"])
    for seed in range(runs):
        game = new_game(case["means"], [policy], rounds=case["horizon"], seed=seed)
        game.seek(case["horizon"])
        regrets.append(game.snapshot().standings[0].score.regret)
    assert abs(np.mean(regrets) - case["regret"]) <= 4 * case["regret_sd"] / math.sqrt(runs) + 1e-9
