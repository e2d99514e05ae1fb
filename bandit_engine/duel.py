"""The verdict on a duel that has ended."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.arrays import Floats
from bandit_engine.blocks import Job, run_blocks, schedule
from bandit_engine.errors import InputError
from bandit_engine.game import Game
from bandit_engine.snapshots import Standing, standings
from bandit_engine.tracking import report

# How many runs of each opponent the person's regret is placed among.
COMPARISON_RUNS = 1000

# Totals are sums of many floats, so equal ones can differ by rounding.
_SAME_TOTAL = 1e-7


@dataclass(frozen=True)
class DuelResult:
    """`standings[0]` is the person's. `jobs` replay each opponent on fresh payouts."""

    rounds: int
    resigned: bool
    best_expected: float  # rounds · μ*
    standings: tuple[Standing, ...]
    winners: tuple[int, ...]  # The highest winnings, leaving out a person who resigned.
    jobs: tuple[Job, ...]


@dataclass(frozen=True)
class Placing:
    """How many of an opponent's runs had more regret than the person, as much, and less."""

    worse: int
    equal: int
    better: int


def comparison_regrets(job: Job) -> Floats:
    """For a worker: the final regrets that a person's is placed among."""
    blocks = run_blocks(job, list(schedule(COMPARISON_RUNS)), report)
    return np.concatenate([block.regrets for block in blocks])


def duel_result(game: Game) -> DuelResult:
    if game.hidden:
        raise InputError("The duel has not ended.")
    rounds, machines = game.last_round, game.table.machines
    rows = standings(game, rounds)
    contenders = range(1 if game.resigned else 0, len(rows))
    top = max(rows[player].winnings for player in contenders)
    return DuelResult(
        rounds=rounds,
        resigned=game.resigned,
        best_expected=rounds * machines.best_mean,
        standings=rows,
        winners=tuple(p for p in contenders if top - rows[p].winnings <= _SAME_TOTAL),
        jobs=tuple(
            Job(machines, policy, rounds, game.setup.seed) for policy in game.setup.agents if rounds
        ),
    )


def placing(regret: float, among: Floats) -> Placing:
    worse = int((among > regret + _SAME_TOTAL).sum())
    better = int((among < regret - _SAME_TOTAL).sum())
    return Placing(worse, len(among) - worse - better, better)
