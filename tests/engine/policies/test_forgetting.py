"""The policies for changing worlds, against their definitions worked out from the whole log."""

import numpy as np
import pytest

from bandit_engine import (
    UCB,
    DiscountedThompson,
    DiscountedUCB,
    EvenSplit,
    Machines,
    SlidingUCB,
    Softmax,
    Thompson,
    new_game,
)
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.payout_models import BinaryPayouts, BoundedPayouts
from tests.helpers import evidence


def fed(policy, choices, rewards, rounds=None, runs=1):
    seen = policy.start(Setting(3, rounds or len(choices), BoundedPayouts()), runs)
    for machine, reward in zip(choices, rewards, strict=True):
        policy.learn(seen, np.full(runs, machine), np.full(runs, reward), np.full((1, runs), 0.5))
    return seen


def log(rounds):
    dice = np.random.default_rng(4)
    return dice.integers(3, size=rounds), dice.random(rounds)


@pytest.mark.parametrize(
    ("forgetful", "plain"),
    [
        (SlidingUCB(300, alpha=3), UCB(3)),
        (DiscountedUCB(1, alpha=3), UCB(3)),
        (DiscountedThompson(1), Thompson()),
    ],
    ids=str,
)
def test_with_nothing_to_forget_it_is_the_plain_form(forgetful, plain):
    one, other = (policy.belief(fed(policy, *log(300)), None) for policy in (forgetful, plain))
    assert one.estimates == pytest.approx(other.estimates, abs=1e-13)
    if other.posterior:
        assert one.posterior.sd.tolist() == other.posterior.sd.tolist()
    else:
        assert one.scores == pytest.approx(other.scores, abs=1e-13)


@pytest.mark.parametrize(
    ("policy", "weigh"),
    [
        *((SlidingUCB(w), lambda age, w=w: 1.0 * (age < w)) for w in (20, 256, 257, 699)),
        (DiscountedUCB(0.9), lambda age: 0.9**age),
    ],
)
def test_a_bound_weighs_each_pull_by_its_age(policy, weigh):
    choices, rewards = log(700)
    weights = weigh(np.arange(700)[::-1])
    counts, totals = np.bincount(choices, weights), np.bincount(choices, weights * rewards)
    belief = policy.belief(fed(policy, choices, rewards), None)
    assert belief.remembered == pytest.approx(counts)
    assert belief.all_time == pytest.approx(np.bincount(choices, rewards) / np.bincount(choices))
    radii = np.sqrt(np.log(1 + counts.sum()) / (2 * counts))
    assert belief.scores == pytest.approx(totals / counts + radii)


def test_a_machine_that_left_the_window_is_untried_again():
    policy = SlidingUCB(3)
    seen = fed(policy, [0, 1, 2, 2], [1, 1, 1, 1], rounds=10)
    belief = policy.belief(seen, None)
    assert policy.decide(seen, None).candidates[:, 0].tolist() == [True, False, False]
    assert (belief.remembered.tolist(), belief.first_remembered) == ([0, 1, 2], 2)
    assert np.isnan(belief.estimates[0]) and belief.all_time[0] == 1


@pytest.mark.parametrize("gamma", [1e-3, 1e-200, 5e-324])
def test_a_tiny_gamma_takes_the_machines_in_turn(gamma):
    game = new_game([0.1, 0.9, 0.5, 0.5, 0.2], [DiscountedUCB(gamma)], rounds=40, seed=1)
    game.seek(40)
    choices = game.players[0].choices.tolist()
    assert sorted(choices[:5]) == [0, 1, 2, 3, 4] and choices == choices[:5] * 8


def test_a_window_keeps_only_its_own_rounds_and_copies_share_them():
    policy = SlidingUCB(1000)
    seen = fed(policy, *log(3000), rounds=10_000)
    assert sum(map(len, seen.pages)) <= 1000 + 2 * 256
    twin = seen.copy()
    assert sum(a is not b for a, b in zip(seen.pages, twin.pages, strict=True)) == 1
    before = [page.copy() for page in seen.pages]
    for _ in range(600):
        policy.learn(twin, np.array([1]), np.array([0.25]), None)
    np.testing.assert_equal(seen.pages, before)


@pytest.mark.parametrize(("binary", "size"), [(True, 2), (False, 5)])
def test_a_long_window_takes_a_few_bytes_a_pull(binary, size):
    policy = SlidingUCB(100_000)
    seen = policy.start(Setting(10, 1_000_000, BinaryPayouts() if binary else BoundedPayouts()))
    policy.learn(seen, np.array([9]), np.array([1.0]), None)
    assert seen.pages[0].itemsize == size


def test_softmax_survives_the_coldest_temperature():
    policy = Softmax(5e-324)
    seen = evidence(policy, (2, 2, 2), (2, 1, 2))
    assert policy.scores(seen, None)[:, 0].tolist() == [0.5, 0, 0.5]


def test_an_even_split_counts_its_unreported_pulls():
    game = new_game(Machines([0.1, 0.5, 0.9], batch=20), [EvenSplit()], rounds=30, seed=1)
    game.seek(30)
    assert (np.sort(game.players[0].choices.reshape(10, 3)) == [0, 1, 2]).all()
