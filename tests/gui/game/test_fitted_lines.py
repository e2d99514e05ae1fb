"""The fitted lines, their bands and the plane of θ, read from the pixels."""

import numpy as np
import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.lessons import read_lesson
from bandit_engine.setups import Mode
from bandit_engine.world.payouts.bernoulli import Failures
from bandit_gui.play.gif_page import GifPage, gif_switches
from tests.gui import parts
from tests.gui.game.sloping import (
    THETAS,
    VALUES,
    centre_and_spread,
    regression,
    sloping_world,
    visitor,
    watch,
)
from tests.gui.sight import Axis, extent

ROUNDS = 13


def plots(user):
    """The picture, its y axis, and each machine's axis of the feature, by the ends' figures."""
    [(picture, middles)] = parts.belief_rows(user)
    zeros = [word for word in picture.words if word.text == "0" and word.x > 36]
    ones = [word for word in picture.words if word.text == "1" and word.y == zeros[0].y]
    axes = [Axis([(0, a.x), (1, b.x)], 1, log=False) for a, b in zip(zeros, ones, strict=True)]
    assert len(axes) == len(middles)
    return picture, picture.y_axis(), axes


def player_ink(user):
    return parts.colours().player(user.play.controller.snapshot.style_index)


@pytest.mark.parametrize("features", [lambda z: [1, z], lambda z: [z, 1]])
def test_each_line_lies_in_its_band_and_the_visitor_cuts_out_the_bar(launch, features):
    user = launch(size=(1280, 900))
    watch(user, "linucb:alpha=0.6", ROUNDS, sloping_world(features))
    (picture, y, axes), game, ink = plots(user), user.game, player_ink(user)
    tint, today = picture.strength(ink, stray=25), visitor(game, ROUNDS)
    for machine, x in enumerate(axes):
        between = np.array([0.125, 0.375, 0.625, 0.875])
        centres, spreads = np.array(
            [centre_and_spread(game, machine, ROUNDS, z) for z in between]
        ).T
        picture.assert_line(ink, x(between), y(centres), within=1.5)
        for z, centre, half in zip(between, centres, 0.6 * spreads, strict=True):
            # Some columns run between the ghost's dashes.
            top, bottom = extent((tint[:, round(x(z)) - 2 : round(x(z)) + 3] > 0.22).any(axis=1), 2)
            lowest = max(centre - half, -0.5)  # Where the axis ends.
            assert (top, bottom) == pytest.approx((y(centre + half), y(lowest)), abs=3)
        centre, spread = centre_and_spread(game, machine, ROUNDS, today)
        top, bottom = extent(tint[:, round(x(today)) + 4] > 0.6, 5)
        ends = y(centre + 0.6 * spread), y(max(centre - 0.6 * spread, -0.5))
        assert (top, bottom) == pytest.approx(ends, abs=3)
        upright = picture.pixels[top - 8 : top - 3, round(x(today)) - 1 : round(x(today)) + 2]
        assert upright.min(axis=2).max(axis=1).min() > 130


@pytest.mark.parametrize("batch", [1, 4])
def test_the_ghost_is_the_band_before_the_last_report(launch, batch):
    user = launch(size=(1280, 900))
    watch(user, "linucb:alpha=0.6", 6, sloping_world(batch=batch))
    (picture, y, axes), game = plots(user), user.game
    reported = 6 - 6 % batch
    updated = set(game.players[0].choices[reported - batch : reported])
    grey = picture.strength(parts.colours().muted, stray=22) > 0.55
    for machine, x in enumerate(axes):
        found = []
        for z in (0.125, 0.375, 0.625, 0.875):
            centre, spread = centre_and_spread(game, machine, reported - batch, z)
            row, column = round(y(centre + 0.6 * spread)), round(x(z))
            found.append(grey[row - 2 : row + 3, column - 4 : column + 5].any())
        assert found == [machine in updated] * 4


