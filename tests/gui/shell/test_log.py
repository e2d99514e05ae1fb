import logging
import os
import subprocess
import sys
from fractions import Fraction
from functools import partial

import pytest

from bandit_engine import __version__
from bandit_gui.services.background import Background
from bandit_gui.shell.log import LARGEST_FILE, LogFile, log_path
from tests.waiting import HANG_SECONDS


@pytest.fixture
def path(tmp_path):
    return log_path(tmp_path / "Zoë 老师")


def write(file, text, error=None):
    about = error and (type(error), error, error.__traceback__)
    file.handle(logging.LogRecord("", logging.ERROR, "", 0, text, (), about))


def letters(number):
    """Entries that differ only in digits would count as repeats."""
    return "".join("abcdefghij"[int(digit)] for digit in f"{number:04}")


def test_two_windows_share_a_log_of_bounded_size_while_it_is_held_open(path):
    windows = LogFile(path), LogFile(path)
    write(windows[0], "first")
    with path.open("ab"):
        for number in range(400):
            write(windows[number % 2], f"<{letters(number)}>" + "." * 4000)
    older = path.with_name("older log.txt")
    assert sorted(path.parent.iterdir()) == [path, older]
    assert max(each.stat().st_size for each in (path, older)) < LARGEST_FILE + 4100
    kept = [
        line.partition("<")[2][:4] for line in (older.read_text() + path.read_text()).splitlines()
    ]
    assert len(kept) > 120 and kept == [letters(number) for number in range(400)][-len(kept) :]


def test_an_error_in_every_frame_is_written_a_few_times(path):
    file = LogFile(path)
    for frame in range(1500):
        try:
            raise ValueError(letters(frame))
        except ValueError as error:
            write(file, "Uncaught", error)
        write(file, f"QPainter at {frame:#x}")
    text = path.read_text("utf-8")
    assert text.count("Traceback") == text.count("QPainter at") == 4
    assert text.count("(1,000 times so far)") == 2


def test_any_name_is_written_and_a_huge_entry_is_cut(path):
    write(LogFile(path), "老师 \udcff" + "." * 10**6 + "the end")
    text = path.read_text("utf-8")
    assert "老师 \\udcff" in text and "the end" in text and len(text) < 21_000


@pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full.")
def test_a_full_disk_costs_only_its_own_entries(path, monkeypatch, capsys):
    monkeypatch.setattr(logging, "raiseExceptions", False)
    path.parent.mkdir(parents=True)
    path.symlink_to("/dev/full")
    write(file := LogFile(path), "lost")
    path.unlink()
    write(file, "kept")
    assert path.read_text().endswith("ERROR kept\n") and capsys.readouterr().err == ""


def run_windowed(home, action):
    """Launch with no console, and do `action` in place of the event loop."""
    script = f"""
import os, sys, threading, warnings
from PySide6.QtCore import QStandardPaths, qWarning
from bandit_gui.shell import app, launch

def act(application):
{action}
    return 0

app.Application.exec = act
QStandardPaths.writableLocation = lambda _: os.environ["APP_FOLDER"]
sys.stdout = sys.stderr = None
sys.exit(launch.main([]))
"""
    env = os.environ | {"APP_FOLDER": str(home)}
    return subprocess.run([sys.executable, "-c", script], env=env, timeout=HANG_SECONDS).returncode


def test_a_windowed_app_logs_its_start_every_kind_of_error_and_its_crash(path):
    action = """
    class Doomed:
        def __del__(self):
            raise KeyError("in a finaliser")

    Doomed()
    thread = threading.Thread(target=lambda: [][1])
    thread.start()
    thread.join()
    qWarning("from Qt at 100%s")
    warnings.warn("from Python")
    application.file_opened.disconnect()
    application.file_opened.connect(lambda _: 1 / 0)
    application.file_opened.emit(app.Path())
    os.abort()"""
    assert run_windowed(path.parents[1], action) != 0
    text = path.read_text("utf-8")
    for words in (
        f"Started Bandit Arcade {__version__} on ",
        "Display: offscreen",
        "in a finaliser",
    ):
        assert words in text
    for words in ("IndexError", "Qt: from Qt at 100%s", "from Python", "ZeroDivisionError"):
        assert words in text
    assert " in act" in text.partition("Fatal Python error: Aborted")[2] and "Ended" not in text


def test_the_app_runs_where_no_log_can_be_written(tmp_path):
    (tmp_path / "logs").write_text("in the way")
    assert run_windowed(tmp_path, "    qWarning('unwritten')") == 0


def test_a_workers_error_and_its_death_are_logged(application, qtbot, caplog, path):
    background, failures = Background(application), []
    works = partial(Fraction, 1, 0), partial(divmod, 1, 0), partial(os._exit, 7)
    for count, work in enumerate(works, start=1):
        background.submit(background, work, print, failures.append)
        qtbot.waitUntil(lambda count=count: len(failures) == count, timeout=HANG_SECONDS * 1000)
    background.shut_down()
    background.deleteLater()
    file = LogFile(path)
    for record in caplog.records:
        file.handle(record)
    for words in ("Fraction(1, 0)", "division or modulo by zero", "died with exit code 7"):
        assert words in path.read_text("utf-8")
