"""A new kind of payout is one class, and inherits nothing that is only true of Gaussian ones."""

import re

import numpy as np
import pytest

from bandit_engine import InputError, Machines, new_game, simulate
from bandit_engine.exercises.exercise import Exercise
from bandit_engine.exercises.solution import situation, worked
from bandit_engine.exercises.table import read_table
from bandit_engine.knowledge.beliefs import interval_belief
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.policies import POLICIES, UCB, as_policy
from bandit_engine.theory import ucb_bound, ucb_caveat
from tests.engine.world.exponential import Exponential

WORLD = Machines([0.5, 1.5], Exponential())
GAUSSIAN = re.compile(r"(?i:gauss|normal|bell)|\bN[(}]")
BAYESIAN = ["thompson", "bayes_ucb", "thompson_by_kind"]
BOUNDED = ["kl_ucb", "ucb_tuned", "exp3", "exp3_ix", "discounted_thompson", "bayes_optimal"]


def shown(world, name):
    game = new_game(world, [name], rounds=30, seed=1)
    texts = [line.text for line in as_policy(name).pseudocode(game.env.setting)]
    for done in range(30):
        game.seek(done)
        view = game.snapshot().followed
        belief, why = view.belief, view.explanation
        texts += [belief.name, belief.formula, why.sentence, why.formula]
    return " ".join(texts), belief


def test_linear_thompson_calls_only_its_own_draws_normal():
    text, _ = shown(WORLD, "linear_thompson")
    assert "N(" in text and not re.search("(?i)gauss|posterior", text)


@pytest.mark.parametrize(
    "name", [name for name in POLICIES if name not in [*BAYESIAN, *BOUNDED, "linear_thompson"]]
)
def test_no_sentence_formula_or_legend_calls_it_gaussian(name):
    text, belief = shown(WORLD, name)
    assert not GAUSSIAN.search(text) and belief.posterior is None


@pytest.mark.parametrize("name", ["ucb", *BAYESIAN])
def test_gaussian_machines_are_called_so(name):
    assert GAUSSIAN.search(shown(Machines([0.5, 1.5], "gaussian"), name)[0])


@pytest.mark.parametrize("name", BAYESIAN + BOUNDED)
def test_a_policy_that_needs_more_refuses_it_by_name(name):
    reason = f"{POLICIES[name].title} needs .*Exponential"
    with pytest.raises(InputError, match=reason):
        new_game(WORLD, [name])
    with pytest.raises(InputError, match=reason):
        simulate(WORLD, [name], rounds=10, runs=2)


def test_many_runs_play_it():
    [even, ucb] = simulate(WORLD, ["even_split", "ucb:alpha=0.5"], rounds=200, runs=50, seed=1)
    assert even.regret == 100 and ucb.regret < 50


def test_its_rough_interval_has_its_own_scale():
    seen = Evidence.of_pulls(WORLD.setting(9), np.zeros(4, np.intp), np.array([1.0, 5, 2, 4]))
    low, high = interval_belief(seen).interval
    assert (low[0], high[0]) == pytest.approx((3 - 1.96, 3 + 1.96), abs=1e-3)


def test_the_ucb_theorem_is_not_claimed_for_its_heavy_tail():
    assert ucb_bound(WORLD, UCB()) is None
    assert "does not apply" in ucb_caveat(WORLD, UCB(), 100)


def test_an_exercise_neither_calls_it_gaussian_nor_gives_it_a_posterior():
    table = read_table("4 9.5\n6 2.25", WORLD.payout.model)
    for name in ("ucb", "moss", "softmax"):
        page = situation(table) + worked(Exercise(table, as_policy(name), horizon=50))
        assert not GAUSSIAN.search(repr(page))
    for name in ("thompson", "bayes_ucb"):
        with pytest.raises(InputError, match=r"needs a posterior.*Exponential"):
            worked(Exercise(table, as_policy(name)))
