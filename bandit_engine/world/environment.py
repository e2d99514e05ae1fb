"""One seeded run of a world, which players can enter at any round."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

from bandit_engine.base.arrays import Floats, Ints, read_only
from bandit_engine.knowledge.likeness import KindLikeness
from bandit_engine.world import streams
from bandit_engine.world.adversary import Adversary, Predict, cannot_predict
from bandit_engine.world.segments import Segment
from bandit_engine.world.visitors import VisitorWorld
from bandit_engine.world.world import World

_PAGE = 128  # In payouts. A call to NumPy costs as much as thousands of them.
_RUNS_IN_GROUP = 64


@lru_cache(maxsize=1)
def _group_streams(seed: int, machines: int, group: int) -> streams.Uint64s:
    """The payout generators of a group of runs.

    Runs are mostly played in order, and a group's generators cost little more than one run's.
    """
    runs = range(group * _RUNS_IN_GROUP, (group + 1) * _RUNS_IN_GROUP)
    return streams.machine_streams(seed, streams.Purpose.PAYOUTS, machines, runs)


class Environment:
    """The payouts and true means of one run. All of a game's players share it.

    It pays what a `VectorisedEnvironment` pays in that run. Machine p here is the world's machine
    `order[p]`. An `index` is a round's, from 0.
    """

    dice_by_machine = False  # Whether agents' random numbers, like the payouts, ignore the order.

    def __init__(
        self, world: World, seed: int, run: int, rounds: int, order: Sequence[int] = ()
    ) -> None:
        self.world, self.seed, self.run, self.rounds = world.of_run(seed, run), seed, run, rounds
        self.order = np.array(order or range(len(world)))
        self.setting, self.names = world.setting(rounds), world.names
        if order:
            self.names = tuple(world.names[machine] for machine in order)
            self.setting = replace(self.setting, names=self.names)
        group, place = divmod(run, _RUNS_IN_GROUP)
        self._streams = _group_streams(seed, len(world), group)[self.order, place, None]
        self._segments = segments = list(world.segments(seed, range(run, run + 1), rounds))
        self._starts = [0, *accumulate(segment.rounds for segment in segments[:-1])]
        # A row for each different state of the machines.
        self._means = self._joined([segment.means for segment in segments])
        self.means_move = len(self._means) > 1
        # What every machine pays in each round, shaped rounds × machines, if that is set ahead.
        self.payout_table: Floats | None = None
        if tables := [each.payouts for each in segments if each.payouts is not None]:
            self.payout_table = self._joined(tables)
        # The kind of visitor in each round, if the world has visitors.
        self.visitors: Ints | None = None
        if kinds := [each.visitors[:, 0] for each in segments if each.visitors is not None]:
            self.visitors = read_only(np.concatenate(kinds))
        self._pages: dict[tuple[int, int], Floats] = {}

    def __len__(self) -> int:
        return len(self.order)

    @cached_property
    def likeness(self) -> KindLikeness:
        return KindLikeness(self.setting.feature_table)

    @cached_property
    def means_by_kind(self) -> Floats | None:
        """The true means, shaped kinds × machines. None if the world has no such table."""
        if not isinstance(self.world, VisitorWorld):
            return None
        return read_only(self.world.means_by_kind[:, self.order])

    def segment_of(self, index: int) -> tuple[Segment, int]:
        """The round's segment, in the world's order of machines, and its row in that."""
        number = bisect_right(self._starts, index) - 1
        return self._segments[number], index - self._starts[number]

    # Payouts.

    def pay(self, index: int, machine: int, earlier_pulls: int) -> float:
        """What a pull pays in that round, after so many earlier pulls of the machine."""
        if self.payout_table is not None:
            return self.payout_table.item(index, machine)
        page, line = divmod(earlier_pulls, _PAGE)
        if (drawn := self._pages.get((machine, page))) is None:
            pulls = page * _PAGE + np.arange(_PAGE)
            drawn = self._pages[machine, page] = self.draw(slice(machine, machine + 1), pulls)[0]
        return self.pay_at(index, machine, drawn[line]) if self.means_move else drawn.item(line)

    def pay_all(self, indices: Ints, machine: int, earlier_pulls: int) -> Floats:
        """What `pay` gives for the machine's next pulls, which are made in these rounds."""
        if self.payout_table is not None:
            return self.payout_table[:, machine].take(indices)
        pulls = earlier_pulls + np.arange(len(indices))
        drawn: Floats = self.draw(slice(machine, machine + 1), pulls)[0]
        if self.means_move:
            means = self._means[self._rows[indices], machine]
            drawn = self.world.pay(self.order[[machine]], means, drawn, self._visitors_in(indices))
        return drawn.astype(np.float64)

    def draw(self, machines: slice, earlier_pulls: Ints) -> Floats:
        """The payouts of these pulls, or their uniform numbers for `pay_at` if means move."""
        chances = streams.to_uniform(streams.splitmix(self._streams[machines], earlier_pulls))
        if self.means_move:
            return chances
        means = self._means.T[machines]
        return self.world.pay(self.order[machines, None], means, chances, self._visitors_in(0))

    def pay_at(self, index: int, machine: int, chance: Any) -> float:
        """What a pull with this uniform number pays under that round's mean."""
        mean = self._means[self._rows[index], machine]
        visitor = None if self.visitors is None else self.visitors[index]
        return float(self.world.pay(self.order[machine], mean, chance, visitor))

    def _visitors_in(self, indices: Ints | int) -> Any:
        return None if self.visitors is None else self.visitors[indices]

    def adversary(self, choices: Sequence[int] | Ints = ()) -> "AdversaryRun | None":
        """A new adversary for a player who has made `choices`. None if the world has none."""
        if (adversary := self.world.adversary(self.seed, range(self.run, self.run + 1))) is None:
            return None
        run = AdversaryRun(adversary, self.order, self.rounds)
        for index, machine in enumerate(choices):
            run.pay(index, machine)
        return run

    # True means and their gaps.

    @cached_property
    def means_move_within_a_kind(self) -> bool:
        """Whether the means ever differ between two rounds with the same kind of visitor."""
        if self.visitors is None:
            return self.means_move
        _, firsts, kinds = np.unique(self.visitors, return_index=True, return_inverse=True)
        means = self._means[self._rows]
        return bool((means != means[firsts[kinds]]).any())

    def means_at(self, index: int) -> Floats:
        """The true means in that round. Past the last round, those of the last."""
        means: Floats = self._means[self._rows[min(index, self.rounds - 1)]]
        return means

    def means_through(self, indices: Ints) -> Floats:
        """The true means in these rounds, shaped rounds × machines."""
        return self._means[self._rows[indices]]

    def gaps_at(self, index: int) -> Floats:
        segment, row = self.segment_of(min(index, self.rounds - 1))
        gaps: Floats = segment.gaps[0 if segment.is_stationary else row, :, 0][self.order]
        return gaps

    # The rest is about regret against each round's best mean, so not for regret in hindsight.

    def costs(self, choices: Ints) -> Floats:
        """The gap of each pull in `choices`, which start at the first round."""
        return self._gaps[self._rows[: len(choices)], choices]

    def regret_by_machine(self, choices: Ints, pulls: Ints) -> Floats:
        """The regret from each machine. `pulls` counts each machine's entries in `choices`."""
        if self.means_move:
            return np.bincount(choices, self.costs(choices), len(self)).astype(np.float64)
        return self.gaps_at(0) * pulls

    @cached_property
    def best_totals(self) -> Floats:
        """Entry n is what always pulling the best machine pays on average in n rounds."""
        merit = self.setting.units.merit
        return self._totals(merit(merit(self._means).max(axis=1)))

    @cached_property
    def worst_regrets(self) -> Floats:
        """Entry n is the most regret that n rounds can bring."""
        return self._totals(self._gaps.max(axis=1))

    def _totals(self, per_row: Floats) -> Floats:
        """Entry n is the sum over n rounds, of a value given for each row of `_means`."""
        if self.means_move:
            return read_only(np.append(0, per_row[self._rows].cumsum()))
        # A product has none of a long sum's rounding.
        return read_only(np.arange(self.rounds + 1) * per_row)

    @cached_property
    def _gaps(self) -> Floats:
        return self._joined([segment.gaps for segment in self._segments])

    @cached_property
    def _rows(self) -> Ints:
        """For each round, its row in `_means` and `_gaps`."""
        if not self.means_move:
            return np.zeros(self.rounds, np.intp)
        lasting = [np.full(len(s.means), s.rounds // len(s.means)) for s in self._segments]
        return np.repeat(np.arange(len(self._means)), np.concatenate(lasting))

    def _joined(self, arrays: list[Floats]) -> Floats:
        """The segments' arrays as one, with the machines in this run's order."""
        return read_only(np.concatenate(arrays)[..., 0].take(self.order, axis=1))


class AdversaryRun:
    """An adversary against one player. `payout_table` keeps what it set in each round."""

    def __init__(self, adversary: Adversary, order: Ints, rounds: int) -> None:
        self._adversary, self._order = adversary, order
        self.payout_table: Floats = np.zeros((rounds, len(order)))

    def pay(self, index: int, machine: int, predict: Predict = cannot_predict) -> float:
        """Have the adversary set a round's payouts, and return `machine`'s. Call it in order."""
        order = self._order
        self.payout_table[index] = self._adversary.payouts(index + 1, lambda: order[predict()])[
            order, 0
        ]
        self._adversary.observe(order[[machine]])
        return self.payout_table.item(index, machine)
