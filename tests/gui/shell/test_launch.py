"""The installed command, in a process of its own."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from bandit_gui.shell import preflight
from bandit_gui.shell.error_reporter import ErrorReporter
from bandit_gui.shell.launch import main

COMMAND = shutil.which("bandit-arcade", path=sysconfig.get_path("scripts"))
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="X11 is checked on Linux only")


def environment(tmp_path):
    left_out = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    kept = {name: value for name, value in os.environ.items() if name not in left_out}
    return kept | {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}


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


@linux_only
def test_the_plugin_is_looked_for_where_a_standalone_build_puts_it(tmp_path):
    (plugin := tmp_path / "week 1, bandits/platforms/libqxcb.so").parent.mkdir(parents=True)
    plugin.touch()
    variables = environment(tmp_path) | {"DISPLAY": ":0", "QT_PLUGIN_PATH": plugin.parents[1]}
    ended = subprocess.run([COMMAND], env=variables, capture_output=True, text=True)
    assert ended.returncode == 1 and str(plugin) in ended.stderr


def test_an_unexpected_error_shows_one_dialog_and_keeps_the_game(launch, monkeypatch):
    user = launch()
    user.press("1", "2")
    monkeypatch.setattr(sys, "excepthook", ErrorReporter(user.window).report)
    with monkeypatch.context() as patch:
        patch.setattr(user.game, "pull", lambda machine: 1 / 0)
        user.machines[0].click()
        user.machines[0].click()
    user.wait_until(lambda: user.dialog)
    assert "Your game is kept" in user.all_words(user.dialog)
    assert "ZeroDivisionError: division by zero" in user.dialog.report.toPlainText()
    user.dialog.accept()
    user.return_to_window()
    user.press("3")
    assert user.dialog is None and user.round_text == "Round 3 of 300"


def test_a_lesson_on_the_command_line_is_read_once(launch, monkeypatch):
    monkeypatch.setattr("bandit_gui.learn.screen.LearnScreen.open_file", pytest.fail)
    window = launch("--lesson ucb").window
    assert window.current is window.learn and window.learn.view.lesson.path.stem.endswith("ucb")
