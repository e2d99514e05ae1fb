"""What each top-level statement of a file reads and changes, told from its text."""

import ast
import dis
import inspect
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from types import CodeType

from bandit_engine.own.missing import FOR_SHOW
from bandit_engine.own.outlines import name_of

# Two things that are read and changed like variables.
FILES, SURROUNDINGS = "<files>", "<surroundings>"

_CHANGE_OWNER = {"append", "appendleft", "extend", "insert", "pop", "popleft", "remove", "clear"}
_CHANGE_OWNER |= {"sort", "reverse", "add", "discard", "setdefault", "fill"}
_CHANGE_FIRST = {"setattr", "delattr", "shuffle", "heappush", "heappop", "heapify", "next"}
_WRITE = {"write", "writelines", "write_text", "write_bytes", "dump", "save", "savez", "savetxt"}
_WRITE |= {"writerow", "writerows", "to_csv", "mkdir", "makedirs", "touch", "extractall"}
_READ = {"open", "load", "loadtxt", "genfromtxt", "read_text", "read_bytes", "read_csv", "connect"}
_SET_UP = {"sys", "os", "site", "warnings", "logging", "decimal", "gc", "importlib", "builtins"}
_SHOW = {"print", "pprint", "display", "help", "write", "flush", "system", "info", "debug"}
_HOLD_UP = {"input", "exit", "quit", "_exit", "sleep", "breakpoint", "mainloop"}
_USUAL_NAMES = {"plt": "matplotlib", "sns": "seaborn"}  # A notebook may have lost their imports.
_PASS_ON = {"enumerate", "zip", "reversed", "items", "values", "get"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


@dataclass
class Effects:
    """The global names that some code reads, and those whose values it replaces or changes."""

    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    may_change: set[str] = field(default_factory=set)  # It calls something that might.
    is_for_show: bool = False  # It draws, asks, waits or exits.

    def add(self, other: "Effects") -> None:
        self.reads |= other.reads
        self.binds |= other.binds
        self.changes |= other.changes
        self.may_change |= other.may_change
        self.is_for_show |= other.is_for_show


@dataclass(eq=False)
class Statement:
    """What a statement does as it runs, and what the functions in it do when they are called."""

    node: ast.stmt
    now: Effects = field(default_factory=Effects)
    later: Effects = field(default_factory=Effects)


class EffectFinder:
    """Reads the statements of one file. `helpers` are the names of the student's other modules."""

    def __init__(self, body: list[ast.stmt], helpers: Collection[str]) -> None:
        self._helpers = helpers
        top = [node for line in body for node in run_at_once(line)]
        self._functions = {n.name: n for n in top if isinstance(n, ast.FunctionDef)}
        self._classes = {n.name for n in top if isinstance(n, ast.ClassDef)}
        self._modules = _USUAL_NAMES | dict(each for node in top for each in imported_by(node))
        self._aliases = _aliases(top)
        self._inside: dict[ast.AST, Effects] = {}
        classes = (node for node in top if isinstance(node, ast.ClassDef))
        methods = (m for kind in classes for m in kind.body if isinstance(m, ast.FunctionDef))
        self._setters = {"fit"} | {method.name for method in methods if any(_stores(method))}

    def statement(self, node: ast.stmt) -> Statement:
        found = Statement(node, self._changes(list(run_at_once(node)), self._aliases))
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            code = compile(ast.Module([node], []), "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
            _read_names(code, found, found.now, is_top=True)
        if isinstance(node, ast.FunctionDef | ast.ClassDef):  # Even if it does not compile.
            found.now.binds.add(node.name)
        # A loop's variable is its own, and owes nothing to an earlier loop's.
        loops = (each for each in run_at_once(node) if isinstance(each, ast.For))
        found.now.reads -= {
            str(name_of(n)) for f in loops for n in _targets(f) if _is_own(n, f, node)
        }
        for function in (each for each in run_at_once(node) if isinstance(each, _DEFINITIONS)):
            inside, shared = self._within(function), found.later.reads | {FILES, SURROUNDINGS}
            found.later.add(
                Effects(inside.reads, set(), inside.changes & shared, inside.may_change & shared)
            )
            found.later.is_for_show |= inside.is_for_show
        return found

    def _within(self, function: ast.AST) -> Effects:
        """What a function's body changes, its parameters included."""
        if function not in self._inside:
            self._inside[function] = Effects()  # For one that calls itself.
            nodes = list(ast.walk(function))
            self._inside[function] = self._changes(nodes, _aliases(nodes))
        return self._inside[function]

    def _changes(self, nodes: list[ast.AST], aliases: dict[str, set[str]]) -> Effects:
        found = Effects()
        unused = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Attribute | ast.Subscript) and type(node.ctx) is not ast.Load:
                found.changes |= _owners(node)
            elif isinstance(node, ast.AugAssign):
                found.changes |= _owners(node.target)
            elif isinstance(node, ast.Call):
                self._add_call(found, node, is_unused=node in unused)
            elif isinstance(node, ast.FunctionDef):  # As in @add_to(UCB).
                calls = (each for each in node.decorator_list if isinstance(each, ast.Call))
                found.changes |= _owners(*(each for call in calls for each in call.args))
        for changed in (found.changes, found.may_change):
            waiting = list(changed)
            for name in waiting:
                waiting += aliases.get(name, set()).difference(waiting)
            changed.update(waiting)
            changed -= {name for name in changed if self._modules.get(name) in FOR_SHOW}
        if any(self._sets_up(self._modules.get(name)) for name in found.changes):
            found.may_change.add(SURROUNDINGS)
        return found

    def _add_call(self, found: Effects, call: ast.Call, *, is_unused: bool) -> None:
        name, start = name_of(call.func), call.func
        while isinstance(start, ast.Attribute | ast.Subscript | ast.Call):
            start = start.func if isinstance(start, ast.Call) else start.value
        module = self._modules.get(str(name_of(start)))
        owner = _owners(call.func) if isinstance(call.func, ast.Attribute) else set()
        found.is_for_show |= name in _HOLD_UP or module in FOR_SHOW - {"tqdm", "pandas"}
        found.reads |= {FILES} if name in _READ else set()
        found.may_change |= {FILES} if name in _WRITE else set()
        if name in _SHOW or module in FOR_SHOW:
            return
        if isinstance(call.func, ast.Name) and name in self._functions:
            function = self._functions[call.func.id]
            parameters, inside = (each.arg for each in function.args.args), self._within(function)
            named = ((each.arg, each.value) for each in call.keywords)
            for parameter, value in (*zip(parameters, call.args, strict=False), *named):
                found.changes |= _owners(value) if parameter in inside.changes else set()
                found.may_change |= _owners(value) if parameter in inside.may_change else set()
        elif name in _CHANGE_FIRST:
            found.changes |= _owners(*call.args[:1])
        elif name in _CHANGE_OWNER and module != "numpy":  # np.append makes a new array.
            found.changes |= owner
        elif is_unused or name in self._setters:
            if self._sets_up(module) or name == "seterr":
                found.may_change.add(SURROUNDINGS)
            found.changes |= owner & self._classes  # As in UCB.configure(2).
            found.may_change |= _owners(*call.args) | (set() if module else owner)

    def _sets_up(self, module: str | None) -> bool:
        return module in _SET_UP or module in self._helpers


def run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The node and those under it, except inside functions."""
    nodes = [node]
    for each in nodes:
        yield each
        nodes += () if isinstance(each, _DEFINITIONS) else ast.iter_child_nodes(each)


def imported_by(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, with the package that it is from ("" if it is relative)."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            package = alias.name.partition(".")[0]
            yield alias.asname or package, package
    elif isinstance(node, ast.ImportFrom):
        package = "" if node.level else (node.module or "").partition(".")[0]
        yield from ((alias.asname or alias.name, package) for alias in node.names)


def _read_names(code: CodeType, statement: Statement, into: Effects, *, is_top: bool) -> None:
    """From the bytecode, since the compiler knows which names are global."""
    for step in dis.get_instructions(code):
        is_global = step.opname.endswith(("_GLOBAL", "_GLOBALS"))
        if is_global or step.opname in ("LOAD_NAME", "STORE_NAME", "DELETE_NAME"):
            if not step.opname.startswith("STORE"):
                into.reads.add(step.argval)
            if not step.opname.startswith("LOAD") and (is_top or is_global):
                into.binds.add(step.argval)
    for inner in (each for each in code.co_consts if isinstance(each, CodeType)):
        is_function = inner.co_flags & inspect.CO_NEWLOCALS and not inner.co_name.endswith("comp>")
        _read_names(inner, statement, statement.later if is_function else into, is_top=False)


def _targets(loop: ast.For) -> list[ast.Name]:
    return [
        n for n in ast.walk(loop.target) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store
    ]


def _is_own(variable: ast.Name, loop: ast.For, statement: ast.stmt) -> bool:
    """Whether the statement names the variable nowhere before the loop has set it."""
    uses = (n for n in ast.walk(statement) if isinstance(n, ast.Name) and n.id == variable.id)
    in_heading = set(ast.walk(loop.iter))
    return not any(use.lineno < loop.lineno or use in in_heading for use in uses)


def _stores(function: ast.AST) -> Iterator[bool]:
    for node in ast.walk(function):
        is_part = isinstance(node, ast.Attribute | ast.Subscript)
        yield is_part and (
            type(getattr(node, "ctx", 0)) is ast.Store or name_of(node) in _CHANGE_OWNER
        )


def _owners(*nodes: ast.AST) -> set[str]:
    """The variables whose values these expressions are, or are parts of."""
    found = set()
    for node in nodes:
        if isinstance(node, ast.Name):
            found.add(node.id)
        elif isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
            found |= _owners(node.value)
        elif isinstance(node, ast.Call) and name_of(node.func) in _PASS_ON:
            found |= _owners(*(node.args if isinstance(node.func, ast.Name) else [node.func]))
    return found


def _aliases(nodes: Iterable[ast.AST]) -> dict[str, set[str]]:
    """The variables that each may be a part of, as after `for row in TABLE`."""
    aliases: dict[str, set[str]] = defaultdict(set)
    for node in nodes:
        if isinstance(node, ast.For):
            for target in _targets(node):
                aliases[target.id] |= _owners(*getattr(node.iter, "elts", [node.iter]))
        elif isinstance(node, ast.Assign):
            for each in node.targets:
                if isinstance(each, ast.Name):
                    aliases[each.id] |= _owners(node.value)
                    if isinstance(node.value, ast.Name):  # Two names for one value.
                        aliases[node.value.id].add(each.id)
    return aliases
