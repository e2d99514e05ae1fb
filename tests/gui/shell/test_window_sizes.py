"""Parts that grow with a large window, or take more of a small one."""

from bandit_engine import new_game
from bandit_engine.play.presets import visitor_stories
from tests.gui.sight import see


def test_the_tabs_and_the_check_grow_in_a_large_window(launch):
    user = launch(size=(1366, 768))
    tab, window = user.find("Learn"), user.window
    usual = tab.font().pixelSize()
    window.resize(1920, 1080)
    user.wait_until(lambda: tab.font().pixelSize() >= 1.3 * usual)
    window.checks.open()
    dialog = window.checks.dialog
    assert dialog.height() > 600 and dialog.width() > 720
    dialog.close()
    window.resize(1920, 700)
    user.wait_until(lambda: tab.font().pixelSize() == usual)


def test_the_labs_visitors_can_be_read_in_a_small_window(launch):
    user = launch(size=(1024, 768))
    with user.workers_held():
        user.press("Ctrl+3")
        machines = user.window.lab.form.machines
        machines.key_set.setCurrentText("Visitors")
        user.wait_until(lambda: machines.fields["visitors"].isVisible())
        edits = [c.edit for kind in machines.fields["visitors"].rows for c in kind.cells.values()]
        spare = [e.width() - e.fontMetrics().horizontalAdvance(e.text()) for e in edits]
        assert len(spare) == 20 and min(spare) >= 10


def test_the_scoreboard_has_whole_names_in_a_small_window(launch):
    user, world = launch(size=(1024, 768)), visitor_stories()[1].machines
    user.play.controller.show_game(
        new_game(world, ["ucb", "thompson_by_kind"], mode="watch", seed=1)
    )
    user.press("Right", "F")
    assert "Thompson by kind" in [word.text for word in see(user.play.scoreboard).words]
