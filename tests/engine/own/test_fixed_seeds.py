"""A seed that a student's code fixes is mixed with the run's."""

import numpy as np
import pytest

from bandit_engine import Machines, read_own_policy, simulate
from bandit_engine.blocks import Job, run_blocks
from bandit_engine.replay import record_run
from bandit_engine.world.recorded import RecordedMachines

POLICY = """
import copy, pickle, random
import numpy as np
from numpy.random import *
import random
{top}
class Mine:
    def __init__(self, n_arms): {init}
    def select_arm(self): {select}
    def update(self, arm, reward): {update}
"""


@pytest.fixture
def own(tmp_path):
    def write(init="pass", select="return 0", top="", update="pass"):
        source = POLICY.format(top=top, init=init, select=select, update=update)
        (tmp_path / "mine.py").write_text(source)
        return read_own_policy(tmp_path / "mine.py")

    return write


def test_random_play_with_a_fixed_seed_has_the_regret_of_random_play(own):
    policy = own("np.random.seed(0)", "return np.random.randint(2)")
    [result] = simulate([0.2, 0.8], [policy], rounds=20, runs=500, seed=1)
    # 0.6 × Binomial(20, ½).
    assert result.regret == pytest.approx(6, abs=0.2)
    assert result.regret_sd == pytest.approx(0.6 * 5**0.5, rel=0.1)
    [again] = run_blocks(Job(Machines([0.2, 0.8]), policy, 20, 1), [range(40, 60)])
    assert again.regrets.tolist() == result.regrets[40:60].tolist()


WAYS = """
def seeded(generator, seed):
    generator.seed(seed)
    return generator
def through_scipy():
    from scipy._lib._util import check_random_state
    return check_random_state(0)
WAYS = [
    lambda: seeded(random, 0), lambda: seeded(random, "word"), lambda: random.Random(0),
    lambda: seeded(np.random, np.int64(0)), lambda: seeded(RandomState(), 0),
    lambda: RandomState(seed=0), lambda: default_rng(42), lambda: default_rng(seed=[1, 2]),
    lambda: Generator(PCG64(0)), lambda: default_rng(SeedSequence(entropy=0).spawn(2)[1]),
    lambda: copy.deepcopy(default_rng(MT19937(0))),
    lambda: pickle.loads(pickle.dumps(RandomState(0))),
    through_scipy,
]
AHEAD = default_rng(0).random()
HOLDS = [
    isinstance(copy.deepcopy(RandomState(0)), RandomState),
    default_rng(0).random() == AHEAD != default_rng(1).random(),
]
"""


def test_every_way_of_fixing_a_seed_differs_between_runs_and_repeats_within_one(own):
    init = "assert all(HOLDS); self.scores = [way().random() for way in WAYS] + [AHEAD]"
    select = "assert self.scores[:-1] == [way().random() for way in WAYS]; return 0"
    job = Job(Machines([0.5] * 14), own(init, select, WAYS), 2, 1)
    first, second, again = (record_run(job, 2, run)[1].draws[0, :14, 0] for run in (0, 1, 0))
    assert np.all(first != second) and first.tolist() == again.tolist()


def test_where_lower_is_better_a_policy_is_told_that_higher_is(own):
    world = RecordedMachines.from_rates([0, 1], [10, 10], better="lower")
    policy = own(
        "self.paid = [1, 1]", "return 1 if self.paid[1] else 0", "", "self.paid[arm] = reward"
    )
    [result] = simulate(world, [policy], rounds=10, runs=2, seed=1)
    assert result.pulls.tolist() == [9, 1]
