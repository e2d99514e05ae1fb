"""A lecturer writes questions, tasks and notes, and changes scenes, with no text editor."""

from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from bandit_engine.lessons import read_lesson
from bandit_engine.lessons.lesson import Condition, Part
from tests.gui.learn.test_lecturing import WATCH, add, listed, new_lesson


def editing_a_game(launch):
    user = launch(WATCH)
    user.press(*["Right"] * 7)
    add(user, "Game")
    user.click("Write its text")
    editor = user.window.learn.editor
    user.wait_until(lambda: not editor.busy)
    return user, editor


def write(user, name, text):
    user.find(name, QPlainTextEdit).setPlainText(text)


def pick(user, words):
    user.type("Find a figure", words)
    item = user.dialog.list.currentItem()
    shown = item.text(0), item.text(1)
    user.press("Return")
    return shown


def saved_steps(user, editor):
    user.wait_until(lambda: not editor.busy)
    return read_lesson(editor.file.path).steps


def test_a_question_whose_answer_is_a_figure(launch):
    user, editor = editing_a_game(launch)
    assert editor.pane.isHidden()
    user.click("+ Question")
    assert editor.pane.sections["question"].mistake.isVisible()
    QApplication.focusWidget().insertPlainText("What is the gap after ")
    user.press("Ctrl+F")
    assert pick(user, "played") == ("Rounds played", "7")
    user.click("Right answer: pick a figure")
    assert pick(user, "gap 1") == ("Gap of machine 1", "0.4")
    user.type("Tolerance", "0.05")
    user.click("+ Likely mistake")
    user.type("Mistake 1", "0.3")
    write(user, "Mistake 1: why not", "That is its mean.")
    question = saved_steps(user, editor)[0].question
    assert (question.answer, question.within, question.text.figures) == ("gap.1", 0.05, ["round"])
    assert question.judge(0.3, {"gap.1": 0.4}.get).text.plain == "That is its mean."
    user.click("Remove the question")
    assert saved_steps(user, editor)[0].question is None and editor.pane.isHidden()
    user.press("Ctrl+Z")
    assert saved_steps(user, editor)[0].question == question


def test_the_tick_stays_with_its_choice(launch):
    user, editor = new_lesson(launch)
    user.click("+ Question")
    write(user, "What to ask", "Which?")
    user.click("Choices")
    user.click("+ Choice")
    user.click("+ Choice")
    for number, word in enumerate(["a", "b", "c", "d"], start=1):
        write(user, f"Choice {number}", word)
    user.click("Choice 3 is right")
    user.click("Remove choice 1")
    question = saved_steps(user, editor)[0].question
    assert ([each.text.plain for each in question.choices], question.answer) == (list("bcd"), 2)
    user.click("Remove choice 2")
    assert listed(editor) == ["1.  (to mend)  A slide"]
    assert editor.pane.sections["question"].mistake.text() == "Tick the right choice."


def test_a_task_and_notes(launch):
    user, editor = editing_a_game(launch)
    user.click("+ Task")
    pick(user, "rounds played")
    write(user, "What to do", "Watch.")
    user.type("Condition 1: number", "20")
    user.click("+ Condition")
    pick(user, "pulls of machine 2")
    task, number = editor.pane.sections["task"], user.find("Condition 2: number", QLineEdit)
    assert task.mistake.isVisible() and task.mistake.y() > number.parentWidget().y()
    user.type("Condition 2: number", "9")
    user.press("Shift+Tab", "Down")
    user.click("+ Notes")
    write(user, "The presenter's notes", "Ask the {back} row.")
    [step] = saved_steps(user, editor)
    assert step.task.until == (Condition("round", ">=", 20), Condition("pulls.2", "<=", 9))
    assert step.notes == "Ask the {back} row."


