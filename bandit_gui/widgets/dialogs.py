"""Dialogs. None of them runs an event loop of its own, so nothing is ever re-entered."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from bandit_gui.widgets.controls import STRETCH, Button, Item, column, label, presses_enter, row
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.tab_order import TabOrder


class Dialog(QDialog):
    """A title, a body, and Cancel beside the button that Enter presses."""

    def __init__(self, parent: QWidget, title: str, verb: str = "") -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        TabOrder(self)
        self._title = label(title, "title")
        self.confirm = Button(verb or "Close", self.accept, "primary")
        self._buttons = [Button("Cancel", self.reject), self.confirm] if verb else [self.confirm]

    def set_body(self, *items: Item) -> None:
        footer = row(STRETCH, *self._buttons)
        self.setLayout(column(self._title, *items, footer, spacing=12, margins=(20, 16, 20, 16)))

    def fit(self, width: int, height: int) -> None:
        fit_to_screen(self, width, height)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if presses_enter(event):
            self.confirm.click()
        else:
            super().keyPressEvent(event)


def fit_to_screen(dialog: QDialog, width: int, height: int) -> None:
    """This size in design units, or as much of it as the screen has."""
    dialog.resize(QSize(scaled(width), scaled(height)).boundedTo(dialog.screen().availableSize()))


def message_box(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent and parent.window())
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setText(text)
    return box


def show_error(parent: QWidget, text: str) -> None:
    message_box(parent, "Bandit Arcade", text).open()


def ask(parent: QWidget, question: str, verb: str, then: Callable[[], object]) -> None:
    """Call `then` if the user agrees. Enter and Escape both leave things as they are."""
    box = message_box(parent, "Bandit Arcade", question)
    agree = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    cancel = box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(cancel)
    box.setEscapeButton(cancel)
    box.finished.connect(lambda: then() if box.clickedButton() is agree else None)
    box.open()
