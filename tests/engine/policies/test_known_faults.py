"""Faults that other bandit software has had, each with its right value."""

import math

import numpy as np
import pytest
from scipy import stats

from bandit_engine import KLUCB, UCB, EpsilonGreedy, Greedy, InputError, Thompson, new_game
from bandit_engine.base.errors import PolicyError
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.posteriors import (
    BetaPosterior,
    NormalPosterior,
    chance_of_being_best,
    outline,
)
from bandit_engine.policies.chances import softmax
from bandit_engine.policies.decision import highest
from bandit_engine.world.machines import Machines
from tests.helpers import evidence

FOUR = [UCB(), Thompson(), Greedy(), EpsilonGreedy()]


def choose(policy, seen):
    dice = Dice(5, policy.name, [range(seen.pulls.shape[1])])
    return dice.pick(policy.decide(seen, policy.draw(seen, dice)).candidates)


@pytest.mark.parametrize(
    ("pulls", "wins", "scores"),
    [((1, 100), (0, 60), (3.0414, 0.9041)), ((25, 5), (20, 2), (1.3241, 1.5720))],
    ids=["an idle machine's bound stays fresh", "total and own pulls are not swapped"],
)
def test_ucb_scores(pulls, wins, scores):
    policy = UCB(alpha=4)
    decision = policy.decide(evidence(policy, pulls, wins), None)
    assert decision.scores[:, 0] == pytest.approx(scores, abs=5e-5)


@pytest.mark.parametrize("policy", [UCB(), Greedy(), EpsilonGreedy(epsilon=1)], ids=str)
@pytest.mark.parametrize(("pulls", "untried"), [((0, 0, 0), {0, 1, 2}), ((1, 0, 0), {1, 2})])
def test_untried_machines_come_first(policy, pulls, untried):
    assert set(choose(policy, evidence(policy, pulls, pulls, runs=200))) == untried


def test_a_nan_score_is_an_error():
    with pytest.raises(PolicyError, match="NaN"):
        highest(np.array([[0.5, 0.1], [0.2, math.nan]]))


@pytest.mark.parametrize("policy", FOUR, ids=str)
def test_ties_are_fair(policy):
    runs = 20_000
    choices = choose(policy, evidence(policy, [2] * 5, [1] * 5, runs))
    assert np.bincount(choices) / runs == pytest.approx([0.2] * 5, abs=4 * 0.4 / math.sqrt(runs))


def test_scores_within_rounding_are_tied():
    assert highest(np.array([[0.1 + 0.2], [0.3], [0.3 - 1e-11]]))[:, 0].tolist() == [1, 1, 0]


@pytest.mark.parametrize("policy", FOUR, ids=str)
@pytest.mark.parametrize("reward", [1.7, -0.2, math.nan, -1e-20])
def test_an_impossible_reward_is_refused_and_changes_nothing(policy, reward):
    seen = evidence(policy, (3, 2), (1, 1))
    before = seen.copy()
    draws = policy.draw(seen, Dice(0, policy.name, [range(1)]))
    with pytest.raises(InputError, match="from 0 to 1"):
        policy.learn(seen, np.array([0]), np.array([reward]), draws)
    np.testing.assert_equal(vars(seen), vars(before))


def test_regret_rises_when_the_worse_machine_pays():
    games = [new_game([0.5, 0.6], mode="practice", seed=seed) for seed in range(20)]
    for game in games:
        game.pull(0)
    lucky = next(g.snapshot().standings[0] for g in games if g.snapshot().standings[0].winnings)
    assert lucky.score.regret == pytest.approx(0.1)
    assert lucky.score.realised_regret == pytest.approx(-0.4)
    assert lucky.score.luck == pytest.approx(0.5)


def test_the_same_seed_starts_the_same_game_again():
    first, second = (new_game([0.4, 0.5, 0.6], FOUR, seed=9) for _ in range(2))
    first.seek(100)
    first.seek(0)
    for game in (first, second):
        game.seek(60)
    for player in range(4):
        one, other = first.snapshot(player).followed, second.snapshot(player).followed
        assert one.choices[:60].tolist() == other.choices.tolist()
        assert one.explanation == other.explanation


def test_the_beta_density_does_not_underflow():
    posterior = BetaPosterior(np.array([1201.0]), np.array([801.0]))
    assert posterior.density(np.array([0.6])) == pytest.approx(36.4317, abs=5e-5)


@pytest.mark.parametrize(("a", "b"), [(1, 1), (0.01, 0.01), (0.5, 9e4), (1e5, 1), (1e5, 0.01)])
def test_every_posterior_has_a_finite_outline(a, b):
    values, densities = outline(BetaPosterior(np.array([a], float), np.array([b], float)))
    assert np.isfinite(densities).all() and densities.max() > 0
    assert values.min() >= 0 and values.max() <= 1


def test_thompson_chooses_each_machine_with_its_chance_of_being_best():
    policy, runs = Thompson(), 40_000
    seen = policy.start(Setting(3, 10), runs)
    seen.memory["a"][:] = [[601], [401], [2]]
    seen.memory["b"][:] = [[401], [601], [3]]
    shares = np.bincount(choose(policy, seen)) / runs
    assert shares == pytest.approx([0.8201, 0, 0.1799], abs=4 * 0.385 / math.sqrt(runs))


def test_thompson_tosses_a_coin_for_a_reward_between_0_and_1():
    policy, runs = Thompson(), 10_000
    seen = policy.start(Machines([0, 1], "beta").setting(10), runs)
    draws = policy.draw(seen, Dice(3, policy.name, [range(runs)]))
    policy.learn(seen, np.zeros(runs, int), np.full(runs, 0.3), draws)
    successes = seen.memory["a"][0] - 1
    assert set(successes) == {0, 1}
    assert successes.mean() == pytest.approx(0.3, abs=4 * 0.46 / math.sqrt(runs))


def test_weights_do_not_overflow():
    chances = softmax(np.array([[1000.0], [1001.0]]))[:, 0]
    assert chances == pytest.approx([0.268941, 0.731059], abs=5e-7)


def test_kl_is_defined_at_0_and_1():
    seen = evidence(KLUCB(), (10, 10, 79), (0, 10, 40))
    assert seen.t == 100
    assert KLUCB().scores(seen, None)[:2, 0] == pytest.approx([0.369043, 1], abs=5e-7)


def beta_chances(a, b):
    return chance_of_being_best(BetaPosterior(np.array(a, float), np.array(b, float)))


def test_the_chance_of_being_best():
    assert beta_chances([601, 401, 2], [401, 601, 3]) == pytest.approx(
        [0.8201, 0, 0.1799], abs=5e-5
    )
    # Against a uniform rival, the chance is the machine's own mean.
    assert beta_chances([9e4, 1], [1e4, 1]) == pytest.approx([0.9, 0.1], abs=1e-4)
    assert beta_chances([0.01] * 50, [0.01] * 50) == pytest.approx([0.02] * 50)


def test_the_chance_of_being_best_on_gaussian_machines():
    chances = chance_of_being_best(NormalPosterior(np.array([0.5, 0]), np.array([0.3, 0.4])))
    assert chances == pytest.approx(stats.norm.cdf([1, -1]), abs=1e-4)
    untried = NormalPosterior(np.array([0.5, math.nan]), np.array([1, math.nan]))
    assert np.isnan(chance_of_being_best(untried)).all()
