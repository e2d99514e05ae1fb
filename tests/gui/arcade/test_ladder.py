import json
import os

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bandit_engine.arcade.ladder import RUNGS
from tests.gui.arcade.playing import begin_match, pull
from tests.gui.monkey import Monkey
from tests.gui.sight import see

ROUNDS_OF_EVENTS = int(os.environ.get("MONKEY_EVENTS", "120")) // 30


def record(user, place=0):
    user.press("Ctrl+K")
    return user.window.arcade.ladder.rows[place].record.text()


def test_a_match_its_reckoning_and_a_rematch(launch):
    user = begin_match(launch)
    table, game = user.window.arcade.table, user.game
    means, (you, dice) = game.env.means_at(0), game.players
    pull(user, np.argmax, 29)
    assert f"{you.rewards[:20].sum():.0f} to {dice.rewards[:20].sum():.0f}." in table.speech.text()
    assert "%" not in user.all_words()
    pull(user, np.argmax, 21)
    yours, theirs = int(you.rewards[:50].sum()), int(dice.rewards[:50].sum())
    assert table.title.text() == f"You beat Dizzy Dice, {yours} to {theirs}!"
    edge = round((means.max() - means[dice.choices[:50]]).sum(), 1)
    luck = yours - theirs - edge
    assert table.reasons[1].text() == f"You chose better, by {edge:g} wins on average."
    lucky = "you" if luck > 0 else "Dizzy Dice"
    assert table.reasons[2].text() == f"Luck favoured {lucky}, by {abs(luck):g} wins."
    assert "Won 1" in table.tally.text() and "glum" in table.face.accessibleName()
    user.press("R")
    assert sorted(user.game.env.means_at(0)) != sorted(means) and user.notice == ""
    pull(user, np.argmin, 50)
    assert table.title.text().startswith("Dizzy Dice wins")
    assert record(user).startswith("Won 1, lost 1. Chose better in 1 of 2,")
    assert user.window.focusWidget().accessibleName() == "Play against Stubborn Mule"
    user.command("Forget the record…")
    user.click("Forget")
    assert record(user) == ""


def test_a_match_survives_a_quit_and_counts(launch):
    user = begin_match(launch)
    pull(user, np.argmax, 12)
    user.window.close()
    user = launch(None)
    assert "38 coins left" in user.all_words()
    user.click("Opponents")
    user.click("Continue against Dizzy Dice")
    pull(user, np.argmax, 38)
    user.window.close()
    user = launch(None)
    assert user.window.arcade.ladder.isVisible() and record(user).startswith("Won 1. ")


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
    assert record(user, 0) == record(user, 1) == "Resigned 1."
    assert not user.window.settings.values.simple


def test_a_match_counts_with_the_full_controls_too(launch):
    user = begin_match(launch)
    user.click("Show all controls")
    for _ in range(50):
        user.machines[0].click()
    user.return_to_window()
    assert user.play.result.isVisible()
    user.click("Rematch")
    assert "You against Dizzy Dice" in user.all_words() and "Chose better in" in record(user)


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


@pytest.mark.parametrize("zoom", [1.0, 2.0])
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
    pull(user, np.argmin, 50)
    assert fits()
    for key in ("H", "Ctrl+K"):
        user.press(key)
        assert fits()


@pytest.mark.parametrize("played", [0, 44])
def test_no_sequence_of_events_breaks_the_arcade(launch, qtbot, tmp_path, played):
    user = begin_match(launch) if played else launch(None)
    pull(user, np.argmin, played)
    monkey = Monkey(user.window, played, tmp_path)
    with qtbot.captureExceptions() as raised:
        for _ in range(ROUNDS_OF_EVENTS):
            monkey.run(30, lambda: raised)
            assert monkey.leftovers() == []
            if not user.window.arcade.isVisible():
                user.press("Ctrl+K")


@pytest.mark.parametrize(
    ("costs", "run"), [([0, 0.1, 0.6, 0, 0], 2), ([4, 0.5, 0, 0.54, 9], 3), ([0, 0, None, 0], 2)]
)
def test_against_perfect_play_three_sound_matches_in_a_row_count(launch, costs, run):
    user = launch(None)
    ends = [{"lead": 1, "by_choices": -(cost or 0), "resigned": cost is None} for cost in costs]
    kept = {"format": "bandit-arcade-ladder", "version": 1}
    kept["matches"] = {"bayes_optimal": dict(enumerate(ends))}
    user.window.settings.home.mkdir(exist_ok=True)
    (user.window.settings.home / "ladder.json").write_text(json.dumps(kept))
    assert record(user, -1).endswith(f"Longest run of keeping up: {run}.")
    assert user.window.arcade.ladder.rows[-1].beaten.isVisible() == (run == 3)
    user.click("Play against Clockwork Robot")
    assert "only your choices count" in user.all_words()
    assert not user.window.arcade.resign.isEnabled()


def test_a_click_on_a_face_starts_its_match(launch):
    user = launch(None)
    user.click("Opponents")
    QTest.mouseClick(user.window.arcade.ladder.rows[2].face, Qt.MouseButton.LeftButton)
    assert "You against Hopeful Pup" in user.all_words()


def test_a_teaching_tool_may_take_over_a_match_that_the_table_still_holds(launch):
    user = begin_match(launch)
    pull(user, np.argmax, 50)
    user.window.show_screen("play")
    user.press("F", "Home", "I", *["Right"] * 8)
    assert user.game.round > 0
    user.window.play_tab._show_arcade()
    assert user.window.arcade.table.ending.isVisible()
