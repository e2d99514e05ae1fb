import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bandit_engine.arcade.ladder import RUNGS
from tests.gui.arcade.playing import begin_match, pull
from tests.gui.monkey import Monkey
from tests.gui.sight import see
from tests.tours import toured

SAMPLES = Path(__file__).parents[2] / "data/formats"
BOUTS = int(os.environ.get("MONKEY_EVENTS", "120")) // 30
QUICK_BOUTS = BOUTS if "MONKEY_EVENTS" in os.environ else 1


def record(user, place=0):
    user.press("Ctrl+K")
    return user.window.arcade.ladder.rows[place].record.text()


def test_the_record_shows_sets_beside_the_earlier_rules_until_it_is_forgotten(launch, tmp_path):
    (tmp_path / "home").mkdir()
    shutil.copy(SAMPLES / "ladder-v2.json", tmp_path / "home/ladder.json")
    user = launch(None)
    assert record(user) == (
        "Sets: won 1. Matches: won 2, lost 1, tied 1. "
        "You have given away less, and lead the set, with 2 matches to go."
    )
    earlier = user.window.arcade.ladder.rows[0].old_record
    assert earlier.text().startswith("Under the earlier rules, beaten: won 1.")
    user.command("Forget the record…")
    user.click("Forget")
    assert record(user) == "" and not earlier.isVisible()


def test_a_match_survives_a_quit_and_counts(launch):
    user = begin_match(launch)
    pull(user, np.argmax, 12)
    user.window.close()
    user = launch(None)
    assert "3 coins left" in user.all_words()
    user.click("Opponents")
    user.click("Continue against Dizzy Dice")
    pull(user, np.argmax)
    user.window.close()
    user = launch(None)
    assert user.window.arcade.ladder.isVisible() and record(user).startswith("Matches: won 1. ")


@pytest.mark.parametrize("older_copy", [False, True])
def test_a_bad_match_comes_back_whatever_became_of_its_autosave(launch, tmp_path, older_copy):
    user, kept = begin_match(launch), tmp_path / "home/kept games"
    pull(user, np.argmin, 4)
    user.play.files.keep()
    shutil.copytree(kept, tmp_path / "copy", ignore=shutil.ignore_patterns("*.lock"))
    pull(user, np.argmin, 5)
    seed = user.game.setup.seed
    user.window.close()
    shutil.rmtree(kept)
    if older_copy:
        shutil.copytree(tmp_path / "copy", kept)
    user = launch(None)
    if not older_copy:
        user.click("Continue against Dizzy Dice")
    assert user.game.setup.seed == seed and "6 coins left" in user.all_words()
    assert "Match 1 of 3" in user.all_words()


def test_a_seed_that_was_played_is_no_part_of_the_set(launch):
    user = begin_match(launch)
    pull(user, np.argmin)
    before = record(user)
    user.play.start(user.game.setup)
    assert "no part of your set" in user.all_words()
    pull(user, np.argmax)
    assert "no part of your set" in user.all_words() and record(user) == before


def test_a_match_of_the_earlier_rules_opens_as_an_ordinary_duel(launch):
    user = launch(None)
    user.play.files.open(SAMPLES / "game-v2-match.bandit")
    user.return_to_window()
    assert user.play.isVisible() and user.game.person.choices[:20].tolist() == [0, 1, 2, 3, 4] * 4
    user.press(*"1" * 30)
    assert user.play.result.isVisible() and record(user) == ""


def test_only_a_match_that_was_begun_can_be_resigned(launch):
    user = launch()
    user.click("Opponents")
    user.click("Play against Dizzy Dice")
    assert record(user) == ""
    user.click("Play against Stubborn Mule")
    user.press("1")
    assert record(user) == ""
    user.click("Warm-up")
    user.click("Cancel")
    assert user.find("Opponents").isChecked()
    user.click("Play against Dizzy Dice")
    user.click("Resign and leave")
    user.press("1")
    user.click("Resign")
    user.click("Resign")
    assert "You resigned after 1 coin" in user.all_words()
    assert record(user, 0) == record(user, 1) == "Sets: lost 1. Matches: resigned 1."
    assert not user.window.settings.values.simple


def test_a_match_counts_with_the_full_controls_too(launch):
    user = begin_match(launch)
    user.click("Show all controls")
    for _ in range(RUNGS[0].rounds):
        user.machines[0].click()
    user.return_to_window()
    assert user.play.result.isVisible()
    user.click("Rematch")
    assert "You against Dizzy Dice" in user.all_words() and "2 matches to go" in record(user)


def test_each_opponent_has_its_own_face_and_moods(launch):
    user = launch(None)
    user.click("Opponents")
    rows = user.window.arcade.ladder.rows
    assert len({see(row.face).pixels.tobytes() for row in rows}) == len(RUNGS)

    def sag_of_mouth(lead):
        """How far its middle lies below its left corner."""
        rows[0].face.show_rung(RUNGS[0], lead)
        pixels = see(rows[0].face).pixels
        size = len(pixels)
        ink = pixels[size * 65 // 100 : size * 82 // 100, :, 0] < 130
        middle, corner = (np.flatnonzero(ink[:, size * x // 100]).mean() for x in (50, 43))
        return middle - corner

    assert sag_of_mouth(-1) < 0 < sag_of_mouth(1)


@pytest.mark.parametrize("zoom", toured([1.0, 2.0], 2.0))
def test_nothing_scrolls_sideways_in_half_a_laptop(launch, zoom):
    user = launch(None, size=(683, 700))
    user.window.settings.change(zoom=zoom)
    user.window.display.apply()
    page = user.window.page

    def fits():
        for _ in range(5):  # A row that changes shape asks for another layout.
            user.return_to_window()
        return user.window.width() == 683 and not page.horizontalScrollBar().maximum()

    assert fits()
    pull(user, np.argmin, 20)
    assert fits()
    user.press("N")
    pull(user, np.argmin)
    assert fits()
    for key in ("H", "Ctrl+K"):
        user.press(key)
        assert fits()


@pytest.mark.parametrize(("played", "bouts"), toured([(10, QUICK_BOUTS), (0, BOUTS), (10, BOUTS)]))
def test_no_sequence_of_events_breaks_the_arcade(launch, qtbot, tmp_path, played, bouts):
    user = begin_match(launch) if played else launch(None)
    pull(user, np.argmin, played)
    monkey = Monkey(user.window, played, tmp_path)
    with qtbot.captureExceptions() as raised:
        for _ in range(bouts):
            monkey.run(30, lambda: raised)
            assert monkey.leftovers() == []
            if not user.window.arcade.isVisible():
                user.press("Ctrl+K")


def test_a_click_on_a_face_starts_its_match(launch):
    user = launch(None)
    user.click("Opponents")
    QTest.mouseClick(user.window.arcade.ladder.rows[2].face, Qt.MouseButton.LeftButton)
    assert "You against Hopeful Pup" in user.all_words()


def test_a_teaching_tool_may_take_over_a_match_that_the_table_still_holds(launch):
    user = begin_match(launch)
    pull(user, np.argmax)
    user.window.show_screen("play")
    user.press("F", "Home", "I", *["Right"] * 8)
    assert user.game.round > 0
    user.window.play_tab._show_arcade()
    assert user.window.arcade.table.ending.isVisible()
