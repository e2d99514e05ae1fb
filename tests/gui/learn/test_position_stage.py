"""A lesson's position: its pick, its slider, and adding it to a lecture."""

import json
from dataclasses import replace

from bandit_engine.lessons.reading import scene_from
from bandit_gui.learn.editor.screen_capture import capture_stage
from tests.gui.learner import Learner


def test_the_bars_wait_for_the_pick_which_is_kept(launch):
    user = launch("--lesson perfect")
    board = Learner(user).view.stage.board
    user.press("3")
    assert not board.bars.accessibleName()
    user.press("1", "2", "PgDown", "PgUp")
    assert board.bars.accessibleName() == "Machine 1: wins now 0.67. Machine 2: wins now 0.73."
    assert [tag.accessibleName() for tag in board.tags[:2]] == ["Your pull", "Best pull"]


def test_the_slider_turns_the_answer_and_is_captured(launch):
    user = launch("--lesson perfect")
    view = Learner(user).view
    view.show_step(5)
    for typed, best in (("8", 0), ("9", 1), ("99", 1)):
        user.type("Pulls left", typed)
        assert view.stage.board.tags[best].accessibleName() == "Best pull"
    user.press("PgDown", "PgUp")
    assert view.stage.count.text() == "9 pulls left"
    scene = view.page.step.scene
    fields = {"name": scene.name} | capture_stage(view.stage).scene
    lines = (f"{key} = {json.dumps(value)}" for key, value in fields.items())
    captured = scene_from("\n".join(["[[scenes]]", *lines]))
    assert captured == replace(scene, position=replace(scene.position, left=9))
