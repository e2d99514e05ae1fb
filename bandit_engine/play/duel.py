"""The verdict on a duel that has ended."""

from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.blocks import Job, run_blocks, schedule
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.play.duel_grades import DuelGrades, duel_grades
from bandit_engine.play.game import Game
from bandit_engine.play.guesses import Guesses, guesses_of
from bandit_engine.play.snapshot_builder import standings
from bandit_engine.play.snapshots import Standing
from bandit_engine.processes.tracking import report

# How many runs of each opponent the person's regret is placed among.
COMPARISON_RUNS = 1000

# Totals are sums of many floats, so equal ones can differ by this share of a payout.
_SAME_TOTAL = 1e-7


@dataclass(frozen=True)
class DuelResult:
    """The outcome of a duel that has ended.

    `standings[0]` is the person's. `jobs` play each opponent again, in other runs.
    """

    rounds: int
    resigned: bool
    best_expected: float | None  # rounds · μ*. None where regret is in hindsight.
    standings: tuple[Standing, ...]
    winners: tuple[int, ...]  # The best totals, leaving out a person who resigned.
    jobs: tuple[Job, ...]
    means_move: bool
    setting: Setting
    grades: DuelGrades | None  # None where perfect play cannot tell skill from luck.
    # Of the machines, how many would have had no more regret than the person if kept to throughout.
    blind_guesses: int
    guesses: Guesses | None = None  # The person's score against a house that guesses.


@dataclass(frozen=True)
class Placing:
    """How many of an opponent's runs had more regret than the person, as much, and less."""

    worse: int
    equal: int
    better: int


def comparison_scores(job: Job, rounds: int | None = None) -> Floats:
    """An opponent's regret after `rounds` in each of many runs, to rank a person's among.

    Against a house it is the opponent's wins, since each run's regret has a yardstick of its own.
    The policy still plans for all of the job's rounds, as it did in a duel that was resigned.
    """
    played = run_blocks(job, list(schedule(COMPARISON_RUNS)), report, stop_after=rounds)
    return np.concatenate([each.regrets if each.wins is None else each.wins for each in played])


def duel_result(game: Game) -> DuelResult:
    if game.hidden:
        raise InputError("The duel has not ended.")
    if game.setup.asks_for_guess:
        raise InputError("Winnings do not count here: the snapshot's naming has the result.")
    rounds, machines, setup = game.last_round, game.env.world, game.setup
    rows = standings(game, rounds)
    contenders = range(1 if game.resigned else 0, len(rows))
    units = game.env.setting.units
    merits = {player: units.merit(rows[player].winnings) for player in contenders}
    top = max(merits.values())
    largest = max(np.abs(player.rewards[:rounds]).max(initial=0) for player in game.players)
    expected = None if machines.regret_in_hindsight else float(game.env.best_totals[rounds])
    return DuelResult(
        rounds=rounds,
        resigned=game.resigned,
        best_expected=expected,
        standings=rows,
        winners=tuple(p for p in contenders if top - merits[p] <= _SAME_TOTAL * largest),
        jobs=tuple(
            Job(machines, policy, setup.rounds, setup.seed) for policy in setup.agents if rounds
        ),
        means_move=game.env.means_move,
        setting=game.env.setting,
        grades=duel_grades(game),
        blind_guesses=_blind_guesses(game),
        guesses=guesses_of(game.players[0], rounds, rounds, over=True),
    )


def _blind_guesses(game: Game) -> int:
    """Not counted in hindsight, where an adversary might have answered a guess otherwise."""
    env, rounds = game.env, game.last_round
    if env.world.regret_in_hindsight:
        return 0
    regrets = np.array([env.costs(np.full(rounds, machine)).sum() for machine in range(len(env))])
    yours = float(game.players[0].regret[rounds])
    return len(env) - placing(yours, regrets, env.setting.units.span).worse


def placing(regret: float, among: Floats, span: float = 1) -> Placing:
    """Rank `regret` among other regrets. `span`, the payouts' range, scales what counts as tied."""
    worse = int((among > regret + _SAME_TOTAL * span).sum())
    better = int((among < regret - _SAME_TOTAL * span).sum())
    return Placing(worse, len(among) - worse - better, better)
