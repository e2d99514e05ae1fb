import json

import pytest

from bandit_engine.classroom.challenge import OPPONENTS, Challenge
from bandit_engine.world.machines import Machines
from tests.gui.classroom.test_challenge import join, open_results, save_result

SECRET = Challenge(Machines([0.13, 0.87]), 9, OPPONENTS[:1], 1)


def started(launch):
    user = launch()
    join(user, SECRET.code)
    user.press("1", "2")
    return user


def assert_hidden(user):
    snapshot = user.play.controller.snapshot
    assert snapshot.truth is None and all(row.score is None for row in snapshot.standings)
    assert "0.87" not in user.all_words(user.front)


def test_a_resigned_challenge_can_be_handed_in_and_tells_nothing(launch, tmp_path):
    user = started(launch)
    user.click("Resign")
    user.click("Resign")
    user.click("Save my result…")
    folder = tmp_path / "results"
    folder.mkdir()
    user.type("Your student number, if you have one", "0042")
    saved = json.loads((folder / save_result(user, "Ann", folder)).read_bytes())
    assert (saved["student_number"], saved["pulls"], saved["regret"]) == ("0042", [1, 2], None)
    for key in ("T", "W", "I", "F", "Left", "1", "Ctrl+S"):
        user.press(key)
        assert user.dialog is None and user.play.controller.snapshot.round == 2
        assert_hidden(user)
    user.press("Ctrl+N")
    kinds = user.dialog.machines.kinds
    user.click_item(kinds, kinds.count() - 1)
    assert_hidden(user)
    user.press("Esc")
    user.play.files.close()

    user = launch()
    [kept] = user.play.files.folder.glob("*.bandit")
    user.window.open_path(kept)
    assert "You resigned" in user.all_words()
    assert_hidden(user)
    assert not open_results(user, folder).replay.isEnabled()


@pytest.mark.parametrize("mode", ["Practice", "Watch", "Duel"])
def test_another_mode_has_other_machines(launch, mode):
    user = started(launch)
    if mode == "Duel":
        user.click("Resign")
        user.click("Resign")
    user.click(mode)
    if mode != "Duel":
        user.click("Resign and leave")
    game = user.game
    assert game.setup.mode == mode.lower() and not game.setup.challenge
    assert 0.87 not in game.env.means_at(0)
