"""Going to any slide, a remote with only arrows, and controls that leave the title alone."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from bandit_gui.game.machine_button import MachineButton
from tests.gui.learn.test_slides import go_to, presenting


def test_home_end_and_a_list_reach_any_step_even_from_a_game(launch, tmp_path):
    user, presentation = presenting(launch, tmp_path)
    slide = presentation.slide
    for typed, title in (("3", "By hand"), ("roun", "Rounds")):
        user.press("G")
        QTest.keyClicks(user.dialog.search, typed)
        user.press("Return")
        assert not user.dialog and (slide.step.title, slide.beat_index) == (title, 0)
    user.press("Shift+End")
    user.wait_until(lambda: slide.stage.figures().value("round") == 400)
    user.press("End")
    assert slide.step.title == "Vote"
    user.press("PgDown", "PgDown", "Home")
    assert slide.step.title == "Points" and not presentation.at_end
    user.press("G", "Down", "Esc")
    assert presentation.active and slide.index == 0
    QTest.mouseMove(user.window.windowHandle(), QPoint(57, 53))
    user.click("Step 1 of 4. Go to a step")
    user.press("Down", "Return")
    assert slide.index == 1


def test_a_remote_with_only_arrows_gets_past_every_game(launch, tmp_path):
    user, presentation = presenting(launch, tmp_path)
    slide = presentation.slide
    user.press(*["Right"] * 7)
    assert slide.step.title == "By hand"
    slide.findChildren(MachineButton)[0].setFocus()  # As after a click. It would take the arrows.
    user.press("Right", "Right", "Right")
    assert presentation.at_end
    user.press(*["Left"] * 10)
    assert (slide.index, slide.beat_index) == (0, 0)


def test_a_focused_slider_keeps_the_arrows(launch, tmp_path):
    step = '[[steps]]\ntitle = "Proof"\nscene = "agent"\nshow = ["proof"]'
    user, presentation = presenting(launch, tmp_path, step)
    user.press("Tab")
    [slider] = [each for each in presentation.findChildren(QSlider) if each.isVisible()]
    slider.setFocus()
    before = slider.value()
    user.press("Right")
    assert slider.value() > before and presentation.slide.beat_index == 0


def test_controls_keep_off_a_short_title_and_away_while_the_mouse_plays(launch, tmp_path):
    user, presentation = presenting(launch, tmp_path)
    slide, window = presentation.slide, user.window.windowHandle()
    go_to(user, slide, "By hand")
    strip, controls = slide.stage.strip, presentation.controls
    first, second = (
        each.mapTo(user.window, each.rect().center()) for each in slide.findChildren(MachineButton)
    )
    QTest.mouseMove(window, first)
    assert strip.isVisible() and strip.x() > slide.width() / 4
    assert not strip.geometry().intersects(controls.geometry())
    QTest.mouseClick(window, Qt.MouseButton.LeftButton, pos=first)
    presentation.pointer.rest.timeout.emit()
    QTest.mouseMove(window, second)
    assert slide.stage.controller.pulls == (0,)
    assert not strip.isVisible() and not controls.isVisible()
    assert presentation.cursor().shape() == Qt.CursorShape.ArrowCursor
    QTest.mouseMove(window, QPoint(300, 10))
    assert strip.isVisible() and controls.isVisible()
