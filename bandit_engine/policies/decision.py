"""A policy's verdict on one round, for every run of a batch."""

import math
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, largest, operand
from bandit_engine.base.errors import PolicyError

# Scores this close to the largest are tied with it.
TIE = 1e-12
_TIE = operand(TIE)


@dataclass(slots=True)
class Decision:
    """Each run pulls one of its `candidates`, picked uniformly. Arrays are machines × runs."""

    scores: Floats
    candidates: Bools
    draws: Floats | None = None  # What the policy drew for this round.
    first_pull: bool = False

    def chances(self, at_random: float = 0) -> Floats:
        """Each machine's chance in a game of one run, if any is pulled with chance `at_random`."""
        tied = self.candidates[:, 0]
        chances: Floats = at_random / len(tied) + (1 - at_random) * tied / tied.sum()
        return chances


def highest(scores: Floats) -> Bools:
    """The machines with the largest score in each run."""
    if scores.shape[1] == 1:  # One run's floor is a number, which is far quicker than an array.
        any_top = largest(scores)
        floor: Floats | float = any_top - TIE
    else:
        floor = tops = np.maximum.reduce(scores) - _TIE
        any_top = tops.item(tops.argmax())
    if math.isnan(any_top):
        raise PolicyError("A score is NaN, so no machine can be chosen.")
    candidates: Bools = scores >= floor
    return candidates


def untried_first(scores: Floats, untried: Bools, draws: Floats | None) -> Decision:
    """Choose among the untried machines in runs that have any, and by score in the others.

    With late reports, some runs of a batch finish their first pulls before others.
    """
    starting = untried.any(axis=0)
    candidates = highest(np.where(starting, untried, scores))
    return Decision(scores, candidates, draws, first_pull=bool(starting.all()))
