"""Work on a long lesson's file is done by a thread, with progress and Stop."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.lessons.covers import remember_covers, slow_covers
from bandit_engine.lessons.lesson import Lesson
from bandit_engine.lessons.own_lessons import OwnLessons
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


def read_unasked(
    parent: QWidget, path: Path, read: Callable[[Path], Lesson], then: Callable[[Lesson], object]
) -> None:
    """As `read_then`, but a lesson that cannot be read is passed over in silence."""

    def attempt(path: Path) -> Lesson | None:
        with suppress(InputError):
            return read(path)
        return None

    read_then(parent, path, attempt, lambda lesson: lesson and then(lesson))


def read_covers_then(parent: QWidget, own: OwnLessons, then: Callable[[], object]) -> None:
    """Call `then` once the covers of the user's lectures are quick to get."""
    unread = slow_covers(own.paths())
    read = partial(remember_covers, unread)
    carry_out(parent, "Reading your lectures", read, lambda _: then(), slow=bool(unread))
