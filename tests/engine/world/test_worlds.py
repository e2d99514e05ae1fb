import json
import math
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from bandit_engine import (
    UCB,
    ChangingMachines,
    Experiment,
    Game,
    InputError,
    Machines,
    RecordedMachines,
    RedrawnMachines,
    experiment_text,
    lai_robbins,
    new_game,
    read_experiment,
    simulate,
    ucb_bound,
)
from bandit_engine.base.parsing import parse_numbers
from bandit_engine.policies import POLICIES
from bandit_engine.replay import record_run
from bandit_engine.saved_games import SavedGame, game_bytes, read_game
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.environment import Environment
from bandit_engine.world.redrawn import Normal
from bandit_engine.world.schema import overridden
from tests.tours import first_of_each

EXACT = json.loads((Path(__file__).parents[2] / "data/exact-values-worlds.json").read_text())
GRAMS = [[210, 190, 260], [305.5, 180, 240]]
WORLDS = {
    "changes": ChangingMachines([0.8, 0.3], changes={20: [0.2, 0.7], 45: [0.9, 0.1]}),
    "drift": ChangingMachines([0.5, 0.9, 0.1], "beta", drift=0.05, changes={30: [0, 1, 0.5]}),
    "free drift": ChangingMachines([0, 0], "gaussian", drift=0.1, sigma=2, batch=4),
    "late": Machines([0.6, 0.4], names=["Red", "Blue"], batch=7),
    "redrawn late": RedrawnMachines(3, payout="beta", batch=7),
    "recorded": RecordedMachines(GRAMS, ["oats", "rye"], unit="grams", batch=3),
    "replayed": RecordedMachines([[1, 0, 0] * 20, [0, 1, 1] * 20], replay=True),
    "rates": RecordedMachines.from_rates([0.4, 0.1], [3756, 3694], source="A test"),
}
every_world = pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)


@pytest.mark.parametrize(
    "case",
    first_of_each(
        (c for c in EXACT if c["policy"] in POLICIES),
        lambda c: (bool(c["changes"]), c["batch"], "bias" in c),
    ),
    ids=lambda c: c["policy"],
)
def test_exact_values(case):
    changes, runs = {c["round"]: c["means"] for c in case["changes"]}, 40_000
    world = Machines(case["means"], batch=case["batch"])
    if changes:
        world = ChangingMachines(case["means"], changes=changes, batch=case["batch"])
    policy = POLICIES[case["policy"]](**case["params"])
    [result] = simulate(world, [policy], rounds=case["horizon"], runs=runs, seed=5)
    assert abs(result.regret - case["regret"]) <= 4 * case["regret_sd"] / runs**0.5 + 1e-9
    assert (result.bias is None) == bool(changes)
    if "bias" in case:
        assert result.picked_best == pytest.approx(case["picked_best"], abs=2 / runs**0.5)
        assert result.bias == pytest.approx(case["bias"], abs=2 / (runs / 2) ** 0.5)


@pytest.mark.parametrize(("means", "expected"), [([0.3, 0.5], 0.635), ([0.3, 0.3], 0.058)])
def test_power_and_false_alarms_of_a_trial(means, expected):
    [result] = simulate(means, ["ucb"], rounds=148, runs=10_000, seed=2)
    error = math.sqrt(expected * (1 - expected) * (1 / 10_000 + 1 / 100_000))
    assert result.significant == pytest.approx(expected, abs=4 * error)


@every_world
@pytest.mark.parametrize("policy", ["ucb", "thompson"])
def test_a_run_replays_as_a_game_with_its_regret(world, policy):
    [result] = simulate(world, [policy], rounds=60, runs=40, seed=3)
    machines, recording = record_run(result.job, 40, 35)
    game = Game(Setup(Mode.WATCH, machines, (policy,), 60, 3, run=35), [recording])
    for cursor in (60, 33, 5, 60):
        game.seek(cursor)
        assert "edit" not in getattr(game.snapshot().followed.explanation, "sentence", "")
    assert game.snapshot().standings[0].score.regret == pytest.approx(result.regrets[35])


@every_world
def test_files_and_workers_get_the_whole_world(world, tmp_path):
    (tmp_path / "e.toml").write_text(experiment_text(Experiment(world, ["ucb"], 60)), "utf-8")
    assert (
        read_experiment(tmp_path / "e.toml").machines == world == pickle.loads(pickle.dumps(world))
    )
    game = new_game(world, ["thompson"], rounds=60, seed=1)
    game.seek(60)
    (tmp_path / "g.bandit").write_bytes(game_bytes(SavedGame(game, 60)))
    opened = read_game(tmp_path / "g.bandit").game
    opened.seek(60)
    assert opened.players[0].rewards.tolist() == game.players[0].rewards.tolist()


