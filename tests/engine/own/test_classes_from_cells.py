"""A class that is given as itself plays as it does from a file."""

import linecache
import random
import sys
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from bandit_engine import (
    UCB,
    Exp3,
    Experiment,
    ExploreThenCommit,
    InputError,
    Machines,
    RecordedMachines,
    WorkerPool,
    check_policy,
    new_game,
    simulate,
    theory,
)
from bandit_engine.saved_games import SavedGame, game_bytes

_numbers = count(1)


class Notebook(dict):
    """Runs cells as IPython does: in one namespace, with their text only in `linecache`."""

    def __init__(self, *cells):
        super().__init__(__name__="__main__")
        for cell in cells:
            self.run(cell)

    def run(self, cell):
        name = f"<ipython-input-{next(_numbers)}>"
        linecache.cache[name] = len(cell), None, cell.splitlines(keepends=True), name
        exec(compile(cell, name, "exec"), self)


def run(*policies, **changes):
    return simulate([1, 0, 0.5], policies, **{"rounds": 20, "runs": 6, "seed": 3} | changes)


SETTINGS = """
import random
from random import random as uniform
import numpy as np
from numpy.random import default_rng, rand
from bandit_engine import Policy
first, second = np.random.default_rng(0), random.Random(1)
EPSILON, calls = 0.5, []
"""
HELPER = """
from functools import cache, cached_property
@cache
def depth(n):
    return n and 1 + depth(n - 1)
def noise():
    return depth(2) + second.random() + first.random() + uniform() + rand() + np.random.rand()
"""
CLASSES = """
class Plain:
    shared = np.random.RandomState(4)
    def __init__(self, k, epsilon=EPSILON):
        self.k, self.epsilon, self.rng = k, epsilon, default_rng(7)
        Plain.games = getattr(Plain, "games", 0) + 1
    @cached_property
    def offset(self):
        return self.rng.random()
    def choose(self, t):
        calls.append(t)
        if random.random() < self.epsilon:
            return t % self.k
        drawn = noise() + self.offset + self.rng.random() + self.shared.rand()
        return (int(100 * drawn) + len(calls) + Plain.games) % self.k
    def learn(self, arm, reward):
        pass

class Many(Policy):
    many_runs_at_once = True
    def scores(self, seen, draws):
        return EPSILON * seen.averages + np.random.rand(*seen.pulls.shape)
"""
FIXED = """
class Mine:
    def __init__(self, n_arms): pass
    def select_arm(self): return pick()
    def update(self, arm, reward): pass
"""


def test_a_class_gives_the_numbers_of_its_file_and_leaves_the_notebook_alone(tmp_path):
    cells = Notebook(SETTINGS, HELPER, CLASSES)
    (path := tmp_path / "mine.py").write_text(SETTINGS + HELPER + CLASSES, "utf-8")

    def states():
        legacy = np.random.get_state()[1].tolist()  # noqa: NPY002
        return random.getstate(), legacy, cells["first"].bit_generator.state, [*cells["calls"]]

    before = states()
    plain, many, plain_file, many_file = run(
        partial(cells["Plain"], epsilon=0.2),
        cells["Many"](),
        f"{path}:class=Plain,epsilon=0,2",
        path,
    )
    assert plain.regrets.tolist() == plain_file.regrets.tolist() and plain.regret_sd > 0
    assert many.regrets.tolist() == many_file.regrets.tolist() and many.regret_sd > 0
    assert (plain.policy.label, many.policy.label) == ("Plain (epsilon=0.2)", "Many")
    assert states() == before and not hasattr(cells["Plain"], "games")


def test_a_generator_out_of_sight_differs_between_runs():
    cells = Notebook(SETTINGS, "def pick(kept=[default_rng(0)]): return kept[0].integers(3)", FIXED)
    assert run(cells["Mine"])[0].regret_sd > 0


def test_a_cell_that_is_run_again_counts_and_namesakes_are_told_apart():
    cells = Notebook("def pick(): return 0", FIXED)
    before = Experiment([1, 0, 0.5], [cells["Mine"]]).policies[0]
    cells.run("def pick(): return 1")
    results = run(before, cells["Mine"])
    assert [(r.policy.label, r.regret) for r in results] == [("Mine", 0), ("Mine #2", 20)]
    assert [row.split()[-5] for row in str(results).splitlines()[3:5]] == ["Mine", "#2"]


