"""A random rule's chances, and how often its own choices are taken for another's."""

import math
import random

import numpy as np
import pytest

from bandit_engine.checking.expectations import highest_beta_draw, highest_of
from bandit_engine.checking.games import CheckGame
from bandit_engine.checking.histories import PullHistory
from bandit_engine.checking.significance import surprise_of


def played(choose, dice, games, means=(0.4, 0.5, 0.6), rounds=20):
    records = []
    for _ in range(games):
        wins, pulls, choices, payouts = [0] * len(means), [0] * len(means), [], []
        for _ in range(rounds):
            choices.append(arm := choose(wins, pulls, dice))
            payouts.append(dice.random() < means[arm])
            wins[arm] += payouts[-1]
            pulls[arm] += 1
        records.append((CheckGame(means, rounds, 1), np.array(choices), np.array(payouts, float)))
    return PullHistory(records)


def sampling(wins, pulls, dice):
    draws = [dice.betavariate(1 + w, 1 + n - w) for w, n in zip(wins, pulls, strict=True)]
    return draws.index(max(draws))


def exploring(wins, pulls, dice):
    averages = [w / max(n, 1) for w, n in zip(wins, pulls, strict=True)]
    return dice.randrange(3) if dice.random() < 0.2 else averages.index(max(averages))


def beats(a, b, c, d):
    """P(Beta(a, b) > Beta(c, d)) for a whole a, by the finite sum."""

    def log_beta(x, y):
        return math.lgamma(x) + math.lgamma(y) - math.lgamma(x + y)

    terms = (log_beta(c + i, b + d) - log_beta(1 + i, b) - log_beta(c, d) for i in range(a))
    return sum(math.exp(term) / (b + i) for i, term in enumerate(terms))


@pytest.mark.parametrize(
    "counts", [(2, 1, 1, 1), (3, 9, 0.5, 0.5), (700, 480, 9, 12), (1, 1100, 1, 60), (900, 1, 40, 1)]
)
def test_thompsons_chances_are_exact(counts):
    a, b, c, d = counts
    seen = played(sampling, random.Random(1), 1, (0.5, 0.5), 1)
    found = highest_beta_draw(seen, np.array([[a], [c]], float), np.array([[b], [d]], float))
    assert found.chances[0, 0] == pytest.approx(beats(*counts), abs=1e-6)


def test_one_win_among_three_machines_gives_a_half():
    seen = played(sampling, random.Random(1), 1, rounds=1)
    found = highest_beta_draw(seen, np.array([[2.0], [1], [1]]), np.ones((3, 1)))
    assert found.chances[:, 0] == pytest.approx([0.5, 0.25, 0.25])


@pytest.mark.parametrize(
    ("choose", "expect"),
    [
        (sampling, lambda s: highest_beta_draw(s, 1 + s.wins, 1 + s.pulls - s.wins)),
        (exploring, lambda s: highest_of(s, np.nan_to_num(s.averages)).exploring(0.2)),
    ],
)
def test_the_likelihood_ratio_of_a_right_policy_averages_one(choose, expect):
    dice = random.Random(1)
    samples = (played(choose, dice, 1) for _ in range(200))
    ratios = np.exp([surprise_of([expect(seen)]).log_ratio for seen in samples])
    assert ratios.mean() == pytest.approx(1, abs=0.1)
    assert ratios.max() < 20
