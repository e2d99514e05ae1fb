"""Putting in the rest. Its timer is silenced, and each tick is given by hand."""

import numpy as np
import pytest

from bandit_engine.arcade.ladder import RUNGS, match
from tests.gui.arcade.playing import coins_left, pull

DICE = RUNGS[0]


def dealt(launch, fits):
    """A match in which the first machine's payouts, as a text of 0 and 1, fit."""

    def payouts(seed):
        env = match(DICE, seed).env()
        return "".join(f"{env.pay(n, 0, n):.0f}" for n in range(DICE.rounds))

    user = launch(None)
    user.play.start(match(DICE, next(seed for seed in range(999) if fits(payouts(seed)))))
    pour = user.window.arcade.table.pour
    pour.setInterval(10**9)
    return user, pour


def run(user, pour):
    while pour.isActive():
        pour.timeout.emit()
    user.return_to_window()


@pytest.mark.parametrize("start", ["111", "000"])
def test_the_offer_follows_three_pulls_in_a_row_however_they_went(launch, start):
    user, pour = dealt(
        launch, lambda paid: paid.startswith(start) and "00" not in paid[3:] and paid[3] == "1"
    )
    table = user.window.arcade.table
    user.press("2", "1", "1", "A")
    place = table.bank.machines[0].geometry()
    assert not table.the_rest.isVisible() and user.game.last_round == 3
    user.press("1")
    assert table.bank.machines[0].geometry() == place
    user.click("Put the rest in machine 1 (A)")
    run(user, pour)
    assert user.game.person.choices.tolist() == [1] + [0] * 14 and table.ending.isVisible()
    assert user.window.arcade.record.tally(DICE).finished == 1


def test_it_stops_when_the_machine_goes_cold_and_goes_on_if_asked(launch):
    user, pour = dealt(launch, lambda paid: paid.find("00") == paid.find("0000") == 4)
    user.press(*"111A")
    run(user, pour)
    assert user.game.last_round == 6 and "2 losses in a row" in user.all_words()
    user.press("A")
    run(user, pour)
    assert user.game.last_round == 8 and "4 losses in a row" in user.all_words()


def test_whatever_interrupts_it_stops_it(launch):
    user, pour = dealt(launch, lambda paid: "00" not in paid)
    user.press(*"111")
    for stop, back in (("A", ()), ("Esc", ()), ("Ctrl+3", ["Ctrl+1"])):
        user.press("A")
        assert user.find("Stop the coins (A)")
        user.press(stop, *back)
        assert not pour.isActive() and user.find("Put the rest in machine 1 (A)")
    user.press("A")
    user.click("Resign")
    assert not pour.isActive()
    user.click("Cancel")
    user.press("A")
    user.click("Warm-up")
    run(user, pour)
    user.click("Cancel")
    user.press("A", "2")
    assert not pour.isActive() and user.game.person.choices[:10].tolist() == [0] * 9 + [1]
    assert coins_left(user) == 5


def test_quitting_in_the_middle_keeps_the_match_where_it_was(launch):
    user, pour = dealt(launch, lambda paid: "00" not in paid)
    user.press(*"111A")
    pour.timeout.emit()
    assert user.window.close() and not pour.isActive()
    user = launch(None)
    assert "10 coins left" in user.all_words()
    pull(user, np.argmax)
    assert user.window.arcade.record.tally(DICE).finished == 1
