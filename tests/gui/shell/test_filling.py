"""No panel is half empty, and a full gradebook fits half a laptop."""

import pytest
from PySide6.QtWidgets import QComboBox

from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.learn.library import LessonCard
from bandit_gui.widgets.look import look
from tests.engine.classroom.test_homework import answers
from tests.engine.classroom.test_student_numbers import result
from tests.gui.shell.test_fitting import emptiness, misfits, projector, settle

LONG_NAME = "María de los Ángeles Fernández-Wolfeschlegelstein de la Cruz"


def test_every_step_of_a_lesson_fits_a_projector_in_one_size_of_type(launch):
    user = projector(launch)
    user.press("Ctrl+2")
    learn = user.window.learn
    [lesson] = [card.lesson for card in learn.library.cards if card.lesson.key == "ucb"]
    sizes = set()
    for index in range(1, len(lesson.steps)):
        learn.open_lesson(lesson, index)
        view = learn.findChild(LessonView)
        user.wait_until(lambda view=view: not view.formula_queue.busy)
        settle(user)
        sizes.add(view.formula_queue.size)
        assert not view.reader.verticalScrollBar().maximum(), index
    [size] = sizes
    assert size * look().zoom >= 18


@pytest.mark.parametrize("size", [(1920, 1080), pytest.param((3840, 2160), marks=pytest.mark.tour)])
def test_the_course_and_the_labs_form_are_filled_in_a_large_window(launch, size):
    user = launch(size=size)
    user.press("Ctrl+2")
    assert max(map(emptiness, user.window.findChildren(LessonCard))) < 0.3
    user.press("Ctrl+3")
    assert emptiness(user.window.lab.settings) < 0.1


def test_a_captured_game_with_no_words_has_the_whole_width(launch):
    user = launch("--mode watch", size=(1350, 750))
    user.press("Right", "Ctrl+D", "Return", "Ctrl+2")
    user.click("Lectures")
    user.click("Open: My lecture")
    view = user.find("Finish").parentWidget().parentWidget().parentWidget()
    assert view.stage.width() > 1300 and view.stage.height() > 560
    assert not view.reader.verticalScrollBar().maximum()


def open_folder(launch, tmp_path, files, page):
    (folder := tmp_path / "week 2").mkdir()
    for number, content in enumerate(files):
        (folder / f"{number}.json").write_bytes(content)
    user = launch(size=(683, 700))
    user.command("Open a folder of results…")
    user.pick_file(folder)
    page = getattr(user.window.classroom, page)
    user.wait_until(page.isVisible)
    return user, page.table


def on_view(table):
    return [cell for column, cell in enumerate(table.rows[1]) if not table.isColumnHidden(column)]


def test_a_gradebook_of_eight_lessons_shows_one_at_a_time_where_all_do_not_fit(launch, tmp_path):
    files = [
        answers(
            LONG_NAME, "20260001", lesson=f"Lesson {n}", tasks=dict.fromkeys("abcdefg"[:n], True)
        )
        for n in range(8)
    ]
    user, table = open_folder(launch, tmp_path, [*files, answers("Zoe")[:-20]], "homework")
    user.find("Assignment", QComboBox).setFocus()
    for tasks_done in range(1, 8):
        user.press("Down")
        assert list(misfits(user)) == []
        name, *_, tasks, _ = on_view(table)
        assert (name, tasks) == (LONG_NAME, tasks_done)
    user.window.resize(3840, 700)
    settle(user)
    assert on_view(table) == list(table.rows[1]) and list(misfits(user)) == []


def test_a_ranking_with_long_names_and_notes_fits_every_width(launch, tmp_path):
    files = [result(LONG_NAME, "2026-0001-0002-0003", order) for order in (1, 2)]
    user, table = open_folder(launch, tmp_path, files, "results")
    for width in (683, 800, 900, 1100, 683):
        user.window.resize(width, 700)
        settle(user)
        assert list(misfits(user)) == [], width
        assert table.columnWidth(1) >= 80
