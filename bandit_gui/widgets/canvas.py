"""A painted widget that follows the interface's scale, and what painters share."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPolygonF,
    QSinglePointEvent,
    QStaticText,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from bandit_engine.policies.styles import marker_shape
from bandit_gui.widgets.look import font, legible, look, scaled, theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
AS_ZEROS = str.maketrans("123456789", "000000000")  # To measure figures that keep changing.
_OPAQUE = Qt.WidgetAttribute.WA_OpaquePaintEvent
_SVG, _NO_PEN = QPaintEngine.Type.SVG, QPen(Qt.PenStyle.NoPen)


class Canvas(QWidget):
    """A widget that subclasses paint and measure in design units, which are pixels at zoom 1."""

    def __init__(self, width: float = 0, height: float = 0, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._least = (width, height)
        self.exposed = QRectF()  # The part that is being painted.

    def paint(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    def set_least_size(self, width: float, height: float) -> None:
        if self._least != (width, height):
            self._least = (width, height)
            self.updateGeometry()

    def minimumSizeHint(self) -> QSize:
        return QSize(scaled(self._least[0]), scaled(self._least[1]))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.exposed = design_box(event)
        with painting(self, theme().card) as painter:
            self.paint(painter, design_area(self))


@contextmanager
def painting(widget: QWidget, background: QColor | str | None = None) -> Iterator[QPainter]:
    """A painter in design units. It ends even on an error, or Qt would abort."""
    painter = QPainter(widget)
    try:
        if background:
            # Spares repainting the card behind. Set each time: a new style sheet clears it.
            widget.setAttribute(_OPAQUE)
            painter.fillRect(widget.rect(), QColor(background))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(look().zoom, look().zoom)
        yield painter
    finally:
        painter.end()


def pixels_per_unit(painter: QPainter) -> float:
    """The resolution at which to cache an image. It is finer for an SVG or a PDF."""
    on_pixels = painter.paintEngine().type() == QPaintEngine.Type.Raster
    return painter.deviceTransform().m11() * (1 if on_pixels else 4)


def design_area(widget: QWidget) -> QRectF:
    """The widget's rectangle, in design units."""
    return QRectF(0, 0, widget.width() / look().zoom, widget.height() / look().zoom)


def design_box(event: QPaintEvent) -> QRectF:
    """The rectangle to be repainted, in design units."""
    box = QRectF(event.rect())
    return QRectF(box.topLeft() / look().zoom, box.size() / look().zoom)


def repaint_part(widget: QWidget, box: QRectF) -> None:
    widget.update(QRectF(box.topLeft() * look().zoom, box.size() * look().zoom).toAlignedRect())


def design_point(event: QSinglePointEvent) -> QPointF:
    """The pointer's position, in design units."""
    return event.position() / look().zoom


def has_keyboard_focus(widget: QWidget) -> bool:
    """Whether the widget has the focus and the user moves it by keyboard, so needs a ring."""
    by_keyboard = widget.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    return widget.hasFocus() and by_keyboard


def draw_focus_ring(painter: QPainter, widget: QWidget, radius: float = 8) -> None:
    if has_keyboard_focus(widget):
        outline_box(painter, design_area(widget).adjusted(1, 1, -1, -1), theme().text, radius, 2)


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str,
    size: int = 12,
    align: Qt.AlignmentFlag = CENTRE,
    *,
    bold: bool = False,
) -> None:
    """One line of plain text. It may overflow `box`: see `elided`."""
    if not text:
        return
    size, tabular = legible(size), align == RIGHT
    line, type_face, width, height = _laid_out(text, size, bold, tabular)
    share = 0 if align == LEFT else 1 if tabular else 0.5
    left, top = box.x() + share * (box.width() - width), box.y() + (box.height() - height) / 2
    if painter.paintEngine().type() is _SVG:
        # As outlines: whoever opens the file is unlikely to have the font.
        letters = QPainterPath()
        letters.addText(left, top + _metrics(size, bold).ascent(), type_face, text)
        letters.setFillRule(Qt.FillRule.WindingFill)
        painter.fillPath(letters, QColor(colour))
        return
    painter.setFont(type_face)
    painter.setPen(colour)
    painter.drawStaticText(QPointF(left, top), line)


