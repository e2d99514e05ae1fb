"""A frame repaints only what has changed, and must look as if all had been painted afresh."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication

from bandit_gui.plots.shapes import fill_kept_polygon, polygon_from
from bandit_gui.widgets.canvas import fill_polygon
from tests.tours import toured


def levels(image):
    plain = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(plain.constBits(), np.uint8).astype(int)


@pytest.mark.parametrize(("rounds", "tool"), toured([(60, ""), (2000, ""), (60, "B")], (60, "B")))
def test_frame_after_frame_leaves_no_trace(launch, rounds, tool):
    user = launch(f"--mode watch --rounds {rounds}")
    user.press(*tool)
    for move in [1] * 12 + [25, -20, 1]:
        user.play.controller.shift(move)
        for _ in range(3):
            QApplication.processEvents()
        shown = user.window.screen().grabWindow(user.window.winId()).toImage()
        for part in (
            user.play.play_controls.timeline,
            *user.play.scoreboard.ledger.rows,
            user.play.proof.ledger,
        ):
            if part.isVisible():
                box = part.visibleRegion().boundingRect()
                place = box.translated(part.mapTo(user.window, QPoint()))
                fresh = levels(part.grab(box).toImage())
                assert abs(levels(shown.copy(place)) - fresh).max() <= 1  # Clipping rounds anew.


@pytest.mark.parametrize("zoom", [1, 1.25, 2])
def test_a_kept_shape_has_the_pixels_of_a_drawn_one(zoom, application):
    x, y = np.array([10.3, 40.6, 25.2]), np.array([5.1, 9.7, 44.4])
    images = []
    for kept in (False, True, True):
        images.append(QImage(100, 100, QImage.Format.Format_RGB32))
        images[-1].fill(QColor("navy"))
        with QPainter(images[-1]) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(zoom, zoom)
            if kept:
                fill_kept_polygon(painter, x, y, QColor("gold"))
            else:
                fill_polygon(painter, polygon_from(x, y), "gold")
    assert images[0] == images[1] == images[2]
