"""A short step fills a projector's column, and a filled gradebook fits half a laptop."""

from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.widgets.look import look
from tests.gui.learn.test_handing_in import answers
from tests.gui.shell.test_fitting import misfits, settle


def test_a_short_step_fills_over_half_its_column_on_a_projector(launch):
    user = launch()
    user.press("F11", "Ctrl+2")
    user.window.resize(1024, 768)
    user.wait_until(lambda: look().zoom > 1)
    learn = user.window.learn
    lessons = {card.lesson.title: card.lesson for card in learn.library.cards}
    learn.open_lesson(lessons["UCB, by hand"], 5)
    settle(user)
    view = learn.findChild(LessonView)
    room = view.reader.viewport()
    assert 0.5 < view.page.heightForWidth(room.width()) / room.height() <= 1


def test_a_gradebook_with_a_long_note_fits_half_a_laptop(launch, tmp_path):
    (folder := tmp_path / "week 2").mkdir()
    (folder / "Ann.json").write_bytes(answers("Ann"))
    (folder / "Zoe.json").write_bytes(answers("Zoe")[:-20])
    user = launch(size=(683, 700))
    user.command("Open a folder of results…")
    user.pick_file(folder)
    user.wait_until(user.window.classroom.homework.isVisible)
    settle(user)
    assert list(misfits(user)) == []
