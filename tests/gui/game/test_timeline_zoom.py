"""The zoomed timeline, read by the numbers under it."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui import parts
from tests.gui.sight import extent, see

WATCH = "--mode watch --means 0.3 0.5 0.7 --policy ucb --rounds "


def read(user):
    """The x of each round's pull, the rounds in view, and where each lane has ink."""
    picture, colours = see(user.play.play_controls.timeline), parts.colours()
    x, lanes = picture.x_axis(), [y for _, y in picture.y_ticks()]
    half = (lanes[1] - lanes[0]) / 2
    ink = picture.strength(colours.player(1), paper=colours.well, stray=8) > 0.12
    left, right = extent(~picture.has(colours.card)[round(lanes[0])], 50)
    step = x(1) - x(0)
    rounds = np.arange(np.ceil((left + 3 - x(0)) / step), (right - 3 - x(0)) / step, dtype=int)
    inked = np.array([ink[round(y - half) + 1 : round(y + half)].any(axis=0) for y in lanes])
    return x, rounds, inked


def turn_wheel(timeline, x, across=0, up=0):
    at, none = QPointF(x, 20), Qt.KeyboardModifier.NoModifier
    still = Qt.MouseButton.NoButton, none, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(timeline, QWheelEvent(at, at, QPoint(), QPoint(across, up), *still))


def test_the_first_rounds_of_the_longest_game_can_be_read(launch):
    user = launch(WATCH + "100000")
    user.play.controller.seek(60)
    user.press(*"ZZZZZ")
    user.click("Zoom the timeline in")
    user.press("Home")
    x, rounds, inked = read(user)
    assert rounds.tolist() == list(range(1, 26))
    drawn = inked[:, x(rounds).astype(int)]
    assert (drawn == (parts.followed(user).choices[:25] == np.arange(3)[:, None])).all()
    user.press(*["Shift+Z"] * 6)
    assert [word.text for word in see(user.play.play_controls.timeline).words] == ["1", "2", "3"]


def test_no_pull_is_dropped_or_invented_at_any_zoom(launch):
    user = launch(WATCH + "6000")
    user.press("End")
    choices, timeline = parts.followed(user).choices, user.play.play_controls.timeline
    for _ in range(5):
        turn_wheel(timeline, 200, up=120)
        x, rounds, inked = read(user)
        for machine, lane in enumerate(inked):
            pulls = x(rounds[choices[rounds - 1] == machine])
            if len(pulls):
                apart = np.abs(pulls[:, None] - np.flatnonzero(lane)[None])
                assert apart.min(axis=1).max() < 3
            inside = np.flatnonzero(lane)
            inside = inside[(inside > x(rounds[0]) + 5) & (inside < x(rounds[-1]) - 5)]
            assert all(np.abs(pulls - each).min() < 5 for each in inside)


def test_the_wheel_and_a_pinch_zoom_about_the_pointer_and_a_click_lands_there(launch):
    user = launch(WATCH + "1000")
    user.press("End")
    timeline, point = user.play.play_controls.timeline, QPoint(300, 20)
    QTest.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=point)
    there = user.play.controller.snapshot.round
    turn_wheel(timeline, 300, up=240)
    at, pinch = QPointF(point), Qt.NativeGestureType.ZoomNativeGesture
    device = QPointingDevice.primaryPointingDevice()
    gesture = QNativeGestureEvent(pinch, device, 2, at, at, at, np.log(2), QPointF())
    QApplication.sendEvent(timeline, gesture)
    x, rounds, _ = read(user)
    assert len(rounds) == pytest.approx(125, abs=2) and x(there) == pytest.approx(300, abs=14)
    QTest.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=QPoint(round(x(there + 20.5)), 20))
    assert user.round_text == f"Round {there + 20} of 1,000"
    turn_wheel(timeline, 300, across=-960)
    assert read(user)[1][0] == pytest.approx(rounds[0] + 125, abs=1)


def test_the_view_follows_the_cursor(launch):
    user = launch(WATCH + "1000")
    user.press("Z", "Z")
    for target in (63, 700, 300, 1000):
        user.play.controller.seek(target)
        user.return_to_window()
        picture = see(user.play.play_controls.timeline)
        cursor = np.mean(extent(picture.has(parts.colours().gold)[10]))
        assert cursor == pytest.approx(picture.x_axis()(target + 0.5), abs=3)


def test_a_short_game_offers_no_zoom(launch):
    user = launch("--rounds 100")
    assert "Zoom" not in user.all_words()
