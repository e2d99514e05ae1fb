"""Finds the dialect of a class that takes features, by short games. This runs in the child only.

Its text seldom shows that: `x @ x.T` is right for a column, and a slip for a flat array.
"""

import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from bandit_engine.knowledge.evidence import Setting
from bandit_engine.own.adapting import make_plain
from bandit_engine.own.arms import as_arm
from bandit_engine.own.dialects import Dialect
from bandit_engine.own.interface import X_SHAPE, Interface
from bandit_engine.own.mistakes import OpenChoice
from bandit_engine.own.x_shapes import X_SHAPES
from bandit_engine.policies.own import OwnPolicy

_ROUNDS = 24
# No two sizes are alike, so that an index along the wrong side fails.
_FEATURES = (1.0, 0.3, -0.8), (1.0, -0.9, 0.2), (1.0, 0.6, 0.7), (1.0, -0.1, -0.4)
_SETTING = Setting(5, 1000, features=_FEATURES, kind_names=("A", "B", "C", "D"))
_USUAL_WORDS = 3  # Low, medium and high.
_RIVALS = "column", "list"  # Code that is written for these may also run on a flat array.


@dataclass
class _Trial:
    """`steps` has each answer, choice and payout that came without an error."""

    dialect: Dialect
    steps: list[object] = field(default_factory=list)
    words: int = 0  # How many it used for arms.
    overshot: bool = False  # Whether it chose the arm after the last.

    @property
    def is_whole(self) -> bool:
        return len(self.steps) == 3 * _ROUNDS


def dialect_of(fresh_class: Callable[[], type], interface: Interface, own: OwnPolicy) -> Dialect:
    """The first dialect in which it plays, or else the one in which it gets furthest.

    If it plays in two shapes and chooses differently, only its user can say.
    """
    if not interface.takes_features:
        return Dialect()
    attempt = partial(_trial, fresh_class, interface)
    shapes = [name for name, s in X_SHAPES.items() if interface.has_one_model or not s.has_blocks]

    def furthest(dialect: Dialect) -> _Trial:
        trials = []
        for shape in [interface.x_shape] if interface.x_shape else shapes:
            trials.append(attempt(replace(dialect, x_shape=shape)))
            if trials[-1].is_whole:
                break
        return max(trials, key=lambda trial: len(trial.steps))

    best = furthest(Dialect())
    if best.overshot and (from_one := furthest(Dialect(counts_from_one=True))).is_whole:
        best = from_one
    # A class with words for its arms may fail with more machines than it has words.
    for count in (_USUAL_WORDS, 2) if best.words else (_USUAL_WORDS,):
        if not best.is_whole and (named := furthest(Dialect(named_arms=count))).words:
            best = named if named.is_whole else best
    if best.is_whole and best.dialect.x_shape == "flat" and not interface.x_shape:
        for rival in _RIVALS:
            other = attempt(replace(best.dialect, x_shape=rival))
            differs = other.is_whole and other.steps != best.steps
            if differs and attempt(best.dialect).steps == best.steps:  # It is no chance.
                raise OpenChoice(_request(own, rival))
    if best.words and not best.dialect.named_arms:
        return replace(best.dialect, named_arms=best.words if best.words > 1 else _USUAL_WORDS)
    return best.dialect


def _trial(fresh_class: Callable[[], type], interface: Interface, dialect: Dialect) -> _Trial:
    trial, dice, unread = _Trial(dialect), np.random.default_rng(0), io.StringIO()
    setting = replace(_SETTING, machines=dialect.named_arms or _SETTING.machines)
    kind = fresh_class()
    with (
        redirect_stdout(unread),
        redirect_stderr(unread),
        warnings.catch_warnings(action="ignore"),
        suppress(Exception),
    ):
        player = make_plain(kind, interface, setting, dialect)
        for _ in range(_ROUNDS):
            player.meet(dice.integers(len(_FEATURES), size=1))
            answer = player.select_arm()
            trial.steps.append("answered")  # So a wrong answer is reported in the right shape.
            trial.words = len(player.arm_names.words)
            arm = as_arm(answer, setting.machines + 1, player.select_arm)
            if arm == setting.machines:
                trial.overshot = True
                break
            trial.steps.append(arm)
            player.update(arm, reward := int(dice.random() < 0.5))
            trial.steps.append(reward)
    return trial


def _request(own: OwnPolicy, rival: str) -> str:
    question = f"is x a flat array or {X_SHAPES[rival].wording}? It plays differently with each"
    if own.is_entry:
        return f"{question}, and the file does not show which"
    example = own.with_values({X_SHAPE: rival}).example
    return f"{question}. Choose flat or {rival}, as in {example}"
