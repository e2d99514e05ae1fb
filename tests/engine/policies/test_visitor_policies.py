"""The policies that see the visitor, against enumeration and against plain linear algebra."""

import itertools
import json
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from bandit_engine import (
    Game,
    InputError,
    LinearGreedy,
    LinearThompson,
    LinUCB,
    VisitorKind,
    VisitorMachines,
    new_game,
    simulate,
)
from bandit_engine.base import limits
from bandit_engine.blocks import run_blocks
from bandit_engine.knowledge.units import Units
from bandit_engine.policies import POLICIES
from bandit_engine.replay import record_run
from bandit_engine.saved_games import SavedGame, game_bytes, read_game
from bandit_engine.setups import Mode, Setup
from bandit_engine.teach.prediction import PredictionQuestion
from bandit_engine.world.schema import read_world
from tests.engine.rounds.small_worlds import two_kinds, with_features
from tests.tours import toured

EXACT = json.loads((Path(__file__).parents[2] / "data/exact-values-settings.json").read_text())
ROWS = [(1, 0, 2), (1, 0.5, -1), (1, 1, 0.3), (0, 0, 0), (1, -2, 0)]
NAMES = "linucb", "linear_thompson", "linear_greedy", "thompson_by_kind"


def played(world, policy, rounds):
    game = new_game(world, [policy], rounds=rounds, seed=4)
    game.seek(rounds)
    return game, game.players[0]


def solved(agent, told, ridge):
    """Each machine's A and θ after so many pulls, from the definition."""
    xs = np.array(agent.env.world.features)[agent.env.visitors[:told]]
    for machine in range(len(agent.env)):
        own = agent.choices[:told] == machine
        a = ridge * np.eye(xs.shape[1]) + xs[own].T @ xs[own]
        yield a, np.linalg.solve(a, xs[own].T @ agent.rewards[:told][own])


@pytest.mark.parametrize(
    "case",
    toured([case for case in EXACT["games"] if "visitors" in case["world"]]),
    ids=lambda c: c["policy"],
)
def test_many_runs_have_the_exact_regret(case):
    policy, world = POLICIES[case["policy"]](**case["params"]), read_world(case["world"])
    [result] = simulate(world, [policy], rounds=case["horizon"], runs=40_000, seed=1)
    assert result.regret == pytest.approx(case["regret"], abs=4 * case["regret_sd"] / 200)
    assert result.regret_sd == pytest.approx(case["regret_sd"], rel=0.02)


@pytest.mark.parametrize(
    "world",
    [with_features(ROWS), with_features(ROWS, "gaussian", 7), with_features([()] * 4, "beta", 3)],
)
def test_linucb_chooses_as_a_loop_that_solves_each_round(world):
    _, agent = played(world, LinUCB(alpha=0.7, ridge=2.5), 60)
    for index in range(60):
        x = np.array(world.features[agent.env.visitors[index]])
        fits = list(solved(agent, index - index % world.batch, 2.5))
        scores = np.array([x @ t + 0.7 * np.sqrt(x @ np.linalg.solve(a, x)) for a, t in fits])
        seen = agent.evidence_after(index)
        move = agent.move(seen, index)
        assert move.scores == pytest.approx(scores, abs=1e-12)
        assert move.candidates == np.flatnonzero(scores > scores.max() - 1e-12).tolist()
        assert move.choice in move.candidates
        fit = agent.belief(seen, move).fit
        assert fit.inverses == pytest.approx(np.linalg.inv([a for a, _ in fits]))
        assert sum(fit.at(x)) == pytest.approx(scores)


def test_a_fit_is_in_real_units():
    _, agent = played(with_features(ROWS), LinearThompson(v=0.3), 30)
    x, seen = np.array([1, 0.2, 3]), agent.evidence_after(30)
    fits = list(solved(agent, 30, 1))
    belief = agent.policy.belief(seen, None).in_units(Units(10, 40, lower_is_better=True))
    centres, widths = belief.fit.at(x[None])
    assert centres[0] == pytest.approx([50 - 40 * x @ theta for _, theta in fits])
    assert widths[0] == pytest.approx([12 * np.sqrt(x @ np.linalg.inv(a) @ x) for a, _ in fits])
    # A normal curve goes on beyond the least payout.
    curve = belief.posterior
    assert curve.cdf(np.array(5.0)) == pytest.approx(stats.norm.cdf(5, curve.mean, curve.sd))


@pytest.mark.parametrize(("ridge", "scale"), [(1, 1), (1e-6, 1), (0.01, 100)])
def test_the_same_pulls_in_another_order_still_tie(ridge, scale):
    dice = np.random.default_rng(1)
    policy = LinUCB(ridge=ridge)
    seen = policy.start(with_features(scale * dice.uniform(-1, 1, (20, 4))).setting(2000))
    pulls = list(zip(dice.integers(20, size=300), dice.random(300), strict=True))
    for machine in range(3):
        for kind, reward in dice.permutation(pulls):
            seen.meet(np.array([int(kind)]))
            policy.learn(seen, np.array([machine]), np.array([reward]), None)
    for kind in range(20):
        seen.meet(np.array([kind]))
        assert policy.decide(seen, None).candidates.all()


