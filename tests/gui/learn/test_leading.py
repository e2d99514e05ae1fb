"""A lesson shows only what it has taught, asks before it shows, and says where to go next."""

import json
import re
import shutil

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QLabel

from bandit_engine.lessons import find_lesson, read_lesson
from bandit_gui.learn.prose import TaskStatus
from bandit_gui.learn.slides.pages import TextRole, blocks_of
from bandit_gui.shell.help_in_place import place_of_tip, terms_of
from tests.gui.learn.test_learn import FORMATS
from tests.gui.learn.test_lesson_instructions import at_step
from tests.gui.learner import Learner
from tests.gui.shell.test_help_by_keyboard import tab_to
from tests.tours import toured


def on_show(learner):
    return [c.accessibleName() for c in learner.page.prediction.choices if c.isVisible()]


def test_lesson_1_shows_nothing_of_later_lessons(launch):
    learner = Learner(launch("--lesson explore"))
    for index in range(7):
        learner.view.show_step(index)
        learner.settle()
        stage = learner.view.stage
        assert not re.search(
            "(?i)regret|gap|Wilson|Hoeffding|α|bound", learner.user.all_words(stage)
        )
        assert stage.controller.snapshot.followed.belief.formula == ""
    learner.screen.open_file(find_lesson("ucb"))
    assert "Hoeffding" in learner.user.all_words(learner.view.stage)


def test_a_plot_offers_only_the_switch_that_its_task_needs(launch):
    learner = at_step(launch, "regret", "Realised regret")
    for index, wanted in ((3, ["Realised"]), (5, ["Spread"])):
        learner.view.show_step(index)
        learner.settle()
        words = learner.user.all_words(learner.view.stage)
        assert [s for s in ("Log time", "Realised", "Spread", "Bound", "α") if s in words] == wanted


def test_the_ab_lesson_draws_pages_and_holds_back_bias_and_false_alarms(launch):
    learner = at_step(launch, "testing", "Half and half")
    machines = learner.view.stage.view.machines_panel.rows.machines
    assert [machine.state.placard for machine in machines] == ["pages", "pages"]
    learner.user.press("Right")
    assert "sign-up" in learner.user.all_words(learner.view.stage)
    for index, wanted in ((3, []), (4, ["bias"]), (6, ["bias", "false alarms"])):
        learner.view.show_step(index)
        findings = learner.view.stage.plot.findings
        learner.user.wait_until(lambda shown=findings: "Even split: " in shown.card.text)
        words = findings.card.text.lower()
        assert "power" in words and [w for w in ("bias", "false alarms") if w in words] == wanted


def test_a_prediction_comes_first_is_kept_and_is_never_marked(launch):
    learner = at_step(launch, "greedy", "The obvious rule")
    assert not learner.page.task.isVisible()
    learner.predict("evenly")
    assert on_show(learner) == ["You said: About evenly."]
    assert learner.page.task.isVisible() and learner.page.task.verdict is TaskStatus.TO_DO

    later = Learner(launch("--lesson greedy"))
    assert on_show(later) == ["You said: About evenly."]
    later.user.press("End")
    later.wait_for_task()
    assert on_show(later) == ["You said: About evenly.", "In fact: Nearly all on one machine."]
    assert later.view.dots.dots[0].done


def test_pressing_end_alone_finishes_no_task(launch):
    learner = at_step(launch, "greedy", "The obvious rule")
    learner.user.press("End")
    learner.settle()
    learner.page.refresh()
    assert learner.game.round == 100 and not learner.page.complete
    learner.predict()
    assert learner.page.complete


def test_a_slide_asks_for_the_prediction():
    blocks = blocks_of(read_lesson(find_lesson("greedy")).steps[0])
    [task] = [block.passage.plain for block in blocks if block.role is TextRole.TASK]
    assert task.startswith("Predict. How will") and "C. Nearly all" in task


def test_redrawing_asks_for_no_guess(launch):
    learner = at_step(launch, "thompson", "Draw, then act on the draw")
    user = learner.user
    user.press("2")
    assert not re.search("(?i)guess|answer|predict", user.all_words(learner.view.stage))
    user.click("Redraw")
    assert learner.view.stage.figures().value("redraws") == 1


