"""Finds the shape in which a class takes the features, by short games. This runs in the child only.

Its text seldom shows that: `x @ x.T` is right for a column, and a slip for a flat array.
"""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress

import numpy as np

from bandit_engine.knowledge.evidence import Setting
from bandit_engine.own.adapting import make_plain
from bandit_engine.own.arms import as_arm
from bandit_engine.own.interface import X_SHAPE, Interface
from bandit_engine.own.mistakes import OpenChoice
from bandit_engine.own.x_shapes import X_SHAPES
from bandit_engine.policies.own import OwnPolicy

_ROUNDS = 24
# No two sizes are alike, so that an index along the wrong side fails.
_FEATURES = (1.0, 0.3, -0.8), (1.0, -0.9, 0.2), (1.0, 0.6, 0.7), (1.0, -0.1, -0.4)
_SETTING = Setting(5, 1000, features=_FEATURES, kind_names=("A", "B", "C", "D"))
_RIVALS = "column", "list"  # Code that is written for these may also run on a flat array.


def x_shape_of(fresh_class: Callable[[], type], interface: Interface, own: OwnPolicy) -> str:
    """The first shape in which it plays, or else the one in which it gets furthest.

    If it plays in two and chooses differently, only its user can say.
    """
    steps: dict[str, list[int]] = {}
    for name, shape in X_SHAPES.items():
        if interface.has_one_model or not shape.has_blocks:
            steps[name] = _trial(fresh_class, interface, name)
            if len(steps[name]) == 2 * _ROUNDS:
                break
    best = max(steps, key=lambda name: len(steps[name]))
    if best == "flat" and len(steps[best]) == 2 * _ROUNDS:
        for rival in _RIVALS:
            other = _trial(fresh_class, interface, rival)
            differs = len(other) == 2 * _ROUNDS and other != steps[best]
            if differs and _trial(fresh_class, interface, best) == steps[best]:  # It is no chance.
                raise OpenChoice(_request(own, rival))
    return best


def _trial(fresh_class: Callable[[], type], interface: Interface, shape: str) -> list[int]:
    """Each choice and each payout that it took without an error."""
    steps: list[int] = []
    dice, unread = np.random.default_rng(0), io.StringIO()
    kind = fresh_class()
    with (
        redirect_stdout(unread),
        redirect_stderr(unread),
        warnings.catch_warnings(action="ignore"),
        suppress(Exception),
    ):
        player = make_plain(kind, interface, _SETTING, shape)
        for _ in range(_ROUNDS):
            player.meet(dice.integers(len(_FEATURES), size=1))
            steps.append(arm := as_arm(player.select_arm(), _SETTING.machines, player.select_arm))
            player.update(arm, reward := int(dice.random() < 0.5))
            steps.append(reward)
    return steps


def _request(own: OwnPolicy, rival: str) -> str:
    question = f"is x a flat array or {X_SHAPES[rival].wording}? It plays differently with each"
    if own.is_entry:
        return f"{question}, and the file does not show which"
    example = own.with_values({X_SHAPE: rival}).settings
    return f"{question}. Choose flat or {rival}, as in {own.file_name}:{example}"
