"""Power comes with its wrong-way results and its false alarms, wherever it is shown."""

import json
import math
import re
from collections import Counter
from dataclasses import replace

import pytest

import bandit_engine as be
from bandit_engine.cli.main import main
from bandit_engine.lab.experiments import View
from bandit_engine.lab.view_rows import view_rows

RUNS = 10_000
CLOSE = be.RecordedMachines.from_rates([0.05, 0.053], [1000, 1000])
REPLAY = be.RecordedMachines([[1, 1, 1, 0] * 10, [0, 0, 0, 1] * 10], replay=True)


def greedy_exactly(means, rounds):
    """The chances that the test rejects, and that it does so with machine 1 ahead."""
    states = Counter({((0, 0), (0, 0)): 1.0})
    for _ in range(rounds):
        after = Counter()
        for state, chance in states.items():
            scores = [wins / pulls if pulls else math.inf for pulls, wins in state]
            leaders = [i for i in (0, 1) if scores[i] == max(scores)]
            for i in leaders:
                for win, odds in ((1, means[i]), (0, 1 - means[i])):
                    new = list(state)
                    new[i] = state[i][0] + 1, state[i][1] + win
                    after[tuple(new)] += chance * odds / len(leaders)
        states = after
    rejects = first_ahead = 0
    for ((n, a), (m, b)), chance in states.items():
        rate = (a + b) / rounds
        if abs(a / n - b / m) > 1.959964 * math.sqrt(rate * (1 - rate) * (1 / n + 1 / m)):
            rejects += chance
            first_ahead += chance * (a / n > b / m)
    return rejects, first_ahead


@pytest.fixture(scope="module")
def exact():
    power, wrong = greedy_exactly([0.7, 0.9], 20)
    shares = power, wrong, greedy_exactly([0.8, 0.8], 20)[0]
    return pytest.approx(shares, abs=4 * math.sqrt(0.25 / RUNS))


def output(capsys, tmp_path, experiment, *options):
    (path := tmp_path / "experiment.toml").write_text(be.experiment_text(experiment), "utf-8")
    main(["--experiment", str(path), "--workers", "1", *options])
    text = capsys.readouterr().out
    return json.loads(text) if "--json" in options else text


def test_the_api_the_table_and_the_json_have_the_exact_shares(exact, capsys, tmp_path):
    [result] = be.simulate([0.7, 0.9], ["greedy"], rounds=20, runs=RUNS, seed=1)
    shares = result.significant, result.wrong_way, result.false_alarms
    assert shares == exact
    experiment = be.Experiment([0.7, 0.9], ["greedy"], 20, RUNS)
    [fields] = output(capsys, tmp_path, experiment, "--json")["results"]
    assert (fields["significant"], fields["wrong_way"], fields["false_alarms"]) == shares
    text = output(capsys, tmp_path, experiment)
    rows = "Power at 5%", "worse machine ahead", "False alarms with equal means"
    assert [float(re.search(rf"{row} +(\S+)%", text)[1]) / 100 for row in rows] == exact


def test_the_csv_and_a_sweep_have_them_too(exact, capsys, tmp_path):
    names = "significant", "wrong_way", "false_alarms"
    experiment = be.Experiment([0.7, 0.9], ["greedy"], 20, RUNS, view=View.FINDINGS)
    values = {row[2]: row[5] for row in view_rows(experiment, experiment.run(), View.FINDINGS)}
    assert [values[name] for name in names] == exact
    sweep = be.Sweep([be.Axis("rounds", [4, 20])], "significant")
    experiment = replace(experiment, rounds=4, sweep=sweep, view=View.SWEEP)
    header, _, row = view_rows(experiment, experiment.run(), View.SWEEP)
    assert [row[header.index(name)] for name in names] == exact
    point = output(capsys, tmp_path, experiment, "--json")["sweep"][1]
    assert (point["mean"], point["wrong_way"], point["false_alarms"]) == exact
    last_line = output(capsys, tmp_path, experiment).splitlines()[-1].split()
    assert [float(last_line[i]) for i in (2, 4, 5)] == exact


