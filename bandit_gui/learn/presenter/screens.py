"""Which screen is the projector, and putting a window on one."""

import re
from itertools import permutations
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

_BUILT_IN = re.compile(r"eDP|LVDS|DSI|Built-in|Color LCD", re.IGNORECASE)


class ScreenPair(NamedTuple):
    """The screens that the lecturer and the class look at."""

    laptop: QScreen
    projector: QScreen

    @property
    def names(self) -> tuple[str, str]:
        """What to remember it by: a screen that is plugged in again is another object."""
        return self.laptop.name(), self.projector.name()


def screen_pairs() -> list[ScreenPair]:
    """Every way to use two screens, the likeliest first. Screens that mirror each other are one."""
    primary = QGuiApplication.primaryScreen()
    screens = sorted(
        QGuiApplication.screens(),
        key=lambda screen: (not _BUILT_IN.match(screen.name()), screen is not primary),
    )
    apart: list[QScreen] = []
    for screen in screens:
        box = screen.geometry()
        if not box.isEmpty() and not any(box.intersects(each.geometry()) for each in apart):
            apart.append(screen)
    return [ScreenPair(*pair) for pair in permutations(apart, 2)]


def projector_of(widget: QWidget) -> QScreen:
    """The screen that a lecture is likeliest to fill."""
    return next((pair.projector for pair in screen_pairs()), widget.window().screen())


def fill_screen(window: QWidget, screen: QScreen) -> None:
    put_window(window, screen, screen.geometry(), Qt.WindowState.WindowFullScreen)


def put_window(window: QWidget, screen: QScreen, box: QRect, state: Qt.WindowState) -> None:
    """Hide the window to move it: a window manager holds a full one to its screen."""
    window.hide()
    window.setScreen(screen)
    window.setGeometry(box)
    window.setWindowState(state)
    window.show()
