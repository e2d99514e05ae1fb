import re
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pypdfium2
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

from bandit_gui.plots.exportable import exportable_table
from bandit_gui.plots.figure_files import exported, image_of
from bandit_gui.plots.figure_style import FigureStyle


def brightness(image):
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    rows = np.frombuffer(grey.constBits(), np.uint8).reshape(grey.height(), -1)
    return rows[:, : grey.width()].copy()


def first_line_height(image):
    inked = np.flatnonzero((brightness(image) < 128).any(axis=1))
    return np.flatnonzero(np.diff(inked) > 1)[0] + 1


@pytest.fixture
def user(launch):
    user = launch("--mode watch")
    user.press(*["Right"] * 6)
    return user


def test_a_chosen_style_is_saved_and_remembered(user, launch, tmp_path):
    user.click(user.play.regret.export)
    user.choose("Make a figure…")
    assert user.dialog.width() <= 683 and user.dialog.height() <= 700
    user.type("Width (cm)", "900")
    user.click("Save…")
    assert "From 4 to 60 cm." in user.all_words(user.dialog)
    for field, text in (("Width (cm)", "12,7"), ("Height (cm)", "7.62 cm"), ("Title", "Mine")):
        user.type(field, text)
    user.click("PDF")
    user.click("Save…")
    user.pick_file(tmp_path / "mine.pdf")
    box = re.search(rb"/MediaBox \[(.*?)\]", (tmp_path / "mine.pdf").read_bytes())[1]
    assert [float(side) for side in box.split()] == [0, 0, 360, 216]  # 5 by 3 inches.

    later = launch()
    later.click(later.play.machines_panel.export)
    later.choose("Save as PNG…")
    later.pick_file(tmp_path / "machines.png")
    later.wait_until(lambda: later.notice == "Saved machines.png.")
    image = QImage(str(tmp_path / "machines.png"))
    assert image.width() / image.dotsPerMeterX() == pytest.approx(0.127, rel=0.001)


def test_every_kind_of_figure_follows_the_style_and_leaves_the_window_alone(user):
    user.press("B")
    play = user.play
    table = exportable_table("Totals", [("Policy", "Regret"), ("UCB", 3.5)], "", list)
    parts = [
        part.exportable()
        for part in (play.regret, play.machines_panel, play.play_controls, play.proof)
    ]
    user.return_to_window()
    before = user.window.grab().toImage()
    for figure in (table, *parts):
        image = image_of(replace(figure, style=FigureStyle(16, 9, 9)))
        pixels = brightness(image)
        assert pixels.shape == (4 * 340, 4 * 605) and np.median(pixels) > 235
        assert pixels[150:].min() < 100
        dark = image_of(replace(figure, style=FigureStyle(16, 9, 9, white=False)))
        assert np.median(brightness(dark)) < 60
    image_of(replace(parts[1], style=FigureStyle(40, 30, 6)))
    user.return_to_window()
    assert user.window.grab().toImage() == before


def test_a_white_figure_of_a_widget_is_the_light_themes_and_restyles_nothing_else(user):
    def picture():
        figure = user.play.machines_panel.exportable()
        return image_of(replace(figure, style=FigureStyle(16, 9, 9, titled=False)))

    with patch.object(QApplication, "setStyleSheet", None):
        in_the_dark = picture()
    user.command("Light theme")
    assert picture() == in_the_dark


def test_the_type_size_and_the_title(user):
    def picture(title, **style):
        figure = user.play.regret.exportable()
        return image_of(replace(figure, title=title, style=FigureStyle(**style)))

    small, large = (first_line_height(picture("HI", type_size=size)) for size in (10, 20))
    assert large == pytest.approx(2 * small, abs=2)
    assert picture("HI") != picture("HO") and picture("HI", titled=False) == picture("")


def test_the_axes_curves_and_footnote_are_renamed_in_the_figure_alone(user, tmp_path):
    chart = user.play.regret.view.chart
    first, second, *others = (line.label for line in chart.lines)
    user.click(user.play.regret.export)
    user.choose("Make a figure…")
    user.type("Horizontal axis", "Runde")
    user.type("Vertical axis", "<b>Reue</b>")
    user.type("Footnote", "R&amp;D")
    user.type("Its name", second)  # The two swap names.
    user.find("Curve", QComboBox).setCurrentIndex(1)
    user.type("Its name", first)
    user.find("Curve", QComboBox).setCurrentIndex(0)
    assert user.find("Its name", QLineEdit).text() == second
    assert [line.label for line in user.dialog.words.figure().body.lines] == [
        second,
        first,
        *others,
    ]
    user.click("PDF")
    user.click("Save…")
    user.pick_file(tmp_path / "mine.pdf")
    with pypdfium2.PdfDocument((tmp_path / "mine.pdf").read_bytes()) as document:
        letters = "".join(document[0].get_textpage().get_text_range().split())
    assert all(typed in letters for typed in ("Runde", "<b>Reue</b>", "R&amp;D"))
    assert "Round" not in letters
    assert user.play.regret.view.chart.x.title == "Round"


def test_the_dialog_says_when_the_type_has_no_room(user):
    user.click(user.play.machines_panel.export)
    user.choose("Make a figure…")
    assert user.dialog.remark.text() == ""
    user.type("Type size (pt)", "40")
    user.wait_until(lambda: "room for" in user.dialog.remark.text())


def test_an_svg_has_the_chosen_size(user):
    figure = replace(user.play.regret.exportable(), style=FigureStyle(12.7, 7.62))
    assert b'width="127mm" height="76.2mm"' in exported(figure, "svg")
