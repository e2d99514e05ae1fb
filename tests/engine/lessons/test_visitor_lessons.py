"""What the two lessons on visitors say, asserted on their own runs."""

import math
from functools import cache

import numpy as np
import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.lessons import find_lesson, read_lesson
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.states import GameState
from bandit_engine.play.game import Game
from bandit_engine.play.presets import visitor_stories
from tests.engine.lessons.test_lesson_claims import clearly_less, played, pulls, results, scene


def lesson_on(tmp_path, keys, text="a"):
    (path := tmp_path / "mine.toml").write_text(
        'format = "bandit-arcade-lesson"\nversion = 3\ntitle = "Mine"\n'
        f'[[scenes]]\nname = "s"\nkind = "game"\nrounds = 20\npolicies = ["ucb"]\n{keys}\n'
        f'[[steps]]\ntitle = "One"\nscene = "s"\ntext = "{text}"\n'
    )
    return read_lesson(path).steps[0].scene


def test_a_story_alone_brings_its_visitors(tmp_path):
    mushrooms = visitor_stories()[1].machines
    assert lesson_on(tmp_path, 'visitor_story = " Mushrooms"').setup.world == mushrooms
    keys = 'visitor_story = "mushrooms"\nnames = ["Eat", "Leave"]\nbatch = 5'
    world = lesson_on(tmp_path, keys).setup.world
    assert (world.visitors, world.names, world.batch) == (mushrooms.visitors, ("Eat", "Leave"), 5)
    with pytest.raises(InputError, match="visitor_story: “trial” is not readers or mushrooms"):
        lesson_on(tmp_path, 'visitor_story = "trial"')


@pytest.mark.parametrize("keys", ['visitor_story = "readers"', "means = [0.4, 0.6]"])
@pytest.mark.parametrize("figure", ["{feature}", "{height.1}", "{slope.1}"])
def test_a_lines_figures_need_one_feature(tmp_path, keys, figure):
    with pytest.raises(InputError, match="do not differ in one feature"):
        lesson_on(tmp_path, keys, figure)


def test_a_blind_player_has_no_line_to_quote(tmp_path):
    keys = "visitors = [{ means = [1, 0], features = [2] }, { means = [0, 1], features = [3] }]"
    found = lesson_on(tmp_path, keys)
    assert Figures(found, GameState(Game(found.setup))).text("slope.1") == "…"


def question(lesson, title):
    return next(s.question for s in read_lesson(find_lesson(lesson)).steps if s.title == title)


def typed_numbers(asked):
    """The answer and the likely mistakes, where they are not figures."""
    numbers = [asked.answer, *(mistake.answer for mistake in asked.mistakes)]
    return [number for number in numbers if not isinstance(number, str)]


def test_visitors_a_blind_editor_gets_half_of_the_clicks():
    world = scene("visitors", "readers").setup.world
    assert world.shares.tolist() == [0.25] * 4
    assert np.sort(world.means_by_kind).tolist() == [[0] * 6 + [1]] * 4
    clicks = world.means_by_kind.mean(axis=0)
    assert (world.names[clicks.argmax()], clicks.max()) == ("Tech", 0.5)
    expected = [0.5, 1, clicks[clicks > 0].min(), clicks.mean(), clicks[clicks > 0].mean()]
    assert typed_numbers(question("visitors", "Playing blind")) == pytest.approx(expected, abs=1e-3)


def test_visitors_blind_thompson_settles_on_the_best_for_nobody():
    game, both = played("visitors", "blind"), played("visitors", "by kind")
    assert game.setup.world.means_by_kind.tolist() == [[0.8, 0.2, 0.6], [0.2, 0.8, 0.6]]
    assert game.setup.world.shares.tolist() == [0.5, 0.5] and pulls(game)[2] > 800
    by_kind, blind = both.players
    assert np.array_equal(blind.choices, game.players[0].choices)
    assert by_kind.regret[1000] < 30 and by_kind.regret[1000] - by_kind.regret[500] < 3
    assert blind.regret[1000] > 200
    assert np.diff(blind.regret[::250]) == pytest.approx(250 * 0.2, abs=7)


def test_visitors_the_log_is_a_simpsons_paradox():
    log = scene("visitors", "a log")
    game = Game(log.setup)
    for machine in log.pulls:
        game.pull(machine)
    kinds, choices, paid = game.env.visitors[:80], np.array(log.pulls), game.players[0].rewards
    [browsers, regulars] = np.array(
        [[paid[(kinds == k) & (choices == m)].mean() for m in (0, 1)] for k in (0, 1)]
    )
    assert browsers[0] > browsers[1] and regulars[0] > regulars[1]
    assert regulars.min() > browsers.max()
    assert paid[choices == 0].mean() < paid[choices == 1].mean()
    assert [choices[kinds == k].mean() for k in (0, 1)] == [0.25, 0.75]
    assert log.setup.world.means_by_kind.argmax(axis=1).tolist() == [0, 0]


@pytest.mark.tour
def test_visitors_many_kinds_are_slow_to_pay_and_lines_are_quick():
    world, lined = (
        scene(*each).experiment.machines
        for each in (("visitors", "many kinds"), ("features", "race"))
    )
    means = world.means_by_kind
    assert np.array_equal(means, lined.means_by_kind) and means.shape == (21, 3)
    assert lined == scene("features", "ages").setup.world
    assert means.argmax(axis=1).tolist() == [2] * 7 + [1] * 7 + [0] * 7
    assert np.abs(np.diff(means, 2, axis=0)).max() < 1e-9
    assert [z for _, z in lined.features] == pytest.approx(
        [(int(name.split()[1]) - 50) / 30 for name in world.kind_names]
    )
    blind_gap = means.max(axis=1).mean() - means.mean(axis=0).max()
    by_kind, blind = results("visitors", "many kinds", rounds=200)
    assert 0.9 < by_kind.regret / blind.regret < 1 and round(200 / means.size) == 3
    by_kind, linucb = results("features", "race", rounds=200)
    assert 0.3 < linucb.regret / by_kind.regret < 0.4
    assert 1.5 * linucb.regret < 200 * blind_gap < by_kind.regret
    by_kind, blind = results("visitors", "many kinds", rounds=2000)
    assert clearly_less(by_kind, blind) and by_kind.regret < 0.8 * 2000 * blind_gap


