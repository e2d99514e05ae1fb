"""Live numbers are painted into a formula that was typeset before they were known."""

import numpy as np
import pytest
import ziamath.zmath
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter
from scipy.ndimage import binary_dilation

from bandit_gui.widgets.typesetting import draw_formula, template, typeset


def ink(tex):
    image = QImage(800, 160, QImage.Format.Format_Grayscale8)
    image.fill(255)
    with QPainter(image) as painter:
        draw_formula(painter, QPointF(4, 4), tex, 30, "black")
    return np.array(image.constBits()).reshape(160, 800) < 160


@pytest.mark.parametrize(
    "tex",
    [
        r"«0.912» + \sqrt{\frac{«2» \ln «10234»}{2 \cdot «78»}} = T",
        r"\sqrt{\frac{\ln «14»}{«781234» \cdot x}} \approx «−0.123»",
        r"\frac{«1,234»}{«23»} + \frac{\text{winnings}}{«234»} = e^{«123.4»} x",
        r"\left( \frac{\frac{«12345»}{y} + z}{«3»} \right) «1e-05» x",
    ],
)
def test_a_widened_formula_looks_like_one_typeset_with_its_numbers(application, tex):
    widened, whole = ink(tex), ink(tex.replace("«", r"{\text{").replace("»", "}}"))
    near = np.ones((5, 9))
    assert whole.sum() > 500
    assert not (widened & ~binary_dilation(whole, near)).any()
    assert not (whole & ~binary_dilation(widened, near)).any()


def test_a_number_that_grows_needs_no_typesetting(application, monkeypatch):
    short = typeset(template(r"\frac{«1»}{«2»} > «0.5»"))
    monkeypatch.delattr(ziamath.zmath, "Math")
    long = typeset(template(r"\frac{«1»}{«20000»} > «−0.5»"))
    assert long.size.width() > short.size.width() + 200  # Five signs of about half an em.
