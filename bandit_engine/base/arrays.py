"""Array types. Where an array holds many runs, they are its last axis."""

from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

Scalar = TypeVar("Scalar", bound=np.generic)

_LONG_ROW = 300


def read_only(array: NDArray[Scalar]) -> NDArray[Scalar]:
    """A view through which the array cannot be changed."""
    view = array.view()
    view.flags.writeable = False
    return view


def operand(number: float) -> NDArray[Any]:
    """The number as an array of no dimensions, which NumPy takes much sooner than a number."""
    return read_only(np.array(number))


def largest(values: Floats) -> float:
    """The maximum, or NaN if any is NaN. Up to a thousand values, it is far quicker than max()."""
    return values.item(values.argmax())


def smallest(values: Floats) -> float:
    return values.item(values.argmin())


def cells_of(choices: Ints, runs: int) -> Ints:
    """Where each run's chosen machine lies in a flattened machines × runs array."""
    if runs == 1:
        return choices
    width, columns = _width_and_columns(runs)
    cells: Ints = choices * width
    cells += columns
    return cells


@lru_cache(maxsize=16)
def _width_and_columns(runs: int) -> tuple[Ints, Ints]:
    return operand(runs), np.arange(runs)


def running_totals(start: Floats, terms: Floats) -> Floats:
    """Overwrites `terms` with their totals down axis 0, added one by one to `start`."""
    terms[0] += start
    if terms[0].size < _LONG_ROW:
        return terms.cumsum(axis=0, out=terms)
    for before, row in pairwise(terms):  # The same sums, and far sooner for long rows.
        row += before
    return terms