@cache
def ages_game():
    game = played("features", "ages")
    return game.players[0], np.array(game.setup.world.features)[game.env.visitors[:300]]


def fitted(machine, rounds):
    """A and θ̂, from the log."""
    player, features = ages_game()
    own = player.choices[:rounds] == machine - 1
    met = features[:rounds][own]
    matrix = np.eye(2) + met.T @ met
    return matrix, np.linalg.solve(matrix, met.T @ player.rewards[:rounds][own])


def bonus(matrix, z):
    return math.sqrt([1, z] @ np.linalg.solve(matrix, [1, z]))


def figures_after(rounds, *names):
    figures = Figures(scene("features", "ages"), GameState(played("features", "ages", rounds)))
    return list(map(figures.value, names))


def test_features_a_line_speaks_for_strangers():
    player, features = ages_game()
    assert (player.choices[10], player.rewards[10], 50 + 30 * features[10, 1]) == (2, 1, 32)
    assert np.abs(fitted(3, 11)[1] - fitted(3, 10)[1]).min() > 0.3
    height, slope = fitted(3, 13)[1]
    assert figures_after(13, "feature", "height.3", "slope.3", "estimate.3") == pytest.approx(
        [-0.9, height, slope, height - 0.9 * slope]
    )
    assert not {-0.9, -0.4} & set(features[:13, 1])
    assert {-0.6, 0} <= set(features[:13, 1][player.choices[:13] == 2])
    expected = [height - 0.4 * slope, height + 0.4 * slope, -0.4 * slope]
    asked = question("features", "A stranger walks up")
    assert typed_numbers(asked) == pytest.approx(expected, abs=1e-3)


def test_features_a_pull_narrows_the_band_near_its_visitor():
    player, features = ages_game()
    assert features[:16, 1][player.choices[:16] == 0].tolist() == [-0.8, 0.8]
    assert player.choices[15] == 0
    before, after = fitted(1, 15)[0], fitted(1, 16)[0]
    left = {z: bonus(after, z) / bonus(before, z) for z in (-1, -0.8, -0.6, 0.6, 0.8, 1)}
    assert all(share > 0.95 if z < 0 else share < 0.65 for z, share in left.items())


def test_features_the_score_and_its_slips():
    matrix, weights = fitted(1, 16)
    assert matrix == pytest.approx(np.diag([3, 2.28]))
    estimate, spread = weights @ [1, 0.9], 1 / 3 + 0.81 / 2.28
    score, *others = figures_after(16, "upper.1", "upper.2", "upper.3")
    assert figures_after(16, "feature", "alpha") == [0.9, 1]
    assert score == pytest.approx(estimate + math.sqrt(spread))
    assert score > max(*others, 2 * estimate)
    slips = np.sqrt([spread**2, 3 + 0.81 * 2.28, 1 / 3 + 0.9 / 2.28, 0.81 / 2.28])
    asked = question("features", "Work out a score")
    assert typed_numbers(asked) == pytest.approx(estimate + slips, abs=1e-3)


def test_features_the_ellipse_grows_thin_and_slanted():
    player, features = ages_game()
    assert np.mean(features[16:, 1][player.choices[16:] == 2] < 0) > 0.85
    early, late = (np.linalg.inv(fitted(3, rounds)[0]) for rounds in (16, 300))
    short, long = np.sqrt(np.linalg.eigvalsh(late))
    assert long > 3.5 * short and np.linalg.det(late) < np.linalg.det(early) / 25
    assert late[0, 1] / math.sqrt(late[0, 0] * late[1, 1]) > 0.75


def test_features_that_only_add_fail_and_a_product_mends_them():
    crossed, mended = played("features", "crossed"), played("features", "mended")
    world = crossed.setup.world
    features, tech = np.array(world.features), world.means_by_kind[:, 0]
    assert world.means_by_kind.tolist() == [[0.8, 0.2], [0.2, 0.8], [0.2, 0.8], [0.8, 0.2]]
    assert features[3] @ np.linalg.solve(features[:3], tech[:3]) == pytest.approx(-0.4)
    linucb, by_kind = crossed.players
    assert linucb.regret[1000] > 10 * by_kind.regret[1000]
    assert np.diff(linucb.regret[::250]).min() > 35
    evening_students = crossed.env.visitors[:1000] == world.kind_names.index("Evening student")
    assert not linucb.choices[evening_students].any()
    _, teacher, evening = features.T
    fourths = teacher + evening, teacher - evening, teacher * evening, teacher * teacher
    assert [np.linalg.matrix_rank(np.c_[features, each]) for each in fourths] == [3, 3, 4, 3]
    assert np.array_equal(mended.setup.world.features, np.c_[features, fourths[2]])
    assert np.array_equal(mended.setup.world.means_by_kind, world.means_by_kind)
    assert np.array_equal(mended.env.visitors, crossed.env.visitors)
    regret = mended.players[0].regret
    assert regret[1000] < 20 and regret[1000] - regret[500] < 2
