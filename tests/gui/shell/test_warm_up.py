from bandit_engine.lessons import built_in_lessons, reading
from bandit_gui.arcade.puzzle_page import PuzzlePage
from bandit_gui.arcade.review_page import ReviewPage
from bandit_gui.arcade.thinking_page import ThinkingPage
from bandit_gui.lab import autosave
from bandit_gui.shell import warm_up
from bandit_gui.teach.panel import ToolPanel
from bandit_gui.teach.review import ReviewPanel


def test_once_warm_the_course_opens_with_no_file_to_read(launch, monkeypatch):
    monkeypatch.setattr(warm_up.gc, "freeze", lambda: None)  # This window is to be collected.
    reading.read_course.cache_clear()
    user = launch()
    warming = warm_up.WarmUp(user.window, user.window.settings.home)
    user.wait_until(lambda: not warming.busy)
    monkeypatch.delattr(reading, "read_lesson")
    user.press("Ctrl+2")
    assert [card.lesson.key for card in user.window.learn.library.cards] == list(built_in_lessons())


def test_pages_that_nobody_has_opened_are_not_there_to_be_restyled(launch):
    user = launch(None)
    for kind in (ReviewPanel, ToolPanel, ReviewPage, ThinkingPage, PuzzlePage):
        assert user.window.findChildren(kind) == []
    user.window.arcade.offer_puzzles()
    user.click("Puzzles")
    assert user.window.findChild(PuzzlePage).isVisible()


def test_the_kept_lab_is_parsed_before_it_is_opened(launch):
    user, parse = launch(), autosave._file_without_data
    with user.workers_held():
        user.press("Ctrl+3")
        user.type("Rounds", "77")
        user.window.shut_down()
    home = user.window.settings.home
    (home / "lab/broken.json").write_text("{")
    parse.cache_clear()
    assert len(list(autosave.read_ahead(home))) == 2  # The classic, and its edit.
    assert launch().window.lab.history.now.experiment.rounds == 77
    assert parse.cache_info().misses == 2
