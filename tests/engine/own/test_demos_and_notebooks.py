"""Only what the policy needs is run, from a file or from a notebook's cells."""

import json
import sys
import zipfile

import pytest

from bandit_engine import InputError, read_own_policy, simulate
from bandit_engine.classroom.entries import find_entries, title_of
from bandit_engine.own.mistakes import CodeMistake
from tests.engine.own.homework import (
    UCB1,
    choices_of,
    loaded,
    notebook,
    player_of,
    ucb1_choices,
    written,
)

READER = """
class Mine:
    c = 0
    def __init__(self, n_arms): pass
    def select_arm(self): return {}
    def update(self, arm, reward): pass
"""
POLICY = """\
class UCB:
    def __init__(self, k):
        self.n, self.s = [0] * k, [0] * k
    def choose(self):
        return best(self.n, self.s)
    def update(self, arm, reward):
        self.n[arm] += 1
        self.s[arm] += reward
"""
# Each has what the policy returns, and the code around its class.
NEEDED = [
    ("X", "X = 1\n@\nX += 1"),
    ("X", "n = 2\nX = [i * n for i in range(3)]\n@\nn = 5"),
    ("X", "N = 1\ndef f(): return N\nX = f()\nN = 2\n@"),
    ("f()", "def f(): return g()\n@\ndef g(): return N\nN = 7"),
    ("X", "X = []\nfor i in range(3): X.append(i)\n@"),
    ("X", "X = [[0], [0]]\nfor row in X: row[0] = 4\n@"),
    ("X", "X = [[0], [0]]\nrow = X[1]\nrow.append(2)\n@"),
    ("X", "X = {}\ndef fill(table): table[1] = 2\ndef both(t): fill(t)\nboth(X)\n@"),
    ("X", "def set_up():\n    global X\n    X = 3\n@\nset_up()"),
    ("X", "X = []\ndef note(f):\n    X.append(f.__name__)\n@note\ndef g(): pass\n@"),
    ("X", "import bisect\nX = [1, 5]\nbisect.insort(X, 3)\n@"),
    ("X", "import random\nrandom.seed(4)\nX = [*range(9)]\nrandom.shuffle(X)\n@"),
    ("X.v", "class Box:\n    def put(self, v): self.v = v; return v\nX = Box()\n_ = X.put(3)\n@"),
    ("X", "try:\n    import no_such_module\n    X = 1\nexcept ImportError:\n    X = 2\n@"),
    ("X", "X = 1\nif X > 5: X = 2\n@"),
    ("floor(pi)", "from math import *\n@"),
    ("globals()['X']", "X = 6\n@"),
    ("self.c", "@\nMine.c = abs(-2)"),
    ("self.c", "@\nsetattr(Mine, 'c', 2)"),
    ("self.c", "@\ndef patch(kind): kind.c = 2\npatch(Mine)"),
    ("self.c", "@\nfor kind in [Mine]: kind.c = 2"),
    ("self.extra()", "@\nN = 8\ndef extra(self): return N\nMine.extra = extra"),
    ("X", "@\ndef f():\n    global X\n    m = []\n    X = m\n    m.append(1)\nf()"),
    ("X, n", "n = 1\n@\ndef f(n):\n    global X\n    n += 1\n    X = n\nf(5)"),
    ("X", "N = 1\ndef f(n=N):\n    global X\n    X = n\nN = 2\nf()\n@"),
    ("X", "X = 1\ndef f():\n    global X\n    if X: return\n    X = 2\nf()\n@"),
    ("X", "X = []\ndef f(n):\n    X.append(n)\n    if n: f(n - 1)\nf(2)\n@"),
    ("X", "i = 7\ndef f():\n    global X\n    X = [i for i in range(2)], i\nf()\n@"),
    ("[g() for g in X]", "X = []\ndef f(n): X.append(lambda: n)\nfor i in (1, 2): f(i)\n@"),
    ("X, Y", "def f(a, b=2):\n    global X\n    X = a\n    return a * b\nY = f(b=3, a=4)\n@"),
    ("X", "X = 0\n@\ndef tune(): return Mine(2).select_arm() + 9\nX = tune()"),
    (
        "Path('made').read_text()",
        "from pathlib import Path\nwith open('made', 'w') as file: file.write('5')\n@",
    ),
]


@pytest.mark.parametrize(("answer", "around"), NEEDED, ids=range(len(NEEDED)))
def test_the_policy_reads_what_running_the_whole_file_would_give(
    tmp_path, monkeypatch, answer, around
):
    monkeypatch.chdir(tmp_path)
    source = f"{around}\n".replace("@\n", READER.format(answer))
    found, whole = player_of(written(tmp_path, source)).select_arm(), {}
    exec(source, whole)
    assert found == whole["Mine"](3).select_arm()