def wrapped(text: str, width: float, size: int, *, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size, bold=bold) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


@lru_cache(maxsize=4096)
def _laid_out(
    text: str, size: int, bold: bool, tabular: bool
) -> tuple[QStaticText, QFont, float, float]:
    """A shaped line with its font, width and height.

    Cached, as shaping costs more than painting.
    """
    line, type_face = QStaticText(text), font(size, bold=bold, tabular=tabular)
    line.setTextFormat(Qt.TextFormat.PlainText)
    line.prepare(QTransform(), type_face)
    return line, type_face, line.size().width(), line.size().height()


@cache
def _metrics(size: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(font(size, bold=bold))


def text_width(text: str, size: int = 12, *, bold: bool = False) -> float:
    return _advance(text, legible(size), bold)


def drawn_width(text: str, size: int, *, bold: bool) -> float:
    """`text_width` of a text that is about to be drawn, which is then shaped only once."""
    return _laid_out(text, legible(size), bold, False)[2]


def _fits(text: str, width: float, size: int) -> bool:
    """Whether the text fits. A short figure is not measured: no digit is as wide as it is high."""
    plainly = len(text) * legible(size) <= width and text.replace(".", "").isdecimal()
    return plainly or text_width(text, size) <= width


@lru_cache(maxsize=4096)
def _advance(text: str, size: int, bold: bool) -> float:
    return _metrics(size, bold).horizontalAdvance(text)


def elided(
    text: str, width: float, size: int = 12, *, bold: bool = False, in_middle: bool = False
) -> str:
    """The text, cut to `width` with an ellipsis. `in_middle` suits names with like beginnings."""
    if text_width(text, size, bold=bold) <= width + 1:
        return text
    mode = Qt.TextElideMode.ElideMiddle if in_middle else Qt.TextElideMode.ElideRight
    return _metrics(legible(size), bold).elidedText(text, mode, width + 1)


def first_that_fits(texts: Iterable[str], width: float, size: int = 12) -> str:
    """The first of `texts` that fits in `width`, or "" if none does."""
    return next((text for text in texts if _fits(text, width, size)), "")


def pen(colour: QColor | str, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(QBrush(QColor(colour)), width, style, Qt.PenCapStyle.FlatCap)


kept_pen = lru_cache(maxsize=64)(pen)  # For each frame's use. It is shared, so never change it.


def fill_box(painter: QPainter, box: QRectF, fill: QBrush | QColor | str, radius: float) -> None:
    painter.setPen(_NO_PEN)
    painter.setBrush(QColor(fill) if isinstance(fill, str) else fill)
    painter.drawRoundedRect(box, radius, radius)


def fill_polygon(painter: QPainter, corners: QPolygonF, fill: QColor | str) -> None:
    painter.setPen(_NO_PEN)
    painter.setBrush(QColor(fill))
    painter.drawPolygon(corners)


def outline_box(painter: QPainter, box: QRectF, colour: str, radius: float, width: float) -> None:
    painter.setPen(pen(colour, width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, radius, radius)


def draw_dot(painter: QPainter, centre: QPointF, radius: float, fill: str, rim: str = "") -> None:
    painter.setPen(kept_pen(rim, 1.5) if rim else _NO_PEN)
    painter.setBrush(QColor(fill))
    painter.drawEllipse(centre, radius, radius)


def polygon(centre: QPointF, radii: list[float], turn: float = 0) -> QPolygonF:
    """Corners at equal angles round `centre`, from the top, after `turn` of a full turn."""
    return _corners(tuple(radii), turn).translated(centre)


@cache
def _corners(radii: tuple[float, ...], turn: float) -> QPolygonF:
    angles = (math.tau * (corner / len(radii) + turn) for corner in range(len(radii)))
    return QPolygonF(
        [
            QPointF(radius * math.sin(angle), -radius * math.cos(angle))
            for radius, angle in zip(radii, angles, strict=True)
        ]
    )


def draw_marker(
    painter: QPainter, centre: QPointF, style_index: int, colour: str, size: float = 4.5
) -> None:
    fill_polygon(painter, _marker(style_index, size).translated(centre), colour)


@cache
def _marker(style_index: int, size: float) -> QPolygonF:
    radii, turn = marker_shape(style_index)
    return _corners(tuple(size * radius for radius in radii), turn)
