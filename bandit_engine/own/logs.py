"""Sums up runs that were played one after another."""

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.policies.decision import TIE
from bandit_engine.rounds.curves import Curves, Moments, time_marks


class RunLogs:
    """`gaps`, `pulls` and `totals` are shaped machines × runs."""

    def __init__(self, gaps: Floats, rounds: int) -> None:
        self.gaps, self.totals = gaps, np.zeros(gaps.shape)
        self.pulls: Ints = np.zeros(gaps.shape, np.intp)
        self._marks = time_marks(rounds)
        self._windows = np.diff(self._marks, prepend=0)
        self._starts = self._marks - self._windows
        self._regret, self._best, self._reward = np.empty((3, gaps.shape[1], len(self._marks)))

    def add(self, run: int, choices: Ints, rewards: Floats) -> None:
        self.pulls[:, run] = np.bincount(choices, minlength=len(self.gaps))
        self.totals[:, run] = np.bincount(choices, rewards, len(self.gaps))
        gaps = self.gaps[:, run].take(choices)
        self._regret[run] = gaps.cumsum().take(self._marks - 1)
        self._best[run] = np.add.reduceat(gaps <= TIE, self._starts, dtype=np.float64)
        self._reward[run] = np.add.reduceat(rewards, self._starts)

    def curves(self) -> Curves:
        sums = self._regret, self._best / self._windows, self._reward / self._windows
        return Curves(self._marks, *(Moments.of(each.T) for each in sums))
