"""Pays a student's policy, which plays its run once and in order, with the least work a round."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.world.environment import Environment

# In payouts. A call to NumPy costs as much as thousands of them, unless they are fractional.
_LARGEST_PAGE, _FIRST_PAGES = 1024, 4096


def payer(
    env: Environment,
    choices: list[int],
    payouts: list[float],
    as_machine: Callable[[Any], int] = int,
) -> Callable[[int, Any], float]:
    """The clock's `pay(t, machine)`, which also logs each pull in the two lists.

    A win or a loss is an int, which a student may add to one or use as an index. `as_machine`
    reads a choice that is not a plain machine's number.
    """
    count, rounds, setting = len(env), env.rounds, env.setting
    number = int if setting.binary else float
    ahead = min(rounds, _FIRST_PAGES) if setting.bounded and not setting.binary else _FIRST_PAGES
    first = env.draw(slice(None), np.arange(min(ahead // count + 1, rounds)))
    drawn = [chain.from_iterable(_pages(env, *each)) for each in enumerate(first)]
    adversary, table = env.adversary(), env.payout_table

    def pay_as_drawn(t: int, machine: Any) -> float:
        if type(machine) is not int or not 0 <= machine < count:
            machine = as_machine(machine)
        choices.append(machine)
        payout: float = next(drawn[machine])
        payouts.append(payout)
        return payout

    def pay_by_round(t: int, machine: Any) -> float:
        chance, machine = pay_as_drawn(t, machine), choices[-1]
        if adversary:
            payout = adversary.pay(t - 1, machine)
        elif table is not None:
            payout = table.item(t - 1, machine)
        else:
            payout = env.pay_at(t - 1, machine, chance)
        payouts[-1] = number(payout)
        return payouts[-1]

    by_round = adversary or table is not None or env.means_move
    return pay_by_round if by_round else pay_as_drawn


def _pages(env: Environment, machine: int, page: Floats) -> Iterator[Iterable[float]]:
    """All that `Environment.draw` gives for the machine, from this first page on."""
    as_bytes, done = env.setting.binary and not env.means_move, 0
    while True:
        yield page.astype(np.uint8).tobytes() if as_bytes else page.tolist()
        done += len(page)
        pulls = done + np.arange(min(done + 16, _LARGEST_PAGE, env.rounds - done))
        page = env.draw(slice(machine, machine + 1), pulls)[0]