def test_pulls_are_dots_and_the_truth_waits_to_be_revealed(launch):
    user = launch(size=(1280, 900))
    watch(user, "linucb", ROUNDS, shuffle=True)
    (picture, y, axes), game = plots(user), user.game
    log, today = game.players[0], visitor(game, ROUNDS)
    pulls = {(log.choices[n], visitor(game, n), log.rewards[n]) for n in range(ROUNDS)}
    dots = picture.has(parts.colours().muted)
    for machine, x in enumerate(axes):
        for z in VALUES[today != VALUES]:
            for payout in (0, 1):
                row, column = round(y(payout)), round(x(z))
                is_drawn = dots[row - 2 : row + 2, column - 2 : column + 2].sum() >= 8
                assert is_drawn == ((machine, z, payout) in pulls)
    assert not picture.has(parts.colours().gold).any()
    user.press("T")
    picture, y, axes = plots(user)
    assert game.env.order.tolist() != [0, 1, 2]
    for x, theta in zip(axes, THETAS[game.env.order], strict=True):
        for z in VALUES:
            marks = picture.has(parts.colours().gold)[:-24, round(x(z)) - 8]
            assert np.mean(extent(marks)) == pytest.approx(y(theta @ [1, z]), abs=2)


def test_the_ellipse_is_the_set_whose_most_hopeful_point_gives_the_score(launch):
    user = launch(size=(1280, 900))
    watch(user, "linucb:alpha=0.6", 40)
    assert not parts.widgets(user, "EllipseChart")
    user.click("Ellipse")
    user.press("T")
    picture, game = parts.picture_of(user, "EllipseChart"), user.game
    x, y, chosen = picture.x_axis(), picture.y_axis(), parts.followed(user).next_choice
    theta, a = regression(game, chosen, 40)
    ways = np.array([np.cos(angles := np.linspace(0, 6.28, 40)), np.sin(angles)])
    rim = theta[:, None] + 0.6 * ways / np.sqrt((ways * (a @ ways)).sum(axis=0))
    features = np.array([1, visitor(game, 40)])
    lean = np.linalg.solve(a, features)
    hopeful = theta + 0.6 * lean / np.sqrt(features @ lean)
    assert features @ hopeful == pytest.approx(parts.followed(user).belief.scores[chosen])
    clear = np.hypot(x(rim[0]) - x(hopeful[0]), y(rim[1]) - y(hopeful[1])) > 12
    picture.assert_line(player_ink(user), x(rim[0, clear]), y(rim[1, clear]))
    row, column = round(y(hopeful[1])), round(x(hopeful[0]))
    assert picture.has(parts.colours().text)[row - 2 : row + 2, column - 2 : column + 2].all()
    for machine, true in enumerate(THETAS):
        assert picture.has(parts.colours().gold)[round(y(true[1])), round(x(true[0]))]
        estimate, _ = regression(game, machine, 40)
        numbers = [word for word in picture.words if word.text == str(machine + 1)]
        assert min(np.hypot(w.x - x(estimate[0]), w.y - y(estimate[1])) for w in numbers) < 2.5
    told = user.play.machines_panel.plane.accessibleDescription()
    assert "true θ (0.900, −0.800)" in told and "may be outside" in told
    assert "confidence" not in told and "%" not in told


def test_means_that_bend_have_no_true_theta(launch):
    user = launch()
    watch(user, "linear_thompson", 20, sloping_world(bend=0.2))
    user.click("Ellipse")
    user.press("T")
    assert not parts.picture_of(user, "EllipseChart").has(parts.colours().gold).any()
    assert "fit no θ" in user.play.machines_panel.plane.accessibleDescription()


def test_lines_and_ellipse_are_offered_only_where_they_are_true(launch):
    user = launch()
    panel = user.play.machines_panel
    for policy, world, mode, has_lines, has_ellipse in [
        ("linear_greedy", sloping_world(), Mode.WATCH, True, True),
        ("linucb", sloping_world(lambda z: [z]), Mode.WATCH, True, False),
        ("linucb", sloping_world(lambda z: [z, z * z]), Mode.WATCH, False, True),
        ("linucb", sloping_world(lambda z: [1, z, z * z]), Mode.WATCH, False, False),
        ("linucb", sloping_world(lambda z: []), Mode.WATCH, False, False),
        ("ucb", sloping_world(), Mode.WATCH, False, False),
        ("linucb", sloping_world(), Mode.DUEL, False, False),
    ]:
        watch(user, policy, 5 if mode is Mode.WATCH else 0, world, mode)
        panel.ellipse.setChecked(True)
        panel.grab()
        assert ("fitted line" in user.machines[0].accessibleDescription()) == has_lines
        assert panel.ellipse.isVisible() == panel.plane.isVisible() == has_ellipse


