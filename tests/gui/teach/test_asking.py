"""Predict keeps its answer back, and What if takes Enter."""

import re

import pytest

from bandit_engine.play.game import new_game
from bandit_engine.play.presets import stories
from bandit_gui.game.descriptions import machine_rows


def test_predict_keeps_ucbs_bounds_back_until_the_guess(launch):
    user = launch("--mode watch --means 0 1 --policy ucb")
    user.press("Right", "Right", "Right", "P")
    # In round 4 the bonuses are √(3 ln 4 / 2) = 1.442 and √(3 ln 4 / 4) = 1.020.
    assert [machine.accessibleDescription() for machine in user.machines] == [
        "0 wins in 1 pull; average 0.000; 0.00 + 1.44",
        "2 wins in 2 pulls; average 1.000; 1.00 + 1.02",
    ]
    assert machine_rows(user.play.controller.snapshot)[0] == ("machine", "pulls", "won", "average")
    assert "2.02" not in user.all_words() and "upper bound" not in user.all_words()
    user.press("2")
    assert "upper bound 2.020" in user.machines[1].accessibleDescription()


@pytest.mark.parametrize("tab", [None, "Another payout", "Other parameters", "An agent takes over"])
def test_enter_plays_a_what_if_out(launch, tab):
    user = launch("--mode watch --means 0 1 --policy ucb")
    user.press("Right", "Right", "Right", "W")
    if tab:
        user.click(tab)
    if tab == "Other parameters":
        user.press("5")
    user.press("Return")
    assert user.dialog is None and user.play.controller.snapshot.edited


def test_what_if_speaks_a_storys_language(launch):
    user = launch()
    user.play.controller.show_game(new_game(stories()[-1].machines, seed=1, mode="practice"))
    user.press("1", "W")
    words = user.all_words(user.dialog)
    user.click("Another outcome")
    words += user.all_words(user.dialog)
    assert "Give this treatment instead" in words and "1: survived, 0: died" in words
    assert not re.search("pull|machine|pay|round|play", words, re.IGNORECASE)
