"""The editor's preview is the projector's slide, and an experiment is ready before its slide."""

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMenu

from bandit_engine.lessons import find_lesson, read_lesson
from bandit_engine.lessons.lesson import GameScene
from bandit_gui.learn.slides.offstage import OffstageSlide, is_at_rest
from bandit_gui.learn.slides.slide import Slide
from bandit_gui.services.background import Background
from bandit_gui.widgets.look import Look, apply_look, look
from tests.gui.learn.test_slides import opened, presenting
from tests.gui.user import lay_out

PROJECTOR = Look("contrast", 1.2, 1.5, motion=False, least_type=15)
LAB = """
[[scenes]]
name = "lab"
kind = "experiment"
means = [0.3, 0.7]
policies = ["ucb"]
rounds = 300
runs = 500
slider = "alpha"
[[steps]]
title = "Words"
text = "First."
[[steps]]
title = "Runs"
scene = "lab"
beats = [{slider = 1}, {slider = 0.25}]
"""


def pixels(picture):
    image = picture.toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].copy()


@pytest.fixture
def background(application):
    made = Background(application)
    yield made
    made.shut_down()
    made.deleteLater()
    apply_look(Look())


@pytest.mark.parametrize(
    ("name", "part"),
    [
        pytest.param("first-class", slice(9, 12), id="three slides"),
        pytest.param("first-class", slice(None), marks=pytest.mark.tour, id="first-class"),
        pytest.param("second-class", slice(None), marks=pytest.mark.tour, id="second-class"),
    ],
)
def test_a_slide_in_its_own_look_is_the_projectors_to_the_pixel(background, qtbot, name, part):
    lesson, size = read_lesson(find_lesson(name)), QSize(1024, 768)

    def pictures(slide, take):
        for index in range(len(lesson.steps))[part]:
            if index == 11 and isinstance(slide, OffstageSlide):  # As when the editor is hidden.
                slide.leave()
                slide.hide()
                QApplication.processEvents()
                slide.show_as(size, PROJECTOR)
            slide.open(lesson, index, -1)
            if index == 10:  # As when the theme is changed in the editor.
                before = look()
                apply_look(Look("light", 2))
                apply_look(before)
            for _ in range(3):  # Formulas ask for their room as they are painted.
                qtbot.waitUntil(lambda: not background.busy and is_at_rest(slide), timeout=120_000)
                picture = take()
                QApplication.processEvents()
            yield pixels(picture)
        slide.leave()
        slide.deleteLater()

    apply_look(PROJECTOR)
    projected = Slide(background)
    projected.resize(size)
    projected.show()
    seen = list(pictures(projected, projected.grab))
    apply_look(Look("dark"))
    preview = OffstageSlide(background)
    preview.show_as(size, PROJECTOR)
    pairs = zip(lesson.steps[part], seen, pictures(preview, preview.picture), strict=True)
    assert [step.title for step, real, shown in pairs if (real != shown).any()] == []
    assert look() == Look("dark")


def test_a_dark_editors_preview_has_the_colours_and_the_shape_of_what_is_presented(
    launch, tmp_path
):
    user, _ = opened(launch, tmp_path)
    user.click("Edit: Talk")
    learn = user.window.learn
    user.wait_until(lambda: not learn.editor.busy)
    assert look().theme_name == "dark"
    previewed = pixels(learn.editor.preview.slide.picture())
    user.click("Present")
    user.wait_until(lambda: learn.presentation.size() == user.window.screen().size())
    presented = pixels(learn.presentation.slide.grab())
    assert previewed.shape == presented.shape
    assert (previewed[0, 0] == presented[0, 0]).all() and previewed[0, 0].min() == 255
    learn.presentation.end()
    user.wait_until(lambda: learn.editor.isVisible() and not learn.editor.busy)
    assert (pixels(learn.editor.preview.slide.picture()) == previewed).all()


def test_an_experiment_and_its_beats_are_worked_out_before_their_slide(launch, tmp_path):
    user, presentation = presenting(launch, tmp_path, LAB)
    user.wait_until(lambda: not user.window.background.busy)
    for alpha in (3, 1, 0.25):
        presentation.forward()
        runner = presentation.slide.stage.plot.runner
        assert [(job.policy.alpha, got.runs) for job, got in runner.results().items()] == [
            (alpha, 500)
        ]


def test_stopping_a_lecture_stops_the_work_for_its_later_slides(launch, tmp_path):
    endless = LAB.replace("rounds = 300", "rounds = 100000").replace("500", "100000")
    user, presentation = presenting(launch, tmp_path, endless)
    assert user.window.background.busy
    presentation.end()
    user.wait_until(lambda: not user.window.background.busy)


def test_a_picture_taken_at_once_has_the_layout_that_the_slide_comes_to(background):
    lesson, slide = read_lesson(find_lesson("first-class")), OffstageSlide(background)
    slide.resize(1024, 768)
    slide.show()
    slide.open(lesson, next(n for n, s in enumerate(lesson.steps) if type(s.scene) is GameScene))
    at_once = slide.picture().toImage()
    lay_out()
    assert at_once == slide.grab().toImage()
    slide.leave()
    slide.deleteLater()


def test_an_open_menu_outlasts_the_opening_of_a_preview(background):
    menu, slide = QMenu(), OffstageSlide(background)
    menu.addAction("Undo")
    menu.show()
    slide.show_as(QSize(1024, 768), PROJECTOR)
    assert QApplication.activePopupWidget() is menu
    for window in (menu, slide):
        window.close()
        window.deleteLater()
