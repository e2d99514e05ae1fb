"""On a full disk, the editor and a lesson call unsaved only what is on no disk."""

import pytest

from tests.engine.lessons.homework_lesson import written
from tests.gui.failing_disk import spoil
from tests.gui.learn.test_kept_work import at_the_gap, give_name
from tests.gui.learn.test_lecturing import new_lesson, write


@pytest.fixture
def editing(launch, tmp_path, monkeypatch):
    user, _ = new_lesson(launch)
    spoil(monkeypatch, tmp_path / "home")
    write(user, "An hour's work")
    return user


def test_the_editor_names_its_own_file_and_only_until_there_is_room(editing, monkeypatch):
    assert "my-lecture.toml cannot be saved: No space left" in editing.notice
    monkeypatch.undo()
    write(editing, "Two hours' work")
    assert editing.notice == ""


@pytest.mark.parametrize("written_on", [False, True])
def test_a_lesson_that_was_copied_elsewhere_is_safe(editing, tmp_path, written_on):
    editing.click("Save a copy…")
    editing.pick_file(tmp_path / "copy.toml")
    if written_on:
        write(editing, "Two hours' work")
    assert editing.window.close() is not written_on


@pytest.mark.parametrize("answered_on", [False, True])
def test_so_are_answers_that_were_saved_to_hand_in(launch, tmp_path, monkeypatch, answered_on):
    spoil(monkeypatch, tmp_path / "home")
    user, learner = at_the_gap(launch, written(tmp_path / "homework.toml").path, "0.1")
    user.click("Save my answers…")
    give_name(user, "Student 1")
    user.pick_file(tmp_path / "answers.json")
    if answered_on:
        learner.answer("0.2")
    assert user.window.close() is not answered_on
