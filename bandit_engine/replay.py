"""One run of a simulation, recorded so that a game can step through it."""

from dataclasses import replace
from functools import partial

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.arrays import Floats
from bandit_engine.blocks import Job, schedule
from bandit_engine.own.code import OwnCode
from bandit_engine.own.isolation import isolated
from bandit_engine.own.recording import record
from bandit_engine.own.subclasses import ManyRuns, plays_many_runs, unnamed
from bandit_engine.processes.tracking import report
from bandit_engine.rounds.players import Recording
from bandit_engine.rounds.vectorised_runs import VectorisedRuns
from bandit_engine.world.environment import Environment
from bandit_engine.world.world import World


def record_run(job: Job, runs: int, run: int) -> tuple[World, Recording]:
    """Record one run of a simulation. Returns that run's world and the policy's choices.

    The runs of a block share a random generator, so one takes as long as its whole block.

    Args:
        job: What was simulated.
        runs: The number of runs that the simulation was asked for.
        run: The run to record, from 0.

    >>> job = Job([1, 0], "greedy", rounds=5, seed=1)
    >>> machines, recording = record_run(job, runs=10, run=3)
    >>> recording.choices[2:].tolist()  # After one pull of each machine.
    [0, 0, 0]
    """
    limits.GAME_MACHINES.check(len(checks.instance(job, Job, "job").world))
    limits.GAME_ROUNDS.check(job.rounds)
    run = limits.index(run, limits.SIMULATION_RUNS.check(runs), "runs")
    block = next(block for block in schedule(runs) if run in block)
    if job.policy.is_own:
        return isolated(job.policy, partial(_record_own_run, job, runs, run, block), report)
    block = next(piece for piece in job.pieces(block) if run in piece)
    column, choices, all_draws = run - block.start, [], []

    def keep(draws: Floats) -> None:
        all_draws.append(draws[:, column, None].copy())

    together = VectorisedRuns(job.world, job.policy, job.rounds, job.seed, [block], keep)
    for played in together.play_until(job.rounds):
        choices += played.choices[:, column].tolist()
        report(len(played.choices))
    recording = Recording(np.array(choices), np.array(all_draws) if all_draws else None)
    return job.world.of_run(job.seed, run), recording


def _record_own_run(
    job: Job, runs: int, run: int, block: range, code: OwnCode
) -> tuple[World, Recording]:
    kind = code.load(job.seed, run)
    if plays_many_runs(kind):
        policy = ManyRuns(code.load(job.seed, block.start), code.position, job.orders(block))
        return record_run(replace(job, policy=policy), runs, run)
    if (orders := job.orders(range(run, run + 1))) is None:
        env = Environment(job.world, job.seed, run, job.rounds)
        return env.world, record(code, kind, env)
    order = orders[:, 0]
    env = Environment(job.world, job.seed, run, job.rounds, order.tolist())
    env.setting = unnamed(env.setting)
    by_arm, arms = record(code, kind, env), order.argsort()
    assert by_arm.draws is not None
    rows = np.concatenate([arms, len(arms) + arms])  # The scores, then the candidates.
    return env.world, Recording(order[by_arm.choices], by_arm.draws[:, rows])
