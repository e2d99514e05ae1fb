"""A home folder that takes nothing more, beside other folders that do."""

import errno
import os
from pathlib import Path

CAUSES = {"full": "No space left on device", "read-only": "Read-only file system"}


def spoil(monkeypatch, home, how="full"):
    """Until `monkeypatch.undo()`. A full disk still makes folders, and a read-only one does not."""
    number = errno.ENOSPC if how == "full" else errno.EROFS
    open_path, make_folder = Path.open, os.mkdir

    def refuse_in_home(path):
        if Path(path).resolve().is_relative_to(home.resolve()):
            raise OSError(number, CAUSES[how])

    def opened(path, mode="r", *more, **named):
        if mode not in ("r", "rb") and path.parent.is_dir():
            refuse_in_home(path)
        return open_path(path, mode, *more, **named)

    def made(path, *more):
        if how != "full" and not Path(path).exists():
            refuse_in_home(path)
        make_folder(path, *more)

    monkeypatch.setattr(Path, "open", opened)
    monkeypatch.setattr(os, "mkdir", made)
