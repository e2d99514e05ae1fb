"""Each machine's ridge regression, in each run: A = ridge · I + Σ x xᵀ, and θ̂ = A⁻¹ Σ r x."""

import math
from abc import ABC, abstractmethod

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.evidence import Evidence, Setting

_MANY_FEATURES = 24


class Regression(ABC):
    """A way to store and update the regressions. All that changes lives in the evidence."""

    @abstractmethod
    def start(self, seen: Evidence, ridge: float) -> None: ...

    @abstractmethod
    def centres(self, seen: Evidence) -> Floats:
        """x·θ̂ for each run's visitor, shaped machines × runs."""

    @abstractmethod
    def spreads(self, seen: Evidence) -> Floats:
        """√(xᵀA⁻¹x), shaped likewise."""

    @abstractmethod
    def learn(self, seen: Evidence, cells: Ints, rewards: Floats) -> None: ...

    @abstractmethod
    def thetas_and_roots(self, seen: Evidence) -> tuple[Floats, Floats]:
        """In a game of one run, as a `LinearFit` holds them."""


class FullRegression(Regression):
    """Sherman–Morrison on a square root S of A⁻¹ = S Sᵀ, which is Potter's form.

    xᵀA⁻¹x is then a sum of squares. It cannot be rounded below 0, and it keeps the digits that
    ties need when the features are large or the ridge is small.
    """

    def start(self, seen: Evidence, ridge: float) -> None:
        size, shape = len(seen.setting.features[0]), seen.pulls.shape
        if size >= _MANY_FEATURES and shape[1] > 1:
            # Each matrix lies in one piece, so learning does not sweep through all the others.
            roots = np.zeros((*shape, size, size)).transpose(2, 3, 0, 1)
        else:
            roots = np.zeros((size, size, *shape))
        roots[range(size), range(size)] = 1 / math.sqrt(ridge)
        seen.memory.update(roots=roots, thetas=np.zeros((size, *shape)))

    def centres(self, seen: Evidence) -> Floats:
        centres: Floats = np.einsum("ikr,ir->kr", seen.memory["thetas"], seen.features)
        return centres

    def spreads(self, seen: Evidence) -> Floats:
        whitened = np.einsum("ijkr,ir->jkr", seen.memory["roots"], seen.features)
        whitened = np.ascontiguousarray(whitened)  # The order of a sum follows the layout.
        spreads: Floats = np.sqrt(np.einsum("jkr,jkr->kr", whitened, whitened))
        return spreads

    def learn(self, seen: Evidence, cells: Ints, rewards: Floats) -> None:
        x = seen.features
        all_roots = seen.memory["roots"].reshape(len(x), len(x), -1)
        all_thetas = seen.memory["thetas"].reshape(len(x), -1)
        roots, thetas = _of_cells(all_roots, cells), all_thetas.take(cells, axis=1)
        whitened = np.einsum("ijr,ir->jr", roots, x)
        gain = np.einsum("ijr,jr->ir", roots, whitened)  # A⁻¹x
        divisor = 1 + np.einsum("jr,jr->r", whitened, whitened)
        thetas += gain * ((rewards - np.einsum("ir,ir->r", thetas, x)) / divisor)
        roots -= gain[:, None] * (whitened / (divisor + np.sqrt(divisor)))
        all_roots[:, :, cells], all_thetas[:, cells] = roots, thetas

    def thetas_and_roots(self, seen: Evidence) -> tuple[Floats, Floats]:
        return seen.memory["thetas"][..., 0].T, seen.memory["roots"][..., 0].transpose(2, 0, 1)


def _of_cells(all_roots: Floats, cells: Ints) -> Floats:
    """`take` is the quicker, but it would first copy the whole of an array in another layout."""
    if all_roots.flags.c_contiguous:
        return all_roots.take(cells, axis=2)
    return np.ascontiguousarray(all_roots[:, :, cells])


class OneHotRegression(Regression):
    """With one-hot kinds A is diagonal, and a round reads and writes only its visitor's entry."""

    def start(self, seen: Evidence, ridge: float) -> None:
        shape = (len(seen.setting.features), *seen.pulls.shape)
        seen.memory.update(diagonal=np.full(shape, ridge), sums=np.zeros(shape))

    def centres(self, seen: Evidence) -> Floats:
        return seen.of_visitor("sums") / seen.of_visitor("diagonal")

    def spreads(self, seen: Evidence) -> Floats:
        return 1 / np.sqrt(seen.of_visitor("diagonal"))

    def learn(self, seen: Evidence, cells: Ints, rewards: Floats) -> None:
        places = seen.visitor * seen.pulls.size + cells
        seen.memory["diagonal"].ravel()[places] += 1
        seen.memory["sums"].ravel()[places] += rewards

    def thetas_and_roots(self, seen: Evidence) -> tuple[Floats, Floats]:
        diagonal, sums = (seen.memory[name][..., 0].T for name in ("diagonal", "sums"))
        return sums / diagonal, np.eye(diagonal.shape[1]) / np.sqrt(diagonal)[:, None]


_FULL, _ONE_HOT = FullRegression(), OneHotRegression()


def regression_for(setting: Setting) -> Regression:
    return _ONE_HOT if setting.kinds_are_one_hot else _FULL
