"""Visitors, the houses and naming the best, in tools that were made for plain machines."""

import pytest

import bandit_engine as be
from bandit_engine.lessons.states import GameState
from bandit_engine.setups import Mode

VISITORS = be.VisitorMachines([be.VisitorKind("a", 0.5, [1, 0]), be.VisitorKind("b", 0.5, [0, 1])])


@pytest.mark.parametrize(
    ("world", "setting", "reason"),
    [
        (VISITORS, "gap", "the means depend on the visitor"),
        (VISITORS, "drift", "the means depend on the visitor"),
        (be.House("twin"), "gap", "the payouts answer the player's pulls"),
        (be.House("twin"), "drift", "the payouts answer the player's pulls"),
        (be.Machines([0.7, 0.3]).with_goal("name_the_best"), "drift", "With a drift, no one"),
    ],
)
def test_a_refused_sweep_gives_the_worlds_own_reason(world, setting, reason):
    with pytest.raises(be.InputError, match=reason):
        be.Experiment(world, ["ucb"], sweep=be.Sweep([be.Axis(setting, [0.01, 0.02])]))


def test_the_house_keeps_its_agent_in_practice():
    setup = be.new_game(be.RiggedMachines(2), ["exp3"], mode="practice", seed=1).setup
    assert setup.in_mode(Mode.PRACTICE).agents == (be.Exp3(),)


def test_a_lesson_gives_a_persons_estimate_for_the_visitor_who_waits():
    game = be.new_game(VISITORS, mode="practice", seed=1)
    for _ in range(20):
        game.pull(0)
    estimates = {}
    for _ in range(10):
        estimates[game.snapshot().visit.kind] = GameState(game).estimate(0)
        game.pull(0)
    assert estimates == {0: 1, 1: 0}
