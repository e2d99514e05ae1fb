"""The one round: decide, pay, report. Games, the Lab, replays and students' code all play it."""

from collections.abc import Callable
from typing import Generic, TypeVar

from bandit_engine.world.world import World

# One run's choice and payout are numbers. Those of a batch of runs are arrays.
Choice = TypeVar("Choice")
Paid = TypeVar("Paid")


class Clock(Generic[Choice, Paid]):
    """Counts the rounds, and holds each payout until the world reports it.

    A policy has no clock. Its own t counts the payouts that it has learned of.
    """

    def __init__(self, world: World, rounds: int) -> None:
        self._batch, self._rounds = world.batch, rounds
        self.played = 0
        self.unreported: list[tuple[Choice, Paid]] = []

    def __len__(self) -> int:
        return self.played

    def play_until(
        self,
        last_round: int,
        decide: Callable[[], Choice],
        pay: Callable[[int, Choice], Paid],
        learn: Callable[[Choice, Paid], object],
    ) -> None:
        batch, rounds, unreported = self._batch, self._rounds, self.unreported
        late = batch > 1  # Asked first, since it spares most worlds a division each round.
        for t in range(self.played + 1, last_round + 1):
            choice = decide()
            paid = pay(t, choice)
            if late and t % batch and t < rounds:
                unreported.append((choice, paid))
            else:
                if unreported:
                    for pull in unreported:
                        learn(*pull)
                    unreported.clear()
                learn(choice, paid)
            self.played = t
