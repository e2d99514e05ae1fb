import math
from dataclasses import replace

import numpy as np
import pytest

from bandit_engine import (
    UCB,
    Axis,
    Experiment,
    InputError,
    Machines,
    Measure,
    RedrawnMachines,
    Sweep,
    classics,
    experiment_text,
    read_experiment,
)
from bandit_engine.files.saving import write_atomically
from bandit_engine.files.spreadsheets import csv_bytes
from bandit_engine.lab.experiments import View
from bandit_engine.lab.view_rows import view_rows

TEXT = """format = "bandit-arcade-experiment"
version = 1
policies = ["ucb:alpha=2", "thompson"]
rounds = 10000
runs = 20
view = "best"

[machines]
payout = "beta"
means = [0.3, 0.5]
"""
MEANT = Experiment(
    Machines([0.3, 0.5], "beta"), ["ucb:alpha=2", "thompson"], 10_000, 20, view=View.BEST
)
MEANS = "means = [0.3, 0.5]"
AXIS = MEANS + "\n[[sweep.axes]]\nparameter = '{}'\nvalues = {}"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "mine.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_experiment(path)

    return read


@pytest.mark.parametrize("name", classics())
def test_a_classic_is_described_and_survives_saving(read, name):
    experiment = read_experiment(classics()[name])
    assert experiment.title and experiment.source and experiment.notice
    assert read(experiment_text(experiment)) == experiment


