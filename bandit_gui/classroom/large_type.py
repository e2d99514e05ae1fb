"""Larger type for a screen of words and tables, in a window with room to spare."""

import re

from PySide6.QtWidgets import QWidget

from bandit_engine.base.resources import RESOURCES
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.look import legible, scaled

_ROOMY_WIDTH, _ROOMY_HEIGHT, _GROWTH = 1700, 850, 1.35
_TYPE_RULE = re.compile(r"^([^{}\n]+)\{[^}]*font-size: (\d+)px", re.MULTILINE)


def fit_type(screen: QWidget) -> None:
    """It goes by the window's size, which the type cannot change."""
    room = screen.window().size()
    is_roomy = room.width() >= scaled(_ROOMY_WIDTH) and room.height() >= scaled(_ROOMY_HEIGHT)
    sheet = _enlarged_sheet() if is_roomy else ""
    if sheet != screen.styleSheet():
        screen.setStyleSheet(sheet)
        for each in screen.findChildren(FittedLabel):
            each.enlarge(_GROWTH if is_roomy else 1)


def _enlarged_sheet() -> str:
    rules = _TYPE_RULE.findall((RESOURCES / "themes/style.qss").read_text(encoding="utf-8"))
    return "\n".join(
        f"{selector}{{ font-size: {scaled(legible(int(size)) * _GROWTH)}px; }}"
        for selector, size in rules
    )
