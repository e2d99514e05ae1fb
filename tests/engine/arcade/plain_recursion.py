"""Perfect play in exact fractions, straight from its definition."""

from fractions import Fraction
from functools import cache


def chance(record):
    pulls, wins = record
    return Fraction(wins + 1, pulls + 2)


@cache
def value(records, left):
    return max(worth(records, machine, left) for machine in range(len(records))) if left else 0


@cache
def worth(records, machine, left):
    (pulls, wins), p = records[machine], chance(records[machine])
    others = records[:machine] + records[machine + 1 :]
    won, lost = (value(tuple(sorted((*others, (pulls + 1, wins + x)))), left - 1) for x in (1, 0))
    return p * (1 + won) + (1 - p) * lost
