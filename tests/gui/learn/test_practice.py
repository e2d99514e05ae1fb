import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea

from bandit_engine.exercises.pictures import Bar, BetaUpdate, Interval, MachineBars
from bandit_engine.lessons import find_lesson, read_lesson
from bandit_gui.learn.practice.picture import WorkingPicture
from bandit_gui.widgets.canvas import text_width
from bandit_gui.widgets.look import theme
from tests.engine.exercises import on_paper
from tests.gui import failing_disk
from tests.gui.learner import Learner
from tests.gui.sight import extent, see, stretches

SAMPLE = Path(__file__).parents[2] / "data/formats/practice-v1.json"


@pytest.fixture
def start(launch, tmp_path):
    """Opens Exercises as Student 2, who has four next pulls in a row."""
    (tmp_path / "home").mkdir()
    shutil.copy(SAMPLE, tmp_path / "home/practice.json")

    def started(kind="next-pull", **options):
        user = launch(**options)
        user.window.learn.practise(kind)
        user.press("Ctrl+2")
        return user, user.window.learn.practice.view

    return started


def type_in(user, *answers):
    """By the keyboard alone."""
    for answer in answers:
        user.press("Ctrl+A")
        QTest.keyClicks(QApplication.focusWidget(), str(answer))
        user.press("Return")


def standing(user, title="The next pull"):
    return user.find(title).accessibleDescription()


def test_the_fifth_in_a_row_masters_a_kind_and_brings_the_working(start):
    user, view = start()
    first, answers = view.problem, on_paper.next_pull(view.problem)
    assert standing(user) == "4 of 5 in a row" and f"{answers[0]:.3f}" not in user.all_words()
    (alpha, t), (pulls, wins) = (
        on_paper.numbers(first, r"α = (\d).* t = (\d+)"),
        on_paper.columns(first),
    )
    type_in(user, f"{wins[0]}/{pulls[0]} + sqrt({alpha} ln {t} / (2*{pulls[0]}))")
    assert view.form.boxes[0].accessibleDescription() == f"≈ {answers[0]:.5g}"
    type_in(user, f"{answers[1]:.3f}".replace(".", ","), f"{answers[2]:.2f}", answers[3])
    assert view.feedback.prose.text().startswith("Mastered!") and standing(user) == "Mastered"
    assert f"{answers[0]:.3f}" in view.working.text() and view.picture.isVisible()
    user.press("Return")
    assert view.problem != first and view.form.boxes[0].hasFocus()
    assert not view.picture.isVisible() and not any(box.text() for box in view.form.boxes)


def test_a_click_on_practice_leaves_the_first_box_ready_for_typing(launch):
    user = launch()
    user.press("Ctrl+2")
    user.click("Exercises")
    assert QApplication.focusWidget().accessibleName() == "Regret"
    type_in(user, "0.7*30")
    assert "= 21" in user.all_words()


def test_two_slips_get_two_hints_and_a_later_right_answer_earns_nothing(start):
    user, view = start()
    type_in(user, *on_paper.next_pull(view.problem, root=lambda value: value))
    assert "square root" in view.feedback.prose.text() and standing(user) == "0 of 5 in a row"
    type_in(user, on_paper.next_pull(view.problem, ln=math.log10)[0])
    assert "base 10" in view.feedback.prose.text()
    for box, answer in zip(view.form.boxes, on_paper.next_pull(view.problem), strict=True):
        user.type(box, str(answer))
    user.click("Check")
    assert view.feedback.prose.text().startswith("Right.") and standing(user) == "0 of 5 in a row"


def test_what_cannot_be_read_costs_nothing_but_the_working_ends_a_streak(start):
    user, view = start()
    for typed, said in (("log(20)", "Write ln"), ("<b>$x", "“<b>$x” is not"), ("9**9**9", "large")):
        user.type(view.form.boxes[0], typed)
        user.click("Check")
        assert said in view.feedback.prose.text() and standing(user) == "4 of 5 in a row"
    user.click("Show the working")
    assert "UCB pulls machine" in view.working.text() and standing(user) == "0 of 5 in a row"


def test_another_student_starts_afresh_and_the_first_goes_on(start):
    user, view = start()
    problem = view.problem
    user.command("Change student…")
    type_in(user, "A & B")
    assert standing(user) == "0 of 5 in a row"
    user.click("Not A && B?")
    user.click("Go on with these: Student 2")
    assert standing(user) == "4 of 5 in a row" and view.problem == problem


