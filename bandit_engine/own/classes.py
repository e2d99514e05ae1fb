"""Which class of a student's file plays, and what it is called with."""

import inspect
import re
from collections.abc import Collection
from inspect import Parameter
from types import ModuleType
from typing import TypeGuard

from bandit_engine.base.wording import listed
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.own.mistakes import CodeMistake
from bandit_engine.policies import Policy

_NEEDED = (
    "A policy is a class with __init__(self, n_arms), select_arm(self) "
    "and update(self, arm, reward)"
)
_HORIZON = re.compile(
    r"(n|nb|no|num|number|max|total|time)?(of)?"
    r"(horizon|t|(time)?steps|rounds|trials|iterations|iters?|episodes|budget)"
)
# A number passed for one of these would be taken without complaint, and give a wrong result.
_OTHER_THINGS = re.compile(
    r"eps.*|e|c|m|q|alphas?|betas?|gamma|delta|eta|tau|temp.*|sigma|lambda|lam|lr|rate|size|"
    r"counts|values?|priors?|seed|rng|random|explor.*|conf.*|init.*|means|mus?|prob.*|env.*|"
    r"bandit|rewards?|decay|bonus|scale|weights?|window|params?|name|variance|std|warmup|[αβγδεητλ]"
)
_ARMS = {"n", "k", "nb", "num", "number", "count", "size", "arm", "arms", "actions", "machines"}
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def is_subclass(kind: type) -> TypeGuard[type[Policy]]:
    """Whether it derives from `Policy`. `issubclass` would ask every built-in policy in turn."""
    return Policy in kind.__mro__


def is_plain(kind: type) -> bool:
    """Whether the class plays by `select_arm` and `update`."""
    takes_turns = all(callable(getattr(kind, name, None)) for name in ("select_arm", "update"))
    if takes_turns and is_subclass(kind):
        return kind.scores is Policy.scores or not takes(kind.scores, 3)
    return takes_turns


def policy_class(module: ModuleType, helpers: Collection[str], name: str = "") -> type:
    """The class that plays: `name`, or else the one that the file defines or imports."""
    classes = dict.fromkeys(kind for kind in vars(module).values() if isinstance(kind, type))
    defined = [kind for kind in classes if kind.__module__ == module.__name__]
    imported = [kind for kind in classes if kind.__module__ in helpers]
    policies = _policies(defined)
    # An imported rival must not stand in for an attempt whose method is misnamed.
    if not policies and not any(hasattr(k, "select_arm") or hasattr(k, "update") for k in defined):
        policies = _policies(imported)
    named = vars(module).get(name)
    if isinstance(named, type):
        if is_subclass(named) or is_plain(named):
            return named
        raise _no_policy(module, [named])
    if not policies:
        raise _no_policy(module, defined or imported)
    if name or len(policies) > 1:  # No label could say which one played.
        problem = f"it has no class {name}" if name else "it has several policies"
        names = listed((kind.__name__ for kind in policies), "or")
        raise CodeMistake(f"{problem}. Keep one, or choose {names} with FILE.py:class=NAME")
    return policies[0]


def _policies(classes: list[type]) -> list[type]:
    subclasses: list[type] = [kind for kind in classes if is_subclass(kind)]
    plain = [k for k in classes if is_plain(k) and not getattr(k, "_is_protocol", False)]
    found = subclasses or [kind for kind in plain if not inspect.isabstract(kind)] or plain
    return [kind for kind in found if not any(kind in other.__mro__[1:] for other in found)]


def _no_policy(module: ModuleType, classes: list[type]) -> CodeMistake:
    if not classes:
        functions = [
            name
            for name, value in vars(module).items()
            if inspect.isfunction(value) and value.__module__ == module.__name__
        ]
        only = f", only {listed(f'{name}()' for name in functions[:6])}" if functions else ""
        return CodeMistake(f"it defines no class{only}. {_NEEDED}")
    # The likeliest attempt comes last.
    classes = sorted(classes, key=lambda k: hasattr(k, "select_arm") or hasattr(k, "update"))[-3:]
    found = []
    for kind in classes:
        methods = {n: f for n, f in inspect.getmembers(kind, inspect.isfunction) if n[0] != "_"}
        names = listed(f"{name}()" for name in list(methods)[:6]) if methods else "no methods"
        found.append(f"{kind.__name__} has {names}")
    first = next(filter(inspect.isfunction, vars(classes[-1]).values()), None)
    return CodeMistake(f"{'; '.join(found)}. {_NEEDED}", first)


def arguments_for(kind: type, setting: Setting) -> tuple[list[int], dict[str, int]]:
    """The arguments for a plain class's constructor. A wrong signature raises a CodeMistake."""
    _check_methods(kind)
    # A subclass that takes only *args passes them on.
    inits = (vars(base)["__init__"] for base in kind.__mro__[:-1] if "__init__" in vars(base))
    init, parameters = None, []
    for init in inits:
        every = list(inspect.signature(init).parameters.values())[1:]
        parameters = [each for each in every if each.kind not in _VARIADIC]
        if parameters or not every:
            break
    if not parameters or (_is_other(parameters[0]) and not _ARMS & _words(parameters[0])):
        found = f"takes {parameters[0].name} first" if parameters else "takes nothing"
        problem = f"{kind.__name__}() {found}, but needs the number of arms: __init__(self, n_arms)"
        raise CodeMistake(problem, init or vars(kind).get("select_arm"))
    by_position: list[int] = []
    by_name: dict[str, int] = {}
    for place, parameter in enumerate(parameters):
        required = parameter.default is Parameter.empty
        if place == 0:
            value = setting.machines
        elif _is_horizon(parameter) or (place == 1 and required and not _is_other(parameter)):
            value = setting.rounds
        elif required:
            raise CodeMistake(
                f"{kind.__name__}() is given only the number of arms and the horizon, in that "
                f"order, so {parameter.name} needs a default value",
                init,
            )
        else:
            continue
        if place == len(by_position) and parameter.kind is not Parameter.KEYWORD_ONLY:
            by_position.append(value)
        else:
            by_name[parameter.name] = value
    return by_position, by_name


def _check_methods(kind: type) -> None:
    for name, wanted in (("select_arm", ["self"]), ("update", ["self", "arm", "reward"])):
        method = inspect.getattr_static(kind, name)
        if inspect.isfunction(method):
            given = list(inspect.signature(method).parameters)
            swapped = name == "update" and "reward" in "".join(given[1:2])
            if swapped or not takes(method, len(wanted)):
                found, needed = (f"{name}({', '.join(names)})" for names in (given, wanted))
                raise CodeMistake(f"{kind.__name__} has {found}, but needs {needed}", method)


def takes(function: object, count: int) -> bool:
    """Whether `function` can be called with `count` positional arguments."""
    if not callable(function):
        return False
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def _is_horizon(parameter: Parameter) -> bool:
    name, default = parameter.name.lower().replace("_", ""), parameter.default
    if "horizon" in name:
        return True
    # `t=0` is a counter, and `T=0.5` a temperature.
    long = (
        default is None
        or default is Parameter.empty
        or (isinstance(default, int | float) and default >= 10)
    )
    return long and bool(_HORIZON.fullmatch(name))


def _is_other(parameter: Parameter) -> bool:
    return any(map(_OTHER_THINGS.fullmatch, _words(parameter)))


def _words(parameter: Parameter) -> set[str]:
    return set(re.sub(r"(?<=[a-z])(?=[A-Z\d])", "_", parameter.name).lower().split("_"))
