"""Words get the room that they need, and use the room that they have."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QWidget

from bandit_engine.lessons.lesson import Part
from bandit_gui.learn.lesson_view import LessonView
from bandit_gui.teach.predict import PredictPanel
from bandit_gui.widgets.look import look, theme
from bandit_gui.widgets.reflow import ScrollingDown
from tests.gui.learner import Learner
from tests.gui.sight import see, stretches
from tests.gui.user import lay_out


def project(user):
    user.press("F11")
    user.window.resize(1024, 768)
    user.wait_until(lambda: look().zoom > 1)
    lay_out()


def test_half_a_laptop_shows_a_step_of_the_proof_whole(launch):
    user = launch("--lesson proof", size=(683, 700))
    view = user.window.findChild(LessonView)
    for index in (0, 4, 6):
        view.show_step(index)
        Learner(user).settle()
        lay_out()
        assert view.page.visibleRegion().boundingRect() == view.page.rect(), index


def test_a_projected_question_fills_its_panel(launch):
    user = launch("--lesson ucb")
    project(user)
    view = user.window.findChild(LessonView)
    view.show_step([Part.PREDICT in step.show for step in view.lesson.steps].index(True))
    panel = view.findChild(PredictPanel)
    lay_out()
    panel.grab()
    blank = see(panel).has(theme().card)[:, 12:-12].all(axis=1)
    assert max(end - start for start, end in stretches(blank)) < panel.height() / 5


def test_watchs_toolbar_is_one_line_on_a_projector(launch):
    user = launch("--mode watch")
    project(user)
    assert user.play.new_game.y() < user.play.modes.geometry().bottom()


def test_the_focus_ring_keeps_clear_of_a_machines_tally(launch):
    user = launch("--means 0 0")
    user.press("1")
    machine = user.machines[0]
    machine.setFocus()
    user.press("Tab", "Shift+Tab")
    inked = ~see(machine).has(theme().card)[-24:, 14:-14].all(axis=1)
    *_, (_, tally_ends), (ring_starts, ring_ends) = stretches(inked)
    assert ring_ends == 24 and ring_starts - tally_ends >= 4


class LateRows(QWidget):
    """Like a row that wraps, it tells the height for its last width and not for its next."""

    resizes = 0

    def minimumSizeHint(self):
        return QSize(100, 500 if self.height() < 500 and self.resizes < 40 else 100)

    def event(self, event):
        self.resizes += event.type() == QEvent.Type.Resize
        return super().event(event)


def test_panels_that_only_just_fit_do_not_flip_their_scroll_bar(launch):
    window, rows = launch().window, LateRows()
    side = ScrollingDown(rows)
    side.setParent(window)
    side.resize(300, 300)
    side.show()
    side.resize(320, 300)
    lay_out()
    assert 0 < rows.resizes < 10
