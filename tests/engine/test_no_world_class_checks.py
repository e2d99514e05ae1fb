"""Code outside `world/` asks a world what it holds, never which class it is."""

import ast
from pathlib import Path

import pytest

from bandit_engine.world.schema import WORLDS
from bandit_engine.world.world import AdaptiveWorld

ROOT = Path(__file__).parents[2]
KINDS = {kind.__name__ for kind in (*WORLDS, AdaptiveWorld)}


def class_checks(source):
    """The lines that test a value against a kind of world."""
    lines = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(func=ast.Name(id="isinstance" | "issubclass"), args=[_, classes]):
                named = list(ast.walk(classes))
            case ast.MatchClass(cls=kind):
                named = [kind]
            case ast.Compare(left=left, comparators=others):
                named = [each for side in (left, *others) for each in getattr(side, "elts", [side])]
            case _:
                continue
        if KINDS & {getattr(each, "id", getattr(each, "attr", "")) for each in named}:
            lines.append(node.lineno)
    return lines


@pytest.mark.parametrize(
    "source",
    [
        "isinstance(world, Machines | int)",
        "issubclass(kind, (be.RecordedMachines,))",
        "type(world) is not Machines",
        "world.__class__ in (AdaptiveWorld, int)",
        "match world:\n case ChangingMachines(): pass",
    ],
)
def test_each_form_of_check_is_found(source):
    assert class_checks(source)


@pytest.mark.tour
def test_none_is_outside_the_worlds():
    paths = [path for top in ("bandit_engine", "bandit_gui") for path in (ROOT / top).rglob("*.py")]
    found = [
        f"{path.relative_to(ROOT)}:{line}"
        for path in paths
        if not path.is_relative_to(ROOT / "bandit_engine" / "world")
        for line in class_checks(path.read_text(encoding="utf-8"))
    ]
    assert len(paths) > 300 and found == []
