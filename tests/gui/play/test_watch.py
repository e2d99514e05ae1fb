import math

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest

WATCH = "--mode watch --means 0.3 0.5 0.7 --policy ucb --policy thompson"
SURE = "--mode watch --means 0 1 --rounds 21"


def go_to(user, round_number):
    user.press("Ctrl+G")
    user.type(user.dialog.field.edit, str(round_number))
    user.press("Return")
    user.wait_until(lambda: user.round_text.startswith(f"Round {round_number:,} "))


def test_back_and_forward_shows_the_very_same_rounds(launch):
    user = launch(WATCH)
    user.click("Thompson")
    user.press("Right")
    forward = []
    for _ in range(40):
        forward.append(user.all_words())
        user.press("Right")
    user.press("End")
    user.wait_until(lambda: user.round_text == "Round 300 of 300")
    go_to(user, 40)
    for expected in reversed(forward):
        assert user.all_words() == expected
        user.press("Left")


def test_space_plays_and_pauses_whatever_has_the_focus(launch):
    user = launch(WATCH)
    user.play.new_game.setFocus()
    user.press("Space")
    user.wait_until(lambda: user.game.round >= 2)
    user.press("Space")
    assert user.play.play_controls.play.accessibleName() == "Play" and user.dialog is None
    assert not user.play.controller.findChild(QTimer).isActive()


def test_plus_reaches_the_top_speed_and_playing_stops_at_the_end(launch):
    user = launch(WATCH)
    user.press(*["-"] * 20)
    assert user.play.play_controls.speed_label.text() == "1 round/s"
    user.press(*["+"] * 20)
    assert user.play.play_controls.speed_label.text() == "2,000 rounds/s"
    user.click(user.play.play_controls.play)
    user.wait_until(lambda: user.round_text == "Round 300 of 300")
    assert (
        user.play.play_controls.play.accessibleName() == "Play"
        and user.play.why.title.text() == "The game is over"
    )


def test_the_speed_really_reached_is_shown(launch, monkeypatch):
    monkeypatch.setattr("bandit_gui.game.playback._PLAYING_SECONDS", 0)
    user = launch(f"{WATCH} --rounds 100000")
    user.press(*["+"] * 20, "Space")
    user.wait_until(lambda: " of 2,000 rounds/s" in user.play.play_controls.speed_label.text())
    assert float(user.play.play_controls.speed_label.text().split()[0]) < 100


def test_a_long_jump_shows_progress_and_can_be_stopped(launch):
    user = launch(f"{WATCH} --rounds 100000")
    user.press("End")
    assert user.play.play_controls.progress.isVisible()
    user.click("Stop")
    assert 0 < user.game.round < 100_000
    assert not user.play.play_controls.progress.isVisible()


def test_the_timeline_is_the_scrubber(launch):
    user = launch(SURE)
    timeline = user.play.play_controls.timeline
    QTest.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=QPoint(round(timeline.x_of(14)), 9))
    user.wait_until(lambda: user.round_text == "Round 14 of 21")
    user.press("Home")
    assert user.round_text == "Round 0 of 21"


def test_why_has_this_rounds_numbers(launch):
    user = launch(SURE)
    user.press("Right", "Right")
    assert user.play.why.title.text() == "Why machine 2 next?"
    assert user.play.why.sentence.text().endswith("so UCB exploits.")
    assert user.play.why.formula.tex.endswith(f"«{1 + math.sqrt(3 * math.log(3) / 2):.3f}»")
    user.click("Machine 1")
    assert "agents pull" in user.notice and user.round_text == "Round 2 of 21"


def test_the_chart_reads_out_under_the_pointer(launch):
    user = launch(f"{SURE} --policy ucb")
    go_to(user, 21)
    user.click("Log time")
    view = user.play.regret.view
    assert view.chart.x.log
    frame = view.overlay.frame
    QTest.mouseMove(
        view.canvas.viewport(), QPointF(frame.right() - 1, frame.center().y()).toPoint()
    )
    assert view.overlay.readout(view.pointer)[1:] == ("Round 21", [("UCB", 1, "3")])


def test_realised_regret_is_best_mean_times_rounds_less_winnings(launch):
    user = launch(WATCH)
    go_to(user, 50)
    user.click("Realised")
    won = int(user.scores()["UCB (α = 3)"][0])
    assert user.play.regret.view.chart.lines[0].y[-1] == pytest.approx(35 - won)


@pytest.mark.parametrize(
    ("policy", "words", "drawn"),
    [
        ("ucb", "is 277 here, above the worst possible regret, 10.", True),
        ("ucb:alpha=2", "usual statement", True),
        ("ucb:alpha=1", "the guarantee is gone", False),
        ("greedy", "add a UCB agent", False),
    ],
)
def test_the_bound_says_what_it_is_and_leaves_the_curves_their_room(launch, policy, words, drawn):
    user = launch(f"--mode watch --means 0.6 0.5 --policy {policy}")
    go_to(user, 100)
    before = user.play.regret.view.chart.y
    user.click("Bound")
    chart = user.play.regret.view.chart
    assert words in user.play.regret.note.text()
    assert len(chart.lines) == 1 + drawn and chart.y.high == before.high
