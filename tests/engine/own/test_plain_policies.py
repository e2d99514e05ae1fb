"""Policies as courses teach them: plain classes, which import nothing from the app."""

import json
import os
import subprocess
import sys
from textwrap import dedent

import numpy as np
import pytest

from bandit_engine import (
    InputError,
    Machines,
    Policy,
    WorkerPool,
    new_game,
    read_own_policy,
    simulate,
)
from bandit_engine.blocks import Job, run_blocks
from bandit_engine.own.arms import as_arm
from bandit_engine.own.mistakes import CodeMistake
from bandit_engine.policies.own import told_apart
from bandit_engine.replay import record_run
from bandit_engine.world.redrawn import RedrawnMachines, Uniform

MEANS = [0.9, 0.8, 0.7]
HEAD = "import random\nimport numpy as np\n"
# Every way below is Thompson sampling, with this as its only draw.
PICK = "def pick(counts):\n    return np.argmax([np.random.beta(w, l) for l, w in counts])\n"
ON_SELF = """
    class Thompson:
        def __init__(self, n_arms):
            self.counts = np.ones((n_arms, 2), int)
        def select_arm(self):
            return pick(self.counts)
        def update(self, arm, reward):
            self.counts[arm][reward] += 1
"""
KEPT_IN = """
    class Thompson:
        counts = [[1, 1], [1, 1], [1, 1]]
        def __init__(self, k): pass
        def select_arm(self, default=[[1, 1], [1, 1], [1, 1]]):
            return np.array(pick(PLACE))
        def update(self, a, r):
            PLACE[a][r == 1] += 1
    COUNTS = [[1, 1], [1, 1], [1, 1]]
"""
WAYS = {
    "class": KEPT_IN.replace("PLACE", "Thompson.counts"),
    "global": KEPT_IN.replace("PLACE", "COUNTS") + "    np.random.seed(0)\n",
    "default": KEPT_IN.replace("PLACE", "Thompson.select_arm.__defaults__[0]"),
    "helper": KEPT_IN.replace("PLACE", "store.COUNTS") + "    from tools import store\n",
    "cache": KEPT_IN.replace("PLACE", "table()")
    + "    import functools\n    table = functools.lru_cache(lambda: np.ones((3, 2)).tolist())\n",
    "dataclass": """
    from abc import ABC, abstractmethod
    from dataclasses import dataclass, field
    class Base(ABC):
        @abstractmethod
        def select_arm(self): ...
        def update(self, arm, reward):
            self.counts[arm][reward] += 1
    @dataclass(slots=True)
    class Thompson(Base):
        n_arms: int
        prior: int = 1
        counts: list = field(init=False)
        def __post_init__(self):
            self.counts = [[self.prior] * 2 for _ in range(self.n_arms)]
        def select_arm(self):
            return pick(self.counts)
    class Casino:
        def pull(self, arm): return 0
    if __name__ == "__main__":
        raise SystemExit
    """,
}


@pytest.fixture
def own(tmp_path):
    def write(source, name="mine.py", head=HEAD):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(head + dedent(source), "utf-8")
        return read_own_policy(str(tmp_path / name))

    return write


def plain(select, *more):
    lines = ["def __init__(self, n): self.t = 0", "def update(self, arm, reward): self.t += 1"]
    return "\n    ".join(["class Mine:", *lines, f"def select_arm(self): {select}", *more]) + "\n"


def regrets(policy, means=MEANS, **sizes):
    return simulate(means, [policy], **{"rounds": 60, "runs": 6, "seed": 1} | sizes)[0].regrets


@pytest.mark.tour
def test_thompson_has_its_known_regret(own):
    [result] = simulate(MEANS, [own(ON_SELF, head=HEAD + PICK)], rounds=1000, runs=100, seed=1)
    assert result.regret == pytest.approx(10.9, abs=3 * result.regret_se) and result.regret_se < 2


