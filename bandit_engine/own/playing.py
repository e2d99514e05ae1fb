"""One run of a student's policy, at nearly the speed of a loop of the student's own."""

import operator
import reprlib
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from bandit_engine.arrays import Floats, Ints
from bandit_engine.dealing import Dealer
from bandit_engine.own.classes import is_plain
from bandit_engine.own.mistakes import Mistake
from bandit_engine.own.subclasses import OneRun
from bandit_engine.own_code import OwnCode
from bandit_engine.payouts import Payout
from bandit_engine.statistics import Setting

_LARGEST_PAGE = 1024


@dataclass(frozen=True)
class Run:
    """`cells` says where each of its machines lies among the dealer's."""

    setting: Setting
    seed: int
    number: int
    dealer: Dealer
    cells: Ints

    def payouts(self) -> list[Iterator[float]]:
        """Each machine's, in the order of its pulls. They are dealt a page at a time."""
        size = min(self.setting.rounds // self.setting.machines + 1, _LARGEST_PAGE // 4)
        pages = self._deal(self.cells[:, None], 0, size)
        return [chain.from_iterable(self._pages(arm, page)) for arm, page in enumerate(pages)]

    def _pages(self, arm: int, page: list[float]) -> Iterator[list[float]]:
        dealt = 0
        while True:
            yield page
            dealt += len(page)
            size = min(3 * dealt + 16, _LARGEST_PAGE, self.setting.rounds - dealt)
            page = self._deal(self.cells[arm : arm + 1], dealt, size)

    def _deal(self, cells: Ints, start: int, count: int) -> Any:
        paid = self.dealer.pay(cells, np.arange(start, start + count))
        # A win or a loss is a whole number, which can be added to one or be an index.
        return (paid.astype(np.intp) if self.setting.payout is Payout.BERNOULLI else paid).tolist()


def seat(code: OwnCode, kind: type, run: Run) -> Any:
    """An object with `select_arm` and `update`."""
    if is_plain(kind):
        return code.make(kind, run.setting)
    return OneRun(kind, run.setting, run.seed, run.number)


def play(
    code: OwnCode,
    run: Run,
    select: Callable[[], object],
    update: Callable[[int, float], object],
    *,
    counts: bool = True,
) -> tuple[Ints, Floats]:
    """The run's choices and rewards. Unless it `counts`, its pulls are no progress."""
    payouts, arms = run.payouts(), run.setting.machines
    choices, rewards = array("q"), array("d")
    code.position.begin(rewards, counts)
    for _ in range(run.setting.rounds):
        arm = select()
        if type(arm) is not int or not 0 <= arm < arms:
            arm = as_arm(arm, arms, select)
        reward = next(payouts[arm])
        update(arm, reward)
        choices.append(arm)
        rewards.append(reward)
    return np.frombuffer(choices, np.int64), np.frombuffer(rewards)


def as_arm(answer: Any, arms: int, select: object) -> int:
    if isinstance(answer, np.integer) and 0 <= (arm := operator.index(answer)) < arms:
        return arm
    if isinstance(answer, np.ndarray | np.generic) and answer.size == 1:
        answer = answer.item()
    with suppress(TypeError):
        if not isinstance(answer, bool) and 0 <= (arm := operator.index(answer)) < arms:
            return arm
    given = "nothing" if answer is None else reprlib.repr(answer)
    problem = f"select_arm must return an int from 0 to {arms - 1}, but returned {given}"
    raise Mistake(problem, select)
