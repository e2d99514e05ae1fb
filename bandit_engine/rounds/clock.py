"""The loop of rounds that every player follows: meet the visitor, decide, get paid, learn."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from bandit_engine.base.arrays import Ints
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.world.environment import Environment

# One run's choice and payout are numbers. Those of many runs are arrays.
Choice = TypeVar("Choice")
Paid = TypeVar("Paid")


class Pull(NamedTuple, Generic[Choice, Paid]):
    """One round of one player. `visitor` has a kind for each run, or is None if none come."""

    visitor: Ints | None
    choice: Choice
    payout: Paid


class Visits(NamedTuple):
    """Two callbacks for a world with visitors: get round t's visitor, and show it to the player."""

    visitor_in: Callable[[int], Ints]
    meet: Callable[[Ints], object]


def visits_of(env: Environment, meet: Callable[[Ints], object]) -> Visits | None:
    """The visitor callbacks for one run, or None if its world has no visitors."""
    visitors = env.visitors
    return None if visitors is None else Visits(lambda t: visitors[t - 1 : t], meet)


class Clock(Generic[Choice, Paid]):
    """Counts the rounds, and holds each pull until the world reports it.

    A policy has no clock. Its own t counts the payouts that it has learned of.
    """

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self.played = 0
        self.unreported: list[Pull[Choice, Paid]] = []

    def __len__(self) -> int:
        return self.played

    def play_until(
        self,
        last_round: int,
        decide: Callable[[], Choice],
        pay: Callable[[int, Choice], Paid],
        learn: Callable[[Choice, Paid], object],
        visits: Visits | None = None,
    ) -> None:
        """Play each round up to `last_round`, calling `decide`, `pay` and then `learn`.

        With batches, `learn` waits for the batch's end, and each pull's visitor is shown again.
        """
        is_late, visitor = self._setting.batch > 1, None
        for t in range(self.played + 1, last_round + 1):
            if visits is not None:
                visits.meet(visitor := visits.visitor_in(t))
            choice = decide()
            payout = pay(t, choice)
            if is_late:
                self.unreported.append(Pull(visitor, choice, payout))
                if self._setting.reported_after(t) == t:
                    self._report(learn, visits)
            else:  # A pull that need not wait is learned with no record, which is quicker.
                learn(choice, payout)
            self.played = t

    def _report(self, learn: Callable[[Choice, Paid], object], visits: Visits | None) -> None:
        for visitor, choice, payout in self.unreported:
            if visits is not None and visitor is not None:
                visits.meet(visitor)
            learn(choice, payout)
        self.unreported.clear()
