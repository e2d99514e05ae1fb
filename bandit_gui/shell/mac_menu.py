"""The application menu of macOS, which is where its users look for About."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow

from bandit_gui.widgets.commands import Command


def add_to_application_menu(window: QMainWindow, about: Command) -> None:
    """Qt moves the item there by its role, and hides the menu that is left empty."""
    action = window.menuBar().addMenu("Help").addAction(about.title)
    action.setMenuRole(QAction.MenuRole.AboutRole)
    action.triggered.connect(lambda: about.trigger())
