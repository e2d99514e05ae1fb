"""One run of a student's policy, at nearly the speed of a loop of the student's own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.own.adapting import AdaptedWithFeatures
from bandit_engine.own.arms import as_arm
from bandit_engine.own.classes import is_plain
from bandit_engine.own.code import OwnCode
from bandit_engine.own.paying import payer
from bandit_engine.own.subclasses import OneRun, unnamed
from bandit_engine.rounds.clock import Clock, visits_of
from bandit_engine.world.environment import Environment

Select = Callable[[], object]
Update = Callable[[int, float], object]


def make_player(code: OwnCode, kind: type, env: Environment, *, anonymous: bool = False) -> Any:
    """An object with `select_arm` and `update`. If `anonymous`, it is told no machine's name."""
    if is_plain(kind):
        return code.make(kind, env.setting)
    return OneRun(kind, unnamed(env.setting) if anonymous else env.setting, env.seed, env.run)


def _reordered(select: Select, update: Update, order: Ints) -> tuple[Select, Update]:
    """The same two methods, for a player whose arm i is the machine `order[i]`."""
    machines, arms, count = order.tolist(), order.argsort().tolist(), len(order)

    def select_machine() -> object:
        arm = select()
        if type(arm) is not int or not 0 <= arm < count:
            arm = as_arm(arm, count, select)
        return machines[arm]

    return select_machine, lambda machine, reward: update(arms[machine], reward)


def play(
    code: OwnCode,
    env: Environment,
    player: Any,
    *,
    select: Select | None = None,
    order: Ints | None = None,
    counts: bool = True,
    stop_after: int | None = None,
) -> tuple[Ints, Floats]:
    """The run's choices and rewards. Unless it `counts`, its pulls are no progress.

    `select` replaces the player's `select_arm`. Its arm i is the machine `order[i]`, if given.
    """
    select, update = select or player.select_arm, player.update
    if order is not None:
        select, update = _reordered(select, update, order)
    arms = len(env)
    choices: list[int] = []
    rewards: list[float] = []

    def learn_scaled(arm: int, reward: float) -> None:
        update(arm, units.for_policy(reward))

    units = env.setting.units
    learn = update if units.plain else learn_scaled
    clock: Clock[Any, float] = Clock(env.setting)
    visits = (
        visits_of(env, player.meet) if isinstance(player, OneRun | AdaptedWithFeatures) else None
    )
    code.position.begin(clock, counts)
    pay = payer(env, choices, rewards, lambda answer: as_arm(answer, arms, select))
    clock.play_until(stop_after or env.rounds, select, pay, learn, visits)
    return _array(choices, np.intp, arms <= 256), _array(rewards, np.float64, env.setting.binary)


def _array(numbers: list[Any], kind: type, fits_in_bytes: bool) -> Any:
    """The list as an array. NumPy reads bytes several times sooner than it reads a list."""
    return np.array(bytearray(numbers) if fits_in_bytes else numbers, kind)
