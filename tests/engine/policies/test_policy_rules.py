"""Each further policy against its rule, worked out separately here."""

import math
from functools import cache

import numpy as np
import pytest
from scipy import optimize, special, stats

from bandit_engine import (
    KLUCB,
    MOSS,
    BayesOptimal,
    BayesUCB,
    Elimination,
    Exp3,
    ExploreThenCommit,
    Gradient,
    InputError,
    Machines,
    UCBTuned,
    new_game,
    simulate,
)
from bandit_engine.blocks import Job, run_blocks
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.policies import POLICIES, as_policy
from bandit_engine.policies.kl_ucb import largest_plausible_mean
from tests.helpers import evidence, explain
from tests.tours import toured


def after(policy, setting, history):
    seen = policy.start(setting)
    for machine, reward in history:
        policy.learn(seen, np.array([machine]), np.array([float(reward)]), None)
    return seen


@pytest.mark.parametrize(
    "p", [0, 1e-9, 1e-5, 1e-3, 0.02, 0.1, 0.3, 0.5, 0.8, 0.95, 0.999, 1 - 1e-6]
)
def test_the_kl_bound_agrees_with_a_root_finder(p):
    def excess(q, allowance):
        return special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q) - allowance

    allowances, top = np.geomspace(1e-5, 14, 40), 1 - 1e-15
    roots = [
        optimize.brentq(excess, p, top, (d,), xtol=1e-15) if excess(top, d) > 0 else 1
        for d in allowances
    ]
    found = largest_plausible_mean(np.full(40, float(p)), allowances)
    assert found == pytest.approx(roots, abs=1e-13, rel=0)


@pytest.mark.parametrize("name", ["kl_ucb", "bayes_ucb"])
@pytest.mark.parametrize("payout", ["bernoulli", "beta"])
@pytest.mark.parametrize(
    "means", toured([[0.1, 0.5, 0.5, 0.6], [1, 1, 0.9, 0], [0, 0, 0.02, 0]]), ids=str
)
def test_a_shortlist_changes_no_choice(monkeypatch, name, payout, means):
    job, played = Job(Machines(means, payout), as_policy(name), 200, seed=4), []
    for threshold in (0, math.inf):
        monkeypatch.setattr(f"bandit_engine.policies.{name}._SHORTLIST_FROM", threshold)
        [block] = run_blocks(job, [range(60)])
        played.append((block.regrets, block.pulls, block.curves.regret.mean))
    np.testing.assert_equal(*played)


def test_ucb_tuned_uses_the_variance_up_to_a_quarter():
    seen = evidence(UCBTuned(), (1000, 10), (950, 5))
    log = math.log(1011)
    steady = 0.95 + math.sqrt(log / 1000 * (0.95 * 0.05 + math.sqrt(2 * log / 1000)))
    assert UCBTuned().scores(seen, None)[:, 0] == pytest.approx([steady, 0.5 + math.sqrt(log / 40)])


def test_moss_has_no_bonus_beyond_a_fair_share():
    seen = evidence(MOSS(), (60, 5), (30, 1), rounds=100)
    assert MOSS().scores(seen, None)[:, 0] == pytest.approx(
        [0.5, 0.2 + math.sqrt(math.log(10) / 5)]
    )
    seen = after(MOSS(), Machines([0, 1], "gaussian", sigma=3).setting(100), [(0, -1), (1, 2)])
    assert MOSS().scores(seen, None)[0, 0] == pytest.approx(-1 + math.sqrt(36 * math.log(50)))


def test_bayes_ucb_takes_the_posteriors_quantile():
    # Beta(4, 1) has the cdf x⁴, and Beta(1, 1) the cdf x.
    seen = evidence(BayesUCB(), (3, 0), (3, 0))
    assert BayesUCB().scores(seen, None)[:, 0] == pytest.approx([0.75**0.25, 0.75])
    seen = after(
        BayesUCB(), Machines([0, 1], "gaussian", sigma=2).setting(9), [(0, 1), (0, 2), (1, 0)]
    )
    expected = stats.norm([1.5, 0], [math.sqrt(2), 2]).ppf(0.75)
    assert BayesUCB().scores(seen, None)[:, 0] == pytest.approx(expected)


def test_elimination_drops_a_machine_once_the_intervals_part():
    sweeps = next(r for r in range(1, 99) if 2 * math.sqrt(math.log(8 * r * r * 500) / (2 * r)) < 1)
    game = new_game([0, 1], [Elimination()], rounds=500, seed=1)
    game.seek(2 * sweeps - 1)
    view = game.snapshot().followed
    assert not view.belief.dropped.any() and f"Sweep {sweeps} " in view.explanation.sentence
    game.seek(2 * sweeps)
    view = game.snapshot().followed
    assert view.belief.dropped.tolist() == [True, False] and view.explanation.motive == "exploits"
    [result] = simulate([0, 1], [Elimination()], rounds=500, runs=40, seed=1)
    assert set(result.regrets) == {sweeps}


