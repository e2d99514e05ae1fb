import json
import math

import pytest

from bandit_engine import (
    UCB,
    Axis,
    Experiment,
    Machines,
    Sweep,
    classics,
    experiment_text,
    ucb_bound,
)
from bandit_engine.cli.main import default_workers, main
from bandit_engine.lab.experiments import View


def results(capsys, line):
    assert main([*line.split(), "--seed", "1", "--json"]) == 0
    printed = capsys.readouterr()
    assert printed.err == ""
    report = json.loads(printed.out)
    assert report["seed"] == 1
    return report["results"]


@pytest.mark.tour
def test_the_thompson_tutorials_experiment(capsys):
    line = "--means 0.9 0.8 0.7 --policy ucb:alpha=3 --policy thompson --policy greedy --runs 2000"
    published = [("ucb:alpha=3", 40.88, 0.07), ("thompson", 10.88, 0.09), ("greedy", 34.7, 0.6)]
    for result, (policy, regret, error) in zip(results(capsys, line), published, strict=True):
        assert result["policy"] == policy
        assert abs(result["regret"] - regret) <= 4 * math.hypot(result["regret_se"], error)
        assert result["regret_se"] == pytest.approx(result["regret_sd"] / math.sqrt(2000))
        assert sum(result["pulls"]) == pytest.approx(1000)


def test_the_bound_and_its_standing(capsys):
    policies = "--policy ucb --policy ucb:alpha=2 --policy ucb:alpha=1 --policy greedy"
    found = results(capsys, f"--means 0.6 0.5 0.6 --rounds 100 --runs 1 {policies}")
    assert [result["bound"] for result in found] == [
        pytest.approx(60 * math.log(100) + 0.3),
        pytest.approx(40 * math.log(100) + 0.4),
        None,
        None,
    ]
    assert [result["bound_proved"] for result in found] == [True, False, False, False]
    assert found[0]["regret_sd"] is None


def test_the_bound_meets_the_worst_case_near_round_5129():
    bound = ucb_bound(Machines([0.6, 0.5]), UCB())
    assert bound.at(5128) > 512.8 and bound.at(5130) < 513.0


def test_the_gaussian_bound_scales_with_the_variance():
    bound = ucb_bound(Machines([0, -0.5], "gaussian", sigma=2), UCB())
    assert bound.at(math.e) == pytest.approx(8 * 4 * 3 / 0.5 + 3 * 0.5)


def test_spellings_of_the_means_give_the_same_result(capsys):
    spellings = ["-0.3 0.5", "-0,3 0,5", "-30% 50%", "-0.3,0.5"]
    found = [results(capsys, f"--payout Gaussian --rounds 20 --means {m}") for m in spellings]
    assert found == [found[0]] * 4


@pytest.mark.parametrize("payout", ["bernoulli", "beta", "gaussian"])
def test_equal_means_have_no_regret(capsys, payout):
    found = results(capsys, f"--means 1 1 --payout {payout} --rounds 20 --runs 10")
    assert [result["regret"] for result in found] == [0, 0]


