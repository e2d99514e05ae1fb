"""JSON files that the app keeps in its own folder, without being asked."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.set_aside import set_aside
from bandit_engine.files.documents import Format
from bandit_engine.files.saving import write_atomically
from bandit_gui.widgets.notice import Notice, tell


def keep(path: Path, kind: Format, body: msgspec.Struct) -> None:
    with suppress(OSError):  # The write then says what is wrong.
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps(kind.header | msgspec.to_builtins(body)).encode())


def set_aside_and_tell(path: Path, why: InputError, widget: QWidget) -> None:
    """A damaged or newer file gets a name that nothing reads or writes."""
    with suppress(OSError):
        set_aside(path)
        notice = Notice(f"{path} was set aside. {why}", stays=True)
        QTimer.singleShot(0, widget, lambda: tell(widget, notice))  # Once it is in its window.