def test_a_prediction_is_written_and_its_tick_stays_with_its_outcome(launch):
    user, editor = editing_a_game(launch)
    user.click("+ Task")
    pick(user, "rounds played")
    write(user, "What to do", "Watch.")
    user.type("Condition 1: number", "20")
    user.click("+ Prediction")
    write(user, "What to predict", "Who leads?")
    for number, words in enumerate(("One", "Two", "Three"), start=1):
        write(user, f"Outcome {number}", words)
    user.wait_until(lambda: not editor.busy)
    assert editor.pane.sections["task"].mistake.text() == "Tick what the task will show."
    user.find("Outcome 3 is right").click()
    user.click("Remove outcome 1")
    prediction = saved_steps(user, editor)[0].task.prediction
    assert ([c.plain for c in prediction.choices], prediction.answer) == (["Two", "Three"], 2)
    user.click("Remove prediction")
    assert saved_steps(user, editor)[0].task.prediction is None


def test_a_scene_is_changed_in_play_and_keeps_its_words(launch):
    user, editor = editing_a_game(launch)
    editor.form.text.setPlainText("Look.")
    user.click("Scores")
    user.press("Ctrl+1", "End", "Ctrl+2")
    user.click("Change it in Play")
    assert user.play.isVisible() and user.game.round == 7
    user.press("Right", "Right")
    user.click("Use this screen for the step")
    [step] = saved_steps(user, editor)
    assert editor.isVisible() and (step.round, step.text.plain) == (9, "Look.")
    assert step.show == {Part.SCORES}


def test_screens_go_after_the_step_under_edit_or_take_its_place(launch):
    user, editor = new_lesson(launch)
    user.press("Ctrl+N", "PgUp", "Ctrl+1")
    add(user, "One")
    add(user, "Two")
    user.press("Ctrl+3")
    user.type("Runs", "32")
    user.press("Ctrl+D")
    user.press("Shift+Tab", "Down")
    user.press("Return", "Ctrl+2")
    steps = saved_steps(user, editor)
    assert [step.title for step in steps] == ["A slide", "One", "Two", "A slide (2)"]
    assert steps[2].scene.experiment.runs == 32
    assert Part.WHY not in steps[1].show  # It would tell the class to click a machine.
    user.press("Ctrl+3")
    user.type("Runs", "64")
    user.press("Ctrl+2")
    user.click("Change it in the Lab")
    assert user.window.lab.isVisible() and user.window.lab.plot.experiment.runs == 32


def test_the_warm_up_becomes_a_step(launch):
    user = launch(None)
    user.press("2", "1")
    add(user, "Warm-up")
    user.click("Write its text")
    assert saved_steps(user, user.window.learn.editor)[0].scene.pulls == (1, 0)


def test_an_edit_of_the_title_can_be_undone_at_once(launch):
    user, editor = new_lesson(launch)
    user.type("The lecture's title", "Week 3")
    user.click("Undo")
    assert editor.draft.title == "My lecture"


def test_a_formula_that_cannot_be_drawn_is_flagged_and_blocks_nothing(launch):
    user, editor = new_lesson(launch)
    editor.form.text.setPlainText(r"So $\E[X]$.")
    assert saved_steps(user, editor)[0].text.plain == r"So $\E[X]$."
    assert listed(editor) == ["1.  (to check)  A slide"]
    assert r"no command “\E”" in editor.form.mistake.text()


def test_beats_never_stand_in_the_way_of_an_edit(launch):
    user, editor = new_lesson(launch)
    question = {"text": "How many? " * 12, "answer": 1, "right": "Yes.", "wrong": "No."}
    beats = [{"lines": 2}, {"answer": True}]
    fields = {("text",): "a\n\nb", ("beats",): beats, ("question",): question}
    editor.change(editor.draft.with_values(0, fields), 0)
    user.wait_until(lambda: not editor.busy)
    asked = user.find("What to ask", QPlainTextEdit)
    user.wait_until(lambda: asked.document().lineCount() > 2)
    user.wait_until(lambda: asked.viewport().height() >= 3 * asked.fontMetrics().lineSpacing())
    user.click("Remove the question")
    assert [beat.lines for beat in saved_steps(user, editor)[0].beats] == [2]
    editor.change(editor.draft.with_field(0, "beats", [{"round": 2}]), 0)
    user.click("Remove its beats")
    assert saved_steps(user, editor)[0].beats == ()
