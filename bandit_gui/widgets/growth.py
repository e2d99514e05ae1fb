"""Larger type in a window with room to spare."""

import re
from functools import cache

from PySide6.QtWidgets import QWidget

from bandit_engine.base.resources import RESOURCES
from bandit_gui.widgets.look import legible, scaled

_ROOMY_WIDTH, _ROOMY_HEIGHT = 1700, 850
_GROWTH = 1.35
_TYPE_RULE = re.compile(r"^([^{}\n]+)\{[^}]*font-size: (\d+)px", re.MULTILINE)


def growth(widget: QWidget) -> float:
    """It goes by the window's size, which the type cannot change."""
    room = widget.window().size()
    is_roomy = room.width() >= scaled(_ROOMY_WIDTH) and room.height() >= scaled(_ROOMY_HEIGHT)
    return _GROWTH if is_roomy else 1


def enlarged_sheet(factor: float) -> str:
    """A style sheet that makes each of the theme's sizes of type so many times larger."""
    return "\n".join(
        f"{selector}{{ font-size: {scaled(legible(int(size)) * factor)}px; }}"
        for selector, size in _type_rules()
    )


@cache
def _type_rules() -> list[tuple[str, str]]:
    return _TYPE_RULE.findall((RESOURCES / "themes/style.qss").read_text(encoding="utf-8"))