def test_a_module_of_the_users_is_taken_as_it_is_in_memory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(Path.cwd())
    Path("cell_helpers.py").write_text("ARM = 0\ndef pick(): return ARM\n", "utf-8")
    cells = Notebook("import cell_helpers\nfrom cell_helpers import pick", FIXED)
    monkeypatch.setitem(sys.modules, "cell_helpers", sys.modules.pop("cell_helpers"))  # For a time.
    cells.run("cell_helpers.ARM = 2")
    game = new_game([1, 0, 0.5], [cells["Mine"]], rounds=5, seed=1)
    game.seek(5)
    assert game.snapshot().followed.pulls.tolist() == [0, 0, 5]


def test_an_error_shows_the_line_of_its_cell():
    cells = Notebook("pulls = 0\n\ndef pick():\n    return 1 // pulls\n", FIXED)
    error = check_policy("ucb1", cells["Mine"]).error
    first, *rest = str(error).splitlines()
    assert first.startswith("Mine, line 4 in pick(): ZeroDivisionError")
    assert rest == [
        "    return 1 // pulls",
        "where",
        "    pulls = 0",
    ]


def test_a_loops_leftover_round_is_refused():
    cells = Notebook("for t in range(3): pass", FIXED.replace("pick()", "t % 3"))
    with pytest.raises(InputError, match=r"line 4 in select_arm\(\).*t would stand still"):
        run(cells["Mine"])


def test_a_pool_plays_a_cells_class_and_an_object_of_a_cells_subclass():
    cells = Notebook(
        "from bandit_engine import UCB\nclass Sub(UCB): pass", "pick = lambda: 2", FIXED
    )
    with WorkerPool(1) as pool:
        mine, sub = run(cells["Mine"], cells["Sub"](), executor=pool)
    assert (mine.regret, sub.regret) == (10, run(UCB())[0].regret)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("Mine(3)", r"Give the class Mine, not the object"),
        ("pick", "pick is a function"),
        ("lambda n: Mine(n, 0.1)", r"in place of a lambda.*partial"),
        ("UCB", r"give it as UCB\(\)"),
        ("partial(Mine, 0.1)", "Give values by name"),
        ("partial(Mine, rate=pick)", "rate must be a number"),
        ("Mine", "Mine uses the variable lock, which cannot be copied"),
        ("'absent.py'", "absent.py cannot be opened"),
    ],
)
def test_what_cannot_play_is_refused_with_the_cause(given, message):
    lock = "threading.Lock()" if given == "Mine" else "0"
    cells = Notebook(
        "import threading\nfrom functools import partial\nfrom bandit_engine import UCB",
        f"lock = {lock}\ndef pick(): return lock",
        FIXED,
    )
    with pytest.raises(InputError, match=message) as refusal:
        run(eval(given, cells))
    *calls, last = refusal.value._render_traceback_()
    assert last == f"InputError: {refusal.value}" and len(calls) == 2  # This test's, and run's.


def test_an_object_of_a_subclass_has_its_own_name_and_no_bound():
    class Worst(UCB):
        def scores(self, seen, draws):
            return -seen.averages

    simulation = run(Worst(alpha=4), UCB(alpha=4), rounds=500)
    worst, usual = simulation
    assert worst.regret > usual.bound  # So the parent's bound would be false.
    assert (worst.bound, worst.pull_bounds) == (None, None)
    assert [row["policy"] for row in simulation.rows()] == ["Worst (α = 4)", "UCB1 (α = 4)"]
    assert str(worst.policy) == "Worst:alpha=4"
    with pytest.raises(InputError, match="give it the class Worst"):
        game_bytes(SavedGame(new_game([1, 0], [Worst()], seed=1), round=0))


@pytest.mark.parametrize(
    ("parent", "claim", "world"),
    [
        (Exp3, theory.exp3_bound, RecordedMachines([[0, 1] * 50, [1, 1] * 50], replay=True)),
        (ExploreThenCommit, theory.exact_regret, Machines([1, 0], "gaussian", sigma=1)),
    ],
)
def test_a_subclass_inherits_no_theorem(parent, claim, world):
    class Changed(parent):
        pass

    assert claim(world, parent(), 100) is not None
    assert claim(world, Changed(), 100) is None


def test_a_subclass_whose_select_arm_would_be_ignored_is_refused(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from bandit_engine import UCB\nclass Mine(UCB):\n    def select_arm(self): return 1"
    )

    class Mine(UCB):
        def select_arm(self):
            return 1

    for given in (Mine, Mine(), tmp_path / "mine.py"):
        with pytest.raises(InputError, match="Mine derives from UCB, which never calls select_arm"):
            run(given)
