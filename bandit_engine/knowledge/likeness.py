"""Which kinds of visitor count as “like this one”, in a machine's record."""

import numpy as np

from bandit_engine.base.arrays import Bools, Floats

# Up to so many kinds, each comes often enough to have a record of its own.
FEW_KINDS = 24
# With more, a record is of the nearest one kind in so many.
_ONE_IN = 10


class KindLikeness:
    """Compares kinds by their features, each measured in its own standard deviations."""

    def __init__(self, feature_table: Floats) -> None:
        spreads = feature_table.std(axis=1)
        varied = feature_table[spreads > 0]
        centred = varied - varied.mean(axis=1, keepdims=True)
        self._places = centred / spreads[spreads > 0, None]
        self._squares = (self._places**2).sum(axis=0)

    def kinds_like(self, kind: int) -> Bools:
        """That kind alone, or among many the nearest tenth. It always has those that look alike."""
        count = len(self._squares)
        if count <= FEW_KINDS:
            return np.isin(np.arange(count), kind)
        products = np.einsum("f,fk->k", self._places[:, kind], self._places)
        squared = self._squares + self._squares[kind] - 2 * products
        first_left_out = np.partition(squared, count // _ONE_IN)[count // _ONE_IN]
        # Those that tie with it stay out too, so kinds with nothing in common are never pooled.
        rounding = 1e-9 * (1 + self._squares[kind])
        alike: Bools = (squared < first_left_out - rounding) | (squared <= rounding)
        return alike
