"""The manual's promise: bad input raises InputError. Only documented names are used here."""

import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import bandit_engine
from bandit_engine import (
    UCB,
    Axis,
    Experiment,
    Game,
    InputError,
    Machines,
    Normal,
    RedrawnMachines,
    Sweep,
    Uniform,
    WorkerPool,
    lai_robbins,
    new_game,
    paired_difference,
    read_own_policy,
    simulate,
    ucb_bound,
    what_if,
)
from bandit_engine.blocks import Job
from bandit_engine.replay import record_run
from bandit_engine.results import Tally
from bandit_engine.setups import Mode, Setup
from bandit_engine.theory import exact_regret, thompson_bound

MEANS = [0.6, 0.5]
ALPHAS = Axis("alpha", [1, 2])
JOB = Job(Machines(MEANS), UCB(), rounds=5, seed=1)

JUNK = [object(), "junk", b"ab", {0: 0.5, 1: 0.5}, 1j]
NOT_OBJECTS = [*JUNK, 3]
NOT_REAL = [*JUNK, None, "1", [1], True, math.nan, math.inf, 10**5000, np.ones(2)]
NOT_WHOLE = [*JUNK, "1", [1], True, np.True_, 1.0, 1.5, math.nan, np.ones(2)]
NOT_COUNTS = [*NOT_WHOLE, -1, 10**5000]
NOT_INDICES = [*NOT_COUNTS, None, 99]
NOT_SWITCHES = [None, "no", 2, np.ones(2)]
NOT_MEANS = [*NOT_OBJECTS, None, "01", [], np.eye(2), *([0.5, bad] for bad in NOT_REAL)]
NOT_A_POLICY = [*NOT_OBJECTS, None, UCB, ["ucb"], "ucb:beta=1", ""]
NOT_POLICIES = [*NOT_OBJECTS, None, "ucb", UCB(), [], *([bad] for bad in NOT_A_POLICY)]


def run(machines=MEANS, policies=("ucb",), **changes):
    return simulate(machines, policies, **{"rounds": 5, "runs": 2, "seed": 1} | changes)


def experiment(**changes):
    return replace(Experiment(Machines(MEANS), ["ucb"], 5, 2), **changes)


def setup(**changes):
    return replace(Setup(Mode.WATCH, Machines(MEANS), (UCB(),), 5, 1), **changes)


def played():
    game = new_game(MEANS, ["ucb", "greedy"], rounds=9, seed=1, mode="practice")
    for _ in range(3):
        game.pull(0)
    return game


