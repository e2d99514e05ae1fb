"""A step is as it was left, after a turn of the page or a visit to another lesson."""

from PySide6.QtWidgets import QLineEdit

from bandit_engine.lessons import built_in_lessons, read_lesson
from bandit_engine.lessons.lesson import (
    CoverageScene,
    ExperimentScene,
    GameScene,
    Part,
    PeekingScene,
)
from bandit_gui.learn.prose import TaskStatus
from tests.gui.learner import Learner


def at_step(launch, name, suits):
    user = launch()
    learner, lesson = Learner(user), read_lesson(built_in_lessons()[name])
    learner.screen.open_lesson(lesson, [bool(suits(step)) for step in lesson.steps].index(True))
    user.press("Ctrl+2")
    return user, learner


def wander_and_return(learner):
    view = learner.view
    lesson, index = view.lesson, view.index
    for other in (index - 1, index + 1):
        view.show_step(other % len(lesson.steps))
    learner.screen.open_lesson(read_lesson(built_in_lessons()["compare"]))
    learner.screen.open_file(lesson.path)
    view.show_step(index)
    learner.user.return_to_window()


def test_predictions_and_the_games_position(launch):
    user, learner = at_step(launch, "ucb", lambda step: Part.PREDICT in step.show)
    learner.settle()
    learner.play_ucb(2)
    user.press("1")
    controller = learner.view.stage.controller
    before = learner.game.round, controller.tool.tally, controller.tool.verdict
    wander_and_return(learner)
    assert (learner.game.round, controller.tool.tally, controller.tool.verdict) == before
    assert before[1][1] == 3 and user.find("Next round")


def test_the_phase_inside_a_round(launch):
    user, learner = at_step(launch, "ucb", lambda step: Part.INSIDE in step.show)
    learner.settle()
    user.press(*["Right"] * 6)
    wander_and_return(learner)
    assert learner.game.round == learner.page.step.round + 1
    assert learner.view.stage.controller.tool.phase.name == "PAY"


def test_a_students_own_game_until_progress_is_reset(launch):
    user, learner = at_step(launch, "thompson", lambda step: isinstance(step.scene, GameScene))
    user.press(*"111")
    user.press("Ctrl+L")
    learner.screen.open_file(built_in_lessons()["thompson"])
    assert learner.game.round == 3
    user.command("Reset progress…")
    user.click("Reset")
    learner.screen.open_file(built_in_lessons()["thompson"])
    assert learner.game.round == 0


def test_a_look_ahead_does_not_use_up_the_students_pulls(launch):
    user, learner = at_step(launch, "explore", lambda step: step.task)
    user.press(*"1234", "PgDown", *"22", "PgDown")
    assert learner.game.round == 30
    user.press("PgUp")
    assert learner.game.round == 6 and learner.page.task.verdict is TaskStatus.TO_DO
    user.press(*"2" * 24, "PgDown")
    assert learner.seen()[0].tolist() == [1, 27, 1, 1]


def test_repeats_a_done_task_and_an_answer(launch):
    user, learner = at_step(
        launch,
        "confidence",
        lambda step: (
            isinstance(step.scene, CoverageScene) and step.question and not step.question.choices
        ),
    )
    learner.predict()
    user.type("Pulls", "200")
    user.click("Run 100 times")
    learner.wait_for_task()
    learner.answer("80")
    feedback = learner.feedback
    wander_and_return(learner)
    assert "of 100 intervals" in learner.view.stage.tally.text()
    assert (
        user.find("Pulls", QLineEdit).text() == "200"
        and learner.page.task.verdict is TaskStatus.RIGHT
    )
    assert learner.feedback == feedback and feedback.startswith("Right.") and user.find("Next")


def test_a_slider(launch):
    user, learner = at_step(
        launch, "greedy", lambda step: isinstance(step.scene, ExperimentScene) and step.scene.slider
    )
    user.type("ε", "0.037")
    wander_and_return(learner)
    plot = learner.view.stage.plot
    assert user.find("ε", QLineEdit).text() == "0.037"
    assert plot.experiment.policies[-1].epsilon == 0.037


def test_an_experiments_horizon_and_options(launch):
    user, learner = at_step(launch, "compare", lambda step: getattr(step.scene, "horizons", ()))
    user.click("1,000 rounds")
    user.click("Spread")
    wander_and_return(learner)
    assert user.find("1,000 rounds").isChecked() and user.find("Spread").isChecked()
    assert learner.view.stage.plot.experiment.rounds == 1000


def test_an_exact_charts_horizon(launch):
    user, learner = at_step(launch, "confidence", lambda step: isinstance(step.scene, PeekingScene))
    user.click("1,000 rounds")
    wander_and_return(learner)
    assert user.find("1,000 rounds").isChecked()
    user.wait_until(lambda: learner.view.stage.card.view.chart.lines)
    assert learner.view.stage.card.view.chart.lines[0].x[-1] == 1000
