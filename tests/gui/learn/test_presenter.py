import subprocess
import sys
from pathlib import Path

import pytest

from bandit_engine.lessons import built_in_lessons, read_lesson
from tests.tours import toured


@pytest.mark.parametrize("marks", toured(["not tour", "tour"], "not tour"))
def test_presenting_on_two_screens(tmp_path, marks):
    tests = Path(__file__).with_name("on_two_screens.py")
    line = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-n0",
        f"-m={marks}",
        f"--basetemp={tmp_path / 'in'}",
        str(tests),
    ]
    done = subprocess.run(line, cwd=tests.parents[3], capture_output=True, timeout=600)
    assert done.returncode == 0, done.stdout.decode(errors="replace")


def test_one_screen_has_no_presenters_view(launch):
    user = launch()
    learn = user.window.learn
    learn.start_presenting(read_lesson(built_in_lessons()["regret"]))
    user.return_to_window()
    user.press("X")
    assert user.window.isFullScreen() and learn.second_screen.view is None
