"""Slides, the remote, and setting beats in the editor."""

import tomllib

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from bandit_gui.widgets.tab_order import tab_stops
from tests.gui.monkey import Monkey
from tests.tours import toured

HEAD = """format = "bandit-arcade-lesson"
version = {version}
title = "Talk"
summary = "A talk."
minutes = 5
[[scenes]]
name = "agent"
kind = "game"
means = [0.3, 0.7]
policies = ["ucb"]
rounds = 400
[[scenes]]
name = "mine"
kind = "game"
mode = "practice"
means = [0.3, 0.7]
rounds = 10
"""
TALK = """
[[steps]]
title = "Points"
text = "- One\\n- Two\\n- Three"
beats = [{lines = 2}, {lines = 3}]
[[steps]]
title = "Rounds"
scene = "agent"
show = ["timeline", "what_if"]
text = "Round {round}."
beats = [{round = 2}, {round = 300}, {round = 302}]
[[steps]]
title = "By hand"
scene = "mine"
text = "Pull."
[[steps]]
title = "Vote"
[steps.question]
text = "Which?"
answer = 2
right = "Because."
choices = [{text = "This", why_not = "No."}, {text = "That"}]
"""


def opened(launch, tmp_path, steps=TALK, version=3):
    (path := tmp_path / "home/lessons/talk.toml").parent.mkdir(parents=True)
    path.write_text(HEAD.format(version=version) + steps, encoding="utf-8")
    user = launch()
    user.press("Ctrl+2")
    return user, path


def presenting(launch, tmp_path, steps=TALK):
    user, _ = opened(launch, tmp_path, steps)
    user.click("Present: Talk")
    return user, user.window.learn.presentation


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].copy()


def inked(widget):
    picture = pixels(widget)
    return (picture != picture[0, 0]).any(axis=2)


def go_to(user, slide, title):
    while slide.step.title != title:
        user.press("PgDown")


@pytest.mark.tour
def test_two_buttons_walk_the_lecture_and_back_undoes_each_press(launch, tmp_path):
    user, presentation = presenting(launch, tmp_path)
    slide = presentation.slide
    wanted = ["• One", "• One\n• Two", "• One\n• Two\n• Three"]
    wanted += [f"Round {n}." for n in (0, 2, 300, 302)]
    wanted += ["Pull.", asked := "Question. Which?\nThis\nThat", f"{asked} (the answer)\nBecause."]
    for words in wanted:
        if words == "Round 300.":  # The next press comes while these rounds are playing.
            assert slide.beat_index == 2
        else:
            user.wait_until(lambda words=words: slide.words.text() == words)
        user.press("PgDown")
    user.press("PgDown")
    assert presentation.at_end and "The end" in user.all_words()
    for words in reversed(wanted):
        user.press("PgUp")
        user.wait_until(lambda: not slide.busy)
        assert slide.words.text() == words and not presentation.at_end
    assert not (tmp_path / "home/progress.json").exists()


def test_only_the_slide_shows_until_the_pointer_moves(launch, tmp_path):
    user, presentation = presenting(launch, tmp_path)
    window = user.window
    assert presentation.slide.size() == window.size() and window.isFullScreen()
    assert not [each for each in window.findChildren(QAbstractButton) if each.isVisible()]
    assert presentation.cursor().shape() == Qt.CursorShape.BlankCursor
    QTest.mouseMove(window.windowHandle(), QPoint(57, 53))
    assert user.find("Stop") and presentation.cursor().shape() == Qt.CursorShape.ArrowCursor
    presentation.pointer.rest.timeout.emit()
    assert not presentation.controls.isVisible()
    user.press("Esc")
    assert window.tabs.isVisible() and not window.isFullScreen() and user.find("Present: Talk")


