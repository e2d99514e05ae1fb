"""A lecturer makes a lesson in the window, and presents it."""

import pytest

from bandit_engine.base.resources import RESOURCES
from bandit_engine.lessons import find_lesson
from bandit_engine.proof import Tag
from bandit_gui.teach.inside import InsidePanel
from tests.gui.learner import Learner
from tests.tours import toured

WATCH = "--mode watch --means 0.3 0.5 0.7 --rounds 200"


def add(user, title):
    user.press("Ctrl+D")
    user.type("The step's title", title)
    user.press("Return")
    assert user.dialog is None and user.notice.startswith("It is now step")


def write(user, text):
    editor = user.window.learn.editor
    editor.form.text.setFocus()
    editor.form.text.selectAll()
    editor.form.text.insertPlainText(text)
    user.wait_until(lambda: not editor.busy)
    return editor


def new_lesson(launch):
    user = launch()
    user.press("Ctrl+2")
    user.click("Lectures")
    user.click("New lecture")
    return user, user.window.learn.editor


def listed(editor):
    return [editor.steps.item(row).text() for row in range(editor.steps.count())]


def presented(user):
    user.click("Write its text")
    user.click("Present")
    assert user.window.display.projecting
    return user.window.learn.presentation.slide.stage


def test_a_game_is_presented_as_it_was_shown(launch):
    user = launch(WATCH)
    user.press(*["Right"] * 7, "F", "T", "I", "Right", "Right")
    shown = user.play.inside.title.text(), user.play.inside.sentence.text()
    add(user, "Inside")
    stage = presented(user)
    panel, snapshot = stage.view.panel(InsidePanel), stage.controller.snapshot
    assert (panel.title.text(), panel.sentence.text()) == shown
    assert shown[0] == "Inside round 8: pay" and snapshot.followed.player == 1 and snapshot.truth


@pytest.mark.parametrize(
    ("arguments", "keys", "parts"),
    toured(
        [
            (WATCH, [], set()),
            (WATCH, ["T"], {"truth"}),
            (WATCH, ["I"], {"inside"}),
            ("--means 0.3 0.5 0.7", ["1"], set()),
            ("--mode duel --means 0.3 0.5 0.7", ["1"], {"truth", "scores"}),
        ],
        (WATCH, ["T"], {"truth"}),
        ("--means 0.3 0.5 0.7", ["1"], set()),
    ),
)
def test_a_captured_step_shows_only_what_it_is_about(launch, arguments, keys, parts):
    user = launch(arguments)
    user.press("Right", *keys)
    add(user, "One idea")
    presented(user)
    assert user.window.learn.presentation.slide.step.show == parts


def test_own_pulls_open_at_the_round_on_screen(launch):
    user = launch("--means 0.3 0.5 0.7")
    user.press(*"31123", "Left", "Left")
    user.click("Realised")
    add(user, "Mine")
    stage = presented(user)
    assert (stage.controller.snapshot.round, stage.controller.pulls) == (3, (2, 0, 0))
    user.press("PgDown", "PgDown")
    user.wait_until(lambda: stage.controller.pulls == (2, 0, 0, 1, 2))
    assert stage.figures().value("realised_on") == 1 and not stage.controller.snapshot.truth


def test_an_own_policy_is_replayed_and_never_run(launch, tmp_path):
    (path := tmp_path / "mine.py").write_bytes((RESOURCES / "policy_template.py").read_bytes())
    user = launch(f"{WATCH} --policy {path.as_posix()}")
    user.wait_until(lambda: any(agent.policy.is_own for agent in user.game.agents))
    user.press("End")
    pulls = user.game.agents[-1].choices.tolist()
    add(user, "Own")
    path.unlink()
    stage = presented(user)
    stage.restart.click()
    user.return_to_window()
    assert stage.controller._game.agents[-1].choices.tolist() == pulls


def test_the_labs_view_and_options_are_kept(launch):
    user = launch()
    user.press("Ctrl+3")
    user.type("Runs", "32")
    user.click("Spread")
    add(user, "Curves")
    user.click("Sweep")
    sweep = user.window.lab.plot.experiment.sweep
    add(user, "Sweep")
    stage = presented(user)
    assert stage.plot.shown_view == "sweep" and stage.plot.experiment.sweep == sweep
    user.press("PgUp")
    assert stage.plot.spread.isChecked() and stage.plot.experiment.runs == 32


def test_a_mistake_is_shown_in_place_and_outlives_a_crash(launch):
    user, editor = new_lesson(launch)
    write(user, "No {figure}")
    assert editor.form.mistake.isVisible() and listed(editor) == ["1.  (to mend)  A slide"]
    again = launch()  # The first window was never closed.
    again.press("Ctrl+2")
    again.click("Present: My lecture")
    assert again.window.learn.editor.form.text.toPlainText() == "No {figure}"
    assert again.notice.startswith("Mend this first.") and not again.window.display.projecting


