import math

import pytest

from bandit_engine import ChangingMachines, RecordedMachines, exp3_bound, simulate
from bandit_engine.lab.results_table import results_table

# The leader changes in every round.
TRAP = [[0.5] + [0, 1] * 200, [0] + [1, 0] * 200]


def test_exp3_keeps_under_its_bound():
    table = RecordedMachines(TRAP, replay=True)
    exp3, other = simulate(table, ["exp3", "exp3_ix"], rounds=400, runs=300, seed=1)
    assert exp3.bound == pytest.approx(math.sqrt(2 * 400 * 2 * math.log(2)))
    assert exp3.regret + 4 * exp3.regret_se < exp3.bound and other.bound is None
    assert "Exp3 bound" in results_table([exp3, other])


def test_the_bound_follows_eta_and_the_units():
    grams = RecordedMachines([[100, 300] * 5, [200, 100] * 5], replay=True)
    assert exp3_bound(grams, "exp3:eta=0.5", 10).at(4) == pytest.approx(200 * (math.log(4) + 2))


@pytest.mark.parametrize(
    "world",
    [
        RecordedMachines(TRAP),
        RecordedMachines(TRAP, replay=True, batch=5),
        ChangingMachines([0, 1], changes={5: [1, 0]}),
    ],
)
def test_there_is_none_but_on_a_fixed_table_with_prompt_reports(world):
    assert exp3_bound(world, "exp3", 100) is None
