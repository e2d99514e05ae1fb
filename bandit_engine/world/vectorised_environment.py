"""Many runs of a world at once, played forwards only."""

from dataclasses import replace

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.world import streams
from bandit_engine.world.adversary import Predict, cannot_predict
from bandit_engine.world.payout_buffer import PayoutBuffer, page_length
from bandit_engine.world.regret import regret_of_pulls
from bandit_engine.world.world import World


class VectorisedEnvironment:
    """The payouts and regret of many runs at once. Arrays are shaped machines × runs.

    The n-th pull of a machine has a uniform number that depends on (seed, run, machine, n), so
    every player meets the same payouts.
    """

    def __init__(self, world: World, seed: int, runs: range, rounds: int) -> None:
        self._world, self._adversary = world, world.adversary(seed, runs)
        purpose = streams.Purpose.PAYOUTS
        self._states = streams.machine_streams(seed, purpose, len(world), runs).flatten()
        self._segments = world.segments(seed, runs, rounds)
        self._first = self._segment = first = next(self._segments)
        self._earlier_rounds = 0  # Those before the segment.
        self._regret, self._scored = world.regret_class(), 0
        self._set_by_adversary: list[Floats] = []  # In the rounds that are not yet scored.
        self._means_are_fixed = (
            first.is_stationary and first.rounds == rounds and not world.regret_in_hindsight
        )
        self._buffer = None
        page = page_length(world, len(runs), rounds)
        if page and self._means_are_fixed and not self.has_visitors:
            self._buffer = PayoutBuffer(world, first.means[0], self._states, page)

    def enter_segment(self) -> int:
        """Move to the segment of the next round, and return its last round."""
        if self._scored == self._earlier_rounds + self._segment.rounds:
            self._earlier_rounds, self._segment = self._scored, next(self._segments)
        return self._earlier_rounds + self._segment.rounds

    @property
    def has_visitors(self) -> bool:
        return self._segment.visitors is not None

    def visitors(self, t: int) -> Ints:
        """The kind of visitor that each run meets in round t."""
        assert self._segment.visitors is not None
        kinds: Ints = self._segment.visitors[t - 1 - self._earlier_rounds]
        return kinds

    def pay(self, t: int, choices: Ints, cells: Ints, predict: Predict = cannot_predict) -> Floats:
        """What each run's pull pays. `cells` are the choices' places in a flattened array."""
        if self._buffer:
            return self._buffer.read(cells)
        segment, row = self._segment, t - 1 - self._earlier_rounds
        if self._adversary:
            payouts = np.array(self._adversary.payouts(t, predict), np.float64)
            self._adversary.observe(choices)
            self._set_by_adversary.append(payouts)
            return payouts.take(cells)
        if segment.payouts is not None:
            offered: Floats = segment.payouts[row]
            return offered.take(choices if offered.shape[1] == 1 else cells)
        self._states[cells] = states = self._states[cells] + streams.STEP
        means = segment.means[0 if segment.is_stationary else row].ravel()[cells]
        visitors = None if segment.visitors is None else segment.visitors[row]
        return self._world.pay(choices, means, streams.to_uniform(streams.mixed(states)), visitors)

    def score(self, choices: Ints, payouts: Floats) -> tuple[Floats, Bools]:
        """`Regret.add`, for all the rounds since the last call. They lie in one segment."""
        segment, first = self._segment, self._scored - self._earlier_rounds
        if self._adversary:
            segment, first = replace(segment, payouts=np.array(self._set_by_adversary)), 0
            self._set_by_adversary.clear()
        self._scored += len(choices)
        return self._regret.add(segment, first, choices, payouts)

    def final_regrets(self, pulls: Ints, runs: slice) -> Floats:
        """The final regrets of the slice `runs`. `pulls` covers all the runs."""
        if self._means_are_fixed:
            return regret_of_pulls(self._first.gaps[0][:, runs], pulls[:, runs])
        return self._regret.totals[runs].copy()

    def by_rank(self, pulls: Ints) -> Ints:
        """`pulls` with each run's machines sorted from the best to the worst."""
        return np.take_along_axis(pulls, self._first.gaps[0].argsort(0, kind="stable"), 0)
