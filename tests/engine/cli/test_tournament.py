import csv
import io
import json
import re
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout

import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.tournament import Rules, Stopwatch
from bandit_engine.cli.main import main
from bandit_engine.policies import UCB, Thompson
from bandit_engine.world.machines import Machines
from tests.engine.classroom.test_tournament_entries import OTHER_NAMES, always, write, zipped
from tests.tours import toured
from tests.waiting import HANG_SECONDS

WORLD = ["--means", "1", "0", "0", "--rounds", "20", "--runs", "40", "--seed", "3"]
LUCKY = always(
    "random.choice([np.random.default_rng().integers(3), hash('a') % 3])",
    "import random\nimport numpy as np",
)


def trying(times, name="Mine", top=""):
    """It tries each machine so many times, and stays with the one that paid most."""
    return f"""{top}
class {name}:
    def __init__(self, n_arms): self.t, self.paid = 0, [0] * n_arms
    def select_arm(self):
        arms = len(self.paid)
        return self.t % arms if self.t < {times} * arms else self.paid.index(max(self.paid))
    def update(self, arm, reward):
        self.t += 1
        self.paid[arm] += reward
"""


def sim(*arguments, world=WORLD):
    """The command, in the test's own process."""
    line = [*world, *map(str, arguments)]
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as errors:
        code = main(line)
    return subprocess.CompletedProcess(line, code, out.getvalue(), errors.getvalue())


def launched(*arguments):
    """The command in a process of its own, with its real streams and working folder."""
    command = [sys.executable, "-m", "bandit_engine", *WORLD, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=HANG_SECONDS)


def test_a_class_is_ranked_whatever_some_of_it_does(tmp_path):
    helped = trying("util.TIMES", top="import util")
    loud = "import os, sys\nTWO = len([os.write(1, b'}'), print('}')])\nsys.stdout = None"
    files = {
        **{"ann/p.py": helped, "ann/util.py": "TIMES = 3", "bob/p.py": helped},
        **{"bob/util.py": "TIMES = 1", "twin.py": trying(1), "lucky.py": LUCKY},
        "loud.py": trying("TWO", top=loud),
        "arm.py": always(3),
        "crash.py": always("os.abort()", "import os"),
        "exit.py": always("ARM", "import sys\nARM = sys.exit()"),
        "lone.py": "def ucb(counts, values): return 0",
        "names/p.py": OTHER_NAMES,
        "paper.pdf": "%PDF",
        "syntax/p.py": "class A\n",
    }
    folder, book = write(tmp_path / "class", files), tmp_path / "book.csv"
    done = launched("--tournament", folder, "--json", "--csv", book)
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    *steady, lucky = report["results"]
    assert [(each["policy"], each["regret"], each["rank"]) for each in steady] == [
        ("bob/p.py", 2, 1),
        ("twin.py", 2, 1),
        ("loud.py", 4, 3),
        ("ann/p.py", 6, 4),
    ]
    assert lucky["regret"] == pytest.approx(20 * 2 / 3, abs=3) and report["winner"] is None
    assert {each["policy"] for each in report["marks"]} == {str(UCB()), str(Thompson())}
    assert report["skipped"] == ["ann/util.py", "bob/util.py"]
    reasons = {
        "arm.py": "from 0 to 2, but returned 3",
        "crash.py": "crashed",
        "exit.py": "neither ask for input nor exit",
        "lone.py": "no class, only ucb()",
        "names/p.py": "select_arm(self)",
        "paper.pdf": "Only a .py file",
        "syntax/p.py": "line 1: SyntaxError",
    }
    assert [each["policy"] for each in report["failed"]] == list(reasons)
    assert all(reasons[each["policy"]] in each["reason"] for each in report["failed"])
    rows = list(csv.DictReader(book.read_text("utf-8-sig").splitlines()))
    assert len(rows) == 5 + 7 + 2
    assert [rows[3][key] for key in ("Rank", "Name", "Mean regret")] == ["4", "ann", "6.0"]


