"""The two buttons with which a user asks for help, in About and in the error box."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from bandit_gui.shell.log import log_path
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.dialogs import show_error


def copy_button(title: str, text: Callable[[], str]) -> Button:
    def copy() -> None:
        QGuiApplication.clipboard().setText(text())
        button.setMinimumWidth(button.width())
        button.setText("Copied")

    button = Button(title, copy)
    return button


def log_button(home: Path) -> Button:
    def show() -> None:
        if not path.exists():
            show_error(button, f"There is no log. It was deleted, or cannot be written:\n\n{path}")
        elif not QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent)):
            show_error(button, f"The log could not be shown. Its place is:\n\n{path}")

    path = log_path(home)
    button = Button("Show the log", show, tip="The log may hold the names of your files.")
    return button
