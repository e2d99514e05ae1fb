"""Only a game that does open takes the window out of the simple view."""

import pytest

from bandit_engine import new_game
from bandit_engine.saved_games import SavedGame, game_bytes
from tests.engine.classroom.test_challenge_results import CERTAIN
from tests.gui.arcade.playing import begin_match
from tests.gui.classroom.test_challenge import join
from tests.gui.forms.test_own_data import drop, read


def preview_data(user, folder):
    (folder / "data.csv").write_text("a,b,c\n1,0,1\n0,0,1\n1,1,1\n0,0,0\n")
    user.command("Open your own data…")
    user.pick_file(folder / "data.csv")
    read(user)


def open_data(user, folder):
    preview_data(user, folder)
    user.click("Watch")


def open_game(user, folder):
    (folder / "a.bandit").write_bytes(game_bytes(SavedGame(new_game([0, 1], ["ucb"], seed=1), 0)))
    drop(user, folder / "a.bandit")


def open_challenge(user, folder):
    join(user, CERTAIN.code)


@pytest.mark.parametrize("opening", [open_data, open_game, open_challenge])
def test_cancelling_keeps_the_match_in_view(launch, tmp_path, opening):
    user = begin_match(launch)
    user.press("1")
    match = user.game
    opening(user, tmp_path)
    user.click("Cancel")
    assert user.window.arcade.isVisible() and user.game is match and match.can_pull
    opening(user, tmp_path)
    user.click("Resign and leave")
    assert user.play.isVisible() and user.game is not match


def test_cancelling_the_file_or_its_preview_keeps_the_warm_up(launch, tmp_path):
    user = launch(None)
    user.command("Open your own data…")
    user.press("Esc")
    preview_data(user, tmp_path)
    user.press("Esc")
    assert user.dialog is None and user.window.arcade.isVisible()
