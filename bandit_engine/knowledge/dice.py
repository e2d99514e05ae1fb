"""A player's own randomness, apart from the payouts and from every other player's."""

import zlib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from bandit_engine.base.arrays import Bools, Floats, Ints, cells_of
from bandit_engine.knowledge.beta_draws import draw_beta

# More would not stay in the processor's cache beside a full batch.
_ROWS_AT_A_TIME = 16
_FEW_CELLS = 1500
_FEW_TIES = 8  # So few are settled sooner one by one.

# Each generator's state, and the rows of uniform numbers that were rolled ahead.
DiceState = tuple[list[Mapping[str, Any]], list[list[float]]]


class Dice:
    """Random numbers for consecutive blocks of runs, one column a run.

    Each block has its own generator, so a run rolls the same whichever blocks it is computed
    with. The stream follows the policy's name and not its parameters, so that changing a
    parameter changes the play and not the uniforms.
    """

    def __init__(self, seed: int, name: str, blocks: Sequence[range], copy: int = 0) -> None:
        first = blocks[0].start
        self._blocks = [
            (
                slice(block.start - first, block.stop - first),
                np.random.default_rng(
                    np.random.SeedSequence(
                        seed, spawn_key=(zlib.crc32(name.encode()), copy, block.start)
                    )
                ),
            )
            for block in blocks
        ]
        # Uniform numbers are rolled a page at a time. Most picks have no tie and never read theirs,
        # so the count of used rows may run past the page until the generators are next needed.
        self._page: Floats = np.empty(0)
        self._used = 0

    def state(self) -> DiceState:
        self._catch_up()
        generators = [rng.bit_generator.state for _, rng in self._blocks]
        return generators, self._page[self._used :].tolist()

    def restore(self, state: DiceState) -> None:
        for (_, rng), generator in zip(self._blocks, state[0], strict=True):
            rng.bit_generator.state = generator
        self._page, self._used = np.array(state[1]), 0

    def uniform(self) -> Floats:
        """One number in [0, 1) for each run."""
        self._used += 1
        self._catch_up()
        row: Floats = self._page[self._used - 1]
        return row

    def skip_pick(self) -> None:
        """Move on as a pick does."""
        self._used += 1

    def beta(self, a: Floats, b: Floats) -> Floats:
        self._catch_up()
        return _side_by_side([draw_beta(rng, a[:, at], b[:, at]) for at, rng in self._blocks])

    def standard_normal(self, rows: int) -> Floats:
        self._catch_up()
        return _side_by_side(
            [rng.standard_normal((rows, at.stop - at.start)) for at, rng in self._blocks]
        )

    def pick(self, candidates: Bools) -> Ints:
        """For each run, one of its candidate machines, each as likely as the others."""
        return self.pick_with_cells(candidates)[0]

    def pick_with_cells(self, candidates: Bools) -> tuple[Ints, Ints]:
        """What `pick` gives, and where those machines lie in the flattened `candidates`."""
        machines, runs = candidates.shape
        if runs > 1 and machines * runs >= _FEW_CELLS:
            choices = self._pick_in_large_batch(candidates)
            return choices, cells_of(choices, runs)
        [found] = candidates.ravel().nonzero()
        surplus = len(found) - runs
        if runs == 1:
            if surplus:
                found = found[[int(self.uniform()[0] * len(found))]]
            else:
                self._used += 1
            return found, found
        if surplus > _FEW_TIES:
            choices = _pick_by_rank(candidates, self.uniform())
            return choices, cells_of(choices, runs)
        machine_of, run_of, first_cells = _coordinates(machines, runs)
        cells, their_runs = first_cells.copy(), run_of[found]
        cells[their_runs] = found
        if surplus:  # A run with a tie has kept only one of its cells.
            uniforms = self.uniform()
            for run in their_runs[cells[their_runs] != found].tolist():
                cells[run] = _pick_in_run(candidates, uniforms, run) * runs + run
        else:
            self._used += 1
        return machine_of[cells], cells

    def _pick_in_large_batch(self, candidates: Bools) -> Ints:
        """Here sums over bytes are quicker than a search for the candidates."""
        flags, numbers = candidates.view(np.uint8), _small_numbers(len(candidates))
        choices = np.asarray(np.maximum.reduce(flags * numbers), np.intp)
        if np.count_nonzero(candidates) == len(choices):
            self._used += 1
            return choices
        uniforms = self.uniform()
        [tied] = (np.add.reduce(flags, dtype=numbers.dtype) > 1).nonzero()
        if len(tied) > _FEW_TIES:
            choices[tied] = _pick_by_rank(candidates.take(tied, axis=1), uniforms[tied])
        else:
            for run in tied.tolist():
                choices[run] = _pick_in_run(candidates, uniforms, run)
        return choices

    def _catch_up(self) -> None:
        """Roll the page that holds the last used row, and jump over any before it."""
        if self._used <= len(self._page):
            return
        unread, last = divmod(self._used - len(self._page) - 1, _ROWS_AT_A_TIME)
        parts = []
        for at, rng in self._blocks:
            runs = at.stop - at.start
            if unread:  # Each uniform number takes one step of the generator.
                cast(np.random.PCG64, rng.bit_generator).advance(unread * _ROWS_AT_A_TIME * runs)
            parts.append(rng.random((_ROWS_AT_A_TIME, runs)))
        self._page, self._used = _side_by_side(parts), last + 1


class DiceByMachine(Dice):
    """Dice for one run that give each machine the same numbers, wherever it stands in the row.

    Position p holds the world's machine `order[p]`.
    """

    def __init__(self, seed: int, name: str, copy: int, order: Ints) -> None:
        super().__init__(seed, name, [range(1)], copy)
        self._order, self._positions = order, order.argsort()

    def beta(self, a: Floats, b: Floats) -> Floats:
        return super().beta(a[self._positions], b[self._positions])[self._order]

    def standard_normal(self, rows: int) -> Floats:
        return super().standard_normal(rows)[self._order]

    def pick(self, candidates: Bools) -> Ints:
        return self._positions[super().pick(candidates[self._positions])]


@lru_cache(maxsize=16)
def _coordinates(machines: int, runs: int) -> tuple[Ints, Ints, Ints]:
    """The machine and the run of each cell, and the first cell of each run."""
    return *np.divmod(np.arange(machines * runs), runs), np.arange(runs)


@cache
def _small_numbers(count: int) -> NDArray[np.unsignedinteger]:
    return np.arange(count, dtype=np.min_scalar_type(count))[:, None]


def _pick_in_run(candidates: Bools, uniforms: Floats, run: int) -> int:
    [among] = candidates[:, run].nonzero()
    return among.item(int(uniforms.item(run) * len(among)))


def _pick_by_rank(candidates: Bools, uniforms: Floats) -> Ints:
    running_count = candidates.cumsum(axis=0)
    choices: Ints = (running_count > uniforms * running_count[-1]).argmax(axis=0)
    return choices


def _side_by_side(parts: list[Floats]) -> Floats:
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1)