DEMOS = [
    "agent = Mine(K)\nfor t in range(9):\n    RAN.append(agent.select_arm())",
    "def run(kind, means):\n    RAN.append(kind(len(means)))\nresults = run(Mine, MEANS)",
    "def main():\n    agent = Mine(K)\n    agent.update(0, 1)\n    RAN.append(1)\nmain()",
    "def script(k):\n    for _ in range(k): RAN.append(1)\nscript(K)\nprint(MEANS)",
    "for i in range(K): RAN.append(MEANS[i])",
    "import no_such_module\nRAN.append(input())",
    "if __name__ == '__main__':\n    K = RAN.append(1)",
    "for K in [5, 3]: RAN.append(Mine(K))",
    "    def plot(self): return results\nresults = RAN.append(Mine(K))",
    "Mine = Mine(RAN.append(1))",
]


@pytest.mark.parametrize("demo", DEMOS, ids=range(len(DEMOS)))
def test_a_demo_is_not_run(tmp_path, monkeypatch, demo):
    monkeypatch.setattr("builtins.RAN", ran := [], raising=False)
    top = "K = 3\nMEANS = []\nfor i in range(K): MEANS.append(i)\n"
    own = written(tmp_path, top + READER.format("K, MEANS") + demo)
    assert player_of(own).select_arm() == (3, [0, 1, 2]) and not ran


PLAY = "    agent = Mine(K)\n    for t in range(9): RAN.append(agent.select_arm())\n"
# Each has functions that set K to 5 and play, and then the call.
MAINS = [
    (f"def main():\n    global K\n    K = 5\n{PLAY}", "main()"),
    (f"import sys\ndef main():\n    global K\n    K = 5\n{PLAY}    return 0\n", "sys.exit(main())"),
    (f"def set_up(k):\n    global K\n    K = k\ndef main():\n    set_up(5)\n{PLAY}", "main()"),
    (
        f"def run(k, more=1):\n    global K\n    K = k + more\n{PLAY}    return agent\n"
        "def main():\n    import math\n    n: int = math.isqrt(16)\n    print(run(n))\n",
        "results = main()",
    ),
    (
        "def main():\n    global K\n    K = 5\n    for t in range(K): RAN.append(t)\n",
        "main()",
    ),
]


@pytest.mark.parametrize("guard", ["", "if __name__ == '__main__': "])
@pytest.mark.parametrize(("functions", "call"), MAINS, ids=range(len(MAINS)))
def test_of_a_main_only_what_sets_a_global_is_run(tmp_path, monkeypatch, functions, call, guard):
    monkeypatch.setattr("builtins.RAN", ran := [], raising=False)
    own = written(tmp_path, READER.format("K") + functions + guard + call)
    assert player_of(own).select_arm() == 5 and not ran


@pytest.mark.parametrize(
    "demo",
    [
        f"def run(k):\n    global K\n    K = k\n{PLAY}for k in (2, 5): run(k)",
        "def main():\n    K.append(5)\n    RAN.append(Mine(2))\nK = []\nmain()",
    ],
)
def test_a_demo_is_not_run_for_a_sweep_or_for_a_list_that_it_fills(tmp_path, monkeypatch, demo):
    monkeypatch.setattr("builtins.RAN", ran := [], raising=False)
    assert player_of(written(tmp_path, READER.format("K") + demo)).select_arm() in (5, [5])
    assert not ran


def test_what_a_demo_would_teach_the_class_does_not_reach_the_game(tmp_path):
    source = "SEEN = []" + READER.format("SEEN").replace("reward): pass", "reward): SEEN.append(1)")
    demo = "for run in range(2):\n    SEEN.clear()\n    Mine(2).update(0, 1)"
    assert player_of(written(tmp_path, source + demo)).select_arm() == []


def test_a_constant_is_found_under_the_main_guard_if_it_is_nowhere_else(tmp_path):
    guarded = (
        "if __name__ == '__main__':\n    import math\n    A = B = 5\n    C = math.pi\n    1 / 0"
    )
    assert player_of(
        written(tmp_path, "A = 1" + READER.format("[A, C // 1]") + guarded)
    ).select_arm() == [1, 3]


def test_a_round_that_only_the_demo_counts_is_not_frozen_in_silence(tmp_path):
    source = (
        UCB1 + POLICY.replace("self.s)", "self.s, t)") + "for t in range(1, 9): UCB(2).choose()"
    )
    with pytest.raises(CodeMistake, match=r"choose\(\) reads t from a loop"):
        player_of(written(tmp_path, source))


PLOTS = """
import plotnine.themes as look, math
from altair import Chart, colours
from no_such_module import solve
look.settings["size"] = 2
COLOURS = colours(3)
"""
PLOT = "    def plot(self, on: Chart | None = None): look.draw(COLOURS, solve())\n"


