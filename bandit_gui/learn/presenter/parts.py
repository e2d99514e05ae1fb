"""The painted parts of the presenter's view.

They are dark and sized by their own window, since the app's theme and zoom suit the projector.
"""

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QWheelEvent,
)
from PySide6.QtWidgets import QLabel, QWidget

from bandit_gui.widgets.canvas import LEFT, fill_box
from bandit_gui.widgets.look import Theme, font, themes, translucent

VIEW = QSizeF(1280, 720)  # The view has at least this many units each way.
_NOTES_SIZES = range(32, 21, -2)
_PADDING = 20


def dark() -> Theme:
    return themes()["dark"]


class _Part(QLabel):
    """A label to screen readers, which paints itself in the view's units."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view, textFormat=Qt.TextFormat.PlainText)
        self.unit = 1.0

    def place(self, box: QRectF, unit: float) -> None:
        self.unit = unit
        self.setGeometry(QRectF(box.topLeft() * unit, box.size() * unit).toRect())
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(dark().window))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.unit, self.unit)
            self.paint(painter, QRectF(0, 0, self.width() / self.unit, self.height() / self.unit))


class Caption(_Part):
    """One line of text."""

    clicked = Signal()

    def __init__(
        self, view: QWidget, size: int, *, strong: bool = False, align: Qt.AlignmentFlag = LEFT
    ) -> None:
        super().__init__(view)
        self._font, self._align = font(size, bold=strong, tabular=align != LEFT), align
        self._ink = dark().text if strong else dark().muted

    def paint(self, painter: QPainter, area: QRectF) -> None:
        cut = QFontMetricsF(self._font).elidedText(
            self.text(), Qt.TextElideMode.ElideRight, area.width()
        )
        painter.setFont(self._font)
        painter.setPen(self._ink)
        painter.drawText(area, self._align, cut)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class Thumbnail(_Part):
    """A slide made small. Its text, if any, is written over it."""

    def __init__(self, view: QWidget, name: str) -> None:
        super().__init__(view)
        self.setAccessibleName(name)
        self._picture = self._small = QPixmap()

    def show_picture(self, picture: QPixmap) -> None:
        self._picture, self._small = picture, QPixmap()
        self.update()

    def paint(self, painter: QPainter, area: QRectF) -> None:
        if self._picture.isNull():
            painter.fillRect(area, QColor(dark().card))
        else:
            pixels = self.size() * self.devicePixelRatioF()
            if self._small.size() != pixels:  # The painter's own scaling would drop thin strokes.
                smoothly = Qt.TransformationMode.SmoothTransformation
                self._small = self._picture.scaled(pixels, mode=smoothly)
            painter.drawPixmap(area, self._small, QRectF(self._small.rect()))
        if self.text():
            painter.fillRect(area, translucent(dark().card, 0.86))
            painter.setFont(font(round(area.width() / 20), bold=True))
            painter.setPen(dark().muted if self._picture.isNull() else dark().gold)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, self.text())


class Notes(_Part):
    """Notes in the largest type that fits. The wheel scrolls those that fit in none."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._document = QTextDocument(self, documentMargin=0)
        self._set_for: object = None
        self._scrolled = self._overflow = 0.0

    def paint(self, painter: QPainter, area: QRectF) -> None:
        fill_box(painter, area, dark().card, 10)
        room = area.adjusted(_PADDING, _PADDING - 6, -_PADDING, 6 - _PADDING)
        self._set(room.size())
        if self._overflow:
            share = room.height() / (room.height() + self._overflow)
            top = room.top() + self._scrolled * share
            bar = QRectF(area.right() - 11, top, 5, room.height() * share)
            fill_box(painter, bar, dark().gold, 2.5)
        painter.setClipRect(room)
        painter.translate(room.left(), room.top() - self._scrolled)
        layout = self._document.documentLayout()
        context = layout.PaintContext()
        ink = dark().text if self.text() else dark().disabled
        context.palette.setColor(context.palette.ColorRole.Text, QColor(ink))
        layout.draw(painter, context)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scrolled = min(max(self._scrolled - event.angleDelta().y() / 2, 0), self._overflow)
        self.update()

    def _set(self, room: QSizeF) -> None:
        if self._set_for == (wanted := (self.text(), room)):
            return
        self._set_for, document = wanted, self._document
        document.setPlainText("\n".join(filter(None, self.text().splitlines())) or "No notes")
        paragraphs, spaced = QTextCursor(document), QTextBlockFormat()
        spaced.setBottomMargin(10)
        paragraphs.select(QTextCursor.SelectionType.Document)
        paragraphs.mergeBlockFormat(spaced)
        document.setTextWidth(room.width())
        for size in _NOTES_SIZES if self.text() else _NOTES_SIZES[-1:]:
            document.setDefaultFont(font(size))
            if document.size().height() <= room.height():
                break
        self._scrolled, self._overflow = 0, max(document.size().height() - room.height(), 0)
