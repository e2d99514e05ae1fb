"""A player's own randomness, apart from the payouts and from every other player's."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.knowledge.beta_draws import draw_beta

# More would not stay in the processor's cache beside a full batch.
_ROWS_AT_A_TIME = 16
_FEW_CELLS = 1500
_FEW_TIES = 6  # So few are settled sooner one by one.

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
        self._uniform_rows: Iterator[Floats] = iter(())

    def state(self) -> DiceState:
        rows = list(self._uniform_rows)
        self._uniform_rows = iter(rows)
        return [rng.bit_generator.state for _, rng in self._blocks], [row.tolist() for row in rows]

    def restore(self, state: DiceState) -> None:
        for (_, rng), generator in zip(self._blocks, state[0], strict=True):
            rng.bit_generator.state = generator
        self._uniform_rows = iter(np.array(state[1]))

    def uniform(self) -> Floats:
        """One number in [0, 1) for each run."""
        row = next(self._uniform_rows, None)
        if row is None:
            rows = [rng.random((_ROWS_AT_A_TIME, at.stop - at.start)) for at, rng in self._blocks]
            self._uniform_rows = iter(_side_by_side(rows))
            row = next(self._uniform_rows)
        return row

    def beta(self, a: Floats, b: Floats) -> Floats:
        return _side_by_side([draw_beta(rng, a[:, at], b[:, at]) for at, rng in self._blocks])

    def standard_normal(self, rows: int) -> Floats:
        return _side_by_side(
            [rng.standard_normal((rows, at.stop - at.start)) for at, rng in self._blocks]
        )

    def pick(self, candidates: Bools) -> Ints:
        """For each run, one of its candidate machines, each as likely as the others."""
        uniforms = self.uniform()
        surplus = np.count_nonzero(candidates) - candidates.shape[1]
        if surplus > _FEW_TIES and candidates.size < _FEW_CELLS:
            return _pick_by_rank(candidates, uniforms)
        choices = _sole_candidates(candidates)
        if surplus:
            small = _small_numbers(len(candidates)).dtype
            [tied] = (np.add.reduce(candidates.view(np.uint8), dtype=small) > 1).nonzero()
            if len(tied) > _FEW_TIES:
                choices[tied] = _pick_by_rank(candidates.take(tied, axis=1), uniforms[tied])
            else:
                for run in tied.tolist():
                    [among] = candidates[:, run].nonzero()
                    choices[run] = among[int(uniforms[run] * len(among))]
        return choices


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


def _sole_candidates(candidates: Bools) -> Ints:
    """Each run's one candidate, if it has no tie. In a large batch, bytes beat argmax."""
    if candidates.size < _FEW_CELLS:
        first: Ints = candidates.argmax(0)
        return first
    numbered = candidates.view(np.uint8) * _small_numbers(len(candidates))
    return np.asarray(np.maximum.reduce(numbered), np.intp)


@cache
def _small_numbers(count: int) -> NDArray[np.unsignedinteger]:
    return np.arange(count, dtype=np.min_scalar_type(count))[:, None]


def _pick_by_rank(candidates: Bools, uniforms: Floats) -> Ints:
    running_count = candidates.cumsum(axis=0)
    choices: Ints = (running_count > uniforms * running_count[-1]).argmax(axis=0)
    return choices


def _side_by_side(parts: list[Floats]) -> Floats:
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1)
