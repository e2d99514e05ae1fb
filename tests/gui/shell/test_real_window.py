"""The app in a process of its own, driven by an X server's keyboard and mouse.

Set BANDIT_APP to try another build, such as the standalone one. A Windows installer is run under
Wine, and then the copy that it installs.
"""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from bandit_engine import new_game
from bandit_engine.lessons import find_lesson
from bandit_engine.saved_games import SavedGame, describe_game, game_bytes, read_game
from tests.waiting import HANG_SECONDS

HAS_XVFB = os.environ.get("CI") or all(map(shutil.which, ("Xvfb", "xdotool", "xprop")))
if sys.platform != "linux" or not HAS_XVFB:
    pytest.skip("needs Linux, Xvfb, xdotool and xprop", allow_module_level=True)

from tests import installed_copy  # noqa: E402 - these cannot be imported on Windows itself.
from tools import windows  # noqa: E402

INSTALLED = Path(sysconfig.get_path("scripts"), "bandit-arcade")
APP = Path(os.environ.get("BANDIT_APP", INSTALLED)).absolute()
UNDER_WINE = APP.name.endswith("-setup.exe")


def wait_for(condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)  # Between two looks at another process.
    return found


def spelled(path):
    return windows.windows_path(path) if UNDER_WINE else str(path)


