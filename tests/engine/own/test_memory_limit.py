"""A policy that takes too much memory fails alone, and an honest one does not notice the limit."""

import pytest

from bandit_engine import InputError, read_own_policy, simulate
from bandit_engine.own import isolation

pytestmark = pytest.mark.spawns
POLICY = """
import itertools, time
import numpy as np
class Mine:
    def __init__(self, n_arms): self.kept = []
    def update(self, arm, reward): pass
    def select_arm(self):
        {}
        return 0
"""


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.setattr(isolation, "MOST_MEMORY", 200_000_000)

    def play_with(line, rounds=1):
        (tmp_path / "mine.py").write_text(POLICY.format(line))
        own = read_own_policy(tmp_path / "mine.py")
        return simulate([0, 1], [own], rounds=rounds, runs=1, seed=1)[0].regret

    return play_with


# Each stops growing at 400 MB, in case the limit fails.
@pytest.mark.parametrize(
    "line",
    [
        "for _ in range(400): self.kept.append(b'x' * 10**6)\n        time.sleep(999)",
        "any(itertools.chain(map(self.kept.extend, [[0] * 10**6] * 50), itertools.repeat(0)))",
    ],
    ids=["in Python", "in C"],
)
def test_a_runaway_list_is_stopped(play, line):
    with pytest.raises(InputError, match=r"^mine\.py: it took more than 200 MB of memory"):
        play(line)


def test_an_impossible_array_names_its_line(play):
    with pytest.raises(InputError, match=r"line 8: MemoryError.*huge array"):
        play("[0] * 2**59")


def test_linear_algebra_threads_and_memory_that_is_given_back_do_not_count(play):
    line = (
        "import scipy.linalg, concurrent.futures as c; a = np.eye(200); np.ones(3 * 10**6); "
        "list(c.ThreadPoolExecutor(16).map(lambda _: time.sleep(0.01), range(16))); "
        "scipy.linalg.inv(a @ a)"
    )
    assert play(line, rounds=12) == 12
