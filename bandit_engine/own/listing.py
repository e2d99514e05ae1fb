"""The policies that a file holds, told from its text, so that they have names before they play."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bandit_engine.own.outlines import name_of, parsed
from bandit_engine.policies import POLICIES


@dataclass(eq=False)
class _Class:
    is_subclass: bool = False  # Of `Policy`.
    ancestors: set["_Class"] = field(default_factory=set)
    members: dict[object, ast.AST] = field(default_factory=dict)  # Inherited ones too.

    @property
    def is_policy(self) -> bool:
        return self.is_subclass or {"select_arm", "update"} <= self.members.keys()

    @property
    def can_choose(self) -> bool:
        rules = (self.members.get(name) for name in ("select_arm", "scores", "decide"))
        return any(rule and not _is_blank(rule) for rule in rules)


def policies_in(source: bytes, helpers: Iterable[bytes]) -> tuple[tuple[str, ...], str]:
    """The names of a file's policies, and the default among them, or "" if there is no choice."""
    known = {
        kind.__name__: _Class(True, members={"scores": ast.AST()}) for kind in POLICIES.values()
    }
    known["Policy"] = _Class(True)
    ours = set(known.values())
    modules = list(filter(None, map(parsed, helpers)))
    for module in 2 * modules[::-1]:  # A base class may be in a module that comes later.
        _read(module, known)
    defined, imported = _read(parsed(source) or ast.Module([], []), known)
    every = {name: kind for name, kind in (imported | defined).items() if kind.is_policy}
    every = {name: kind for name, kind in every.items() if kind not in ours}
    bases = {base for kind in every.values() for base in kind.ancestors}
    leaves = [name for name, kind in every.items() if kind not in bases]
    # An imported rival must not stand in for an attempt whose method is misnamed.
    attempted = any(
        k.is_policy or {"select_arm", "update"} & set(k.members) for k in defined.values()
    )
    names = tuple(
        name
        for name, kind in (defined if attempted else imported).items()
        if name in every
        and kind.can_choose
        and (name in leaves or not any(map(_is_abstract, kind.members.values())))
    )
    if not names or len({*names, *leaves}) == 1:
        return names, ""
    return names, max(reversed(names), key=lambda name: (name in leaves, every[name].is_subclass))


def _read(module: ast.Module, known: dict[str, _Class]) -> tuple[dict[str, _Class], ...]:
    """The classes that it defines, and those that it imports by name. `known` gains them."""
    defined: dict[str, _Class] = {}
    imported: dict[str, _Class] = {}
    for line in _top_level(module):
        if isinstance(line, ast.ImportFrom):
            for alias in line.names:
                if alias.name == "*" and not (line.module or "").startswith("bandit_engine"):
                    imported |= {name: kind for name, kind in known.items() if name not in defined}
                elif alias.name in known:
                    name = alias.asname or alias.name
                    imported[name] = known[name] = known[alias.name]
        elif isinstance(line, ast.ClassDef) and "Protocol" not in map(name_of, line.bases):
            kind = _Class()
            for base in filter(None, (known.get(str(name_of(b))) for b in reversed(line.bases))):
                kind.is_subclass |= base.is_subclass
                kind.ancestors |= {base, *base.ancestors}
                kind.members |= base.members
            for member in line.body:
                targets = member.targets if isinstance(member, ast.Assign) else []
                for node in (member, *(node for target in targets for node in ast.walk(target))):
                    kind.members[name_of(node)] = member
            unseen = {*map(name_of, line.bases)} - {*known, "object", "ABC"}
            if unseen and "select_arm" in kind.members:  # The base may well have the rest.
                kind.members.setdefault("update", ast.AST())
            defined[line.name] = known[line.name] = kind
    return defined, imported


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The statements that an import may run."""
    for line in ast.iter_child_nodes(node):
        yield line
        is_demo = isinstance(line, ast.If) and "__main__" in ast.unparse(line.test)
        if isinstance(line, ast.If | ast.Try | ast.With) and not is_demo:
            yield from _top_level(line)


def _is_abstract(member: ast.AST) -> bool:
    if not isinstance(member, ast.FunctionDef):
        return False
    marked = "abstractmethod" in map(name_of, member.decorator_list)
    return marked or (isinstance(member.body[-1], ast.Raise) and _is_blank(member))


def _is_blank(member: ast.AST) -> bool:
    """A method with nothing but a docstring, `pass`, `...` or a `raise`."""
    return isinstance(member, ast.FunctionDef) and all(
        isinstance(line, ast.Pass | ast.Raise)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in member.body
    )
