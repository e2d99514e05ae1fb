"""What the two lectures say in words. The figures that they quote are live."""

import math
from dataclasses import replace

import numpy as np
import pytest

from bandit_engine.lessons import find_lesson, read_lesson
from bandit_engine.lessons.states import GameState
from bandit_engine.play.game import Game
from bandit_engine.policies import as_policy
from bandit_engine.proof import Proof
from tests.engine.lessons.test_lesson_claims import clearly_less, scene


def results(experiment, **changes):
    return list(replace(experiment, **changes).run().values())


def choices(lecture, name, player=0):
    game = Game(scene(lecture, name).setup)
    game.seek(game.last_round)
    return game.players[player].choices


def test_greedy_falls_into_two_heaps():
    [greedy] = results(scene("first-class", "greedy").experiment)
    assert np.mean(greedy.regrets < 1) > 0.45 and np.mean(greedy.regrets >= 9) > 0.3
    assert np.mean(abs(greedy.regrets - greedy.regret) < 1) < 0.05


def test_a_bolder_ucb_closes_most_of_the_gap():
    many = scene("first-class", "many").experiment
    thompson, ucb, bolder = results(many, policies=(*many.policies, "ucb:alpha=0.5"), runs=300)
    assert thompson.regret < ucb.regret and bolder.regret < (thompson.regret + ucb.regret) / 2


@pytest.mark.tour
def test_ucb_is_slow_to_notice_and_a_window_helps_at_a_price():
    assert (choices("second-class", "loyal")[500:800] == 1).sum() < 10
    windows = scene("second-class", "windows").experiment
    extremes = [as_policy(f"sliding_ucb:alpha=1,window={n}") for n in (10, 1000)]
    plain, sliding, short, long = results(windows, policies=(*windows.policies, *extremes))
    assert clearly_less(sliding, plain) and clearly_less(sliding, short)
    assert long.regret == pytest.approx(plain.regret, rel=0.1)
    assert clearly_less(*results(scene("second-class", "no change").experiment))


@pytest.mark.tour
def test_late_news_hurts_ucb_more():
    ucb, thompson = (set(choices("second-class", "late", player)[20:40]) for player in (0, 1))
    assert len(ucb) == 1 and len(thompson) > 1
    prompt = scene("second-class", "batches").experiment
    late = results(prompt, machines=prompt.machines.with_batch(100))
    costs = [
        after.regret - before.regret for before, after in zip(results(prompt), late, strict=True)
    ]
    assert costs[0] > 10 and costs[0] > 2.5 * costs[1]


@pytest.mark.tour
def test_the_trial():
    trials = scene("second-class", "trials").experiment
    assert trials.machines == scene("second-class", "one trial").setup.world
    assert trials.machines.means == pytest.approx((63 / 93, 38 / 92))
    even, thompson = results(trials)
    assert even.regret == pytest.approx(92.5 * (63 / 93 - 38 / 92), abs=0.2)
    assert thompson.regret < even.regret / 3
    assert even.significant - thompson.significant > 10 * math.sqrt(0.25 / trials.runs)
    assert thompson.findings.bias[1] < -10 * thompson.findings.bias_se[1]


def test_ucb_ends_with_level_bounds_and_fails_only_with_a_small_alpha():
    setup = scene("first-class", "agents").setup
    game, bold = Game(setup), Game(replace(setup, agents=(as_policy("ucb:alpha=0.1"),)))
    game.seek(1000)
    bold.seek(1000)
    assert np.ptp([GameState(game).upper(machine) for machine in range(3)]) < 0.02
    assert np.mean(game.players[0].choices == 2) > 0.8
    assert Proof(game.players[0]).next_failure(0) is None
    failing = read_lesson(find_lesson("first-class")).steps[11]
    assert Proof(bold.players[0]).next_failure(0) == failing.beats[-1].round