def test_a_student_is_one_row_in_which_their_best_class_counts(tmp_path):
    broken = always(9).replace("Mine", "Broken")
    files = {
        "leeann_101_9001_policy.py": trying(3),
        "leeann_101_9005_policy-1.py": trying(1, "Quick") + trying(5, "Baseline") + broken,
        "bergbo_LATE_102_9002_policy.py": trying("utils.TIMES", top="import utils"),
        "bergbo_LATE_102_9003_utils.py": "TIMES = 6",
    }
    source, book = zipped(tmp_path / "site.zip", files), tmp_path / "book.csv"
    report = json.loads(sim("--tournament", source, "--json", "--csv", book).stdout)
    ann, bo = report["results"]
    assert (report["winner"], report["failed"], bo["regret"]) == ("leeann", [], 12)
    assert (ann["policy"], ann["class"], ann["regret"]) == (
        "leeann_101_9005_policy-1.py",
        "Quick",
        2,
    )
    assert [(o["class"], o.get("regret")) for o in ann["others"]] == [
        ("Baseline", 10),
        ("Broken", None),
    ]
    rows = list(csv.DictReader(book.read_text("utf-8-sig").splitlines()))[:-2]
    assert [(r["Name"], r["Policy class"]) for r in rows] == [
        ("leeann", "Quick"),
        ("bergbo", "Mine"),
    ]
    assert rows[1]["Note"] == "Late."
    printed = sim("--tournament", source).stdout
    assert re.search(r"^leeann +1 +2\.0+ .* policy\.py \(Quick\)$", printed, re.MULTILINE)
    for words in ("Uploaded twice", "The best of 2 counts: policy.py (Quick)", "(Broken)"):
        assert words in rows[0]["Note"] and words in printed


def test_classmates_in_a_flat_folder_share_no_files_or_modules(tmp_path):
    files = {
        "a.py": trying(
            "ONE", top="ONE = open('model.json', 'w').write(open('results.csv', 'w').name[0])"
        ),
        "b.py": trying("(5 if os.path.exists('model.json') else 2)", top="import os"),
        "c.py": trying("statistics.mean([2, 4])", top="import statistics"),
        "statistics.py": trying(4, top="def mean(numbers): return 0"),
        "results.csv": "marks",
    }
    report = json.loads(sim("--tournament", write(tmp_path, files), "--json").stdout)
    found = {each["student"]: each["regret"] for each in report["results"]}
    assert found == {"a": 2, "b": 4, "c": 6, "statistics": 8}
    assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize(
    ("world", "regret"),
    toured(
        [
            (["--means", "0.9", "0.8", "0.7"], 1),
            (["--means", "0.9", "0.8", "0.7", "--drift", "0.0001"], 1),
            (["--means", "0.9", "0.8", "0.7", "--batch", "5"], 1),
            (["--data", "deaths.csv", "--better", "lower"], 2.5),
        ]
    ),
)
def test_always_the_first_machine_is_no_better_than_chance(tmp_path, monkeypatch, world, regret):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"deaths.csv": "drug,placebo\n1,1\n0,1\n0,1\n0,0\n"})
    write(tmp_path, {"class/lazy.py": always(0)})
    done = sim(
        "--tournament", "class", "--rounds", 10, "--runs", 400, "--seed", 1, "--json", world=world
    )
    assert json.loads(done.stdout)["results"][0]["regret"] == pytest.approx(regret, rel=0.15)


def test_a_close_result_offers_more_runs_and_they_settle_it(tmp_path):
    write(tmp_path, {"ann.py": trying(1), "bob.py": trying(2)})
    printed = sim("--tournament", tmp_path).stdout
    assert printed.startswith("Too close to call: 2 students")
    advice = printed.partition("More runs may settle it: ")[2].split()
    assert advice == ["--runs", "200", "--seed", "3"]
    assert sim("--tournament", tmp_path, *advice).stdout.startswith("ann wins.")


def test_marks_that_were_asked_for_stand_among_the_results(tmp_path):
    write(tmp_path, {"best.py": trying(1), "worst.py": trying(6)})
    report = json.loads(
        sim("--tournament", tmp_path, "--policy", "explore_then_commit:m=2", "--json").stdout
    )
    found = [(each["regret"], each["rank"], each["mark"]) for each in report["results"]]
    assert found == [(2, 1, False), (4, None, True), (12, 2, False)]


def test_entries_that_hang_or_crawl_fail_and_marks_alone_are_no_success(tmp_path):
    files = {
        "import.py": always("ARM", "while True: ARM = 0"),
        "later.py": always("sum(itertools.count())", "import itertools"),
        "slow.py": always("time.sleep(0.3) or 0", "import time"),
    }
    done = launched("--tournament", write(tmp_path, files), "--time-limit", 1, "--workers", 3)
    assert done.returncode == 2 and "No entry ran" in done.stderr
    failed = done.stdout.partition("Failed:\n")[2].splitlines()
    assert [line.split(":")[0].strip() for line in failed] == ["import", "later", "slow"]
    assert all("1 second" in line for line in failed)


def test_a_hopeless_pace_ends_long_before_the_limit():
    rules = Rules(Machines([0.9, 0.1]), 1000, 1000, 1)
    assert rules.seconds == 1020

    def play(pulls_a_second):
        watch = Stopwatch(rules, lambda pulls: None, iter(range(100)).__next__)
        for _ in range(15):
            watch(pulls_a_second)

    play(500)
    with pytest.raises(InputError, match="too slow for the time limit of 1,020 seconds"):
        play(100)