def test_the_chances_of_being_best_wait_for_the_step_that_teaches_them(launch):
    learner = at_step(launch, "thompson", "Draw, then act on the draw")

    def shown():
        learner.settle()
        stage = learner.view.stage
        notes = stage.controller.snapshot.followed.notes
        return "chance" in learner.user.all_words(stage), any("%" in note for note in notes)

    assert shown() == (False, False)
    learner.user.click("Redraw")
    assert shown() == (False, False)
    learner.view.show_step(3)
    assert shown() == (True, True)
    learner.view.show_step(2)
    assert shown() == (False, False)


def test_a_steps_answer_box_and_buttons_grow_with_its_text(launch):
    learner = at_step(launch, "ucb", "Work out a score")
    learner.user.window.resize(1920, 1080)
    learner.user.return_to_window()
    view, field = learner.view, learner.page.question.field
    assert view.formula_queue.size >= 20
    for part in (field.caption, field.edit, field.check, view.back, view.skip):
        assert part.font().pixelSize() >= 0.8 * view.formula_queue.size


def test_space_picks_a_choice_and_then_plays(launch):
    learner = at_step(launch, "regret", "Realised regret")
    tab_to(learner.user, learner.page.prediction.choices[2])
    learner.user.press("Space")
    assert learner.page.prediction.chosen == 3 and not learner.view.stage.controller.pace.playing
    learner.user.press("Space")
    assert learner.view.stage.controller.pace.playing


@pytest.mark.parametrize("size", [(1280, 720), (683, 700)])
def test_the_keyboards_tip_opens_clear_of_the_choices(launch, size):
    learner = Learner(launch("--lesson regret", size))
    learner.view.show_step(6)
    learner.settle()
    reader = learner.view.reader
    words = QRect(reader.mapToGlobal(QPoint()), reader.size())
    for stop in (learner.page, *learner.page.question.choices):
        at = place_of_tip(stop)
        assert at.x() >= words.right() or at.y() >= words.bottom()


def test_only_a_marked_term_has_a_tip(launch):
    learner = Learner(launch("--lesson regret"))
    learner.settle()
    prose = learner.page.prose
    document = prose.text_layout.document

    def at(word):
        cursor = document.find(word)
        block, place = cursor.block(), cursor.positionInBlock() - 1
        line = block.layout().lineForTextPosition(place)
        top = document.documentLayout().blockBoundingRect(block).top() + line.rect().center().y()
        point = QPoint(round(line.cursorToX(place)[0]), round(top))
        return terms_of(prose, point), cursor.charFormat().underlineStyle().name

    assert at("gap") == (["gap"], "DotLine")
    assert at("falls") == ([], "NoUnderline")


def test_a_narrow_window_takes_a_typed_number_keeps_the_title_and_leads_to_the_task(launch):
    learner = Learner(launch("--lesson regret", size=(683, 700)))
    user, view = learner.user, learner.view
    user.press(*"0.3", "Return")
    assert learner.feedback.startswith("Right.") and learner.game.round == 0
    view.show_step(5)
    learner.settle()
    title = learner.screen.title
    assert title.width() >= title.fontMetrics().horizontalAdvance("Regret")
    user.wait_until(view.read_on.isVisible)
    assert not view.skip.isVisible()
    user.click(view.read_on)
    last = learner.page.prediction.choices[-1]
    assert view.skip.isVisible() and last.visibleRegion().boundingRect() == last.rect()
    user.press("PgDown", "PgUp")
    learner.settle()
    assert user.window.page.verticalScrollBar().maximum() == 0


def at_ending(launch, name):
    learner, lesson = Learner(launch()), read_lesson(find_lesson(name))
    learner.screen.open_lesson(lesson, len(lesson.steps) - 1)
    learner.user.press("Ctrl+2", "PgDown")
    return learner


@pytest.mark.parametrize("size", toured([[1920, 1080], [1280, 720]]))
def test_an_ending_fills_the_window_under_headings_larger_than_its_recap(launch, size):
    learner = at_ending(launch, "ucb")
    learner.user.window.resize(*size)
    learner.user.return_to_window()
    page = learner.screen.ending
    recap = page.formula_queue.size
    sizes = {each.text(): each.font().pixelSize() for each in page.findChildren(QLabel)}
    assert sizes[page.heading.text()] > sizes["To remember"] == sizes["What next?"] > recap
    assert learner.user.find("Next lesson").font().pixelSize() >= 0.8 * recap
    assert page.heading.width() > 0.8 * size[0]


