"""Code outside `bandit_engine/policies/` asks a policy what it does, never which one it is."""

import ast
from pathlib import Path

import pytest

from bandit_engine.policies import POLICIES, Policy
from bandit_engine.policies.own import OwnPolicy

ROOT = Path(__file__).parents[1]
KINDS = [*POLICIES.values(), OwnPolicy]
NAMES = {kind.name for kind in KINDS}
CLASSES = {
    base.__name__
    for kind in KINDS
    for base in kind.__mro__
    if issubclass(base, Policy) and base is not Policy
}


def alternatives(node):
    """The members of `A | B` or `(A, B)`, or the node alone."""
    if isinstance(node, ast.BinOp):
        return alternatives(node.left) + alternatives(node.right)
    return node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]


def last_word(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


def names_a_class(node):
    return any(last_word(each) in CLASSES for each in alternatives(node))


def is_a_policys_name(node):
    return any(getattr(each, "value", None) in NAMES for each in alternatives(node))


def checks_a_class(node):
    if isinstance(node, ast.Call) and last_word(node.func) in ("isinstance", "issubclass"):
        return names_a_class(node.args[1])
    if isinstance(node, ast.MatchClass):
        return names_a_class(node.cls)
    if not isinstance(node, ast.Compare):
        return False
    sides = [node.left, *node.comparators]
    texts = [ast.unparse(side) for side in sides]
    by_name = any(last_word(side) == "name" for side in sides) and any(
        map(is_a_policys_name, sides)
    )
    by_class_name = any(text.endswith("policy.name") for text in texts) and any(
        text.removesuffix(".name") in CLASSES for text in texts
    )
    by_type = any(text.startswith("type(") and text.endswith("policy)") for text in texts)
    return by_name or by_class_name or by_type or any(map(names_a_class, sides))


def checks_in(source):
    return [node.lineno for node in ast.walk(ast.parse(source)) if checks_a_class(node)]


@pytest.mark.parametrize(
    "source",
    [
        "isinstance(p, UCB)",
        "isinstance(p, int | policies.Sampler)",
        "issubclass(kind, (OwnPolicy, str))",
        "kind is MOSS",
        "type(policy) is type(old.policy)",
        "policy.name == 'thompson'",
        "policy.name == Thompson.name",
        "name in ('moss', 'ucb')",
        "match p:\n case Greedy(): pass",
    ],
)
def test_each_way_of_checking_is_noticed(source):
    assert checks_in(source)


@pytest.mark.tour
def test_nothing_outside_the_policies_checks_a_policys_class():
    files = [*(ROOT / "bandit_engine").rglob("*.py"), *(ROOT / "bandit_gui").rglob("*.py")]
    outside = [file for file in files if file.parent != ROOT / "bandit_engine" / "policies"]
    assert len(outside) > 300
    found = [f"{file}:{line}" for file in outside for line in checks_in(file.read_text("utf-8"))]
    assert found == []
