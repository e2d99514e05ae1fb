import math

import numpy as np
import pytest
from scipy import stats

from bandit_engine import Machines, simulate
from bandit_engine.blocks import Job, run_blocks, schedule
from bandit_engine.dealing import Dealer, Deck, shuffled_order, splitmix
from bandit_engine.policies import as_policy


def payouts(machines, count, seed=1, run=0):
    deck = Deck(machines, seed, run, range(len(machines)))
    return np.array([deck.pay(0, pull) for pull in range(count)])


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
    batch = Dealer(machines, 4, range(10, 13)).pay(np.array([1, 0, 1]), np.array([0, 200, 5]))
    assert batch[1] == Deck(machines, 4, 11, (0, 1)).pay(0, 200)
    assert batch[2] == Deck(machines, 4, 12, (1, 0)).pay(0, 5)


def test_every_order_is_as_likely():
    orders = [shuffled_order(3, seed) for seed in range(3000)]
    assert stats.chisquare([orders.count(order) for order in set(orders)]).pvalue > 0.001
    assert len(set(orders)) == 6


@pytest.mark.parametrize("policy", ["ucb", "thompson", "epsilon_greedy"])
def test_blocks_give_the_same_runs_alone_and_together(policy):
    job = Job(Machines([0.4, 0.5, 0.6], "beta"), as_policy(policy), 70, seed=2)
    alone = [run_blocks(job, [block])[0].regrets for block in schedule(200)]
    [together] = simulate(job.machines, [policy], rounds=70, runs=200, seed=2)
    assert np.concatenate(alone).tolist() == together.regrets.tolist()
    assert alone[0].tolist() != alone[1][:32].tolist()
