"""Buttons, switches and segmented controls."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QLayout,
    QPushButton,
    QSizePolicy,
)

from bandit_gui.widgets.canvas import (
    LEFT,
    design_area,
    draw_dot,
    draw_focus_ring,
    draw_text,
    fill_box,
    painting,
    text_width,
)
from bandit_gui.widgets.labels import literal, tooltip
from bandit_gui.widgets.layouts import row
from bandit_gui.widgets.look import scaled, theme


def presses_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Button(QPushButton):
    """A push button that the style sheet styles by its `role`.

    Enter presses it, since Space belongs to playback. A click leaves the focus alone.
    """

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
    """A button that a subclass paints in design units. Screen readers see an ordinary button."""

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
    """An on/off toggle with a label."""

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
