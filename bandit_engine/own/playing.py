"""One run of a student's policy, at nearly the speed of a loop of the student's own."""

import operator
import reprlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.own.classes import is_plain
from bandit_engine.own.code import OwnCode
from bandit_engine.own.mistakes import Mistake
from bandit_engine.own.subclasses import OneRun
from bandit_engine.world.dealing import Dealer
from bandit_engine.world.payouts import Payout

# In payouts. A call to the dealer costs as much as thousands of them, unless they are Beta.
_FIRST_DEAL, _LARGEST_PAGE = 4096, 1024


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
        rounds = self.setting.rounds
        ahead = min(rounds, _FIRST_DEAL) if self.setting.payout is Payout.BETA else _FIRST_DEAL
        pages = self._deal(self.cells[:, None], 0, min(ahead // len(self.cells) + 1, rounds))
        return [chain.from_iterable(self._pages(arm, page)) for arm, page in enumerate(pages)]

    def _pages(self, arm: int, page: Floats) -> Iterator[Iterable[float]]:
        dealt, whole = 0, self.setting.payout is Payout.BERNOULLI
        while True:
            # A win or a loss is a whole number, which can be added to one or be an index.
            yield page.astype(np.uint8).tobytes() if whole else page.tolist()
            dealt += len(page)
            size = min(dealt + 16, _LARGEST_PAGE, self.setting.rounds - dealt)
            page = self._deal(self.cells[arm : arm + 1], dealt, size)

    def _deal(self, cells: Ints, start: int, count: int) -> Floats:
        return self.dealer.pay(cells, np.arange(start, start + count))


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
    choices: list[int] = []
    rewards: list[float] = []
    code.position.begin(rewards, counts)
    for _ in range(run.setting.rounds):
        arm = select()
        if type(arm) is not int or not 0 <= arm < arms:
            arm = as_arm(arm, arms, select)
        reward = next(payouts[arm])
        update(arm, reward)
        choices.append(arm)
        rewards.append(reward)
    whole = run.setting.payout is Payout.BERNOULLI
    return _array(choices, np.intp, arms <= 256), _array(rewards, np.float64, whole)


def _array(numbers: list[Any], kind: type, fits_in_bytes: bool) -> Any:
    """NumPy reads bytes several times sooner than it reads a list."""
    return np.array(bytearray(numbers) if fits_in_bytes else numbers, kind)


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
