"""A duel that a whole class plays, described entirely by a short code.

The tables and radices here are version 1 of the code. Codes that teachers have handed out depend on
every one of them, so they state their own values and take no default from elsewhere.
"""

import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import comb

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.wording import counted, exact, listed
from bandit_engine.classroom.codes import read_code, write_code
from bandit_engine.classroom.students import visible_text
from bandit_engine.play.grades import why_ungraded
from bandit_engine.policies import (
    KLUCB,
    UCB,
    EpsilonGreedy,
    ExploreThenCommit,
    Greedy,
    Policy,
    Thompson,
)
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.machines import Machines, random_machines
from bandit_engine.world.payouts import Payout
from bandit_engine.world.payouts.bernoulli import Bernoulli
from bandit_engine.world.payouts.beta import Beta
from bandit_engine.world.payouts.gaussian import Gaussian
from bandit_engine.world.world import World

OPPONENTS: tuple[Policy, ...] = (
    UCB(alpha=3),
    Thompson(a=1, b=1),
    Greedy(),
    EpsilonGreedy(epsilon=0.1, decay=None, initial=None, step=None),
    ExploreThenCommit(m=10),
    KLUCB(),
)
ROUNDS = Limit(1, 1_000, "A challenge has {} rounds")
MACHINES = Limit(2, 50, "A challenge has {} machines")
SEEDS = Limit(0, 2**18 - 1, "A challenge's seed is from {}")
ORDER_SEEDS = 2**48  # So many that two games with the same one are one game.
UNNAMED = "Class challenge"
_LONGEST_NAME = 60


@dataclass(frozen=True)
class _MeanSteps:
    """How a code holds the means of one kind of payout: as levels from 0 to 100."""

    level_of_zero: int
    per_unit: int
    wording: str


_HUNDREDTHS, _TENTHS = (
    _MeanSteps(0, 100, "in hundredths"),
    _MeanSteps(50, 10, "in tenths from −5 to 5"),
)
_STEPS = {Bernoulli(): _HUNDREDTHS, Beta(kappa=4): _HUNDREDTHS, Gaussian(sigma=1): _TENTHS}
_PAYOUTS = tuple(_STEPS)
_LEVELS = 101  # The values that a mean can take.
_MOST_LISTED, _MOST_GROUPS = 10, 3
_DRAWN, _LISTED, _GROUPED = _FORMS = range(3)

# Seed, payout, rounds, opponents, the form of the means, and the means. The version is on top.
_RADICES = (
    SEEDS.most + 1,
    len(_PAYOUTS),
    ROUNDS.most + 1,
    2 ** len(OPPONENTS),
    len(_FORMS),
    comb(_LEVELS + _MOST_LISTED, _MOST_LISTED),
)
_GROUP_RADICES = (_LEVELS, MACHINES.most + 1) * _MOST_GROUPS


@dataclass(frozen=True)
class Challenge:
    """A class's duel. Machines are sorted by ascending mean, and opponents as in `OPPONENTS`."""

    machines: Machines
    rounds: int
    opponents: tuple[Policy, ...]
    seed: int
    name: str = field(default="", compare=False)  # It travels beside the code, not in it.

    def __post_init__(self) -> None:
        machines = self.machines
        MACHINES.check(len(machines))
        ROUNDS.check(self.rounds)
        SEEDS.check(self.seed)
        _check_kind(machines)
        if not self.opponents:
            raise InputError("Pick at least one opponent.")
        for policy in self.opponents:
            if policy not in OPPONENTS:
                raise InputError(f"A code has no room for {policy.label}.")
            policy.check(machines.setting(self.rounds))
        vars(self).update(
            name=challenge_name(self.name),
            machines=_machines(machines.means, machines.payout),
            opponents=tuple(policy for policy in OPPONENTS if policy in self.opponents),
        )
        if not self.is_drawn:
            check_fit(machines)

    @classmethod
    def from_code(cls, code: str) -> "Challenge":
        """From a code alone, or from an `invitation`."""
        name, _, code = code.rpartition(":")
        number, name = read_code(code), challenge_name(name)
        seed, kind, rounds, picked, form, means, newer = _split(number, _RADICES)
        unknown = InputError("This code has a typo, or a newer Bandit Arcade made it.")
        opponents = tuple(policy for bit, policy in enumerate(OPPONENTS) if picked >> bit & 1)
        try:
            machines = _unpacked(form, means, _PAYOUTS[kind], seed)
            challenge = cls(machines, rounds, opponents, seed, name)
        except InputError:
            raise unknown from None
        if newer or challenge._number() != number:
            raise unknown
        return challenge

    @cached_property
    def code(self) -> str:
        return write_code(self._number())

    @property
    def invitation(self) -> str:
        """The name and the code, as one line to hand out."""
        return f"{self.name}: {self.code}" if self.name else self.code

    @property
    def title(self) -> str:
        return self.name or f"Challenge {self.code}"

    @property
    def summary(self) -> str:
        """All that a student may know before playing."""
        machines = counted(len(self.machines), f"{self.machines.payout.title} machine")
        opponents = listed(policy.title for policy in self.opponents)
        return f"{machines}, {counted(self.rounds, 'round')}, against {opponents}"

    @property
    def why_ungraded(self) -> str:
        """Why it cannot be ranked by what was given away, as a clause. Empty if it can."""
        return why_ungraded(self.machines, self.rounds)

    @property
    def grading(self) -> str:
        """What a student must be told for a grade to be fair. Empty if there is no grade."""
        if self.why_ungraded:
            return ""
        if self.is_drawn:
            return (
                "Each machine's chance was drawn at random from 0 to 1. "
                "Your pulls are graded against perfect play."
            )
        return (
            "Your pulls are graded against perfect play, which takes every chance from 0 to 1 "
            "to be equally likely."
        )

    def setup(self, order_seed: int | None = None) -> Setup:
        """One student's duel. Unless it is given, the order of the machines is a fresh one."""
        return Setup(
            Mode.DUEL,
            self.machines,
            self.opponents,
            self.rounds,
            self.seed,
            shuffle=True,
            title=self.name or UNNAMED,
            order_seed=secrets.randbelow(ORDER_SEEDS) if order_seed is None else order_seed,
            challenge=self.code,
        )

    @property
    def is_drawn(self) -> bool:
        return self.machines == _drawn(len(self.machines), self.machines.payout, self.seed)

    def _number(self) -> int:
        picked = sum(1 << OPPONENTS.index(policy) for policy in self.opponents)
        means = (_DRAWN, len(self.machines)) if self.is_drawn else _packed(self.machines)
        payout = _PAYOUTS.index(self.machines.payout)
        return _joined((self.seed, payout, self.rounds, picked, *means), _RADICES)


