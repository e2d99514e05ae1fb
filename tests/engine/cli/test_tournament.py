import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import ttest_rel

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.entries import Entries
from bandit_engine.classroom.standings import standings
from bandit_engine.classroom.tournament import Rules, Stopwatch, play_entry
from bandit_engine.policies import UCB, Greedy, Thompson
from bandit_engine.world.machines import Machines
from tests.engine.classroom.test_tournament_entries import OTHER_NAMES, always, write
from tests.waiting import HANG_SECONDS

WORLD = ["--means", "0.9", "0.5", "0.1", "--rounds", "20", "--runs", "40", "--seed", "3"]
LUCKY = always(
    "random.choice([np.random.default_rng().integers(3), hash('a') % 3])",
    "import random\nimport numpy as np",
)


def sim(*arguments):
    command = [sys.executable, "-m", "bandit_engine", *WORLD, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=HANG_SECONDS)


def test_a_class_is_ranked_whatever_some_of_it_does(tmp_path):
    helped = always("util.ARM", "import util")
    files = {
        **{"ann/p.py": helped, "ann/util.py": "ARM = 2", "bob/p.py": helped},
        **{"bob/util.py": "ARM = 0", "twin.py": always(0), "lucky.py": LUCKY},
        "loud.py": always(1, "import os, sys\nos.write(1, b'}')\nprint('}')\nsys.stdout = None"),
        "arm.py": always(3),
        "crash.py": always("os.abort()", "import os"),
        "exit.py": always(0, "raise SystemExit"),
        "names/p.py": OTHER_NAMES,
        "syntax/p.py": "class A\n",
    }
    folder, book = write(tmp_path / "class", files), tmp_path / "book.csv"
    done = sim("--tournament", folder, "--json", "--csv", book)
    report = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    results = {each["policy"]: each for each in report["results"]}
    alone = json.loads(sim("--policy", folder / "lucky.py", "--json").stdout)["results"][0]
    assert results.pop("lucky.py").items() >= (alone | {"policy": "lucky.py"}).items()
    assert list(results) == ["bob/p.py", "twin.py", "loud.py", "ann/p.py"]
    assert [each["regret"] for each in results.values()] == pytest.approx([0, 0, 8, 16])
    assert [results[name]["rank"] for name in ("bob/p.py", "twin.py", "ann/p.py")] == [1, 1, 5]
    assert {each["policy"] for each in report["marks"]} == {str(UCB()), str(Thompson())}
    assert report["skipped"] == ["ann/util.py", "bob/util.py"]
    reasons = {
        "arm.py": "from 0 to 2, but returned 3",
        "crash.py": "crashed",
        "exit.py": "neither ask for input nor exit",
        "names/p.py": "select_arm(self)",
        "syntax/p.py": "line 1: SyntaxError",
    }
    assert [each["policy"] for each in report["failed"]] == list(reasons)
    assert all(reasons[each["policy"]] in each["reason"] for each in report["failed"])
    rows = list(csv.DictReader(book.read_text("utf-8-sig").splitlines()))
    assert len(rows) == 5 + 5 + 2
    assert [rows[4][key] for key in ("Rank", "Name", "Mean regret")] == ["5", "ann", "16.0"]


def test_marks_that_were_asked_for_stand_among_the_results(tmp_path):
    write(tmp_path, {"best.py": always(0), "worst.py": always(2)})
    report = json.loads(sim("--tournament", tmp_path, "--policy", "greedy", "--json").stdout)
    found = [(each["policy"], each["rank"], each["mark"]) for each in report["results"]]
    assert found == [("best.py", 1, False), ("greedy", None, True), ("worst.py", 2, False)]


def test_entries_that_hang_or_crawl_fail_and_marks_alone_are_no_success(tmp_path):
    files = {
        "import.py": "while True: pass\n" + always(0),
        "later.py": always("sum(itertools.count())", "import itertools"),
        "slow.py": always("time.sleep(0.3) or 0", "import time"),
    }
    done = sim("--tournament", write(tmp_path, files), "--time-limit", 1, "--workers", 3)
    assert done.returncode == 2 and "No entry ran" in done.stderr
    failed = done.stdout.partition("Failed:\n")[2].splitlines()
    assert [line.split(":")[0].strip() for line in failed] == list(files)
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


@pytest.mark.parametrize("runs", [3, 10, 60])
def test_ranks_within_error_follow_a_paired_t_test(runs):
    rules = Rules(Machines([0.6, 0.5, 0.2]), 100, runs, 1)
    policies = (UCB(), UCB(alpha=2.9), UCB(alpha=0.5), Thompson(), Greedy())
    results = [play_entry(rules, policy, lambda pulls: None) for policy in policies]
    ranked = standings(rules, Entries(policies, (), ()), results, ()).ranked
    for each in ranked:
        others = [other.result for other in ranked if other is not each]
        tests = [ttest_rel(each.result.regrets, other.regrets) for other in others]
        signs = [np.sign(test.statistic) for test in tests if test.pvalue < 0.05]
        assert (each.best_rank, each.worst_rank) == (1 + signs.count(1), 5 - signs.count(-1))
