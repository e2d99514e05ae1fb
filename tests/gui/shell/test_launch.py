"""The installed command, in a process of its own."""

import os
import shutil
import subprocess
import sys
import sysconfig
import time

import pytest

from bandit_engine.saved_games import describe_game
from bandit_gui.shell import preflight
from bandit_gui.shell.error_reporter import ErrorReporter
from bandit_gui.shell.launch import main
from tests.waiting import HANG_SECONDS

COMMAND = shutil.which("bandit-arcade", path=sysconfig.get_path("scripts"))
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="X11 is checked on Linux only")
HAS_XVFB = os.environ.get("CI") or (shutil.which("Xvfb") and shutil.which("xdotool"))


def environment(tmp_path, **extra):
    left_out = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    kept = {name: value for name, value in os.environ.items() if name not in left_out}
    return kept | {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)} | extra


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--rounds 100001", "1 to 100,000 rounds"),
        ("--mode duel --rounds 1001", "1 to 1,000 rounds"),
        ("--means" + " 0.5" * 51, "2 to 50 machines"),
        ("--means 0.5 2", "from 0 to 1"),
        ("--policy ucb " * 7, "0 to 6 agents"),
        ("--mode race", "invalid choice"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_options_exit_with_2(capsys, line, cause):
    with pytest.raises(SystemExit) as stop:
        main(line.split())
    assert stop.value.code == 2 and cause in capsys.readouterr().err


@linux_only
def test_with_no_display_it_says_so(tmp_path):
    ended = subprocess.run([COMMAND], env=environment(tmp_path), capture_output=True, text=True)
    assert ended.returncode == 1 and "no display" in ended.stderr and "cursor" not in ended.stderr


@linux_only
def test_a_missing_library_is_named(monkeypatch):
    def load(path):
        raise OSError("libxcb-icccm.so.4: cannot open shared object file")

    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(preflight.ctypes, "CDLL", load)
    assert "libxcb-icccm.so.4" in preflight.obstacle()


def test_an_unexpected_error_shows_one_dialog_and_keeps_the_game(launch, monkeypatch):
    user = launch()
    user.press("1", "2")
    monkeypatch.setattr(sys, "excepthook", ErrorReporter(user.window).report)
    with monkeypatch.context() as patch:
        patch.setattr(user.play.game, "pull", lambda machine: 1 / 0)
        user.machines[0].click()
        user.machines[0].click()
    user.wait_until(lambda: user.dialog)
    assert (
        "Your game is kept" in user.dialog.text() and "ZeroDivision" in user.dialog.detailedText()
    )
    user.dialog.accept()
    user.return_to_window()
    user.press("3")
    assert user.dialog is None and user.round_text == "Round 3 of 300"


@pytest.fixture
def display():
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    with server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def wait_for(condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)  # Between two looks at another process.
    return found


@linux_only
@pytest.mark.skipif(not HAS_XVFB, reason="needs Xvfb and xdotool")
def test_a_game_a_lesson_and_the_lab_in_a_real_window(display, tmp_path):
    """Set BANDIT_APP to try another build, such as the standalone one."""
    env, home = environment(tmp_path, DISPLAY=display), tmp_path / "Bandit Arcade"
    numbers = tmp_path / "numbers.csv"

    def xdotool(*words):
        line = ["xdotool", *words]
        done = subprocess.run(line, env=env, capture_output=True, timeout=HANG_SECONDS)
        return done.stdout.decode().split()

    def focus(title):
        # Even with --sync, a search can end with nothing while windows come and go.
        window, *_ = wait_for(lambda: xdotool("search", "--onlyvisible", "--name", f"^{title}"))
        xdotool("windowfocus", "--sync", window)

    def is_kept(words):
        return any(words in describe_game(game) for game in home.glob("kept games/*.bandit"))

    def lab_has_results():
        numbers.unlink(missing_ok=True)
        xdotool("key", "ctrl+shift+s")
        focus("Export")
        xdotool("type", str(numbers))
        xdotool("key", "Return")
        wait_for(numbers.exists)
        wait_for(lambda: not xdotool("search", "--onlyvisible", "--name", "^Export"))
        focus("Bandit Arcade")
        return "Thompson," in numbers.read_text("utf-8-sig")

    line = [
        os.environ.get("BANDIT_APP", COMMAND),
        "--lesson",
        "ucb",
        "--mode",
        "duel",
        "--rounds",
        "5",
    ]
    with subprocess.Popen(line, env=env, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as app:
        try:
            focus("Bandit Arcade")
            xdotool("key", "Next")
            progress = home / "progress.json"
            wait_for(
                lambda: progress.exists() and "Work out a score" in progress.read_text("utf-8")
            )

            xdotool("key", "ctrl+1", "3", "4", "5")
            wait_for(lambda: is_kept("round 3 of 5"))
            xdotool("mousemove", "130", "150", "click", "--repeat", "2", "1")
            wait_for(lambda: is_kept("round 5 of 5"))

            xdotool("key", "ctrl+3")
            wait_for(lab_has_results)
            xdotool("key", "ctrl+q")
            _, errors = app.communicate(timeout=HANG_SECONDS)
        finally:
            app.kill()
    assert (app.returncode, "Traceback" in errors) == (0, False), errors


REPORTING_POLICY = """
import collections, dataclasses, math, os, random, statistics
from bandit_engine import new_game

class Reporter:
    def __init__(self, n_arms):
        with open({draft!r}, "w") as file:
            print(hash("arm"), statistics.median([1, 2, 9]), file=file)
        os.replace({draft!r}, {report!r})

    def select_arm(self):
        return 0

    def update(self, arm, reward):
        pass
"""


@linux_only
@pytest.mark.skipif(not HAS_XVFB, reason="needs Xvfb and xdotool")
def test_an_own_policy_has_its_imports_and_fixed_hashes_in_a_real_window(display, tmp_path):
    policy, report = tmp_path / "reporter.py", tmp_path / "report"
    policy.write_text(REPORTING_POLICY.format(draft=f"{report}.part", report=str(report)))
    line = [os.environ.get("BANDIT_APP", COMMAND), "--policy", policy, "--rounds", "5"]
    with subprocess.Popen(line, env=environment(tmp_path, DISPLAY=display)) as app:
        try:
            wait_for(lambda: report.exists() or app.poll() is not None)
        finally:
            app.kill()
    script, fixed = "print(hash('arm'), 2)", environment(tmp_path, PYTHONHASHSEED="0")
    expected = subprocess.check_output([sys.executable, "-c", script], env=fixed, text=True)
    assert report.read_text() == expected


def test_a_lesson_on_the_command_line_is_read_once(launch, monkeypatch):
    monkeypatch.setattr("bandit_gui.learn.screen.LearnScreen.open_file", pytest.fail)
    window = launch("--lesson ucb").window
    assert window.current is window.learn and window.learn.view.lesson.path.stem.endswith("ucb")
