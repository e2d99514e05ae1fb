"""Larger type in a window with room to spare."""

from PySide6.QtWidgets import QWidget

from bandit_gui.widgets.look import ROOMY_GROWTH, scaled

_ROOMY_WIDTH, _ROOMY_HEIGHT = 1700, 850


def growth(widget: QWidget) -> float:
    """It goes by the window's size, which the type cannot change."""
    room = widget.window().size()
    is_roomy = room.width() >= scaled(_ROOMY_WIDTH) and room.height() >= scaled(_ROOMY_HEIGHT)
    return ROOMY_GROWTH if is_roomy else 1