def test_explore_then_commit_never_reconsiders():
    policy = ExploreThenCommit(m=1)
    seen = after(policy, Setting(2, 9), [(1, 0.4), (0, 0.5), (0, 0)])
    assert policy.decide(seen, None).candidates[:, 0].tolist() == [True, False]
    assert policy.belief(seen, None).dropped.tolist() == [False, True]


@pytest.mark.parametrize(("baseline", "pushes"), [(True, (0, -0.5)), (False, (0.5, 0))])
def test_the_gradient_step(baseline, pushes):
    policy = Gradient(step=0.5, baseline=baseline)
    seen = after(policy, Setting(2, 9), [(0, 1), (1, 0)])
    # From even chances, a push at one machine widens its lead in preference by that push.
    lead = pushes[0] - pushes[1]
    assert policy.belief(seen, None).bars == pytest.approx(special.expit([lead, -lead]))


def test_exp3_weighs_a_loss_by_its_chance():
    seen = after(Exp3(), Setting(2, 50), [(0, 0.25), (1, 0)])
    rate = math.sqrt(2 * math.log(2) / 100)
    losses = np.array([1.5, 1 / special.expit(1.5 * rate)])
    assert Exp3().belief(seen, None).bars == pytest.approx(special.softmax(-rate * losses))


@pytest.mark.parametrize(
    ("wins", "coin", "choice", "ending"),
    [
        ((1, 1), 0.9, 1, "same chance (50.0%) and Exp3 drew machine 2, so it explores."),
        ((1, 0), 0.1, 0, "and so the highest chance (50.4%), so it exploits."),
        ((1, 0), 0.9, 1, "(50.4% against 49.6%), but Exp3 drew machine 2, so it explores."),
    ],
)
def test_a_lottery_tells_its_story(wins, coin, choice, ending):
    assert explain(Exp3(), (1, 1), wins, choice, draws=[coin]).sentence.endswith(ending)


@pytest.mark.parametrize(
    ("rounds", "winnings"), [(10, 6.021786), (25, 15.669635), (60, 38.562343), (100, 64.918421)]
)
def test_perfect_play_expects_the_exact_winnings(rounds, winnings):
    seen = BayesOptimal().start(Setting(2, rounds))
    assert BayesOptimal().scores(seen, None)[:, 0] == pytest.approx([winnings] * 2, abs=5e-7)


def test_action_values_agree_with_plain_recursion():
    @cache
    def worth(own, other, left):
        def value(own):
            return max(worth(own, other, left - 1), worth(other, own, left - 1)) if left > 1 else 0

        wins, losses = own
        p = (wins + 1) / (wins + losses + 2)
        return p * (1 + value((wins + 1, losses))) + (1 - p) * value((wins, losses + 1))

    seen = evidence(BayesOptimal(), (7, 2), (4, 1), rounds=20)
    expected = [worth((4, 3), (1, 1), 11), worth((1, 1), (4, 3), 11)]
    assert BayesOptimal().scores(seen, None)[:, 0] == pytest.approx(expected)


def test_perfect_play_needs_a_game_that_it_can_solve():
    with pytest.raises(InputError, match="at most 40 rounds on 3 machines, not 100"):
        new_game([0.1, 0.2, 0.3], [BayesOptimal()])
    with pytest.raises(InputError, match="at most 5 machines, not 6"):
        new_game([0.5] * 6, [BayesOptimal()], rounds=6)


@pytest.mark.parametrize(
    "kind", [k for k in POLICIES.values() if k.can_take_over], ids=lambda k: k.name
)
def test_a_policy_that_takes_over_trusts_the_history(kind):
    policy = kind()
    seen = evidence(policy, (45, 45), (0, 45), rounds=100)
    draws = [[0.1], [0.9]] if "thompson" in policy.name else [[0.9]]
    decision = policy.decide(seen, np.array(draws))
    assert decision.candidates[:, 0].tolist() == [policy.name == "even_split", True]


def test_kl_ucbs_interval_is_two_sided():
    low, high = KLUCB().belief(evidence(KLUCB(), (10, 10, 79), (0, 10, 40)), None).interval
    assert (low[:2], high[:2]) == (pytest.approx([0, 0.01**0.1]), pytest.approx([1 - 0.01**0.1, 1]))


@pytest.mark.parametrize(("policy", "loss"), [("exp3:eta=1", 2), ("exp3_ix:eta=1", 1)])
def test_a_first_loss_is_divided_by_its_chance_and_any_padding(policy, loss):
    policy = as_policy(policy)
    chances = policy.belief(after(policy, Setting(2, 50), [(0, 0)]), None).bars
    assert chances == pytest.approx(special.softmax([-loss, 0]))


@pytest.mark.parametrize(
    ("typed", "offered"), [("halving", "Use sequential_halving"), ("oracle", "Use ucb, ucb1, ")]
)
def test_an_unknown_name_is_answered_with_the_nearest(typed, offered):
    with pytest.raises(InputError, match=offered):
        as_policy(typed)
