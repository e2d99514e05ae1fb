import json
import math
from pathlib import Path

import numpy as np
import pytest

from bandit_engine import Machines, RecordedMachines, new_game, simulate
from bandit_engine.policies import POLICIES
from tests.tours import first_of_each

EXACT = json.loads((Path(__file__).parents[2] / "data/exact-values-settings.json").read_text())
NAMING = [case for case in EXACT["games"] if "picked_best" in case]
CLEAR = Machines([9, 1, 5, 7, 3], "gaussian", sigma=0.01)


@pytest.mark.parametrize(
    "case",
    first_of_each(NAMING, lambda case: case["policy"]),
    ids=lambda case: f"{case['policy']}-{case['horizon']}",
)
def test_exact_values(case):
    runs, policy = 60_000, POLICIES[case["policy"]]()
    [result] = simulate(case["world"]["means"], [policy], rounds=case["horizon"], runs=runs, seed=3)
    assert result.regret == pytest.approx(case["regret"], abs=4 * case["regret_sd"] / runs**0.5)
    assert result.picked_best == pytest.approx(case["picked_best"], abs=2 / runs**0.5)


@pytest.mark.parametrize(
    ("policy", "wrong"), [("successive_rejects", 0.150), ("sequential_halving", 0.229)]
)
def test_the_chance_of_a_wrong_name_on_six_machines(policy, wrong):
    means, runs = [0.5, 0.42, 0.4, 0.4, 0.35, 0.35], 3000
    [result] = simulate(means, [policy], rounds=600, runs=runs, seed=1)
    error = math.sqrt(wrong * (1 - wrong) / runs)
    assert 1 - result.picked_best == pytest.approx(wrong, abs=4 * error)


def drops(world, policy, rounds):
    """The round after which each machine is first shown as dropped."""
    game, after = new_game(world, [policy], rounds=rounds, seed=1), {}
    for t in range(rounds + 1):
        game.seek(t)
        for machine in np.flatnonzero(game.snapshot().followed.belief.dropped).tolist():
            after.setdefault(machine, t)
    return after


def test_rejects_drops_the_worst_at_each_planned_round():
    # 95 / (107/60) = 53.27, which over 5, 4, 3 and 2 is 11, 14, 18 and 27 pulls.
    assert drops(CLEAR, "successive_rejects", 100) == {1: 55, 4: 67, 2: 79, 3: 97}


def test_a_whole_quotient_is_not_rounded_up():
    # 16 / (4/3) is exactly 12, so 4 and then 6 pulls each.
    world = Machines([9, 5, 1], "gaussian", sigma=0.01)
    assert drops(world, "successive_rejects", 19) == {2: 12, 1: 16}


def test_phases_with_no_new_pulls_end_together():
    assert drops(CLEAR, "successive_rejects", 6) == dict.fromkeys([1, 2, 3, 4], 5)


def test_halving_keeps_the_larger_half():
    # Three phases: 5 × 6, 3 × 11 and 2 × 16 pulls.
    assert drops(CLEAR, "sequential_halving", 100) == {1: 30, 4: 30, 2: 63, 3: 95}


def test_halving_judges_a_phase_by_its_own_pulls():
    # The first machine leads by 1 to 0.5 after phase 1, and trails by 0.4 to 0.5 in phase 2.
    columns = [[1] * 8 + [0.4] * 8, [0.5] * 16, [0] * 16, [0] * 16]
    world = RecordedMachines(columns, replay=True)
    assert drops(world, "sequential_halving", 16) == {2: 8, 3: 8, 0: 16}


@pytest.mark.parametrize("policy", ["successive_rejects", "sequential_halving"])
def test_ties_are_broken_fairly_and_the_lowest_cost_is_kept(policy):
    [tied] = simulate([1, 1, 1], [policy], rounds=14, runs=6000, seed=2)
    assert tied.pulls == pytest.approx([14 / 3] * 3, abs=0.1)
    costs = RecordedMachines([[5.0], [1.0], [3.0]], better="lower")
    assert set(drops(costs, policy, 30)) == {0, 2}


def test_a_cut_is_announced_in_the_next_round():
    game = new_game(CLEAR, ["successive_rejects"], rounds=100, seed=1)
    game.seek(55)
    sentence = game.snapshot().followed.explanation.sentence
    assert sentence.startswith("Machine 2 is out, and phase 2 of 4 brings each of 4 machines to 14")
