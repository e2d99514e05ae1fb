"""What went wrong in a student's code, as one line that says where, and then the code there."""

import ast
import inspect
import os
import re
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import FrameType

from bandit_engine.base.errors import InputError
from bandit_engine.own.excerpts import excerpt
from bandit_engine.own.helpers import is_students
from bandit_engine.own.notebooks import place_in
from bandit_engine.own.outlines import parsed
from bandit_engine.own.overlay import place_in_scratch
from bandit_engine.own.scratch import PREFIX
from bandit_engine.policies.own import OwnPolicy

Place = tuple[str, int | None, Mapping[str, object]]  # A file, a line and the variables there.
_GUARD = (
    "This top-level code is run because the policy uses something that it sets. "
    'A demo belongs under if __name__ == "__main__":'
)
_GROWS = " Is there a huge array, or a list that grows without end?"


class PolicyMistake(InputError):
    """A student's policy could not play. The message is `summary`, and then `excerpt`.

    `excerpt` has the line of code and the values there. `round` is from 1, or 0 before play.
    """

    def __init__(self, summary: str, excerpt: str = "", round: int = 0) -> None:
        super().__init__(f"{summary}\n{excerpt}" if excerpt else summary)
        self.summary, self.excerpt, self.round = summary, excerpt, round


class ChoiceNeeded(PolicyMistake):
    """The file can be played in several ways, or lacks a value, and only its user can say."""


class CodeMistake(Exception):
    """Something wrong that the student's code did not raise itself. `culprit` is a function."""

    def __init__(self, problem: str, culprit: object = None) -> None:
        super().__init__(problem)
        code = getattr(inspect.unwrap(culprit), "__code__", None) if callable(culprit) else None
        self.places: list[Place] = [(code.co_filename, code.co_firstlineno, {})] if code else []


class OpenChoice(CodeMistake):
    """What becomes a ChoiceNeeded."""


def describe(own: OwnPolicy, error: BaseException, round_number: int) -> PolicyMistake:
    frames = list(traceback.walk_tb(error.__traceback__))
    places = _places(frames)
    if isinstance(error, OSError) and PREFIX in str(error.filename):
        error.filename = Path(
            str(error.filename)
        ).name  # The scratch folder means nothing to anyone.
    problem = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, CodeMistake):
        places, problem = error.places or places, str(error)
    elif isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno, {}))
        problem = f"{type(error).__name__}: {error.msg}"
    problem = " ".join(problem[:400].split()).rstrip(".")
    when = f" (in round {round_number:,})" if round_number else ""
    advice = ""
    if isinstance(error, MemoryError):
        advice = _GROWS
    elif isinstance(error, ModuleNotFoundError):
        advice = " It is not installed here, and is not beside the file."
    elif isinstance(error, NameError) and places:
        if error.name in getattr(places[-1][2].get("self"), "__dict__", ()):
            advice = f" Did you mean self.{error.name}?"
    elif isinstance(error, EOFError | SystemExit):
        advice = " A policy can neither ask for input nor exit."
        if any(frame.f_code.co_name == "<module>" for frame, _ in frames):
            advice += f" {_GUARD}"
    where, code = _where(own, places)
    kind = ChoiceNeeded if isinstance(error, OpenChoice) else PolicyMistake
    stop = "" if f"{problem}{when}".endswith("?") else "."
    return kind(f"{where}: {problem}{when}{stop}{advice}", code, round_number)


def cause_of_death(own: OwnPolicy, dump: str, seconds: float) -> PolicyMistake:
    """A message for a child that died, from faulthandler's dump (latest call first, in ASCII)."""
    calls = re.findall(r'File "(.*)", line (\d+) in (.*)', dump)[::-1]
    assert own.path is not None
    ends = (os.sep + place_in_scratch(own, path) for path in (own.path, *dict(own.helpers)))
    files = {end: own.path.anchor + end for end in ends}
    files |= {file: file for file, _ in own.captured.texts} if own.captured else {}
    # `_where` asks of a path only that it be absolute, and how it ends.
    calls = [
        (files[end], int(line), name)
        for file, line, name in calls
        for end in files
        if file.endswith(end.encode("ascii", "backslashreplace").decode())
    ]
    problem = "it ended its own process, or crashed it."
    if dump.startswith("Timeout"):
        problem = f"it ran for {seconds:g} seconds without an answer. Is there an endless loop?"
        if calls and calls[0][2] == "<module>":
            problem += f" {_GUARD}"
    where, code = _where(own, [(file, line, {}) for file, line, _ in calls])
    return PolicyMistake(f"{where}: {problem}", code)


def out_of_memory(own: OwnPolicy, most: int) -> PolicyMistake:
    return PolicyMistake(f"{own.label}: it took more than {most // 10**6:,} MB of memory.{_GROWS}")


def _places(frames: Iterable[tuple[FrameType, int]]) -> list[Place]:
    places: list[Place] = []
    for frame, line in frames:
        # A comprehension has a frame of its own, which lacks most of its function's variables.
        around = places[-1][2] if places and frame.f_code.co_name.startswith("<") else {}
        is_same_file = places and places[-1][0] == frame.f_code.co_filename
        variables = {**frame.f_globals, **(around if is_same_file else {}), **frame.f_locals}
        places.append((frame.f_code.co_filename, line, variables))
    return places


def _where(own: OwnPolicy, places: Iterable[Place]) -> tuple[str, str]:
    """The last line reached in the policy's file, and in a helper that it called from there.

    Also the code at the later of the two.
    """
    if own.captured:
        return _where_in_cells(own.label, dict(own.captured.texts), places)
    assert own.path is not None
    in_helper = ""
    own_file = os.sep + place_in_scratch(own, own.path)
    sources = {os.sep + place_in_scratch(own, path): text for path, text in own.helpers}
    sources[own_file] = own.source
    own_line, last = 0, None
    for file, line, variables in places:
        if line and file.endswith(own_file):
            own_line, in_helper = line, ""
        elif line and is_students(file):
            in_helper = f", in {Path(file).name}, line {line}"
        for end, source in sources.items():
            last = (source, line, variables) if line and file.endswith(end) else last
    in_file = f", {place_in(own.source, own_line)}" if own_line else ""
    return f"{own.label}{in_file}{in_helper}", excerpt(*last) if last else ""


def _where_in_cells(
    label: str, texts: Mapping[str, bytes], places: Iterable[Place]
) -> tuple[str, str]:
    """The last line reached, and its code. A cell has no name, so its function is named."""
    reached = [(texts[file], line, held) for file, line, held in places if line and file in texts]
    if not reached:
        return label, ""
    text, line, variables = ([place for place in reached if place[0]] or reached)[-1]
    functions = [
        f" in {node.name}()"
        for node in ast.walk(parsed(text) or ast.Module([], []))
        if isinstance(node, ast.FunctionDef) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    return f"{label}, line {line}{''.join(functions[-1:])}", excerpt(text, line, variables)
