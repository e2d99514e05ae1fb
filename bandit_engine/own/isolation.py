"""Runs a student's policy in a process of its own, and turns its mistakes into messages.

This guards against mistakes. It is not a sandbox: the code can do all that its user can.
"""

import faulthandler
import gc
import io
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from types import ModuleType
from typing import IO, Any, TypeVar

import numpy as np

from bandit_engine.base.errors import InputError
from bandit_engine.own.classes import several_policies
from bandit_engine.own.code import OwnCode, PlayProgress
from bandit_engine.own.mistakes import cause_of_death, describe, out_of_memory
from bandit_engine.own.scratch import remove_from_inside, scratch_folder
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy, is_own
from bandit_engine.processes import interrupts
from bandit_engine.processes.memory import bytes_held
from bandit_engine.processes.tracking import OnProgress

Outcome = TypeVar("Outcome")
Work = Callable[[OwnCode], Outcome]

ROUND_SECONDS = 30.0
MOST_MEMORY = 1_000_000_000
_BEAT_SECONDS = 0.1
_TRACEBACK_FILE = "traceback"
_CHILD_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # The order of a set of strings must not vary between processes.
    "PYTHONSAFEPATH": "1",  # A random.py in the working folder must not break the start.
    "OPENBLAS_NUM_THREADS": "1",  # Workers fill the cores already, and threads slow the start.
    "MPLBACKEND": "agg",  # plt.show() must not wait for anybody.
}
_starting = threading.Lock()


def isolated(
    own: Policy,
    work: Work[Outcome],
    progress: OnProgress | None,
    patience: float = math.inf,
    *,
    in_a_crowd: bool = False,
    while_starting: OnProgress | None = None,
    spare_memory: int = 0,
) -> Outcome:
    """Run `work` on the student's code in a child process, and return its result.

    `work` must be picklable. `progress` is called often, and an error from it ends the child.
    A fault in the code raises a PolicyMistake.

    `patience` shortens the wait for an answer. A child `in_a_crowd` is one of hundreds, so it
    starts in the quickest way, and what it prints is dropped. `while_starting` stands in for
    `progress` until the child has loaded Python and the libraries. `spare_memory` is the bytes that
    the app itself needs there for a very large world.
    """
    assert is_own(own)
    if own.path is None:
        raise InputError(
            f"A saved game does not hold the code of {own}. Open that file to play on."
        )
    if own.needs_class:
        raise describe(own, several_policies(own, own.classes), 0)
    seconds = min(patience, ROUND_SECONDS)
    inbox, outbox = multiprocessing.Pipe(duplex=False)
    with scratch_folder() as scratch, inbox:
        traceback_file = scratch / _TRACEBACK_FILE
        traceback_file.touch()
        arguments = (own, work, outbox, scratch, seconds, in_a_crowd)
        with outbox, _clean_start():
            context = _quickest_context() if in_a_crowd else multiprocessing.get_context("spawn")
            child = context.Process(target=_serve, args=arguments, daemon=True)
            with interrupts.held_back():
                child.start()
        try:
            with suppress(OSError):  # On Windows, if the child is gone already.
                while while_starting and not inbox.poll(_BEAT_SECONDS):
                    while_starting(0)
            # The child's watchdog sees to it that this wait ends.
            while message := _next_message(inbox):
                kind, content = message
                if kind == "outcome":
                    outcome: Outcome = content
                    return outcome
                if kind == "mistake":
                    raise content
                # From here, since a loop in C code keeps the child's own threads waiting.
                if bytes_held(child) > MOST_MEMORY + spare_memory:
                    raise out_of_memory(own, MOST_MEMORY)
                if progress:
                    progress(content)
            dump = traceback_file.read_text("ascii", "replace")
            raise cause_of_death(own, dump, seconds)
        finally:
            child.kill()
            child.join()


def _quickest_context() -> Any:
    """On Linux, copies of one process that has the libraries and has run no student's code."""
    if sys.platform == "linux" and not getattr(sys, "frozen", False):
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload(["bandit_engine.api", "numpy.random", "scipy.special"])
        # Its socket needs a short path.
        with suppress(OSError), interrupts.held_back():
            forkserver.ensure_running()
            return multiprocessing.get_context("forkserver")
    return multiprocessing.get_context("spawn")


def _next_message(inbox: Connection) -> tuple[str, Any] | None:
    """The child's next message, or None once the child is gone."""
    try:
        return inbox.recv() if inbox.poll(2 * _BEAT_SECONDS) else ("progress", 0)
    except (EOFError, OSError):
        return None


@contextmanager
def _clean_start() -> Iterator[None]:
    """Give a spawned process its environment, and stop it running the caller's script again."""
    with _starting:
        main, before = sys.modules["__main__"], {n: os.getenv(n) for n in _CHILD_ENVIRONMENT}
        sys.modules["__main__"] = ModuleType("__main__")
        os.environ.update(_CHILD_ENVIRONMENT)
        try:
            yield
        finally:
            sys.modules["__main__"] = main
            for name, value in before.items():
                if value is None:
                    del os.environ[name]
                else:
                    os.environ[name] = value


def _serve(
    own: OwnPolicy,
    work: Work[object],
    outbox: Connection,
    scratch: Path,
    seconds: float,
    muted: bool,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A print belongs with the messages, not in the results. A windowed program has neither.
    with suppress(OSError):
        sys.stdin = sys.stdin or io.StringIO()
        if muted or sys.stderr is None:
            sys.stderr = Path(os.devnull).open("w", encoding="utf-8", errors="replace")  # noqa: SIM115
            os.dup2(sys.stderr.fileno(), 2)
        os.dup2(2, 1)
    sys.stdout = sys.stderr
    np.seterr(all="ignore")  # An untried machine is 0 / 0. A NaN that matters gets its message.
    gc.freeze()  # Each run leaves a class to collect. The libraries need no search for it.
    position, finished = PlayProgress(), threading.Event()
    with (scratch / _TRACEBACK_FILE).open("w") as dump:

        def send(message: tuple[str, object]) -> None:
            try:
                outbox.send(message)
            except OSError:  # The parent has gone, so nobody else will tidy up.
                faulthandler.cancel_dump_traceback_later()
                dump.close()
                remove_from_inside(scratch)
                os._exit(0)

        faulthandler.enable(dump)
        watcher = threading.Thread(target=_watch, args=(position, finished, send, dump, seconds))
        watcher.start()
        try:
            message = "outcome", work(OwnCode(own, position, scratch))
        except BaseException as error:
            message = "mistake", describe(own, error, position.read()[1])
        finally:
            finished.set()
            watcher.join()
        send(message)


def _watch(
    position: PlayProgress,
    finished: threading.Event,
    send: Callable[[tuple[str, object]], None],
    dump: IO[str],
    seconds: float,
) -> None:
    """Report progress, and end the process once the work has stood still for `seconds`."""
    before = (-1, 0, 0)
    while True:
        is_last, now = finished.is_set(), position.read()
        if now != before:
            # faulthandler's timer needs no interpreter lock, so it ends even a loop in C code.
            faulthandler.dump_traceback_later(seconds, file=dump, exit=True)
        send(("progress", now[2] - before[2]))
        if is_last:
            return faulthandler.cancel_dump_traceback_later()
        before = now
        finished.wait(_BEAT_SECONDS)
