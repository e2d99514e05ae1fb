"""Which class of a student's file plays."""

import ast
import inspect
from collections.abc import Collection
from types import ModuleType
from typing import Protocol, TypeGuard

from bandit_engine.base.wording import listed
from bandit_engine.own import turns
from bandit_engine.own.methods import ClassOutline, Outliner
from bandit_engine.own.missing import FOR_SHOW, Missing, error_of
from bandit_engine.own.mistakes import CodeMistake, OpenChoice
from bandit_engine.own.outlines import parsed
from bandit_engine.own.shapes import why_no_class, why_no_policy
from bandit_engine.policies import POLICIES, Policy
from bandit_engine.policies.own import OwnPolicy


def is_subclass(kind: type) -> TypeGuard[type[Policy]]:
    """Whether it derives from `Policy`. `issubclass` would ask every built-in policy in turn."""
    return Policy in kind.__mro__


def is_plain(kind: type) -> bool:
    """Whether the class plays by a method that chooses and one that learns, and not by `scores`."""
    if not is_subclass(kind):
        return True
    return _has_usual_names(kind) and (kind.scores is Policy.scores or not takes(kind.scores, 3))


def name_of_policy(
    own: OwnPolicy, module: ModuleType, helpers: Collection[str], outline: Outliner
) -> str:
    """The name in `module` of the class that plays: the one named, or else the only one."""
    name, variables = own.class_name, vars(module)
    named = {kind: key for key, kind in variables.items() if isinstance(kind, type)}
    if isinstance(kind := variables.get(name), type):
        check_is_policy(kind, outline)
        return name
    defined = [kind for kind in named if kind.__module__ == module.__name__]
    imported = [kind for kind in named if kind.__module__ in helpers]
    policies = _policies(defined, outline)
    # An imported rival must not stand in for an attempt whose method is misnamed.
    if not policies and not any(hasattr(k, "select_arm") or hasattr(k, "update") for k in defined):
        policies = _policies(imported, outline)
    if not policies:
        raise _no_policy(own, module, list(map(outline, defined or imported)))
    choices = own.classes if name and own.classes else [named[kind] for kind in policies]
    if name:
        raise CodeMistake(f"it has no class {name}. Use {listed(choices, 'or')}")
    if len(policies) > 1:  # No label could say which one played.
        raise several_policies(own, choices)
    if is_subclass(policies[0]):
        check_is_policy(policies[0], outline)
    return choices[0]


def check_is_policy(kind: type, outline: Outliner) -> None:
    if not (is_subclass(kind) or turns.is_policy(outline(kind))):
        raise why_no_policy([outline(kind)])
    if reason := why_choosing_is_unused(kind):
        raise CodeMistake(reason)


def why_choosing_is_unused(kind: type) -> str:
    """A built-in policy's subclass would play its parent's rule under the student's name."""
    parent = next((each for each in kind.__mro__ if each in POLICIES.values()), None)
    if (
        parent
        and hasattr(kind, "select_arm")
        and inspect.getattr_static(kind, "scores") is inspect.getattr_static(parent, "scores")
    ):
        return (
            f"{kind.__name__} derives from {parent.__name__}, which never calls select_arm. "
            f"Leave out ({parent.__name__}), or change the rule in scores(self, seen, draws)"
        )
    return ""


def several_policies(own: OwnPolicy, choices: Collection[str]) -> OpenChoice:
    example = f"{own.file_name}:class={next(iter(choices))}"
    return OpenChoice(f"it has several policies. Choose {listed(choices, 'or')}, as in {example}")


def takes(function: object, count: int) -> bool:
    """Whether `function` can be called with `count` positional arguments."""
    if not callable(function):
        return False
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def _has_usual_names(kind: type) -> bool:
    return all(callable(getattr(kind, name, None)) for name in ("select_arm", "update"))


def _policies(classes: list[type], outline: Outliner) -> list[type]:
    classes = [kind for kind in classes if Protocol not in kind.__bases__]
    subclasses: list[type] = [kind for kind in classes if is_subclass(kind)]
    plain = list(filter(_has_usual_names, classes))
    plain = plain or [kind for kind in classes if turns.is_policy(outline(kind))]
    found = subclasses or [kind for kind in plain if not inspect.isabstract(kind)] or plain
    return [kind for kind in found if not any(kind in other.__mro__[1:] for other in found)]


def _no_policy(own: OwnPolicy, module: ModuleType, classes: list[ClassOutline]) -> Exception:
    if classes:
        return why_no_policy(classes)
    lines = (parsed(own.source) or ast.Module([], [])).body
    functions = [line.name for line in lines if isinstance(line, ast.FunctionDef)]
    lacking = (error_of(each) for each in vars(module).values() if isinstance(each, Missing))
    modules = [error for error in lacking if str(error.name).partition(".")[0] not in FOR_SHOW]
    inverts = b"linalg" in own.source  # As no policy does that ignores features.
    # Its class may be in a module that was not handed in.
    return (
        modules[0] if modules and not functions else why_no_class(functions, has_features=inverts)
    )
