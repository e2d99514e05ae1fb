"""Neither rounding nor a payout that no run met may pass for a finding."""

import pytest

import bandit_engine as be
from bandit_engine.lab.measures import all_equal, bias_of


@pytest.mark.parametrize("better", ["higher", "lower"])
@pytest.mark.parametrize(
    "payouts",
    [[[0.1, 0.2], [0.3, 0]], [[1_000_000.1, 1_000_000.7], [1_000_000.4, 1_000_000.4]]],
)
def test_equal_averages_of_different_payouts_cost_no_regret(payouts, better):
    world = be.RecordedMachines(payouts, better=better)
    assert world.means[0] != world.means[1]  # As floating point has them.
    [result] = be.simulate(world, ["even_split"], rounds=10, runs=3, seed=1)
    assert (
        all_equal(world, result.job.rounds) and result.regret == 0 and result.regret_range == (0, 0)
    )
    game = be.new_game(world, ["even_split"], rounds=10, seed=1)
    game.seek(10)
    assert game.snapshot().standings[0].score.regret == 0


def test_a_machine_that_always_pays_the_same_has_no_bias():
    world = be.RecordedMachines([[-5, -3], [-1, 2], [-4, -4]])
    [result] = be.simulate(world, ["even_split"], rounds=50, runs=40, seed=1)
    assert bias_of(result, 2) == (0, 0)


def test_a_bias_that_an_unseen_disaster_would_undo_is_not_printed_as_sure():
    # An even split has no bias, but 200 pulls seldom meet a 1 in 10,000 disaster.
    world = be.RecordedMachines([[10, 12], [15] * 9999 + [-100_000]], ["safe", "risky"])
    printed = str(be.simulate(world, ["even_split"], rounds=10, runs=40, seed=1))
    assert "10.00 (0.00)" in printed
    assert "rare payouts could put the bias of risky at 0." in printed


def test_greedys_real_bias_gets_no_such_note():
    assert "rare payouts" not in str(be.simulate([0.5, 0.6], ["greedy"], rounds=50, seed=1))
