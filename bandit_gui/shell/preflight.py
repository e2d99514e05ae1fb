"""Says why a window cannot open, before Qt aborts and blames the wrong thing."""

import ctypes
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

NO_CONSOLE = "BANDIT_ARCADE_NO_CONSOLE"  # Set by the Linux menu entry, whose output nobody sees.


@contextmanager
def exit_message_shown() -> Iterator[None]:
    """A windowed build has no console, so what it prints before it exits goes in a box."""
    if sys.stderr is not None and NO_CONSOLE not in os.environ:
        yield
        return
    words = io.StringIO()
    try:
        with redirect_stdout(words), redirect_stderr(words):
            yield
    except SystemExit:
        from PySide6.QtWidgets import QApplication

        from bandit_gui.widgets.dialogs import message_box

        application = QApplication(sys.argv[:1])
        text = words.getvalue().strip().removeprefix("bandit-arcade: error: ")
        is_help = text.startswith("usage:")  # Which is taller than a screen.
        box = message_box(None, "Bandit Arcade", "It takes these options." if is_help else text)
        box.setDetailedText(text if is_help else "")
        box.exec()
        application.shutdown()
        raise


def obstacle() -> str | None:
    """What stands in the way of a window, or None."""
    try:
        from PySide6 import QtWidgets  # noqa: F401 - loading it is the test.
        from PySide6.QtCore import QCoreApplication
    except ImportError as error:
        return _missing_library(error)
    if sys.platform != "linux":
        return None
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if platform not in ("", "xcb") or (not platform and os.environ.get("WAYLAND_DISPLAY")):
        return None
    display = os.environ.get("DISPLAY")
    if not display:
        return (
            "There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. "
            "Start it from a desktop, or use bandit-sim, which needs no window."
        )
    # In a standalone build, QLibraryInfo would cut the app's path at a comma.
    folders = map(Path, QCoreApplication.libraryPaths())
    try:
        for plugin in [each for path in folders for each in path.glob("platforms/libqxcb.so")][:1]:
            ctypes.CDLL(str(plugin))
    except OSError as error:
        return _missing_library(error)
    if not _x_server_answers():
        return f"The display {display} does not answer. Check the DISPLAY variable."
    return None


def _missing_library(error: Exception) -> str:
    remedy = (
        "Install the package that has it; docs/installing.md lists those for Debian and Ubuntu."
        if sys.platform == "linux"
        else "Install the app again. docs/installing.md says which systems it needs."
    )
    return f"Qt could not load a library that it needs: {error}. {remedy}"


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open, as some servers reset when their last client leaves.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
