"""Long lessons and large games are read and packed by a thread, behind a progress bar."""

import threading

from bandit_engine.files.pdfs import Pdf
from bandit_engine.lessons import read_lesson
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.own_lessons import OwnLessons
from bandit_gui.learn.editor.add_dialog import AddDialog
from bandit_gui.shell.lectures import add_to_lecture
from bandit_gui.widgets.stepwise import StepwiseDialog
from benchmarks.slides import write_deck


def long_lesson(path, more=""):
    steps = f'[[steps]]\ntitle = "First"\n# {"A long comment. " * 3000}\n{more}'
    path.write_bytes(LessonDraft.new("Term").encode() + steps.encode())
    return path


def after_progress(user, condition):
    assert isinstance(user.dialog, StepwiseDialog) and not condition()
    user.wait_until(condition)
    user.return_to_window()


def test_a_student_opens_a_long_lesson_and_continues_from_its_copy(launch, tmp_path):
    user, path = launch(), long_lesson(tmp_path / "term.toml")
    user.window.open_path(path)
    view = user.window.learn.view
    user.dialog.reject()
    assert view.stage is None
    user.window.open_path(path)
    after_progress(user, view.isVisible)
    user.press("Ctrl+L")
    path.unlink()
    user.find("Open: Term").click()
    after_progress(user, view.isVisible)
    assert view.page.title.text() == "First"


def test_a_long_lesson_with_a_mistake_is_named_and_then_mended(launch, tmp_path):
    user, path = launch(), long_lesson(tmp_path / "term.toml", '[[steps]]\ntitle = "First"\n')
    learn = user.window.learn
    learn.open_file(path)
    after_progress(user, lambda: not isinstance(user.dialog, StepwiseDialog))
    assert user.dialog.text().startswith("term.toml: step 2")
    user.dialog.accept()
    learn.lecturing.present(path)
    after_progress(user, learn.editor.isVisible)
    assert learn.editor.index == 1 and user.notice.startswith("Mend this first. term.toml: step 2")
    user.click("Delete")
    user.find("Present").click()
    assert learn.presentation.active  # What the editor has in hand needs no progress bar.


def test_a_long_game_is_packed_only_once_it_is_added(launch, monkeypatch):
    monkeypatch.setattr("bandit_engine.lessons.capturing._follows_from_setup", lambda game: False)
    user = launch("--mode watch --means 0.3 0.7 --rounds 6000")
    folder = user.window.settings.home / "lessons"
    for count in (1, 2):  # To a new lecture, and then to its file.
        user.press("Right", "Ctrl+D")
        user.dialog.accept()
        after_progress(user, lambda: user.dialog is None)
        assert user.notice.startswith(f"It is now step {count} of “My lecture”")
    steps = read_lesson(folder / "my-lecture.toml").steps
    assert [(step.round, step.scene.setup.rounds) for step in steps] == [(1, 6000), (2, 6000)]


def test_a_lecture_that_is_being_written_cannot_seem_to_be_stopped(launch, monkeypatch):
    monkeypatch.setattr("bandit_engine.lessons.capturing._follows_from_setup", lambda game: False)
    began, may_end, add = threading.Event(), threading.Event(), OwnLessons.add

    def slow_add(*arguments):
        began.set()
        may_end.wait()
        return add(*arguments)

    monkeypatch.setattr(OwnLessons, "add", slow_add)
    user = launch("--mode watch --means 0.3 0.7 --rounds 6000")
    user.press("Ctrl+D")
    user.dialog.accept()
    try:
        user.wait_until(began.is_set)
        user.press("Esc")
        assert user.dialog.windowTitle() == "Saving the lecture"
    finally:
        may_end.set()
    user.wait_until(lambda: user.dialog is None)
    assert user.notice.startswith("It is now step 1 of “My lecture”")


def two_long_lectures(user):
    (folder := user.window.settings.home / "lessons").mkdir(parents=True, exist_ok=True)
    return [long_lesson(folder / name) for name in ("autumn.toml", "spring.toml")]


def test_long_lectures_are_listed_at_once_and_get_their_titles_afterwards(launch):
    user = launch()
    two_long_lectures(user)
    long_lesson(user.window.settings.home / "lessons/broken.toml", "[[")
    user.window.show_screen("learn")
    shelf = user.window.learn.shelf
    assert user.all_words(shelf).count("Reading…") == 3
    user.wait_until(lambda: "Reading…" not in user.all_words(shelf))
    words = user.all_words(shelf)
    assert "1 step · autumn.toml" in words and "1 step · spring.toml" in words
    assert "broken.toml: " in words
    shelf.refresh()
    assert user.all_words(shelf) == words


def test_long_lectures_are_read_once_before_a_screen_is_added_to_one(launch):
    user = launch("--mode watch --means 0.3 0.7")
    two_long_lectures(user)
    add_to_lecture(user.window)
    after_progress(user, lambda: isinstance(user.dialog, AddDialog))
    assert [user.dialog.lectures.itemText(place) for place in (0, 1)] == ["Term (1 step)"] * 2
    user.dialog.reject()
    add_to_lecture(user.window)
    assert isinstance(user.dialog, AddDialog)


def test_long_lectures_are_read_before_the_one_of_a_pdf_is_looked_for(launch, tmp_path):
    user = launch()
    two_long_lectures(user)
    write_deck(path := tmp_path / "week.pdf", photo_side=4, pages=1)
    learn = user.window.learn
    learn.lecturing.pdfs.take(Pdf.read(path), path.name)
    assert user.dialog.windowTitle() == "Reading your lectures"
    after_progress(user, learn.editor.isVisible)


def test_a_long_lesson_is_read_by_a_thread_when_a_student_comes_back_to_it(launch, tmp_path):
    user, path = launch(), long_lesson(tmp_path / "term.toml")
    window, learn = user.window, user.window.learn
    window.open_path(path)
    after_progress(user, learn.view.isVisible)
    place = learn.place
    user.press("Ctrl+L")
    learn.return_to(*place)
    after_progress(user, learn.view.isVisible)
    for title, steps in (("First", 1), ("Second", 2)):  # A title that is taken is a mistake.
        window.show_screen("play")
        long_lesson(path, f'[[steps]]\ntitle = "{title}"\n')
        window.show_screen("learn")
        after_progress(user, lambda: user.dialog is None)
        assert len(learn.view.lesson.steps) == steps


def test_a_lesson_that_has_grown_does_not_replace_one_that_was_opened_since(launch, tmp_path):
    user, path = launch(), long_lesson(tmp_path / "term.toml")
    window, learn = user.window, user.window.learn
    window.open_path(path)
    after_progress(user, learn.view.isVisible)
    window.show_screen("play")
    long_lesson(path, '[[steps]]\ntitle = "Second"\n')
    window.show_screen("learn")
    learn.open_lesson(other := learn.library.cards[0].lesson)
    after_progress(user, lambda: user.dialog is None)
    assert learn.view.lesson is other
