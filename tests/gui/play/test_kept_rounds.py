"""The window keeps every round that an agent played, and rewrites no large file for it."""

import numpy as np
import pytest

from bandit_engine import new_game
from bandit_engine.saved_games import SavedGame, game_packer, read_game
from bandit_engine.world.recorded import RecordedMachines
from tests.other_dice import change_the_dice


def choices(game, rounds):
    game.seek(rounds)
    return [log.choices[:rounds].tolist() for log in game.players]


def as_kept(user, monkeypatch, rounds):
    assert user.play.files.keep()
    [path] = user.play.files.folder.glob("*.bandit")
    with monkeypatch.context() as upgrade:
        change_the_dice(upgrade, "99")
        return choices(read_game(path).game, rounds)


@pytest.mark.parametrize("mode", ["watch", "duel"])
def test_each_step_of_a_short_game(launch, monkeypatch, mode):
    user = launch(f"--mode {mode} --rounds 50 --policy thompson --policy epsilon_greedy")
    for rounds in (4, 8, 12):
        user.press(*["Right" if mode == "watch" else "1"] * 4)
        assert as_kept(user, monkeypatch, rounds) == choices(user.game, rounds)


@pytest.mark.tour
def test_a_large_game_is_only_noted_through_two_launches(launch, monkeypatch, tmp_path):
    world = RecordedMachines(np.random.default_rng(1).random((3, 6000)))
    game = new_game(world, ["thompson", "exp3", "ucb"], rounds=3000, seed=1)
    (folder := tmp_path / "home/kept games").mkdir(parents=True)
    (path := folder / "a.bandit").write_bytes(game_packer(SavedGame(game, 0), portable=False)())
    logs = path.read_bytes()[:100_000]
    for rounds in (600, 1200):
        user = launch(f"'{path}'")
        user.wait_until(lambda user=user: user.dialog is None)
        for cursor in (rounds - 1, rounds):
            user.play.controller.seek(cursor)
            user.return_to_window()
            assert as_kept(user, monkeypatch, cursor) == choices(game, cursor)
        assert user.window.close() and path.read_bytes()[:100_000] == logs


def test_a_note_that_is_full_gives_way_to_the_logs(launch, monkeypatch):
    means = " ".join(["0.5"] * 40)
    user = launch(f"--mode watch --means {means} --rounds 3000 --policy ucb")
    for rounds in (1, 500, 2500):
        user.play.controller.seek(rounds)
        user.return_to_window()
        assert as_kept(user, monkeypatch, rounds) == choices(user.game, rounds)
