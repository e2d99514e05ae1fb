"""Whenever and however a worker ends, nobody is left waiting for it."""

import multiprocessing
import os
import sys
import threading
from concurrent.futures import BrokenExecutor

import pytest

from bandit_engine import WorkerPool
from tests.waiting import HANG_SECONDS

BUSY = "gate.send('at work'); gate.recv()"
HALF_A_RESULT = """
import os, sys
frame = sys._getframe()
while "result_queue" not in frame.f_locals:
    frame = frame.f_back
os.write(frame.f_locals["result_queue"]._writer.fileno(), (100).to_bytes(4) + bytes(50))
"""
byte_pipes = pytest.mark.skipif(sys.platform == "win32", reason="Its pipes take whole messages")


@pytest.fixture
def set_to_work():
    """Returns the task, once a worker has run `script` and waits for ever."""
    ours, theirs = multiprocessing.Pipe()

    def submit(pool, script=""):
        task = pool.submit(exec, script + BUSY, {"gate": theirs})
        assert ours.poll(HANG_SECONDS) and ours.recv() == "at work"
        return task

    with ours, theirs:
        yield submit


def test_the_newest_worker_dies_while_another_is_busy(set_to_work):
    with WorkerPool(2) as pool:
        busy = set_to_work(pool)
        # Python 3.11 wakes the pool's thread before it starts a worker. Here the thread never
        # gets as far as to learn of the new one, as happens by chance on a real run.
        pool._executor_manager_thread.processes = dict(pool._processes)
        for task in (pool.submit(os._exit, 1), busy):
            assert isinstance(task.exception(HANG_SECONDS), BrokenExecutor)


@byte_pipes
def test_a_worker_dies_halfway_through_its_result(set_to_work):
    with WorkerPool(2) as pool:
        busy = set_to_work(pool)
        for task in (pool.submit(exec, HALF_A_RESULT + "os._exit(1)", {}), busy):
            assert isinstance(task.exception(HANG_SECONDS), BrokenExecutor)


@byte_pipes
def test_the_pool_is_given_up_halfway_through_a_result(set_to_work):
    pool = WorkerPool(1)
    task = set_to_work(pool, HALF_A_RESULT)
    aborting = threading.Thread(target=pool.abort, daemon=True)
    aborting.start()
    aborting.join(HANG_SECONDS)
    assert not aborting.is_alive() and isinstance(task.exception(0), BrokenExecutor)


@pytest.mark.skipif(sys.platform != "win32", reason="Only there does a worker's end stay open")
def test_the_pool_is_given_up_as_a_result_is_lost_and_a_worker_starts():
    pool, reading = WorkerPool(1), threading.Event()
    results = pool._result_queue
    write_access = 0x120116  # FILE_GENERIC_WRITE. The copy is for a worker that never collects it.
    multiprocessing.reduction.DupHandle(results._writer.fileno(), write_access)
    receive = results._reader.recv

    def lose_a_result():
        receive()
        reading.set()
        return receive()

    results._reader.recv = lose_a_result
    task = pool.submit(pow, 2, 10)
    assert reading.wait(HANG_SECONDS)
    aborting = threading.Thread(target=pool.abort, daemon=True)
    aborting.start()
    aborting.join(HANG_SECONDS)
    assert not aborting.is_alive() and isinstance(task.exception(0), BrokenExecutor)
