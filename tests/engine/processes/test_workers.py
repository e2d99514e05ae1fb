"""Whenever and however a worker ends, nobody is left waiting for it."""

import multiprocessing
import os
import pickle
import socket
import subprocess
import sys
import threading
from concurrent.futures import BrokenExecutor

import pytest

from bandit_engine import WorkerPool
from tests.waiting import HANG_SECONDS

pytestmark = pytest.mark.spawns
BUSY = """
import socket
with socket.create_connection(address) as gate:
    gate.recv(1)
"""
HALF_A_RESULT = """
import os, sys
frame = sys._getframe()
while "pipe" not in frame.f_locals:
    frame = frame.f_back
os.write(frame.f_locals["pipe"].fileno(), (100).to_bytes(4) + bytes(50))
"""
ODD_ERROR = """
class Odd(Exception):
    pass
raise Odd("no such arm")
"""
byte_pipes = pytest.mark.skipif(sys.platform == "win32", reason="Its pipes take whole messages")


@pytest.fixture
def gates():
    """Where each busy worker waits for a word."""
    opened = []
    yield opened
    for gate in opened:
        gate.close()


@pytest.fixture
def set_to_work(gates):
    """Returns the task, once a worker has run `script` and waits at its gate."""

    def submit(pool, script=""):
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(HANG_SECONDS)
            task = pool.submit(exec, script + BUSY, {"address": server.getsockname()})
            gates.append(server.accept()[0])
        return task

    return submit


def aborts(pool):
    aborting = threading.Thread(target=pool.abort, daemon=True)
    aborting.start()
    aborting.join(HANG_SECONDS)
    return not aborting.is_alive()


def test_the_newest_worker_dies_while_another_is_busy(set_to_work):
    with WorkerPool(2) as pool:
        busy = set_to_work(pool)
        for task in (pool.submit(os._exit, 1), busy):
            assert isinstance(task.exception(HANG_SECONDS), BrokenExecutor)
        with pytest.raises(BrokenExecutor):
            pool.submit(pow, 2, 10)


def test_a_cancelled_task_does_not_hide_a_workers_death(set_to_work, gates):
    with WorkerPool(1) as pool:
        set_to_work(pool)
        tasks = [pool.submit(os._exit, 1) for _ in range(8)]
        assert tasks[-2].cancel()
        gates[0].send(b"!")
        assert isinstance(tasks[-1].exception(timeout=HANG_SECONDS), BrokenExecutor)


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
    assert aborts(pool) and isinstance(task.exception(0), BrokenExecutor)


def test_the_pool_is_given_up_as_a_worker_starts_on_a_task_too_large_for_its_pipe():
    pool = WorkerPool(1)
    task = pool.submit(len, bytes(10_000_000))
    assert aborts(pool) and task.done()


def test_a_task_that_fails_in_any_way_gives_its_cause_and_one_worker_does_them_all():
    before = set(multiprocessing.active_children())
    with WorkerPool(4) as pool:
        error = pool.submit(int, "three").exception()
        assert isinstance(error, ValueError) and "in _answer" in str(error.__cause__)
        assert str(pool.submit(exec, ODD_ERROR, {}).exception()) == "Odd: no such arm"
        assert isinstance(pool.submit(sys.exit, 1).exception(), SystemExit)
        assert isinstance(pool.submit(eval, "lambda: 1", {}).exception(), pickle.PicklingError)
        assert "pickle" in str(pool.submit(len, threading.Lock()).exception())
        assert isinstance(pool.submit(ValueError, "a result").result(), ValueError)
        assert len(set(multiprocessing.active_children()) - before) == 1
    assert set(multiprocessing.active_children()) <= before


def test_a_script_that_never_closes_its_pool_ends_with_its_work_done():
    script = "from bandit_engine import WorkerPool; pool = WorkerPool(1); pool.submit(print, 7)"
    # The worker shares this pipe, so it closes only when the worker has ended too.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=HANG_SECONDS)
    assert (done.stdout.strip(), done.stderr) == (b"7", b"")
