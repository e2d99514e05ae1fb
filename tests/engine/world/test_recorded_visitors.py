import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from bandit_engine import InputError, RecordedMachines, read_data, read_experiment, simulate
from bandit_engine.cli.main import main
from bandit_engine.data import Reading
from bandit_engine.knowledge.feature_rows import FeatureRows
from bandit_engine.world.environment import Environment
from bandit_engine.world.packing import packed_text, unpacked_numbers
from bandit_engine.world.schema import read_world
from bandit_engine.world.vectorised_environment import VectorisedEnvironment

SAMPLE = Path(__file__).parents[2] / "data/formats/experiment-v1-visitors.toml"
# At east, both regions average 30, so only the visitor tells which payouts are due.
DELAYS = """server,region,ms
east,EU,20
east,EU,40
west,EU,10
east,US,29
east,US,31
west,US,50
west,US,70
west,US,90
"""
RECORDS = {(0, 0): {20, 40}, (0, 1): {10}, (1, 0): {29, 31}, (1, 1): {50, 70, 90}}


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "delays.csv").write_text(DELAYS, "utf-8")
    return path


@pytest.fixture
def world(path):
    table = read_data(path, Reading(visitor_columns=["region"], better="lower"))
    return RecordedMachines.from_table(table, source="delays.csv")


def test_a_pull_pays_what_that_kind_was_paid_there(world):
    rounds = 200
    env, many = Environment(world, 3, 0, rounds), VectorisedEnvironment(world, 3, range(1), rounds)
    paid = {cell: set() for cell in RECORDS}
    for index, kind in enumerate(env.visitors.tolist()):
        machine = np.array([index % 2])
        payout = env.pay(index, index % 2, index // 2)
        assert many.pay(index + 1, machine, machine).tolist() == [payout]
        paid[kind, index % 2].add(payout)
    assert paid == RECORDS
    assert set(env.pay_all(np.flatnonzero(env.visitors == 1), 1, 0)) == RECORDS[1, 1]


def test_a_game_of_one_round_pays_its_visitor_too(world):
    for seed in range(8):
        env = Environment(world, seed, 0, 1, order=(1, 0))
        assert env.pay(0, 0, 0) in RECORDS[env.visitors[0], 1]


def test_regret_is_in_real_units_against_each_kinds_best(world):
    # Taking turns errs half the time: by 20 for the 3/8 from the EU, and by 40 for the rest.
    [result] = simulate(world, ["even_split"], rounds=40, runs=400, seed=1)
    assert abs(result.regret - 40 * 16.25) <= 4 * result.regret_se


def test_it_is_a_value_that_files_and_workers_get_whole(world):
    assert world.setting(5).feature_names == ("constant", "region = EU", "region = US")
    for twin in (read_world(world.describe()), pickle.loads(pickle.dumps(world))):
        assert (twin, hash(twin), twin.setting(5)) == (world, hash(world), world.setting(5))
        assert twin.means_by_kind.tolist() == [[30, 10], [30, 70]]
    assert world.with_batch(5) != world == read_experiment(SAMPLE).machines


@pytest.mark.parametrize(("place", "value"), [(0, 2), (2, 0), (4, 3), (8, 31), (12, np.nan)])
def test_numbers_that_no_table_could_give_are_refused(world, place, value):
    description = world.describe()
    numbers = unpacked_numbers(description["data.payouts"], 100).copy()
    numbers[place] = value
    with pytest.raises(InputError, match=r"data\.payouts"):
        read_world(description | {"data.payouts": packed_text(numbers)})


@pytest.mark.parametrize(
    "change",
    [{"data.kinds": 3}, {"data.visitors": []}, {"data.visitors": [[3]]}, {"data.payouts": "x"}],
)
def test_a_damaged_description_is_refused(world, change):
    with pytest.raises(InputError, match=r"data\."):
        read_world(world.describe() | change)


def test_the_command_reports_the_visitors_and_says_why_it_cannot_replay(path, capsys):
    options = ["--data", str(path), "--visitor-column", "REGION", "--better", "lower"]
    assert main([*options, "--rounds", "5", "--runs", "2", "--json"]) == 0
    data = json.loads(capsys.readouterr().out)["data"]
    assert (data["visitor_columns"], data["kinds"], data["means"]) == (["region"], 2, [30, 47.5])
    with pytest.raises(SystemExit, match="2"):
        main([*options, "--replay"])
    assert "Visitors cannot be replayed" in capsys.readouterr().err


def test_feature_rows_read_as_tuples():
    rows = FeatureRows(np.array([[1.0, 2, 3], [4, 5, 6]]))
    assert (list(rows), rows[-1], rows[:1]) == ([(1, 2, 3), (4, 5, 6)], (4, 5, 6), ((1, 2, 3),))
    assert np.array(rows).tolist() == [[1, 2, 3], [4, 5, 6]]
    assert rows != FeatureRows(np.array([[1.0, 2, 3], [4, 5, 7]]))
