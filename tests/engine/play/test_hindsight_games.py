"""A game whose regret is against the best single machine in hindsight."""

from pathlib import Path

import numpy as np
import pytest

from bandit_engine import House, RecordedMachines, new_game, what_if
from bandit_engine.arcade.coach import RemarkKind, coach
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import GameScene
from bandit_engine.lessons.states import GameState
from bandit_engine.play.duel import comparison_scores, duel_result
from bandit_engine.saved_games import read_game
from tests.engine.rounds.small_worlds import two_kinds

SAMPLES = Path(__file__).parents[2] / "data/formats"
# The first machine pays in 3 rows, and then the second in 7.
HANDOVER = [[1] * 3 + [0] * 7, [0] * 3 + [1] * 7]


def played(pulls, columns=HANDOVER, mode="practice", policies=(), **options):
    world = RecordedMachines(columns, replay=True, **options)
    game = new_game(world, policies, rounds=len(columns[0]), seed=1, mode=mode)
    for machine in pulls:
        game.pull(machine)
    return game


def test_a_score_has_no_luck_and_may_be_negative():
    score = played([0] * 3 + [1] * 7).snapshot().followed_standing.score
    assert score.regret_curve.tolist() == [0, 0, 0, 0, -1, -2, -3, -3, -3, -3, -3]
    assert (score.realised_regret, score.luck, score.best_machines()) == (-3, None, (1,))


@pytest.mark.parametrize(
    ("cursor", "totals", "best"), [(0, [0, 0], ()), (4, [3, 1], (0,)), (6, [3, 3], (0, 1))]
)
def test_the_truth_is_each_machines_total_up_to_the_cursor(cursor, totals, best):
    game = played([0] * 10)
    game.seek(cursor)
    truth = game.snapshot(reveal=True).truth
    assert (truth.totals.tolist(), truth.best_machines) == (totals, best)
    np.testing.assert_equal(truth.means, [n / cursor if cursor else np.nan for n in totals])


def test_the_lowest_total_is_best_where_lower_is_better_and_rounding_breaks_no_tie():
    game = played([2, 2], [[10.1, 20.2], [30, 0.3], [20, 15]], better="lower")
    snapshot = game.snapshot(reveal=True)
    assert snapshot.truth.best_machines == (0, 1)
    assert snapshot.followed_standing.score.regret == pytest.approx(35 - 30.3)


def test_nothing_unreported_shows_in_the_regret_the_truth_or_a_lessons_figures():
    def shown(last_rows):
        game = played([0] * 7, [[1, 1, 1, 0, *last_rows], [0, 1, 0, 0, 1, 1, 1, 1]], batch=4)
        snapshot = game.snapshot(reveal=True)
        score, figures = snapshot.standings[0].score, figures_of(game)
        values = [figures.value(name) for name in ("regret", "perfect", "best", "mean.1", "gap.2")]
        return score.regret_curve.tolist(), score.best_machines(), *snapshot.truth.totals, values

    expected = [0] * 5, (0,), 3, 1, [0, 3, 1, 0.75, 0.5]
    assert shown([0, 0, 0, 0]) == shown([1, 1, 1, 1]) == expected


def test_an_edited_payout_counts_towards_its_machines_total():
    game = played([0] * 10)
    what_if.change_payout(game, 0, 5, 1)
    game.seek(7)
    snapshot = game.snapshot(reveal=True)
    standing = snapshot.followed_standing
    assert snapshot.truth.totals.tolist() == [4, 4]
    assert (standing.score.regret, standing.before_edit.regret) == (0, 1)


def test_a_resigned_duel_is_judged_on_the_rounds_that_were_played():
    game = played([0] * 3, [[0] * 20, [0] * 2 + [1] * 18], "duel", ["even_split"], batch=8)
    assert game.snapshot(reveal=True).truth is None
    game.resign()
    result = duel_result(game)
    assert result.best_expected is None
    assert [row.score.regret + row.winnings for row in result.standings] == [1, 1]
    assert set(comparison_scores(result.jobs[0], 3).tolist()) == {0, 1}


def test_the_coach_does_not_blame_a_look_at_a_machine_that_may_have_changed():
    game = played([0, 1] * 50, [[1] * 50 + [0] * 50, [0] * 50 + [1] * 50])
    assert {remark.kind for remark in coach(game)} == {RemarkKind.DESCRIPTION}


def figures_of(game):
    return Figures(GameScene("game", game.setup), GameState(game))


def test_a_lessons_figures():
    figures = figures_of(played([0] * 3 + [1] * 7))
    names = "won", "regret", "realised", "perfect", "best", "best_mean", "gap.1"
    assert [figures.value(name) for name in names] == [10, -3, -3, 7, 2, 0.7, 0.4]
    unplayed = figures_of(played([]))
    assert [unplayed.value(name) for name in ("best", "best_mean", "gap.1")] == [None] * 3


@pytest.mark.parametrize(
    ("pulls", "options", "costs"),
    [
        ([], {}, [0, 0]),
        ([0] * 3 + [1] * 7, {}, [-3, 0]),
        ([0] * 10, {}, [4, 0]),
        ([1, 1, 0, 1], {}, [0, 1]),  # The first machine is still the best.
        ([1] * 7, {"batch": 4}, [0, 2]),
        ([0] * 3 + [1] * 7, {"better": "lower"}, [0, 7]),
    ],
)
def test_the_machines_costs_add_up_to_the_regret(pulls, options, costs):
    figures = figures_of(played(pulls, **options))
    assert [figures.value("cost.1"), figures.value("cost.2")] == costs
    assert figures.value("regret") == sum(costs)


def test_an_edited_payout_of_the_best_machine_costs_nothing():
    game = played([0, 0, 0, 1, 0])
    what_if.change_payout(game, 0, 5, 1)
    game.seek(5)
    figures = figures_of(game)
    assert [figures.value(name) for name in ("cost.1", "cost.2", "regret")] == [0, -1, -1]


@pytest.mark.parametrize("version", [2, 3])
def test_a_stored_replay_opens_with_its_regret_in_hindsight(version):
    saved = read_game(SAMPLES / f"game-v{version}-replay.bandit")
    saved.game.seek(saved.round)
    rows = saved.game.snapshot().standings
    # Its second machine pays in 28 of the 40 rows.
    assert [(row.winnings, row.score.regret) for row in rows] == [(39, -11), (34, -6), (30, -2)]


def test_against_an_adversary_each_player_has_totals_of_their_own():
    game = new_game(House(memory=1), ["greedy", "even_split"], rounds=60, seed=1)
    game.seek(60)
    snapshots = [game.snapshot(player, reveal=True) for player in (0, 1)]
    for snapshot in snapshots:
        totals, standing = snapshot.truth.totals, snapshot.followed_standing
        assert totals.sum() == 60  # One of the two pays in each round.
        assert standing.score.regret == totals.max() - standing.winnings


def test_with_visitors_the_truth_is_that_of_the_next_one():
    game = new_game(two_kinds(), ["ucb"], rounds=30, seed=1)
    for cursor in range(30):
        game.seek(cursor)
        means = game.snapshot(reveal=True).truth.means.tolist()
        assert means == [[0.8, 0.3], [0.2, 0.7]][game.env.visitors[cursor]]
