"""Run by test_presenter.py in a process of its own, since Qt reads its screens only once."""

import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bandit_engine.lessons import read_lesson
from bandit_gui.learn.presenter import second_screen

LAPTOP, PROJECTOR = QRect(0, 0, 1280, 800), QRect(1280, 0, 1024, 768)
HOME = QRect(40, 60, 1100, 700)
LECTURE = """
format = "bandit-arcade-lesson"
version = 3
title = "Coins"

[[scenes]]
name = "g"
kind = "game"
mode = "watch"
means = [0.4, 0.6]
rounds = 50
policies = ["ucb"]

[[steps]]
title = "One"
text = "First.\\n\\nSecond."
notes = "<b>Ask</b> the back row."
beats = [{lines = 2}]

[[steps]]
title = "Two"
scene = "g"
text = "Watch."
"""


@pytest.fixture(scope="session")
def qapp_args():
    return ["two-screens", "-platform", "offscreen:configfile=tests/gui/learn/two_screens.json"]


@pytest.fixture
def user(launch, tmp_path):
    (tmp_path / "coins.toml").write_text(LECTURE)
    user = launch()
    user.window.setGeometry(HOME)
    user.window.learn.start_presenting(read_lesson(tmp_path / "coins.toml"))
    user.screens, user.slides = user.window.learn.second_screen, user.window.learn.presentation
    settle(user)
    yield user
    user.slides.end()


def settle(user):
    screens = user.screens
    QApplication.processEvents()
    user.wait_until(lambda: not screens.busy and not (screens.view and screens.view.pictures.busy))


def press_on_laptop(user, *keys):
    for key in keys:
        user.screens.view.activateWindow()
        assert QTest.qWaitForWindowActive(user.screens.view)
        pressed = QKeySequence(key)[0]
        QTest.keyClick(user.screens.view, pressed.key(), pressed.keyboardModifiers())
        settle(user)


@pytest.mark.tour
def test_the_view_follows_the_remote_from_either_window(user):
    view, window, slide = user.screens.view, user.window, user.slides.slide
    assert (window.geometry(), view.geometry()) == (PROJECTOR, LAPTOP)
    assert view.notes.text() == "<b>Ask</b> the back row." and "back row" not in user.all_words()
    assert view.beat.text() == "Step 1 of 2 · beat 1 of 2"
    for on_laptop in (True, False):
        before, promised = view.pictures.now.toImage(), view.pictures.coming.toImage()
        assert before == window.grab().toImage() != promised
        if on_laptop:
            press_on_laptop(user, "PgDown")
        else:
            user.return_to_window()
            user.press("PgDown")
            settle(user)
        assert window.grab().toImage() == promised
    assert (view.place.text(), view.notes.text(), view.coming.text()) == ("Two", "", "")
    press_on_laptop(user, "Shift+Right")
    assert slide.stage.figures().value("round") == 1
    press_on_laptop(user, "B")
    assert "black" in view.now.text() and window.grab().toImage().pixelColor(9, 9) == "black"
    press_on_laptop(user, "PgUp")
    assert (view.now.text(), slide.index) == ("", 1)
    press_on_laptop(user, "X")
    assert (window.geometry(), view.geometry()) == (LAPTOP, PROJECTOR)
    assert (slide.index, slide.stage.figures().value("round")) == (1, 1)
    press_on_laptop(user, "X", *["PgDown"] * (slide.beat_count - 1))
    assert view.coming.text() == "The end"
    press_on_laptop(user, "Esc")
    assert user.screens.view is None and window.geometry() == HOME and not window.isFullScreen()


def test_the_place_and_the_clock_outlast_a_pulled_cable(user, monkeypatch):
    application, slide = QApplication.instance(), user.slides.slide
    user.screens._began -= 3725
    before, promised = user.window.grab().toImage(), user.screens.view.pictures.coming.toImage()
    press_on_laptop(user, "PgDown")
    assert user.screens.view.pictures.now.toImage() == promised != before
    with monkeypatch.context() as unplugged:  # This platform's screens cannot change.
        unplugged.setattr(second_screen, "screen_pairs", list)
        application.screenRemoved.emit(application.screens()[-1])
        assert user.screens.view.isHidden()
        settle(user)
    assert user.screens.view is None and user.window.geometry() == LAPTOP
    application.screenAdded.emit(application.screens()[-1])
    settle(user)
    view = user.screens.view
    assert (user.window.geometry(), view.geometry()) == (PROJECTOR, LAPTOP)
    assert (slide.index, slide.beat_index) == (0, 1) and view.elapsed.text().startswith("1:0")
    QTest.mouseClick(view.elapsed, Qt.MouseButton.LeftButton)
    view.show_clocks()
    assert view.elapsed.text().startswith("00:")
