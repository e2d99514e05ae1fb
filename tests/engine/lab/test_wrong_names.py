"""The chance of a wrong name, and when Elimination is sure."""

import csv
import json
import math

import pytest

from bandit_engine import Axis, Experiment, InputError, Machines, RedrawnMachines, Sweep, simulate
from bandit_engine.cli.main import main
from bandit_engine.lab.bands import final_band
from bandit_engine.lab.measures import Measure
from bandit_engine.lab.scripts import python_script


def test_wrong_names_match_the_values_of_a_separate_simulation():
    expected = {"even_split": 0.217, "sequential_halving": 0.229, "successive_rejects": 0.150}
    results = simulate(
        [0.5, 0.42, 0.4, 0.4, 0.35, 0.35], [*expected], rounds=600, runs=2000, seed=1
    )
    assert [r.wrong_name for r in results] == pytest.approx(list(expected.values()), abs=0.035)


def test_each_run_of_redrawn_means_has_its_own_best_machine():
    # One pull of each: they differ half the time, and the winner is then the better in 5 of 6.
    [result] = simulate(RedrawnMachines(2), ["even_split"], rounds=2, runs=20_000, seed=1)
    assert result.picked_best == pytest.approx(2 / 3, abs=0.012)
    assert result.bias is result.significant is result.sure is None


def test_elimination_is_sure_after_the_sweep_in_which_the_intervals_part():
    sweeps = next(r for r in range(1, 99) if 2 * math.sqrt(math.log(12 * r * r / 0.05) / 2 / r) < 1)
    for rounds, expected in ((3 * sweeps - 1, (0, None, None)), (500, (1, 3 * sweeps, 0))):
        [r] = simulate([0, 1, 0], ["elimination:delta=0.05"], rounds=rounds, runs=40, seed=1)
        assert (r.sure, r.sure_round, r.sure_wrong) == expected


def test_a_budget_sweep_has_runs_of_its_own_and_leaves_out_budgets_that_are_too_small():
    sweep = Sweep([Axis("rounds", [4, 8, 50])], "wrong_name")
    world = Machines([1, 0, 0, 0]).with_goal("name_the_best")
    experiment = Experiment(world, ["sequential_halving", "even_split"], 50, 1000, sweep=sweep)
    halving, even = experiment.sweep_lines
    assert [job.rounds for job in halving.jobs] == [8, 50] and even.values == (4, 8, 50)
    result = experiment.run()[halving.jobs[0]]
    # With no wrong name in n runs, the rule of three allows a chance of 3/n.
    assert final_band(result, Measure.WRONG_NAME) == pytest.approx((0, 0.003), abs=1e-4)
    assert "with_goal('name_the_best')" in python_script(experiment)
    with pytest.raises(InputError, match="at least 8 rounds"):
        Experiment(world, ["sequential_halving"], sweep=Sweep([Axis("rounds", [4, 6])]))


def test_the_command_reports_names_and_sureness(capsys, tmp_path):
    plain = ["--means", "0", "1", "--rounds", "100", "--runs", "40", "--seed", "1"]
    main([*plain, "--goal", "name_the_best", "--view", "sweep", "--json"])
    report = json.loads(capsys.readouterr().out)
    rejects, *_, elimination = report["results"]
    assert rejects["wrong_name"] == 0 and "sure" not in rejects
    assert [elimination[key] for key in ("sure", "sure_round", "sure_wrong")] == [1, 46, 0]
    assert {point["value"] for point in report["sweep"]} == {5, 10, 20, 50, 100}
    path = tmp_path / "names.csv"
    main([*plain, "--policy", "elimination:delta=0.05", "--view", "findings", "--csv", str(path)])
    assert "in round, on average 46.0 (0.0)" in " ".join(capsys.readouterr().out.split())
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert [float(row["value"]) for row in rows if "sure" in row["measure"]] == [1, 46, 0]


def test_the_commands_text_leads_with_the_names_or_says_why_there_is_no_wrong_one(capsys):
    plain = ["--goal", "name_the_best", "--rounds", "10", "--runs", "10", "--seed", "1", "--means"]
    main([*plain, "0", "1"])
    text = capsys.readouterr().out
    assert text.index("Chance of a wrong name") < text.index("Mean regret")
    main([*plain, "0.5", "0.5"])
    assert "no winner to pick" in capsys.readouterr().out
