"""The numbers that a student's code holds as it makes one choice. This runs in the child only."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from itertools import islice
from numbers import Real
from types import FrameType
from typing import Any

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.own import names
from bandit_engine.own.helpers import is_students

Lists = dict[str, tuple[float, ...]]

GIVEN_TO = "given to"
MOST_LISTS = 6
_MOST_NUMBERS = 30  # Of one list.
_PICKERS = ("argmax", "argmin", "nanargmax")


def lists_in(select: Callable[[], object], machines: int) -> tuple[object, Lists]:
    """Call `select`. Return its answer, and its lists that have a number for each machine."""
    found: Lists = {}
    unnamed: dict[str, object] = {}

    def note(name: str, value: object) -> None:
        if (numbers := _per_machine(value, machines)) is None:
            return
        # The arms themselves, or the features, may happen to be as many.
        own_name = name.removeprefix("self.")
        is_arms = numbers == tuple(range(machines)) and own_name in names.ARMS
        if not (is_arms or own_name in names.FEATURES):
            found[name] = numbers

    def watch(frame: FrameType, event: str, returned: object) -> None:
        code, caller = frame.f_code, frame.f_back.f_code.co_filename if frame.f_back else ""
        if event == "return" and is_students(code.co_filename):
            variables = frame.f_locals
            for name, value in getattr(variables.get("self"), "__dict__", {}).items():
                note(f"self.{name}", value)
            for name, value in variables.items():
                if name.isidentifier():
                    note(name, value)
            if code.co_name.isidentifier():
                note(f"{code.co_name}()", returned)
        elif event == "call" and code.co_name in _PICKERS and is_students(caller):
            unnamed[f"{GIVEN_TO} {code.co_name}"] = copy(next(iter(frame.f_locals.values()), None))

    sys.setprofile(watch)
    try:
        answer = select()
    finally:
        sys.setprofile(None)
    for name, value in unnamed.items():
        note(name, value)
    # One list often goes by several names, and the last to be worked out are the scores.
    first_names = {str(numbers): name for name, numbers in reversed(found.items())}.values()
    return answer, dict([each for each in found.items() if each[0] in first_names][-MOST_LISTS:])


def numbers_in(select: Callable[[], object]) -> tuple[object, Floats]:
    """Call `select`. Return its answer, and the numbers that its variables held on the way."""
    found: set[float] = set()

    def note(value: object, depth: int = 0) -> None:
        if isinstance(value, np.ndarray) and value.dtype.kind == "f":
            found.update(np.ravel(value)[:_MOST_NUMBERS].tolist())
        elif isinstance(value, float | np.floating):
            found.add(float(value))
        elif isinstance(value, list | tuple | dict) and depth < 2:
            for each in islice(value.values() if isinstance(value, dict) else value, _MOST_NUMBERS):
                note(each, depth + 1)

    def watch(frame: FrameType, event: str, returned: object) -> Any:
        is_own = is_students(frame.f_code.co_filename)
        if is_own or frame.f_code.co_name in _PICKERS:
            kept = getattr(frame.f_locals.get("self"), "__dict__", {}) if event == "return" else {}
            for value in (returned, *frame.f_locals.values(), *kept.values()):
                note(value)
        return watch if is_own else None

    sys.settrace(watch)
    try:
        answer = select()
    finally:
        sys.settrace(None)
    return answer, np.array(sorted(found))


def _per_machine(value: object, machines: int) -> tuple[float, ...] | None:
    if isinstance(value, Mapping) and len(value) == machines:
        value = [value.get(machine) for machine in range(machines)]
    if isinstance(value, np.ndarray) and value.size == machines:
        value = value.ravel().tolist()
    if isinstance(value, list | tuple) and len(value) == machines:
        # Column vectors leave each score in an array of its own.
        value = [v.item() if isinstance(v, np.ndarray) and v.size == 1 else v for v in value]
        with suppress(OverflowError):
            if all(isinstance(each, Real) for each in value):
                return tuple(map(float, value))
    return None
