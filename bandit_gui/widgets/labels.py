"""Labels, and the escaping that keeps a user's words plain text."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QLabel,
    QSizePolicy,
    QWidget,
)

from bandit_gui.widgets.canvas import (
    LEFT,
    design_area,
    draw_focus_ring,
    draw_text,
    elided,
    painting,
    text_width,
    wrapped,
)
from bandit_gui.widgets.look import font, legible, scaled, theme

_MUCH_LESS = 0.7


def label(text: str = "", role: str = "", *, wrap: bool = False, centred: bool = False) -> QLabel:
    """A plain-text label, which the style sheet styles by its `role`."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setText(text)
    made.setProperty("role", role)
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def tooltip(text: str) -> str:
    """Escape plain text for a tooltip, which Qt reads as HTML."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def literal(text: str) -> str:
    """Escape text for a button or a menu, which would read & as a shortcut mark."""
    return text.replace("&", "&&")


class TextStop(QWidget):
    """A block of text that Tab stops at, so that the keyboard too can ask what its terms mean."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName("bare")
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hasFocus():
            with painting(self) as painter:
                draw_focus_ring(painter, self, 10)

    def inputMethodQuery(self, query: Qt.InputMethodQuery) -> object:
        """Report the visible part as the cursor, or a scroll area would jump to the middle."""
        if query == Qt.InputMethodQuery.ImCursorRectangle:
            return self.visibleRegion().boundingRect()
        return super().inputMethodQuery(query)


class FittedLabel(QLabel):
    """Live text that takes the room it is given, so that the layout holds still.

    One line is cut short with an ellipsis. Wrapped text shrinks a little, and then asks for room.
    """

    def __init__(self, size: int, *, lines: int = 1, bold: bool = False, ink: str = "text") -> None:
        super().__init__()
        self._size, self._lines, self._bold, self._ink = size, lines, bold, ink
        self._usual_size, self._widest = size, ""
        self._needed = 0.0  # The height of the longest text that did not fit.
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAlignment(LEFT if lines == 1 else Qt.AlignmentFlag.AlignTop)
        grows = QSizePolicy.Policy.Fixed if lines == 1 else QSizePolicy.Policy.Expanding
        self.setSizePolicy(QSizePolicy.Policy.Expanding, grows)

    def text(self) -> str:
        return self.accessibleName()

    def setText(self, text: str) -> None:
        # QLabel's own would have the whole window laid out again, on every frame.
        if text != self.accessibleName():
            self.setAccessibleName(text)
            self.update()

    def reserve(self, widest_text: str) -> None:
        """Ask for enough width to show `widest_text`."""
        self._widest = widest_text
        self.updateGeometry()

    def enlarge(self, factor: float) -> None:
        self._size = round(self._usual_size * factor)
        self.updateGeometry()

    def set_lines(self, lines: int) -> None:
        if lines != self._lines:
            self._lines = lines
            self.updateGeometry()

    def minimumSizeHint(self) -> QSize:
        width = max(40, round(text_width(self._widest, self._size, bold=self._bold)) + 4)
        height = max(self._lines * legible(self._size) * 1.25 + 2, self._needed)
        return QSize(scaled(width), scaled(height))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        area, ink = design_area(self), getattr(theme(), self._ink)
        with painting(self, theme().card) as painter:
            if self._lines == 1:
                text = elided(self.text(), area.width(), self._size, bold=self._bold)
                draw_text(painter, area, text, ink, self._size, self.alignment(), bold=self._bold)
                return
            flags = int(self.alignment()) | int(Qt.TextFlag.TextWordWrap)
            for size in range(legible(self._size), legible(11) - 1, -1):
                painter.setFont(font(size, bold=self._bold))
                needed = painter.boundingRect(area, flags, self.text()).height()
                if needed <= area.height():
                    break
            # Room is given back only when much is spare, or it would change with every round.
            if needed > area.height() or needed < _MUCH_LESS * self._needed:
                self._needed = needed + 1
                self.updateGeometry()
            painter.setPen(ink)
            painter.drawText(area, flags, self.text())


class Paragraph(FittedLabel):
    """Text that seldom changes, and is always as tall as its lines."""

    def __init__(self, size: int, *, ink: str = "text") -> None:
        super().__init__(size, lines=2, ink=ink)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(text)
        self._count_lines()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._count_lines()

    def _count_lines(self) -> None:
        self.set_lines(max(len(wrapped(self.text(), design_area(self).width(), self._size)), 2))
