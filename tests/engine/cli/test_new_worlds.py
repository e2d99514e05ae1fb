"""Visitors and a house in `bandit-sim`."""

import csv
import json

import pytest

import bandit_engine as be
from bandit_engine import House
from bandit_engine.cli.main import main
from bandit_engine.lab.experiments import View
from bandit_engine.lab.scripts import python_script
from tests.engine.classroom.test_tournament_entries import always
from tests.engine.rounds.small_worlds import two_kinds

SIZE = ["--rounds", "60", "--runs", "40", "--seed", "1", "--workers", "1"]
VISITORS = "--visitor=Early share 3 means 0.8 0.3\nLate share 2 means 0.2 0.7"
EACH_WORLD = pytest.mark.parametrize("option", [VISITORS, "--house-kind=mind_reader"])


@pytest.fixture
def sim(capsys):
    def run(*arguments):
        assert main([*SIZE, *map(str, arguments)]) == 0
        return capsys.readouterr().out

    return run


def test_visitors(sim):
    arguments = VISITORS, "--policy", "even_split"
    assert "the means depend on the visitor" in (text := sim(*arguments))
    assert "hindsight" not in text and "winner picked" not in text
    [result] = json.loads(sim(*arguments, "--json"))["results"]
    low, high = result["regret_range"]
    assert low < 60 * 0.5 / 2 < high  # Half of the pulls are wrong, and each costs 0.5.


def test_an_adversary(sim):
    arguments = (
        "--house-kind",
        "mind_reader",
        "--house-count",
        2,
        "--house-memory",
        1,
        "--policy",
        "ucb",
    )
    assert "in hindsight" in (text := sim(*arguments))
    assert "changes" not in text and "winner" not in text
    report = json.loads(sim(*arguments, "--json"))
    assert [machine["mean"] for machine in report["machines"]] == [None, None]
    [result] = report["results"]
    assert result["regret_range"][0] < result["regret"] < result["regret_range"][1]


@EACH_WORLD
def test_every_view_is_saved(sim, option, tmp_path):
    path = tmp_path / "numbers.csv"
    for view in set(View) - {View.SWEEP}:
        sim(option, "--view", view.value, "--csv", path)
        header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
        assert {len(row) for row in rows} == {len(header)}


@pytest.mark.parametrize("world", [two_kinds(), House("twin")])
def test_a_sweep_from_a_file_and_its_script(sim, world, tmp_path, capsys):
    experiment = be.Experiment(world, ["ucb"], 60, 40, sweep=be.Sweep([be.Axis("batch", [1, 5])]))
    path = tmp_path / "sweep.toml"
    path.write_text(be.experiment_text(experiment), encoding="utf-8")
    assert be.read_experiment(path) == experiment
    points = json.loads(sim("--experiment", path, "--json"))["sweep"]
    assert [point["value"] for point in points] == [1, 5]
    exec(python_script(experiment, path), {})
    assert f"mean={points[1]['mean']}" in capsys.readouterr().out


def test_a_list_of_tables_reaches_the_world(tmp_path):
    path = tmp_path / "kinds.toml"
    start = be.experiment_text(be.Experiment(two_kinds(), ["ucb"])).partition("[machines]")[0]
    tables = "[[machines.visitors]]\nmeans = [0.5, 1]\nshare = {}\n" * 2
    path.write_text(start + tables.format(0.25, 0.75), encoding="utf-8")
    assert be.read_experiment(path).machines.shares.tolist() == [0.25, 0.75]


@pytest.mark.parametrize(
    ("option", "widest"), [(VISITORS, "30"), ("--house-kind=mind_reader", "120")]
)
def test_a_tournament(sim, option, widest, tmp_path):
    for machine, name in enumerate(("ann", "bob")):
        (tmp_path / f"{name}.py").write_text(always(machine), encoding="utf-8")
    text = " ".join(sim(option, "--tournament", tmp_path).split())
    assert f" {widest}, so in 40 runs" in text and "Failed" not in text