def test_no_state_passes_between_runs_wherever_it_is_kept(own, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    own("COUNTS = [[1, 1], [1, 1], [1, 1]]", "tools/store.py")
    expected = regrets(own(ON_SELF, head=HEAD + PICK)).tolist()
    for way, source in WAYS.items():
        assert regrets(own(source, head=HEAD + PICK)).tolist() == expected, way
    assert not list(tmp_path.rglob("__pycache__"))


def test_curves_and_payouts_are_those_of_a_built_in_policy_with_the_same_choices(own):
    class InTurn(Policy):
        name, explain, pseudocode = "turns", None, None

        def tries_each_first(self, setting):
            return False

        def scores(self, seen, draws):
            return np.zeros(seen.pulls.shape) + (np.arange(3) == (seen.t - 1) % 7 % 3)[:, None]

    policies = [own(plain("return self.t % 7 % 3")), InTurn()]
    for machines in (Machines(MEANS, "gaussian"), RedrawnMachines(3, Uniform(0, 1))):
        ours, theirs = simulate(machines, policies, rounds=4000, runs=70, seed=1)
        assert ours.regrets == pytest.approx(theirs.regrets)
        assert [ours.reward, *ours.pulls] == pytest.approx([theirs.reward, *theirs.pulls])
        for name in ("regret", "best", "reward"):
            one, other = getattr(ours.curves, name), getattr(theirs.curves, name)
            assert np.allclose([one.mean, one.sd], [other.mean, other.sd])


LUCKY = """
    import random, secrets
    from numpy.random import RandomState, SeedSequence, default_rng
    seeded, made = default_rng(42), [default_rng()]
    class Mine:
        def __init__(self, n_arms):
            random.seed(); np.random.seed()
            self.draws = [
                random.random, np.random.rand, random.Random().random, RandomState().rand,
                default_rng(SeedSequence()).random, seeded.random, made[0].random,
            ]
            self.draws = [draw() for draw in self.draws for _ in range(20)]
        def select_arm(self):
            return (int(self.draws.pop() * 3) + hash("word")) % 3
        def update(self, arm, reward): pass
"""


@pytest.mark.spawns
@pytest.mark.tour
def test_every_kind_of_luck_follows_the_seed_and_the_run(own):
    policy = own(LUCKY)
    job, alone = Job(Machines(MEANS), policy, 140, 1), regrets(policy, rounds=140, runs=40)
    with WorkerPool(2) as pool:
        told = []
        shared = regrets(policy, rounds=140, runs=40, executor=pool, progress=told.append)
    assert shared.tolist() == alone.tolist() and sum(told) == 140 * 40
    first, later = (record_run(job, 40, run)[1].choices for run in (0, 35))
    assert 0.1 * later.sum() == pytest.approx(alone[35])
    assert (first != later).reshape(7, 20).any(axis=1).all()


@pytest.mark.spawns
def test_progress_is_told_and_can_stop_a_call_that_is_under_way(own, tmp_path):
    begun = tmp_path / "begun"
    select = f"return 0 if self.t < 3 else [open({str(begun)!r}, 'w').close(), time.sleep(999)]"
    job, told = Job(Machines(MEANS), own("import time\n" + plain(select)), 10, 1), []

    def progress(pulls):
        told.append(pulls)
        if begun.exists() and sum(told) == 3 and told[-3:] == [0] * 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_blocks(job, [range(1)], progress)


def followed(policy, rounds=30):
    game = new_game(MEANS, [policy], rounds=rounds, seed=1)
    views = []
    for index in range(rounds):
        game.seek(index)
        views.append(game.snapshot().followed)
    return views


@pytest.mark.parametrize(
    "source",
    [
        plain("return np.argmax(self.scores())", "def scores(self): return np.random.rand(3)"),
        plain("return np.argmax(self.scores)", "scores = property(lambda _: np.random.rand(3))"),
        plain("self.scores = np.random.rand(3); return self.scores.argmax()"),
        plain(
            "self.last = np.random.rand(3); return self.last.argmax()",
            "def scores(self): return self.last + 0 * np.random.rand()",
        ),
    ],
    ids=["called", "property", "attribute", "asked"],
)
def test_the_bars_are_the_scores_that_decided_and_change_no_choice(own, source):
    policy = own(source)
    views = followed(policy)
    choices = [view.next_choice for view in views]
    assert choices == [view.belief.bars.argmax() for view in views]
    assert all("has the highest score" in view.explanation.sentence for view in views)
    assert 0.1 * sum(choices) == pytest.approx(regrets(policy, rounds=30, runs=1)[0])


def test_scores_that_disagree_or_disturb_are_not_passed_off_as_the_reason(own):
    views = followed(
        own(plain("return self.t % 3", "def scores(self): self.t += 1; return 1, 2, 3"))
    )
    assert [view.next_choice for view in views] == [0, 1, 2] * 10
    assert "machine 1, though machine 3 has a higher score" in views[0].explanation.sentence
    assert views[1].belief.bar_name == "average" and "score" not in views[1].explanation.sentence


@pytest.mark.parametrize("answer", [3, -1, None, 1.0, True, np.True_, "1", np.array([0, 1])])
def test_what_is_no_arm_is_refused(answer):
    with pytest.raises(CodeMistake, match="an int from 0 to 2, but returned"):
        as_arm(answer, 3, None)


@pytest.mark.spawns
@pytest.mark.parametrize(
    ("source", "message"),
    [
        (plain("return self.t"), r"line 6: select_arm must .* returned 3 \(in round 4\)"),
        (
            "import queue\n" + plain("return queue.share(0)"),
            r"line 7, in queue\.py, line 4: ZeroDivisionError",
        ),
        (plain("return ARM") + "ARM = int(input())", "line 7: EOFError.*__main__"),
    ],
    ids=["arm", "helper", "input"],
)
def test_a_mistake_names_its_file_and_line(own, source, message):
    own("def share(n):\n    return 1 / n", "queue.py")
    with pytest.raises(InputError, match=rf"^mine\.py, {message}"):
        regrets(own(source))


def test_an_edited_helper_makes_a_new_version(own):
    versions = []
    for arm in (0, 2):
        own(f"ARM = {arm}", "tools/choice.py")
        own("from .choice import ARM\n" + plain("return ARM"), "tools/__init__.py")
        versions.append(own("from tools import Mine"))
    results = simulate(MEANS, versions, rounds=10, runs=1, seed=1)
    assert [result.regret for result in results] == pytest.approx([0, 2])


def test_two_files_of_one_name_are_told_apart(own, tmp_path):
    both = [own(plain(f"return {arm}"), f"{who}/p.py") for arm, who in enumerate(["ann", "bob"])]
    assert [policy.label for policy in told_apart(both)] == ["ann/p.py", "bob/p.py"]
    # A script with no main guard, as in a notebook.
    (tmp_path / "mark.py").write_text("from bandit_engine.cli.main import main\nmain()")
    line = "mark.py --means 1 0 --rounds 5 --runs 2 --json --policy ann/p.py --policy bob/p.py"
    done = subprocess.run([sys.executable, *line.split()], cwd=tmp_path, capture_output=True)
    results = [(each["policy"], each["regret"]) for each in json.loads(done.stdout)["results"]]
    assert results == [(f"ann{os.sep}p.py", 0), (f"bob{os.sep}p.py", 5)]
