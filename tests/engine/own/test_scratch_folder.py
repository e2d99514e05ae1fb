"""A student's code reads the files that came with it, and whatever it writes is undone."""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from textwrap import dedent, indent

import pytest

from bandit_engine import InputError, new_game, read_own_policy, simulate
from bandit_engine.own import isolation, scratch
from tests.engine.own import other_home
from tests.waiting import HANG_SECONDS

HEAD = """\
import glob, importlib, inspect, os, shutil, sqlite3, subprocess, sys, tempfile, time
from pathlib import Path
import numpy as np
class Mine:
    def select_arm(self): return 0
    def update(self, arm, reward): pass
    def __init__(self, n_arms):
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A student's, in which the app was started. Home and the temporary folder are beside it."""
    for name in ("class/student/data", "home", "temporary"):
        (tmp_path / name).mkdir(parents=True)
    folder = tmp_path / "class/student"
    for name in ("results.csv", "data/priors.txt", "../notes.txt", "../../home/mine.txt"):
        (folder / name).write_text("1 2")
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setattr(isolation, "_serve", partial(other_home.serve, str(tmp_path / "home")))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    return folder


def policy(folder, body, more=""):
    (folder / "mine.py").write_text(HEAD + indent(dedent(body), " " * 8) + "\n" + dedent(more))
    return read_own_policy(folder / "mine.py")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.parents[1].rglob("*")}


def play_leaving_no_trace(folder, own):
    before = contents(folder)
    [result] = simulate([0, 1], [own], rounds=2, runs=3, seed=1)
    assert result.regret == 2 and contents(folder) == before


@pytest.mark.spawns
def test_what_it_saves_reaches_no_later_run_and_no_real_folder(folder):
    (folder / "aid.py").write_text("import os\nHERE = os.path.dirname(os.path.abspath(__file__))")
    body = """
        import aid
        places = ["", "..", "data", Path(__file__).resolve().parent, os.path.dirname(__file__)]
        places += [aid.HERE, tempfile.gettempdir(), Path.home(), sys.path[0]]
        places += [os.path.dirname(sys.argv[0])]
        places += [Path(inspect.getfile(inspect.currentframe())).parent]
        for place in places:
            assert not Path(place, "model.json").exists(), place
        for place in places:
            Path(place, "model.json").write_text("learnt")
            Path(place, "results.csv").write_text("mine")
        os.makedirs("out/deep")
        os.chdir("out")
    """
    own = policy(folder, body)
    play_leaving_no_trace(folder, own)
    before = contents(folder)
    new_game([0, 1], [own], rounds=2, seed=1)
    assert contents(folder) == before


@pytest.mark.spawns
def test_it_reads_its_files_and_cannot_spoil_them_for_the_next_run(folder):
    (folder / "data/more.txt").write_text("1 2")
    (folder / "late.py").write_text("N = 3")
    body = """
        priors = os.path.join("data", "priors" + ".txt")
        assert os.path.isfile(priors) and os.path.getsize(priors) == 3
        assert sorted(Path(name).name for name in glob.glob("data/*")) == ["more.txt", "priors.txt"]
        assert np.loadtxt(Path(__file__).parent / priors).tolist() == [1, 2]
        for name in ("results" + ".csv", "../notes" + ".txt", os.path.expanduser("~/mine.txt")):
            assert Path(name).read_text() == "1 2", name
        assert importlib.import_module("la" + "te").N == 3
        Path("late.py").write_text("N = 4")
        Path("../notes" + ".txt").write_text("3 4")
        os.rename(os.path.expanduser("~/mine.txt"), "moved")
        assert Path("moved").read_text() == "1 2"
        shutil.rmtree("data")
        os.mkdir("data")
        assert not os.path.exists(priors) and not os.listdir("data")
    """
    play_leaving_no_trace(folder, policy(folder, body))


def test_a_file_left_open_or_saved_at_the_last_moment_reaches_no_later_run(folder):
    body = """
        if log := getattr(sys, "log", None):
            log.flush()
        assert Path("results.csv").read_text() == "1 2" and not os.path.exists("model")
        sys.log = open("results.csv", "a")
        sys.log.write("more")
        self.cycle = self
    """
    more = "Mine.__del__ = lambda self: open('model', 'w').close()\nimport gc; gc.collect()"
    play_leaving_no_trace(folder, policy(folder, body, more))


def test_code_in_c_and_other_programs_keep_to_the_scratch_folder_too(folder):
    body = """
        sqlite3.connect("runs.db").execute("create table runs (n)").connection.close()
        line = "assert open('results.csv').read() == '1 2'; open('log', 'x')"
        subprocess.run([sys.executable, "-ISc", line], check=True)
    """
    play_leaving_no_trace(folder, policy(folder, body))


def test_only_the_files_that_it_opens_are_copied(folder):
    for number in range(20):
        (folder / f"film {number}").write_bytes(b"x" * 1000)
    body = """
        import contextlib
        importlib.import_module("late")
        with contextlib.suppress(ImportError):
            import not_installed
        [copy] = subprocess.check_output(
            [sys.executable, "-ISc", "import os; print(*os.listdir())"], text=True
        ).split()
        assert copy == "late" + ".py"
    """
    (folder / "late.py").write_text("N = 1")
    play_leaving_no_trace(folder, policy(folder, body))