def test_one_change_of_student_or_reset_does_for_lessons_and_practice(launch):
    user = launch("--lesson regret")
    learner, screen = Learner(user), user.window.learn
    learner.answer("0.3")
    screen.practise("next-pull")
    user.return_to_window()
    place = screen.lists.mapTo(user.window, screen.lists.rect().topLeft())
    type_in(user, *on_paper.next_pull(screen.practice.view.problem))

    def seen():
        screen.practise("next-pull")
        streak = standing(user)[0]
        screen.open_lesson(read_lesson(find_lesson("regret")), 0)
        return streak, learner.feedback[:6]

    for command, button, kept_as in (
        ("Change student…", "Start my own", "No name yet"),
        ("Reset progress…", "Reset", "Before reset 1"),
    ):
        user.command(command)
        user.click(button)
        assert seen() == ("0", "")
        user.command("Change student…")
        user.click(f"Go on with these: {kept_as}")
        assert seen() == ("1", "Right.")
    user.press("Ctrl+L")
    assert screen.lists.mapTo(user.window, screen.lists.rect().topLeft()) == place


def test_a_small_result_is_shown_whole_beside_its_verdict(start):
    user, view = start("interval")
    type_in(user, "sqrt(ln(2/0.95)/140)", 0, 1)
    result = view.form.boxes[0].result
    assert result.text == "≈ 0.072921"
    assert 24 + text_width(result.text, result.type_size) <= result.width()


def test_a_relaunch_returns_to_the_kind_and_the_question(start, launch):
    user, view = start()
    user.click("A posterior")
    problem = view.problem
    user.window.close()
    again = launch(None).window.learn.practice.view
    assert again.isVisible() and again.problem == problem


def test_a_full_disk_is_told_and_asked_about_at_the_quit(start, monkeypatch, tmp_path):
    user, view = start()
    failing_disk.spoil(monkeypatch, tmp_path / "home")
    type_in(user, *on_paper.next_pull(view.problem))
    assert standing(user) == "Mastered" and "only until you quit" in user.notice
    user.window.close()
    assert "Your exercise record" in user.all_words(user.dialog)
    monkeypatch.undo()


def test_in_a_narrow_window_the_boxes_are_in_view_and_then_the_working(start):
    user, view = start(size=(683, 700))
    user.wait_until(lambda: not view.formulas.busy)
    assert not view.check.visibleRegion().isEmpty()
    user.click("Show the working")
    user.wait_until(lambda: not view.picture.visibleRegion().isEmpty())
    user.press("PgUp")
    assert user.window.learn.practice.findChild(QScrollArea).verticalScrollBar().value() == 0


@pytest.fixture
def drawn(application):
    widget = WorkingPicture()

    def draw(picture):
        widget.show_picture(picture, 14)
        widget.resize(600, widget.minimumSizeHint().height())
        return see(widget)

    yield draw
    widget.deleteLater()


def is_blue(picture):
    return picture.pixels[:, :, 2] - picture.pixels[:, :, 0] > 40


def test_bars_are_as_long_as_their_parts(drawn):
    bars = Bar("A", (0.2, 0.8), "1.0", True), Bar("B", (0.4, 0.1), "0.5")
    picture = drawn(MachineBars(("average", "bonus"), bars))
    rows = [round(picture.word(name).y) for name in "AB"]
    wholes = [np.ptp(extent(is_blue(picture)[row], 20)) for row in rows]
    solid = picture.strength(theme().player(1)) > 0.9
    averages = [np.ptp(stretches(solid[row], 20)[0]) for row in rows]
    assert np.array([*wholes, *averages]) / wholes[0] == pytest.approx([1, 0.5, 0.2, 0.4], abs=0.01)


def test_an_interval_and_a_posterior_lie_where_the_axis_says(drawn):
    picture = drawn(Interval(0.1, 0.3, 0.5))
    x = picture.x_axis()
    assert extent(is_blue(picture).sum(axis=0) > 6, 20) == pytest.approx((x(0.1), x(0.5)), abs=2)
    picture = drawn(BetaUpdate((1, 1), (9, 3)))
    heights = (picture.strength(theme().player(1)) > 0.9)[22:]
    peak = np.flatnonzero(heights[np.flatnonzero(heights.any(axis=1))[0]]).mean()
    assert peak == pytest.approx(picture.x_axis()(0.8), abs=4)


def test_the_buttons_grow_with_the_question(start):
    _, view = start(size=(1920, 1080))
    assert view.formulas.size >= 20
    for button in (view.check, view.give_up):
        assert button.font().pixelSize() >= 0.8 * view.formulas.size
        assert button.height() >= view.form.boxes[0].height()
