"""One run of a simulation, recorded so that a game can step through it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from bandit_engine import limits
from bandit_engine.blocks import Batch, Job, own_job, schedule
from bandit_engine.dealing import machines_of_run
from bandit_engine.errors import InputError
from bandit_engine.isolation import isolated
from bandit_engine.machines import Machines
from bandit_engine.players import Recording
from bandit_engine.policies import Policy
from bandit_engine.tracking import report


def record_run(job: Job, runs: int, run: int) -> tuple[Machines, Recording]:
    """Run number `run`, from 0, of a simulation that was asked for `runs`.

    The runs of a block share their dice, so this takes as long as the run's whole block.
    """
    limits.GAME_MACHINES.check(len(job.machines))
    limits.GAME_ROUNDS.check(job.rounds)
    if run not in range(runs):
        raise InputError(f"The runs are numbered 0 to {runs - 1:,}, not {run:,}.")
    block = next(block for block in schedule(runs) if run in block)
    if job.policy.replay_only:
        return isolated(job.policy, partial(_record_own_run, job, runs, run, block), report)
    batch, column = Batch(job, [block]), run - block.start
    choices, all_draws = np.empty(job.rounds, np.intp), None
    for index in range(job.rounds):
        report(1)
        draws, cells, _ = batch.play_round()
        choices[index] = cells[column] // len(block)
        if draws is not None:
            if all_draws is None:
                all_draws = np.empty((job.rounds, len(draws), 1))
            all_draws[index, :, 0] = draws[:, column]
    return machines_of_run(job.machines, job.seed, run), Recording(choices, all_draws)


def _record_own_run(
    job: Job, runs: int, run: int, block: range, make: Callable[[int], Policy], progress: object
) -> tuple[Machines, Recording]:
    return record_run(own_job(job, block, make), runs, run)
