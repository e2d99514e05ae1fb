"""What the pointer can ask about, Tab can too."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QToolTip

from bandit_gui.shell.help_in_place import HelpInPlace, terms_on, terms_told_by
from bandit_gui.widgets.look import theme
from bandit_gui.widgets.tab_order import tab_stops
from tests.gui import tour
from tests.gui.learner import Learner
from tests.gui.sight import see


def tab_to(user, widget):
    for _ in range(60):
        user.press("Tab")
        if widget.hasFocus():
            return
    pytest.fail("Tab never stops there.")


@pytest.mark.parametrize("walk", tour.cases([tour.arcade, tour.play, tour.lab], typical=tour.lab))
def test_every_term_on_a_screen_is_told_at_some_tab_stop(launch, walk):
    user = launch("--rounds 30")
    for place in walk(user):
        stops = [stop for stop in tab_stops(user.front) if stop.isEnabled()]
        told = {term for stop in stops for term in terms_told_by(stop)}
        assert set(terms_on(user.front)) <= told, place


def test_a_lessons_text_is_a_tab_stop_that_tells_its_terms(launch):
    user = launch("--lesson proof")
    page = Learner(user).page
    assert not see(page).has(theme().text)[:, :3].any()
    tab_to(user, page)
    assert see(page).has(theme().text)[:, :3].any()
    assert "\nregret: " in page.accessibleDescription()
    user.window.findChild(HelpInPlace).findChild(QTimer).timeout.emit()
    assert "<b>regret</b>" in QToolTip.text()


def test_the_reason_for_a_pull_tells_its_symbols(launch):
    user = launch("--mode watch --policy ucb")
    tab_to(user, user.play.why.text)
    assert "\nT_i: How many times" in user.play.why.text.accessibleDescription()


def test_the_first_screen_has_nothing_to_tell(launch):
    user = launch(None)
    stops = list(tab_stops(user.window))
    assert stops and [term for stop in stops for term in terms_told_by(stop)] == []


def test_a_question_is_still_agreed_to_after_tab(launch):
    user = launch("--mode duel")
    user.press("1")
    user.click("Resign")
    user.press("Tab", "Tab", "Tab")
    user.click("Resign")
    assert user.game.resigned
