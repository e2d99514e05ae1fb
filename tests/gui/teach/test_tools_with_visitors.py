"""The teaching tools in a world with visitors: each works truly, or says why not."""

import numpy as np
import pytest
from scipy import stats

from bandit_engine import what_if
from bandit_engine.play.game import Game
from bandit_engine.policies import as_policies
from bandit_engine.setups import Mode, Setup
from bandit_engine.teach.prediction import PredictionQuestion
from bandit_engine.teach.review import review
from tests.gui import parts
from tests.gui.game.sloping import THETAS, centre_and_spread, sloping_world, visitor, watch


def played(policy, rounds, world=None):
    game = Game(Setup(Mode.WATCH, world or sloping_world(), as_policies([policy]), 200, 3))
    game.seek(rounds)
    return game


def chances_of(curves):
    draws = [curve.rvs(40_000, random_state=seed) for seed, curve in enumerate(curves)]
    return np.bincount(np.argmax(draws, axis=0), minlength=3) / 40_000


def test_the_update_is_shown_for_the_visitor_who_was_served(launch):
    user = launch()
    watch(user, "linucb", 6)
    game, controller = user.game, user.play.controller
    z = visitor(game, 6)
    user.press("T", "I")
    assert f"The visitor is “At {z}”." in controller.tool.sentence
    for _ in range(3):
        user.press("Right")
        controller.settle()
    snapshot, machine = controller.snapshot, game.players[0].choices[6]
    assert snapshot.round == 7 and visitor(game, 7) != z
    centre, spread = centre_and_spread(game, machine, 7, z)
    assert f"estimate for this visitor is {centre:.3f}" in controller.tool.sentence
    assert snapshot.followed.belief.scores[machine] == pytest.approx(centre + spread)
    assert user.play.machines_panel.rows.lines.today == z
    assert snapshot.truth.means == pytest.approx(THETAS @ [1, z])
    watch(user, "ucb", 6)
    if not user.play.inside.tool:
        user.press("I")
    assert "which this rule ignores" in controller.tool.sentence


def test_predict_keeps_the_lines_and_hides_the_bands_that_would_give_the_answer(launch):
    user = launch()
    watch(user, "linucb", 9)
    user.click("Ellipse")
    user.press("P")
    panel, game = user.play.machines_panel, user.game
    assert not panel.rows.lines.band.halves.any() and not panel.rows.lines.ghost.halves.any()
    assert "reaching" not in panel.plane.accessibleDescription()
    for machine, note in enumerate(parts.followed(user).notes):
        terms = [float(term.replace("−", "-")) for term in note.split(" + ")]
        assert terms == pytest.approx(
            centre_and_spread(game, machine, 9, visitor(game, 9)), abs=0.005
        )
    user.press("Right")
    assert panel.rows.lines.band.halves.all()


@pytest.mark.parametrize("policy", ["linear_thompson", "thompson_by_kind"])
def test_chances_and_redraws_are_for_todays_visitor(policy):
    game = played(policy, 60)
    log, kinds = game.players[0], game.env.visitors
    index = next(n for n in range(40, 60) if kinds[n] == 4)
    curves = []
    for machine in range(3):
        centre, spread = centre_and_spread(game, machine, index, 1)
        paid = log.rewards[:index][(log.choices[:index] == machine) & (kinds[:index] == 4)]
        beta = stats.beta(1 + paid.sum(), 1 + len(paid) - paid.sum())
        curves.append(stats.norm(centre, spread / 2) if policy == "linear_thompson" else beta)
    question = PredictionQuestion(log, log.move(log.evidence_after(index), index))
    question.redraw(10_000)
    assert question.chances == pytest.approx(chances_of(curves), abs=0.01)
    assert question.redraw_wins / 10_000 == pytest.approx(question.chances, abs=0.02)


@pytest.mark.parametrize(
    ("first", "edit", "value"),
    [
        ("linucb", what_if.force_pull, lambda log: (log.choices[9] + 1) % 3),
        ("linucb", what_if.change_payout, lambda log: 1 - log.rewards[9]),
        ("linucb:alpha=3", what_if.change_parameters, lambda log: "linucb"),
        ("thompson", what_if.take_over, lambda log: "linucb"),
    ],
)
def test_after_an_edit_linucb_plays_by_the_edited_past(first, edit, value):
    game = played(first, 40)
    visitors = game.env.visitors.copy()
    edit(game, 0, 10, value(game.players[0]))
    game.seek(40)
    player = len(game.players) - 1
    assert (game.env.visitors == visitors).all()
    for index in range(10, 40):
        z = visitor(game, index)
        scores = [sum(centre_and_spread(game, m, index, z, player)) for m in range(3)]
        assert scores[game.players[player].choices[index]] == pytest.approx(max(scores))


def test_the_tools_that_cannot_work_say_why(launch):
    user = launch()
    watch(user, "linucb", 9)
    user.press("B")
    assert "the means depend on the visitor" in user.notice
    user.press("Shift+Up")
    assert "each kind of visitor has means of its own" in user.notice
    user.press("W")
    assert f"The visitor was “At {visitor(user.game, 8)}”." in user.dialog.happened.text()
    user.press("Esc", "E")
    assert "it needs the features of each pull's visitor" in user.dialog.view.toPlainText()
    user.press("Esc")


def test_thompson_by_kind_is_worked_from_this_kinds_record(launch):
    user = launch()
    watch(user, "thompson_by_kind", 40)
    log, kinds = user.game.players[0], user.game.env.visitors
    own = np.flatnonzero(kinds[:40] == kinds[40])
    user.press("E")
    table = user.dialog.table.lines.value()
    assert list(table.pulls) == np.bincount(log.choices[own], minlength=3).tolist()
    assert list(table.wins) == np.bincount(log.choices[own], log.rewards[own], 3).tolist()
    assert user.dialog.make_sheet.isEnabled()
    user.press("Esc")


@pytest.mark.parametrize("batch", [1, 5])
def test_a_review_sets_the_pulls_beside_policies_that_see_the_visitor(batch):
    game = played("even_split", 25, sloping_world(batch=batch))
    log = game.players[0]
    done = review(game.env, log.choices[:25], log.rewards[:25])
    for index in (7, 13, 24):
        z, known = visitor(game, index), index - index % batch
        terms = np.array([centre_and_spread(game, machine, known, z) for machine in range(3)])
        assert done.visitors[index] == f"At {z}"
        assert terms.sum(axis=1).argmax() in done.ucb_choices[index]
        chances = chances_of([stats.norm(centre, spread / 2) for centre, spread in terms])
        assert done.thompson_chances[index] == pytest.approx(chances, abs=0.01)
