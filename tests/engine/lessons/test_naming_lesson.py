"""What the lesson on naming the best, and the third class's part on it, say in words."""

import numpy as np
import pytest

from bandit_engine import simulate
from bandit_engine.lessons.states import GameState
from tests.engine.lessons.test_lesson_claims import played, pulls, results, scene


def test_the_last_pulls_are_best_split_between_the_close_rivals():
    """Means are drawn from the posteriors, and each plan then names its best posterior mean."""
    player, random = played("naming", "even", 80).players[0], np.random.default_rng(1)
    wins = np.bincount(player.choices[:80], player.rewards[:80])
    means = random.beta(1 + wins, 21 - wins, (100_000, 4))
    assert np.isin(means.argmax(axis=1), (0, 2)).mean() < 0.005

    def right(plan):
        estimates = (1 + wins + random.binomial(plan, means)) / (22 + np.array(plan))
        return np.mean(estimates.argmax(axis=1) == means.argmax(axis=1))

    others = [10, 10, 10, 10], [0, 40, 0, 0], [20, 0, 20, 0]
    assert right([0, 20, 0, 20]) > max(map(right, others)) + 0.01


def test_rejects_gives_its_last_two_about_the_same():
    game = played("naming", "rejects")
    first, *_, runner_up, winner = np.argsort(counts := pulls(game))
    assert (first + 1, runner_up + 1, winner + 1) == (2, 7, 5) and GameState(game).named() == 5
    assert counts[winner] < 1.1 * counts[runner_up]
    spare = counts[winner] - counts[runner_up]
    assert spare and (game.players[0].choices[240 - spare : 240] == winner).all()
    left = [GameState(played("naming", "rejects", n)).contender().in_play for n in (111, 112, 200)]
    assert left == [8, 7, 2]


def test_halving_drops_the_best_machine_for_good():
    game = played("naming", "halving")
    assert game.env.means_at(0).argmax() == 4 and GameState(game).named() != 5
    assert pulls(game)[4] == 10 and sorted(pulls(game)) == [10] * 4 + [30] * 2 + [70] * 2
    assert GameState(played("naming", "halving", 79)).contender().in_play == 8


def wrong_names(name, *policies, **changes):
    return [each.wrong_name for each in results("naming", name, *policies, **changes)]


@pytest.mark.tour
def test_the_even_split_needs_about_900_pulls_to_match_rejects_with_500():
    line = {"sweep": None, "view": "findings"}
    [rejects] = wrong_names("budgets", "successive_rejects", **line)
    even = [wrong_names("budgets", "even_split", rounds=n, **line)[0] for n in (1000, 750)]
    assert even[0] < rejects < even[1] and 820 < np.interp(rejects, even, (1000, 750)) < 980


@pytest.mark.tour
def test_on_other_machines_halving_is_no_better_than_an_even_split():
    means, policies = [0.5, 0.42, 0.4, 0.4, 0.35, 0.35], ["even_split", "sequential_halving"]
    even, halving = simulate(means, policies, rounds=600, runs=1000, seed=1)
    assert halving.picked_best <= even.picked_best


@pytest.mark.tour
def test_ucb_and_thompson_name_as_well_as_rejects():
    assert min(wrong_names("rivals")) > 0.6
    even, rejects, *others = wrong_names("rivals", rounds=500)
    assert max(others) <= rejects < even - 0.04


def test_elimination_is_right_long_before_it_is_sure():
    early, game = played("naming", "elimination", 200), played("naming", "elimination")
    *_, second, first = np.sort(GameState(early).seen.averages[:, 0])
    assert first == GameState(early).seen.averages[1, 0] > second + 0.3
    assert round(np.flatnonzero(game.players[0].choices != 1)[-1], -3) == 2000
    assert game.env.gaps_at(0)[[0, 3]] == pytest.approx((0.4, 0.2))
    assert 3.5 <= pulls(game)[3] / pulls(game)[0] < 4.5
    [soon] = results("naming", "sure", sweep=None, view="findings")
    assert scene("naming", "sure").experiment.machines == game.setup.world
    assert soon.picked_best > 0.95 and not soon.sure


@pytest.mark.parametrize(
    ("lesson", "names"),
    [
        ("visitors", ["blind", "by kind"]),
        ("features", ["ages"]),
        ("house", ["rig ucb", "rig exp3", "twin"]),
        ("naming", ["rejects", "rivals"]),
    ],
)
def test_the_third_class_makes_its_claims_on_the_lessons_own_runs(lesson, names):
    assert [scene("third-class", name) for name in names] == [scene(lesson, name) for name in names]
