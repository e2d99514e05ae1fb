"""However `bandit-sim` is cut short, it prints no traceback."""

import errno
import os
import subprocess
import sys

import pytest

from bandit_engine import Experiment, read_own_policy
from bandit_engine.cli.main import default_workers, main

COMMAND = [sys.executable, "-m", "bandit_engine"]
SMALL = ["--means", "0.6", "0.5", "--rounds", "5", "--runs", "2"]
# Ctrl+C goes to a whole console or process group, so the command needs one of its own.
if sys.platform == "win32":
    APART, PRESS = {"creationflags": subprocess.CREATE_NO_WINDOW}, "os.kill(0, signal.CTRL_C_EVENT)"
else:
    APART, PRESS = {"start_new_session": True}, "os.killpg(0, signal.SIGINT)"
# The command presses the keys on itself, while it or its child stands at `import numpy`.
PRESSING = """
import os, pathlib, signal, sys, threading, time
def wait_for(name):
    while not os.path.exists(name):
        time.sleep(0.01)
def press():
    wait_for("loading")
    {press}
    pathlib.Path("pressed").touch()
def stand(event, arguments):
    if event == "import" and arguments[0] == "numpy":
        pathlib.Path("loading").touch()
        wait_for("pressed")
# A shell starts its background jobs, and so perhaps this test, with Ctrl+C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
if "bandit_engine" in sys.orig_argv:
    threading.Thread(target=press, daemon=True).start()
if ("--multiprocessing-fork" in sys.orig_argv) == {in_child}:
    sys.addaudithook(stand)
"""


@pytest.mark.parametrize("words", [["--list"], ["--help"], [*SMALL, "--csv", "x.csv"]], ids=str)
def test_a_reader_that_has_left_is_no_error(words, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *words], stdout=writer, stderr=subprocess.PIPE, cwd=tmp_path)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    if "--csv" in words:  # A heading, then 5 rounds of 2 policies at least.
        assert len((tmp_path / "x.csv").read_bytes().splitlines()) >= 11


@pytest.mark.parametrize(
    ("in_child", "words"),
    [(False, []), (True, ["--policy", "ucb", "--workers", "2"]), (True, ["--policy", "mine.py"])],
    ids=["imports", "workers' start", "own policy's start"],
)
def test_ctrl_c_is_quiet_while_numpy_loads(in_child, words, tmp_path):
    (tmp_path / "mine.py").write_text("while True: pass")
    (tmp_path / "sitecustomize.py").write_text(PRESSING.format(press=PRESS, in_child=in_child))
    path = os.pathsep.join([str(tmp_path), *sys.path])
    done = subprocess.run(
        [*COMMAND, *SMALL, *words],
        cwd=tmp_path,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": path},
        **APART,
    )
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.spawns
@pytest.mark.parametrize("step", ["process.BaseProcess.start", "connection.Pipe"])
def test_workers_that_cannot_start_get_one_line(step, monkeypatch, capsys):
    def refuse(*arguments, **keywords):
        raise OSError(errno.EAGAIN, "No more processes")

    monkeypatch.setattr(f"multiprocessing.{step}", refuse)
    with pytest.raises(SystemExit) as stop:
        main([*SMALL, "--workers", "2"])
    [line] = capsys.readouterr().err.splitlines()
    assert stop.value.code == 1 and "cannot start (No more processes)" in line


def test_an_own_policy_is_worth_workers_sooner(monkeypatch, tmp_path):
    monkeypatch.setattr("os.cpu_count", lambda: 4)
    (tmp_path / "mine.py").write_text("class Mine: ...")
    policies = ["ucb", read_own_policy(tmp_path / "mine.py")]
    experiments = [Experiment([0.9, 0.8, 0.7], [policy], 1000, 2000) for policy in policies]
    assert [default_workers(experiment) for experiment in experiments] == [1, 4]