def test_greedy_has_more_power_than_an_even_split_only_by_breaking_the_test():
    greedy, even = be.simulate([0.85, 0.9], ["greedy", "even_split"], rounds=148, runs=4000, seed=1)
    found = [(r.significant, r.wrong_way, r.false_alarms) for r in (greedy, even)]
    assert found[0] == pytest.approx((0.31, 0.09, 0.27), abs=0.03)
    assert found[1] == pytest.approx((0.15, 0, 0.05), abs=0.02)


def test_a_long_simulation_prints_no_power_without_its_false_alarms(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr("bandit_engine.lab.power._QUICK", 0)
    experiment = be.Experiment([0.3, 0.5], ["ucb"], 20, 40)
    text = output(capsys, tmp_path, experiment)
    assert "Power at" not in text and "--view findings" in text
    assert output(capsys, tmp_path, experiment, "--json")["results"][0]["false_alarms"] is None
    text = output(capsys, tmp_path, experiment, "--view", "findings")
    assert "Power at" in text and "False alarms with equal means" in text


def test_recorded_counts_give_their_own_p(capsys, tmp_path):
    experiment = be.Experiment(CLOSE, ["ucb"], 20, 40)
    assert "p = 0.76, so it shows no clear difference" in output(capsys, tmp_path, experiment)
    p = output(capsys, tmp_path, experiment, "--json")["data_p_value"]
    assert p == pytest.approx(0.7615, abs=1e-4)
    assert view_rows(experiment, experiment.run(), View.FINDINGS)[-1][5] == p


@pytest.mark.parametrize(
    ("rates", "counts", "words"),
    [
        ([0.1, 0.2], [1000, 1000], "gives p < 0.001."),
        ([1, 0], [3, 3], "p = 0.014, but it has too few outcomes"),
        ([0, 0], [5, 5], "p = 1.00, so it shows no clear difference"),
    ],
)
def test_the_p_of_other_counts(rates, counts, words):
    world = be.RecordedMachines.from_rates(rates, counts)
    assert words in str(be.simulate(world, ["ucb"], rounds=5, runs=2, seed=1))


def test_a_replay_offers_no_test_and_a_stored_sweep_of_one_still_opens(capsys, tmp_path):
    sweep = be.Sweep([be.Axis("rounds", [20, 40])], "significant")
    experiment = be.Experiment(REPLAY, ["even_split"], 40, 40, sweep=sweep)
    results = experiment.run()
    result = results[experiment.jobs[0]]
    assert (result.significant, result.wrong_way, result.false_alarms) == (None, None, None)
    text = output(capsys, tmp_path, experiment)
    assert "Power" not in text and "p =" not in text and "a replay repeats the same rows" in text
    report = output(capsys, tmp_path, experiment, "--json")
    assert "significant" not in report["results"][0] and "data_p_value" not in report
    assert [point["mean"] for point in report["sweep"]] == [None, None]
    assert "significant" not in [row[2] for row in view_rows(experiment, results, View.FINDINGS)]


def test_a_sweep_picks_no_winner_among_equal_machines(capsys, tmp_path):
    sweep = be.Sweep([be.Axis("gap", [0, 1])], "picked_best")
    text = output(capsys, tmp_path, be.Experiment([1, 0], ["ucb"], 4, 2, sweep=sweep))
    *_, equal, apart, note = text.splitlines()
    assert (equal.split()[2], apart.split()[2]) == ("-", "1.000")
    assert "no winner" in note


def test_a_files_class_is_named(capsys, tmp_path):
    methods = "    def __init__(self, n): pass\n    def update(self, arm, reward): pass\n"
    (path := tmp_path / "two.py").write_text(
        "".join(
            f"class {name}:\n{methods}    def select_arm(self): return {arm}\n"
            for arm, name in enumerate(["Mine", "Baseline"])
        )
    )
    options = ["--means", "0", "0.5", "1", "--rounds", "2", "--runs", "2", "--policy", str(path)]
    main(options)
    assert "two.py:class=Baseline " in capsys.readouterr().out
    main([*options, "--json"])
    assert json.loads(capsys.readouterr().out)["results"][0]["class"] == "Baseline"