def test_a_new_line_moves_nothing_and_the_design_is_the_same_at_any_size(launch, tmp_path):
    user, presentation = presenting(launch, tmp_path)
    slide = presentation.slide
    before = inked(slide)
    user.press("PgDown")
    added = inked(slide) ^ before
    assert np.nonzero(added)[0].min() > np.nonzero(before)[0].max()
    shares = []
    for size in ((1280, 720), (1920, 1080)):
        slide.resize(*size)
        rows, columns = np.nonzero(inked(slide))
        shares.append(np.array([rows.min(), rows.max(), columns.min(), columns.max()]) / size[1])
    assert shares[0] == pytest.approx(shares[1], abs=0.005)


def test_the_right_choice_turns_green(launch, tmp_path):
    user, presentation = presenting(launch, tmp_path)
    go_to(user, presentation.slide, "Vote")
    before = pixels(presentation.slide.words).astype(int)
    user.press("PgDown")
    after = pixels(presentation.slide.words).astype(int)
    edge = before[:, -12]
    boxed = np.nonzero((edge != edge[-1]).any(axis=1))[0]
    first, second = boxed[5], boxed[-5]
    assert (after[first] == before[first]).all()
    red, green, blue = after[second, -12]
    assert green > max(red, blue)


@pytest.mark.parametrize(
    "text",
    toured(["word " * 399, "字" * 1990, "\\n".join(f"- Point {n}" for n in range(60))]),
    ids=["paragraph", "no spaces", "list"],
)
def test_a_long_text_goes_on_over_beats_and_leaves_the_picture_its_room(launch, tmp_path, text):
    step = f'[[steps]]\ntitle = "Long"\nscene = "mine"\ntext = "{text}"'
    user, presentation = presenting(launch, tmp_path, step)
    slide, height = presentation.slide, 0
    slide.resize(850, 600)
    assert slide.beat_count > 2
    while not presentation.at_end:
        rows = inked(slide.words)[:, 1:].any(axis=1)
        assert rows.any() and not rows[-1] and slide.words.shrinkage == 1
        assert slide.stage.width() > 500 and slide.stage.height() > 500
        height += np.nonzero(rows)[0].max()
        last = slide.words.shown[-1].block
        user.press("PgDown")
    # A line of 280 pixels holds at most 32 of these characters, and is over 20 high.
    assert height > 20 * len(text) / 32
    assert last.rows[1] is None and last.number == len(slide.step.text.paragraphs)


def test_a_blank_screen_takes_any_key_and_changes_nothing(launch, tmp_path):
    user, presentation = presenting(launch, tmp_path)
    slide = presentation.slide
    go_to(user, slide, "Rounds")
    for key, level in {"B": 0, ".": 0, "W": 255, ",": 255}.items():
        for back in (key, "PgDown", "Right", "Esc", "Tab"):
            user.press(key)
            assert (pixels(user.window) == level).all() and not user.dialog, key
            user.press(back)
            assert not presentation.blank and presentation.active
            assert (slide.beat_index, slide.stage.figures().value("round")) == (0, 0)


def test_other_keys_turn_unless_the_game_has_them(launch, tmp_path):
    user, presentation = presenting(launch, tmp_path)
    slide = presentation.slide
    user.press("Right", "Space", "Left", "Down", "Return")
    assert (slide.index, slide.beat_index) == (1, 0)
    user.press("Shift+Right", "Shift+W")
    assert user.dialog and (slide.beat_index, slide.stage.figures().value("round")) == (0, 1)
    user.press("Esc", "Tab")
    for stop in list(tab_stops(presentation)):
        stop.setFocus()
        user.press("PgDown")
        assert slide.beat_index == 1
        user.press("PgUp")


def test_a_detour_or_a_slip_of_the_remote_leads_back_to_the_same_game(launch, tmp_path):
    user, presentation = presenting(launch, tmp_path)
    slide = presentation.slide
    go_to(user, slide, "By hand")
    user.press("1", "2", "Ctrl+1")
    assert user.window.tabs.isVisible()
    user.click("Back to the lesson")
    user.press("F5", "Shift+F5", "Esc", "F5", "Esc", "Shift+F5", "PgDown", "PgUp")
    assert slide.isVisible() and not user.window.tabs.isVisible()
    assert (slide.step.title, slide.stage.figures().value("round")) == ("By hand", 2)


