import json
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from bandit_engine.arcade.first_game import GOAL, ending, first_game
from bandit_engine.arcade.ladder import RUNGS, expected_wins_lost, match, rung_of
from bandit_engine.arcade.record import LadderRecord, outcome
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.play.game import Game
from bandit_engine.saved_games import SavedGame, game_bytes, read_game
from bandit_engine.what_if import force_pull
from benchmarks.ladder import kept_up, leads

JARGON = re.compile("regret|seed|posterior|bernoulli|mean|[Ͱ-Ͽ]", re.IGNORECASE)


def played(setup, pick=np.argmax, rounds=None):
    game = Game(setup)
    for _ in range(rounds or setup.rounds):
        game.pull(int(pick(game.env.means_at(0))))
    return game


def test_careful_play_wins_low_down_and_does_better_than_careless_play_everywhere():
    table = leads(400)
    for rung, row in zip(RUNGS, table, strict=True):
        for careless in ("flitting", "clinging"):
            assert row["careful"].mean() > row[careless].mean() + 1
            assert rung.is_perfect or (row["careful"] > 0).mean() > (row[careless] > 0).mean() + 0.1
    assert all((row["careful"] > 0).mean() > 0.75 for row in table[:4])
    assert (np.diff([row["careful"].mean() for row in table]) < 0).all()


def test_perfect_play_meets_the_uniform_means_that_make_it_perfect():
    means = np.array([match(RUNGS[-1], seed).world.means for seed in range(400)])
    assert means.shape == (400, 2)
    assert all(stats.kstest(column, "uniform").pvalue > 0.01 for column in means.T)
    assert abs(np.corrcoef(means.T)[0, 1]) < 0.15


def test_each_match_has_fresh_means_and_the_best_stands_anywhere():
    means = np.array([match(RUNGS[0], seed).env().means_at(0) for seed in range(100)])
    assert len(np.unique(means, axis=0)) == 100
    assert set(means.argmax(axis=1)) == set(range(5))


@pytest.mark.parametrize("rung", RUNGS, ids=lambda rung: rung.id)
def test_a_match_is_known_again_even_from_its_file(rung, tmp_path):
    game = played(match(rung, 3))
    (tmp_path / "a.bandit").write_bytes(game_bytes(SavedGame(game, 0)))
    assert rung_of(read_game(tmp_path / "a.bandit").game.setup) is rung
    assert rung_of(replace(game.setup, rounds=49)) is None
    assert not JARGON.search(rung.name + rung.character)


def test_luck_is_told_apart_from_choices():
    game = played(match(RUNGS[0], 1))
    means, (person, opponent) = game.env.means_at(0), game.players
    by_choices = means[person.choices].sum() - means[opponent.choices].sum()
    assert outcome(game).by_choices == pytest.approx(by_choices)
    assert outcome(game).by_luck == pytest.approx(
        person.rewards.sum() - opponent.rewards.sum() - by_choices
    )


def test_two_windows_share_a_record_and_a_match_counts_once(tmp_path):
    path, rung = tmp_path / "kept" / "ladder.json", RUNGS[0]
    one, other = LadderRecord(path), LadderRecord(path)
    assert one.note(played(match(rung, 1)))
    assert other.note(played(match(rung, 2), np.argmin))
    assert not one.note(played(match(rung, 2)))
    tally = LadderRecord(path).tally(rung)
    assert (tally.wins, tally.losses, tally.chose_better) == (1, 1, 1)
    assert one.tally(RUNGS[1]).played == 0


def test_a_version_1_record_opens(tmp_path):
    ends = [(3, 4.5, False), (0, -1, False), (-2, -2, False), (9, 1, True)]
    matches = {
        str(seed): dict(zip(("lead", "by_choices", "resigned"), end, strict=True))
        for seed, end in enumerate(ends)
    }
    body = {"format": "bandit-arcade-ladder", "version": 1, "matches": {"ucb": matches}}
    (tmp_path / "ladder.json").write_text(json.dumps(body))
    assert vars(LadderRecord(tmp_path / "ladder.json").tally(RUNGS[2])) == {
        **{"wins": 1, "losses": 1, "ties": 1, "resigned": 1, "lead": 1},
        **{"streak": 0, "best_streak": 1},
        **{"chose_better": 1, "luckier": 1},
    }


def test_only_an_unedited_end_counts_and_a_resignation_is_no_win(tmp_path):
    record, game = LadderRecord(tmp_path / "ladder.json"), played(match(RUNGS[0], 1), rounds=40)
    assert not record.note(game)
    game.resign()
    assert record.note(game)
    edited = played(match(RUNGS[0], 2))
    force_pull(edited, 1, 3, (edited.players[1].choices[2] + 1) % 5)
    edited.seek(50)
    assert not record.note(edited)
    assert not record.note(played(first_game(1)))
    tally = record.tally(RUNGS[0])
    assert (tally.played, tally.resigned, tally.wins, tally.chose_better) == (1, 1, 0, 0)


def test_a_damaged_record_is_set_aside_and_an_unsaved_match_holds(tmp_path):
    (tmp_path / "ladder.json").write_text("{oops")
    assert LadderRecord(tmp_path / "ladder.json").note(played(match(RUNGS[0], 1)))
    assert (tmp_path / "ladder.unreadable.json").read_text() == "{oops"
    record = LadderRecord(tmp_path / "ladder.json" / "below a file")
    with pytest.raises(InputError, match="cannot be saved"):
        record.note(played(match(RUNGS[0], 1)))
    assert record.tally(RUNGS[0]).wins == 1


@pytest.mark.parametrize("seed", range(12))
def test_the_first_games_ending_adds_up_in_plain_words(seed):
    game = Game(first_game(seed))
    for coin in range(20):
        game.pull(coin % 3 if seed % 2 else 0)
    told, means, person = ending(game), game.env.means_at(0), game.person
    assert not game.can_pull
    assert np.diff(np.sort(means)).min() > 0.19
    assert told.cost == pytest.approx((means.max() - means[person.choices]).sum())
    assert told.luck == pytest.approx(person.rewards.sum() - means[person.choices].sum())
    truth, choices, luck = told.sentences
    assert truth.startswith(f"Machine {means.argmax() + 1} was the best")
    assert (f"costs {told.cost:g} win" if told.cost else "nothing") in choices
    assert ("Good" if told.luck > 0 else "Bad" if told.luck else "no difference") in luck
    assert not JARGON.search(GOAL + told.headline + truth + choices + luck)


def test_what_a_choice_gives_away_is_worked_by_hand():
    # With one round left, a machine that has won once is worth 2/3, one that has lost 1/3, and an
    # untried one 1/2.
    choices, rewards = np.array([[0, 0, 0, 0], [0, 1, 0, 1]]), np.array([[1.0, 1, 0, 0], [0] * 4])
    assert expected_wins_lost(Setting(2, 2), choices, rewards) == pytest.approx(
        [0, 1 / 6, 1 / 6, 0]
    )


def test_three_matches_against_perfect_play_tell_careful_from_careless():
    assert kept_up("careful", 300)[1] > 0.95
    assert kept_up("clinging", 300)[1] < 0.25 and kept_up("flitting", 300)[1] < 0.03


def test_against_perfect_play_a_lucky_guess_earns_nothing():
    # Always the best machine, though it wins only now and then and the other was never tried.
    seed = next(seed for seed in range(99) if max(match(RUNGS[-1], seed).world.means) < 0.3)
    game = played(match(RUNGS[-1], seed))
    assert game.person.regret[50] == 0 and not outcome(game).kept_up
