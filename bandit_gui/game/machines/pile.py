"""Batched reports: a slip beside the machine for each pull that waits, or was just reported."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bandit_gui.game.machines.state import MachineState
from bandit_gui.widgets.canvas import fill_box
from bandit_gui.widgets.look import theme

_THINNEST_SLIP = 3


def draw_pile(painter: QPainter, tray: QRectF, state: MachineState) -> None:
    """Draw the slips. A whole batch fills the tray, and reported wins lie at the bottom."""
    colours, pitch = theme(), tray.height() / state.batch
    wins = round(sum(state.news)) if state.payout and state.payout.binary else len(state.news)
    layers = (
        (state.waiting, colours.gold),
        (wins, colours.text if state.words.sober else colours.success),
        (len(state.news) - wins, colours.disabled),
    )
    fill_box(painter, tray, colours.raised, 2)
    top = tray.bottom()
    for count, colour in layers:
        # Slips too thin to tell apart make one block.
        slips = [1] * count if pitch >= _THINNEST_SLIP else [count] if count else []
        for thickness in slips:
            top -= thickness * pitch
            height = max(thickness * pitch - (1 if thickness == 1 else 0), 1.5)
            fill_box(painter, QRectF(tray.left(), top, tray.width(), height), colour, 1)
