"""Ctrl+C at the moments when a KeyboardInterrupt would end in a traceback."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

INTERRUPTED = 130  # The exit code.


@contextmanager
def ending_at_once() -> Iterator[None]:
    """Make Ctrl+C exit at once, during a command's imports, when there is nothing to tidy up."""
    before = signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def held_back() -> Iterator[None]:
    """Defer Ctrl+C while processes start. It reaches this one afterwards, and the new ones
    never.
    """
    from multiprocessing import resource_tracker  # Too slow to come before `ending_at_once`.

    pressed: list[int] = []
    try:
        with ExitStack() as undo:
            if threading.current_thread() is threading.main_thread():
                before = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
                undo.callback(signal.signal, signal.SIGINT, before)
            if sys.platform == "win32":
                import ctypes

                # A child inherits this deafness. A press in the same instant is lost.
                ignore_ctrl_c = ctypes.windll.kernel32.SetConsoleCtrlHandler
                ignore_ctrl_c(None, True)
                undo.callback(ignore_ctrl_c, None, False)
            else:
                resource_tracker.ensure_running()  # Its start would lift the block.
                # A child inherits the block, which covers it while it imports.
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            yield
    finally:
        if pressed:
            signal.raise_signal(signal.SIGINT)
