"""One run of a simulation, recorded so that a game can step through it."""

from dataclasses import replace
from functools import partial

import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError
from bandit_engine.blocks import Batch, Job, schedule
from bandit_engine.own.code import OwnCode
from bandit_engine.own.isolation import isolated
from bandit_engine.own.playing import Run
from bandit_engine.own.recording import record
from bandit_engine.own.subclasses import ManyRuns, plays_many_runs
from bandit_engine.processes.tracking import report
from bandit_engine.rounds.players import Recording
from bandit_engine.world.dealing import Dealer, machines_of_run
from bandit_engine.world.machines import Machines


def record_run(job: Job, runs: int, run: int) -> tuple[Machines, Recording]:
    """Run number `run`, from 0, of a simulation that was asked for `runs`.

    Runs that are played side by side share their dice, so one takes as long as its whole block.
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
    job: Job, runs: int, run: int, block: range, code: OwnCode
) -> tuple[Machines, Recording]:
    kind = code.load(job.seed, run)
    if plays_many_runs(kind):
        policy = ManyRuns(code.load(job.seed, block.start), code.position)
        return record_run(replace(job, policy=policy), runs, run)
    dealer = Dealer(job.machines, job.seed, range(run, run + 1))
    alone = Run(
        job.machines.setting(job.rounds), job.seed, run, dealer, np.arange(len(job.machines))
    )
    return machines_of_run(job.machines, job.seed, run), record(code, kind, alone)