def test_where_lower_is_better_the_line_is_of_the_costs(launch):
    user = launch(size=(1280, 900))
    watch(user, "linucb:alpha=0.6", 30, sloping_world(payout=Failures()))
    (picture, y, axes), game = plots(user), user.game
    log, between = game.players[0], np.array([0.125, 0.375, 0.625, 0.875])
    for machine, x in enumerate(axes):
        own = np.flatnonzero(log.choices[:30] == machine)
        seen = np.column_stack([np.ones(len(own)), VALUES[game.env.visitors[own]]])
        theta = np.linalg.solve(np.eye(2) + seen.T @ seen, seen.T @ (1 - log.rewards[own]))
        picture.assert_line(player_ink(user), x(between), y(1 - theta[0] - theta[1] * between))


def test_the_machines_numbers_hold_the_fit(launch):
    user = launch()
    watch(user, "linucb", ROUNDS)
    numbers = parts.numbers(user, "the machines")
    for machine in range(3):
        theta, a = regression(user.game, machine, ROUNDS)
        shown = [numbers[name][machine] for name in ("θ 1", "θ 2", "A⁻¹ 1,1", "A⁻¹ 1,2", "A⁻¹ 2,2")]
        assert shown == pytest.approx([*theta, *np.linalg.inv(a)[np.triu_indices(2)]])


def test_a_gif_keeps_the_ellipse(launch):
    user = launch()
    watch(user, "linucb", 5)
    user.click("Ellipse")
    switches = gif_switches(user.play.machines_panel, user.play.regret)
    on = [name for name, switch in switches.items() if switch.isChecked()]
    page = GifPage(user.play.controller, user.play.controller.snapshot, on)
    [plane] = page.findChildren(type(user.play.machines_panel.plane))
    assert plane.isVisible()
    page.deleteLater()


LESSON = """
format = "bandit-arcade-lesson"
version = 3
title = "Lines"
[[scenes]]
name = "ages"
kind = "game"
policies = ["{policy}"]
rounds = 50
visitors = [
  {{ name = "Young", share = 1, means = [0.2, 0.8], features = [1, 0] }},
  {{ name = "Adult", share = 1, means = [0.5, 0.5], features = [1, 0.5] }},
  {{ name = "Old", share = 1, means = [0.8, 0.2], features = [1, 1] }},
]
[[steps]]
title = "Ellipse"
scene = "ages"
round = 9
show = ["ellipse"]
text = "{{estimate.1}} and {{radius.1}} make {{upper.1}}."
[[steps]]
title = "No bands"
scene = "ages"
round = 9
hide = ["bands"]
[[steps]]
title = "No lines"
scene = "ages"
round = 9
hide = ["lines"]
"""


def test_a_lesson_shows_the_ellipse_and_hides_bands_or_lines(launch, tmp_path):
    (path := tmp_path / "lines.toml").write_text(LESSON.format(policy="linucb"), "utf-8")
    user, lesson = launch(), read_lesson(path)
    user.press("Ctrl+2")
    for index, expected in enumerate([(1, True, True), (0, True, False), (0, False, True)]):
        user.window.learn.open_lesson(lesson, index)
        [panel] = parts.widgets(user, "MachinesPanel")
        told = panel.rows.machines[0].accessibleDescription()
        planes = len(parts.widgets(user, "EllipseChart"))
        assert (planes, "fitted line" in told, "interval" in told) == expected
        assert not panel.ellipse.isVisible()


def test_a_lesson_cannot_show_an_ellipse_that_no_policy_has(tmp_path):
    (path := tmp_path / "lines.toml").write_text(LESSON.format(policy="ucb"), "utf-8")
    with pytest.raises(InputError, match="ellipse needs linucb"):
        read_lesson(path)
