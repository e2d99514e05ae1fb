"""What the Learn screen needs of the main window, which it may not import."""

from typing import Protocol, cast

from PySide6.QtWidgets import QWidget

from bandit_gui.widgets.layouts import main_window_of


class _Display(Protocol):
    projecting: bool

    def toggle_projector(self) -> None: ...

    def remember_window(self) -> None: ...


class HostWindow(Protocol):
    display: _Display

    def show_screen(self, name: str) -> None: ...


def host_of(widget: QWidget) -> HostWindow:
    return cast(HostWindow, main_window_of(widget))
