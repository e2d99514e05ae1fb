"""The Learn screen around its lessons: moving about, progress, and teachers' files."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import strategies as st
from latex2mathml.commands import CONVERSION_MAP
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.lessons import built_in_lessons, find_lesson
from bandit_engine.lessons.tex import COMMANDS, plain_formula
from bandit_gui.learn.prose import TaskStatus
from bandit_gui.widgets.look import apply_look, look
from bandit_gui.widgets.typesetting import typeset
from tests.gui.learner import Learner
from tests.tours import given_toured

FORMATS = Path(__file__).parents[2] / "data/formats"


def test_the_course_is_taken_by_keyboard_and_resumed(launch):
    user = launch()
    user.press("Ctrl+2", "Return")
    learner = Learner(user)
    assert learner.page.title.text() == "Four machines, four secrets"
    user.press("PgUp", *"1234", "PgDown", "PgDown", "PgDown", "PgUp")
    assert learner.view.place.text() == "Step 3 of 7"
    assert user.game.round == 0
    user.press("Tab", "Tab", "Return")
    assert learner.feedback.startswith(("Right.", "Not quite."))

    later = Learner(launch("--lesson explore"))
    assert later.view.index == 2
    assert [dot.done for dot in later.view.dots.dots[:2]] == [True, False]


def test_progress_is_reset_only_when_confirmed(launch, tmp_path):
    (tmp_path / "home").mkdir()
    shutil.copy(FORMATS / "lesson-progress-v1.json", tmp_path / "home/progress.json")
    user = launch()
    user.press("Ctrl+2")
    for button, status in (("Cancel", "2 of 7 steps"), ("Reset", "7 steps")):
        user.click("Reset progress…")
        user.click(button)
        assert user.find("Regret").status == status


def test_a_lesson_works_where_progress_cannot_be_saved(launch, tmp_path):
    (tmp_path / "home/progress.json").mkdir(parents=True)
    learner = Learner(launch("--lesson regret"))
    learner.user.wait_until(lambda: learner.user.notice.startswith("Your progress will last only"))
    learner.answer("30%")
    assert learner.view.dots.dots[0].done


def test_the_means_stay_hidden_until_the_lesson_shows_them(launch):
    learner = Learner(launch("--lesson explore"))
    user, controller = learner.user, learner.view.stage.controller
    user.press(*"1" * 30)
    for _ in range(3):
        assert controller.snapshot.truth is None
        assert "regret" not in user.all_words(learner.view).lower()
        user.press("PgDown")
    assert sorted(controller.snapshot.truth.means) == [0.25, 0.4, 0.55, 0.7]
    user.press("Left", "Home")
    assert learner.seen()[0].tolist() == [30, 0, 0, 0]

    seed = learner.game.setup.seed
    user.click("Step 1: Four machines, four secrets")
    user.click("Start again")
    assert learner.game.hidden and learner.game.round == 0 and learner.game.setup.seed != seed


@pytest.mark.parametrize(
    "names",
    [["confidence"], pytest.param(built_in_lessons(), marks=pytest.mark.tour)],
    ids=["four kinds of scene", "the course"],
)
def test_every_step_opens_directly_and_leaves_nothing_behind(launch, names):
    learner = Learner(launch("--lesson explore"))
    counts = []
    for _ in range(2):
        for name in names:
            learner.screen.open_file(find_lesson(name))
            for dot in learner.view.dots.dots[::-1]:
                learner.user.click(dot)
                assert dot.accessibleName().endswith(learner.page.title.text())
        learner.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        counts.append(len(learner.screen.findChildren(QWidget)))
    assert counts[0] == counts[1]


def test_a_long_lesson_has_dots_only_around_its_step_and_the_focus_keeps_to_its_own(launch):
    learner = Learner(launch("--lesson third-class"))
    learner.view.show_step(7)
    dots = learner.view.dots.findChildren(QWidget)
    names = [dot.accessibleName().split(":")[0] for dot in dots]
    assert names == [f"Step {number}" for number in range(2, 14)]
    dots[-4].setFocus()
    learner.user.press("Return")
    assert learner.view.place.text() == "Step 10 of 16"
    assert QApplication.focusWidget().accessibleName().startswith("Step 10:")


def test_a_lesson_is_read_and_presented_with_no_other_page_built(launch):
    user = launch("--lesson first-class")
    user.press("PgDown", "Shift+F5", "PgDown", "Esc", "Ctrl+L", "Ctrl+1")
    assert user.window.learn.presentation.slide.lesson.key == "first-class"
    kinds = {type(widget).__name__ for widget in user.window.learn.findChildren(QWidget)}
    assert "LessonView" in kinds and not kinds & {"LessonEditor", "PracticePage", "EndingPage"}


def test_typing_an_answer_pulls_no_machine(launch):
    learner = Learner(launch("--lesson regret"))
    for typed, feedback in (("30", "If you mean a percentage, write 30%."), ("0,3", "Right.")):
        learner.answer(typed)
        assert learner.feedback.startswith(feedback)
    learner.answer("a third")
    assert learner.page.question.field.error.text() == "“a third” is not a number."
    learner.user.press("1", "2")
    assert learner.game.round == 0
    learner.user.press("PgDown", "1", "2")
    assert learner.game.round == 2


def test_leaving_the_screen_pauses_the_game(launch):
    learner = Learner(launch("--lesson greedy"))
    controller = learner.view.stage.controller
    learner.user.press("Space")
    assert controller.pace.playing
    learner.user.press("Ctrl+1", "PgDown")
    assert not controller.pace.playing and learner.view.index == 0


def test_a_teacher_copies_edits_and_reopens_a_lesson(launch, tmp_path):
    learner, copy = Learner(launch("--lesson regret")), tmp_path / "mine.toml"
    user = learner.user
    user.press("Ctrl+S")
    user.pick_file(copy)
    text = copy.read_text(encoding="utf-8")
    copy.write_text(text.replace("[0.7, 0.5, 0.2]", "[0.9, 0.5, 0.1]"), encoding="utf-8")
    user.press("Ctrl+O")
    user.pick_file(copy)
    assert "here 0.9, 0.5 and 0.1." in learner.page.prose.text()

    copy.write_text(text.replace(r"\Delta_i = ", r"\Dleta_i = "), encoding="utf-8")
    user.press("F5")
    assert user.dialog is None and r"\Dleta_i" in learner.page.prose.text()

    copy.write_text(text.replace(r"$$\Delta_i = ", r"{regert} $$\Delta_i = "), encoding="utf-8")
    user.press("F5")
    assert user.dialog.text().startswith("mine.toml: step 1, “The price of a pull”: text:")
    assert "regert" in user.dialog.text()
    user.press("Escape")
    with pytest.raises(InputError):
        learner.screen.open_file(copy)
    assert r"\Dleta_i" in learner.page.prose.text()


def test_the_version_1_sample_plays(launch):
    learner = Learner(launch("--lesson explore"))
    learner.screen.open_file(FORMATS / "lesson-v1.toml")
    assert learner.page.prose.text() == (
        "The gap Δ_1 is 0.5, or $0.50 <b>a pull</b>.\nμ-hat_i ± √((α ln t)/(2T_i))"
    )
    learner.user.press("1", "1")
    learner.wait_for_task()
    assert learner.page.task.prose.text().endswith("\nDone. Your regret is 1.5.")
    learner.answer("25 %")
    assert learner.feedback == "Not quite. That is machine 1."
    assert learner.page.question.feedback.verdict is TaskStatus.WRONG
    texts = []
    for _ in range(4):
        learner.user.press("PgDown")
        learner.settle()
        texts.append(learner.page.prose.text())
    assert (texts[1], texts[3]) == ("The radius is 0.17.", "The ratio is 2.02.")
    learner.user.press("PgDown")
    assert learner.user.notice == "“A sample lesson” has 2 steps still to do."


def test_the_text_follows_the_theme_and_the_zoom(launch):
    learner = Learner(launch("--lesson proof", size=(1920, 1080)))
    learner.settle()
    prose = learner.page.prose
    for name, paper_is_light in (("light", True), ("dark", False)):
        apply_look(replace(look(), theme_name=name, zoom=1.5 if paper_is_light else 1))
        learner.user.return_to_window()
        learner.user.wait_until(lambda: prose.text_layout.height * look().zoom <= prose.height())
        picture = learner.user.window.grab().toImage()
        corner = prose.mapTo(learner.user.window, prose.rect().topRight())
        assert (picture.pixelColor(corner).lightness() > 128) is paper_is_light


TOKENS = [
    *sorted(COMMANDS & set(CONVERSION_MAP)),
    *"{}^_()[]|/*.,:;!+-=<>x2 ",
    "{x}",
    "{x}{2}",
    r"\text{a b}",
    r"\right)",
]


@given_toured(
    st.lists(st.sampled_from(TOKENS), min_size=1, max_size=5).map(" ".join), quick=40, tour=400
)
def test_whatever_the_reader_accepts_is_typeset(application, tex):
    try:
        plain_formula(tex)
    except InputError:
        return
    assert typeset(tex).size.width() > 0


def test_a_notice_goes_with_the_step_that_it_spoke_of(launch):
    user = launch("--lesson greedy")
    user.press(*["PgDown"] * 4)
    learner = Learner(user)
    learner.settle()
    learner.change_the_payout()
    assert user.notice.startswith("Edited from round 2")
    user.press("PgDown")
    assert user.notice == ""


def test_the_regret_stacks_have_their_numbers(launch):
    user = launch("--lesson regret")
    user.press("PgDown", *"1123")
    user.click("Numbers and export: the stacks")
    user.choose("Show the numbers")
    header, *rows = user.dialog.table.rows
    pulls, gaps, regrets = (
        [row[header.index(n)] for row in rows] for n in ("pulls", "gap", "regret")
    )
    assert pulls == [2, 1, 1] and sum(regrets) > 0
    assert regrets == pytest.approx([count * gap for count, gap in zip(pulls, gaps, strict=True)])
