"""Long drawing and saving, in steps between the window's events."""

import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.files.long_tables import CELLS_A_STEP, Table, save_csv, saving_csv
from bandit_gui.widgets.buttons import presses_enter
from bandit_gui.widgets.dialogs import Dialog, show_error
from bandit_gui.widgets.files import ask_where_to_save
from bandit_gui.widgets.notice import Notice, tell

# It yields the share that is done, and returns a file's content.
Steps = Generator[float, None, bytes]
_SLICE_SECONDS = 0.012
_THREADS = ThreadPoolExecutor(2)
Made = TypeVar("Made")


class StepwiseDialog(Dialog):
    """Runs a generator between the window's events, with a progress bar and Stop.

    `then` gets the generator's result, and is called only if it finished.
    """

    stopped = Signal()  # By the user.

    def __init__(
        self,
        parent: QWidget,
        title: str,
        steps: Generator[float, None, Made],
        then: Callable[[Made], object],
    ) -> None:
        super().__init__(parent, title)
        self._asker, self._steps, self._then = parent, steps, then
        self.confirm.setText("Stop")
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setAccessibleName("Progress")
        self.set_body(self.progress)
        self.fit(380, 130)
        # A key that was meant for the dialog before this one must not stop the work.
        self.progress.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.progress.setFocus()
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._work)
        self._timer.start()
        self.destroyed.connect(lambda: steps.close())  # Quitting leaves no draft of a file behind.

    def forbid_stop(self) -> None:
        """For a write on a thread, which would go on after the user was told that it had not."""
        self.confirm.setEnabled(False)

    def done(self, result: int) -> None:
        was_working = self._timer.isActive()
        if was_working and not self.confirm.isEnabled():
            return
        self._timer.stop()
        self._steps.close()
        super().done(result)
        if was_working:
            self.stopped.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not presses_enter(event):
            super().keyPressEvent(event)

    def _work(self) -> None:
        deadline = time.perf_counter() + _SLICE_SECONDS
        try:
            share = next(self._steps)
            while time.perf_counter() < deadline:
                share = next(self._steps)
        except StopIteration as end:
            self.accept()
            self._then(end.value)
        except InputError as error:
            self.reject()
            show_error(self._asker, str(error))
        else:
            self.progress.setValue(round(share * self.progress.maximum()))
            self._timer.start()


def on_thread(task: Callable[[], Made], share: float) -> Generator[float, None, Made]:
    """Steps that wait for `task`, which must not touch Qt. Stopping them does not stop it."""
    future = _THREADS.submit(task)
    while not wait([future], 0.01).done:
        yield share
    return future.result()


def ask_to_save_rows(parent: QWidget, title: str, name: str, rows: Table) -> None:
    """Ask for a path, and save the rows there as CSV. A long table shows its progress."""

    def save(path: Path) -> None:
        def confirm(_: object = None) -> None:
            tell(parent, Notice(f"Saved {path.name}."))

        if len(rows) * len(rows[0]) > CELLS_A_STEP:
            StepwiseDialog(parent, "Saving the numbers", saving_csv(path, rows), confirm).open()
        else:
            save_csv(path, rows)
            confirm()

    ask_where_to_save(parent, title, name, save)
