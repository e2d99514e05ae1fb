import re
import subprocess
import sys

import pytest

import bandit_engine
import bandit_gui
from bandit_engine.cli.main import main as bandit_sim
from bandit_gui.shell.launch import main as bandit_arcade

LINE = f"Bandit Arcade {bandit_engine.__version__}\n"


def test_both_packages_have_the_one_version():
    assert re.fullmatch(r"\d+\.\d+\.\d+", bandit_engine.__version__)
    assert bandit_gui.__version__ == bandit_engine.__version__


@pytest.mark.parametrize("package", ["bandit_engine", "bandit_gui"])
def test_the_version_needs_neither_numpy_nor_qt(package):
    script = (
        "import runpy, sys; sys.modules.update(numpy=None, PySide6=None);"
        f"runpy.run_module({package!r}, run_name='__main__')"
    )
    line = [sys.executable, "-c", script, "--version"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, LINE, "")


@pytest.mark.parametrize("command", [bandit_sim, bandit_arcade])
def test_the_version_may_come_among_other_options(command, capsys):
    with pytest.raises(SystemExit) as stop:
        command(["--rounds", "10", "--version"])
    assert (stop.value.code, capsys.readouterr().out) == (0, LINE)
