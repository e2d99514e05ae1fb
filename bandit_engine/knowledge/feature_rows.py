"""The features of thousands of kinds, held as one array."""

from collections.abc import Sequence
from typing import Any, overload

import numpy as np

from bandit_engine.base.arrays import Floats

Row = tuple[float, ...]


class FeatureRows(Sequence[Row]):
    """Reads as a tuple of rows, but is quick to hash, compare, pickle and hand to NumPy."""

    def __init__(self, table: Floats) -> None:
        """`table` is shaped kinds × features."""
        self._shape, self._content = table.shape, table.T.tobytes()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        table = np.frombuffer(self._content).reshape(self._shape, order="F")
        return np.array(table, dtype, copy=copy)

    def __len__(self) -> int:
        return int(self._shape[0])

    @overload
    def __getitem__(self, kind: int) -> Row: ...
    @overload
    def __getitem__(self, kind: slice) -> tuple[Row, ...]: ...
    def __getitem__(self, kind: int | slice) -> Row | tuple[Row, ...]:
        found = self.__array__()[kind].tolist()
        return tuple(map(tuple, found)) if isinstance(kind, slice) else tuple(found)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FeatureRows) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self._content)

    def __repr__(self) -> str:
        return f"<{self._shape[0]} rows of {self._shape[1]} features>"
