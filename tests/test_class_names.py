"""A public class name means one thing in the whole project."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.tour
def test_no_two_classes_share_a_public_name():
    files = defaultdict(list)
    for package in ("bandit_engine", "bandit_gui"):
        for path in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    files[node.name].append(path.relative_to(ROOT).as_posix())
    assert "Game" in files
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
