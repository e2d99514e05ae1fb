"""Windows and macOS start Python afresh for each entry, which can take many seconds."""

import multiprocessing
import os
from functools import partial

import pytest

from bandit_engine import Machines, read_own_policy
from bandit_engine.classroom import tournament
from tests.engine.classroom.test_tournament_entries import always

HELD_UP = """
import os, sys, time
while "--multiprocessing-fork" in sys.orig_argv and not os.path.exists({!r}):
    time.sleep(0.01)
"""


@pytest.mark.spawns
def test_pythons_own_start_does_not_count_against_an_entry(tmp_path, monkeypatch):
    go, hours = tmp_path / "go", []
    (tmp_path / "sitecustomize.py").write_text(HELD_UP.format(str(go)), encoding="utf-8")
    (tmp_path / "second.py").write_text(always(1))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    spawn = partial(multiprocessing.get_context, "spawn")
    monkeypatch.setattr("bandit_engine.own.isolation._quickest_context", spawn)
    stopwatch = partial(tournament.Stopwatch, clock=lambda: 3600 * len(hours))
    monkeypatch.setattr(tournament, "Stopwatch", stopwatch)

    def pass_an_hour_while_it_starts(pulls):
        if len(hours) < 2:
            hours.append(1)
        else:
            go.touch()

    rules = tournament.Rules(Machines([1, 1]), rounds=5, runs=2, seed=1, time_limit=600)
    entry = read_own_policy(tmp_path / "second.py")
    assert tournament.play_entry(rules, entry, pass_an_hour_while_it_starts).reward == 1