def test_the_table(capsys):
    main(["--means", "0", "1", "--policy", "ucb", "--rounds", "21", "--runs", "5", "--seed", "7"])
    table = capsys.readouterr().out
    rows = [" ".join(line.split()) for line in table.splitlines()]
    assert rows[0] == "2 Bernoulli machines, 21 rounds, 5 runs, seed 7"
    assert "ucb:alpha=3 3.00 0.00 0.00 21.27" in rows and "Machine 2 1 18.00" in rows
    assert "above the worst possible regret, 21.00" in table and table.isascii()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--means 0.5", "2 to 1,000 machines"),
        ("--means" + " 0.5" * 1001, "2 to 1,000 machines"),
        ("--means 1.2", "from 0 to 1, not 1.2"),
        ("--means -0.1 0.5 --payout beta", "from 0 to 1"),
        ("--means nan 0.5", "“nan” is not a number"),
        ("--means 1e999 0 --payout gaussian", "Gaussian mean"),
        ("--means 0,3,0,5", "two ways"),
        ("--means 0 1 --rounds 1000001", "1 to 1,000,000 rounds"),
        ("--means 0 1 --rounds 0", "1 to 1,000,000 rounds"),
        ("--means 0 1 --runs 1e7", "1 to 1,000,000 runs"),
        ("--means 0 1 --runs 1e999", "1 to 1,000,000 runs"),
        ("--means 0 1 --seed -1", "seed"),
        ("--means 0 1 --policy ucb:alpha=0", "alpha (α) must be above 0"),
        ("--means 0 1 --policy ucb:beta=1", "Unknown parameter “beta”"),
        ("--means 0 1 --policy ucb:3", "key=value"),
        ("--means 0 1 --policy ucb:alpha=1,alpha=2", "twice"),
        ("--means 0 1 --policy oracle", "Unknown policy “oracle”"),
        ("--means 0 1 --payout poisson", "--payout: “poisson” is not bernoulli"),
        ("--runs 5", "--means"),
        ("--means 0 1 --workers 0", "1 to 61 workers"),
        ("--means 0 1 --csv no/such/folder.csv", "no folder"),
        ("--means 0 1 --policy bayes_optimal", "at most 100 rounds"),
        ("--means 0 1 --policy explore_then_commit:m=2.5", "not a whole number"),
        ("--means 0 1 --policy gradient:baseline=maybe", "neither true nor false"),
        ("--experiment nothing", "neither a file nor a classic"),
        ("--experiment testbed-ucb --payout beta", "need Gaussian payouts"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_exits_with_2_and_one_short_line(capsys, line, cause):
    with pytest.raises(SystemExit) as stop:
        main(line.split())
    printed = capsys.readouterr()
    assert stop.value.code == 2 and printed.out == ""
    assert cause in printed.err and printed.err.count("\n") == 1 and len(printed.err) < 300


def test_the_list_names_every_classic(capsys):
    assert main(["--list"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines] == list(classics())


def test_options_override_an_experiment(capsys):
    changes = "--rounds 30 --runs 40 --payout beta"
    classic = results(capsys, f"--experiment Thompson_Tutorial {changes}")
    policies = "--policy ucb --policy thompson --policy greedy"
    assert classic == results(capsys, f"--means 0.9 0.8 0.7 {policies} {changes}")


def test_a_changed_experiment_drops_its_notice(capsys):
    main(["--experiment", "greedy-gets-stuck"])
    assert "Notice: " in capsys.readouterr().out
    main(["--experiment", "greedy-gets-stuck", "--means", "0", "1"])
    assert "Notice: " not in capsys.readouterr().out


def test_a_sweep_from_a_file_as_json_and_csv(capsys, tmp_path):
    sweep = Sweep([Axis("m", [1, 3])])
    experiment = Experiment(
        Machines([0, 1]), ["explore_then_commit"], 30, 4, sweep=sweep, view=View.SWEEP
    )
    (tmp_path / "mine.toml").write_text(experiment_text(experiment), encoding="utf-8")
    main(["--experiment", str(tmp_path / "mine.toml"), "--json", "--csv", str(tmp_path / "m.csv")])
    points = json.loads(capsys.readouterr().out)["sweep"]
    assert [(point["value"], point["mean"]) for point in points] == [(1, 1), (3, 3)]
    assert (tmp_path / "m.csv").read_text("utf-8-sig").splitlines() == [
        "policy,runs,parameter,value,regret,regret_se",
        "Explore-then-commit (m varies),4,m,1.0,1.0,0.0",
        "Explore-then-commit (m varies),4,m,3.0,3.0,0.0",
    ]


def test_workers_change_no_number(capsys):
    line = "--means 0.4 0.5 --rounds 30 --runs 1200 --workers"
    assert results(capsys, f"{line} 1") == results(capsys, f"{line} 2")


def test_only_a_large_job_starts_workers(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 8)
    sizes = [(1000, 1000), (100_000, 10_000), (1_000_000, 1)]
    experiments = [Experiment(Machines([0, 1]), ["ucb"], *size) for size in sizes]
    assert [default_workers(experiment) for experiment in experiments] == [1, 8, 1]


@pytest.mark.parametrize(
    ("name", "keeps_sweep"),
    [("kl-ucb-near-one", True), ("how-long-to-explore", False), ("testbed-parameters", False)],
)
def test_other_policies_keep_only_a_sweep_that_suits_them(capsys, name, keeps_sweep):
    main(f"--experiment {name} --policy ucb --rounds 5 --runs 2 --json".split())
    assert ("sweep" in json.loads(capsys.readouterr().out)) == keeps_sweep
