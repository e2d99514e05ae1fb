"""Work on a long lesson's file is done by a thread, with progress and Stop."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandit_engine.lessons.reading import is_long_lesson
from bandit_gui.widgets.files import reporting
from bandit_gui.widgets.stepwise import Made, StepwiseDialog, on_thread


def carry_out(
    parent: QWidget,
    title: str,
    task: Callable[[], Made],
    then: Callable[[Made], object],
    *,
    slow: bool,
    writes: bool = False,
) -> None:
    """Pass the result of `task` to `then`. If it is `slow`, an InputError is shown, not raised."""

    def finish(made: Made) -> None:
        reporting(parent, partial(then, made))

    if slow:
        dialog = StepwiseDialog(parent, title, on_thread(task, 0.5), finish)
        if writes:
            dialog.forbid_stop()
        dialog.open()
    else:
        then(task())


def read_then(
    parent: QWidget, path: Path, read: Callable[[Path], Made], then: Callable[[Made], object]
) -> None:
    carry_out(parent, "Opening the lesson", partial(read, path), then, slow=is_long_lesson(path))
