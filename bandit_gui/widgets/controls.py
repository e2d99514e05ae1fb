"""Labels, buttons and layouts in the app's style. Text is always plain text."""

import html
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypedDict, Unpack

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from bandit_gui.widgets.canvas import (
    LEFT,
    design_area,
    draw_dot,
    draw_focus_ring,
    draw_text,
    elided,
    fill_box,
    painting,
    text_width,
    wrapped,
)
from bandit_gui.widgets.look import font, legible, scaled, theme

# In `row` and `column`, a gap that takes up the spare room.
STRETCH = None
_MUCH_LESS = 0.7
Item = QWidget | QLayout | None


class Spacing(TypedDict, total=False):
    spacing: int
    margins: Sequence[int]
    shares: Sequence[int]


def fill_layout(
    layout: QBoxLayout,
    *items: Item,
    spacing: int = 8,
    margins: Sequence[int] = (0, 0, 0, 0),
    shares: Sequence[int] = (),
) -> QBoxLayout:
    """`shares` divides the spare room among the first items."""
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    for index, share in enumerate(shares):
        layout.setStretch(index, share)
    return layout


def row(*items: Item, **options: Unpack[Spacing]) -> QBoxLayout:
    return fill_layout(QBoxLayout(QBoxLayout.Direction.LeftToRight), *items, **options)


def column(*items: Item, **options: Unpack[Spacing]) -> QBoxLayout:
    return fill_layout(QBoxLayout(QBoxLayout.Direction.TopToBottom), *items, **options)


def boxed(layout: QLayout) -> QWidget:
    """Add this to a layout that is in use: there, PySide 6.11's addLayout leaves stale wrappers."""
    widget = QWidget()
    widget.setObjectName("bare")
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget, area: QScrollArea | None = None) -> QScrollArea:
    """Shows scroll bars only when `content` would otherwise be clipped."""
    area = area or QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.viewport().setObjectName("bare")
    area.setWidget(content)
    content.setAutoFillBackground(False)
    return area


def discard(widget: QWidget) -> None:
    """Take a widget off the screen now. Qt deletes it once its own events are done."""
    widget.hide()
    widget.setParent(None)
    widget.deleteLater()


def main_window_of(widget: QWidget) -> QWidget:
    """Past any dialogs."""
    while parent := widget.parentWidget():
        widget = parent
    return widget


def keep_room(widget: QWidget) -> None:
    """The layout holds still when this widget is hidden."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)


def label(text: str = "", role: str = "", *, wrap: bool = False, centred: bool = False) -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("role", role)
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML, so a user's words have to be escaped."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def literal(text: str) -> str:
    """For a button or a menu, which would read & as a shortcut mark."""
    return text.replace("&", "&&")


def presses_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Card(QFrame):
    MARGINS = (14, 10, 14, 10)

    def __init__(self, layout: QLayout | None = None) -> None:
        super().__init__()
        self.setObjectName("card")
        if layout is not None:
            self.setLayout(layout)


class TextStop(QWidget):
    """Tab stops at it, so that the keyboard too can ask what its terms mean."""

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
        """Or a scroll area would jump to the middle of a long text that gets the focus."""
        if query == Qt.InputMethodQuery.ImCursorRectangle:
            return self.visibleRegion().boundingRect()
        return super().inputMethodQuery(query)


class Button(QPushButton):
    """Enter presses it, since Space belongs to playback. A click leaves the focus alone."""

    def __init__(
        self, text: str, pressed: Callable[[], object] | None = None, role: str = "", tip: str = ""
    ) -> None:
        super().__init__(literal(text))
        self.setProperty("role", role)
        self.setToolTip(tooltip(tip))
        self.setCheckable(role in ("chip", "segment", "tab"))
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        if pressed:
            self.clicked.connect(lambda: pressed())

    def sizeHint(self) -> QSize:
        hint = super().sizeHint()
        if self.text().endswith("▾"):  # It comes from another font, whose lines may be far taller.
            metrics = self.fontMetrics()
            hint -= QSize(0, max(0, metrics.size(0, self.text()).height() - metrics.height()))
        return hint

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if presses_enter(event):
            self.click()
        else:
            super().keyPressEvent(event)


class PaintedButton(QAbstractButton):
    """A real button to screen readers, which a subclass paints in design units."""

    ring_radius: float = 8  # Of the ring that shows the keyboard's focus.

    def __init__(self, name: str, width: float = 0, height: float = 0) -> None:
        super().__init__()
        self._size = (width, height)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(scaled(self._size[0]), scaled(self._size[1]))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            self.paint(painter, design_area(self))
            draw_focus_ring(painter, self, self.ring_radius)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if presses_enter(event):
            self.click()
        else:
            super().keyPressEvent(event)


class Switch(PaintedButton):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.setText(text)
        self.setCheckable(True)

    def sizeHint(self) -> QSize:
        return QSize(scaled(52 + text_width(self.text(), 13)), scaled(30))

    def paint(self, painter: QPainter, area: QRectF) -> None:
        colours, on = theme(), self.isChecked()
        fill_box(painter, QRectF(5, 6, 34, 18), colours.accent if on else colours.hover, 9)
        knob = colours.on_accent if on else colours.muted
        draw_dot(painter, QPointF(30 if on else 14, 15), 6.5, knob)
        ink = colours.text if self.isEnabled() else colours.disabled
        draw_text(painter, area.adjusted(46, 0, 0, 0), self.text(), ink, 13, LEFT)


class SegmentedControl(QFrame):
    """One choice among a few, side by side."""

    chosen = Signal(int)

    def __init__(
        self, titles: Sequence[str], role: str = "segment", lay_out: Callable[..., QLayout] = row
    ) -> None:
        super().__init__()
        self.setObjectName("well" if role == "segment" else "bare")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        # A QButtonGroup would keep Tab from all but one button, and the arrows belong to playback.
        self.buttons = [
            Button(title, partial(self._choose, index), role) for index, title in enumerate(titles)
        ]
        margin = 3 if role == "segment" else 0
        self.setLayout(lay_out(*self.buttons, spacing=2, margins=[margin] * 4))
        self.index = 0
        self.select(0)

    def select(self, index: int) -> None:
        self.index = index
        for position, button in enumerate(self.buttons):
            button.setChecked(position == index)

    def _choose(self, index: int) -> None:
        self.select(index)
        self.chosen.emit(index)


class FittedLabel(QLabel):
    """Live text that takes the room it is given, so that the layout holds still.

    One line is cut short with an ellipsis. Wrapped text shrinks a little, and then asks for room.
    """

    def __init__(self, size: int, *, lines: int = 1, bold: bool = False, ink: str = "text") -> None:
        super().__init__()
        self._size, self._lines, self._bold, self._ink = size, lines, bold, ink
        self._widest = ""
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
        self._widest = widest_text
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