def test_beats_are_set_by_showing_them(launch, tmp_path):
    step = """[[steps]]\ntitle = "Old"\nscene = "agent"\ntext = "A\\n\\nB\\n\\nC"
[steps.question]\ntext = "Two?"\nanswer = 2\nright = "Yes."\nwrong = "No."\n"""
    user, path = opened(launch, tmp_path, step, version=2)
    user.click("Edit: Talk")
    editor = user.window.learn.editor

    def saved():
        user.wait_until(lambda: not editor.busy)
        return tomllib.loads(path.read_text("utf-8"))["steps"][0]["beats"]

    user.wait_until(lambda: not editor.busy)
    for name in ("One line fewer", "Add beat", "Move the game on", "Move the game on", "Add beat"):
        user.click(name)
    user.click("Answer")
    user.click("Add beat")
    assert saved() == [{"lines": 2}, {"round": 2}, {"lines": 3, "answer": True}]
    user.click("Add beat")
    assert user.notice.startswith("First show something else")
    editor.preview.strip.beats.setFocus()
    user.press("Up")
    assert editor.preview.slide.words.text() == "A\nB"
    user.click("Delete this beat")
    assert saved() == [{"lines": 2}, {"lines": 3, "answer": True, "round": 2}]
    user.click("Present")
    assert user.window.learn.presentation.slide.words.text() == "A"


def test_a_click_on_the_preview_reaches_its_game(launch, tmp_path):
    user, path = opened(launch, tmp_path, '[[steps]]\ntitle = "Mine"\nscene = "mine"')
    user.click("Edit: Talk")
    editor = user.window.learn.editor
    user.wait_until(lambda: not editor.busy)
    picture, slide = editor.preview.picture, editor.preview.slide
    machine = slide.stage.view.machines_panel.rows.machines[1]
    scale = min(picture.width() / slide.width(), picture.height() / slide.height())
    off_centre = machine.mapTo(slide, machine.rect().center()) - slide.rect().center()
    place = picture.rect().center() + off_centre * scale
    QTest.mouseClick(picture, Qt.MouseButton.LeftButton, pos=place)
    user.click("Add beat")
    user.wait_until(lambda: not editor.busy)
    assert tomllib.loads(path.read_text("utf-8"))["steps"][0]["beats"][0]["pulls"] == [2]


def test_a_quick_press_does_not_skip_a_tasks_outcome(launch, tmp_path):
    step = f"""[[steps]]\ntitle = "Run"\nscene = "agent"\ntext = "{"word " * 55}"
[steps.task]\ntext = "Play."\nuntil = "round >= 400"\ndone = "At {{round}}. {"so " * 60}"\n"""
    _, presentation = presenting(launch, tmp_path, step)
    presentation.forward()
    presentation.forward()
    assert not presentation.at_end and presentation.slide.words.text().startswith("At 400.")


def test_a_wide_formula_gets_the_slides_width(launch, tmp_path):
    terms = " + ".join(f"x_{n}" for n in range(14))
    step = f"[[steps]]\ntitle = 'Sum'\nscene = 'mine'\ntext = '$${terms}$$ {'word ' * 80}'"
    _, presentation = presenting(launch, tmp_path, step)
    slide = presentation.slide
    slide.resize(850, 600)
    assert np.ptp(np.nonzero(inked(slide.words))[1]) > 500 and slide.stage.height() > 340


@pytest.mark.parametrize("bouts", toured([1, 5], 1))
@pytest.mark.parametrize("place", ["Present", "Edit"])
def test_random_events_break_neither_the_slides_nor_their_preview(
    launch, tmp_path, qtbot, place, bouts
):
    user, _ = opened(launch, tmp_path)
    user.click(f"{place}: Talk")
    monkey = Monkey(user.window, 1, tmp_path)
    with qtbot.captureExceptions() as raised:
        for _ in range(bouts):
            monkey.run(40, lambda: raised)
            assert monkey.leftovers() == []
            monkey.press("Ctrl+2")
            if place == "Present":
                monkey.press("Shift+F5")
    assert raised == []
