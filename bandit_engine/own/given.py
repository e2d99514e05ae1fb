"""A policy in any form in which the Python API takes one.

These forms can lead to code, so text from a file that people share goes to `as_policy` instead.
"""

import ast
import inspect
import os
from collections.abc import Iterable
from functools import partial

from bandit_engine.base import checks
from bandit_engine.base.errors import InputError
from bandit_engine.own import names
from bandit_engine.own.capturing import own_policy_of
from bandit_engine.own.classes import why_choosing_is_unused
from bandit_engine.own.reading import own_policy_as_typed, read_own_policy
from bandit_engine.policies import POLICIES, Policy, as_policies, as_policy
from bandit_engine.policies.own import OwnPolicy

GivenPolicy = Policy | str | os.PathLike[str] | type | partial[object]


def given_policy(given: GivenPolicy) -> Policy:
    """From a policy, its name, a file as the command line takes it, or a class of the user's."""
    if isinstance(given, Policy):
        if type(given).explain is not Policy.explain:
            _refuse_unused_choosing(type(given))
            return given
        # A student's subclass. Mine() says no more than Mine, unless it holds values.
        if vars(given):
            raise InputError(
                f"Give the class {type(given).__name__}, not an object of it, and set its values "
                "in the class."
            )
        return own_policy_of(type(given))
    if isinstance(given, str):
        return own_policy_as_typed(given) or as_policy(given)
    if isinstance(given, os.PathLike):
        return own_policy_as_typed(os.fsdecode(given)) or read_own_policy(os.fsdecode(given))
    if isinstance(given, type):
        return _of_class(given)
    if isinstance(given, partial) and isinstance(given.func, type):
        return _with_values(_of_class(given.func), given)
    if getattr(given, "__name__", "") == "<lambda>":
        raise InputError(
            "Give the class in place of a lambda. To set a parameter, give "
            "functools.partial(Mine, name=value)."
        )
    if inspect.isroutine(given):
        raise InputError(
            f"{given.__name__} is a function, and a policy is a class with __init__(self, n_arms), "
            "select_arm(self) and update(self, arm, reward)."
        )
    if any(name in names.CHOOSERS for name in dir(given)):
        name = type(given).__name__
        raise InputError(
            f"Give the class {name}, not the object {name}(…), since each run needs a new one. "
            f"To set a parameter, give functools.partial({name}, name=value)."
        )
    raise checks.refusal("A policy", 'a class, or one such as UCB(), "ucb" or "mine.py"', given)


def given_policies(given: Iterable[GivenPolicy]) -> tuple[Policy, ...]:
    return as_policies(map(given_policy, checks.items(given, "The policies")))


def _of_class(kind: type) -> OwnPolicy:
    if kind in POLICIES.values():
        raise InputError(f"{kind.__name__} is built in, so give it as {kind.__name__}().")
    _refuse_unused_choosing(kind)
    return own_policy_of(kind)


def _refuse_unused_choosing(kind: type) -> None:
    if reason := why_choosing_is_unused(kind):
        raise InputError(f"{reason}.")


def _with_values(own: OwnPolicy, given: partial[object]) -> OwnPolicy:
    if given.args:
        raise InputError(f"Give values by name, as in functools.partial({own}, epsilon=0.1).")
    own = own.with_values(given.keywords)
    for key, value in own.values:
        try:  # They stand in its label, and go to another process.
            ast.literal_eval(repr(value).replace("inf", "0"))
        except (ValueError, SyntaxError):
            raise checks.refusal(key, "a number, a text or a list of them", value) from None
    return own
