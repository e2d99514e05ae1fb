"""A replay's regret is the largest column total so far, less the winnings."""

import numpy as np
import pytest

from bandit_engine import RecordedMachines, new_game, read_own_policy, simulate, what_if
from bandit_engine.saved_games import SavedGame, game_bytes, read_game

COLUMNS = [[1, 0, 1, 0, 0, 0], [0, 1, 0, 1, 1, 1]]


def by_hand(pulls, columns=COLUMNS, **options):
    world = RecordedMachines(columns, replay=True, **options)
    game = new_game(world, rounds=len(columns[0]), seed=1, mode="practice")
    for machine in pulls:
        game.pull(machine)
    return game


def curve(game):
    return game.snapshot().standings[0].score.regret_curve.tolist()


@pytest.mark.parametrize(
    ("pulls", "regrets"),
    [
        ([0, 1, 0, 1, 1, 1], [0, 0, -1, -1, -2, -2, -2]),
        ([1, 1, 1, 1, 1, 1], [0, 1, 0, 1, 0, 0, 0]),
        ([1, 0, 1, 0, 0, 0], [0, 1, 1, 2, 2, 3, 4]),
    ],
)
def test_it_may_fall_or_be_negative(pulls, regrets):
    assert curve(by_hand(pulls)) == regrets


def test_where_lower_is_better_it_is_the_excess_over_the_cheapest_column():
    costs = [[30, 10, 50], [20, 40, 20]]
    assert curve(by_hand([1, 0, 0], costs, better="lower")) == [0, 0, -10, 0]


def test_it_tells_nothing_of_payouts_that_are_not_reported():
    assert curve(by_hand([0, 1, 0], batch=2)) == [0, 0, -1]


def test_an_edited_payout_changes_its_column_too():
    game = by_hand([1] * 6)
    what_if.change_payout(game, player=0, round_number=1, payout=1)
    game.seek(6)
    assert curve(game) == [0] * 7


def test_keeping_to_the_best_column_costs_exactly_nothing():
    best = np.random.default_rng(1).uniform(1, 2, 300) / 3
    assert not any(curve(by_hand([0] * 300, [best, best - 0.1])))


@pytest.mark.parametrize("runs", [1, 40, 500])
def test_every_run_of_a_simulation_is_measured_so(runs):
    columns = np.random.default_rng(2).normal([[5], [6], [5.5]], 3, (3, 900))
    [result] = simulate(
        RecordedMachines(columns, replay=True), ["thompson"], rounds=700, runs=runs, seed=1
    )
    assert result.regret == pytest.approx(columns[:, :700].sum(axis=1).max() - 700 * result.reward)
    leaders = columns[:, :700].cumsum(axis=1).max(axis=0)[result.curves.rounds - 1]
    won = np.cumsum(result.curves.reward.mean * np.diff(result.curves.rounds, prepend=0))
    assert result.curves.regret.mean == pytest.approx(leaders - won)


def test_the_best_machine_is_that_of_the_rows_played(tmp_path):
    (path := tmp_path / "first.py").write_text(
        "class First:\n"
        "    def __init__(self, n_arms): pass\n"
        "    def select_arm(self): return 0\n"
        "    def update(self, arm, reward): pass\n"
    )
    world = RecordedMachines([[1] * 10 + [0] * 30, [0] * 10 + [1] * 30], replay=True)
    for result in simulate(world, [read_own_policy(path), "greedy"], rounds=10, runs=3, seed=1):
        assert result.picked_best == 1 and result.curves.best.mean[-1] == 1
    [longer] = simulate(world, [read_own_policy(path)], rounds=40, runs=3, seed=1)
    assert longer.regret == 20 and longer.curves.best.mean.tolist() == [1] * 20 + [0] * 20


def test_a_long_replay_opens_with_the_same_regret(tmp_path):
    columns = np.random.default_rng(3).integers(2, size=(2, 2500))
    game = new_game(RecordedMachines(columns, replay=True), ["ucb"], rounds=2500, seed=1)
    game.seek(2500)
    (tmp_path / "a.bandit").write_bytes(game_bytes(SavedGame(game, round=2500)))
    opened = read_game(tmp_path / "a.bandit").game
    opened.seek(2500)
    won = columns[game.players[0].choices, np.arange(2500)].cumsum()
    assert curve(opened)[1:] == (columns.cumsum(axis=1).max(axis=0) - won).tolist()
