"""Deals a world to many runs at once, round by round."""

from collections.abc import Iterator
from itertools import chain, repeat

import numpy as np

from bandit_engine.base.arrays import Floats, Ints, operand
from bandit_engine.world import streams
from bandit_engine.world.payout_buffer import PAGE, PayoutBuffer
from bandit_engine.world.world import Segment, World

_MOST_BUFFERED_CELLS = 50_000


class VectorisedEnvironment:
    """The n-th pull of a machine has a uniform number that depends on (seed, run, machine, n).

    So every player meets the same payouts. Arrays are shaped machines × runs.
    """

    def __init__(self, world: World, seed: int, runs: range, rounds: int) -> None:
        self._world, self._columns, self._runs = world, np.arange(len(runs)), operand(len(runs))
        self._first_states = streams.machine_streams(
            seed, streams.Purpose.PAYOUTS, len(world), runs
        )
        self._states = self._first_states.flatten()
        segments = world.segments(seed, runs, rounds)
        first = next(segments)
        self._first_gaps = first.gaps[0]
        self._gaps_move = first.rounds < rounds or len(first.means) > 1
        self._truths = chain.from_iterable(map(_round_by_round, chain([first], segments)))
        self._regrets = np.zeros(len(runs))
        known_ahead = world.payout.binary and not (self._gaps_move or world.pays_by_round)
        # In a short game, most of what was dealt ahead would never be read.
        worth_it = rounds >= 2 * PAGE * len(world) and len(self._states) <= _MOST_BUFFERED_CELLS
        self._buffer = (
            PayoutBuffer(world.payout, first.means.ravel(), self._states)
            if known_ahead and worth_it
            else None
        )

    def pay(self, t: int, choices: Ints, cells: Ints | None = None) -> tuple[Floats, Floats]:
        """For each round in turn: what each run's pull pays, and what it costs in regret.

        `cells` are the choices' places in a flattened array, if the caller has them.
        """
        means, gaps = next(self._truths)
        if cells is None:
            cells = choices * self._runs + self._columns
        if self._buffer:
            return self._buffer.read(cells), gaps[cells]
        self._states[cells] = states = self._states[cells] + streams.STEP
        chances, costs = streams.to_uniform(streams.mixed(states)), gaps[cells]
        if self._gaps_move:
            self._regrets += costs
        return self._world.pay(t, choices, means[cells], chances), costs

    def regrets(self, runs: slice = slice(None)) -> Floats:
        if self._gaps_move:
            return self._regrets[runs].copy()
        # Unlike a running total, this gives runs with equal pulls exactly equal regrets.
        regrets: Floats = np.sum(self._first_gaps[:, runs] * self._pulls()[:, runs], axis=0)
        return regrets

    def pulls(self) -> Ints:
        """By rank, the best machine first, if the world counts them so."""
        if not self._world.counts_by_rank:
            return self._pulls()
        return np.take_along_axis(self._pulls(), self._first_gaps.argsort(0, kind="stable"), 0)

    def _pulls(self) -> Ints:
        first = self._first_states
        if self._buffer:
            return self._buffer.pulls().reshape(first.shape)
        return streams.steps_between(first, self._states.reshape(first.shape))


def _round_by_round(segment: Segment) -> Iterator[tuple[Floats, Floats]]:
    """Means and gaps, flattened."""
    means, gaps = (each.reshape(len(each), -1) for each in (segment.means, segment.gaps))
    if segment.stands_still:
        return repeat((means[0], gaps[0]), segment.rounds)
    return zip(means, gaps, strict=True)
