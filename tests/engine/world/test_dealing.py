import math

import numpy as np
import pytest
from scipy import stats

from bandit_engine import Machines, Normal, RedrawnMachines, Uniform
from bandit_engine.blocks import schedule
from bandit_engine.knowledge.beta_draws import draw_beta
from bandit_engine.knowledge.dice import Dice
from bandit_engine.own.paying import payer
from bandit_engine.world.environment import Environment
from bandit_engine.world.streams import shuffled_order, splitmix, to_uniform
from bandit_engine.world.vectorised_environment import VectorisedEnvironment
from tests.tours import toured


def payouts(machines, count, seed=1, run=0):
    env = Environment(machines, seed, run, count)
    return np.array([env.pay(pull, 0, pull) for pull in range(count)])


def reference_splitmix(state, index):
    word = (state + (index + 1) * 0x9E3779B97F4A7C15) % 2**64
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return word ^ word >> 31


def test_splitmix_gives_the_published_first_output():
    assert splitmix(np.zeros(1, np.uint64), 0).tolist() == [0xE220A8397B1DCDAF]


@pytest.mark.parametrize("seed", [0, 386, 2**64 - 1])
def test_a_seed_deals_by_the_documented_formula(seed):
    key = seed
    for index in (0, 7, 0):  # The payout stream, run 7, machine 0.
        key = reference_splitmix(key, index)
    chances = [((reference_splitmix(key, n) >> 12) + 0.5) / 2**52 for n in range(300)]
    expected = [float(chance > 0.7) for chance in chances]
    assert payouts(Machines([0.3, 0.5]), 300, seed, run=7).tolist() == expected


@pytest.mark.parametrize(
    ("machines", "distribution"),
    [
        (Machines([0.3, 0], "beta"), stats.beta(1.2, 2.8)),
        (Machines([-2, 0], "gaussian"), stats.norm(-2, 1)),
        (Machines([1, 0], "gaussian", sigma=3), stats.norm(1, 3)),
    ],
)
def test_continuous_payouts_follow_their_distribution(machines, distribution):
    assert stats.kstest(payouts(machines, 5000), distribution.cdf).pvalue > 0.001


def test_bernoulli_payouts_have_their_mean():
    assert payouts(Machines([0.3, 0]), 20_000).mean() == pytest.approx(
        0.3, abs=4 * math.sqrt(0.21 / 20_000)
    )


@pytest.mark.parametrize("payout", ["bernoulli", "beta"])
@pytest.mark.parametrize("mean", [0, 1])
def test_a_mean_of_0_or_1_pays_that_constant(payout, mean):
    assert set(payouts(Machines([mean, 0.5], payout), 300)) == {mean}


def test_a_game_and_a_batch_are_dealt_the_same():
    machines = Machines([0.2, 0.6], "beta")
    env, choices = (VectorisedEnvironment(machines, 4, range(10, 13), 300), np.array([1, 0, 1]))
    batch = np.array([env.pay(t, choices, np.array([3, 1, 5])) for t in range(1, 301)])
    assert batch[200, 1] == Environment(machines, 4, 11, 300).pay(200, 0, 200)
    assert batch[5, 2] == Environment(machines, 4, 12, 300, order=(1, 0)).pay(5, 0, 5)
    pay = payer(Environment(machines, 4, 10, 300), [], [])
    assert [pay(t, 1) for t in range(1, 301)] == batch[:, 0].tolist()


def test_every_order_is_as_likely():
    orders = [shuffled_order(3, seed) for seed in range(3000)]
    assert stats.chisquare([orders.count(order) for order in set(orders)]).pvalue > 0.001
    assert len(set(orders)) == 6


def test_a_uniform_is_its_words_top_bits_and_a_half():
    words = [0, 2**12, 0xE220A8397B1DCDAF, 2**64 - 1]
    expected = [((word >> 12) + 0.5) / 2**52 for word in words]
    assert to_uniform(np.array(words, np.uint64)).tolist() == expected


@pytest.mark.parametrize(
    ("prior", "distribution"),
    [(Uniform(0.2, 0.7), stats.uniform(0.2, 0.5)), (Normal(4, 2), stats.norm(4, 2))],
    ids=["uniform", "normal"],
)
def test_redrawn_means_follow_their_distribution(prior, distribution):
    machines = RedrawnMachines(2, prior, "gaussian")
    first, second = next(machines.segments(3, range(4000), 1)).means[0]
    assert stats.kstest(np.concatenate([first, second]), distribution.cdf).pvalue > 0.001
    assert stats.pearsonr(first, second).pvalue > 0.001
    assert machines.of_run(3, 77).means == (first[77], second[77])


@pytest.mark.parametrize(
    ("a", "b"),
    toured([(1, 1), (1, 40), (900, 1), (1.5, 2.5), (3, 7), (9e5, 1e5), (0.3, 2)], (3, 7), (0.3, 2)),
)
def test_beta_draws_follow_their_distribution(a, b):
    draws = draw_beta(
        np.random.default_rng(1), np.full((4, 50_000), a * 1.0), np.full((4, 50_000), b * 1.0)
    )
    assert stats.kstest(draws.ravel(), stats.beta(a, b).cdf).pvalue > 0.001


@pytest.mark.parametrize("machines", [3, 255, 256, 1000])
def test_a_pick_is_the_candidate_that_the_uniform_points_at(machines):
    candidates = np.random.default_rng(2).random((machines, 400)) < 1 / machines
    candidates[-1] |= ~candidates.any(axis=0)
    candidates[:, 0] = True
    luck = Dice(1, "any", [range(400)]).uniform()
    tied = [np.flatnonzero(column) for column in candidates.T]
    expected = [among[int(u * len(among))] for among, u in zip(tied, luck, strict=True)]
    assert Dice(1, "any", [range(400)]).pick(candidates).tolist() == expected


def test_no_two_blocks_share_their_dice():
    assert len(set(Dice(1, "any", list(schedule(3000))).uniform())) == 3000


@pytest.mark.parametrize("runs", [1, 5, 40, 1000])
@pytest.mark.parametrize("ties", [0, 1, 3, 30])
def test_a_pick_is_the_same_however_few_runs_have_a_tie(runs, ties):
    rng = np.random.default_rng(3)
    candidates = np.arange(5)[:, None] == rng.integers(5, size=runs)
    candidates[rng.integers(5, size=(2, ties)), rng.integers(runs, size=ties)] = True
    luck = Dice(1, "any", [range(runs)]).uniform()
    tied = [np.flatnonzero(column) for column in candidates.T]
    expected = [among[int(u * len(among))] for among, u in zip(tied, luck, strict=True)]
    assert Dice(1, "any", [range(runs)]).pick(candidates).tolist() == expected


@pytest.mark.parametrize("picks", [0, 1, 15, 16, 17, 32, 100])
def test_picks_with_no_tie_use_up_their_numbers(picks):
    blocks = [range(3), range(3, 8)]

    def later_numbers(use_one):
        dice = Dice(1, "any", blocks)
        for _ in range(picks):
            use_one(dice)
        numbers = [dice.standard_normal(2).tolist()]
        for _ in range(picks):
            use_one(dice)
        return [*numbers, dice.state(), dice.uniform().tolist()]

    no_ties = np.eye(8, dtype=bool)
    assert later_numbers(lambda dice: dice.pick(no_ties)) == later_numbers(Dice.uniform)
