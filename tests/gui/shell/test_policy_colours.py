"""A policy looks the same wherever it stands."""

import itertools

import numpy as np
import pytest

from bandit_engine.charts.scales import abbreviated
from bandit_engine.lab.experiments import Experiment
from bandit_engine.policies import POLICIES, UCB, Greedy, Softmax
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.policies.styles import marker_shape, style_indices_of
from bandit_engine.world.machines import Machines
from bandit_gui.widgets.look import themes
from tests.gui import parts
from tests.gui.shell.test_looks import EYES, contrast, lab

EVERY_KIND = [kind() for kind in POLICIES.values()]


def test_a_policy_has_one_colour_in_play_and_in_the_lab(launch):
    user = launch("--mode watch --rounds 60 --policy softmax --policy greedy")
    user.press("End")
    playing = parts.chart(user, 2)
    parts.open_in_lab(user, Experiment(Machines([0.2, 0.8]), (Greedy(), UCB(), Softmax()), 30, 8))
    studied = parts.lab_chart(user)
    for name in ("Softmax", "Greedy"):
        assert playing.word(name).ink == studied.word(name).ink != studied.word("UCB").ink


def test_neither_order_nor_company_changes_a_style():
    assert style_indices_of(EVERY_KIND[::-1])[::-1] == [
        style_indices_of([None, each])[1] for each in EVERY_KIND
    ]
    own = OwnPolicy("mine.py")
    assert style_indices_of([own, UCB()]) == style_indices_of([UCB(), own])[::-1]


@pytest.mark.parametrize("name", themes())
def test_two_of_a_kind_and_own_policies_get_other_colours_and_borrow_no_look(name):
    style_indices = style_indices_of(
        [None, UCB(1), UCB(2), UCB(3), OwnPolicy("a.py"), OwnPolicy("b.py"), Greedy()]
    )
    assert len({themes()[name].player(style_index) for style_index in style_indices}) == 7
    assert set(style_indices) & set(style_indices_of(EVERY_KIND)) == set(
        style_indices_of([UCB(), Greedy()])
    )


@pytest.mark.parametrize("name", themes())
def test_any_two_policies_differ_in_colour_and_for_the_colour_blind_at_least_in_marker(name):
    theme = themes()[name]
    for one, other in itertools.combinations(style_indices_of([None, *EVERY_KIND]), 2):
        same_marker = marker_shape(one) == marker_shape(other)
        for eyes in EYES.values() if same_marker else [EYES["usual"]]:
            apart = lab(theme.player(one), eyes) - lab(theme.player(other), eyes)
            assert np.linalg.norm(apart) > 12, (one, other)
    assert min(contrast(colour, theme.card) for colour in theme.more_players) >= 4.5


@pytest.mark.parametrize("name", themes())
def test_the_two_policies_of_the_ab_lesson_are_far_apart_for_all_eyes(name):
    styles = style_indices_of([POLICIES["even_split"](), POLICIES["thompson"]()])
    one, other = map(themes()[name].player, styles)
    for eyes in EYES.values():
        assert np.linalg.norm(lab(one, eyes) - lab(other, eyes)) > 30


@pytest.mark.parametrize("name", themes())
@pytest.mark.parametrize(
    "company",
    [
        "successive_rejects sequential_halving even_split thompson",
        "successive_rejects sequential_halving elimination ucb",
        "linucb linear_thompson linear_greedy thompson_by_kind thompson ucb",
        "exp3 exp3_ix ucb thompson",
    ],
)
def test_policies_that_a_world_shows_together_differ_widely_in_colour_and_in_marker(name, company):
    styles = style_indices_of(POLICIES[each]() for each in company.split())
    assert len({str(marker_shape(style)) for style in styles}) == len(styles)
    for one, other in itertools.combinations(map(themes()[name].player, styles), 2):
        assert np.linalg.norm(lab(one, EYES["usual"]) - lab(other, EYES["usual"])) > 30


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ((0, 5e5, 2.5e6), ["0", "0.5M", "2.5M"]),
        ((-2e4, 4e4), ["−20k", "40k"]),
        ((2e-5, 1.5e-4), ["2e−5", "1.5e−4"]),
    ],
)
def test_a_narrow_axis_abbreviates(values, texts):
    assert [text for _, text in abbreviated([(value, "") for value in values])] == texts
