"""The window on a computer that will start no worker process."""

import errno
import sys

import pytest

from bandit_engine import Experiment


def refuse(*arguments, **keywords):
    raise OSError(errno.ENOMEM, "No room")


@pytest.mark.parametrize(
    ("step", "fault", "message"),
    [
        ("multiprocessing.process.BaseProcess.start", refuse, "cannot start (No room)"),
        ("bandit_engine.processes.tracking.SharedMemory", refuse, "cannot start (No room)"),
        ("bandit_engine.processes.workers._serve", sys.exit, "stopped unexpectedly"),
    ],
    ids=["no process", "no shared memory", "workers die at once"],
)
def test_the_lab_says_so_play_goes_on_and_resume_tries_again(
    launch, monkeypatch, step, fault, message
):
    user = launch()
    with monkeypatch.context() as patch:
        patch.setattr(step, fault)
        user.press("Ctrl+3")
        plot = user.window.lab.plot
        user.window.lab.open(Experiment([0.6, 0.5], ["ucb", "greedy"], rounds=20, runs=50))
        user.wait_until(lambda: not plot.runner.busy)
        assert message in plot.failure.text() and user.dialog is None
        user.press("Ctrl+1", "1", "2")
        assert user.round_text == "Round 2 of 300" and user.dialog is None
        user.press("Ctrl+3")
    plot.runner.resume()
    user.wait_until(lambda: plot.runner.done)
    assert not plot.runner.failures