CALLS = {
    "Machines means": (Machines, NOT_MEANS),
    "Machines payout": (lambda x: Machines(MEANS, x), [*NOT_OBJECTS, None]),
    "Machines names": (lambda x: Machines(MEANS, names=x), [*NOT_OBJECTS, "ab", [1, 2], ["a"]]),
    "Machines sigma": (lambda x: Machines(MEANS, "gaussian", sigma=x), NOT_REAL),
    "Machines kappa": (lambda x: Machines(MEANS, "beta", kappa=x), NOT_REAL),
    "RedrawnMachines count": (RedrawnMachines, [*NOT_COUNTS, None]),
    "RedrawnMachines prior": (lambda x: RedrawnMachines(2, x), [*NOT_OBJECTS, None, Uniform]),
    "Uniform low": (Uniform, NOT_REAL),
    "Uniform high": (lambda x: RedrawnMachines(2, Uniform(0, x)), NOT_REAL),
    "Normal mean": (Normal, NOT_REAL),
    "Normal sd": (lambda x: Normal(0, x), NOT_REAL),
    "policy value": (UCB, NOT_REAL),
    "policy values": (lambda x: UCB(*x, alpha=1), [[1], [1] * 9]),
    "policy keyword": (
        lambda x: x(alhpa=1),
        [
            kind
            for kind in bandit_engine.Policy.__subclasses__()
            if kind.__name__ in dir(bandit_engine)
        ],
    ),
    "simulate machines": (run, NOT_MEANS),
    "simulate policies": (lambda x: run(policies=x), NOT_POLICIES),
    "simulate rounds": (lambda x: run(rounds=x), [*NOT_COUNTS, None, 0]),
    "simulate runs": (lambda x: run(runs=x), [*NOT_COUNTS, None, 0]),
    "simulate seed": (lambda x: run(seed=x), NOT_COUNTS),
    "simulate executor": (lambda x: run(executor=x), [*NOT_OBJECTS, WorkerPool]),
    "simulate tasks_in_flight": (lambda x: run(tasks_in_flight=x), [*NOT_COUNTS, 0]),
    "simulate progress": (lambda x: run(progress=x), NOT_OBJECTS),
    "Simulation index": (lambda x: run()[x], [1, -2, "ucb", 0.0]),
    "paired_difference": (
        lambda x: paired_difference(run()[0], x()),
        [run, lambda: None, lambda: run(seed=2)[0], lambda: run(rounds=6)[0]],
    ),
    "WorkerPool": (WorkerPool, [*NOT_COUNTS, 0]),
    "ucb_bound machines": (lambda x: ucb_bound(x, UCB()), NOT_MEANS),
    "ucb_bound policy": (lambda x: ucb_bound(MEANS, x), NOT_A_POLICY),
    "lai_robbins": (lai_robbins, NOT_MEANS),
    "thompson_bound": (lambda x: thompson_bound(RedrawnMachines(2), x), NOT_A_POLICY),
    "exact_regret": (lambda x: exact_regret(MEANS, "explore_then_commit", x), NOT_COUNTS),
    "Experiment machines": (lambda x: experiment(machines=x), NOT_MEANS),
    "Experiment policies": (lambda x: experiment(policies=x), NOT_POLICIES),
    "Experiment runs": (lambda x: experiment(runs=x), [*NOT_COUNTS, None]),
    "Experiment sweep": (lambda x: experiment(sweep=x), [*NOT_OBJECTS, ALPHAS]),
    "Experiment title": (lambda x: experiment(title=x), [None, 3, ["a"]]),
    "Experiment view": (lambda x: experiment(view=x), [*NOT_OBJECTS, None, "sweep"]),
    "Experiment log_time": (lambda x: experiment(log_time=x), NOT_SWITCHES),
    "Experiment.run": (lambda x: experiment().run(executor=x), NOT_OBJECTS),
    "Axis parameter": (lambda x: Axis(x, [1, 2]), [None, 3, ["alpha"]]),
    "Axis values": (lambda x: Axis("alpha", x), NOT_MEANS),
    "Sweep axes": (Sweep, [*NOT_OBJECTS, None, ALPHAS, ["alpha"]]),
    "Sweep measure": (lambda x: Sweep([ALPHAS], x), [*NOT_OBJECTS, None]),
    "Sweep logarithmic": (lambda x: Sweep([ALPHAS], logarithmic=x), NOT_SWITCHES),
    "points": (lambda x: experiment(sweep=Sweep([ALPHAS])).sweep_lines[0].points(x), [None, []]),
    "Tally job": (lambda x: Tally(x, 5), [*NOT_OBJECTS, None]),
    "Tally runs": (lambda x: Tally(JOB, x), NOT_COUNTS),
    "Tally.add": (lambda x: Tally(JOB, 5).add(x), [None, [], range(5)]),
    "Setup mode": (lambda x: setup(mode=x), [*NOT_OBJECTS, None]),
    "Setup world": (lambda x: setup(world=x), NOT_MEANS),
    "Setup agents": (lambda x: setup(agents=x), NOT_POLICIES),
    "Setup run": (lambda x: setup(run=x), NOT_COUNTS),
    "Game setup": (Game, [*NOT_OBJECTS, None]),
    "Game recordings": (lambda x: Game(setup(), x), [*NOT_OBJECTS, None, [[0, 1]]]),
    "Game recording": (
        lambda x: Game(setup(), [x]),
        [record_run(Job(Machines([0.5] * 5), UCB(), 5, 1), 1, 0)[1]],
    ),
    "new_game machines": (lambda x: new_game(x, ["ucb"]), NOT_MEANS),
    "new_game policies": (lambda x: new_game(MEANS, x), NOT_POLICIES),
    "new_game rounds": (lambda x: new_game(MEANS, ["ucb"], rounds=x), NOT_COUNTS),
    "new_game seed": (lambda x: new_game(MEANS, ["ucb"], seed=x), NOT_COUNTS),
    "new_game mode": (lambda x: new_game(MEANS, ["ucb"], mode=x), [*NOT_OBJECTS, None]),
    "seek": (lambda x: played().seek(x), [*NOT_WHOLE, None]),
    "pull": (lambda x: played().pull(x), NOT_INDICES),
    "add_agent": (lambda x: played().add_agent(x), NOT_A_POLICY),
    "remove_agent": (lambda x: played().remove_agent(x), [*NOT_INDICES, 0]),
    "snapshot follow": (lambda x: played().snapshot(x), NOT_INDICES),
    "snapshot reveal": (lambda x: played().snapshot(reveal=x), NOT_SWITCHES),
    "restore": (lambda x: played().restore(x), [None, played().remove_agent(1)]),
    "what_if game": (lambda x: what_if.force_pull(x, 0, 1, 1), [*NOT_OBJECTS, None]),
    "what_if player": (lambda x: what_if.change_payout(played(), x, 1, 0), NOT_INDICES),
    "what_if round": (lambda x: what_if.force_pull(played(), 0, x, 1), [*NOT_INDICES, 0]),
    "force_pull": (lambda x: what_if.force_pull(played(), 0, 1, x), NOT_INDICES),
    "change_payout": (lambda x: what_if.change_payout(played(), 0, 1, x), NOT_REAL),
    "change_parameters": (lambda x: what_if.change_parameters(played(), 1, 2, x), NOT_A_POLICY),
    "take_over": (lambda x: what_if.take_over(played(), 0, 2, x), NOT_A_POLICY),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_bad_argument_raises_input_error_with_a_short_message(name):
    call, values = CALLS[name]
    assert values
    for value in values:
        with pytest.raises(InputError) as refusal:
            call(value)
        assert 10 < len(str(refusal.value)) < 300


def test_numpy_values_and_plain_names_mean_what_they_say():
    from_arrays = run(np.array(MEANS), iter(["ucb"]), rounds=np.int32(5), seed=np.uint64(1))
    assert from_arrays[-1].regret == run()[0].regret
    assert Sweep([ALPHAS], "Reward").measure.label == "Average reward"
    assert new_game(MEANS, ["ucb"], mode="Duel").snapshot().open_book is None
    # 8σ²α / Δ, with σ = ½.
    assert ucb_bound(MEANS, "ucb:alpha=3").slope == pytest.approx(60)


def test_a_bare_import_reaches_every_name():
    code = "import bandit_engine as b; b.theory.exact_regret; from bandit_engine import *; simulate"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_own_policy_plays_its_own_code_in_a_game(tmp_path):
    (tmp_path / "last.py").write_text(
        "from bandit_engine import Policy\n"
        "class Last(Policy):\n"
        "    def scores(self, seen, draws):\n"
        "        return seen.pulls * 0.0 + [[0], [1]]\n"
    )
    own = read_own_policy(tmp_path / "last.py")
    game = new_game(MEANS, [own], rounds=30, seed=1)
    game.add_agent(own)
    game.seek(30)
    assert [list(game.snapshot(player).followed.pulls) for player in (0, 1)] == [[1, 29]] * 2


def test_a_path_may_start_at_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    for name in ("yields.csv", "~yields.csv"):
        (tmp_path / name).write_text("diet,grams\noats,210\nrye,305\noats,250\nrye,240\n", "utf-8")
    for path in ("~/yields.csv", "~yields.csv"):
        assert list(bandit_engine.read_data(path).means) == [230, 272.5]


def test_a_count_written_as_a_float_is_told_how_to_write_it():
    with pytest.raises(bandit_engine.InputError, match=r"as a whole number: 10000\.$"):
        bandit_engine.simulate([0.5, 0.6], ["ucb"], rounds=1e4)
