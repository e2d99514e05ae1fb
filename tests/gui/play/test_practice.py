from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QSignalSpy, QTest

SURE = "--means 0 1 0 --rounds 100"


def test_it_opens_straight_into_practice(launch):
    user = launch()
    assert user.dialog is None and user.round_text == "Round 0 of 300"
    assert [m.accessibleName() for m in user.machines] == [f"Machine {n}" for n in range(1, 6)]
    assert QAccessible.queryAccessibleInterface(user.machines[0]).role() == QAccessible.Role.Button
    assert user.machines[0].accessibleDescription() == "not tried"
    assert "open-book" in user.play.why.sentence.text()


def test_clicks_and_keys_pull_and_none_is_lost_to_an_animation(launch):
    user = launch(SURE)
    centre = user.machines[1].mapTo(user.window, user.machines[1].rect().center())
    spins = QSignalSpy(user.play.controller.spin.began)
    QTest.mouseDClick(user.window.windowHandle(), Qt.MouseButton.LeftButton, pos=centre)
    assert spins.count() > 0
    user.press("1", "2", "3", "9", "Return")
    assert user.round_text == "Round 6 of 100"
    assert user.scores() == {"You": ("4", "2.0", "0.0")}
    # The radius is √(3 ln 7 / 8) = 0.854.
    assert user.machines[1].accessibleDescription() == (
        "4 wins in 4 pulls; average 1.000; interval 0.510 to 1.000"
    )
    assert user.machines[1].faces == ("seven",) * 3 and len(set(user.machines[0].faces)) == 3


def test_0_pulls_the_tenth_machine_and_tab_reaches_the_machines_in_order(launch):
    user = launch("--means" + " 0.5" * 12)
    user.press("0", "Tab", "Tab", "Enter")
    assert [m.index + 1 for m in user.machines if m.state.pulls] == [3, 10]


def test_space_never_pulls(launch):
    user = launch(SURE)
    user.click("Machine 1")
    user.press("Space")
    assert user.round_text == "Round 1 of 100" and "your move" in user.notice


def test_the_reels_stop_on_a_continuous_payout(launch):
    user = launch("--means 1 0.5 --payout beta")
    user.press("1")
    assert user.machines[0].faces == ("1.", "0", "0")


def test_a_different_pull_replaces_the_future_and_undo_brings_it_back(launch):
    user = launch(SURE)
    user.press(*"22222", "Left", "Left", "Left", "2")
    assert user.notice == ""
    user.press("1", "3", "End")
    assert "replaced the 2 rounds" in user.notice and user.scores()["You"][0] == "3"
    user.click("Undo")
    user.press("End")
    assert user.round_text == "Round 5 of 100" and user.scores()["You"][0] == "5"
    user.press("Ctrl+Y")
    assert user.scores()["You"] == ("3", "2.0", "0.0")


def test_an_agent_joins_alongside_and_can_leave(launch):
    user = launch("--means 0 1 --rounds 21")
    user.press(*"2" * 21)
    user.click("+ Add an agent")
    user.type("α", "0")
    user.click("Add")
    assert "must be above 0" in user.all_words(user.dialog)
    user.type("α", "3,0")
    user.click("Add")
    user.wait_until(lambda: user.round_text == "Round 21 of 21")
    assert user.scores() == {"You": ("21", "0.0", "0.0"), "UCB (α = 3)": ("18", "3.0", "0.0")}
    user.click("UCB (α = 3)")
    assert user.machines[0].accessibleDescription().startswith("0 wins in 3 pulls")
    user.click("Remove")
    assert list(user.scores()) == ["You"]
    user.press("1")
    assert "last round" in user.notice


def test_reveal_truth_adds_the_means_and_gap_times_pulls(launch):
    user = launch("--means 0.25 0.75")
    user.press(*"111")
    assert "true mean" not in user.all_words()
    user.click("Reveal truth")
    assert "true mean 0.25; gap 0.5 × 3 = 1.50 regret" in user.machines[0].accessibleDescription()


def test_a_look_at_watch_keeps_the_practice_game(launch):
    user = launch(SURE)
    user.press(*"123")
    user.click("Watch")
    assert list(user.scores()) == ["UCB (α = 3)", "Thompson"]
    user.click("Practice")
    assert user.round_text == "Round 3 of 100"