@pytest.mark.parametrize("name", NAMES[:3])
def test_huge_features_and_a_tiny_ridge_give_no_nan(name):
    world = with_features([(1e6, 1e6), (1e6, 1e6 - 1), (0, 0)])
    [result] = simulate(world, [f"{name}:ridge=1e-6"], rounds=200, runs=20, seed=1)
    assert np.isfinite(result.regrets).all()


@pytest.mark.parametrize("payout", ["bernoulli", "gaussian"])
def test_thompson_by_kind_counts_only_this_kind(payout):
    game, agent = played(with_features(ROWS[:3], payout, 4), "thompson_by_kind", 90)
    game.seek(82)
    belief = game.snapshot().followed.belief
    alike = agent.env.visitors[:80] == agent.env.visitors[82]
    pulls = np.bincount(agent.choices[:80], alike, 3)
    wins = np.bincount(agent.choices[:80], alike * agent.rewards[:80], 3)
    expected = wins / pulls if payout == "gaussian" else (1 + wins) / (2 + pulls)
    assert belief.is_for_visitor and belief.estimates == pytest.approx(expected)


@pytest.mark.parametrize(("name", "payout"), [*itertools.product(NAMES, ["bernoulli", "gaussian"])])
def test_a_machine_that_this_kind_has_not_met_is_explored(name, payout):
    game, agent = played(with_features([()] * 6, payout), name, 40)
    met = set()
    for index, pull in enumerate(zip(agent.env.visitors, agent.choices, strict=True)):
        game.seek(index)
        why = game.snapshot().followed.explanation
        assert pull in met or why.motive == "explores"
        assert "nan" not in why.sentence + why.formula
        met.add(pull)


def test_linear_greedy_shows_no_band():
    game, _ = played(with_features(ROWS), LinearGreedy(), 20)
    belief = game.snapshot().followed.belief
    assert belief.interval is None and not belief.fit.at(np.ones(3))[1].any()


@pytest.mark.parametrize("name", ["linear_thompson", "thompson_by_kind"])
def test_redraws_are_for_the_visitor_on_show(name):
    _, agent = played(two_kinds(), name, 200)
    index = int(np.flatnonzero(agent.env.visitors == 1)[-1])
    question = PredictionQuestion(agent, agent.move(agent.evidence_after(index), index))
    question.redraw(1000)
    assert question.chances[1] > 0.9
    assert question.redraw_wins / 1000 == pytest.approx(question.chances, abs=0.04)


def test_a_block_too_large_for_memory_is_played_in_pieces(monkeypatch):
    monkeypatch.setattr(limits, "MOST_MEMORY", 400)  # Eleven runs.
    world, pulls = with_features(ROWS), []
    [result] = simulate(
        world, ["linear_thompson"], rounds=20, runs=60, seed=2, progress=pulls.append
    )
    assert max(pulls) == 11 * 20 and sum(pulls) == 60 * 20
    [alone] = run_blocks(result.job, [range(32, 60)])
    assert alone.regrets.tolist() == result.regrets[32:].tolist()
    for run in (3, 31, 44):
        _, recording = record_run(result.job, 60, run)
        game = Game(Setup(Mode.WATCH, world, (result.policy,), 20, 2, run=run), [recording])
        game.seek(20)
        assert game.players[0].regret[20] == pytest.approx(result.regrets[run])


def test_a_large_memory_is_neither_copied_nor_saved_often(tmp_path):
    dice = np.random.default_rng(1)
    world = VisitorMachines([VisitorKind("", 1, dice.random(6), dice.random(200)) for _ in "abc"])
    game = new_game(world, ["linucb"], rounds=100_000, seed=1)
    tracemalloc.start()
    game.seek(1100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # A copy is 2 MB.
    (path := tmp_path / "a.bandit").write_bytes(game_bytes(SavedGame(game, round=1100)))
    assert path.stat().st_size < 50_000
    opened = read_game(path).game
    opened.seek(1100)
    assert opened.snapshot().followed.explanation == game.snapshot().followed.explanation


@pytest.mark.parametrize(
    ("name", "features", "problem"),
    [
        ("linucb", ((0.5,) * 71,), "at most 70 features, not 71"),
        ("thompson_by_kind", ((1.0,),) * 10_001, "at most 10,000 kinds"),
    ],
)
def test_too_large_a_memory_is_refused(name, features, problem):
    setting = replace(two_kinds().setting(10), machines=50, features=features)
    with pytest.raises(InputError, match=problem):
        POLICIES[name]().check(setting)


@pytest.mark.parametrize("name", POLICIES)
def test_a_policy_is_called_blind_unless_its_belief_is_of_the_visitor(name):
    policy, setting = POLICIES[name](), two_kinds().setting(20)
    if policy.can_play(setting):
        belief = played(two_kinds(), policy, 20)[0].snapshot().followed.belief
        assert policy.is_blind_in(setting) != belief.is_for_visitor


def test_with_late_news_linucb_does_not_claim_to_have_seen_nothing_new():
    world = VisitorMachines([VisitorKind(name, 1, [1, 0], [1]) for name in "AB"], batch=10)
    game = new_game(world, ["linucb"], rounds=30, seed=4)
    game.seek(24)
    assert game.snapshot().followed.explanation.sentence.endswith("waiting for news of 4 pulls.")
