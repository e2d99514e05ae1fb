"""Checks of the arguments that callers of the API give. Each returns the value, tidied."""

import reprlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import StrEnum
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TypeVar

import numpy as np

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, quoted

Value = TypeVar("Value")
Choice = TypeVar("Choice", bound=StrEnum)


def refusal(name: str, wanted: str, value: object) -> InputError:
    given = "that"
    with suppress(ValueError):  # Python will not write out an int of thousands of digits.
        given = reprlib.repr(value)
    return InputError(f"{name} must be {wanted}, not {given}.")


def instance(value: object, kind: type[Value], name: str) -> Value:
    if not isinstance(value, kind):
        raise refusal(name, f"of type {kind.__name__}", value)
    return value


def is_whole(value: object) -> bool:
    return isinstance(value, int | Integral) and not isinstance(value, bool)  # `int` is quicker.


def real(value: object, name: str) -> float:
    """The value as a float. NaN and infinity pass, for the check of the range that follows."""
    if type(value) is float:  # Quickly, for a world of a thousand means.
        return value
    if hasattr(value, "__float__") and not isinstance(value, bool | np.bool_ | str):
        with suppress(TypeError, ValueError, OverflowError):
            return float(value)
    raise refusal(name, "a number", value)


def path(value: object) -> Path:
    if not isinstance(value, str | PathLike):
        raise refusal("path", "the path of a file", value)
    given = Path(value)
    # Only a bare ~ is the home folder: a file's name may start with one, as ~$book.xlsx does.
    return given.expanduser() if given.parts[:1] == ("~",) else given


def switch(value: object, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise refusal(name, "True or False", value)
    return bool(value)


def items(values: Iterable[Value], name: str) -> tuple[Value, ...]:
    """The values as a tuple. Text and dicts are refused: they would give letters and keys."""
    iterator = None
    with suppress(TypeError):
        iterator = iter(values)
    if iterator is None or isinstance(values, str | bytes | Mapping):
        raise refusal(name, "a list", values)
    return tuple(iterator)


def member(choices: type[Choice], name: object) -> Choice:
    """The enum's member of that name, in any letter case."""
    noun = choices.__name__.lower()
    text = instance(name, str, noun)
    try:
        return choices(text.strip().lower())
    except ValueError:
        raise InputError(f"Unknown {noun} {quoted(text)}. Use {listed(choices, 'or')}.") from None


def running(executor: object, progress: object) -> None:
    if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
        raise refusal("executor", "an executor, such as WorkerPool(2)", executor)
    if not callable(progress):
        raise refusal("progress", "a function", progress)