def test_regret_is_against_the_best_machine_of_each_round():
    world = ChangingMachines([1, 0], changes={3: [0, 0.5]})
    game = new_game(world, rounds=5, seed=1, mode="practice")
    for _ in range(5):
        game.pull(0)
    [standing] = game.snapshot().standings
    assert standing.score.regret_curve.tolist() == [0, 0, 0, 0.5, 1, 1.5]
    assert (standing.winnings, standing.score.luck) == (2, 0)


def test_a_pull_keeps_its_uniform_through_a_change():
    changed = Environment(ChangingMachines([0, 0], "gaussian", changes={5: [10, 0]}), 1, 0, 9)
    plain = Environment(Machines([0, 0], "gaussian"), 1, 0, 9)
    assert changed.pay(3, 0, 2) == plain.pay(3, 0, 2)
    assert changed.pay(4, 0, 2) == pytest.approx(plain.pay(4, 0, 2) + 10)


def path(world, runs, rounds):
    return np.concatenate([segment.means for segment in world.segments(7, runs, rounds)])


def test_drift_takes_independent_normal_steps_that_depend_on_the_run_alone():
    world = ChangingMachines([0, 1], "gaussian", drift=0.3)
    means = path(world, range(1000), 23)
    assert means[0, :, 0].tolist() == [0, 1]
    steps = np.diff(means, axis=0)
    assert stats.kstest(steps.ravel(), stats.norm(0, 0.3).cdf).pvalue > 0.001
    assert stats.kstest(means[-1, 1], stats.norm(1, 0.3 * 22**0.5).cdf).pvalue > 0.001
    assert path(world, range(77, 78), 23)[..., 0].tolist() == means[..., 77].tolist()


def test_drift_is_reflected_at_0_and_1():
    means = path(ChangingMachines([0, 1], drift=0.1), range(4000), 2)[1]
    for distance in (means[0], 1 - means[1]):
        assert stats.kstest(distance, stats.halfnorm(0, 0.1).cdf).pvalue > 0.001


def test_a_policy_knows_only_what_was_reported():
    game = new_game(Machines([0.6, 0.4], batch=10), ["ucb"], rounds=25, seed=1)
    game.seek(25)
    [agent] = game.players
    assert [agent.evidence_after(n).t for n in (9, 10, 19, 24, 25)] == [1, 11, 11, 21, 26]
    assert agent.evidence_after(19).all_pulls.sum() == 19


def test_recorded_machines_pay_their_own_payouts_equally_often():
    env = Environment(RecordedMachines(GRAMS), 1, 0, 3000)
    values, counts = np.unique([env.pay(n, 1, n) for n in range(3000)], return_counts=True)
    assert values.tolist() == [180, 240, 305.5]
    assert stats.chisquare(counts).pvalue > 0.001


def test_real_units_change_the_figures_and_not_the_play():
    scaled = (np.array(GRAMS) - 180) / 125.5
    real, plain = (
        simulate(RecordedMachines(p), ["ucb", "thompson"], rounds=50, runs=50, seed=1)
        for p in (GRAMS, scaled)
    )
    for one, other in zip(real, plain, strict=True):
        assert one.pulls.tolist() == other.pulls.tolist()
        assert one.regret == pytest.approx(125.5 * other.regret)
        assert one.reward == pytest.approx(180 + 125.5 * other.reward)
        assert one.bias == pytest.approx(125.5 * other.bias)
    assert real[0].bound == pytest.approx(125.5 * plain[0].bound)


def test_a_replay_pays_row_t_in_round_t():
    world = RecordedMachines(GRAMS, replay=True)
    game = new_game(world, rounds=3, seed=1, mode="practice")
    for machine in (1, 1, 0):
        game.pull(machine)
    assert game.players[0].rewards.tolist() == [305.5, 180, 260]
    with pytest.raises(InputError, match="3 rows, not 4"):
        simulate(world, ["ucb"], rounds=4)


@pytest.mark.parametrize("name", ["changes", "late", "replayed"])
def test_no_theorem_is_drawn_without_its_assumptions(name):
    assert ucb_bound(WORLDS[name], UCB()) is None and lai_robbins(WORLDS[name]) is None


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("40/3756 1 / 4", [40 / 3756, 0.25]),
        ("8,502/44,700; 0,5", [8502 / 44700, 0.5]),
        ("1/4,1/2", [0.25, 0.5]),
    ],
)
def test_means_may_be_fractions(text, numbers):
    assert parse_numbers(text, 1) == numbers


def test_another_count_of_redrawn_machines_keeps_their_distribution():
    testbed = RedrawnMachines(10, Normal(4, 2), "gaussian")
    assert overridden(testbed, {"redraw.count": "3"}) == RedrawnMachines(
        3, Normal(4, 2), "gaussian"
    )
