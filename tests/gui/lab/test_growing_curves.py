"""A long experiment's curves grow before any run is over, and never pass for results."""

from dataclasses import replace

import pytest

from bandit_engine import UCB, Greedy, Machines, Thompson, read_own_policy, simulate
from bandit_engine.lab.experiments import Experiment
from bandit_gui.services.background import Background

POLICIES = UCB(), Thompson(), Greedy()
LONG = Experiment(Machines([0.6, 0.5]), POLICIES, rounds=1_000_000, runs=100, seed=3)


@pytest.fixture
def user(launch, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    user = launch()
    assert user.window.findChild(Background).worker_count == 2
    user.press("Ctrl+3")
    user.lab, user.plot = user.window.lab, user.window.lab.plot
    return user


def growing(user):
    return {line.label: line for line in user.plot.view.chart.lines if "so far" in line.label}


def test_every_policy_grows_a_true_curve_though_workers_are_fewer(user):
    user.lab.open(LONG)
    name = f"{UCB().label} (so far)"
    user.wait_until(lambda: len(growing(user)) == 3 and growing(user)[name].x[-1] > 2000)
    line = growing(user)[name]
    rounds = int(line.x[line.x <= 2000][-1])
    [expected] = simulate([0.6, 0.5], ["ucb"], rounds=rounds, runs=32, seed=3)
    assert line.y[line.x == rounds] == pytest.approx(expected.regret)
    assert [each.style_index for each in growing(user).values()] == [1, 2, 3]
    assert "from 32 of 100 runs, which have rounds still to play" in user.plot.note.text()
    user.wait_until(lambda: growing(user)[name].x[-1] > line.x[-1])

    assert user.plot.runner.results() == {} and len(user.plot.exportable().rows()) == 1
    assert "so far" not in user.plot.exportable().note
    user.click("Stop")
    assert growing(user) == {}


def test_an_edit_drops_the_stale_curve_and_a_new_policy_does_not_wait_its_turn(user):
    user.lab.open(replace(LONG, policies=POLICIES[:2]))
    user.wait_until(lambda: sum(line.x[-1] > 500 for line in growing(user).values()) == 2)
    user.plot.edit(LONG)
    user.wait_until(lambda: len(growing(user)) == 3)
    assert user.plot.runner.results() == {}
    with user.workers_held():
        user.plot.edit(replace(LONG, seed=4))
        assert user.plot.runner.growing() == {}


def test_finished_results_take_over_and_are_those_of_simulate(user):
    user.lab.open(replace(LONG, policies=POLICIES[:1], rounds=4000, runs=40))
    user.wait_until(lambda: user.plot.runner.done)
    user.plot.exportable()
    [line], [expected] = (
        user.plot.view.chart.lines,
        simulate([0.6, 0.5], ["ucb"], rounds=4000, runs=40, seed=3),
    )
    assert line.label == UCB().label and line.y.tolist() == expected.curves.regret.mean.tolist()


def test_a_students_policy_grows_too(user, tmp_path):
    lines = "class Second:", "def select_arm(self): return 1", "def update(self, arm, reward): pass"
    path = tmp_path / "second.py"
    path.write_text("\n    ".join([*lines, "def __init__(self, n_arms): pass"]), "utf-8")
    user.plot.open(replace(LONG, policies=(read_own_policy(path),)))
    user.wait_until(lambda: any(line.x[-1] > 500 for line in growing(user).values()))
    [line] = growing(user).values()
    assert line.y == pytest.approx(0.1 * line.x)
