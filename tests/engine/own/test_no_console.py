"""pythonw and the standalone app on Windows have no standard streams at all."""

import os

import pytest

from bandit_engine import InputError, read_own_policy, simulate

pytestmark = pytest.mark.spawns
POLICY = """
import sys
class First:
    def __init__(self, n_arms): {}
    def select_arm(self): return 0
    def update(self, arm, reward): pass
"""


@pytest.fixture
def play(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys; sys.stdin = sys.stdout = sys.stderr = None"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    def play_with(line):
        (tmp_path / "first.py").write_text(POLICY.format(line), encoding="utf-8")
        return simulate([0, 1], [read_own_policy(tmp_path / "first.py")], rounds=5, runs=2, seed=1)

    return play_with


def test_a_policy_may_write_where_nobody_reads(play):
    [result] = play("sys.stdout.write('ε'); sys.stderr.flush()")
    assert result.regret == 5


def test_a_policy_that_asks_for_input_is_told_why_not(play):
    with pytest.raises(InputError, match=r"line 4: EOFError.*neither ask for input"):
        play("input()")