def test_an_ending_leads_to_its_code_practice_opponent_and_the_next_lesson(launch):
    learner = at_ending(launch, "ucb")
    user, screen, asked = learner.user, learner.screen, []
    assert screen.ending.heading.text() == "“UCB, by hand” has 7 steps still to do."
    assert "UCB1 is UCB with α = 4" in screen.ending.recap.text()
    screen.check_asked.connect(asked.append)
    user.click("Check my policy…")
    assert asked == ["ucb1"]
    if user.dialog:
        user.dialog.reject()
        user.return_to_window()
    user.click("Play a match")
    assert user.game.setup.title == "Against Hopeful Pup" and user.window.arcade.table.isVisible()
    user.press("Ctrl+2")
    user.click("Next lesson")
    assert learner.page.title.text() == "The theorem"
    learner.view.show_step(10)
    user.press("PgDown", "PgUp")
    assert learner.view.index == 10
    user.press("PgDown")
    user.click("Practise")
    assert screen.practice.isVisible() and screen.practice.kind.name == "bound"


def test_a_relaunch_returns_to_the_step_and_continue_points_there(launch):
    first = Learner(launch(None))
    first.user.press("Ctrl+2")
    first.user.click("Regret")
    first.answer("0.3")
    first.user.press("PgDown", "PgDown")

    learner = Learner(launch(None))  # As after a crash.
    assert learner.page.isVisible() and learner.page.title.text() == "Add it up, machine by machine"
    learner.user.press("Ctrl+L")
    assert learner.screen.library.suggested.lesson.key == "regret"
    learner.user.press("Ctrl+1")
    assert learner.user.window.arcade.isVisible()
    assert "learn" not in vars(launch(None).window)


def test_a_relaunch_returns_to_an_ending_or_to_practice(launch):
    at_ending(launch, "explore")
    screen = launch(None).window.learn
    assert screen.ending.isVisible() and screen.ending.lesson.key == "explore"
    screen.practise("posterior")
    practice = launch(None).window.learn.practice
    assert practice.isVisible() and practice.kind.name == "posterior"


def test_an_unfinished_match_waits_in_play_behind_the_lesson(launch):
    user = launch(None)
    user.press("Ctrl+K")
    user.click("Play against Dizzy Dice")
    user.press("1", "2", "Ctrl+2")
    user.click("Regret")
    user.window.shut_down()

    later = launch(None)
    assert Learner(later).page.isVisible()
    later.press("Ctrl+1")
    assert later.window.arcade.table.isVisible() and later.game.round == 2


def test_a_launch_with_options_goes_where_they_say(launch):
    launch("--lesson regret")
    user = launch("--mode watch")
    assert user.play.isVisible() and "learn" not in vars(user.window)


def test_a_relaunch_finds_a_handed_out_lesson_whose_file_has_gone(launch, tmp_path):
    path = shutil.copy(FORMATS / "lesson-homework-v2.toml", tmp_path / "sheet.toml")
    user = launch()
    user.window.open_path(path)
    user.press("PgDown")
    path.unlink()
    assert Learner(launch(None)).page.title.text() == "The gap"


def test_a_relaunch_that_cannot_open_the_lesson_shows_the_course(launch, tmp_path):
    launch("--lesson regret")
    settings = tmp_path / "home/settings.json"
    kept = json.loads(settings.read_bytes())
    for changes in (
        {"shared_login": True},
        {"learn_place": ["step", "gone"]},
        {"learn_place": ["practice", "?"]},
    ):
        settings.write_text(json.dumps(kept | changes))
        assert launch(None).window.learn.library.isVisible(), changes


def test_the_last_game_is_offered_once_play_is_seen(launch):
    user = launch("--mode practice")
    user.press("1", "2", "Ctrl+2")
    user.window.shut_down()

    later = launch(None)
    assert later.window.learn.isVisible() and not later.notice
    later.press("Ctrl+1")
    later.wait_until(lambda: "Your last game" in later.notice)
    later.click("Bring it back")
    later.wait_until(lambda: later.game.round == 2)
