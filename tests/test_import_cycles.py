"""The import contracts compare siblings, so they miss a cycle through a folder's __init__.py."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.glob("bandit_*/**/*.py")
}


def imports_of(path):
    """Wherever they stand, so also in functions and under TYPE_CHECKING."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in names)


@pytest.mark.tour
def test_no_file_is_on_an_import_cycle():
    graph = {name: set(imports_of(path)) & FILES.keys() for name, path in FILES.items()}
    assert "bandit_gui.shell.app" in graph["bandit_gui.shell.launch"]  # Inside a function.
    TopologicalSorter(graph).prepare()  # It raises CycleError, which names the files.
