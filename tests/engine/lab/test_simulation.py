import dataclasses
import math
import os
import pickle
import signal
import subprocess
import sys
import tracemalloc
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import numpy as np
import pytest

from bandit_engine import (
    UCB,
    Game,
    InputError,
    Machines,
    RedrawnMachines,
    Thompson,
    WorkerError,
    WorkerPool,
    paired_difference,
    simulate,
)
from bandit_engine.blocks import Job, run_blocks, schedule
from bandit_engine.replay import record_run
from bandit_engine.results import Tally
from bandit_engine.rounds.curves import time_marks
from bandit_engine.setups import Mode, Setup
from tests.waiting import HANG_SECONDS


def assert_same(first, second):
    np.testing.assert_equal(dataclasses.asdict(first), dataclasses.asdict(second))


@pytest.mark.parametrize("rounds", [1, 2, 1999, 2000, 2999, 10_007, 123_456, 1_000_000])
def test_time_marks_suit_linear_and_log_time(rounds):
    marks = time_marks(rounds)
    steps = np.diff(marks, prepend=0)
    assert marks[0] == 1 and marks[-1] == rounds and len(marks) < 2000
    assert (np.diff(steps) >= 0).all()
    assert (steps <= np.maximum(1, np.minimum(marks / 50, rounds / 500))).all()


def test_curves_are_the_statistics_of_the_runs_games():
    machines, rounds, runs = Machines([0.6, 0.3, 0.6], "beta"), 2101, 3
    [result] = simulate(machines, ["ucb"], rounds=rounds, runs=runs, seed=6)
    gaps, rewards = np.zeros((2, runs, rounds))
    for run in range(runs):
        _, recording = record_run(result.job, runs, run)
        game = Game(Setup(Mode.WATCH, machines, (UCB(),), rounds, 6, run=run), [recording])
        game.seek(rounds)
        view = game.snapshot().followed
        gaps[run], rewards[run] = 0.3 * (view.choices == 1), view.rewards
    curves = result.curves

    def windowed(values):
        return np.array(
            [part.mean(axis=1) for part in np.split(values, curves.rounds[:-1], axis=1)]
        ).T

    for moments, values in [
        (curves.regret, gaps.cumsum(axis=1)[:, curves.rounds - 1]),
        (curves.best, windowed(gaps == 0)),
        (curves.reward, windowed(rewards)),
    ]:
        assert moments.mean == pytest.approx(values.mean(axis=0))
        assert moments.sd == pytest.approx(values.std(axis=0, ddof=1), abs=1e-9)
        assert moments.se == pytest.approx(moments.sd / math.sqrt(runs))
    assert result.reward == pytest.approx(rewards.mean())
    assert result.reward_se == pytest.approx(rewards.mean(axis=1).std(ddof=1) / math.sqrt(runs))


def test_merged_blocks_keep_the_spread_of_all_runs():
    [result] = simulate([0.4, 0.6], ["greedy"], rounds=30, runs=2345, seed=1)
    assert result.curves.regret.mean[-1] == pytest.approx(result.regrets.mean())
    assert result.curves.regret.sd[-1] == pytest.approx(result.regrets.std(ddof=1))


def test_redrawn_machines_are_ranked_and_regret_is_against_each_runs_best():
    [result] = simulate(
        RedrawnMachines(2), ["epsilon_greedy:epsilon=1"], rounds=10, runs=4000, seed=1
    )
    # Two uniform means differ by 1/3 on average, and half of the pulls go to the worse.
    assert abs(result.regret - 10 / 6) <= 4 * result.regret_se
    [result] = simulate(RedrawnMachines(3), ["thompson"], rounds=100, runs=300, seed=1)
    assert result.pulls[0] > 2 * result.pulls[1] > 2 * result.pulls[2]


def test_a_tally_reports_only_the_finished_prefix():
    job = Job(Machines([0.4, 0.6]), Thompson(), 20, seed=3)
    first, second, third = run_blocks(job, list(schedule(200)))
    tally = Tally(job, 200)
    tally.add(third)
    assert tally.result() is None and tally.missing == [range(32), range(32, 128)]
    for _ in range(2):
        tally.add(first)
    assert_same(tally.result(), simulate(job.world, [job.policy], rounds=20, runs=32, seed=3)[0])
    assert (tally.result().runs, tally.done) == (32, False)
    tally.add(second)
    assert (tally.result().runs, tally.done, tally.missing) == (200, True, [])


