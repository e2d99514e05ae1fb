"""The one question that is asked before work is dropped.

Each part of the window declares what it holds, and how that can be saved elsewhere.
"""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.files.saving import SaveError
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.files import Use, reporting
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, column, row

# It asks where to save, and calls its argument once the file is written. `ask_to_save` with its
# first four arguments is one.
Save = Callable[[Use], object]


@dataclass(frozen=True)
class UnsavedWork:
    """Something that the user would lose, and any way to save it elsewhere."""

    name: str  # Such as "The tournament's results".
    why: str  # A sentence that says why it is not safe.
    save: Save | None = None


class _Declaration(QObject):
    def __init__(self, owner: QObject, keep: Callable[[], Sequence[UnsavedWork]]) -> None:
        super().__init__(owner)
        self._keep = keep

    def keep(self) -> Sequence[UnsavedWork]:
        try:
            return self._keep()
        except Exception as error:  # It must neither cost the other parts theirs nor stop a quit.
            traceback.print_exc()
            return [UnsavedWork("Some of your work", f"An unexpected error came up: {error}")]


def declare_work(owner: QObject, keep: Callable[[], Sequence[UnsavedWork]]) -> None:
    """Register `keep`, which stores what it can of `owner`'s work and returns the rest.

    `keep_all_work` calls it for as long as `owner` is in the window.
    """
    _Declaration(owner, keep)


def why_not_kept(error: InputError) -> str:
    """A sentence on why storing failed. It omits the file's name, which the user never chose."""
    if isinstance(error, SaveError):
        return f"The app could not keep it in its own folder: {error.cause}."
    return str(error)


def try_keeping(
    keep: Callable[[], object], name: str, save: Save | None = None
) -> list[UnsavedWork]:
    """Call `keep`. Return the work as unsaved if that raises an InputError, or else nothing."""
    try:
        keep()
    except InputError as error:
        return [UnsavedWork(name, why_not_kept(error), save)]
    return []


def keep_all_work(window: QWidget) -> list[UnsavedWork]:
    """Store all declared work, and return what would still be lost if the window closed now."""
    return [work for each in window.findChildren(_Declaration) for work in each.keep()]


def before_dropping(
    parent: QWidget, unsaved: Sequence[UnsavedWork], verb: str, then: Callable[[], object]
) -> None:
    """Ask about any unsaved work, and call `then` once all of it is saved or given up.

    `verb` is what the user asked for, such as "Quit".
    """
    if unsaved:
        UnsavedDialog(parent, unsaved, verb, then).open()
    else:
        then()


class UnsavedDialog(Dialog):
    """Lists unsaved work, to be saved or given up. Enter and Escape leave things as they are."""

    def __init__(
        self, parent: QWidget, unsaved: Sequence[UnsavedWork], verb: str, then: Callable[[], object]
    ) -> None:
        super().__init__(parent, "This work is not saved")
        self._asker, self._unsaved, self._verb, self._then = parent, unsaved, verb, then
        self.confirm.setText("Stay")
        self._buttons.insert(0, Button(f"{verb} without saving", self._drop))
        self.set_body(*map(self._row, unsaved), STRETCH)
        self.fit(600, 150)
        self.confirm.setFocus()

    def _row(self, work: UnsavedWork) -> QWidget:
        name, why = label(work.name, "heading", wrap=True), label(work.why, "muted", wrap=True)
        for each in (name, why):
            each.setMinimumWidth(1)  # A long path must not widen the dialog.
        line = row(column(name, why, spacing=2), spacing=12, margins=(0, 4, 0, 4), shares=[1])
        if work.save:
            line.addWidget(save := Button("Save…", partial(self._save, work, work.save)))
            save.setAccessibleName(f"Save: {work.name}")
        return boxed(line)

    def _drop(self) -> None:
        self.accept()
        reporting(self._asker, self._then)

    def _save(self, work: UnsavedWork, save: Save) -> None:
        """Save one item, then ask about the rest.

        This dialog closes first, since macOS would hold the next one back behind it.
        """
        rest = [each for each in self._unsaved if each is not work]
        go_on = partial(before_dropping, self._asker, rest, self._verb, self._then)
        self.accept()
        reporting(self._asker, partial(save, lambda _: go_on()))
