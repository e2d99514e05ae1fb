"""A lesson's game against the mind reader."""

import pytest

from bandit_engine import InputError
from tests.gui.learn.test_live_slides import own

SCENE = 'kind = "game"\nmode = "practice"\nhouse.kind = "mind_reader"\nrounds = 20'
FIGURES = 'text = "{caught} {by_chance} {habit_times} {habit_cases} {has_habit}"'


def test_a_step_holds_the_habit_back_for_the_next_and_quotes_it(launch, tmp_path):
    own(tmp_path, SCENE, 'text = "Play."\nhide = ["habit"]', FIGURES)
    user = launch(str(tmp_path / "mine.toml"))
    view = user.window.learn.view
    user.press(*"1" * 20)
    view.stage.controller.settle()
    assert "caught you" in user.all_words() and "habit" not in user.all_words()
    view.show_step(1)
    assert "After 1, 1 you went to 1 in 18 of 18 cases" in user.all_words()
    value = view.stage.figures().value
    assert [value(n) for n in ("by_chance", "habit_times", "habit_cases", "has_habit")] == [
        10, 18, 18, 1
    ]  # fmt: skip
    assert value("caught") == 20 - value("won")


def test_a_habit_needs_the_mind_reader(tmp_path):
    twin = 'kind = "game"\nhouse.kind = "twin"\npolicies = ["ucb"]\nrounds = 9'
    with pytest.raises(InputError, match="only the mind reader looks for habits"):
        own(tmp_path, twin, FIGURES)
