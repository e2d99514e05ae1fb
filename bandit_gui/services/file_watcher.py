"""Tells when a file has been saved, whether it was written in place or replaced."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

_SETTLE_MS = 200  # An editor may empty the file, or move it away, before it writes.

_Stamp = tuple[int, int, int] | None


class FileWatcher(QObject):
    """Watches groups of files. `saved` gives the path that a group is known by."""

    saved = Signal(Path)
    gone = Signal(Path)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stamps: dict[Path, dict[Path, _Stamp]] = {}
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._compare)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._wait_for_quiet)
        self._watcher.directoryChanged.connect(self._look_soon)

    def watch(self, path: Path, others: Iterable[Path]) -> None:
        self._stamps[path] = {file: _stamp(file) for file in (path, *others)}
        self._renew()

    def _wait_for_quiet(self) -> None:
        self._timer.start()

    def _look_soon(self) -> None:
        """A download beside the file keeps its folder busy, so this must not wait for quiet."""
        if not self._timer.isActive():
            self._timer.start()

    def _compare(self) -> None:
        self._renew()
        for path, before in list(self._stamps.items()):
            now = self._stamps[path] = {file: _stamp(file) for file in before}
            if now != before and now[path]:
                self.saved.emit(path)
            elif before[path] and not now[path]:
                self.gone.emit(path)

    def _renew(self) -> None:
        """Qt forgets a file that is replaced. Its folder tells when it is back."""
        files = {file for group in self._stamps.values() for file in group}
        wanted = {each.as_posix() for file in files for each in (file, file.parent)}
        new = wanted - {*self._watcher.files(), *self._watcher.directories()}
        if existing := list(filter(os.path.exists, new)):
            self._watcher.addPaths(existing)


def _stamp(file: Path) -> _Stamp:
    with suppress(OSError):
        found = file.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns
    return None
