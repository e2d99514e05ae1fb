"""A policy names its winner, and the Lab counts that machine."""

from dataclasses import dataclass

import numpy as np

from bandit_engine import EvenSplit, simulate
from bandit_engine.policies.winner import Winner


@dataclass(frozen=True)
class NamesTheFirst(EvenSplit):
    def winner(self, seen):
        first = np.zeros(seen.pulls.shape, bool)
        first[0] = True
        return Winner(first, first[0])


def test_the_winner_is_the_one_that_the_policy_names():
    usual, stubborn = simulate([0, 1], ["even_split", NamesTheFirst()], rounds=4, runs=40, seed=1)
    assert (usual.picked_best, usual.findings.sure) == (1, 0)
    assert (stubborn.picked_best, stubborn.findings.sure) == (0, 40)


def test_elimination_is_sure_once_one_machine_is_left():
    # With δ = 0.1 the radius √(ln(80 r²) / (2r)) first falls below ½ in sweep 21.
    sure = [
        simulate([0, 1], ["elimination:delta=0.1"], rounds=rounds, runs=3, seed=1)[0].findings.sure
        for rounds in (41, 42)
    ]
    assert sure == [0, 3]
