"""Whether a finished game against the mind reader shows more than random pulls would."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view

from bandit_engine.base.arrays import Floats, Ints

# Three things are tested: the score, the patterns and the switching. Between them they may wrong
# one random player in twenty.
_LEVEL = 0.05 / 3


class Departure(StrEnum):
    """Where a count lies among those of random pulls."""

    FEWER = "fewer"
    USUAL = "usual"
    MORE = "more"


@dataclass(frozen=True)
class Pattern:
    """Some consecutive pulls, and how often each machine came next."""

    pulls: tuple[int, ...]
    followed_by: tuple[int, ...]

    @property
    def cases(self) -> int:
        return sum(self.followed_by)

    @property
    def times(self) -> int:
        """How often the favourite came next."""
        return max(self.followed_by)

    @property
    def favourite(self) -> int:
        return self.followed_by.index(self.times)


@dataclass(frozen=True)
class Predictability:
    """A player's patterns and score, beside those of pulling at random."""

    patterns: tuple[Pattern, ...]  # Those that something followed, the most lopsided first.
    switches: int
    usual_wins: tuple[int, int]  # The least and the most that are not put down to skill.
    # False if the game was edited or stopped at will, which would spoil the tests below.
    is_tested: bool = False
    score: Departure = Departure.USUAL
    switching: Departure = Departure.USUAL
    pattern_stands_out: bool = False  # Whether the first one does.

    @property
    def is_too_short(self) -> bool:
        """Whether even being caught every time could be put down to chance."""
        return self.usual_wins[0] == 0

    @property
    def has_habit(self) -> bool:
        return self.pattern_stands_out or self.switching is not Departure.USUAL


def predictability(
    choices: Ints, wins: int, machines: int, memory: int, *, tested: bool = True
) -> Predictability:
    """Judge a whole game. Whatever the house does, a random pull wins with chance 1 − 1/K."""
    rounds, chance = len(choices), 1 - 1 / machines
    patterns, tails = _patterns(choices, machines, memory)
    switches = int(np.count_nonzero(np.diff(choices)))
    usual_wins = _usual_range(rounds, chance)
    if not tested:
        return Predictability(patterns, switches, usual_wins)
    return Predictability(
        patterns,
        switches,
        usual_wins,
        is_tested=True,
        score=_departure(wins, usual_wins),
        switching=_departure(switches, _usual_range(max(rounds - 1, 0), chance)),
        # Any machine after any pattern might have stood out, so Bonferroni divides among them.
        pattern_stands_out=bool(tails.min(initial=1) <= _LEVEL / machines ** (memory + 1)),
    )


def _patterns(choices: Ints, machines: int, memory: int) -> tuple[tuple[Pattern, ...], Floats]:
    """With each, the chance that random pulls would follow it with its favourite as often."""
    if len(choices) <= memory:
        return (), np.empty(0)
    digits = machines ** np.arange(memory, -1, -1)
    cells = sliding_window_view(choices, memory + 1) @ digits
    counts = np.bincount(cells, minlength=machines ** (memory + 1)).reshape(-1, machines)
    codes = np.flatnonzero(counts.any(axis=1))
    counts = counts[codes]
    tails = scipy.special.bdtrc(counts.max(axis=1) - 1, counts.sum(axis=1), 1 / machines)
    order = np.lexsort((-counts.max(axis=1), tails))  # In a long game many tails round to 0.
    pulls = codes[order, None] // digits[1:] % machines
    rows = zip(pulls.tolist(), counts[order].tolist(), strict=True)
    return tuple(Pattern(tuple(each), tuple(after)) for each, after in rows), tails


def _usual_range(trials: int, chance: float) -> tuple[int, int]:
    """The counts that an exact two-sided binomial test lets pass."""
    reach = 2 + round(2 * trials**0.5)  # Four standard deviations at least.
    centre = round(trials * chance)
    counts = np.arange(max(centre - reach, 0), min(centre + reach, trials) + 1)
    at_most = scipy.special.bdtr(counts, trials, chance)
    at_least = scipy.special.bdtrc(counts - 1, trials, chance)
    usual = counts[np.minimum(at_most, at_least) > _LEVEL / 2]
    return int(usual[0]), int(usual[-1])


def _departure(count: int, usual: tuple[int, int]) -> Departure:
    if count < usual[0]:
        return Departure.FEWER
    return Departure.MORE if count > usual[1] else Departure.USUAL
