"""The score of a person who is the house, split into skill and luck, and the verdict on it."""

import math
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
import scipy

from bandit_engine.base.arrays import Floats, Ints, read_only
from bandit_engine.rounds.riggers import Rigger

_CLEAR = 0.01  # Catches are clearly many if a blind house has as many less often than this.
_STARVED_SHARE = 0.5  # Of what pulling at random wins.
_EQUAL_CHANCES = 1e-6


class RigVerdict(StrEnum):
    """What the rounds so far show. docs/house.md has the rules."""

    STARVED = "starved"
    HELD_DOWN = "held down"
    LUCKY = "lucky"
    NOT_STARVED = "not starved"
    TOO_SHORT = "too short"
    RETRIED = "retried"


@dataclass(frozen=True)
class Rigging:
    """A person's game as the house, up to the cursor: caught = blind + skill + luck."""

    machines: int
    rigs: Ints = field(repr=False)
    caught: int  # The rounds in which the agent pulled the rigged machine.
    expected: float  # The sum of the chances of the machines that were rigged.
    favourites: int  # The rounds in which a likeliest pull was rigged.
    likeliest_chance: float  # That of the likeliest pull, on average.
    retries: int  # How many rounds were rigged anew after their pull was seen.
    chances: Floats | None  # Of each machine's being pulled next. None after the last round.
    by_app: int = 0  # How many of the rigs a lesson made for the person.

    @property
    def rounds(self) -> int:
        return len(self.rigs)

    @property
    def won(self) -> int:
        """The agent's wins."""
        return self.rounds - self.caught

    @property
    def blind(self) -> float:
        """What rigging at random catches on average, and what any rigs catch of random pulls."""
        return self.rounds / self.machines

    @property
    def skill(self) -> float:
        return self.expected - self.blind

    @property
    def luck(self) -> float:
        return self.caught - self.expected

    @property
    def could_starve(self) -> bool:
        """Whether rigging the likeliest pull in each of these rounds would be expected to."""
        return self._starves(self.likeliest_chance * self.rounds)

    @property
    def verdict(self) -> RigVerdict:
        """A claim must hold both of what was caught and of what the rigs were expected to."""
        if self.retries:
            return RigVerdict.RETRIED
        earned = min(self.caught, self.expected)
        starving = self._starves(earned)
        if self._is_clear(earned):
            return RigVerdict.STARVED if starving else RigVerdict.HELD_DOWN
        if starving or not self._is_clear(self.rounds):
            return RigVerdict.TOO_SHORT
        spread = math.sqrt(self.blind * (1 - 1 / self.machines))
        mostly_luck = self.caught - self.blind >= spread and self.luck > self.skill
        lucky = mostly_luck or self._is_clear(self.caught)
        return RigVerdict.LUCKY if lucky else RigVerdict.NOT_STARVED

    def _starves(self, catches: float) -> bool:
        return self.rounds - catches <= _STARVED_SHARE * (self.rounds - self.blind)

    def _is_clear(self, catches: float) -> bool:
        at_least = scipy.special.bdtrc(round(catches) - 1, self.rounds, 1 / self.machines)
        return bool(at_least < _CLEAR)


def rigging_of(house: Rigger, rounds: int) -> Rigging:
    """The score after so many rounds. It holds nothing of the next round's draw."""
    rigs, chances = house.choices[:rounds].copy(), house.agent.chances
    rigged, likeliest = chances[np.arange(rounds), rigs], chances[:rounds].max(axis=1)
    return Rigging(
        machines=len(house.env),
        rigs=read_only(rigs),
        caught=int(house.winnings[rounds]),
        expected=float(rigged.sum()),
        favourites=int(np.count_nonzero(rigged >= likeliest - _EQUAL_CHANCES)),
        likeliest_chance=float(likeliest.sum() / max(rounds, 1)),
        retries=len(house.edits.forced),
        chances=read_only(chances[rounds].copy()) if rounds < len(chances) else None,
    )
