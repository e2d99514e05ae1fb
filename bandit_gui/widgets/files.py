"""Asking for a file, and telling how saving or opening it went."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unicodedata import category

from PySide6.QtCore import QObject, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.files.saving import write_atomically
from bandit_gui.widgets.dialogs import ask, fit_to_screen, show_error
from bandit_gui.widgets.layouts import main_window_of
from bandit_gui.widgets.notice import Notice, tell

Use = Callable[[Path], object]

_LAST_FOLDER = "lastFolder"  # A property of the main window.


class SaveWatcher(QObject):
    """A child of the main window, which hears of each folder just before a file is saved in it."""

    saving_in = Signal(Path)


def reporting(parent: QWidget, action: Callable[[], object]) -> bool:
    """Call `action`, and show any InputError in a message box. True if there was none."""
    try:
        action()
    except InputError as error:
        show_error(parent, str(error))
        return False
    return True


def remember_folder(widget: QWidget, path: Path) -> None:
    """Start the next file dialog in the folder that holds `path`."""
    main_window_of(widget).setProperty(_LAST_FOLDER, str(path.absolute().parent))


def ask_to_open(
    parent: QWidget, title: str, kinds: str, use: Use, folder: Path | None = None
) -> None:
    """Ask for a file, and call `use` with it. `kinds` is a filter, such as "Lessons (*.toml)"."""
    dialog = _dialog(parent, title, use)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    if folder:
        dialog.setDirectory(str(folder))
    dialog.setNameFilters([kinds, "All files (*)"])
    dialog.open()


def ask_to_open_several(
    parent: QWidget, title: str, kinds: str, use: Callable[[list[Path]], object]
) -> None:
    dialog: QFileDialog = _dialog(
        parent, title, lambda _: use([*map(Path, dialog.selectedFiles())])
    )
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.setNameFilters([kinds, "All files (*)"])
    dialog.open()


def ask_for_folder(parent: QWidget, title: str, use: Use) -> None:
    dialog = _dialog(parent, title, use)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def ask_to_save(
    parent: QWidget, title: str, name: str, content: Callable[[], bytes], saved: Use | None = None
) -> None:
    """Ask for a path, write `content()` there, and call `saved` with the path."""

    def save(path: Path) -> None:
        save_and_tell(parent, path, content())
        if saved:
            saved(path)

    ask_where_to_save(parent, title, name, save)


def save_and_tell(parent: QWidget, path: Path, content: bytes) -> None:
    write_atomically(path, content)
    tell(parent, Notice(f"Saved {path.name}."))


def ask_where_to_save(parent: QWidget, title: str, name: str, save: Use) -> None:
    """Ask for a path, and call `save` with it.

    `name` is the suggested file name. Its suffix is added to a name that is typed without it.
    """

    def save_with_suffix(path: Path) -> None:
        if watcher := main_window_of(parent).findChild(SaveWatcher):
            watcher.saving_in.emit(path.parent)
        # Qt takes the 3 of "week.3" for a suffix, so it has neither added ours nor asked.
        if not path.name.lower().endswith(suffix.lower()):
            path = path.with_name(path.name.rstrip(".") + suffix)
            if os.path.lexists(path):
                replace = partial(reporting, parent, partial(save, path))
                ask(parent, f"{path.name} already exists. Replace it?", "Replace", replace)
                return
        save(path)

    suffix = Path(name).suffix
    dialog = _dialog(parent, title, save_with_suffix)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{suffix[1:].upper()} files (*{suffix})")
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.open()


def file_name(title: str, suffix: str) -> str:
    """A safe file name from the title's letters and digits, in any script, joined by hyphens."""
    words = "".join(
        letter if category(letter)[0] in "LMN" else " " for letter in title.lower()
    ).split()
    return f"{'-'.join(words)[:60] or 'untitled'}.{suffix}"


def _dialog(parent: QWidget, title: str, use: Use) -> QFileDialog:
    def accept() -> None:
        path = Path(dialog.selectedFiles()[0])
        remember_folder(window, path)
        reporting(parent, partial(use, path))

    window = main_window_of(parent)
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = filter(os.path.isdir, [window.property(_LAST_FOLDER) or documents, documents])
    dialog = QFileDialog(parent.window(), title, next(folders, str(Path.home())))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fit_to_screen(dialog, 760, 460)
    dialog.accepted.connect(accept)
    return dialog
