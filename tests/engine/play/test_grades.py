"""Which games are graded, and the positions in them."""

import numpy as np
import pytest

from bandit_engine import (
    ChangingMachines,
    InputError,
    Machines,
    RecordedMachines,
    RedrawnMachines,
    Uniform,
    new_game,
)
from bandit_engine.knowledge.positions import Position
from bandit_engine.play.grades import grade_of, why_ungraded


@pytest.mark.parametrize(
    ("world", "rounds", "why"),
    [
        (Machines([0.2, 0.5, 0.7]), 40, ""),
        (RedrawnMachines(5, Uniform(0, 1)), 25, ""),
        (RecordedMachines([[0, 1, 1], [1, 0]]), 100, ""),
        (Machines([0.2, 0.5, 0.7]), 41, "3 machines × 40 rounds"),
        (Machines([0.5] * 6), 2, "5 machines × 25 rounds"),
        (Machines([0.2, 0.5], "beta"), 10, "0 or 1"),
        (Machines([0.2, 0.5], batch=2), 10, "late"),
        (RedrawnMachines(2, Uniform(0, 1), batch=2), 10, "late"),
        (ChangingMachines([0.2, 0.5], drift=0.01), 10, "means change"),
        (RecordedMachines([[0, 1], [1, 0]], replay=True), 2, "not random draws"),
    ],
)
def test_which_games_are_graded(world, rounds, why):
    found = why_ungraded(world, rounds)
    assert why in found and bool(why) == bool(found)
    if why:
        with pytest.raises(InputError, match=why):
            grade_of(new_game(world, rounds=rounds, mode="practice").person, 0)


@pytest.mark.parametrize(("better", "lost"), [("higher", 0), ("lower", 1 / 6)])
def test_staying_on_a_payout_of_1_is_a_mistake_where_lower_is_better(better, lost):
    game = new_game(RecordedMachines([[1, 1], [0, 1]], better=better), rounds=2, mode="practice")
    game.pull(0)
    game.pull(0)
    assert grade_of(game.person, 2).given_away == pytest.approx([0, lost])


def test_a_position_splits_a_pulls_worth_into_now_and_later():
    position = Position.after(np.array([0, 0]), np.array([1, 0]), machines=2, rounds=4)
    assert position == Position((2, 0), (1, 0), 2) and position.best_machines == [1]
    # A win leads to 3/5 on the tried machine and to 2/3 on the other. A loss leads to 1/2.
    assert position.advantage(1, 0) == pytest.approx((0, (2 / 3 - 3 / 5) / 2))
    assert position.given_away == pytest.approx([1 / 30, 0])