def test_a_missing_library_stops_only_a_policy_that_uses_it(tmp_path, monkeypatch):
    for name in ("plotnine", "altair"):
        monkeypatch.setitem(sys.modules, name, None)
    assert choices_of(written(tmp_path, PLOTS + UCB1 + POLICY + PLOT)) == ucb1_choices()
    for use, module in [("solve()", "no_such"), ("Chart()", "altair"), ("1 * COLOURS", "altair")]:
        with pytest.raises(ModuleNotFoundError, match=module):
            player_of(written(tmp_path, PLOTS + READER.format(use))).select_arm()


CELLS = (
    "md:# Homework 3\nclass Nothing:",
    "%matplotlib inline\n!pip install seaborn \\\n  tqdm\nimport seaborn\nfiles = !ls\nlen?",
    "%%bash\nrm -r *",
    "pip install numpy",
    POLICY.replace("best(self.n, self.s)", "undefined("),
    "%%time" + UCB1.replace("t = sum(counts) + 1 if", "t = (sum(counts)\n% 1000 + ONE) if"),
    "  %time ONE = 1",
    POLICY,
    "agent = UCB(3\nfor for",
    "undefined_name\nawait something()\nwhile True: UCB(3).choose()",
)


def test_a_notebook_plays_its_latest_definitions_whatever_else_is_in_it(tmp_path):
    own = written(tmp_path, notebook(*CELLS), name="hw.IPYNB")
    assert own.classes == ("UCB",) and choices_of(own) == ucb1_choices()


def test_a_download_from_colab_plays_with_its_magics(tmp_path):
    own = written(tmp_path, "\ufeff!pip install numpy\r\n%matplotlib inline" + UCB1 + POLICY)
    assert choices_of(own) == ucb1_choices()


def test_a_cell_that_writes_the_policys_file_plays(tmp_path):
    cells = "%%writefile ucb.py" + UCB1 + POLICY, "from ucb import UCB"
    assert choices_of(written(tmp_path, notebook(*cells), name="hw.ipynb")) == ucb1_choices()


def test_a_broken_helper_is_not_replaced_by_an_earlier_one(tmp_path):
    own = written(tmp_path, notebook(UCB1, POLICY, "def best(a, b)\n  return 0"), name="hw.ipynb")
    with pytest.raises(SyntaxError):
        loaded(own)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ("self.n[arm] += ", r"SyntaxError.*\n    self\.n\[arm\] \+=\s*$"),
        (
            "self.n[arm + 2] += 1",
            r"IndexError.*round 1.*\n    self\.n.*\nwhere\n    self\.n = \[0, 0\]",
        ),
    ],
    ids=["syntax", "play"],
)
def test_a_mistake_in_a_notebook_names_its_cell_and_line(tmp_path, slip, message):
    cells = *CELLS, POLICY.replace("self.n[arm] += 1", slip)
    with pytest.raises(InputError, match=rf"^hw\.ipynb, cell 11, line 7: {message}"):
        simulate([0, 1], [written(tmp_path, notebook(*cells), name="hw.ipynb")], runs=1)


@pytest.mark.parametrize(
    "content", ["", "[]", '{"cells": [3]}', notebook(POLICY)[:-9], notebook("md:Only words")]
)
def test_what_is_no_notebook_is_refused(tmp_path, content):
    with pytest.raises(InputError, match=r"^hw\.ipynb (is not a notebook|has no code)"):
        written(tmp_path, content, name="hw.ipynb")


def test_outputs_do_not_make_a_new_version(tmp_path):
    before, saved = (
        written(tmp_path, notebook(POLICY), name="a.ipynb"),
        json.loads(notebook(POLICY)),
    )
    saved["cells"][0]["outputs"] = [{"data": {"image/png": "x" * 2_000_000}}]
    before.path.write_text(json.dumps(saved), "utf-8-sig")
    assert read_own_policy(before.path) == before


def test_a_demo_in_a_helper_module_is_not_run_either(tmp_path):
    written(tmp_path, UCB1 + POLICY + "SHARE = 1\nUCB(3).choose(input())", name="agent.py")
    own = written(
        tmp_path, "import agent\nclass Mine(agent.UCB):\n    share = agent.SHARE\ninput()"
    )
    assert simulate([0, 1], [own], rounds=21, runs=2, seed=1)[0].regret == 3


def test_notebooks_and_other_names_enter_a_tournament(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("ann/hw.ipynb", notebook(UCB1, POLICY, POLICY.replace("UCB", "Again")))
        archive.writestr("ann/.ipynb_checkpoints/hw-checkpoint.ipynb", notebook(POLICY))
        archive.writestr("bob/agent.py", "from aids import best\n" + POLICY)
        archive.writestr("bob/aids.py", UCB1)
        archive.writestr("bob/plots.ipynb", notebook("from agent import UCB", "UCB(3)"))
    (tmp_path / "scratch").mkdir()
    entries = find_entries(tmp_path / "class.zip", tmp_path / "scratch")
    titles = ["hw.ipynb (UCB)", "hw.ipynb (Again)", "agent.py (UCB)"]
    assert list(map(title_of, entries.policies)) == titles
