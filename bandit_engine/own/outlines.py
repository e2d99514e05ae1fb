"""What a Python file looks like, told from its text. None of it is run."""

import ast
import re
import warnings
from collections.abc import Iterable
from enum import IntEnum

_CHOOSES = re.compile(r"(select|choose|pick|decide|get|next|pull)_?(arm|action|machine)|choose")
_TESTS = re.compile(rb"^\s*(def test_|(import|from) (pytest|unittest))", re.MULTILINE)
_IMPORT = re.compile(rb"^[ \t]*((?:from [\w.]+ )?import \w[\w., ]*\w|from [\w.]+ import )", re.M)


class Likeness(IntEnum):
    """How much a file looks like a policy."""

    NONE = 0
    ATTEMPT = 1  # It is broken, or its methods have other names.
    POLICY = 2


def likeness(source: bytes, helpers: Iterable[bytes]) -> Likeness:
    """How much the source looks like a policy. `helpers` are the modules that it imports."""
    if (tree := parsed(source)) is None:
        is_policy = re.search(rb"def (select_arm|scores)|class \w+\(\w", source)
        return Likeness.POLICY if is_policy else Likeness.ATTEMPT
    modules = list(map(parsed, helpers))
    policies = _policy_names([tree, *filter(None, modules)])
    if not all(modules):  # What it takes from a broken module may well be a policy.
        imports = (line for line in tree.body if isinstance(line, ast.ImportFrom))
        policies |= {alias.asname or alias.name for line in imports for alias in line.names}
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    if any(_is_policy(each, policies) for each in classes) or _only_names(tree, policies):
        return Likeness.POLICY
    functions = [node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    chooses = any(_CHOOSES.fullmatch(name.lower()) for name in functions)
    if chooses or not tree.body or any(map(_takes_turns, classes)):
        return Likeness.ATTEMPT
    return Likeness.NONE


def has_tests(source: bytes) -> bool:
    return bool(_TESTS.search(source))


def readable_imports(source: bytes) -> bytes:
    """The source or, if it has a syntax error, its import lines alone."""
    if parsed(source):
        return source
    lines = (line + b"*" if line.endswith(b" ") else line for line in _IMPORT.findall(source))
    return b"\n".join(line for line in lines if parsed(line))


def parsed(source: bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _policy_names(trees: list[ast.Module]) -> set[str]:
    """Every name under which these modules know a policy's class."""
    nodes = [n for t in trees for n in ast.walk(t) if isinstance(n, ast.ClassDef | ast.ImportFrom)]
    names, before = {"Policy"}, 0
    while len(names) > before:
        before = len(names)
        for node in nodes:
            if isinstance(node, ast.ImportFrom):
                ours = (node.module or "").startswith("bandit_engine")
                names |= {a.asname or a.name for a in node.names if ours or a.name in names}
            elif _is_policy(node, names):
                names.add(node.name)
    return names


def _is_policy(kind: ast.ClassDef, policies: set[str]) -> bool:
    inherits = any(name_of(base) in policies for base in kind.bases)
    assigned = (n for each in kind.body if isinstance(each, ast.Assign) for n in ast.walk(each))
    return inherits or "select_arm" in map(name_of, [*kind.body, *assigned])


def name_of(node: ast.AST) -> object:
    return getattr(node, "name", None) or getattr(node, "id", None) or getattr(node, "attr", None)


def _only_names(tree: ast.Module, policies: set[str]) -> bool:
    """Whether the file does nothing but import a policy, as in `from mine import Best`."""
    lines = [line for line in tree.body if not isinstance(getattr(line, "value", 0), ast.Constant)]
    imports = [line for line in lines if isinstance(line, ast.ImportFrom)]
    named = any(alias.name in policies for line in imports for alias in line.names)
    return named and len(imports) == len(lines)


def _takes_turns(kind: ast.ClassDef) -> bool:
    """Whether one method takes nothing and another an arm and a reward, whatever their names."""
    methods = (each for each in kind.body if isinstance(each, ast.FunctionDef))
    return {1, 3} <= {len(each.args.args) for each in methods if not each.name.startswith("_")}
