import numpy as np
import pytest

from bandit_engine import new_game, what_if
from bandit_engine.base.errors import InputError
from bandit_engine.play.duel import duel_result
from bandit_engine.play.game import Game
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.rounds.players import Recording
from bandit_engine.saved_games import SavedGame, describe_game, game_bytes, read_game
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.changing import ChangingMachines
from bandit_engine.world.machines import Machines
from bandit_engine.world.recorded import RecordedMachines
from bandit_engine.world.redrawn import RedrawnMachines
from tests.tours import toured

AGENTS = ["ucb", "thompson", "epsilon_greedy"]


def reopened(game, folder, portable=True):
    path = folder / "game.bandit"
    path.write_bytes(game_bytes(SavedGame(game, game.round), portable=portable))
    return read_game(path).game


@pytest.mark.parametrize("mode", ["practice", "duel"])
def test_nothing_tells_a_payout_before_its_report(mode):
    game = new_game(Machines([1, 1], batch=12), ["ucb"], rounds=14, seed=1, mode=mode)
    for _ in range(11):
        game.pull(1)
    snapshot = game.snapshot(reveal=True)
    seen = snapshot.followed
    assert (seen.pulls.tolist(), seen.unreported.tolist()) == ([0, 0], [0, 11])
    assert np.isnan(seen.rewards).all() and np.isnan(seen.last_payouts).all()
    assert [row.winnings for row in snapshot.standings] == [0, 0]
    with pytest.raises(InputError, match=r"not been reported|until it ends"):
        what_if.change_payout(game, 0, 3, 1)
    game.pull(0)
    assert game.snapshot().followed.totals.tolist() == [1, 11]
    game.pull(0)
    game.pull(0)
    assert [row.winnings for row in game.snapshot().standings] == [14, 14]


def test_luck_waits_for_the_report_and_regret_does_not():
    game = new_game(Machines([0.5, 0.25], batch=10), rounds=30, seed=1, mode="practice")
    for _ in range(4):
        game.pull(1)
    snapshot = game.snapshot(reveal=True)
    score = snapshot.followed_standing.score
    assert (score.regret, score.luck, snapshot.truth.regrets.tolist()) == (1, 0, [0, 1])


def test_resigning_brings_in_the_last_payouts():
    game = new_game(Machines([1, 1], batch=12), ["ucb"], rounds=20, seed=1, mode="duel")
    game.pull(0)
    game.resign()
    assert [row.winnings for row in duel_result(game).standings] == [1, 1]


def test_a_duel_hides_the_names_of_its_machines():
    game = new_game(Machines([0, 1], names=["bad", "good"]), ["ucb"], seed=1, mode="duel")
    assert "good" not in repr(game.snapshot(reveal=True))


def test_totals_and_beliefs_are_in_real_units():
    world = RecordedMachines([[10, 30, 20], [50, 40, 60]], replay=True)
    game = new_game(world, rounds=3, seed=1, mode="practice")
    for machine in (0, 0, 1):
        game.pull(machine)
    assert game.snapshot().followed.totals.tolist() == pytest.approx([40, 60])
    assert game.snapshot().followed.belief.estimates.tolist() == pytest.approx([20, 60])


@pytest.mark.parametrize("cursor", toured([0, 127, 128, 300], 128))
@pytest.mark.parametrize(
    "world",
    [
        Machines([0.2, 0.5, 0.8]),
        Machines([0.2, 0.5, 0.8], "beta", batch=7),
        ChangingMachines([0.2, 0.5, 0.8], drift=0.02),
        RedrawnMachines(3),
    ],
)
def test_a_moved_mean_keeps_the_past_and_plays_on_as_if_planned(world, cursor, tmp_path):
    game = Game(Setup(Mode.WATCH, world, AGENTS, 340, 5, shuffle=True))
    game.seek(320)
    before, means = game.players, game.env.means_at(cursor).tolist()
    game.seek(cursor)
    former = game.move_mean(1, 0.0)
    assert (game.round, game.played) == (cursor, cursor)
    assert game.env.means_at(cursor).tolist() == pytest.approx([means[0], 0, means[2]])
    planned = reopened(game, tmp_path, portable=False)
    game.seek(340)
    planned.seek(340)
    for old, new, fresh in zip(before, game.players, planned.players, strict=True):
        assert new.rewards[:cursor].tolist() == old.rewards[:cursor].tolist()
        assert new.choices.tolist() == fresh.choices.tolist()
        assert new.rewards.tolist() == fresh.rewards.tolist()
        assert new.regret == pytest.approx(fresh.regret)
    game.restore(former)
    assert game.setup.world == world and game.players == before and not game.edited


def test_a_move_in_the_past_replaces_later_moves_but_not_planned_changes(tmp_path):
    game = new_game(ChangingMachines([0.1, 0.9], changes={50: [0.9, 0.1]}), ["ucb"], seed=1)
    game.seek(60)
    game.move_mean(0, 0.5)
    game = reopened(game, tmp_path)
    game.seek(10)
    game.move_mean(1, 0.3)
    assert game.setup.world.changes == ((11, (0.1, 0.3)), (50, (0.9, 0.1)))


@pytest.mark.parametrize(
    ("world", "mode", "reason"),
    [([0.1, 0.9], "duel", "only in Watch"), (RecordedMachines([[1], [0]]), "watch", "recorded")],
)
def test_a_mean_that_cannot_move_says_why(world, mode, reason):
    with pytest.raises(InputError, match=reason):
        new_game(world, ["ucb"], seed=1, mode=mode).move_mean(0, 0.5)


def test_a_duel_lasts_long_enough_for_its_change():
    world = ChangingMachines([0.1, 0.9], changes={150: [0.9, 0.1]})
    assert Setup(Mode.PRACTICE, world, (), 300, 1).in_mode(Mode.DUEL).rounds == 300


@pytest.mark.parametrize("mode", Mode)
def test_a_short_replay_goes_into_every_mode(mode):
    world = RecordedMachines([[1, 2], [3, 4]], replay=True)
    assert Setup(Mode.PRACTICE, world, (), 2, 1).in_mode(mode).rounds == 2


def test_a_saved_game_holds_more_data_than_its_document_could(tmp_path):
    world = RecordedMachines(np.random.default_rng(1).normal(size=(2, 300_000)), unit="kg")
    game = new_game(world, ["ucb"], seed=1)
    assert reopened(game, tmp_path).setup.world == world
    assert describe_game(tmp_path / "game.bandit") == "Watch, 2 machines, round 0 of 100"


def test_a_log_that_was_played_from_a_file_refuses_a_moved_mean():
    log = Recording(np.zeros(5, np.intp), np.zeros((5, 4, 1)))
    game = Game(Setup(Mode.WATCH, [0.1, 0.9], [OwnPolicy("mine.py")], 5, 1), [log])
    with pytest.raises(InputError, match="played its whole game from its file"):
        game.move_mean(0, 0.5)
