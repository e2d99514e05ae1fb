"""The stamp across a machine that the person has rigged."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bandit_gui.widgets.canvas import draw_text, fill_box, first_that_fits
from bandit_gui.widgets.look import theme

_TILT = -9


def draw_rigged_stamp(painter: QPainter, cabinet: QRectF) -> None:
    """It lies across the foot, so that the number and the reels stay in view."""
    width = cabinet.width() * 0.8
    height = min(max(width / 4, 16), cabinet.height() / 2)
    size, stamp = round(height * 0.55), QRectF(-width / 2, -height / 2, width, height)
    painter.save()
    painter.translate(cabinet.center().x(), cabinet.bottom() - height * 0.9)
    painter.rotate(_TILT)
    fill_box(painter, stamp.adjusted(-2, -2, 2, 2), theme().card, 5)
    fill_box(painter, stamp, theme().danger, 4)
    text = first_that_fits(("RIGGED", "×"), width * 0.9, size)
    draw_text(painter, stamp, text, theme().card, size, bold=True)
    painter.restore()
