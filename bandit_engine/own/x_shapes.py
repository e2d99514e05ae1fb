"""The shapes in which homework takes a visitor's features."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats


@dataclass(frozen=True)
class VisitorFeatures:
    """A round's visitor. `x` is a copy, which the student's code may change."""

    x: Floats
    kind: int
    arms: int
    arm: int = 0  # The one that was pulled, once there is one.


Form = Callable[[VisitorFeatures], object]


@dataclass(frozen=True)
class XShape:
    """What the choosing method is given, and what the learning method is."""

    wording: str
    to_choose: Form
    to_learn: Form
    has_blocks: bool = False  # Then a vector has a block of features for each arm.


def feature_names(count: int) -> list[str]:
    return [f"x{number + 1}" for number in range(count)]


def _flat(visitor: VisitorFeatures) -> Floats:
    return visitor.x


def _column(visitor: VisitorFeatures) -> Floats:
    return visitor.x[:, None]


def _rows(visitor: VisitorFeatures) -> Floats:
    return visitor.x[None].repeat(visitor.arms, axis=0)


def _columns(visitor: VisitorFeatures) -> Floats:
    return _rows(visitor)[:, :, None]


def _joined(visitor: VisitorFeatures) -> Floats:
    return _rows(visitor).ravel()


def _by_arm(visitor: VisitorFeatures) -> dict[int, Floats]:
    return dict(enumerate(_rows(visitor)))


def _blocks(visitor: VisitorFeatures) -> Floats:
    """With these, one model for all arms is the same as a model for each."""
    return (np.eye(visitor.arms)[:, :, None] * visitor.x).reshape(visitor.arms, -1)


def _alike(wording: str, form: Form, *, has_blocks: bool = False) -> XShape:
    return XShape(wording, form, form, has_blocks)


_ROWS, _COLUMNS = "a row for each arm", "a column vector for each arm"
_BLOCKS = "a row for each arm, with the features in that arm's block and 0 elsewhere"
_OWN = ", and the pulled arm's alone to learn from"
# In the order in which they are tried.
X_SHAPES = {
    "flat": _alike("a flat array", _flat),
    "column": _alike("a column vector", _column),
    "list": _alike("a list", lambda visitor: visitor.x.tolist()),
    "row": _alike("a matrix of one row", lambda visitor: visitor.x[None]),
    "dict": _alike(
        "a dict by the features' names",
        lambda visitor: dict(zip(feature_names(len(visitor.x)), visitor.x.tolist(), strict=True)),
    ),
    "blocks": _alike(_BLOCKS, _blocks, has_blocks=True),
    "blocks_then_one": XShape(_BLOCKS + _OWN, _blocks, lambda g: _blocks(g)[g.arm], True),
    "rows": _alike(_ROWS, _rows),
    "rows_then_one": XShape(_ROWS + _OWN, _rows, _flat),
    "columns": _alike(_COLUMNS, _columns),
    "columns_then_one": XShape(_COLUMNS + _OWN, _columns, _column),
    "by_arm": _alike("a dict by arm", _by_arm),
    "by_arm_then_one": XShape("a dict by arm" + _OWN, _by_arm, _flat),
    "joined": _alike("one copy for each arm, end to end", _joined),
    "kind": _alike("the number of the visitor's kind", lambda visitor: visitor.kind),
}
