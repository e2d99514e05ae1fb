"""A problem as plain data: what is asked, its answers, their usual slips, and its working."""

import re
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from bandit_engine.base.arithmetic import parse_arithmetic
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import exact
from bandit_engine.exercises.pages import Page
from bandit_engine.exercises.pictures import Picture

_CLOSE = "That is close. Keep more decimals until the last step."
_CLOSE_WITHIN = 2  # Times the error that is allowed.


class Slip(NamedTuple):
    """What a common mistake gives, and what to tell the student who made it."""

    value: float
    hint: str


@dataclass(frozen=True)
class AnswerBlank:
    """One number that a problem asks for."""

    label: str
    answer: float
    within: float  # The error that rounding may explain.
    slips: tuple[Slip, ...]
    hint: str  # For a wrong answer that no slip explains.
    machines: int = 0  # If the answer is a machine's number, how many there are.

    @property
    def tells_slips_apart(self) -> bool:
        """Whether no typed number could pass for two of the slips, or for one and the answer."""
        return all(
            first.hint == second.hint or abs(first.value - second.value) > 2 * self.within
            for first, second in combinations([Slip(self.answer, ""), *self.slips], 2)
        )

    def read(self, text: str) -> float:
        """The number that was typed. Text that raises an InputError is not a try."""
        if self.machines:
            text = re.sub(r"(?i)^\s*(machine|arm|#)", "", text)
        given = parse_arithmetic(text, largest=10 * abs(self.answer) + 100)
        if self.machines and given not in range(1, self.machines + 1):
            raise InputError(f"Give a machine's number, from 1 to {self.machines}.")
        return given

    def hint_for(self, given: float) -> str:
        """What to tell a student who answers `given`. Empty if that is right.

        A percentage without its sign raises an InputError.
        """
        if self._is_near(given, self.answer):
            return ""
        if slipped := [slip.hint for slip in self.slips if self._is_near(given, slip.value)]:
            return slipped[0]
        if 0 < self.answer < 1 < given and self._is_near(given / 100, self.answer):
            raise InputError(f"If you mean a percentage, write {exact(given)}%.")
        return _CLOSE if abs(given - self.answer) <= _CLOSE_WITHIN * self.within else self.hint

    def _is_near(self, given: float, value: float) -> bool:
        return abs(given - value) <= self.within + 1e-9


@dataclass(frozen=True)
class Problem:
    """One question with its solution. One that is only for paper has no blanks and no picture."""

    question: Page
    working: Page
    key: str  # The answers, as briefly as a marker needs them.
    blanks: tuple[AnswerBlank, ...] = ()
    picture: Picture | None = None

    @property
    def tells_slips_apart(self) -> bool:
        return all(blank.tells_slips_apart for blank in self.blanks)
