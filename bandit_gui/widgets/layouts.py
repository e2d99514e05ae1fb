"""Rows, columns and cards, in which widgets are laid out."""

from collections.abc import Sequence
from typing import TypedDict, Unpack

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QLayout,
    QScrollArea,
    QWidget,
)

# In `row` and `column`, a gap that takes up the spare room.
STRETCH = None
Item = QWidget | QLayout | None


class Spacing(TypedDict, total=False):
    """The keyword options of `fill_layout`."""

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
    """Add the items to `layout`. `shares` are the stretch factors of the first items."""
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


def boxed(layout: QLayout, parent: QWidget | None = None) -> QWidget:
    """Wrap a layout in a transparent widget.

    Use it to add to a layout that is in use: there, PySide 6.11's addLayout leaves stale wrappers.
    """
    widget = QWidget(parent)
    widget.setObjectName("bare")
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget, area: QScrollArea | None = None) -> QScrollArea:
    """Put `content` in a scroll area, whose bars show only when it would be clipped."""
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
    """The widget's topmost ancestor: the main window, even from inside a dialog."""
    while parent := widget.parentWidget():
        widget = parent
    return widget


def keep_room(widget: QWidget) -> None:
    """Make the widget keep its space in the layout while it is hidden."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)


class Card(QFrame):
    """A rounded panel in the theme's card colour."""

    MARGINS = (14, 10, 14, 10)

    def __init__(self, layout: QLayout | None = None) -> None:
        super().__init__()
        self.setObjectName("card")
        if layout is not None:
            self.setLayout(layout)
