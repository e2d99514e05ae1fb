"""Deals one run of a world, for players who go back and forth in it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np

from bandit_engine.base.arrays import Floats, Ints, read_only
from bandit_engine.world import streams
from bandit_engine.world.world import World

# In payouts. A call to NumPy costs as much as thousands of them, unless they are fractional.
_PAGE, _LARGEST_PAGE, _FIRST_DEAL = 128, 1024, 4096
_RUNS_IN_GROUP = 64


@lru_cache(maxsize=1)
def _group_streams(seed: int, machines: int, group: int) -> streams.Words:
    """Runs are mostly dealt in order, and a group's streams cost little more than one run's."""
    runs = range(group * _RUNS_IN_GROUP, (group + 1) * _RUNS_IN_GROUP)
    return streams.machine_streams(seed, streams.Purpose.PAYOUTS, machines, runs)


class Environment:
    """One run, paid as it is among many. Machine p here is the world's machine `order[p]`.

    An `index` is a round's, from 0.
    """

    luck_by_machine = False  # Whether agents' dice, like the payouts, ignore the order.

    def __init__(
        self, world: World, seed: int, run: int, rounds: int, order: Sequence[int] = ()
    ) -> None:
        self.world, self.seed, self.run, self.rounds = world.of_run(seed, run), seed, run, rounds
        self.order = np.array(order or range(len(world)))
        self.names = tuple(world.names[machine] for machine in self.order.tolist())
        self.setting = replace(world.setting(rounds), names=self.names)
        runs = range(run, run + 1)
        group, place = divmod(run, _RUNS_IN_GROUP)
        self._streams = _group_streams(seed, len(world), group)[self.order, place, None]
        # A row for each different state of the machines.
        self._segments = segments = list(world.segments(seed, runs, rounds))
        self._means = read_only(np.concatenate([s.means[:, self.order, 0] for s in segments]))
        self._gaps = read_only(np.concatenate([s.gaps[:, self.order, 0] for s in segments]))
        self._stands_still = len(self._means) == 1 and not world.pays_by_round
        self._pages: dict[tuple[int, int], Floats] = {}

    def __len__(self) -> int:
        return len(self.order)

    # Payouts.

    def pay(self, index: int, machine: int, earlier_pulls: int) -> float:
        page, line = divmod(earlier_pulls, _PAGE)
        if (dealt := self._pages.get((machine, page))) is None:
            pulls = page * _PAGE + np.arange(_PAGE)
            dealt = self._pages[machine, page] = self._deal(slice(machine, machine + 1), pulls)[0]
        return dealt.item(line) if self._stands_still else self._pay(index, machine, dealt[line])

    def pay_all(self, indices: Ints, machine: int, earlier_pulls: int) -> Floats:
        """What `pay` gives for the machine's next pulls, which are made in these rounds."""
        pulls = earlier_pulls + np.arange(len(indices))
        dealt: Floats = self._deal(slice(machine, machine + 1), pulls)[0]
        if not self._stands_still:
            rounds: Any = indices + 1
            means = self._means[self._rows[indices], machine]
            dealt = self.world.pay(rounds, self.order[[machine]], means, dealt)
        return dealt.astype(np.float64)

    def payer(
        self, choices: list[int], payouts: list[float], as_machine: Callable[[Any], int] = int
    ) -> Callable[[int, Any], float]:
        """A quicker `pay(t, machine)`, for a player who starts at round 1 and never goes back.

        It logs each pull in the two lists. A win or a loss is an int, which a student may add to
        one or use as an index. `as_machine` reads a choice that is not a plain machine's number.
        """
        number = int if self.setting.binary else float
        ahead = min(self.rounds, _FIRST_DEAL) if self.setting.fractional else _FIRST_DEAL
        first = self._deal(slice(None), np.arange(min(ahead // len(self) + 1, self.rounds)))
        piles = [chain.from_iterable(self._pile(*each)) for each in enumerate(first)]

        count = len(piles)

        def pay_as_dealt(t: int, machine: Any) -> float:
            if type(machine) is not int or not 0 <= machine < count:
                machine = as_machine(machine)
            choices.append(machine)
            payout: float = next(piles[machine])
            payouts.append(payout)
            return payout

        def pay_by_round(t: int, machine: Any) -> float:
            chance = pay_as_dealt(t, machine)
            payouts[-1] = number(self._pay(t - 1, choices[-1], chance))
            return payouts[-1]

        return pay_as_dealt if self._stands_still else pay_by_round

    def _pile(self, machine: int, page: Floats) -> Iterator[Iterable[float]]:
        whole, dealt = self.setting.binary and self._stands_still, 0
        while True:
            yield page.astype(np.uint8).tobytes() if whole else page.tolist()
            dealt += len(page)
            pulls = dealt + np.arange(min(dealt + 16, _LARGEST_PAGE, self.rounds - dealt))
            page = self._deal(slice(machine, machine + 1), pulls)[0]

    def _deal(self, machines: slice, earlier_pulls: Ints) -> Floats:
        """Payouts if the means stand still. If not, only their uniform numbers are known ahead."""
        chances = streams.to_uniform(streams.splitmix(self._streams[machines], earlier_pulls))
        if not self._stands_still:
            return chances
        return self.world.pay(1, self.order[machines, None], self._means.T[machines], chances)

    def _pay(self, index: int, machine: int, chance: Any) -> float:
        mean = self._means[self._rows[index], machine]
        return float(self.world.pay(index + 1, self.order[machine], mean, chance))

    # Means and regret.

    @property
    def means_move(self) -> bool:
        return len(self._means) > 1

    def means_at(self, index: int) -> Floats:
        """Past the last round they stay as they were in it."""
        means: Floats = self._means[self._rows[min(index, self.rounds - 1)]]
        return means

    def means_through(self, indices: Ints) -> Floats:
        """Shaped rounds × machines."""
        return self._means[self._rows[indices]]

    def gaps_at(self, index: int) -> Floats:
        gaps: Floats = self._gaps[self._rows[min(index, self.rounds - 1)]]
        return gaps

    def cost(self, index: int, machine: int) -> float:
        """The regret of that pull."""
        return self._gaps.item(self._rows.item(index), machine)

    def costs(self, choices: Ints) -> Floats:
        """The regret of each of a game's first pulls."""
        if self._stands_still:
            return self.gaps_at(0).take(choices)
        return self._gaps[self._rows[: len(choices)], choices]

    def regret_by_machine(self, choices: Ints, pulls: Ints) -> Floats:
        """`pulls` counts the choices of each machine."""
        if self._stands_still:
            return self.gaps_at(0) * pulls
        return np.bincount(choices, self.costs(choices), len(self)).astype(np.float64)

    def realised_regret(self, rounds: int | slice, totals: Any) -> Any:
        """How much worse these totals are than the best machine's average in so many rounds."""
        return self.setting.units.merit(self.best_totals[rounds] - totals)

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
        if self._stands_still:  # A product has none of a long sum's rounding.
            return read_only(np.arange(self.rounds + 1) * per_row)
        return read_only(np.append(0, per_row[self._rows].cumsum()))

    @cached_property
    def _rows(self) -> Ints:
        """The row of each round."""
        if self._stands_still:
            return np.zeros(self.rounds, np.intp)
        lasting = [np.full(len(s.means), s.rounds // len(s.means)) for s in self._segments]
        return np.repeat(np.arange(len(self._means)), np.concatenate(lasting))
