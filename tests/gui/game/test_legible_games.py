"""Type fills its panel on a projector, and figures keep clear of the marks beside them."""

import numpy as np
import pytest
from PySide6.QtGui import QImage

from bandit_gui.game.beliefs import chart as belief_chart
from bandit_gui.game.growing_label import GrowingLabel
from bandit_gui.game.why_panel import WhyPanel
from bandit_gui.plots.scorecard import Scorecard, ScorecardColumn, ScorecardView
from bandit_gui.widgets import formula
from bandit_gui.widgets.look import look
from tests.gui.shell.test_fitting import painted_type, settle


def inked_share(widget):
    """How far down its last ink lies."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    return np.flatnonzero((pixels != pixels[0, -1]).any(axis=1))[-1] / image.height()


@pytest.fixture
def projected(launch):
    user = launch()
    user.window.settings.change(motion=False)
    user.press("F11")
    user.window.resize(1024, 768)
    user.wait_until(lambda: look().zoom > 1)
    return user


def test_a_lone_summary_fills_most_of_its_panel_on_a_projector(projected):
    projected.press("Ctrl+2")
    learn = projected.window.learn
    lessons = {card.lesson.title: card.lesson for card in learn.library.cards}
    learn.open_lesson(lessons["How good is Greedy?"], 3)
    settle(projected)
    (why,) = [panel for panel in learn.findChildren(WhyPanel) if panel.isVisible()]
    assert why.title.text() == "The game is over"
    assert 0.6 < inked_share(why.sentence) < 0.99


def test_grown_type_holds_still_as_its_figures_change(projected):
    words, sizes = GrowingLabel(14, lines=4), []
    words.resize(250, 220)
    for times in (12, 3, 12, 6):
        words.setText(" ".join(["pays 0.55"] * times))
        sizes.append(dict(painted_type(words))[words.text()])
    assert len(set(sizes)) == 1 and sizes[0] > 20


def test_the_figure_keeps_clear_of_an_average_of_one(launch, monkeypatch):
    user, gaps = launch("--mode watch --means 1 1 1 1 1 1 --policy greedy"), []
    user.press(*["Right"] * 8)
    settle(user)

    def measure(painting, machine, box, text):
        if painting.belief.estimates[machine] == 1 and box.contains(
            painting.x(machine), box.center().y()
        ):
            gaps.append(painting.y(1) - 5.5 - box.bottom())

    monkeypatch.setattr(belief_chart._Painting, "write", measure)
    for chart in user.play.findChildren(belief_chart.BeliefChart):
        chart.grab()
    assert min(gaps) >= 1


def test_a_heading_is_no_smaller_than_the_grown_text_under_it(projected):
    projected.click("Watch")
    why = projected.play.why
    for _ in range(4):
        projected.press("Right")
        settle(projected)
        sizes = dict(painted_type(why))
        assert sizes[why.title.text()] >= sizes[why.sentence.text()] > 20


def test_subscripts_on_a_projector_are_18_pixels_high(projected, monkeypatch):
    projected.click("Watch")
    projected.press(*["Right"] * 6)
    sizes = []
    monkeypatch.setattr(formula, "draw_formula", lambda *drawn: sizes.append(drawn[3]))
    for _ in ("UCB", "Thompson"):
        settle(projected)
        settle(projected)
        sizes.clear()
        projected.window.grab()
        assert len(sizes) >= 3 and 0.7 * min(sizes) * look().zoom >= 18  # STIX's scripts are 70%.
        projected.press("F")


def test_a_narrow_scorecard_wraps_its_headings(projected):
    view = ScorecardView("")
    view.show_card(Scorecard((("UCB", 1),), (ScorecardColumn("True winner picked", ""),) * 4))
    view.resize(640, 300)
    assert {"True winner", "picked"} <= dict(painted_type(view)).keys()
