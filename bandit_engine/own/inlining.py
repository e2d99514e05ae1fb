"""Writes a call such as `main()` out as its function's statements, so that some can be left out."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator
from copy import copy, deepcopy
from inspect import Parameter, Signature
from itertools import count
from typing import cast

from bandit_engine.own.effects import EffectFinder, imported_by, run_at_once
from bandit_engine.own.outlines import name_of

_NEED_A_FUNCTION = (ast.Yield, ast.YieldFrom, ast.Nonlocal, ast.ClassDef, ast.Match)
_SEE_LOCALS = {"locals", "vars", "eval", "exec"}
_NESTED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_TAKE_A_RESULT = {"print", "exit"}


class Inliner:
    """Inlines the functions of `body` that set or change a global. In doubt, a call stays."""

    def __init__(self, body: list[ast.stmt], helpers: Collection[str]) -> None:
        self._finder, self._numbers = EffectFinder(body, helpers), count(1)
        self._times_bound = Counter(name for line in body for name in _bound_by(line))
        every = (node for line in body for node in ast.walk(line))
        self._times_bound.update(n for g in every if isinstance(g, ast.Global) for n in g.names)
        self._functions = {
            line.name: line
            for line in body
            if isinstance(line, ast.FunctionDef) and self._times_bound[line.name] == 1
        }

    def inlined(self, line: ast.stmt, within: tuple[str, ...] = ()) -> list[ast.stmt]:
        """Statements that do what `line` does. `within` names the functions that it came from."""
        if isinstance(line, ast.For):
            loop = copy(line)
            loop.body = [part for each in line.body for part in self._in_loop(each, within)]
            return [loop]
        call = _call_in(line)
        function = self._functions.get(getattr(call.func, "id", "")) if call else None
        if not (call and function) or function.name in within or not self._sets_globals(function):
            return [line]
        arguments = self._arguments(function, call)
        if arguments is None or not _can_stand_alone(function):
            return [line]
        renamer = _Renamer(_locals_of(function), f" of {function.name} {next(self._numbers)}")
        body: list[ast.stmt] = [renamer.visit(deepcopy(each)) for each in function.body]
        result = getattr(body.pop(), "value", None) if isinstance(body[-1], ast.Return) else None
        ending = deepcopy(line, {id(call): result or ast.Constant(None)})
        given = (
            ast.Assign([ast.Name(renamer.renamed(name), ast.Store())], value, lineno=line.lineno)
            for name, value in arguments.items()
        )
        parts = [*(ast.copy_location(each, line) for each in given), *body, ending]
        within += (function.name,)
        return [s for p in parts for s in self.inlined(ast.fix_missing_locations(p), within)]

    def _in_loop(self, line: ast.stmt, within: tuple[str, ...]) -> list[ast.stmt]:
        """A closure needs variables of its own from each call."""
        parts = self.inlined(line, within)
        has_closure = any(isinstance(node, _NESTED) for part in parts for node in ast.walk(part))
        return [line] if has_closure else parts

    def _sets_globals(self, function: ast.FunctionDef) -> bool:
        """Whether it does, or a function that it names."""
        reached = [function.name]
        for name in reached:
            does = self._finder.statement(self._functions[name]).later
            if does.binds or does.changes or does.may_change:
                return True
            reached += (does.reads & self._functions.keys()).difference(reached)
        return False

    def _arguments(self, function: ast.FunctionDef, call: ast.Call) -> dict[str, ast.expr] | None:
        """Each parameter's value, in the order in which they are worked out."""
        takes = function.args
        is_unusual = takes.vararg or takes.kwarg or takes.posonlyargs or takes.kwonlyargs
        if is_unusual or any(isinstance(each, ast.Starred) for each in call.args):
            return None
        parameters = [each.arg for each in takes.args]
        named = {str(each.arg): each.value for each in call.keywords}
        try:
            signature = Signature(
                [Parameter(p, Parameter.POSITIONAL_OR_KEYWORD) for p in parameters]
            )
            signature.bind_partial(*call.args, **named)
        except (TypeError, ValueError):
            return None
        defaults = zip(parameters[::-1], takes.defaults[::-1], strict=False)
        found = dict(zip(parameters, call.args, strict=False)) | named
        found |= {p: value for p, value in defaults if p not in found and self._is_fixed(value)}
        return found if len(found) == len(parameters) else None

    def _is_fixed(self, default: ast.expr) -> bool:
        """Whether it has the same value at the call as it had at the `def`."""
        if isinstance(default, ast.Name):
            return self._times_bound[default.id] == 1
        of_constants = ast.Constant | ast.Tuple | ast.UnaryOp | ast.unaryop | ast.Load
        return all(isinstance(node, of_constants) for node in ast.walk(default))


