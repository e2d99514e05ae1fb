"""Leaves out the statements of a file that its policy does not need: demos, plots and scratch.

The rest runs in order, so each name that the policy reads has the value that the file gives it.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeGuard

from bandit_engine.own import names
from bandit_engine.own.effects import (
    FILES,
    SURROUNDINGS,
    EffectFinder,
    Effects,
    Statement,
    imported_by,
    run_at_once,
)
from bandit_engine.own.inlining import Inliner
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
    # The rounds that the policy reads from a demo's loop.
    demo_rounds: set[str] = field(default_factory=set)


class TopLevel:
    """A file's statements. `policies` names its policy classes, and `helpers` its own modules."""

    def __init__(
        self, tree: ast.Module, policies: Collection[str], helpers: Collection[str]
    ) -> None:
        self._helpers, self._policies = {"", *helpers}, set(policies)
        guards = [
            range(g.lineno, (g.body[-1].end_lineno or 0) + 1) for g in tree.body if _is_guard(g)
        ]
        written = [line for each in tree.body for line in _unguarded(each)]
        inliner = Inliner(written, self._helpers)
        is_guarded = {
            part: any(line.lineno in guard for guard in guards)
            for line in written
            for each in inliner.inlined(line)
            for part in _unguarded(each)
        }
        body = [line for line in is_guarded if not _hides_its_class(line, policies)]
        self._finder = EffectFinder(body, self._helpers)
        self._statements = list(map(self._finder.statement, body))
        self._guarded = {each for each in self._statements if is_guarded[each.node]}
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        for each in sorted(self._statements, key=lambda one: one in self._guarded):
            for name in each.now.binds:
                if each not in self._guarded or self._is_only_guarded(name):
                    self._binders[name].append(each)
        self._effects = {each: self._with_calls(each) for each in self._statements}
        self._demo = set(self._demo_statements())
        self._reads_in_play = self._without_demos_results()
        self._leave_state_fresh()

    @property
    def _always(self) -> list[Statement]:
        return [each for each in self._statements if each not in self._guarded]

    def binds(self, name: str) -> bool:
        return bool(self._binders.get(name))

    def defined(self, kinds: type | tuple[type, ...]) -> set[str]:
        """The names that statements of these kinds bind."""
        nodes = (node for each in self._always for node in run_at_once(each.node))
        found = [node for node in nodes if isinstance(node, kinds)]
        imported = {name for node in found for name, _ in imported_by(node)}
        return imported | {node.name for node in found if hasattr(node, "name")}

    def made_classes(self) -> set[str]:
        """The names of classes that no class statement shows, as in `Mine = make_policy(2)`."""
        made = set()
        for each in self._always:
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
            is_vital = self._is_vital(each, touched)
            if is_vital or self._may_matter(each, touched, is_all_wanted):
                if is_demo and (heading := _heading_for(node, touched)):
                    node, does = heading, self._with_calls(self._finder.statement(heading))
                needed.statements.insert(0, node)
                needed.optional |= set() if is_vital else {node}
                if is_demo and isinstance(node, ast.For | ast.While):
                    needed.demo_rounds |= {n for n in touched & at_end if n in names.ROUND}
                if isinstance(node, (*_DEFINES, ast.Assign)):
                    live -= _surely_bound(node)
                live |= does.reads
                read_later |= self._reads_in_play[each] | (does.reads & _FIND_BY_NAME)
        return needed, read_later

    def _is_vital(self, statement: Statement, touched: set[str]) -> bool:
        """Whether it must run, and succeed. It sets or changes the needed names `touched`."""
        packages = {package for _, package in imported_by(statement.node)}
        imports_all = _takes_all(statement.node) and packages.isdisjoint(FOR_SHOW)
        return statement not in self._guarded and (bool(touched - {SURROUNDINGS}) or imports_all)

    def _may_matter(self, statement: Statement, touched: set[str], is_all_wanted: bool) -> bool:
        node, is_demo = statement.node, statement in self._demo
        if statement in self._guarded:  # It gives only what the policy would otherwise lack.
            lacking = set(filter(self._is_only_guarded, touched - {SURROUNDINGS, FILES}))
            return bool(lacking) and lacking == touched and not is_demo
        packages = {package for _, package in imported_by(node)}
        sets_up = _takes_all(node) or _is_seed(node) or packages & {"__future__", *self._helpers}
        return bool(touched or sets_up) or (is_all_wanted and not is_demo)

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

    def _without_demos_results(self) -> dict[Statement, set[str]]:
        """What each may read during play. An uncalled `plot(self)` needs no demo's results."""
        results = {name for each in self._demo for name in each.now.binds}
        functions = [
            node
            for each in self._statements
            for node in run_at_once(each.node)
            if isinstance(node, ast.FunctionDef)
        ]
        playing = (n for f in functions if f.name not in names.FOR_DEMOS for n in ast.walk(f))
        called = {node.attr for node in playing if isinstance(node, ast.Attribute)}
        reads = {each: each.later.reads for each in self._statements}
        for each in self._statements:
            if isinstance(each.node, ast.ClassDef) and each.later.reads & results:
                parts = {part: str(name_of(part)) for part in each.node.body}
                busy = (
                    p for p, name in parts.items() if name not in names.FOR_DEMOS or name in called
                )
                named = {name_of(node) for part in busy for node in ast.walk(part)}
                reads[each] = each.later.reads - (results - named)
        return reads

    def _leave_state_fresh(self) -> None:
        """What a policy keeps in globals is its own. A demo only resets it between its games."""
        classes = (each.later for name in self._policies for each in self._binders.get(name, ()))
        state = {name for each in classes for name in each.changes | each.binds} - self._policies
        state = {name for name in state if not self._demo.issuperset(self._binders.get(name, ()))}
        for each in self._demo:
            does = self._effects[each]
            does.changes -= state
            does.binds -= state - _surely_bound(each.node)

    def _is_only_guarded(self, name: str) -> bool:
        """Whether it has no value unless the file is the main program."""
        return self._guarded.issuperset(self._binders.get(name, ())) and name not in vars(builtins)

    def _can_change(self, name: str) -> bool:
        """Whether its value may be anything but a number or a string."""
        values = [getattr(each.node, "value", each.node) for each in self._binders.get(name, ())]
        nodes = (node for value in values for node in ast.walk(value))
        return not values or not all(isinstance(node, _OF_CONSTANTS) for node in nodes)


