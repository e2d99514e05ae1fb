"""TeX to pictures.

Typesetting takes tens of milliseconds, too long for a frame. So a formula is typeset once with
a blank of one digit for each «marked» number. The blanks are widened to hold their numbers, which
are painted in as text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from itertools import count
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from PySide6.QtCore import QByteArray, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from bandit_gui.widgets.canvas import AS_ZEROS, pixels_per_unit
from bandit_gui.widgets.widening import NumberBlank, Quotient, SymbolRow

# Formulas are laid out at this type size, and scaled when they are drawn.
SIZE = 100
_LIVE_NUMBER = re.compile("«(.*?)»")
_PLAIN_NUMBER = re.compile(r"−?\d[\d,.]*")
_PATH_START = re.compile(r"M ([^ ,]+)[ ,]([^ ,]+)")
_FILL = "mathbackground"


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
    picture, whole, blanks = _skeleton(_LIVE_NUMBER.sub(lambda n: f"«{_stub(n[1])}»", template))
    extra = [
        (_advance(number) - _advance(_stub(number))) * _shrink(blank, _stub(number))
        for number, blank in zip(_LIVE_NUMBER.findall(template), blanks, strict=True)
    ]

    def widened(box: QRectF) -> QRectF:
        ends = (whole.shift(x, box.center().y(), extra) for x in (box.left(), box.right()))
        return box.adjusted(next(ends), 0, next(ends), 0)

    page = whole.box.adjusted(0, 0, whole.growth(extra), 0)
    svg = Element("svg", picture.attrib, width=str(page.width()))
    svg.set("viewBox", f"{page.x()} {page.y()} {page.width()} {page.height()}")
    for mark in picture:
        svg.append(moved := Element(mark.tag, mark.attrib))
        moved.extend(mark)
        if mark.tag == "rect":
            bar = widened(_box(mark))
            moved.attrib |= {"x": str(bar.x()), "width": str(bar.width())}
        elif blanks and (start := _PATH_START.match(mark.get("d", ""))):
            shift = whole.shift(float(start[1]), float(start[2]), extra)
            moved.set("transform", f"translate({shift:.3f})")
    places = tuple(widened(blank).translated(-page.topLeft()) for blank in blanks)
    return TypesetFormula(ElementTree.tostring(svg), page.size(), -page.top(), places)


def _stub(number: str) -> str:
    """The shortest number that is as tall and as deep."""
    if not _PLAIN_NUMBER.fullmatch(number):
        return number
    return "0,0" if "," in number else "0"


@lru_cache(maxsize=512)
def _skeleton(tex: str) -> tuple[Element, SymbolRow, tuple[QRectF, ...]]:
    """A formula's SVG without its live numbers, the parts of it that can grow, and its blanks."""
    # Imported here: it takes a quarter of a second, which the first paint need not wait for.
    from ziamath.config import config
    from ziamath.zmath import Math

    from bandit_engine.base.mathml import mathml

    config.svg2 = False  # Qt drops SVG 2 glyphs.
    # Each box gets a background of its own colour, by which it is found in the picture.
    colours = (f"#{number:06}" for number in count(1))
    numbers: list[str] = []

    def blank(number: re.Match[str]) -> str:
        numbers.append(next(colours))
        return rf"\colorbox{{{numbers[-1]}}}{{{number[1]}}}"

    tree = mathml(_LIVE_NUMBER.sub(blank, tex))
    tree.set("mathcolor", "")  # Or a space would give its colour to the box before it.
    for node in tree.iter("mpadded"):
        if node.get(_FILL) in numbers:
            node.tag = "mphantom"
            node[0].set(_FILL, node.attrib.pop(_FILL))
    for node in tree.iter("mfrac"):
        if any(each.get(_FILL) in numbers for each in node.iter()):
            for part in node:
                part.set(_FILL, next(colours))

    picture = Math(tree, size=SIZE).svgxml()
    boxes: dict[str | None, QRectF] = {}
    for mark in list(picture):
        if re.fullmatch(r"#\d{6}", mark.get("fill", "")):
            boxes.setdefault(mark.get("fill"), _box(mark))  # What is inside repeats the colour.
            picture.remove(mark)

    def growing(node: Element) -> Iterator[NumberBlank | Quotient]:
        if (colour := node.get(_FILL, "")) in numbers:
            yield NumberBlank(boxes[colour], numbers.index(colour))
        elif node.tag == "mfrac" and node[0].get(_FILL) in boxes:
            yield Quotient(tuple(SymbolRow(boxes[p.get(_FILL)], tuple(growing(p))) for p in node))
        else:
            for child in node:
                yield from growing(child)

    page = QRectF(*map(float, picture.attrib["viewBox"].split()))
    return (
        picture,
        SymbolRow(page, tuple(growing(tree))),
        tuple(boxes[colour] for colour in numbers),
    )


def _box(rect: Element) -> QRectF:
    x, y, width, height = (float(rect.attrib[key]) for key in ("x", "y", "width", "height"))
    return QRectF(x, y, width, height)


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
        shrink = _shrink(blank, zeros)
        painter.save()
        painter.translate(blank.center())
        painter.scale(shrink, shrink)
        painter.drawText(-_ink(zeros).center(), number)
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


def _advance(number: str) -> float:
    return QFontMetricsF(_number_font()).horizontalAdvance(number)


def _shrink(blank: QRectF, zeros: str) -> float:
    """The size of a number's type against the formula's: less than 1 in a script."""
    return min(1.0, blank.height() / _ink(zeros).height())
