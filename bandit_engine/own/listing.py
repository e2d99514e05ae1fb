"""The policies that a file holds, told from its text, so that they have names before they play."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from bandit_engine.own import turns
from bandit_engine.own.interface import Interface
from bandit_engine.own.methods import ClassOutline, OwnMethod, methods_in
from bandit_engine.own.mistakes import CodeMistake
from bandit_engine.own.names import CHOOSERS
from bandit_engine.own.outlines import name_of, parsed
from bandit_engine.policies import POLICIES


@dataclass(eq=False)
class _Class:
    is_subclass: bool = False  # Of `Policy`.
    ancestors: set["_Class"] = field(default_factory=set)
    members: dict[object, ast.AST] = field(default_factory=dict)  # Inherited ones too.
    outline: ClassOutline = field(default_factory=lambda: ClassOutline(""))

    @property
    def has_usual_names(self) -> bool:
        return self.is_subclass or {"select_arm", "update"} <= self.members.keys()

    @cached_property
    def is_policy(self) -> bool:
        return self.has_usual_names or turns.is_policy(self.outline)

    @property
    def can_choose(self) -> bool:
        rules = (self.members.get(name) for name in ("select_arm", "scores", "decide"))
        return not self.has_usual_names or any(rule and not _is_blank(rule) for rule in rules)

    @property
    def seems_to_choose(self) -> bool:
        return any(name in CHOOSERS for name in self.members)

    @property
    def is_as_in_manual(self) -> bool:
        if not self.is_subclass:
            with suppress(CodeMistake):  # Its text may not show everything.
                return Interface(self.outline, {}, {}).is_as_in_manual
        return True


def policies_in(source: bytes, helpers: Iterable[bytes]) -> tuple[tuple[str, ...], str]:
    """The names of a file's policies, and the default among several, or "" if there is none.

    Only a class that is written as in the manual is a default.
    """
    defined, imported = _classes(source, helpers)
    every = {name: kind for name, kind in (imported | defined).items() if kind.is_policy}
    if len(every) > 1:  # Beside a plain policy, a class that only keeps count is none.
        clear = {
            n: k
            for n, k in every.items()
            if k.has_usual_names or turns.has_known_chooser(k.outline)
        }
        every = clear or every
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
    if len(names) <= 1:
        # Its label must say which plays, if another class looks like a policy too.
        rivals = [
            name for name, kind in defined.items() if kind not in bases and kind.seems_to_choose
        ]
        return names, "".join(names) if len({*names, *leaves, *rivals}) > 1 else ""
    usual = [name for name in reversed(names) if every[name].has_usual_names]
    last = max(usual, key=lambda name: (name in leaves, every[name].is_subclass), default="")
    return names, last if last and every[last].is_as_in_manual else ""


def defines_policy(source: bytes, helpers: Iterable[bytes] = ()) -> bool:
    return any(kind.is_policy for kind in _classes(source, helpers)[0].values())


def policy_names(source: bytes, helpers: Iterable[bytes]) -> set[str]:
    """The names under which a file knows policies and their base classes."""
    defined, imported = _classes(source, helpers)
    every = imported | defined
    policies = {one for k in every.values() if k.is_policy for one in (k, *k.ancestors)}
    return {name for name, kind in every.items() if kind in policies}


def outline_in(source: bytes, helpers: Iterable[bytes], name: str) -> ClassOutline | None:
    """The plain class of that name, if the text shows one."""
    defined, imported = _classes(source, helpers)
    kind = (imported | defined).get(name)
    return kind.outline if kind and not kind.is_subclass else None


def _classes(source: bytes, helpers: Iterable[bytes]) -> tuple[dict[str, _Class], ...]:
    """The student's classes that the file defines, and those that it imports."""
    known = {
        kind.__name__: _Class(True, members={"scores": ast.AST()}) for kind in POLICIES.values()
    }
    known["Policy"] = _Class(True)
    ours = set(known.values())
    modules = list(filter(None, map(parsed, helpers)))
    for module in 2 * modules[::-1]:  # A base class may be in a module that comes later.
        _read(module, known)
    defined, imported = _read(parsed(source) or ast.Module([], []), known)
    return defined, {name: kind for name, kind in imported.items() if kind not in ours}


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
            inherited: list[OwnMethod] = []
            for base in filter(None, (known.get(str(name_of(b))) for b in reversed(line.bases))):
                inherited = base.outline.every + [
                    m for m in inherited if m not in base.outline.every
                ]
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
            methods = methods_in(line, inherited)
            for name in ("select_arm", "update"):  # As in `select_arm = Agent.choose`.
                if name in kind.members and not isinstance(kind.members[name], ast.FunctionDef):
                    methods.insert(0, OwnMethod(name))
            kind.outline = ClassOutline(line.name, methods)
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
    return isinstance(member, ast.FunctionDef) and OwnMethod(member.name, body=member).is_blank
