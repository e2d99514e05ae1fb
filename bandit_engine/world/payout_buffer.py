"""Wins and losses drawn ahead, since NumPy draws thousands nearly as soon as it draws one."""

import numpy as np

from bandit_engine.base.arrays import Floats, Ints, operand
from bandit_engine.world import streams
from bandit_engine.world.payouts import Payout

PAGE = 64  # In pulls.
_PAGES_AT_A_TIME = 500  # More would not stay in the processor's cache.
_STEPS = np.arange(1, PAGE + 1, dtype=np.uint64) * streams.STEP
_ONE = operand(1)


class PayoutBuffer:
    """Two pages of coming payouts for each cell, which is one machine in one run.

    A round reads one payout of a cell at most. So it is enough that, after every PAGE rounds,
    the cells that are on their second page move on by one.
    """

    def __init__(self, payout: Payout, means: Floats, first_states: streams.Uint64s) -> None:
        self._payout, self._means = payout, means
        self._states = first_states.copy()  # Each cell's generator, at the end of its pages.
        self._pages = np.zeros((len(means), 2, PAGE), np.bool_)
        self._wins, cells = self._pages.ravel(), np.arange(len(means))
        self._second_pages = (2 * cells + 1) * PAGE
        self._places = self._second_pages + PAGE  # In `_wins`. The blank pages count as read.
        self._turn_pages()
        self._turn_pages()

    def read(self, cells: Ints) -> Floats:
        """The next payout of each of `cells`. Call it once a round."""
        if not self._safe_rounds:
            self._turn_pages()
        self._safe_rounds -= 1
        places = self._places[cells]
        self._places[cells] = places + _ONE
        return self._wins[places].astype(np.float64)

    def _turn_pages(self) -> None:
        [due] = (self._places >= self._second_pages).nonzero()
        for start in range(0, len(due), _PAGES_AT_A_TIME):
            cells = due[start : start + _PAGES_AT_A_TIME]
            states = self._states[cells, None] + _STEPS
            self._states[cells] = states[:, -1]
            chances = streams.to_uniform(streams.mixed(states))
            self._pages[cells, 0] = self._pages[cells, 1]
            self._pages[cells, 1] = self._payout.quantile(self._means[cells, None], chances)
        self._places[due] -= PAGE
        self._safe_rounds: int = PAGE
