import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from bandit_engine.arcade.first_game import GOAL, ending, first_game
from bandit_engine.arcade.game_review import review_game
from bandit_engine.arcade.ladder import RUNGS, match, rung_of
from bandit_engine.arcade.review_words import on_the_game
from bandit_engine.knowledge.grading import grade
from bandit_engine.knowledge.perfect_play import is_solvable
from bandit_engine.play.game import Game
from bandit_engine.saved_games import SavedGame, game_bytes, read_game
from benchmarks.ladder import CLINGING, MODELS, deal, given_away, sets_won
from tests.engine.arcade.matches import played
from tests.tours import toured

JARGON = re.compile("regret|seed|posterior|bernoulli|mean|[Ͱ-Ͽ]", re.IGNORECASE)
each_rung = pytest.mark.parametrize("rung", RUNGS, ids=lambda rung: rung.id)


@pytest.mark.parametrize("rung", toured(RUNGS, RUNGS[0], RUNGS[-2]), ids=lambda rung: rung.id)
def test_care_passes_and_laziness_does_not(rung):
    lazy = ["one key"] * (rung in RUNGS[2:]) + [*CLINGING] * (rung in RUNGS[-2:])
    _, shares = sets_won(rung, ["careful", *lazy], 200)
    assert shares.pop("careful") > 0.9
    assert all(share < 0.22 for share in shares.values()), shares


def test_the_modelled_lazy_players_give_away_what_an_independent_simulation_found():
    dealt = deal(3, 30, 3000, seed=1)
    for model, mean, sound in (("clinging", 1.71, 0.54), ("one key", 5.71, 0.25)):
        costs = given_away(MODELS[model], dealt)
        assert costs.mean() == pytest.approx(mean, rel=0.1)
        assert np.mean(costs <= 0.5) == pytest.approx(sound, abs=0.04)


def test_the_means_are_drawn_as_perfect_play_assumes():
    means = np.array([match(RUNGS[0], seed).env().means_at(0) for seed in range(400)])
    assert all(stats.kstest(column, "uniform").pvalue > 0.01 for column in means.T)
    assert np.abs(np.corrcoef(means.T) - np.eye(3)).max() < 0.15


@each_rung
def test_a_match_is_within_reach_and_known_again_even_from_its_file(rung, tmp_path):
    game = played(match(rung, 3))
    assert is_solvable(len(game.env), game.last_round)
    (tmp_path / "a.bandit").write_bytes(game_bytes(SavedGame(game, 0)))
    assert rung_of(read_game(tmp_path / "a.bandit").game.setup) is rung
    for typed in ({"rounds": 14}, {"title": ""}):
        assert rung_of(replace(game.setup, **typed)) is None
    assert not JARGON.search(rung.name + rung.character)


@each_rung
def test_no_score_comes_when_the_opponents_pulls_could_be_counted(rung):
    """With those counts, shared payouts would tell of a machine that the person has not tried."""
    games = [played(match(rung, seed), rounds=10) for seed in range(8)]
    for told in (5, 10):
        pulled = [game.players[1].choices[:told] for game in games]
        assert len({tuple(np.bincount(each, minlength=rung.machines)) for each in pulled}) > 1


def test_the_opponents_score_is_in_the_snapshot_only_five_coins_at_a_time():
    game = played(match(RUNGS[4], 1), rounds=14)
    paid, told = game.players[1].rewards, game.snapshot().standings[1]
    assert told.winnings_curve.tolist() == [0, paid[:5].sum(), paid[:10].sum()]


@pytest.mark.parametrize("seed", range(8))
def test_the_first_games_ending_is_true_in_plain_words(seed):
    game = Game(first_game(seed))
    for coin in range(20):
        game.pull(coin % 3)
    means, person = game.env.means_at(0), game.person
    truth, choices, luck = (told := ending(game)).sentences
    assert np.diff(np.sort(means)).min() > 0.19
    assert (
        truth == f"Machine {means.argmax() + 1} was the best: it wins {max(means):.0%} of the time."
    )
    graded = grade(person.choices, person.rewards, machines=3, rounds=20)
    start, cost, swing, end = map(
        float, re.findall(r"\d+(?:\.\d)?", choices + luck.replace("made no", "0"))
    )
    assert (start, cost) == (round(graded.expected, 1), round(graded.given_away.sum(), 1))
    swing *= 1 if "added" in luck else -1
    assert start - cost + swing == pytest.approx(end) == person.rewards.sum()
    assert luck.lower() in on_the_game(review_game(game)).text.lower()
    assert not JARGON.search(GOAL + told.headline + truth + choices + luck)


def test_one_key_on_the_best_first_machine_is_called_luck_and_never_good_choosing():
    told = [ending(played(first_game(seed))).sentences for seed in range(40)]
    assert all("finding it was luck" in truth for truth, _, _ in told)
    kinds = {re.search(r"kept paying|Your choices gave away \d", each[1])[0][0] for each in told}
    assert len(kinds) == 2
