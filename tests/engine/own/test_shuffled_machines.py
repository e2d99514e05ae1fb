"""A job that orders the machines afresh in each run, as a tournament's does."""

import numpy as np
import pytest

from bandit_engine import Machines, read_own_policy
from bandit_engine.blocks import Job, run_blocks
from bandit_engine.replay import record_run
from bandit_engine.world.schema import read_world

PLAIN = """
class Mine:
    def __init__(self, n_arms): self.paid = [1] * n_arms
    def select_arm(self): return {}
    def update(self, arm, reward): self.paid[arm] = reward
"""
SUBCLASS = """
import numpy as np
from bandit_engine.policies import Policy
class Mine(Policy):
    many_runs_at_once = {}
    def tries_each_first(self, setting): return False
    def scores(self, seen, draws):
        assert seen.setting.names == ("1", "2", "3")
        return {} - np.arange(3)[:, None] / 10
"""
FIRST = [PLAIN.format(0)] + [SUBCLASS.format(many, "0 * seen.pulls") for many in (False, True)]
LEARNING = [PLAIN.format("self.paid.index(1)")] + [
    SUBCLASS.format(many, "np.nan_to_num(seen.averages, nan=1)") for many in (False, True)
]


@pytest.fixture
def played(tmp_path):
    def play(source, world, blocks, rounds=10):
        (tmp_path / "mine.py").write_text(source)
        job = Job(world, read_own_policy(tmp_path / "mine.py"), rounds, 1, shuffled=True)
        return run_blocks(job, blocks)

    return play


@pytest.mark.tour
def test_the_first_arm_is_each_machine_as_often_and_alike_for_every_entry(played):
    world = Machines([0.9, 0.8, 0.7])
    [plain], *others = (played(source, world, [range(900)]) for source in FIRST)
    assert plain.regrets.mean() / 10 == pytest.approx(0.1, abs=0.01)
    assert plain.pulls.tolist() == [10 * np.isclose(plain.regrets, gap).sum() for gap in (0, 1, 2)]
    assert plain.pulls == pytest.approx([3000] * 3, rel=0.15)
    for [other] in others:
        assert other.regrets == pytest.approx(plain.regrets)
    [later] = played(FIRST[2], world, [range(40, 60)])
    assert later.regrets == pytest.approx(plain.regrets[40:60])


@pytest.mark.parametrize("source", LEARNING, ids=["plain", "subclass", "many runs"])
def test_a_payout_is_told_under_the_arm_that_was_chosen(played, source, tmp_path):
    [result] = played(source, Machines([0, 0, 1]), [range(40)])
    assert set(result.regrets) == {0, 1, 2} and result.pulls[2] == 400 - result.regrets.sum()
    job = Job(Machines([0, 0, 1]), read_own_policy(tmp_path / "mine.py"), 10, 1, shuffled=True)
    replay = record_run(job, 32, int(result.regrets[:32].argmax()))[1]
    assert sorted(replay.choices[:2]) == [0, 1] and set(replay.choices[2:]) == {2}
    assert replay.draws[-1, 3:, 0].nonzero()[0].tolist() == [2]


@pytest.mark.parametrize("keys", [{"batch": 4}, {"drift": 0.001}, {"payout": "gaussian"}], ids=str)
def test_other_worlds_are_shuffled_too(played, keys):
    world = read_world({"means": [0.9, 0.5, 0.1], **keys})
    for source in FIRST[::2]:
        [result] = played(source, world, [range(200)])
        assert result.regrets.mean() / 10 == pytest.approx(0.4, abs=0.07)
