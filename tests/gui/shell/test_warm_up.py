from bandit_engine.lessons import built_in_lessons, reading
from bandit_gui.shell import warm_up


def test_once_warm_the_course_opens_with_no_file_to_read(launch, monkeypatch):
    monkeypatch.setattr(warm_up.gc, "freeze", lambda: None)  # This window is to be collected.
    reading.read_course.cache_clear()
    user = launch()
    warming = warm_up.WarmUp(user.window)
    user.wait_until(lambda: not warming.busy)
    monkeypatch.delattr(reading, "read_lesson")
    user.press("Ctrl+2")
    assert [card.lesson.key for card in user.window.learn.library.cards] == list(built_in_lessons())
