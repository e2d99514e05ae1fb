"""Perfect play on Bernoulli machines whose means are drawn uniformly, by backward induction.

A state is each machine's pulls and wins. Its value V is the wins that perfect play expects from
the rounds that are left. docs/mathematics.md has the definitions.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, listed

# By the number of machines. Each of these tables takes under 20 MB.
MOST_ROUNDS = {2: 100, 3: 40, 4: 30, 5: 25}
REACH = listed([f"{count} machines × {most} rounds" for count, most in MOST_ROUNDS.items()], "and")

Pulls = tuple[int, ...]  # Each machine's pulls, the most first.
Records = NDArray[np.int32]  # Pulls × 256 + wins, so that both are sorted together.


def is_solvable(machines: int, rounds: int) -> bool:
    return 1 <= rounds <= MOST_ROUNDS.get(machines, 0)


def check_solvable(machines: int, rounds: int) -> None:
    if not is_solvable(machines, rounds):
        size = f"{counted(machines, 'machine')} × {counted(rounds, 'round')}"
        raise InputError(f"Perfect play is solved up to {REACH}, not {size}.")


def win_chances(pulls: Ints, wins: Ints | Floats) -> Floats:
    """The chance that the next pull wins: the mean of the posterior, from a uniform prior."""
    return (wins + 1) / (pulls + 2)


def action_value(chance: Floats, after_win: Floats, after_loss: Floats) -> Floats:
    """Q: the wins expected from a pull and from perfect play after it."""
    return after_loss + chance * (1 + after_win - after_loss)


class ValueTable:
    """V for every state of a game. It is solved when first read, or ahead of that by `solving`.

    Machines are interchangeable, so they are sorted by their pulls. The states with the same pulls
    make one dense page, with an axis for each machine's wins. A page then follows from slices of
    the next round's pages, and no state is ever searched for.
    """

    def __init__(self, machines: int, rounds: int) -> None:
        check_solvable(machines, rounds)
        self.machines, self.rounds = machines, rounds
        # Where each page starts, by its pulls. The nth most pulled machine has at most 1/n of them.
        self._starts = np.zeros([rounds // n + 1 for n in range(1, machines + 1)], np.intp)
        self._unsolved: list[Pulls] = []  # The last is solved first.
        size = 0
        for played in range(rounds):
            for pulls in _partitions(played, machines, played):
                self._unsolved.append(pulls)
                self._starts[pulls] = size
                size += prod(count + 1 for count in pulls)
        # Nothing is left to win after the last round, so those pages all lie on the same zeros.
        last = _partitions(rounds, machines, rounds)
        for pulls in last:
            self._starts[pulls] = size
        self._values = np.zeros(size + max(prod(count + 1 for count in pulls) for pulls in last))
        # What each outcome of each pull adds to the records: machines × outcomes × pulls × 1.
        pulled = np.eye(machines, dtype=np.intp)[:, None, :, None]
        self._each_pull = _packed(pulled, pulled * np.array([1, 0])[:, None, None])

    def solving(self) -> Iterator[None]:
        """Solves a page in each step, which takes under a millisecond. It may be left off."""
        while self._unsolved:
            self._solve(self._unsolved[-1])
            self._unsolved.pop()
            yield

    def values(self, pulls: Ints, wins: Ints) -> Floats:
        """V of some states. The first axis of each argument runs over the machines."""
        return self._look_up(_packed(pulls, wins))

    def values_after(self, pulls: Ints, wins: Ints) -> tuple[Floats, Floats]:
        """V after a win, and after a loss, at each machine. All are shaped machines × states."""
        after_win, after_loss = self._look_up(_packed(pulls, wins)[:, None, None] + self._each_pull)
        return after_win, after_loss

    def action_values(self, pulls: Ints, wins: Ints) -> Floats:
        """Q of each machine, in states that have a round left. All are shaped machines × states."""
        return action_value(win_chances(pulls, wins), *self.values_after(pulls, wins))

    def _look_up(self, records: Records) -> Floats:
        for _ in self.solving():
            pass
        first, *others = _sorted_down(records)
        page, within_page = first >> 8, first & 255
        for record, size in zip(others, self._starts.shape[1:], strict=True):
            count = record >> 8
            page, within_page = page * size + count, within_page * (count + 1) + (record & 255)
        values: Floats = self._values.take(self._starts.take(page) + within_page)
        return values

    def _solve(self, pulls: Pulls) -> None:
        page = self._page(pulls)
        for machine, count in enumerate(pulls):
            # Of machines with equal pulls, a pull of the first keeps them sorted.
            first = pulls.index(count)
            if machine == first:
                after = self._page((*pulls[:first], count + 1, *pulls[first + 1 :]))
                before = (slice(None),) * first
                chances = _chances_along(count, self.machines - 1 - first)
                worth = action_value(chances, after[*before, 1:], after[*before, :-1])
            np.maximum(page, worth.swapaxes(first, machine), out=page)

    def _page(self, pulls: Pulls) -> Floats:
        shape, start = [count + 1 for count in pulls], self._starts.item(pulls)
        return self._values[start : start + prod(shape)].reshape(shape)


@lru_cache(maxsize=8)  # Enough that a visit to the puzzles keeps the open match's.
def value_table(machines: int, rounds: int) -> ValueTable:
    """The table that this process shares. An InputError refuses a game beyond the `REACH`."""
    return ValueTable(machines, rounds)


@cache
def _chances_along(pulls: int, later_axes: int) -> Floats:
    """The win chance for each count of wins, shaped to run along one axis of a page."""
    return win_chances(np.array(pulls), np.arange(pulls + 1)).reshape(-1, *[1] * later_axes)


def _partitions(total: int, parts: int, most: int) -> list[Pulls]:
    """Every way to share `total` among so many parts of at most `most`, the largest first."""
    if parts == 1:
        return [(total,)]
    return [
        (first, *rest)
        for first in range(-(-total // parts), min(total, most) + 1)
        for rest in _partitions(total - first, parts - 1, first)
    ]


def _packed(pulls: Ints, wins: Ints) -> Records:
    return (pulls << 8 | wins).astype(np.int32)


def _sorted_down(records: Records) -> list[Records]:
    """Sorted along the first axis, which is so short that swaps are quicker than `np.sort`."""
    rows = list(records)
    for end in range(len(rows) - 1, 0, -1):
        for upper in range(end):
            pair = rows[upper], rows[upper + 1]
            rows[upper], rows[upper + 1] = np.maximum(*pair), np.minimum(*pair)
    return rows
