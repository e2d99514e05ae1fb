"""Form fields that say what is wrong beside themselves."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Generic, TypeVar, cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QListView,
    QWidget,
)

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.parsing import parse_whole_number
from bandit_gui.widgets.labels import label, tooltip
from bandit_gui.widgets.reflow import FromTheTop

Value = TypeVar("Value")


class Complaint(Exception):
    """Raised when a form's input is invalid. Its fields already show why."""


class Field(QWidget, Generic[Value]):
    """A line of text that `read` turns into a value, or refuses with an InputError."""

    edited = Signal()

    def __init__(
        self, title: str, read: Callable[[str], Value], text: str = "", hint: str = ""
    ) -> None:
        super().__init__()
        self._read = read
        self.edit = QLineEdit(text)
        self.edit.setCursorPosition(0)
        self.edit.setAccessibleName(title)
        self.edit.setPlaceholderText(hint)
        self.edit.textEdited.connect(self.edited)
        self.caption = label(title, "muted")
        self._complaint = ""
        self.setFocusProxy(self.edit)
        self._lay_out()

    def _lay_out(self) -> None:
        self.setLayout(FromTheTop(self.caption, self.edit, spacing=3))

    @cached_property
    def error(self) -> QLabel:
        """The label under the text. It is made on first use, since few fields ever need one."""
        made, lines = label(role="error", wrap=True), cast(QBoxLayout, self.layout())
        made.hide()
        above = lines.indexOf(self.edit)  # It may be inside a row, and then that is the last line.
        lines.insertWidget(above + 1 if above >= 0 else lines.count(), made)
        return made

    def value(self) -> Value:
        try:
            value = self._read(self.edit.text())
        except InputError as error:
            self.complain(str(error))
            raise Complaint from None
        self.complain("")
        return value

    def complain(self, message: str) -> None:
        """Show an error message under the field. An empty one clears it."""
        if message != self._complaint:
            self._complaint = message
            self.error.setText(message)
            self.error.setVisible(bool(message))
            self.mark(message)

    def mark(self, message: str) -> None:
        """Mark the text as invalid without showing the message. An empty one clears the mark."""
        if message != self.edit.accessibleDescription():
            self.edit.setAccessibleDescription(message)
            self.edit.setProperty("invalid", bool(message))
            self.edit.style().polish(self.edit)

    def explain(self, meaning: str) -> None:
        self.setToolTip(tooltip(meaning))


class SwitchField(QCheckBox):
    """A check box with a Field's `edited` and `value`."""

    edited = Signal()

    def __init__(self, title: str, on: bool) -> None:
        super().__init__(title)
        self.setChecked(on)
        self.clicked.connect(self.edited)

    def value(self) -> bool:
        return self.isChecked()


def whole_number_field(title: str, limit: Limit, value: int | None = None) -> Field[int]:
    text = "" if value is None else str(value)
    return Field(title, lambda typed: limit.check(parse_whole_number(typed)), text)


def check_all(reads: Iterable[Callable[[], object]]) -> None:
    """Read every field, so that each shows its error. Raises Complaint if any is invalid."""
    complaints = 0
    for read in reads:
        try:
            read()
        except Complaint:
            complaints += 1
    if complaints:
        raise Complaint


@contextmanager
def complaining_in(place: QLabel) -> Iterator[None]:
    """Show an InputError from the block in the label `place`, and raise Complaint instead."""
    try:
        yield
    except InputError as error:
        place.setText(str(error))
        place.show()
        raise Complaint from None
    place.hide()


class _DropDown(QComboBox):
    """A combo box that ignores the wheel unless it has the focus, so a page scrolls past it."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # The wheel alone gives it no focus.

    def showPopup(self) -> None:
        """The list shows its choices whole, however narrow the box."""
        view = self.view()
        view.setMinimumWidth(view.sizeHintForColumn(0) + 2 * view.frameWidth())
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


def combo(name: str, choices: Iterable[str]) -> QComboBox:
    box = _DropDown()
    box.setView(QListView())  # The style sheet reaches only a plain list's items.
    box.setAccessibleName(name)
    box.setMaxVisibleItems(16)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(6)
    box.addItems(list(choices))
    return box
