"""Finds where a widget's code could reach a game, and so what a duellist may not know.

A widget's code is its class, and the functions of its module. It may not use
- a secret type,
- a function, member or signal that gives one out, from any module that its imports lead to,
- a private member of another object.
The source is fully annotated, so the annotations tell what gives a secret out.
"""

import ast
import re
from functools import cache
from pathlib import Path

from PySide6 import QtWidgets

import bandit_gui

SECRETS = {"Game", "SavedGame", "Player", "Agent", "Environment"}
_parse = cache(ast.parse)


@cache
def sources():
    """Each module's text, by its name."""
    root = Path(bandit_gui.__file__).parents[1]
    paths = [path for each in ("engine", "gui") for path in root.glob(f"bandit_{each}/**/*.py")]
    names = (".".join(path.relative_to(root).with_suffix("").parts) for path in paths)
    return {
        name.removesuffix(".__init__"): path.read_text("utf-8")
        for name, path in zip(names, paths, strict=True)
    }


def leaks(texts, within="bandit_gui"):
    """Each as "module:line: name"."""
    trees = {name: _parse(text) for name, text in texts.items()}
    widgets, found = _widget_classes(trees.values()), []
    for module, tree in trees.items():
        classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
        code = [node for node in classes if node.name in widgets]
        if not code or not module.startswith(within):
            continue
        code += [node for node in tree.body if isinstance(node, ast.FunctionDef)]
        reached = [trees[name] for name in _imported(module, trees)]
        names = SECRETS.union(*map(_functions_that_give, reached))
        members = names.union(*map(_members_that_give, reached))
        names |= {a.asname for node in _imports(tree) for a in node.names if a.name in names}
        for node in (node for part in code for node in ast.walk(part)):
            if name := _forbidden(node, names, members):
                found.append(f"{module}:{node.lineno}: {name}")
    return found


def _forbidden(node, names, members):
    if isinstance(node, ast.Name) and node.id in names:
        return node.id
    if isinstance(node, ast.Attribute) and (node.attr in members or re.match("_[a-z]", node.attr)):
        return None if ast.unparse(node.value) in ("self", "super()") else node.attr
    # An annotation may be in quotes.
    annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
    return (
        annotation.value if isinstance(annotation, ast.Constant) and _secret(annotation) else None
    )


def _widget_classes(trees):
    kinds = [getattr(QtWidgets, name) for name in dir(QtWidgets)]
    names = {k.__name__ for k in kinds if isinstance(k, type) and issubclass(k, QtWidgets.QWidget)}
    classes = [node for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)]
    bases = [(node.name, set().union(*map(_words, node.bases))) for node in classes]
    while more := {name for name, its in bases if its & names} - names:
        names |= more
    return names


def _imported(module, trees):
    found, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) in trees and name not in found:
            found.add(name)
            waiting += _named_in_imports(trees[name])
    return found


@cache
def _named_in_imports(tree):
    """Each may be a module."""
    nodes = _imports(tree)
    members = {f"{node.module}.{each.name}" for node in nodes for each in node.names}
    return members | {node.module for node in nodes}


@cache
def _imports(tree):
    return [node for node in _statements(tree) if isinstance(node, ast.ImportFrom)]


def _statements(node):
    """At any depth. No expression holds one."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


@cache
def _functions_that_give(tree):
    return {node.name for node in tree.body if _gives(node)}


@cache
def _members_that_give(tree):
    names = set()
    for kind in tree.body:
        if not isinstance(kind, ast.ClassDef) or kind.name in SECRETS:
            continue
        for node in kind.body:
            if _gives(node):
                names.add(node.name)
            if isinstance(node, ast.AnnAssign) and _secret(node.annotation):
                names.add(node.target.id)
            elif isinstance(node, ast.Assign) and _is_signal(node.value) and _secret(node.value):
                names.add(node.targets[0].id)
            elif isinstance(node, ast.FunctionDef):
                names.update(_secret_attributes(node))
    return names


def _is_signal(node):
    return isinstance(node, ast.Call) and _words(node.func) == {"Signal"}


def _gives(node):
    """A function that must be given a secret tells its caller nothing new."""
    is_function = isinstance(node, ast.FunctionDef)
    return is_function and _secret(node.returns) and not _secret_parameters(node)


def _secret_attributes(method):
    secrets = SECRETS | _secret_parameters(method)
    for node in _statements(method):
        if isinstance(node, ast.AnnAssign) and _secret(node.annotation):
            yield getattr(node.target, "attr", None)
        elif isinstance(node, ast.Assign):
            for target in node.targets:
                sides = getattr(target, "elts", [target]), getattr(node.value, "elts", [node.value])
                for place, value in zip(*sides, strict=False):
                    if ast.unparse(getattr(value, "func", value)) in secrets:
                        yield getattr(place, "attr", None)


def _secret_parameters(function):
    return {each.arg for each in function.args.args if _secret(each.annotation)}


def _secret(node):
    return node is not None and bool(SECRETS & _words(node))


@cache
def _words(node):
    return set(re.findall(r"\w+", ast.unparse(node)))