class _Renamer(ast.NodeTransformer):
    """Gives a function's variables names that nothing else in the file can have."""

    def __init__(self, variables: set[str], suffix: str) -> None:
        self._variables, self._suffix = variables, suffix

    def renamed(self, name: str) -> str:
        return name + self._suffix if name in self._variables else name

    def visit(self, node: ast.AST) -> ast.stmt:
        if isinstance(node, ast.AnnAssign) and node.value:  # A function skips its annotations.
            node = ast.copy_location(ast.Assign([node.target], node.value, lineno=0), node)
        elif isinstance(node, ast.Global | ast.AnnAssign):
            node = ast.copy_location(ast.Pass(), node)
        elif isinstance(node, ast.Name):
            node.id = self.renamed(node.id)
        elif isinstance(node, ast.arg):
            node.arg = self.renamed(node.arg)
        elif isinstance(node, ast.alias) and (node.asname or node.name) in self._variables:
            node.asname = self.renamed(node.asname or node.name)
        elif isinstance(node, ast.FunctionDef | ast.ExceptHandler) and node.name:
            node.name = self.renamed(node.name)
        return cast(ast.stmt, self.generic_visit(node))


def _call_in(line: ast.stmt) -> ast.Call | None:
    """As in `main()`, `results = main()` or `sys.exit(main())`."""
    call = line.value if isinstance(line, ast.Expr | ast.Assign) else None
    if isinstance(call, ast.Call) and name_of(call.func) in _TAKE_A_RESULT and call.args:
        call = call.args[0]
    return call if isinstance(call, ast.Call) else None


def _can_stand_alone(function: ast.FunctionDef) -> bool:
    """Whether its statements mean the same outside it."""
    nodes = [node for line in function.body for node in ast.walk(line)]
    own = {node for line in function.body for node in run_at_once(line)}
    shadows = {node.arg for node in nodes if isinstance(node, ast.arg)} & _locals_of(function)
    return not function.decorator_list and not any(
        isinstance(node, (*_NEED_A_FUNCTION, ast.AsyncFunctionDef))
        or (isinstance(node, ast.Return) and node in own and node is not function.body[-1])
        or (isinstance(node, ast.Global) and node not in own)
        or (isinstance(node, ast.Name) and node.id in _SEE_LOCALS)
        or (isinstance(node, ast.keyword) and node.arg in shadows)
        or (isinstance(node, ast.alias) and "." in node.name and not node.asname)
        for node in nodes
    )


def _locals_of(function: ast.FunctionDef) -> set[str]:
    shared = {n for each in ast.walk(function) if isinstance(each, ast.Global) for n in each.names}
    bound = {name for line in function.body for name in _bound_by(line)}
    return bound.union(each.arg for each in function.args.args) - shared


def _bound_by(line: ast.stmt) -> Iterator[str]:
    nodes = list(run_at_once(line))
    clauses = (node for node in nodes if isinstance(node, ast.comprehension))
    private = {node for clause in clauses for node in ast.walk(clause.target)}
    for node in nodes:
        yield from (name for name, _ in imported_by(node))
        if isinstance(node, ast.Name) and type(node.ctx) is not ast.Load and node not in private:
            yield node.id
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ExceptHandler) and node.name:
            yield node.name