def challenge_name(text: str) -> str:
    if len(name := visible_text(text)) > _LONGEST_NAME:
        raise InputError(f"A challenge's name has at most {_LONGEST_NAME} characters.")
    return name


def fresh_challenge_seed() -> int:
    return secrets.randbelow(SEEDS.most + 1)


def check_fit(world: World) -> None:
    """Raise an InputError that says why, if a code cannot hold these means."""
    machines = _check_kind(world)
    levels = [_level(mean, machines.payout) for mean in machines.means]
    if len(levels) > _MOST_LISTED and len(set(levels)) > _MOST_GROUPS:
        raise InputError(
            f"A code holds {_MOST_LISTED} means, or up to {MACHINES.most} if they take at most "
            f"{_MOST_GROUPS} different values. Random machines can be as many as {MACHINES.most}."
        )


def _check_kind(world: World) -> Machines:
    if world.kind_names:
        raise InputError("A code has no room for visitors. Hand out a lesson with this duel in it.")
    if world.names_the_best:
        raise InputError("A challenge is played for winnings: a code has no room for a guess.")
    if not (world.has_plain_means and world.fixed_means) or world.lost_assumption:
        raise InputError("A code holds only fixed means, whose payouts are reported at once.")
    if any(world.names) or world.payout not in _STEPS:
        raise InputError("A code has no room for machines' names, or for another σ, κ or payout.")
    return Machines(world.fixed_means, world.payout)


def _machines(means: Sequence[float], payout: Payout) -> Machines:
    return Machines(sorted(means), payout)


def _drawn(count: int, payout: Payout, seed: int) -> Machines:
    return _machines(random_machines(count, payout, seed).means, payout)


def _mean(level: int, payout: Payout) -> float:
    return (level - _STEPS[payout].level_of_zero) / _STEPS[payout].per_unit


def _level(mean: float, payout: Payout) -> int:
    steps = _STEPS[payout]
    level = round(mean * steps.per_unit) + steps.level_of_zero
    if level not in range(_LEVELS) or _mean(level, payout) != mean:
        raise InputError(
            f"A code holds {payout.title} means {steps.wording}, so not {exact(mean)}."
        )
    return level


def _packed(machines: Machines) -> tuple[int, int]:
    levels = [_level(mean, machines.payout) for mean in machines.means]
    if len(levels) > _MOST_LISTED:
        digits = [digit for group in Counter(levels).items() for digit in group]
        return _GROUPED, _joined(digits, _GROUP_RADICES[: len(digits)])
    # Every student gets another order, so the code need not spend 22 bits on one. This is the
    # list's rank among all ascending lists, with one level more to stand for "no machine".
    padded = levels + [_LEVELS] * (_MOST_LISTED - len(levels))
    return _LISTED, sum(comb(level + place, place + 1) for place, level in enumerate(padded))


def _unpacked(form: int, number: int, payout: Payout, seed: int) -> Machines:
    if form == _DRAWN:
        return _drawn(MACHINES.check(number), payout, seed)
    levels = []
    if form == _GROUPED:
        *digits, _ = _split(number, _GROUP_RADICES)
        for level, count in zip(digits[::2], digits[1::2], strict=True):
            levels += [level] * count
    else:
        for place in reversed(range(_MOST_LISTED)):
            level = max(n for n in range(_LEVELS + 1) if comb(n + place, place + 1) <= number)
            number -= comb(level + place, place + 1)
            levels.append(level)
    return _machines([_mean(level, payout) for level in levels if level < _LEVELS], payout)


def _joined(digits: Sequence[int], radices: Sequence[int]) -> int:
    """The number that has these mixed-radix digits. The first is the least significant."""
    number = 0
    for digit, radix in zip(reversed(digits), reversed(radices), strict=True):
        number = number * radix + digit
    return number


def _split(number: int, radices: Sequence[int]) -> list[int]:
    """The number's digit for each radix, and then what is left over."""
    digits = []
    for radix in radices:
        number, digit = divmod(number, radix)
        digits.append(digit)
    return [*digits, number]
