"""What a lesson says stays true beside its tables, and as the course grows."""

import re
from dataclasses import replace

import numpy as np
import pytest

from bandit_engine import Game, RecordedMachines
from bandit_engine.lessons import built_in_lessons, find_lesson, read_lesson
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.reading import read_course
from bandit_engine.lessons.states import ExperimentState, GameState


def test_the_figure_after_plus_or_minus_is_one_standard_error():
    steps = read_lesson(find_lesson("greedy")).steps
    scene = next(step.scene for step in steps if step.scene.name == "many runs")
    results = scene.experiment.run()
    [regrets] = [result.regrets for result in results.values()]
    text = Figures(scene, ExperimentState(scene.experiment, results)).text("regret.1")
    assert text == f"{regrets.mean():.2f} ± {regrets.std(ddof=1) / np.sqrt(len(regrets)):.2f}"


@pytest.mark.parametrize("name", built_in_lessons())
def test_a_lesson_names_the_lessons_that_it_points_to(name):
    text = " ".join(built_in_lessons()[name].read_text("utf-8").split())
    titles = {lesson.title for lesson in read_course()}
    assert set(re.findall(r"lesson “(.*?)”", text)) <= titles
    by_place = r"(last|next|previous|first|final) lesson|policies of this course"
    assert not re.search(rf"{by_place}|two standard errors|\\pm", text)


def test_the_best_machine_of_a_lesson_follows_the_direction():
    steps = read_lesson(find_lesson("ucb")).steps
    latencies = RecordedMachines([[200, 220], [20, 30]], better="lower")
    scene = replace(steps[0].scene, setup=replace(steps[0].scene.setup, world=latencies))
    figures = Figures(scene, GameState(Game(scene.setup)))
    assert [figures.text(name) for name in ("best", "best_mean", "gap.1")] == ["2", "25", "185"]
