"""What went wrong in a student's code, as one line that says where."""

import inspect
import os
import re
import traceback
from collections.abc import Iterable
from pathlib import Path

from bandit_engine.own.helpers import is_students
from bandit_engine.own.overlay import place_in_scratch
from bandit_engine.own.scratch import PREFIX
from bandit_engine.policies.own import OwnPolicy

Place = tuple[str, int | None]  # A file and a line.
_GUARD = 'Code that is no part of the policy belongs under if __name__ == "__main__":'
_GROWS = " Is there a huge array, or a list that grows without end?"


class CodeMistake(Exception):
    """Something wrong that the student's code did not raise itself. `culprit` is a function."""

    def __init__(self, problem: str, culprit: object = None) -> None:
        super().__init__(problem)
        code = getattr(inspect.unwrap(culprit), "__code__", None) if callable(culprit) else None
        self.places: list[Place] = [(code.co_filename, code.co_firstlineno)] if code else []


def describe(own: OwnPolicy, error: BaseException, round_number: int) -> str:
    frames = list(traceback.walk_tb(error.__traceback__))
    places: list[Place] = [(frame.f_code.co_filename, line) for frame, line in frames]
    if isinstance(error, OSError) and PREFIX in str(error.filename):
        error.filename = Path(
            str(error.filename)
        ).name  # The scratch folder means nothing to anyone.
    problem = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, CodeMistake):
        places, problem = error.places, str(error)
    elif isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
        problem = f"{type(error).__name__}: {error.msg}"
    problem = " ".join(problem[:400].split()).rstrip(".")
    when = f" (in round {round_number:,})" if round_number else ""
    advice = ""
    if isinstance(error, MemoryError):
        advice = _GROWS
    elif isinstance(error, EOFError | SystemExit):
        advice = " A policy can neither ask for input nor exit."
        if any(frame.f_code.co_name == "<module>" for frame, _ in frames):
            advice += f" {_GUARD}"
    return f"{_where(own, places)}: {problem}{when}.{advice}"


def cause_of_death(own: OwnPolicy, dump: str, seconds: float) -> str:
    """A message for a child that died, from faulthandler's dump (latest call first, in ASCII)."""
    calls = re.findall(r'File "(.*)", line (\d+) in (.*)', dump)[::-1]
    assert own.path is not None
    ends = (os.sep + place_in_scratch(own, path) for path in (own.path, *dict(own.helpers)))
    files = {end.encode("ascii", "backslashreplace").decode(): end for end in ends}
    # `_where` asks of a path only that it be absolute, and how it ends.
    calls = [
        (str(own.path.anchor) + files[end], int(line), name)
        for file, line, name in calls
        for end in files
        if file.endswith(end)
    ]
    problem = "it ended its own process, or crashed it."
    if dump.startswith("Timeout"):
        problem = f"it ran for {seconds:g} seconds without an answer. Is there an endless loop?"
        if calls and calls[0][2] == "<module>":
            problem += f" {_GUARD}"
    return f"{_where(own, [call[:2] for call in calls])}: {problem}"


def out_of_memory(own: OwnPolicy, most: int) -> str:
    return f"{own.label}: it took more than {most // 10**6:,} MB of memory.{_GROWS}"


def _where(own: OwnPolicy, places: Iterable[Place]) -> str:
    """The last line reached in the policy's file, and in a helper that it called from there."""
    assert own.path is not None
    in_file = in_helper = ""
    own_file = os.sep + place_in_scratch(own, own.path)
    for file, line in places:
        if line and file.endswith(own_file):
            in_file, in_helper = f", line {line}", ""
        elif line and is_students(file):
            in_helper = f", in {Path(file).name}, line {line}"
    return f"{own.label}{in_file}{in_helper}"