def test_awkward_values_survive_saving(read):
    machines = Machines([1 / 3, -1e-7], "gaussian", ['"α" \\', "=1+1"], sigma=0.7, kappa=9)
    experiment = Experiment(machines, [f"ucb:alpha={2 / 3}"], seed=2**64 - 1, notice="a\nb")
    assert read(experiment_text(experiment)) == experiment


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("format", "\ufeffformat"),
        ("\n", "\r\n"),
        ("[0.3, 0.5]", '["0,3", "50%"]'),
        ("[0.3, 0.5]", '"0,3; 0,5"'),
        ("10000", '"10,000"'),
        ("10000", "10.000"),
        ("10000", "1e4"),
        ("beta", " Beta"),
        ("best", "BEST"),
        ("ucb:alpha", "UCB: Alpha"),
    ],
)
def test_files_as_people_write_them(read, old, new):
    assert read(TEXT.replace(old, new)) == MEANT


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("bandit-arcade-experiment", "other", "It is not an experiment"),
        ("version = 1", "version = 2\nnovelty = 1", "version: A newer"),
        ("version = 1", "", "version: This field is missing"),
        ("runs = 20", "", "runs: This field is missing"),
        ("runs = 20", "runs = 0", "runs: A simulation has 1 to"),
        ("runs = 20", "runs = 2.5", "runs: “2.5” is not a whole number"),
        ("runs = 20", "runs = true", "runs: This must be a number"),
        ("runs = 20", "runs = ", "line 5"),
        ("runs = 20", "runs = 20\nrun = 1", "There is no field “run”"),
        ("payout", "payouts", "machines: There is no field “payouts”"),
        ("beta", "poisson", "machines.payout: “poisson” is not"),
        ("0.5]", "1.5]", "machines.means: A Beta mean must be from 0 to 1"),
        ("0.5]", "nan]", "machines.means[1]: “nan” is not a number"),
        (MEANS, "", "machines: Give means, data, redraw, visitors or house"),
        (MEANS, MEANS + "\nkappa = 0", "machines.kappa: κ must be"),
        (MEANS, MEANS + "\nnames = ['a']", "machines.names: Give one name for each"),
        (MEANS, "redraw = {count = 2, distribution = 'normal'}", "machines.redraw: Normal means"),
        (MEANS, "redraw = {count = 2, distribution = 'uniform', sd = 1}", "machines.redraw.sd: "),
        (MEANS, "redraw = {count = 2, distribution = 'uniform', high = 2}", "from 0 to 1, not 2"),
        ("thompson", "oracle", "policies[1]: Unknown policy"),
        ("thompson", "bayes_optimal", "policies: Bayes-optimal needs Bernoulli"),
        ("best", "sweep", "view: The experiment has no sweep"),
        (MEANS, AXIS.format("m", [1, 2]), "sweep: “m” is neither"),
        (MEANS, AXIS.format("alpha", [0, 2]), "sweep.axes[0].values: alpha (α) must be above 0"),
        (MEANS, AXIS.format("gap", [0.1, 0.4]), "sweep: The first mean is 0.3"),
        (MEANS, AXIS.format("gap", [0.1]), "sweep.axes[0].values: A sweep has 2 to 50"),
        ("[0.3, 0.5]", "[" * 5000, "cannot be read"),
        ("\n\n", "\n" * 250_000, "too large"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_file_is_refused_with_its_name_and_field(read, old, new, message):
    with pytest.raises(InputError) as refusal:
        read(TEXT.replace(old, new))
    said = str(refusal.value)
    assert said.startswith("mine.toml: ") and message in said and len(said) < 300


def test_what_is_no_text_file(read, tmp_path):
    with pytest.raises(InputError, match="save it as UTF-8"):
        read(TEXT.encode("utf-16"))
    with pytest.raises(InputError, match=r"gone\.toml: It cannot be opened"):
        read_experiment(tmp_path / "gone.toml")


def test_a_sweep_of_the_gap_lowers_the_other_machines():
    sweep = Sweep([Axis("gap", [0.5, 0])])
    [line] = Experiment(Machines([0.75, 0.9, 0.1]), ["ucb"], sweep=sweep).sweep_lines
    assert [job.world.means for job in line.jobs] == [(0.75,) * 3, (0.75, 0.25, 0.25)]
    with pytest.raises(InputError, match="fixed means"):
        Experiment(RedrawnMachines(2), ["ucb"], sweep=sweep)


def test_a_policy_without_the_swept_parameter_is_a_level_line_computed_once():
    sweep = Sweep([Axis("m", [2, 5, 10])], Measure.REWARD)
    experiment = Experiment(Machines([0, 1]), ["explore_then_commit", "greedy"], 40, 3, sweep=sweep)
    assert len(experiment.all_jobs) == 4
    results = experiment.run()
    swept, level = (
        [point.mean for point in line.points(results)] for line in experiment.sweep_lines
    )
    assert swept == pytest.approx([38 / 40, 35 / 40, 30 / 40])
    assert level == pytest.approx([39 / 40] * 3)


def test_greedy_gets_stuck():
    experiment = replace(read_experiment(classics()["greedy-gets-stuck"]), runs=20_000)
    [result] = experiment.run().values()
    assert abs(result.regret - 3.9116) <= 4 * result.regret_se
    stuck = (result.regrets > 8.95).mean()
    assert abs(stuck - 0.3631) <= 4 * math.sqrt(0.3631 * 0.6369 / 20_000)


def test_perfect_play_wins_what_it_expects():
    classic = read_experiment(classics()["perfect-play"])
    [result] = replace(classic, policies=["bayes_optimal"], rounds=25).run().values()
    assert abs(25 * result.reward - 15.669635) <= 4 * 25 * result.reward_se
    # The better of two uniform means is 2/3 on average.
    assert abs(result.regret - (25 * 2 / 3 - 15.669635)) <= 4 * result.regret_se


def test_the_numbers_behind_each_view():
    machines = Machines([0, 1], names=["=dud", "gold"])
    experiment = Experiment(machines, ["greedy", "explore_then_commit:m=2"], rounds=6, runs=2)
    results = experiment.run()

    def lines(view):
        return csv_bytes(view_rows(experiment, results, view)).decode("utf-8-sig").splitlines()

    assert lines(View.BEST)[6] == "Greedy,2,6,1.0,0.0,0.0,1.0,0.0,1.0,0.0"
    assert lines(View.PULLS)[1:3] == ["Greedy,2,1,'=dud,0.0,1.0,", "Greedy,2,2,gold,1.0,5.0,"]
    assert lines(View.HISTOGRAM)[-1] == "Explore-then-commit (m = 2),2,2.0"
    assert lines(View.TABLE)[2].endswith(",,1.0,0.0,2,,,,")
    assert all(len(view_rows(experiment, {}, view)) == 1 for view in View)


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "@a", " =a", "007", "1/2", "TRUE", "Mar 3"])
def test_a_name_stays_text(name):
    assert csv_bytes([[name, -1.5]]).decode("utf-8-sig") == f"'{name},-1.5\r\n"


def test_plain_names_are_left_alone():
    written = csv_bytes([["ε-greedy, too", "Mars", None, math.nan]])
    assert written.decode() == '\ufeff"ε-greedy, too",Mars,,\r\n'


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "kept.csv"
    for content in (b"first", b"second"):
        write_atomically(path, content)
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(InputError, match=r"kept\.csv cannot be saved: No space left"):
        write_atomically(path, b"third")
    assert path.read_bytes() == b"second" and list(tmp_path.iterdir()) == [path]


def test_numbers_out_of_arrays_make_the_same_experiment():
    def experiment(whole, values):
        machines, sweep = Machines(values([0.25, 0.5])), Sweep([Axis("alpha", values([1, 2]))])
        return Experiment(machines, (UCB(),), whole(20), whole(3), whole(7), sweep)

    plain, from_arrays = experiment(int, list), experiment(np.int64, np.array)
    assert experiment_text(from_arrays) == experiment_text(plain)
    assert [r.regret for r in from_arrays.run().values()] == [
        r.regret for r in plain.run().values()
    ]
