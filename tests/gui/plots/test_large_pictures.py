"""A large picture is painted in steps, between the window's events."""

from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication, QImage

from bandit_engine.charts.chart import Bars, Chart, Line
from bandit_engine.charts.scales import Scale
from bandit_gui.plots import figure_files
from bandit_gui.plots.exportable import exportable_chart
from bandit_gui.plots.figure_files import copy_picture, image_of, image_steps, save_figure
from bandit_gui.plots.figure_style import FigureStyle


def crossing_curves(centimetres, count=3):
    x = np.arange(20.0)
    ys = np.random.default_rng(1).random((count, 20))
    lines = tuple(Line(f"P{n}", n, x, y, error=(y - 0.1, y + 0.1)) for n, y in enumerate(ys, 1))
    chart = Chart("Regret", Scale(0, 20), Scale(0, 1), lines)
    return replace(exportable_chart(chart), style=FigureStyle(centimetres, centimetres))


def test_a_small_picture_of_many_curves_is_made_in_steps(launch):
    user = launch()
    copy_picture(user.play, crossing_curves(5, count=20))
    assert user.dialog.windowTitle() == "Making the picture"
    user.wait_until(lambda: user.notice == "The picture is on the clipboard.")
    QGuiApplication.clipboard().clear()


def test_a_large_copy_is_the_picture_that_one_painting_gives(launch):
    user, figure = launch(), crossing_curves(15)
    QGuiApplication.clipboard().clear()
    copy_picture(user.play, figure)
    assert user.dialog.windowTitle() == "Making the picture"
    user.wait_until(lambda: user.notice == "The picture is on the clipboard.")
    below_title = QRect(0, 200, 2268, 2068)  # Qt smooths large type differently the first time.
    copied = QGuiApplication.clipboard().image()
    assert copied.copy(below_title) == image_of(figure).copy(below_title)
    QGuiApplication.clipboard().clear()


def test_each_curve_and_band_has_a_step(launch):
    launch()  # It checks that no widget is left behind.
    assert list(image_steps(crossing_curves(5))) == pytest.approx(np.arange(8) / 8)
    stopped = image_steps(crossing_curves(5))
    next(stopped)
    stopped.close()


def test_each_series_of_bars_has_a_step_and_is_painted_once(launch):
    launch()
    left, heights = np.arange(4.0), np.array([0.2, 0.4, 0.3, 0.6])
    bars = tuple(
        Bars(f"P{n}", n, left + n / 4, left + (n + 1) / 4, heights, tuple("abcd"), heights + 0.2)
        for n in range(3)
    )
    figure = exportable_chart(Chart("", Scale(0, 4), Scale(0, 1), bars=bars))
    figure = replace(figure, style=FigureStyle(10, 6, 9))
    steps = image_steps(figure)
    assert [next(steps) for _ in range(5)] == pytest.approx(np.arange(5) / 5)
    with pytest.raises(StopIteration) as end:
        next(steps)
    assert end.value.value == image_of(figure)


def test_the_window_goes_on_while_a_named_picture_is_still_packed(launch, tmp_path):
    user, may_pack = launch(), Event()
    figure_files._PACKER.submit(may_pack.wait)
    try:
        save_figure(user.play, crossing_curves(5), "png")
        user.pick_file(tmp_path / "a.png")
        assert user.dialog.windowTitle() == "Making the picture"
    finally:
        may_pack.set()
    user.wait_until(lambda: user.notice == "Saved a.png.")
    assert QImage(str(tmp_path / "a.png")).size().toTuple() == (756, 756)  # 384 to an inch.
