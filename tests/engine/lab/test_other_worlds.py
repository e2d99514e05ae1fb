"""Sweeps, bands, tables and scripts in worlds other than the textbook's."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest

import bandit_engine as be
from bandit_engine.cli.main import main
from bandit_engine.lab import bands
from bandit_engine.lab.experiments import View
from bandit_engine.lab.scripts import python_script
from bandit_engine.lab.view_rows import view_rows

COIN = "epsilon_greedy:epsilon=1"
HOSTILE = ['"); raise SystemExit("\\', '{0} \'é\' """ # ' + "long " * 17]
DIETS = be.RecordedMachines([[200, 220], [290, 310, 300]], ["oats", "rye"], unit="grams")
WORLDS = {
    "named": be.Machines([0.1 + 0.2, 1 / 3], names=HOSTILE, batch=3),
    "gaussian": be.Machines([0, -0.2], "gaussian", sigma=0.3),
    "changing": be.ChangingMachines(
        [0.2, 0.6], "beta", changes={5: [0.9, 0.1]}, drift=0.01, kappa=7
    ),
    "redrawn": be.RedrawnMachines(3, be.Normal(1, 2), "gaussian", batch=2),
    "rates": be.RecordedMachines.from_rates([40 / 3756, 0.5], [3756, 10], HOSTILE),
    "amounts": DIETS,
    "replay": be.RecordedMachines([[0, 1, 1] * 4, [1, 0, 0] * 4], replay=True),
}


def swept(world, parameter, values, policy=COIN, measure="regret", rounds=12, runs=40):
    sweep = be.Sweep([be.Axis(parameter, values)], measure)
    return be.Experiment(world, [policy], rounds, runs, seed=5, sweep=sweep)


@pytest.mark.parametrize(
    ("parameter", "value", "world", "rounds"),
    [
        ("batch", 4, be.Machines([0.3, 0.6], batch=4), 12),
        ("drift", 0.1, be.ChangingMachines([0.3, 0.6], drift=0.1), 12),
        ("rounds", 30, be.Machines([0.3, 0.6]), 30),
    ],
)
def test_a_swept_setting_is_that_world_run_alone(parameter, value, world, rounds):
    experiment = swept([0.3, 0.6], parameter, [value, 10 * value], "moss")
    point = experiment.sweep_lines[0].points(experiment.run())[0]
    assert point.mean == be.simulate(world, ["moss"], rounds=rounds, runs=40, seed=5)[0].regret


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((DIETS, "drift", [0, 0.1]), "needs typed means"),
        ((DIETS, "batch", [1, 2.5]), "whole numbers, not 2.5"),
        ((WORLDS["replay"], "rounds", [5, 13]), "12 rows"),
        (([0.3, 0.6], "drift", [0, 0.1], COIN, "bias"), "the means change"),
        (([0.3, 0.6, 0.1], "rounds", [5, 9], COIN, "significant"), "there are 3"),
        ((DIETS, "rounds", [5, 9], COIN, "significant"), "0 or 1"),
    ],
)
def test_a_sweep_that_makes_no_sense_says_why(arguments, message):
    with pytest.raises(be.InputError, match=message):
        swept(*arguments)


def test_the_command_sweeps_a_finding_over_the_horizon(tmp_path, capsys):
    # Sure machines: one coin toss finds the winner half the time.
    experiment = swept([0, 1], "rounds", [1, 2, 1000], measure="picked_best", runs=1000)
    text = be.experiment_text(experiment).replace("2, 1000]", '2, "1,000"]')
    assert "1,000" in text
    (path := tmp_path / "sweep.toml").write_text(text, encoding="utf-8")
    main(["--experiment", str(path), "--json"])
    points = json.loads(capsys.readouterr().out)["sweep"]
    assert [point["value"] for point in points] == [1, 2, 1000]
    assert points[2]["mean"] == 1
    first = points[0]["mean"]
    assert first == pytest.approx(0.5, abs=4 * 0.5 / math.sqrt(1000))
    assert points[0]["se"] == pytest.approx(math.sqrt(first * (1 - first) / 999))


def test_the_reward_band_is_in_real_units():
    result = be.simulate(DIETS, [COIN], rounds=30, runs=400, seed=1)[0]
    low, high = (edge[5:] for edge in bands.reward_band(result))
    assert np.mean((low < 255) & (high > 255)) >= 0.85
    assert 240 < low.min() < high.max() < 270


def test_the_imagined_bad_run_follows_the_changes():
    # Nothing can be lost before round 11, and 1 a round from then on.
    world = be.ChangingMachines([1, 1], changes={11: [1, 0]})
    result = be.simulate(world, ["greedy"], rounds=20, runs=40, seed=1)[0]
    with_bad_run = np.append(result.regrets, 10)
    high = result.regret_band[1]
    assert high[9] == 0
    assert high[-1] == pytest.approx(with_bad_run.mean() + 2 * with_bad_run.std(ddof=1) / 41**0.5)


def test_the_text_has_names_units_findings_and_the_lost_assumption():
    def text(world):
        return str(be.simulate(world, ["ucb"], rounds=12, runs=40, seed=1))

    assert all(words in text(DIETS) for words in ("grams", "\noats ", "Bias of rye", "100.0%"))
    assert "False alarms" in text([0.3, 0.3])
    assert "Power" in text([0.3, 0.5])
    assert "does not apply here: payouts are reported late" in text(WORLDS["named"])
    assert "Bias" not in text(WORLDS["changing"])


def test_the_rows_have_each_finding_and_the_unit():
    experiment = be.Experiment(
        be.RecordedMachines([[2], [5]], ["a", "b"], unit="kg"), ["greedy"], 4, 3
    )
    results = experiment.run()
    assert [row[2:] for row in view_rows(experiment, results, View.FINDINGS)[1:]] == [
        ("regret", None, "", 3, 0, "kg"),
        ("reward", None, "", 17 / 4, 0, "kg"),
        ("picked_best", None, "", 1, 0, ""),
        ("bias", 1, "a", 0, 0, "kg"),
        ("bias", 2, "b", 0, 0, "kg"),
    ]
    assert [row[-1] for row in view_rows(experiment, results, View.TABLE)] == ["unit", "kg"]


def run_script(script):
    made = {}
    exec(script, made)
    return made


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_the_script_gives_the_same_numbers(world, tmp_path, capsys):
    experiment = swept(world, "batch", [1, 5], "ucb:alpha=0.12345678901234567", "reward")
    experiment = replace(experiment, seed=2**64 - 1)
    (data := tmp_path / "Ann's data.toml").write_text(be.experiment_text(experiment), "utf-8")
    made, results = run_script(python_script(experiment, data)), experiment.run()
    assert made["machines"].names == world.names
    assert made["simulation"][0].regrets.tolist() == results[experiment.jobs[0]].regrets.tolist()
    printed = capsys.readouterr().out
    assert all(repr(point) in printed for point in experiment.sweep_lines[0].points(results))


def test_the_script_reads_an_own_policy_by_its_path(tmp_path):
    (path := tmp_path / "it's mine.py").write_text(
        "class Policy:\n"
        "    def __init__(self, n_arms): pass\n"
        "    def select_arm(self): return 0\n"
        "    def update(self, arm, reward): pass\n"
    )
    experiment = be.Experiment([0.25, 0.75], [be.read_own_policy(path)], rounds=10, runs=2)
    assert run_script(python_script(experiment))["simulation"][0].regret == 5
