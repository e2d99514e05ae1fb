"""Reporting a file that the app stored, and cannot read any more."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.files.keeping import set_aside
from bandit_gui.widgets.notice import Notice, tell


def set_aside_and_tell(path: Path, why: InputError, widget: QWidget) -> None:
    """Rename a damaged or newer file, so that nothing reads or overwrites it, and say so."""
    with suppress(OSError):
        set_aside(path)
        notice = Notice(f"{path} was set aside. {why}", stays=True)
        QTimer.singleShot(0, widget, lambda: tell(widget, notice))  # Once it is in its window.
