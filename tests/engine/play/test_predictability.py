"""The verdict on a game against the mind reader finds habits, and seldom wrongs a coin."""

from collections import Counter, defaultdict

import numpy as np
import pytest

from bandit_engine import House, Thompson, new_game, what_if
from bandit_engine.play.predictability import Departure, Pattern, predictability
from bandit_engine.rounds.vectorised_runs import VectorisedRuns
from bandit_engine.world.adversary import cannot_predict
from tests.tours import toured


def played(pulls, mode="practice", rounds=None, **house):
    game = new_game(
        House(**house), ["ucb"] * (mode == "duel"), rounds=rounds or len(pulls), seed=1, mode=mode
    )
    for machine in pulls:
        game.pull(machine)
    return game


def endings(choices, count=2, memory=2):
    """The verdicts on many games, which are the columns of `choices`."""
    runs = np.arange(choices.shape[1])
    house, wins = House("mind_reader", count, memory).adversary(1, range(len(runs))), 0
    for t, pulled in enumerate(choices, start=1):
        wins = wins + house.payouts(t, cannot_predict)[pulled, runs]
        house.observe(pulled)
    return [predictability(choices[:, run], int(wins[run]), count, memory) for run in runs]


def test_one_key_is_caught():
    guesses = played([0] * 100).snapshot().guesses
    assert guesses.caught >= 97 and guesses.by_chance == 50  # Three pulls show it the pattern.
    ending = guesses.ending
    assert ending.patterns == (Pattern((0, 0), (98, 0)),) and ending.pattern_stands_out
    assert ending.score is ending.switching is Departure.FEWER
    # A fair coin has 37 or fewer heads in 0.60% of games of 100, and 38 or fewer in 1.05%.
    assert ending.usual_wins == (38, 62)


def test_taking_turns_is_caught():
    ending = played([0, 1] * 50).snapshot().guesses.ending
    assert set(ending.patterns) == {Pattern((0, 1), (49, 0)), Pattern((1, 0), (0, 49))}
    assert (ending.score, ending.switching, ending.switches) == ("fewer", "more", 99)


def test_the_most_telling_pattern_is_not_a_rare_one_with_a_perfect_record():
    pulls = [0, 1] * 10 + [0, 0] + [1, 0] * 10 + [2, 2]
    first, *others = predictability(np.array(pulls), 0, 3, 1).patterns
    assert (first.pulls, first.favourite, first.times, first.cases) == ((1,), 0, 20, 20)
    assert others == [Pattern((0,), (1, 20, 1)), Pattern((2,), (0, 0, 1))]


@pytest.mark.parametrize(
    ("rounds", "count", "memory"),
    toured([(20, 2, 2), (100, 2, 2), (400, 2, 0), (200, 3, 2)], (100, 2, 2)),
)
def test_random_pulls_are_told_of_a_habit_or_of_skill_at_most_once_in_twenty(rounds, count, memory):
    tosses = np.random.default_rng(rounds).integers(count, size=(rounds, 2000))
    wronged = [
        e.has_habit or e.score is not Departure.USUAL for e in endings(tosses, count, memory)
    ]
    assert np.mean(wronged) <= 0.05


def test_someone_who_switches_seven_times_in_ten_is_nearly_always_told():
    switches = np.random.default_rng(1).random((100, 300)) < 0.7
    assert np.mean([ending.has_habit for ending in endings(switches.cumsum(axis=0) % 2)]) > 0.9


@pytest.mark.parametrize(("tosses_for_ties", "regret_sign"), [(True, -1), (False, 1)])
def test_someone_who_keeps_the_houses_counts_beats_it_whatever_the_regret(
    tosses_for_ties, regret_sign
):
    followed, pulls, rng = defaultdict(Counter), [], np.random.default_rng(1)
    for _ in range(100):
        counts = followed[tuple(pulls[-2:])]
        pulls.append(
            min(rng.permutation(2).tolist() if tosses_for_ties else (0, 1), key=counts.__getitem__)
        )
        counts[pulls[-1]] += 1
    snapshot = played(pulls).snapshot()
    assert snapshot.guesses.ending.score is Departure.MORE
    assert not snapshot.guesses.ending.has_habit
    assert np.sign(snapshot.standings[0].score.regret) == regret_sign


@pytest.mark.parametrize("rounds", [1, 2, 3])
def test_a_few_pulls_show_nothing(rounds):
    ending = played([0] * rounds).snapshot().guesses.ending
    assert ending.score is Departure.USUAL and not ending.has_habit


def test_a_game_that_was_stopped_or_edited_is_counted_but_not_tested():
    stopped, edited = played([0] * 40, "duel", rounds=50), played([0] * 40)
    assert stopped.snapshot().guesses.ending is None
    stopped.resign()
    caught = edited.snapshot().guesses.caught
    what_if.change_payout(edited, 0, 30, 1)
    edited.seek(40)
    assert edited.snapshot().guesses.caught == caught
    for game in (stopped, edited):
        ending = game.snapshot().guesses.ending
        assert ending.patterns[0].cases == 38
        assert not (ending.is_tested or ending.has_habit or ending.score is not Departure.USUAL)


def test_no_guess_is_given_before_its_pull_is_reported():
    game = played([0] * 7, rounds=20, batch=5)
    assert len(game.snapshot().guesses.recent) == game.snapshot().guesses.rounds == 5
    watched = new_game(House("twin"), ["ucb"], seed=1)
    watched.seek(30)
    watched.seek(3)
    assert len(watched.snapshot().guesses.recent) == 3


@pytest.mark.parametrize(("prior", "same"), [(1, 5 / 9), (0.5, 0.5 + 8 / np.pi**4)])
def test_the_twin_of_thompson_draws_from_the_same_posterior(prior, same):
    """After one pull Thompson repeats it with chance p, and so meets its twin with p² + (1 − p)².

    p is 2/3 or 1/3 from a uniform prior, and ½ ± 2/π² from Jeffreys'.
    """
    policy = Thompson(a=prior, b=prior)
    runs = VectorisedRuns(House("twin"), policy, 2, 1, [range(40_000)])
    *_, second = runs.play_until(2)
    assert 1 - second.payouts[-1].mean() == pytest.approx(same, abs=0.01)