def test_paired_differences():
    a, b = simulate([0.4, 0.6], ["ucb:alpha=2", "ucb:alpha=3"], rounds=100, runs=300, seed=1)
    paired, each = paired_difference(a, b), a.regrets - b.regrets
    assert (paired.mean, paired.se) == pytest.approx((each.mean(), each.std(ddof=1) / 300**0.5))
    assert paired.se < math.hypot(a.regret_se, b.regret_se) / 2
    with pytest.raises(ValueError, match="same machines"):
        paired_difference(a, simulate([0.4, 0.6], ["ucb"], rounds=100, runs=5, seed=2)[0])


@pytest.mark.spawns
def test_any_executor_gives_the_same_bits_and_distinct_runs():
    def run(executor):
        machines, policies = RedrawnMachines(3), ["thompson", "gradient"]
        return simulate(machines, policies, rounds=20, runs=2100, seed=5, executor=executor)

    alone = run(None)
    with WorkerPool(2) as processes, ThreadPoolExecutor(3) as threads:
        assert_same(run(processes), alone)
        assert_same(run(threads), alone)
    assert len(set(alone[1].regrets)) == 2100


def test_tasks_in_flight_are_bounded():
    class Counting(Executor):
        def submit(self, function, *arguments):
            backlog.append(len(backlog) + 1 - len(collected))
            future = Future()
            future.set_result(function(*arguments))
            return future

    backlog, collected = [], []
    simulate(
        [0, 1],
        ["ucb"],
        rounds=1,
        runs=20_000,
        seed=1,
        executor=Counting(),
        tasks_in_flight=3,
        # The first task holds four blocks, of which only the last has 500 runs.
        progress=lambda pulls: collected.append(pulls) if pulls >= 500 else None,
    )
    assert (len(backlog), max(backlog)) == (20, 3)


def test_progress_moves_within_a_block():
    steps = []
    simulate([0, 1], ["ucb"], rounds=450, runs=2, seed=1, progress=steps.append)
    assert steps == [200, 200, 200, 200, 100]


def test_memory_grows_by_the_final_regrets_alone():
    def peak(runs):
        tracemalloc.start()
        simulate([0, 1], ["ucb"], rounds=40, runs=runs, seed=1)
        _, size = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return size

    assert peak(20_000) <= 1.5 * peak(2000) + 8 * 20_000


class Fatal(UCB):
    def __reduce__(self):
        return os._exit, (1,)


@pytest.mark.spawns
def test_a_dead_worker_gives_a_message():
    with pytest.raises(WorkerError, match="worker process ended"), WorkerPool(1) as pool:
        simulate([0, 1], [Fatal()], rounds=5, runs=5, seed=1, executor=pool)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
def test_ctrl_c_ends_the_workers():
    script = """
import signal
from bandit_engine import UCB, WorkerPool, simulate
signal.signal(signal.SIGINT, signal.default_int_handler)
class Announced(UCB):
    def __reduce__(self):
        return eval, ("print('at work', flush=True) or __import__('bandit_engine').UCB()",)
try:
    with WorkerPool(1) as pool:
        simulate([0, 1], [Announced()], rounds=10**6, runs=10**5, executor=pool)
except KeyboardInterrupt:
    print("stopped")
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as program:
        try:
            assert program.stdout.readline() == "at work\n"
            program.send_signal(signal.SIGINT)
            # The worker shares these pipes, so they close only when it has ended too.
            assert program.communicate(timeout=HANG_SECONDS) == ("stopped\n", "")
        finally:
            program.kill()


def test_a_run_too_large_for_a_game_is_refused():
    with pytest.raises(InputError, match="2 to 50 machines"):
        record_run(Job(RedrawnMachines(51), UCB(), 10, 1), runs=5, run=0)
    with pytest.raises(InputError, match="0 to 4, not 5"):
        record_run(Job(RedrawnMachines(2), UCB(), 10, 1), runs=5, run=5)


def test_importing_the_engine_loads_no_slow_part_of_scipy():
    script = "import sys, bandit_engine; print({'scipy.special', 'scipy.stats'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_job_sent_to_another_process_does_not_bring_its_hash():
    job = Job([0.6, 0.5], "ucb", rounds=100, seed=1)
    unhashed = pickle.dumps(job)
    known = {job: "known"}
    assert pickle.dumps(job) == unhashed
    assert known[pickle.loads(unhashed)] == "known"
    assert dataclasses.replace(job, seed=2) not in known
