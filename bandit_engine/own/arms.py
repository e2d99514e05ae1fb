"""Reads the arm in what a student's choosing method returns."""

import inspect
import operator
import reprlib
from contextlib import suppress
from typing import Any

import numpy as np

from bandit_engine.own.helpers import is_students
from bandit_engine.own.mistakes import CodeMistake


def as_arm(answer: Any, arms: int, select: Any) -> int:
    if isinstance(answer, np.integer) and 0 <= (arm := operator.index(answer)) < arms:
        return arm
    if isinstance(answer, list) and len(answer) == 1:
        answer = answer[0]
    elif isinstance(answer, tuple):  # As in (arm, its score).
        whole = [each for each in answer if isinstance(each, np.integer) or type(each) is int]
        answer = whole[0] if len(whole) == 1 else answer
    if isinstance(answer, np.ndarray | np.generic) and answer.size == 1:
        answer = answer.item()
    with suppress(TypeError):
        if not isinstance(answer, bool) and 0 <= (arm := operator.index(answer)) < arms:
            return arm
    given = "nothing" if answer is None else reprlib.repr(answer)
    code = getattr(inspect.unwrap(select), "__code__", None)
    is_named = code and is_students(code.co_filename) and code.co_name.isidentifier()
    name = code.co_name if code and is_named else "select_arm"
    problem = f"{name} must return an int from 0 to {arms - 1}, but returned {given}"
    raise CodeMistake(problem, select)
