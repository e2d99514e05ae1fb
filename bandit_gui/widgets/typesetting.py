"""TeX to pictures.

Typesetting takes tens of milliseconds, too long for a frame. So a formula is typeset once with
a blank for each «marked» number, and the numbers are painted into the blanks as text.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from xml.etree import ElementTree

from PySide6.QtCore import QByteArray, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from bandit_gui.widgets.canvas import AS_ZEROS, pixels_per_unit

# Formulas are laid out at this type size, and scaled when they are drawn.
SIZE = 100
_LIVE_NUMBER = re.compile("«(.*?)»")


@dataclass(frozen=True)
class TypesetFormula:
    """A formula as SVG at type size SIZE, with the positions of its live numbers."""

    svg: bytes
    size: QSizeF
    baseline: float  # From the top.
    blanks: tuple[QRectF, ...]  # The ink of each number, were all its digits zeros.


@lru_cache(maxsize=64)
def template(tex: str) -> str:
    """The formula with its live digits as zeros. All digits are equally wide."""
    return _LIVE_NUMBER.sub(lambda number: number[0].translate(AS_ZEROS), tex)


@lru_cache(maxsize=512)
def typeset(template: str) -> TypesetFormula:
    # Imported here: it takes a quarter of a second, which the first paint need not wait for.
    from ziamath.config import config
    from ziamath.zmath import Math

    from bandit_engine.base.mathml import mathml

    config.svg2 = False  # Qt drops SVG 2 glyphs.
    count = 0

    def blank(number: re.Match[str]) -> str:
        # A box's colour is its number, by which it is found in the picture.
        nonlocal count
        count += 1
        return rf"\colorbox{{#{count:06}}}{{{number[1]}}}"

    picture = Math(mathml(_LIVE_NUMBER.sub(blank, template)), size=SIZE).svgxml()
    left, top, width, height = map(float, picture.attrib["viewBox"].split())
    blanks: dict[str, QRectF] = {}
    for element in list(picture):
        if re.fullmatch(r"#\d{6}", element.get("fill", "")):
            x, y, w, h = (float(element.attrib[key]) for key in ("x", "y", "width", "height"))
            blanks[element.attrib["fill"]] = QRectF(x - left, y - top, w, h)
            picture.remove(element)
    in_order = tuple(blanks[key] for key in sorted(blanks))
    return TypesetFormula(ElementTree.tostring(picture), QSizeF(width, height), -top, in_order)


@lru_cache(maxsize=64)
def symbols_image(template: str, scale: float, colour: str) -> QImage:
    """An image of a formula without its live numbers, at `scale` pixels to a layout unit."""
    formula = typeset(template)
    size = formula.size * scale
    image = QImage(
        int(size.width()) + 1, int(size.height()) + 1, QImage.Format.Format_ARGB32_Premultiplied
    )
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(formula.svg)).render(painter, QRectF(QPointF(), size))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
        for blank in formula.blanks:
            wiped = blank.adjusted(-2, -2, 2, 2)
            painter.fillRect(QRectF(wiped.topLeft() * scale, wiped.size() * scale), QColor("black"))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), QColor(colour))
    return image


def draw_formula(painter: QPainter, corner: QPointF, tex: str, size: float, colour: str) -> None:
    """Draw a TeX formula with its top left at `corner`, in type of this `size`."""
    shape, scale = template(tex), size / SIZE
    pixels = pixels_per_unit(painter)
    corner = QPointF(round(corner.x() * pixels), round(corner.y() * pixels)) / pixels
    image = symbols_image(shape, round(scale * pixels, 4), colour)
    painter.drawImage(QRectF(corner, QSizeF(image.size()) / pixels), image)
    blanks = typeset(shape).blanks
    if not blanks:
        return
    painter.save()
    painter.translate(corner)
    painter.scale(scale, scale)
    painter.setPen(QColor(colour))
    painter.setFont(_number_font())
    numbers = zip(_LIVE_NUMBER.findall(tex), _LIVE_NUMBER.findall(shape), blanks, strict=True)
    for number, zeros, blank in numbers:
        ink = _ink(zeros)
        shrink = min(1.0, blank.height() / ink.height())  # Less than 1 in a script.
        painter.save()
        painter.translate(blank.center())
        painter.scale(shrink, shrink)
        painter.drawText(-ink.center(), number)
        painter.restore()
    painter.restore()


@cache
def _number_font() -> QFont:
    """The font that ziamath set the symbols in."""
    data = (resources.files("ziamath.fonts") / "STIXTwoMath-Regular.ttf").read_bytes()
    [family, *_] = QFontDatabase.applicationFontFamilies(
        QFontDatabase.addApplicationFontFromData(QByteArray(data))
    )
    made = QFont(family)
    made.setPixelSize(SIZE)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


@lru_cache(maxsize=128)
def _ink(zeros: str) -> QRectF:
    return QFontMetricsF(_number_font()).tightBoundingRect(zeros)
