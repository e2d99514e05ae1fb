"""Puzzles: positions in which the obvious pull is wrong, or only just right.

A pair shows the same records with few rounds left and with many. A set has a pair of each theme,
so no rule that ignores the records, or the rounds left, can get a whole set right.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from bandit_engine.arcade.better_pull import why_better
from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.grading import ROUNDING
from bandit_engine.knowledge.perfect_play import MOST_ROUNDS, value_table, win_chances
from bandit_engine.knowledge.positions import Position
from bandit_engine.knowledge.pull_worth import PullWorth
from bandit_engine.knowledge.voice import Voice

FEW, MANY = 3, 20  # Rounds left. MANY gives way where the game would be too long to solve.
LEAST_MARGIN = 0.03  # Every wrong pull gives away more wins than this.
_MOST_TIED = 2  # With more right answers, a guess would do.
_SHORTLIST = 12  # A pair is drawn from so many, whose margins are nearest to the level's.


class PairTheme(Enum):
    """What a pair teaches."""

    SWITCH = auto()  # A less tried machine is wrong with few rounds left, and right with many.
    STAY = auto()  # The most tried machine is right even with many.
    TRY = auto()  # A less tried machine is right even with few, though its average is not the best.


@dataclass(frozen=True)
class PuzzleLevel:
    """What makes a level hard: more machines, and closer calls."""

    machines: int
    pulls_made: range
    margin: float  # What the best of the wrong pulls should give away, roughly.


LEVELS = (
    PuzzleLevel(2, range(12, 21), 0.2),
    PuzzleLevel(2, range(12, 25), 0.1),
    PuzzleLevel(3, range(10, 17), 0.15),
    PuzzleLevel(3, range(12, 19), 0.08),
    PuzzleLevel(4, range(9, 12), 0.08),
    PuzzleLevel(4, range(10, 15), 0.05),
    PuzzleLevel(5, range(9, 12), 0.05),
    # Past the end of the table, these three take turns.
    PuzzleLevel(3, range(14, 21), LEAST_MARGIN),
    PuzzleLevel(4, range(12, 16), LEAST_MARGIN),
    PuzzleLevel(5, range(10, 14), LEAST_MARGIN),
)
_REPEATED = 3


def level_rules(level: int) -> PuzzleLevel:
    """Levels count from 1, and have no end."""
    beyond = level - len(LEVELS)
    return LEVELS[level - 1] if beyond <= 0 else LEVELS[(beyond - 1) % _REPEATED - _REPEATED]


@dataclass(frozen=True)
class Puzzle:
    """One position, with the order in which each machine won and lost."""

    worth: PullWorth
    outcomes: tuple[tuple[bool, ...], ...]

    @property
    def position(self) -> Position:
        return self.worth.position

    def is_right(self, machine: int) -> bool:
        return machine in self.position.best_machines

    @property
    def voice(self) -> Voice:
        position = self.position
        return Voice(Setting(len(position.pulls), sum(position.pulls) + position.left))

    def explanation(self, chosen: int) -> str:
        """A wrong pull is set against the best, and a right one against the nearest wrong one."""
        position = self.position
        if not self.is_right(chosen):
            return why_better(position, position.best_machines[0], chosen, self.voice)
        rival = int(np.where(position.given_away > 0, position.given_away, np.inf).argmin())
        return why_better(position, chosen, rival, self.voice)


class PuzzleSet:
    """The pairs of one attempt at a level. They are composed when first read, or by `composing`."""

    def __init__(self, level: int, attempt: int) -> None:
        self._pairs: list[tuple[Puzzle, Puzzle]] = []
        self._steps = self._compose(level, np.random.default_rng([level, attempt]))

    @property
    def is_ready(self) -> bool:
        return len(self._pairs) == len(PairTheme)

    @property
    def pairs(self) -> list[tuple[Puzzle, Puzzle]]:
        for _ in self.composing():
            pass
        return self._pairs

    def composing(self) -> Iterator[None]:
        """Does a little of the work in each step. It may be left off."""
        for _ in self._steps:
            yield

    def _compose(self, level: int, dice: np.random.Generator) -> Iterator[None]:
        rules = level_rules(level)
        machines, made = rules.machines, int(dice.choice(rules.pulls_made))
        lefts = FEW, min(MANY, MOST_ROUNDS[machines] - made)
        records = []
        for each in _all_records(machines, made, (made, made)):
            records.append(each)
            yield
        pulls, wins = np.array(records).T
        given_away = []
        for left in lefts:
            yield from value_table(machines, made + left - 1).solving()  # For `PullWorth`.
            yield from (table := value_table(machines, made + left)).solving()
            values = table.action_values(pulls, wins)
            given_away.append(values.max(axis=0) - values)
            yield
        margins = np.where(np.array(given_away) > ROUNDING, given_away, np.inf).min(axis=(0, 1))
        right_pulls = (np.array(given_away) <= ROUNDING).sum(axis=1).max(axis=0)
        is_fair = (margins > LEAST_MARGIN) & (right_pulls <= _MOST_TIED)
        themes = _themes(pulls, wins, *given_away)
        for place in dice.permutation(len(themes)):
            found = np.flatnonzero(themes[list(PairTheme)[place]] & is_fair)
            nearest = np.argsort(np.abs(margins[found] - rules.margin).round(9), kind="stable")
            few, many = _pair(records[dice.choice(found[nearest[:_SHORTLIST]])], lefts, dice)
            self._pairs.append((many, few) if level > 1 and dice.random() < 0.5 else (few, many))
            yield


Record = tuple[int, int]  # A machine's pulls and wins.


def _all_records(machines: int, made: int, most: Record) -> Iterator[tuple[Record, ...]]:
    """Every way that `made` pulls can have gone, with the records sorted down from `most`."""
    if not machines:
        yield ()
        return
    for pulls in range(-(-made // machines), min(made, most[0]) + 1):
        for wins in range((most[1] if pulls == most[0] else pulls) + 1):
            for rest in _all_records(machines - 1, made - pulls, (pulls, wins)):
                yield ((pulls, wins), *rest)


def _themes(pulls: Ints, wins: Ints, few: Floats, many: Floats) -> dict[PairTheme, Bools]:
    """Which states have each theme, by what each pull gives away. All are machines × states."""

    def top(scores: Floats | Ints) -> Bools:
        return np.asarray(scores >= scores.max(axis=0) - ROUNDING)

    def never(cases: Bools) -> Bools:
        return np.asarray(~cases.any(axis=0))

    right_with_few, right_with_many = top(-few), top(-many)
    ever_right, most_tried = right_with_few | right_with_many, top(pulls)
    likeliest, best_average = top(win_chances(pulls, wins)), top(wins / np.maximum(pulls, 1))
    switch = never(right_with_many & (right_with_few | likeliest))
    return {
        PairTheme.SWITCH: switch,
        PairTheme.STAY: never(ever_right & ~most_tried) & (most_tried.sum(axis=0) == 1),
        PairTheme.TRY: never(ever_right & (most_tried | best_average)) & ~switch,
    }


def _pair(
    records: tuple[Record, ...], lefts: tuple[int, int], dice: np.random.Generator
) -> list[Puzzle]:
    pulls, wins = zip(*dice.permutation(records).tolist(), strict=True)
    outcomes = tuple(
        tuple((dice.permutation(count) < won).tolist())
        for count, won in zip(pulls, wins, strict=True)
    )
    return [Puzzle(PullWorth.of(Position(pulls, wins, left)), outcomes) for left in lefts]
