"""Payouts drawn ahead, since NumPy draws thousands nearly as soon as it draws one."""

from typing import Any

import numpy as np

from bandit_engine.base.arrays import Floats, Ints, operand
from bandit_engine.world import streams
from bandit_engine.world.world import World

_SHORTEST_PAGE, _LONGEST_PAGE = 16, 256  # In pulls.
_MOST_BYTES = 1_600_000
_PAYOUTS_AT_A_TIME = 16_000  # More would not stay in the processor's cache.
_FEW_CELLS = 2000  # With more, a win or loss is kept in a byte, though reading it takes a call.
_ONE = operand(1)


def page_length(world: World, runs: int, rounds: int) -> int:
    """The pulls in a page, or 0 if drawing ahead would gain nothing."""
    # Each machine's last two pages may never be read, which matters more if they are slow to draw.
    spare = rounds // (2 if world.payout.binary else 8)
    room = _MOST_BYTES // (runs * _page_type(world, runs).itemsize)
    length = min(_LONGEST_PAGE, min(spare, room) // (2 * len(world)))
    return length if length >= _SHORTEST_PAGE else 0


def _page_type(world: World, runs: int) -> np.dtype[Any]:
    return np.dtype(bool if world.payout.binary and len(world) * runs > _FEW_CELLS else float)


class PayoutBuffer:
    """Two pages of coming payouts for each cell, which is one machine in one run.

    A round reads one payout of a cell at most. So it is enough that, after every `page` rounds,
    the cells that are on their second page move on by one. `means` is shaped machines × runs.
    """

    def __init__(self, world: World, means: Floats, states: streams.Uint64s, page: int) -> None:
        self._world, self._page = world, page
        self._means, self._runs = means.ravel(), means.shape[1]
        self._states = states.copy()  # Each cell's generator, at the end of its pages.
        self._steps = np.arange(1, page + 1, dtype=np.uint64) * streams.STEP
        self._pages = np.zeros((means.size, 2, page), _page_type(world, self._runs))
        self._holds_floats = self._pages.dtype == np.float64
        self._payouts, cells = self._pages.ravel(), np.arange(means.size)
        self._second_pages = (2 * cells + 1) * page
        self._places = self._second_pages + page  # In `_payouts`. The blank pages count as read.
        self._turn_pages()
        self._turn_pages()

    def read(self, cells: Ints) -> Floats:
        """The next payout of each of `cells`. Call it once a round."""
        if not self._safe_rounds:
            self._turn_pages()
        self._safe_rounds -= 1
        places = self._places[cells]
        self._places[cells] = places + _ONE
        payouts = self._payouts[places]
        return payouts if self._holds_floats else payouts.astype(np.float64)

    def _turn_pages(self) -> None:
        [due] = (self._places >= self._second_pages).nonzero()
        at_a_time = _PAYOUTS_AT_A_TIME // self._page
        for start in range(0, len(due), at_a_time):
            cells = due[start : start + at_a_time]
            states = self._states[cells, None] + self._steps
            self._states[cells] = states[:, -1]
            chances = streams.to_uniform(streams.mixed(states))
            machines, means = cells[:, None] // self._runs, self._means[cells, None]
            self._pages[cells, 0] = self._pages[cells, 1]
            self._pages[cells, 1] = self._world.pay(machines, means, chances)
        self._places[due] -= self._page
        self._safe_rounds: int = self._page