def test_a_file_in_a_long_listing_is_restored_too(folder):
    for number in range(501):
        (folder / f"data/{number}").write_text("real")
    body = """
        assert len(os.listdir("data")) == 502 and Path("data", "7").read_text() == "real"
        Path("data", "7").write_text("mine")
    """
    play_leaving_no_trace(folder, policy(folder, body))


def test_an_entry_sees_nothing_outside_its_folder(folder):
    body = """
        assert os.listdir("..") == ["student"] and not os.path.exists("../notes.txt")
        assert not os.listdir(Path.home()) and Path("data/priors.txt").read_text() == "1 2"
    """
    play_leaving_no_trace(folder, replace(policy(folder, body), folder=folder.resolve()))


def test_an_entry_may_write_to_folders_that_only_its_student_has(folder):
    body = """
        open("logs/today/run.txt", "x").close()
        open(Path.home() / "Desktop" / "plot.png", "x").close()
    """
    play_leaving_no_trace(folder, replace(policy(folder, body), folder=folder.resolve()))


@pytest.mark.parametrize(
    ("address", "is_entry"),
    [
        ('f"file:{here}/data/old.db?mode=ro"', False),
        ('"file:" + "/".join(["data", "old.db"])', False),
        ('"file:data/" + "old" + ".db"', True),
    ],
)
def test_a_library_in_c_finds_a_file_whose_path_is_put_together(folder, address, is_entry):
    sqlite3.connect(folder / "data/old.db").execute("create table runs (n)").connection.close()
    body = f"""
        here = "."
        sqlite3.connect({address}, uri=True).execute("select n from runs").connection.close()
    """
    own = policy(folder, body)
    play_leaving_no_trace(folder, replace(own, folder=folder.resolve()) if is_entry else own)


def test_the_handlers_of_a_log_do_not_pile_up(folder):
    body = """
        import logging
        logging.basicConfig(filename="all.log")
        log = logging.getLogger("mine")
        log.addHandler(logging.FileHandler("mine.log"))
        log.warning("once")
        assert len(log.handlers) == 1 and Path("all.log").read_text().count("once") == 1
    """
    play_leaving_no_trace(folder, policy(folder, body))


@pytest.mark.parametrize("stream", ["sys.stdout.buffer", "sys.stdout.detach()"])
def test_each_run_may_wrap_what_it_prints_to(folder, stream):
    body = f"""
        import io
        sys.stdout = io.TextIOWrapper({stream}, encoding="utf-8")
        print("a run")
    """
    play_leaving_no_trace(folder, policy(folder, body))


def test_a_missing_file_is_named_without_the_scratch_folder(folder):
    own = policy(folder, "open(Path(__file__).parent / 'lost.csv')")
    with pytest.raises(InputError, match=r"^mine\.py, line 8: FileNotFoundError.*: 'lost\.csv'"):
        simulate([0, 1], [own], rounds=2, runs=1, seed=1)


@pytest.mark.spawns
def test_a_module_with_a_librarys_name_is_the_students_alone(folder, monkeypatch):
    monkeypatch.undo()
    (folder / "random.py").write_text("import random\ndef coin(): return random.choice([7])")
    (folder / "statistics.py").write_text("def spread(): return 8")
    for name in ("fractions", "colorsys"):
        (folder / f"{name}.py").write_text("input('A script of something else')")
    body = """
        sys.path.insert(0, os.path.dirname(__file__))
        import colorsys, random
        from statistics import spread
        assert (random.coin(), spread(), colorsys.rgb_to_hsv(0, 0, 0)) == (7, 8, (0, 0, 0))
        assert importlib.import_module("statistics").mean([1, 3]) == 2  # As a library gets it.
    """
    play_leaving_no_trace(folder, policy(folder, body))


def until(condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_scratch_folder_goes_when_the_app_is_killed(folder, tmp_path):
    policy(folder, "open('begun', 'w').close(); time.sleep(999)")
    temporary = tmp_path / "temporary"
    line = "-m bandit_engine --means 0 1 --runs 1 --workers 1 --policy mine.py"
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen([sys.executable, *line.split()], env=environment) as app:
        try:
            until(lambda: any("begun" in names for *_, names in os.walk(temporary)))
        finally:
            app.kill()
    until(lambda: not list(temporary.glob("bandit-*")))


def test_an_abandoned_scratch_folder_is_removed_and_one_in_use_is_not(folder):
    with scratch.scratch_folder() as in_use:
        abandoned = in_use.with_name(scratch.PREFIX + "abandoned")
        (abandoned / "0").mkdir(parents=True)
        (abandoned / "in-use").touch()
        for each in (in_use, abandoned):
            os.utime(each, (1e9, 1e9))
        scratch._remove_abandoned.cache_clear()  # As in the next launch.
        with scratch.scratch_folder():
            assert in_use.exists() and not abandoned.exists()
