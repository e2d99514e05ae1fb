"""Colours, formulas and layout."""

import itertools

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QLabel
from shiboken6 import Shiboken

from bandit_engine.charts.scales import Scale
from bandit_gui.widgets.look import look, themes
from bandit_gui.widgets.typesetting import template, typeset
from tests.tours import toured

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
SIX = "--policy ucb --policy thompson --policy greedy " + "--policy epsilon_greedy:initial=2 " * 3


def linear(colour):
    rgb = np.array(QColor(colour).getRgbF()[:3])
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def lab(colour, eyes):
    xyz = TO_XYZ @ np.clip(eyes @ linear(colour), 0, 1) / [0.9505, 1, 1.089]
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def contrast(one, other):
    darker, lighter = sorted(TO_XYZ[1] @ linear(colour) + 0.05 for colour in (one, other))
    return lighter / darker


@pytest.mark.parametrize("eyes", EYES)
@pytest.mark.parametrize("name", themes())
def test_colour_blind_people_can_tell_the_players_apart(name, eyes):
    for one, other in itertools.combinations(themes()[name].players, 2):
        assert np.linalg.norm(lab(one, EYES[eyes]) - lab(other, EYES[eyes])) > 12, (one, other)


@pytest.mark.parametrize("name", themes())
def test_text_has_a_contrast_of_4_5(name):
    t = themes()[name]
    pairs = [
        *itertools.product(
            (t.text, t.muted, t.gold, t.danger, t.success), (t.window, t.card, t.well, t.raised)
        ),
        *itertools.product(t.players, [t.card]),
        (t.text, t.hover),
        (t.on_accent, t.accent),
    ]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []


def test_the_menu_changes_the_theme(launch):
    user = launch()
    user.click("Menu")
    user.choose("Light theme")
    assert look().theme_name == "light"
    assert user.window.grab().toImage().pixelColor(3, 400).name().upper() == "#E9ECF3"


def test_a_formula_is_typeset_once_for_all_its_numbers(application):
    first, second = r"\frac{«12»}{2} = «0.954»", r"\frac{«87»}{2} = «1.003»"
    assert typeset(template(first)) is typeset(template(second))
    numerator, result = typeset(template(first)).blanks
    assert numerator.right() < result.left() and numerator.top() < result.top()


def test_scales_place_values():
    assert Scale(1, 100, log=True).place([1, 10, 100]) == pytest.approx([0, 0.5, 1])
    assert Scale(0, 10, squeezed_to=1000).place([5, 100, 1000]) == pytest.approx([0.31, 0.81, 1])
    assert [text for _, text in Scale(-0.25, 1.25).ticks(4)] == ["0.0", "0.5", "1.0"]


@pytest.mark.parametrize(
    ("mode", "count"),
    toured(
        itertools.product(["practice", "watch", "duel"], [2, 10, 50]), ("duel", 2), ("watch", 50)
    ),
)
def test_nothing_is_clipped_at_1280_by_720(launch, mode, count):
    rounds = 12 if mode == "duel" else 100_000
    user = launch(f"--mode {mode} --rounds {rounds} {SIX} --means 0.9" + " 0.1" * (count - 1))
    user.play.regret.bound.setChecked(True)
    for keys in ((), ("1",) * 12 + ("Right",) * 3, ("Left",)):
        user.press(*keys)
        if user.play.result.isVisible():
            user.wait_until(lambda: len(user.play.result.scores) == 6)
            assert count > 2 or user.play.result.headline.text() == "A tie among 6 players"
        page = user.window.centralWidget()
        assert page.widget().size() == page.size()
        for widget in page.findChildren(QAbstractButton) + page.findChildren(QLabel):
            if widget.isVisible():
                assert widget.visibleRegion().boundingRect() == widget.rect()
        assert min(machine.width() for machine in user.machines) >= 28


def test_a_machine_can_be_painted_at_any_size(launch):
    machine = launch().machines[0]
    for width, height in itertools.product((1, 2, 3, 70), range(20, 34)):
        machine.resize(width, height)
        assert machine.grab().size() == machine.size()


def test_tab_leaves_no_layout_item_wrapped(launch):
    launch().press("Tab", "Ctrl+3", "Tab")
    wrapped = [type(each).__name__ for each in Shiboken.getAllValidWrappers()]
    assert "QWidgetItem" not in wrapped and "QSpacerItem" not in wrapped
