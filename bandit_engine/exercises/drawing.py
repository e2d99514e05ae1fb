"""How problems are drawn: from a seed, so that the same number always gives the same one."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeVar

from bandit_engine.exercises.problem import Problem

Option = TypeVar("Option")
_ATTEMPTS, _MOST_REPEATS_IN_A_ROW = 10_000, 30


class Draws(random.Random):
    """The random numbers of one problem in a series."""

    def __init__(self, series: str, number: int) -> None:
        super().__init__(f"{series} {number}")
        self._series, self._number = series, number

    def in_turn(self, what: str, options: Sequence[Option]) -> Option:
        """One of the options, dealt as from a pack that is shuffled whenever it runs out.

        Over a series each comes equally often, and never more than twice in a row.
        """
        pack, place = divmod(self._number, len(options))
        return random.Random(f"{self._series} {what} {pack}").sample(options, len(options))[place]


@dataclass(frozen=True)
class Kind:
    """A kind of problem, of which there is no end. Only those that tell slips apart are set."""

    name: str
    title: str
    draw: Callable[[Draws], Problem | None]  # None asks for another attempt.

    def problem(self, seed: int, number: int) -> Problem:
        """The problem at this place, from 0, in the series of this seed."""
        draws = Draws(f"{self.name} {seed}", number)
        for _ in range(_ATTEMPTS):
            if (problem := self.draw(draws)) and problem.tells_slips_apart:
                return problem
        raise AssertionError(f"Two slips of the kind {self.name} always give the same number.")

    def different_problems(self, seed: int) -> Iterator[Problem]:
        """The series without its repeats, for as long as new problems are easy to find."""
        seen, repeats = set[object](), 0
        for number in count():
            problem = self.problem(seed, number)
            repeats = repeats + 1 if tuple(problem.question) in seen else 0
            if not 0 < repeats < _MOST_REPEATS_IN_A_ROW:
                seen.add(tuple(problem.question))
                repeats = 0
                yield problem
