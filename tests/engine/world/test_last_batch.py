"""At the horizon every payout is reported, also those of a batch that is not full."""

import pytest

from bandit_engine import Machines, new_game, simulate
from bandit_engine.rounds.clock import Clock


@pytest.mark.parametrize("batch", [2, 3, 6, 9, 10, 25])
def test_the_clock_reports_every_round_once_and_in_order(batch):
    clock, reported = Clock(Machines([1, 1], batch=batch).setting(10)), []
    clock.play_until(10, lambda: 0, lambda t, choice: t, lambda choice, t: reported.append(t))
    assert reported == list(range(1, 11)) and not clock.unreported


def test_a_sure_winner_is_paid_for_the_last_partial_batch():
    sure = Machines([1, 1], batch=6)
    [result] = simulate(sure, ["thompson"], rounds=10, runs=5, seed=1)
    assert result.reward == 1
    game = new_game(sure, ["thompson"], rounds=10, seed=1)
    game.seek(10)
    assert game.snapshot().followed.pulls.sum() == 10