def test_the_preview_draws_what_is_typed(launch):
    user, editor = new_lesson(launch)
    pictures = []
    for text in ("One", "Two words and more", "One"):
        write(user, text)
        pictures.append(editor.preview.grab().toImage())
    assert pictures[0] == pictures[2] != pictures[1]


def test_steps_move_and_go_and_one_history_undoes_it_all(launch):
    user, editor = new_lesson(launch)
    user.press("Ctrl+N")
    user.type("The step's title", "Second")
    write(user, "Words")
    user.press("Alt+Up")
    assert listed(editor) == ["1.  Second", "2.  A slide"]
    user.click("Delete")
    assert listed(editor) == ["1.  A slide"] and "Words" not in editor.file.path.read_text()
    user.press("Ctrl+Z", "Ctrl+Z")
    assert listed(editor) == ["1.  A slide", "2.  Second"]
    user.press("Ctrl+Z")
    assert "Words" not in editor.file.path.read_text()
    user.press("Ctrl+Shift+Z")
    assert editor.form.text.toPlainText() == "Words"


def test_a_shipped_lesson_is_edited_as_a_copy_that_can_be_deleted(launch):
    before = find_lesson("regret").read_bytes()
    user = launch("--lesson regret")
    user.press("PgDown", "Ctrl+E")
    editor = write(user, "Mine")
    assert editor.index == 1 and find_lesson("regret").read_bytes() == before
    user.press("Ctrl+L")
    user.click(f"Delete: {editor.draft.title}")
    assert not editor.file.path.exists()
    user.click("Undo")
    assert "Mine" in editor.file.path.read_text("utf-8")


def test_a_screen_added_on_a_detour_joins_the_open_lesson(launch):
    user = launch(WATCH)
    add(user, "First")
    user.press("Ctrl+2")
    user.click("Open: My lecture")
    user.press("Right", "Ctrl+1")
    add(user, "Second")
    user.press("Ctrl+2")
    assert user.window.learn.view.place.text() == "Step 1 of 2" and Learner(user).game.round == 1


@pytest.mark.tour
def test_the_first_class_shows_what_it_says(launch):
    user = launch("--lesson first-class")
    learner = Learner(user)

    def at(title):
        learner.view.show_step([step.title for step in learner.view.lesson.steps].index(title))
        learner.settle()
        return learner.view.stage

    stage = at("The dilemma")
    assert stage.controller.snapshot.truth is None
    user.press(*"12345" * 4)
    learner.wait_for_task()
    assert stage.controller.snapshot.truth
    at("Regret ignores luck")
    user.press(*"11122333333")
    assert stage.figures().value("regret") == pytest.approx(1.6)
    at("Inside a round")
    assert all(
        "▲" in each.accessibleDescription() for each in stage.view.machines_panel.rows.machines
    )
    at("Call the next pull")
    user.press(*["3", "Right"] * 5)
    learner.wait_for_task()

    def at_end(title):
        at(title)
        user.press("End")
        user.wait_until(lambda: stage.controller.snapshot.round == 1000)
        return stage

    value = at_end("A thousand rounds later").figures().value
    bounds = [value(f"upper.{machine}") for machine in (1, 2, 3)]
    assert value("pulls.3") > 500 and max(bounds) - min(bounds) < 0.05
    proof = at_end("Why it works").controller.snapshot.followed.proof
    assert set(proof.tags.tolist()) == {Tag.BEST, Tag.FIRST, Tag.TOO_FEW}
    assert proof.thresholds[:2] == pytest.approx([259.04, 1036.16], abs=0.01)
    at("When an interval fails")
    user.type("α", "0.1")
    user.click("Next failure")
    learner.wait_for_task()
    at("Thompson sampling")
    user.click("× 10,000")
    learner.wait_for_task()
    question = stage.controller.tool.question
    assert question.redraw_wins / 10_000 == pytest.approx(question.chances, abs=0.015)


def tabbed_to(user):
    names = set()
    for _ in range(40):  # More than once round.
        user.press("Tab")
        focused = user.window.focusWidget()
        names.add(focused.accessibleName() or focused.text())
    assert "" not in names
    return names


def test_tab_reaches_every_part_of_the_editor_and_the_list(launch):
    user = launch(WATCH)
    add(user, "Game")
    user.click("Write its text")
    wanted = {"The lecture's title", "Steps", "Add text", "The step's text", "Truth", "Present"}
    assert tabbed_to(user) >= wanted
    user.press("Ctrl+L")
    assert tabbed_to(user) >= {"Course", "New lecture", "Edit: My lecture", "Delete: My lecture"}
