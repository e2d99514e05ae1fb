from dataclasses import replace

import numpy as np
import pytest

from bandit_engine.arcade.ladder import RUNGS, match
from bandit_engine.arcade.reasoning import Habit, Mind
from bandit_engine.play.game import Game
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.machines import Machines

RUNG = {rung.id: rung for rung in RUNGS}


def resigned(setup, coins):
    game = Game(setup)
    for _ in range(coins):
        game.pull(0)
    game.resign()
    return game


def telling_round(rung, choices, rewards, machines=2):
    setup = Setup(Mode.DUEL, Machines([0.5] * machines), (rung.policy,), 20, 1)
    snapshot = resigned(setup, 1).snapshot(1)
    seen = replace(snapshot.followed, choices=np.array(choices), rewards=np.array(rewards, float))
    return Mind(rung, replace(snapshot, followed=seen)).telling_round()


@pytest.mark.parametrize(
    ("choices", "rewards", "machines", "expected"),
    [
        # 0 in 1 over 1 in 1, and later 0 in 2 over 3 in 3, which is bolder.
        ([0, 1, 1, 0, 0, 1, 0], [1, 0, 0, 1, 1, 0, 1], 2, 5),
        # After five pulls it is a toss between equal records. After six it is a choice.
        ([0, 1, 2, 0, 0, 1, 2], [1, 0, 0, 1, 1, 1, 0], 3, 6),
        # It passes over no record, but leaves a winner for an untried machine.
        ([0, 0, 1, 0], [1, 1, 0, 1], 2, 2),
        # It never leaves its first machine, which is nearest to an untried one at 2 wins in 3.
        ([0, 0, 0, 0, 0], [1, 1, 0, 1, 1], 2, 3),
        ([0], [1], 2, 0),
    ],
)
def test_the_telling_round_is_the_boldest_pass_or_the_next_best_thing(
    choices, rewards, machines, expected
):
    assert telling_round(RUNG["thompson"], choices, rewards, machines) == expected


def test_the_mule_tells_most_as_it_commits():
    mule = RUNG["explore_then_commit"]
    assert telling_round(mule, [0, 1, 1, 0, 0, 1, 0, 0, 0], [1, 0, 0, 1, 0, 0, 0, 1, 0]) == 6
    assert telling_round(mule, [0, 1, 1], [1, 0, 0]) == 2


@pytest.mark.parametrize("rung", RUNGS, ids=lambda rung: rung.id)
def test_a_match_resigned_after_one_coin_has_that_pull_and_an_end(rung):
    game = resigned(match(rung, 1), 1)
    mind = Mind(rung, game.snapshot(1))
    assert mind.at(game.snapshot(1)).habit is Habit.RECORDS
    game.seek(mind.telling_round())
    first = mind.at(game.snapshot(1))
    assert (first.round, first.choice) == (1, game.players[1].choices[0])


def test_the_robot_adds_what_a_pull_teaches_to_its_chance_now():
    # With two pulls left, 1 win in 2 and an untried machine both have a chance of 1/2. The last
    # pull then has 3/5 or 1/2 after the one, and 2/3 or 1/2 after the other: 1/30 more on average.
    robot = RUNG["bayes_optimal"]
    game = resigned(Setup(Mode.DUEL, Machines([0.5, 0.5]), (robot.policy,), 4, 1), 4)
    game.seek(2)
    snapshot = game.snapshot(1)
    seen = replace(snapshot.followed, choices=np.array([0, 0, 1]), rewards=np.array([1.0, 0, 0]))
    snapshot = replace(snapshot, followed=seen)
    reasoning = Mind(robot, snapshot).at(snapshot)
    assert reasoning.bases == pytest.approx([1 / 2, 1 / 2])
    assert reasoning.scores == pytest.approx([1 / 2, 1 / 2 + 1 / 30])
