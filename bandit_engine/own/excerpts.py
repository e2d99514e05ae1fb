"""A line of a student's code, with the values that its variables had."""

import ast
import inspect
import reprlib
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from textwrap import dedent, indent
from typing import Any

import numpy as np

from bandit_engine.own.notebooks import as_written
from bandit_engine.own.outlines import parsed

_MOST_LINES, _MOST_VALUES, _WIDEST = 4, 8, 160
_CONTAINERS = (list, tuple, dict, set, deque, np.ndarray)


def excerpt(source: bytes, line: int, variables: Mapping[str, object]) -> str:
    """The statement at `line`, and under it a line for each value."""
    parts = _parts_at(source, line)
    first = min([line, *(part.lineno for part in parts)])
    last = max([line, *(part.end_lineno or line for part in parts)])
    if last - first >= _MOST_LINES:
        first = last = line
    lines = (
        as_written(each).decode(errors="replace") for each in source.splitlines()[first - 1 : last]
    )
    code = dedent("\n".join(lines).lstrip("\ufeff").expandtabs(4))
    values = dict(value for part in parts for value in _values(part, variables))
    shown = [f"{name} = {value}" for name, value in values.items()][:_MOST_VALUES]
    rows = [*indent(code, "    ").splitlines(), *(["where"] if shown else [])]
    rows += [f"    {each}" for each in shown]
    return "\n".join(row if len(row) <= _WIDEST else f"{row[:_WIDEST]}…" for row in rows)


def _parts_at(source: bytes, line: int) -> list[ast.expr]:
    """The expressions of the innermost statement at that line, without those of its body."""
    nodes = ast.walk(parsed(source) or ast.Module([], []))
    around = [
        n for n in nodes if isinstance(n, ast.stmt) and n.lineno <= line <= (n.end_lineno or 0)
    ]
    latest = max((node.lineno for node in around), default=0)
    statements = [n for n in around if n.lineno == latest and not isinstance(n, ast.FunctionDef)]
    parts = []
    for statement in statements:
        fresh = statement.targets if isinstance(statement, ast.Assign) else []
        for part in ast.iter_child_nodes(statement):
            if isinstance(part, ast.expr) and (part not in fresh or type(part) is ast.Subscript):
                parts.append(part)
    return parts


def _values(node: ast.AST, variables: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    is_whole = False
    with suppress(LookupError, AttributeError, TypeError, ValueError):
        value = _looked_up(node, variables)
        is_data = value is None or isinstance(value, (int, float, str, np.generic, *_CONTAINERS))
        if is_data and not isinstance(node, ast.Constant):
            yield ast.unparse(node), _Brief().repr(value)
            is_whole = isinstance(node, ast.Attribute)
    for part in () if is_whole else ast.iter_child_nodes(node):
        yield from _values(part, variables)


def _looked_up(node: ast.AST, variables: Mapping[str, object]) -> Any:
    """The value of `a.b[c]`. None of the student's code is run for it."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return variables[name]
        case ast.Attribute(owner, name):
            holder = _looked_up(owner, variables)
            found = inspect.getattr_static(holder, name)
            if not inspect.ismodule(holder):
                return getattr(holder, name) if inspect.ismemberdescriptor(found) else found
        case ast.Subscript(owner, index):
            if type(holder := _looked_up(owner, variables)) in _CONTAINERS:
                return holder[_looked_up(index, variables)]
    raise LookupError


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxdict = 10
        self.maxlevel = 2

    def repr1(self, value: Any, level: int) -> str:
        if isinstance(value, np.ndarray):
            value = value[(slice(self.maxlist + 1),) * value.ndim].tolist()
        elif isinstance(value, np.generic):
            value = value.item()
        elif isinstance(value, dict):
            value = dict(value)
        return repr(float(f"{value:.6g}")) if type(value) is float else super().repr1(value, level)

    def repr_instance(self, value: object, level: int) -> str:
        return repr(value) if value is None or type(value) is bool else type(value).__name__
