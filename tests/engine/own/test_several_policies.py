"""A file with several policies: which they are, which one plays, and what it is called."""

import pytest

from bandit_engine import InputError, read_own_policy, simulate
from bandit_engine.own.listing import policies_in
from bandit_engine.own.reading import own_policy_as_typed


def plain(name, select="return 0"):
    methods = ["__init__(self, n): pass", f"select_arm(self): {select}", "update(self, a, r): pass"]
    return f"class {name}:\n" + "".join(f"    def {method}\n" for method in methods)


CHILD = "class B(A):\n    def select_arm(self): return 1\n"
SUBCLASS = "import bandit_engine as be\nclass S(be.Policy):\n    def scores(self, s, d): return 1\n"
DEMO = "if __name__ == '__main__':\n    class B(A): pass\n"
TEMPLATE = plain("A", "return self.best()") + "    def best(self): raise NotImplementedError\n"


@pytest.mark.parametrize(
    ("source", "names", "usual"),
    [
        (plain("A") + "class Casino: pass", "A", ""),
        (plain("A") + plain("B"), "AB", "B"),
        (plain("A") + CHILD, "AB", "B"),
        (plain("A", "raise NotImplementedError") + CHILD, "B", ""),
        (TEMPLATE + "class B(A):\n    def best(self): return 1", "B", ""),
        (plain("A") + plain("Unfinished", "pass"), "A", "A"),
        (plain("A") + DEMO, "A", ""),
        (SUBCLASS + plain("A"), "SA", "S"),
        ("from bandit_engine import UCB\nclass A(UCB): pass", "A", ""),
        ("from rivals import R as A\n" + CHILD, "B", ""),
        ("from rivals import R\n" + plain("A"), "A", "A"),
        ("from rivals import *", "QR", "R"),
        ("from rivals import R\nclass A:\n    def update(self, a, r): pass", "", ""),
        ("class A(:", "", ""),
        ("from elsewhere import A\n" + CHILD + CHILD.replace("B", "C"), "BC", "C"),
    ],
    ids=range(15),
)
def test_the_policies_are_told_from_the_text(source, names, usual):
    rivals = (plain("Q") + plain("R")).encode()
    assert policies_in(source.encode(), [rivals]) == (tuple(names), usual)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.py").write_text(plain("Mine", "return 1") + plain("Baseline"))
    return tmp_path / "two.py"


def regrets(*policies):
    return [result.regret for result in simulate([0, 1], policies, rounds=5, runs=2, seed=1)]


def test_the_class_that_plays_is_named_and_each_can_play(file):
    own = read_own_policy("two.py")
    assert (own.label, str(own)) == ("two.py (Baseline)", "two.py")
    assert own.with_class_named == "two.py:class=Baseline"
    assert list(map(str, own.each_class())) == ["two.py:class=Mine", "two.py:class=Baseline"]
    assert regrets(own, own.each_class()[0]) == [5, 0]


def test_a_class_is_chosen_as_typed(file):
    own = own_policy_as_typed("two.py:Class = Mine")
    assert (str(own), own.with_class_named) == ("two.py:Class = Mine", "two.py:class=Mine")
    assert own == read_own_policy(file, "Mine") and own_policy_as_typed("ucb:alpha=2") is None
    with pytest.raises(InputError, match=r"FILE\.py:class=NAME"):
        own_policy_as_typed("two.py:Mine")
    with pytest.raises(InputError, match=r"no class mine.*Mine or Baseline"):
        regrets(own_policy_as_typed("two.py:class=mine"))


def test_a_class_that_the_text_does_not_show_never_plays_unnamed(file):
    file.write_text(plain("A") + "B = type('B', (), dict(vars(A), select_arm=lambda self: 1))")
    with pytest.raises(InputError, match=r"several policies.*A or B"):
        regrets(read_own_policy(file))
    assert regrets(read_own_policy(file, "B")) == [0]


@pytest.mark.parametrize("wrong", [[None], [3], [b"two.py"], [["two.py"]], ["two.py", 3]], ids=str)
def test_a_wrong_type_is_refused(file, wrong):
    with pytest.raises(InputError, match="must be"):
        read_own_policy(*wrong)
