"""The application, as the desktop sees it."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class Application(QApplication):
    """A QApplication that signals the files that macOS hands over from the Finder or Dock."""

    file_opened = Signal(Path)

    def __init__(self) -> None:
        # macOS sends the arguments as such events too. Qt drops those that it was given.
        super().__init__(sys.argv)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)
