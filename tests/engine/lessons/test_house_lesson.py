"""What the lesson on a house, and the third class's part on it, say in words."""

import math
from dataclasses import replace

import numpy as np
import pytest

from bandit_engine import Game, RecordedMachines
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.games import filled_up, opening_game
from bandit_engine.lessons.states import GameState
from tests.engine.lessons.test_lesson_claims import played, results, scene


def figures(name, rounds=None):
    return Figures(scene("house", name), GameState(played("house", name, rounds)))


def highest_score(pulls, wins):
    if not pulls.all():
        return int(pulls.argmin())
    return int((wins / pulls + np.sqrt(3 * math.log(pulls.sum() + 1) / (2 * pulls))).argmax())


def test_whatever_the_seed_a_student_who_rigs_the_highest_score_starves_ucb():
    for seed in range(1, 21):
        game = Game(replace(scene("house", "rig ucb").setup, seed=seed))
        while game.can_pull:
            seen = game.players[-1].evidence_after(game.round)
            game.pull(highest_score(seen.pulls[:, 0], seen.totals[:, 0]))
        assert game.snapshot().rigging.won <= 5


def test_the_rigs_that_the_app_makes_for_a_room_follow_the_highest_score():
    rigged, by_hand = scene("third-class", "rig ucb"), (1, 1, 1, 1, 1)
    game = opening_game(rigged)
    rigs = filled_up(game, rigged, by_hand, 30)
    assert rigs[:5] == by_hand and len(rigs) == 30 and game.last_round == 0
    for rig in rigs:
        seen = game.players[-1].evidence_after(game.round)
        assert game.round < 5 or rig == highest_score(seen.pulls[:, 0], seen.totals[:, 0])
        game.pull(rig)


def test_each_catch_lowers_exp3s_chance_and_it_still_wins_nearly_half():
    won = []
    for seed in range(1, 21):
        game = Game(replace(scene("house", "rig exp3").setup, seed=seed))
        after = game.snapshot().rigging
        for _ in range(29):  # After the last round there are no chances.
            before = after
            game.pull(rig := int(before.chances.argmax()))
            after = game.snapshot().rigging
            assert (after.chances[rig] < before.chances[rig]) == (after.caught > before.caught)
        won.append(after.won)
    assert 12 < np.mean(won) < 16


def test_a_loss_at_one_chance_in_five_adds_about_five():
    player, losses, eta = played("house", "loss").players[0], np.zeros(2), (math.log(2) / 50) ** 0.5
    for machine, paid in zip(player.choices[:33], player.rewards[:33], strict=True):
        losses[machine] += (1 - paid) * np.exp(eta * (losses[machine] - losses)).sum()
    chance = 1 / np.exp(eta * (losses[1] - losses)).sum()
    before, after = figures("loss", 33).value, figures("loss", 34).value
    assert (before("loss.2"), before("chance.2")) == pytest.approx((losses[1], chance))
    assert after("loss.2") - before("loss.2") == pytest.approx(1 / chance)
    assert (
        player.choices[33] == 1 and round(1 / chance) == 5 and after("loss.1") == before("loss.1")
    )


def test_a_policy_with_no_lottery_has_no_loss_or_chance():
    assert [figures("table").text(name) for name in ("loss.1", "chance.1")] == ["…", "…"]


def test_the_table_is_written_against_ucb():
    rows, pulls = [(1, 0), (1, 0)], np.ones(2)
    while len(rows) < 1000:
        machine = highest_score(pulls, np.array([1, 0]))
        pulls[machine] += 1
        rows.append((machine, 1 - machine))
    table = RecordedMachines(np.transpose(rows).tolist(), replay=True)
    assert scene("house", "table").setup.world == table
    assert scene("house", "bound").experiment.machines == table
    assert sorted(np.sum(rows[:25], axis=0)) == [12, 13]
    assert list(map(figures("table").value, ("won", "perfect", "regret"))) == [1, 13, 12]


def test_exp3_keeps_under_a_bound_of_a_tenth_of_ucbs_regret():
    ucb, exp3 = results("house", "bound")
    assert exp3.bound == pytest.approx(math.sqrt(2 * 1000 * 2 * math.log(2)))
    assert round(ucb.regret / exp3.bound) == 10 and exp3.regret + 4 * exp3.regret_se < exp3.bound
    assert ucb.curves.regret.mean == pytest.approx(ucb.curves.rounds / 2, abs=6)


def test_thompson_survives_its_twin_as_exp3_does():
    thompson, ucb, exp3 = (player.rewards.sum() for player in played("house", "twin").players)
    assert ucb < 5 and 460 < thompson < 540 and 460 < exp3 < 540


def test_keeping_to_the_best_in_hindsight_would_have_won_almost_nothing():
    seen = figures("reacts")
    game = Game(scene("house", "reader").setup)
    while game.can_pull:
        game.pull(int(seen.value("best")) - 1)
    assert game.players[0].rewards.sum() <= 3 and seen.value("perfect") > 50
