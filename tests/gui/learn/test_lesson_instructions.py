"""A student who does just what a step says gets on, and one who clicks blindly does not."""

import pytest

from bandit_engine.lessons import find_lesson, read_lesson
from bandit_gui.learn.prose import TaskStatus
from bandit_gui.plots.means_view import MeansView
from tests.gui.learner import Learner
from tests.gui.user import painted_afterwards
from tests.tours import toured


def at_step(launch, name, title):
    learner, lesson = Learner(launch()), read_lesson(find_lesson(name))
    learner.screen.open_lesson(lesson, [step.title for step in lesson.steps].index(title))
    learner.user.press("Ctrl+2")
    learner.settle()
    return learner


@pytest.mark.parametrize(
    "title", toured(["Now you are UCB", "Two ways to be on top"], "Now you are UCB")
)
def test_pressing_one_key_over_and_over_predicts_nothing(launch, title):
    learner = at_step(launch, "ucb", title)
    for key in "123":
        with painted_afterwards(learner.user.window):
            for _ in range(40):
                learner.user.press(key)
                learner.page.refresh()
        assert learner.view.stage.figures().value("guesses") == 20
        assert learner.page.task.verdict is TaskStatus.TO_DO
        learner.user.click("Start again")
        learner.settle()
    learner.play_ucb(6)
    learner.wait_for_task()


def test_space_plays_after_the_page_was_turned_by_mouse(launch):
    learner = at_step(launch, "change", "Yesterday's winner")
    learner.user.click(learner.view.skip)
    learner.settle()
    learner.user.press("Space")
    learner.user.wait_until(lambda: learner.game.round > 499)
    assert learner.view.index == 1
    assert any(view.isVisible() for view in learner.view.findChildren(MeansView))


@pytest.mark.tour
def test_dragging_the_batch_delays_the_news(launch):
    learner = at_step(launch, "late", "What waiting costs")
    learner.predict()
    track = learner.view.stage.slider.slider
    track.setValue(track.maximum())
    learner.wait_for_task()
    assert learner.view.stage.plot.experiment.machines.batch == 500


def test_a_run_opened_from_a_lesson_has_a_way_back(launch):
    learner = at_step(launch, "greedy", "What really happens")
    user, plot = learner.user, learner.view.stage.plot
    plot.open_run(plot.experiment.jobs[0], 0)
    user.wait_until(user.play.isVisible)
    assert user.notice == "This run is from step 3 of “How good is Greedy?”."
    user.click("Back to the lesson")
    assert learner.page.isVisible() and learner.view.index == 2 and not user.notice