class Desktop:
    def __init__(self, display, folder, program):
        self.program = program
        self.folder, self.home = folder, folder / "Bandit Arcade"
        left_out = ("WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
        self.env = {name: value for name, value in os.environ.items() if name not in left_out}
        self.env |= {"DISPLAY": display, "XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}

    @contextmanager
    def running(self, *arguments, by=None):
        """Launches the app, or opens `by`. At the end it must quit cleanly on Ctrl+Q."""
        line, log = by or [self.program, *arguments], self.folder / "errors"
        if UNDER_WINE:  # Like a double click, `start` gives it no standard streams.
            start = [sys.executable, windows.__file__, "--exe", "start"]
            if str(line[0]).endswith(".lnk"):  # It cannot wait for what a shortcut starts.
                then_wait = '"$@" && WINEPREFIX="$0" wineserver --wait'
                line = ["sh", "-c", then_wait, windows.PREFIX, *start, "/unix", *line]
            else:
                line = [*start, "/wait", *(["/unix"] if isinstance(line[0], Path) else []), *line]
        with log.open("w") as errors:
            self.app = subprocess.Popen(
                line, env=self.env, cwd=self.folder, stderr=errors, process_group=0
            )
        try:
            self.focus("Bandit Arcade")
            yield
            self.xdotool("key", "ctrl+q")
            assert self.app.wait(HANG_SECONDS) == 0 and "Traceback" not in log.read_text()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(self.app.pid, signal.SIGKILL)
            self.app.wait()
            print(log.read_text())

    def xdotool(self, *words):
        assert self.app.poll() is None
        line = ["xdotool", *words]
        done = subprocess.run(line, env=self.env, capture_output=True, timeout=HANG_SECONDS)
        return done.stdout.decode().split()

    def windows_called(self, title):
        return self.xdotool("search", "--onlyvisible", "--name", f"^{title}")

    def focus(self, title):
        # Even with --sync, a search can end with nothing while windows come and go.
        window, *_ = wait_for(lambda: self.windows_called(title))
        self.xdotool("windowfocus", "--sync", window)

    def property(self, name):
        line = ["xprop", "-id", *self.xdotool("getwindowfocus"), name]
        return subprocess.check_output(line, env=self.env, text=True).strip()

    def kept(self, words):
        games = self.home.glob("kept games/*.bandit")
        return [game for game in games if words in describe_game(game)]

    def take_a_step_in_the_ucb_lesson(self):
        self.xdotool("key", "Next")
        progress = self.home / "progress.json"
        wait_for(lambda: progress.exists() and "Work out a score" in progress.read_text("utf-8"))

    def exported_numbers(self):
        numbers = self.folder / "numbers.csv"
        numbers.unlink(missing_ok=True)
        self.xdotool("key", "ctrl+shift+s")
        self.focus("Export")
        self.xdotool("key", "Home", "shift+End")  # Wine leaves the suggested name unselected.
        self.xdotool("type", spelled(numbers))
        self.xdotool("key", "Return")
        wait_for(numbers.exists)
        wait_for(lambda: not self.windows_called("Export"))
        self.focus("Bandit Arcade")
        return numbers.read_text("utf-8-sig")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    if not UNDER_WINE:
        return APP
    # Wine's shortcuts hold only Western letters.
    folder = tmp_path_factory.mktemp("installed") / "Zoë's apps"
    assert installed_copy.install(APP, folder) == 0
    return folder / "BanditArcade.exe"


@pytest.fixture
def desktop(tmp_path, program):
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    with server:
        try:
            desktop = Desktop(f":{server.stdout.readline().strip()}", tmp_path, program)
            if UNDER_WINE:  # No variable moves AppData, so these tests run there one at a time.
                # A Wine that is still running would keep to the display that it began on.
                installed_copy.wait_for_wine()
                desktop.home = installed_copy.app_data() / "Roaming/Bandit Arcade"
                shutil.rmtree(desktop.home, ignore_errors=True)
            yield desktop
        finally:
            server.terminate()


@pytest.mark.tour
def test_a_game_a_lesson_and_the_lab_in_a_real_window(desktop):
    with desktop.running("--lesson", "ucb", "--mode", "duel", "--rounds", "5"):
        if not UNDER_WINE:  # By these, a desktop matches the window to its menu entry.
            assert desktop.xdotool("search", "--onlyvisible", "--class", "^Bandit Arcade$")
            assert desktop.property("_GTK_APPLICATION_ID").endswith('"bandit-arcade"')
            assert not (desktop.folder / "applications").exists()  # Nobody asked for one.
        desktop.take_a_step_in_the_ucb_lesson()

        desktop.xdotool("key", "ctrl+1", "3", "4", "5")
        wait_for(lambda: desktop.kept("round 3 of 5"))
        desktop.xdotool("mousemove", "130", "150", "click", "--repeat", "2", "1")
        wait_for(lambda: desktop.kept("round 5 of 5"))

        desktop.xdotool("key", "ctrl+3")
        wait_for(lambda: "Thompson," in desktop.exported_numbers())  # Only workers simulate.


REPORTING_POLICY = """
import collections, dataclasses, math, os, random, statistics
import numpy as np
from scipy.special import betainc
from bandit_engine import new_game

class Reporter:
    def __init__(self, n_arms):
        with open({draft!r}, "w") as file:
            print(hash("arm"), statistics.median([1, 2, 9]), file=file)
            print(*np.linalg.solve([[2, 0], [0, 4]], [1, 1]), betainc(2, 1, 0.5), file=file)
        os.replace({draft!r}, {report!r})

    def select_arm(self):
        print("A windowed program has nowhere to print.")
        return 0

    def update(self, arm, reward):
        pass
"""


def test_an_own_policy_plays_with_its_imports_and_fixed_hashes_in_a_real_window(desktop, tmp_path):
    policy, report = tmp_path / "reporter.py", tmp_path / "report"
    policy.write_text(
        REPORTING_POLICY.format(draft=f"{spelled(report)}.part", report=spelled(report))
    )
    with desktop.running("--mode", "duel", "--policy", spelled(policy), "--rounds", "5"):
        desktop.xdotool("key", "1", "2", "3", "4", "5")
        (duel,) = wait_for(lambda: desktop.kept("round 5 of 5"))
    assert [agent.label for agent in read_game(duel).game.setup.agents] == ["reporter.py"]
    script, fixed = "print(hash('arm'))", os.environ | {"PYTHONHASHSEED": "0"}
    hashed = subprocess.check_output([sys.executable, "-c", script], env=fixed, text=True)
    assert report.read_text().split() == [hashed.strip(), "2", "0.5", "0.25", "0.25"]


@pytest.mark.skipif(not UNDER_WINE, reason="needs the Windows installer")
def test_the_installed_copy_opens_its_files_and_is_removed_in_a_real_window(desktop, program):
    """This comes last, since it removes the copy that the others use."""
    game, lesson = desktop.folder / "Zoë's game.bandit", desktop.folder / "week 1 日本.toml"
    played = new_game([0.2, 0.8], rounds=7, seed=1, mode="practice")
    played.pull(0)
    game.write_bytes(game_bytes(SavedGame(played, round=1)))
    shutil.copy(find_lesson("ucb"), lesson)
    folder, files = program.parent, installed_copy.files_in(program.parent)

    with desktop.running(by=[installed_copy.start_entry()]):
        assert installed_copy.install(APP) == 3
        remover = [folder / installed_copy.UNINSTALLER, "/S"]
        assert installed_copy.run(*remover, *installed_copy.unquoted("_?", folder)) == 3
    assert installed_copy.files_in(folder) == files

    with installed_copy.file_types_merged():
        with desktop.running(by=[game]):
            desktop.xdotool("key", "1")
            wait_for(lambda: desktop.kept("round 2 of 7"))
        with desktop.running(by=["/ProgIDOpen", "BanditArcade.Lesson", spelled(lesson)]):
            desktop.take_a_step_in_the_ucb_lesson()

    work = installed_copy.files_in(desktop.home)
    installed_copy.uninstall()
    assert not folder.exists() and not installed_copy.start_entry().exists()
    assert installed_copy.files_in(desktop.home) == work >= {"progress.json", "settings.json"}
