"""A student's work on a lesson outlasts a relaunch, a crash, a classmate and a full disk."""

import json
from types import SimpleNamespace

import pytest

from bandit_engine.lessons import read_lesson
from bandit_engine.lessons.progress import Progress
from bandit_gui.learn.prose import TaskStatus
from bandit_gui.learn.regret_stack import _Stacks
from tests.engine.lessons.homework_lesson import FORMATS, TEXT, written
from tests.gui.failing_disk import spoil
from tests.gui.learn.test_lecturing import new_lesson, write
from tests.gui.learner import Learner

TITLE = "Homework 1: two coins"


@pytest.fixture
def file(tmp_path):
    return written(tmp_path / "homework.toml").path


def opened(launch, file):
    user = launch()
    user.window.open_path(file)
    user.return_to_window()
    return user, Learner(user)


def at_the_gap(launch, file, *answers):
    user, learner = opened(launch, file)
    learner.view.show_step(1)
    for answer in answers:
        learner.answer(answer)
    return user, learner


def give_name(user, name):
    user.type("Your name, as your teacher knows it", name)
    user.click("Save…")


def hand_in(user, name, path):
    user.click("Save my answers…")
    give_name(user, name)
    user.pick_file(path)
    return json.loads(path.read_bytes())


def test_a_handed_out_lesson_is_listed_and_shows_its_answers(launch, file):
    user = launch()
    user.press("Ctrl+2", "Ctrl+O")
    user.pick_file(file)
    learner = Learner(user)
    learner.view.show_step(1)
    learner.answer("0,2")
    learner.view.go_on()
    user.press(*"11111")
    learner.wait_for_task()
    user.press("1", "PgDown")
    learner.answer("never")
    user.window.close()
    file.unlink()

    user = launch()
    user.press("Ctrl+2")
    assert "4 of 5 steps" in user.all_words()
    user.click(f"Continue: {TITLE}")
    learner = Learner(user)
    assert [each.verdict.name for each in learner.page.question.choices] == [
        "OPEN",
        "RIGHT",
        "OPEN",
    ]
    user.press("PgUp")
    assert learner.page.task.prose.text().endswith("That cost 1.0.") and learner.game.round == 6
    user.press("PgUp")
    assert learner.page.question.field.edit.text() == "0.2" and user.find("Next")
    assert learner.feedback == "Right. It is 0.6 less its own mean."
    user.press("Ctrl+L")
    user.click(f"Remove: {TITLE}")
    assert "Handed out to you" not in user.all_words()
    user.click("Undo")
    assert "4 of 5 steps" in user.all_words()


def test_pulls_are_on_the_disk_before_a_crash(launch, file, tmp_path):
    user, learner = opened(launch, file)
    learner.view.show_step(2)
    user.press(*"121")

    def kept():
        games = Progress(tmp_path / "home/progress.json").games(read_lesson(file))
        return games and games["coins"].round == 3

    user.wait_until(kept)
    user, learner = opened(launch, file)
    assert learner.seen()[0].tolist() == [2, 1] and learner.page.task.verdict is TaskStatus.TO_DO
    user.press(*"111")
    learner.wait_for_task()


def test_a_watched_game_comes_back_at_its_round(launch):
    user = launch("--lesson ucb")
    start = Learner(user).game.round
    user.press(*["Right"] * 3)
    user.window.close()
    assert Learner(launch("--lesson ucb")).game.round == start + 3


def test_a_second_student_hands_in_only_their_own_tries(launch, file, tmp_path):
    user, learner = at_the_gap(launch, file, "0.4", "0.2")
    user.click("Save my answers…")
    assert "Not mine…" not in user.all_words(user.dialog)
    give_name(user, "Student 1")
    user.pick_file(tmp_path / "1.json")
    first = json.loads((tmp_path / "1.json").read_bytes())
    user.window.close()

    user, learner = opened(launch, file)
    user.wait_until(lambda: user.notice == "These are the answers of Student 1.")
    user.click("Save my answers…")
    give_name(user, "Student 2")
    assert "handed in under another name" in user.all_words(user.dialog)
    user.click("Start my own")
    learner.view.show_step(1)
    assert not learner.feedback
    learner.answer("0.2")
    second = hand_in(user, "Student 2", tmp_path / "2.json")
    assert second["questions"]["The gap"]["tries"] == 1 and second["record"] != first["record"]

    user.command("Change student…")
    user.click("Go on with these: Student 1")
    again = hand_in(user, "STUDENT 1", tmp_path / "3.json")
    assert (again["questions"], again["record"]) == (first["questions"], first["record"])


def test_work_with_no_name_can_be_disowned_and_a_lone_beginner_sees_nothing(launch):
    user = launch("--lesson regret")
    Learner(user).answer("0.3")
    user.window.close()
    user = launch("--lesson regret")
    assert Learner(user).feedback.startswith("Right.") and "Not mine…" not in user.all_words()
    user.click("Save my answers…")
    user.click("Not mine…")
    user.click("Start my own")
    assert not Learner(user).feedback and "Save my answers…" not in user.all_words()
    Learner(user).answer("0.3")
    user.window.close()
    user = launch("--lesson regret")  # The login is now known to be shared.
    user.wait_until(lambda: user.notice == "These are the answers of Guest 1.")


