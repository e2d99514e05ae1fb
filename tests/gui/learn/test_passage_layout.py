"""Where a lesson's words and formulas are painted."""

import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from bandit_engine.lessons.markup import parse_passage
from bandit_gui.learn.passage_layout import PassageLayout
from bandit_gui.widgets.typesetting import typeset

pytestmark = pytest.mark.usefixtures("application")
MARGIN = 20


def laid_out(text, width):
    passage = parse_passage(text)
    return PassageLayout(passage, width, 20, {tex: typeset(tex) for tex in passage.formulas})


def test_a_quote_has_a_bar_and_a_heading_is_larger():
    def picture(text):
        image = QImage(200, 60, QImage.Format.Format_RGBA8888)
        image.fill(0)
        with QPainter(image) as painter:
            laid_out(text, 200).paint(painter, "red")
        return np.array(image.constBits()).reshape(60, 200, 4)[..., 3] > 100

    assert picture("> .")[5:20, 1].all() and not picture("- .")[5:20, 1].any()
    assert picture("# Word").sum() > 1.4 * picture("**Word**").sum()
    assert (picture("*Word*") != picture("Word")).any()


def ink(layout, zoom=1):
    """The pixels painted in red, with a margin round the layout's corner."""
    image = QImage(400 * zoom, 400 * zoom, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        painter.scale(zoom, zoom)
        painter.translate(MARGIN, MARGIN)
        layout.paint(painter, "red")
    pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)
    assert not pixels[..., 1:3].any()
    return pixels[..., 3] > 100


def runs(flags):
    return np.flatnonzero(np.diff(flags)).reshape(-1, 2)


@pytest.mark.parametrize("zoom", [1, 3])
@pytest.mark.parametrize("rest", ["", r" $\frac{a}{b}$"])
def test_a_formula_stands_on_the_baseline_between_its_neighbours(zoom, rest):
    painted = ink(laid_out(rf"I $\Delta$ I{rest}", 300), zoom)
    letters = runs(painted.any(axis=0))[:3]
    feet = [runs(painted[:, left : right + 1].any(axis=1)).max() for left, right in letters]
    assert len(feet) == 3 and max(feet) - min(feet) <= 1


@pytest.mark.parametrize(
    "text",
    [r"$$\sum_t^T \frac{a+b+c+d+e+f}{g}$$", r"$\sqrt{\frac{T^2}{b}}$", "$$x$$", "$T^2$", "w" * 40],
)
def test_everything_fits_a_narrow_column(text):
    layout = laid_out(text, 150)
    rows, columns = np.array(ink(layout).nonzero()) - MARGIN
    assert columns.min() >= 0 and columns.max() < 150
    assert rows.min() >= 0 and rows.max() < layout.height


@pytest.mark.parametrize("tex", ["x+y", r"\frac{a}{b}"])
def test_a_comma_stays_with_its_formula(tex):
    for width in range(80, 220):
        document = laid_out(f"some words ${tex}$, more", width).document
        lines, comma = document.firstBlock().layout(), document.toPlainText().index(",")
        assert lines.lineForTextPosition(comma).textStart() <= len("some words ")


def test_html_is_shown_as_it_was_typed():
    text = '<img src="a.png"> <a href=0>b</a> \\&amp;'
    assert laid_out(text, 300).document.toPlainText() == text.replace("\\", "")


def test_a_hat_is_no_wider_than_its_letter():
    assert typeset(r"\hat{\mu}").size.width() <= 1.1 * typeset(r"\mu").size.width()


def test_a_launch_does_not_wait_for_the_parser():
    script = "import sys, bandit_gui.shell.app; sys.exit('markdown_it' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