def _is_guard(line: ast.stmt) -> TypeGuard[ast.If]:
    return isinstance(line, ast.If) and ast.unparse(line.test) == "__name__ == '__main__'"


def _hides_its_class(line: ast.stmt, policies: Collection[str]) -> bool:
    """As in `UCB = UCB(10)`."""
    made = name_of(getattr(getattr(line, "value", None), "func", line))
    return isinstance(line, ast.Assign) and made in policies and made in _surely_bound(line)


def _heading_for(loop: ast.stmt, wanted: set[str]) -> ast.For | None:
    """The loop with only what sets the `wanted` names, if that leaves them with the same values."""
    if not isinstance(loop, ast.For) or loop.orelse:
        return None
    kept: list[ast.stmt] = []
    passed_on: set[str] = set()  # As an inlined call's arguments are.
    for line in reversed(loop.body):
        if isinstance(line, ast.Assign):
            is_copy = isinstance(line.value, ast.Name | ast.Constant)
            if _surely_bound(line) & (wanted | passed_on if is_copy else wanted):
                kept.insert(0, line)
                passed_on |= {n.id for n in ast.walk(line.value) if isinstance(n, ast.Name)}
    inside = [node for line in loop.body if line not in kept for node in ast.walk(line)]
    stored = {name_of(n) for n in inside if isinstance(getattr(n, "ctx", None), ast.Store)}
    own = {name_of(node) for node in ast.walk(loop.target)}.union(*map(_surely_bound, kept))
    changed = {
        name_of(getattr(node, "value", node))
        for node in inside
        if isinstance(node, ast.Attribute | ast.Subscript)
    }
    # A generator is seeded afresh for each run, whatever the demo drew from it.
    moved = stored | {name for name in changed if name not in names.GENERATOR}
    read = {node.id for line in kept for node in ast.walk(line) if isinstance(node, ast.Name)}
    if not wanted <= own - moved or read & moved - {"np", "numpy", "random"}:
        return None
    jumps = (ast.Break, ast.Continue) if kept else ast.Break
    if any(isinstance(node, jumps) for node in inside):
        return None
    body: list[ast.stmt] = [*kept] or [ast.copy_location(ast.Pass(), loop)]
    return ast.copy_location(ast.For(loop.target, loop.iter, body, []), loop)


def _unguarded(line: ast.stmt) -> list[ast.stmt]:
    """The statement, in parts that can be left out one by one."""
    if _is_guard(line):
        return [part for each in (*line.body, *line.orelse) for part in _unguarded(each)]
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