def test_the_student_is_asked_about_a_lesson_that_may_be_a_new_version(launch, file, tmp_path):
    user, learner = at_the_gap(launch, file, "0.2")
    learner.screen.open_lesson(written(tmp_path / "b.toml", {"Homework 1": "Homework 2"}), 1)
    user.wait_until(lambda: user.notice.startswith(f"Is this a new version of “{TITLE}”"))
    assert not learner.feedback
    user.click("Yes, keep my answers")
    assert learner.view.index == 1 and learner.feedback.startswith("Right.")


def test_edit_leaves_the_file_alone_and_the_mended_copy_keeps_answers(launch, file, tmp_path):
    user, learner = at_the_gap(launch, file, "0.2")
    user.click("Edit")
    user.type("The step's title", "The gaps")
    learner.screen.editor.turn(3)
    user.click("Delete")
    user.click("Save a copy…")
    user.pick_file(tmp_path / "mended.toml")
    assert file.read_text(encoding="utf-8") == TEXT
    learner.screen.open_lesson(read_lesson(tmp_path / "mended.toml"), 1)
    assert len(learner.view.lesson.steps) == 4 and learner.page.step.title == "The gaps"
    assert learner.feedback.startswith("Right.")


def assert_asks_the_gap(slide):
    assert slide.isVisible() and slide.step.title == "The gap"
    assert slide.words.text().endswith(slide.step.question.text.plain.strip())


def test_a_class_is_not_shown_a_rehearsals_answers(launch, tmp_path):
    user, _ = at_the_gap(launch, written(tmp_path / "home/lessons/a.toml").path, "0.2")
    user.press("Ctrl+L")
    user.click(f"Present: {TITLE}")
    user.press("PgDown")
    assert_asks_the_gap(user.window.learn.presentation.slide)


def test_present_hides_an_earlier_sittings_answers_and_loses_none(launch, file):
    at_the_gap(launch, file, "0.2")[0].window.close()
    user, learner = opened(launch, file)
    user.click("Present")
    assert_asks_the_gap(user.window.learn.presentation.slide)
    user.press("Ctrl+L")
    user.click(f"Continue: {TITLE}")
    assert learner.feedback.startswith("Right.")


def test_a_full_disk_asks_about_answers_but_not_about_reading(launch, file, tmp_path, monkeypatch):
    spoil(monkeypatch, tmp_path / "home")
    assert at_the_gap(launch, file)[0].window.close()
    user, _ = at_the_gap(launch, file, "0.2")
    assert not user.window.close()
    user.click(f"Save: Your answers in “{TITLE}”")
    give_name(user, "Student 1")
    user.pick_file(tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_bytes())["questions"]["The gap"]["right"]
    user.wait_until(user.window.isHidden)


def test_a_full_disk_asks_about_the_editors_text(launch, tmp_path, monkeypatch):
    user, _ = new_lesson(launch)
    spoil(monkeypatch, tmp_path / "home")
    write(user, "An hour's work")
    assert not user.window.close()
    user.click("Save: Your changes to “My lecture”")
    user.pick_file(tmp_path / "rescued.toml")
    assert read_lesson(tmp_path / "rescued.toml").steps[0].text.plain == "An hour's work"


def test_captions_hold_for_failures(launch, tmp_path):
    world = 'data = { counts = [10000, 10000], means = [0.25, 0.75], better = "lower" }'
    changes = {"means = [0.4, 0.6]": world, '["truth"]': '["stack"]'}
    _, learner = at_the_gap(launch, written(tmp_path / "a.toml", changes).path)
    assert "failures 0" in learner.view.stage.caption.text()
    figures = learner.view.stage.figures()
    assert [figures.value(name) for name in ("best", "best_mean", "gap.2")] == [1, 0.25, 0.5]


def test_a_rounded_gap_times_its_pulls_is_not_said_to_equal_the_regret(application):
    stacks, truth = (
        _Stacks(),
        SimpleNamespace(gaps=[12.3, 1234], regrets=[49.2, 4936], gaps_unchanged=True),
    )
    assert stacks._worked(truth, 0, 4) == "12.3 × 4 = 49.2"
    assert "× 4 ≈ 4" in stacks._worked(truth, 1, 4)


def test_version_1_work_on_a_moved_lesson_can_be_disowned(launch, file, tmp_path):
    (tmp_path / "home").mkdir(exist_ok=True)
    earlier = json.loads((FORMATS / "lesson-progress-v1-answers.json").read_bytes())
    gone = {str(tmp_path / "gone.toml"): earlier["lessons"]["/home/student/homework.toml"]}
    (tmp_path / "home/progress.json").write_text(json.dumps(earlier | {"lessons": gone}))
    user, _ = opened(launch, file)
    user.click("Save my answers…")
    assert "Not mine…" in user.all_words(user.dialog)
