"""Runs a student's policy in a process of its own, and turns its mistakes into messages.

This guards against mistakes. It is not a sandbox: the code can do all that its user can.
"""

import faulthandler
import multiprocessing
import os
import random
import re
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import IO, TypeVar

import numpy as np

from bandit_engine.errors import InputError
from bandit_engine.own_code import Checked, Mistake
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.tracking import Progress

Outcome = TypeVar("Outcome")
# Given a maker of the student's policy, which takes a seed, and where to report progress.
Work = Callable[[Callable[[int], Policy], Progress], Outcome]

LARGEST_SOURCE = 1_000_000
ROUND_SECONDS = 8.0
_BEAT_SECONDS = 0.2


def read_own_policy(path: Path) -> OwnPolicy:
    """Reads the file, and runs none of it."""
    try:
        with path.open("rb") as file:
            source = file.read(LARGEST_SOURCE + 1)
    except OSError as error:
        raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from None
    if not 0 < len(source) <= LARGEST_SOURCE:
        raise InputError(f"{path.name} must hold 1 to {LARGEST_SOURCE:,} bytes of Python.")
    return OwnPolicy(path.name, source)


def isolated(own: Policy, work: Work[Outcome], progress: Progress | None) -> Outcome:
    """`work` must be picklable. An error raised by `progress` ends the child."""
    assert isinstance(own, OwnPolicy)
    if not own.source:
        raise InputError(
            f"A saved game does not hold the code of {own}. Open that file to play on."
        )
    context = multiprocessing.get_context("spawn")
    inbox, outbox = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as folder, inbox:
        last_words = Path(folder, "traceback")
        arguments = (own, work, outbox, last_words, ROUND_SECONDS)
        child = context.Process(target=_serve, args=arguments, daemon=True)
        child.start()
        outbox.close()
        try:
            while True:
                # The child's watchdog sees to it that this wait ends.
                kind, content = inbox.recv()
                if kind == "outcome":
                    outcome: Outcome = content
                    return outcome
                if kind == "mistake":
                    raise InputError(content)
                if progress:
                    progress(content)
        except (EOFError, BrokenPipeError):
            raise InputError(_cause_of_death(own, last_words)) from None
        finally:
            child.kill()
            child.join()


def _serve(
    own: OwnPolicy, work: Work[object], outbox: Connection, last_words: Path, seconds: float
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A print belongs with the messages, not in the results. A windowed program has neither.
    with suppress(OSError):
        os.dup2(2, 1)
    sys.stdout = sys.stderr
    np.seterr(all="ignore")  # An untried machine is 0 / 0. A NaN that matters gets its message.
    with last_words.open("w") as dump:
        faulthandler.enable(dump)
        watchdog = _Watchdog(dump, seconds, outbox)

        def make(seed: int) -> Policy:
            watchdog.beat(0)
            # Students reach for the global generators, and a mark must be repeatable.
            random.seed(seed)
            np.random.seed(seed % 2**32)  # noqa: NPY002
            return Checked(own, watchdog.beat)

        try:
            message = "outcome", work(make, lambda amount: outbox.send(("progress", amount)))
        except BaseException as error:
            message = "mistake", _describe(own, error, watchdog.round)
        faulthandler.cancel_dump_traceback_later()
        with suppress(OSError):  # The parent has gone.
            outbox.send(message)


class _Watchdog:
    """faulthandler's timer needs no interpreter lock, so it ends even a loop inside C code."""

    def __init__(self, dump: IO[str], seconds: float, outbox: Connection) -> None:
        self._dump, self._seconds, self._outbox = dump, seconds, outbox
        self._wound_at = -float("inf")
        self.round = 0

    def beat(self, round_number: int) -> None:
        self.round = round_number
        if (now := time.monotonic()) - self._wound_at > _BEAT_SECONDS:
            self._wound_at = now
            faulthandler.dump_traceback_later(self._seconds, file=self._dump, exit=True)
            self._outbox.send(("progress", 0))  # Fails, and so ends the work, if nobody listens.


def _describe(own: OwnPolicy, error: BaseException, round_number: int) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    line = next((f.lineno for f in reversed(frames) if f.filename == own.file_name), None)
    problem = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, Mistake):
        line, problem = error.line, str(error)
    elif isinstance(error, SyntaxError) and error.filename == own.file_name:
        line, problem = error.lineno, f"{type(error).__name__}: {error.msg}"
    when = f" (in round {round_number:,})" if round_number else ""
    return _message(own, line, problem[:300].rstrip(".") + when)


def _cause_of_death(own: OwnPolicy, last_words: Path) -> str:
    dump = last_words.read_text("ascii", "replace") if last_words.exists() else ""
    # faulthandler writes a file's name in ASCII, with escapes.
    name = re.escape(own.file_name.encode("ascii", "backslashreplace").decode())
    place = re.search(rf'File "{name}", line (\d+)', dump)
    problem = "it ended its own process, or crashed it"
    if dump.startswith("Timeout"):
        problem = (
            f"it ran for {ROUND_SECONDS:g} seconds without an answer. Is there an endless loop"
        )
    return _message(own, int(place[1]) if place else None, problem)


def _message(own: OwnPolicy, line: int | None, problem: str) -> str:
    end = "?" if problem.endswith("endless loop") else "."
    return f"{own.file_name}{f', line {line}' if line else ''}: {problem}{end}"
