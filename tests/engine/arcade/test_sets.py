import numpy as np
import pytest

from bandit_engine.arcade.ladder import RUNGS, match
from bandit_engine.arcade.sets import MatchOutcome, MatchSet, outcome
from bandit_engine.knowledge.grading import grade
from tests.engine.arcade.matches import played

OWL, ROBOT = RUNGS[-2:]


@pytest.mark.parametrize(
    ("rung", "costs", "state"),
    [
        (OWL, [(0, 5), (0, 5)], "OPEN"),
        (OWL, [(0, 1), (0, 1), (2.2, 0)], "LOST"),  # The total counts, and not two out of three.
        (OWL, [(0.1, 0), (0.1, 0), (0, 0.4)], "WON"),
        (OWL, [(0.1, 0.1), (0.1, 0.2), (0.1, 0.1)], "OPEN"),
        (OWL, [(0.1, 0.1), (0.1, 0.2), (0.1, 0.1), (0, 0.1)], "WON"),
        (OWL, [(0, 5), None], "LOST"),
        (ROBOT, [(0.1, 0), (0.1, 0), (0, 0)], "WON"),
        (ROBOT, [(0.2, 0)], "OPEN"),
        (ROBOT, [(0.2, 0), (0.1, 0)], "LOST"),
    ],
)
def test_play_decides_a_set_whoever_wins_its_matches(rung, costs, state):
    for wins in ((20, 0), (0, 20)):
        matches = tuple(MatchOutcome(0, wins, each or (0, 0), each is None) for each in costs)
        assert MatchSet(rung, matches).state.name == state


@pytest.mark.parametrize("seed", range(5))
def test_play_and_luck_are_the_engines_and_add_up_to_the_lead(seed):
    game = played(match(RUNGS[2], seed))
    you, pup = (grade(p.choices, p.rewards, machines=3, rounds=20) for p in game.players)
    ended = outcome(game)
    assert ended.by_play == pytest.approx(pup.given_away.sum() - you.given_away.sum(), abs=0.1)
    assert ended.by_luck == pytest.approx(you.luck.sum() - pup.luck.sum(), abs=0.1)
    lead = game.players[0].rewards.sum() - game.players[1].rewards.sum()
    assert round(10 * ended.by_play) + round(10 * ended.by_luck) == 10 * lead


def test_a_lucky_guess_earns_nothing():
    # Always the best machine, though it seldom wins and no other was tried.
    rung = RUNGS[2]
    seed = next(seed for seed in range(999) if match(rung, seed).env().means_at(0).max() < 0.3)
    game = played(match(rung, seed), np.argmax)
    assert game.person.regret[20] == 0 and outcome(game).by_play < -1
