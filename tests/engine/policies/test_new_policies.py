"""What a policy gets without asking, whether it joins the registry or is a student's."""

from dataclasses import replace

import numpy as np
import pytest

from bandit_engine import LinUCB, VisitorMachines, new_game, read_own_policy, simulate
from bandit_engine.policies import UCB
from tests.engine.rounds.small_worlds import two_kinds

STUDENT = """
import numpy as np
from bandit_engine import Policy

class Mine(Policy):
    many_runs_at_once = {many}

    def __init__(self):
        self.winner, self.alpha, self.epsilon, self.path, self.file = 1, 2, 0.1, [], None
        self.counts, self.values, self.theorem_alpha, self.samples_posterior = [], [], 9, True

    def scores(self, seen, draws):
        scores = np.zeros(seen.pulls.shape)
        scores[self.winner] = 1
        return scores
"""


@pytest.mark.parametrize("many", [False, True])
def test_a_students_attributes_may_have_the_names_of_members(tmp_path, many):
    (tmp_path / "mine.py").write_text(STUDENT.format(many=many), "utf-8")
    own = read_own_policy(tmp_path / "mine.py")
    [result] = simulate([0, 1], [own], rounds=12, runs=3, seed=1)
    assert (result.regret, result.picked_best, result.bound) == (1, 1, None)
    game = new_game([0, 1], [own], rounds=12, seed=1)
    game.seek(12)
    assert game.players[0].choices.sum() == 11


def test_the_highest_score_of_an_untried_machine_explores():
    why = new_game(two_kinds(), [LinUCB()], seed=1).snapshot().followed.explanation
    assert why.motive == "explores" and "is untried, but its score (1.000)" in why.sentence


class Fading(VisitorMachines):
    def segments(self, seed, runs, rounds):
        for segment in super().segments(seed, runs, rounds):
            yield replace(segment, means=segment.means / np.arange(1, rounds + 1)[:, None, None])


@pytest.mark.parametrize(
    ("world", "policy", "assumed"),
    [
        (two_kinds(), LinUCB(), ""),
        (two_kinds(), UCB(), "all visitors were alike"),
        (Fading(two_kinds().visitors), LinUCB(), "the means were fixed"),
    ],
)
def test_a_belief_among_visitors_names_only_what_it_wrongly_assumes(world, policy, assumed):
    belief = new_game(world, [policy], rounds=30, seed=1).snapshot().followed.belief
    assert belief.name.partition(", as if ")[2] == assumed
