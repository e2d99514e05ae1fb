"""The "why" must be true of the round that it describes."""

import re

import numpy as np
import pytest

from bandit_engine import UCB, EpsilonGreedy, Greedy, Machines, Thompson, new_game
from tests.helpers import explain
from tests.tours import toured


def test_ucb_explores_a_wider_interval():
    why = explain(UCB(), (17, 38, 60, 34, 34), (4, 19, 34, 15, 15), choice=1)
    assert why.sentence == (
        "Machine 3 has a better average (0.57 against 0.50), but after 38 pulls machine 2 has "
        "the higher upper bound (0.954 against 0.928), so UCB explores."
    )
    assert re.findall("«(.*?)»", why.formula) == ["0.500", "3", "184", "38", "0.954"]


def test_ucb_exploits_the_best_average():
    why = explain(UCB(), (10, 10), (9, 2), choice=0)
    assert why.motive == "exploits" and "has the best average (0.90)" in why.sentence


@pytest.mark.parametrize("policy", [UCB(), Greedy()], ids=str)
def test_a_tie_is_called_a_tie(policy):
    sentence = explain(policy, (4, 4, 4), (2, 0, 2), choice=2).sentence
    assert "achines 1 and 3 tie" in sentence and "a fair draw picked machine 3" in sentence


@pytest.mark.parametrize(
    ("pulls", "words"), [((1, 0, 0), "at random from the 2 untried"), ((1, 1, 0), "last untried")]
)
def test_a_first_pull_is_called_one(pulls, words):
    why = explain(UCB(), pulls, pulls, choice=2)
    assert why.motive == "explores" and words in why.sentence and "nan" not in why.formula


@pytest.mark.parametrize(
    ("coin", "choice", "motive", "ending"),
    [
        (0.05, 1, "explores", "at random from all 2."),
        (0.05, 0, "explores", "by chance hit the best average."),
        (0.5, 0, "exploits", "best average (0.800), so ε-greedy exploits."),
    ],
)
def test_epsilons_coin_decides_the_story(coin, choice, motive, ending):
    why = explain(EpsilonGreedy(), (5, 5), (4, 1), choice, draws=[coin])
    assert why.motive == motive and why.sentence.endswith(ending)


def test_an_optimistic_start_is_not_called_exploiting():
    why = explain(EpsilonGreedy(initial=5), (1, 0), (1, 0), choice=1, draws=[0.9])
    assert why.motive == "explores" and "starting guess" in why.sentence


def test_thompson_compares_posterior_means():
    why = explain(Thompson(), (8, 2), (6, 1), choice=1, draws=[0.6, 0.75])
    assert "(0.70 against 0.50)" in why.sentence and "(0.750 against 0.600)" in why.sentence
    assert re.findall("«(.*?)»", why.formula) == ["2", "2", "0.750"]


@pytest.mark.parametrize("payout", toured(["bernoulli", "beta", "gaussian"], "bernoulli"))
@pytest.mark.parametrize(
    "policy",
    toured(
        ["ucb", "thompson", "greedy", "epsilon_greedy:epsilon=0.3"],
        "ucb",
        "epsilon_greedy:epsilon=0.3",
    ),
)
def test_every_round_of_a_game_is_explained_truly(policy, payout):
    game = new_game(Machines([0.5, 0.5, 0.55, 0], payout), [policy], rounds=300, seed=3)
    for round_number in range(300):
        game.seek(round_number)
        seen = game.snapshot().followed
        why, choice = seen.explanation, seen.next_choice
        estimates = seen.belief.estimates
        best = seen.pulls[choice] > 0 and estimates[choice] >= np.nanmax(estimates) - 1e-12
        random_round = "coin" in why.sentence
        assert why.motive == ("exploits" if best and not random_round else "explores")
        assert why.motive in why.sentence and f"achine {choice + 1}" in why.sentence
        assert "nan" not in why.sentence + why.formula
        for larger, smaller in re.findall(r"\((\S+) against (\S+)\)", why.sentence):
            assert larger != smaller
        game.seek(round_number + 1)
        assert game.snapshot().followed.choices[round_number] == choice
