"""Leaves out the statements of a file that its policy does not need: demos, plots and scratch.

The rest runs in order, so each name that the policy reads has the value that the file gives it.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from bandit_engine.own import names
from bandit_engine.own.effects import (
    SURROUNDINGS,
    EffectFinder,
    Effects,
    Statement,
    imported_by,
    run_at_once,
)
from bandit_engine.own.missing import FOR_SHOW
from bandit_engine.own.outlines import name_of

_FIND_BY_NAME = {"globals", "eval", "exec", "__main__"}
_DEFINES = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_OF_CONSTANTS = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)


@dataclass
class Needed:
    """The statements to run. An `optional` one only might matter, so it is allowed to fail."""

    statements: list[ast.stmt] = field(default_factory=list)
    optional: set[ast.stmt] = field(default_factory=set)
    demo_rounds: set[str] = field(
        default_factory=set
    )  # Read by the policy, and set by a demo's loop.


class TopLevel:
    """A file's statements. `policies` names its policy classes, and `helpers` its own modules."""

    def __init__(
        self, tree: ast.Module, policies: Collection[str], helpers: Collection[str]
    ) -> None:
        body = [line for each in tree.body for line in _as_imported(each)]
        self._helpers, self._policies = {"", *helpers}, set(policies)
        finder = EffectFinder(body, self._helpers)
        self._statements = list(map(finder.statement, body))
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        for each in self._statements:
            for name in each.now.binds:
                self._binders[name].append(each)
        self._effects = {each: self._with_calls(each) for each in self._statements}
        self._demo = set(self._demo_statements())

    def binds(self, name: str) -> bool:
        return bool(self._binders.get(name))

    def defined(self, kinds: type | tuple[type, ...]) -> set[str]:
        """The names that statements of these kinds bind."""
        nodes = (node for each in self._statements for node in run_at_once(each.node))
        found = [node for node in nodes if isinstance(node, kinds)]
        imported = {name for node in found for name, _ in imported_by(node)}
        return imported | {node.name for node in found if hasattr(node, "name")}

    def made_classes(self) -> set[str]:
        """The names of classes that no class statement shows, as in `Mine = make_policy(2)`."""
        made = set()
        for each in self._statements:
            if isinstance(each.node, ast.Assign) and isinstance(each.node.value, ast.Call):
                called = self._binders.get(str(name_of(each.node.value.func)), [])
                functions = [one.node for one in called if isinstance(one.node, ast.FunctionDef)]
                made |= each.now.binds if any(map(_makes_class, [each.node, *functions])) else set()
        return made

    def needed_for(self, wanted: Iterable[str], *, is_all_wanted: bool = False) -> Needed:
        """What gives the `wanted` names their values. `is_all_wanted` leaves out only the demo."""
        at_end = {SURROUNDINGS, *wanted}
        while True:
            needed, read_later = self._backwards(at_end, is_all_wanted)
            if not is_all_wanted and _FIND_BY_NAME & (at_end | read_later):
                is_all_wanted = True
            elif read_later <= at_end:
                return needed
            at_end |= read_later

    def _backwards(self, at_end: set[str], is_all_wanted: bool) -> tuple[Needed, set[str]]:
        """One pass from the end. Also returns what the kept functions will read during play."""
        live, read_later, needed = set(at_end), set(), Needed()
        for each in reversed(self._statements):
            node, does, is_demo = each.node, self._effects[each], each in self._demo
            changed = does.changes | (set() if is_demo else does.may_change)
            touched = live & (does.binds | {name for name in changed if self._can_change(name)})
            packages = {package for _, package in imported_by(node)}
            is_vital = touched - {SURROUNDINGS} or (_takes_all(node) and not packages & FOR_SHOW)
            may_matter = touched or _takes_all(node) or packages & {"__future__", *self._helpers}
            if is_vital or may_matter or _is_seed(node) or (is_all_wanted and not is_demo):
                needed.statements.insert(0, node)
                needed.optional |= set() if is_vital else {node}
                if is_demo and isinstance(node, ast.For | ast.While):
                    needed.demo_rounds |= {n for n in touched & at_end if n in names.ROUND}
                if isinstance(node, (*_DEFINES, ast.Assign)):
                    live -= _surely_bound(node)
                live |= does.reads
                read_later |= each.later.reads | (does.reads & _FIND_BY_NAME)
        return needed, read_later

    def _with_calls(self, statement: Statement) -> Effects:
        """What it does, with all that the functions and classes that it names may do."""
        found = Effects()
        found.add(statement.now)
        node = statement.node
        calls = any(isinstance(each, ast.Call) for each in run_at_once(node))
        is_decorated = bool(getattr(node, "decorator_list", None))
        if not (calls or is_decorated):
            return found
        waiting = list(found.reads)
        for name in waiting:
            for binder in self._binders.get(name, ()):
                reads = binder.later.reads
                if isinstance(binder.node, ast.ClassDef):
                    reads = reads | binder.now.reads  # Its bases.
                waiting += reads.difference(waiting)
                # What a policy learns in a demo must not reach the game.
                if name not in self._policies and (is_decorated or not isinstance(node, _DEFINES)):
                    found.add(binder.later)
        if not isinstance(node, _DEFINES):
            found.add(statement.later)  # A lambda that it passes.
        found.reads.update(waiting)
        return found

    def _demo_statements(self) -> Iterator[Statement]:
        """Those that play a policy or are for show, and those that go on from their results."""
        results = set(self._policies)
        for each, does in self._effects.items():
            if not isinstance(each.node, _DEFINES) and (does.is_for_show or does.reads & results):
                results |= does.binds
                yield each
            elif isinstance(each.node, ast.Assign):
                results -= _surely_bound(each.node) - self._policies

    def _can_change(self, name: str) -> bool:
        """Whether its value may be anything but a number or a string."""
        values = [getattr(each.node, "value", each.node) for each in self._binders.get(name, ())]
        nodes = (node for value in values for node in ast.walk(value))
        return not values or not all(isinstance(node, _OF_CONSTANTS) for node in nodes)


def _as_imported(line: ast.stmt) -> list[ast.stmt]:
    """The statement, or what takes its place when the file is not the main program."""
    if isinstance(line, ast.If) and ast.unparse(line.test) == "__name__ == '__main__'":
        return line.orelse
    if isinstance(line, ast.Import) and len(line.names) > 1:  # One of them may be missing.
        return [ast.copy_location(ast.Import([alias]), line) for alias in line.names]
    return [line]


def _surely_bound(node: ast.stmt) -> set[str]:
    """The names whose earlier values are gone once it has run."""
    if isinstance(node, ast.Assign):
        targets = (part for each in node.targets for part in getattr(each, "elts", [each]))
        return {target.id for target in targets if isinstance(target, ast.Name)}
    if isinstance(node, ast.Import):  # `import a.b` adds to an earlier `import a.c`.
        return {alias.asname for alias in node.names if alias.asname}
    return {name for name, _ in imported_by(node)} | {getattr(node, "name", "")}


def _takes_all(node: ast.stmt) -> bool:
    return any(name == "*" for each in run_at_once(node) for name, _ in imported_by(each))


def _is_seed(node: ast.stmt) -> bool:
    call = getattr(node, "value", None)
    return (
        isinstance(node, ast.Expr) and isinstance(call, ast.Call) and name_of(call.func) == "seed"
    )


def _makes_class(node: ast.AST) -> bool:
    return any(
        isinstance(each, ast.ClassDef)
        or (isinstance(each, ast.Call) and name_of(each.func) == "type" and len(each.args) == 3)
        for each in ast.walk(node)
    )
