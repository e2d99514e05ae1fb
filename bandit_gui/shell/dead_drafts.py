"""Clearing away the drafts of files that a crash has left."""

import os
from pathlib import Path
from threading import Thread

from PySide6.QtWidgets import QWidget

from bandit_engine.files.saving import remove_dead_drafts
from bandit_gui.services.preferences import Preferences
from bandit_gui.widgets.files import SaveWatcher


def clear_dead_drafts(window: QWidget, settings: Preferences) -> None:
    """Delete half-written files in the app's own folders, and in that of the last save."""

    def clear(home: Path, saved_in: str) -> None:
        for folder, _, _ in os.walk(home):
            remove_dead_drafts(Path(folder))
        if saved_in:
            remove_dead_drafts(Path(saved_in))

    # That folder may be on a network that no longer answers.
    Thread(target=clear, args=(settings.home, settings.values.saved_in), daemon=True).start()
    SaveWatcher(window).saving_in.connect(lambda folder: settings.change(saved_in=str(folder)))
