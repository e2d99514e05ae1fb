"""The part of a student's file that runs before each game, compiled once."""

import __future__

import ast
import re
from dataclasses import dataclass, field
from types import CodeType

from bandit_engine.own.demos import Needed, TopLevel
from bandit_engine.own.effects import imported_by
from bandit_engine.own.listing import policy_names
from bandit_engine.own.missing import Missing
from bandit_engine.own.outlines import name_of, parsed
from bandit_engine.policies.own import OwnPolicy


@dataclass
class _Step:
    node: ast.stmt
    code: CodeType
    is_optional: bool
    stand_ins: dict[str, Missing] | None = None  # Once it has failed, it is not tried again.


@dataclass
class Program:
    """Top-level statements. `demo_rounds` are counters that the policy reads and a demo sets."""

    steps: list[_Step]
    demo_rounds: set[str] = field(default_factory=set)

    def run_top_level(self, variables: dict[str, object]) -> None:
        for step in self.steps:
            if step.stand_ins is None:
                try:
                    exec(step.code, variables)
                except Exception as error:
                    if not (stand_ins := _stand_ins(step.node, error)) and not step.is_optional:
                        raise
                    step.stand_ins = stand_ins
            if step.stand_ins:
                variables.update(step.stand_ins)


def program_of(own: OwnPolicy, source: bytes, file: str) -> Program:
    """What to run of `source`, which is the policy's file or any module of the student's."""
    tree = ast.parse(source, file)
    sources = [own.source, *dict(own.helpers).values()]
    needed = _needed(own, tree, source, sources) if source in sources else Needed(tree.body)
    futures = (n for line in tree.body for n, module in imported_by(line) if module == "__future__")
    flags = __future__.annotations.compiler_flag if "annotations" in futures else 0
    steps = [
        _Step(
            node,
            compile(ast.Module([node], []), file, "exec", flags, True),
            node in needed.optional,
        )
        for node in needed.statements
    ]
    return Program(steps, needed.demo_rounds)


def _needed(own: OwnPolicy, tree: ast.Module, source: bytes, sources: list[bytes]) -> Needed:
    assert own.path is not None
    folder = own.path.parent
    inside = (path.relative_to(folder) for path, _ in own.helpers if folder in path.parents)
    helpers = {path.parts[0].removesuffix(".py") for path in inside}
    top = TopLevel(tree, policy_names(source, dict(own.helpers).values()), helpers)
    if source is not own.source and source != own.source:
        others = [each for each in sources if each != source]
        wanted = top.defined(ast.ClassDef).union(_exported(tree), *map(_taken_by, others))
        by_name = any(re.search(rb"\b(getattr|vars|eval|getmembers)\(", each) for each in others)
        return top.needed_for(wanted, is_all_wanted=by_name)
    if own.class_name and top.binds(own.class_name):
        return top.needed_for([own.class_name])
    if own.classes and own.class_name in ("", *own.classes):
        return top.needed_for({*own.classes, *top.made_classes()} - _rivals(own))
    # The text shows no policy. What it defines will show what is lacking.
    kinds = (ast.ClassDef, ast.ImportFrom) if top.defined(ast.ClassDef) else ast.ImportFrom
    return top.needed_for(top.defined(kinds) | top.made_classes())


def _rivals(own: OwnPolicy) -> set[str]:
    return set(own.classes) - {own.class_name} if own.class_name else set()


def _taken_by(importer: bytes) -> set[str]:
    """Every name that this source may take from another module."""
    nodes = list(ast.walk(parsed(importer) or ast.Module([], [])))
    taken = {node.name for node in nodes if isinstance(node, ast.alias)}
    if "*" in taken:
        taken |= {node.id for node in nodes if isinstance(node, ast.Name)}
    attributes = (node for node in nodes if isinstance(node, ast.Attribute))
    return taken | {node.attr for node in attributes if name_of(node.value) != "self"}


def _exported(tree: ast.Module) -> set[str]:
    lines = (line for line in tree.body if "__all__" in map(name_of, ast.iter_child_nodes(line)))
    nodes = (node for line in lines for node in ast.walk(line))
    return {"__all__", "__getattr__"} | {str(n.value) for n in nodes if isinstance(n, ast.Constant)}


def _stand_ins(node: ast.stmt, error: Exception) -> dict[str, Missing]:
    """For an import of something that is not installed."""
    if not isinstance(error, ModuleNotFoundError) or not error.name:
        return {}
    lacking = error.name.partition(".")[0]
    bound = (name for name, package in imported_by(node) if package == lacking and name != "*")
    is_part = "." in error.name and isinstance(node, ast.Import) and not node.names[0].asname
    return {} if is_part else dict.fromkeys(bound, Missing(error.name))
