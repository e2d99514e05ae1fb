"""The examples in the engine's docstrings give what they show."""

import doctest
import linecache
from importlib import import_module
from pathlib import Path

import pytest

import bandit_engine

PACKAGE = Path(bandit_engine.__file__).parent
MODULES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.parametrize("module", MODULES)
def test_the_examples_hold(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # An example may write a file.
    linecache.clearcache()  # PySide fills it, and doctest checks each file for each docstring.
    failed, attempted = doctest.testmod(import_module(module), verbose=False)
    assert attempted
    assert not failed
