"""Rows that give way in a narrow window: `Stacking` becomes a column, and `Wrapping` takes lines.

Neither uses Qt's height-for-width, under which a scroll area treats every chart's preferred height
as its least. Each reports the height of its present shape, and asks for a new layout when that
changes. They keep their own list of parts, since PySide's wrappers from `itemAt` go stale.
"""

from collections.abc import Sequence
from typing import Unpack

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QLayout, QSizePolicy, QWidget

from bandit_gui.widgets.controls import Item, Spacing, fill_layout
from bandit_gui.widgets.look import scaled

_ACROSS, _DOWN = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
_LINE_GAP = 4


class _Row(QBoxLayout):
    def __init__(self, *items: Item, **options: Unpack[Spacing]) -> None:
        super().__init__(_ACROSS)
        fill_layout(self, *items, **options)
        self._items = items
        self._sides = self.contentsMargins().left() + self.contentsMargins().right()

    def minimumSize(self) -> QSize:
        widest = max((_least(item).width() for item in self._shown()), default=0)
        return QSize(widest + self._sides, super().minimumSize().height())

    def _shown(self) -> list[Item]:
        return [item for item in self._items if not _is_hidden(item)]

    def _in_one_line(self, widths: Sequence[int]) -> int:
        return sum(widths) + self.spacing() * (len(widths) - 1) + self._sides


class Stacking(_Row):
    """Side by side if the parts fit and there are `below` design units, or else in a column."""

    def __init__(self, *items: Item, below: int = 0, **options: Unpack[Spacing]) -> None:
        super().__init__(*items, **options)
        self._below = below

    def setGeometry(self, box: QRect) -> None:
        needed = self._in_one_line(
            [_least(item).width() for item in self._shown() if item is not None]
        )
        self.setDirection(_DOWN if box.width() < max(needed, scaled(self._below)) else _ACROSS)
        super().setGeometry(box)

    def setDirection(self, direction: QBoxLayout.Direction) -> None:
        if direction != self.direction():  # Qt's own would lay out again, without end.
            super().setDirection(direction)


class Wrapping(_Row):
    """A row whose parts go on to further lines when they do not fit in one."""

    _wrapped_height = 0

    def minimumSize(self) -> QSize:
        return super().minimumSize().expandedTo(QSize(0, self._wrapped_height))

    def sizeHint(self) -> QSize:
        return super().sizeHint().expandedTo(QSize(0, self._wrapped_height))

    def maximumSize(self) -> QSize:
        return super().maximumSize().expandedTo(QSize(0, self._wrapped_height))

    def setGeometry(self, box: QRect) -> None:
        super().setGeometry(box)
        lines, height = self._lines(box.width()), 0
        if len(lines) > 1:
            inside = box.marginsRemoved(self.contentsMargins())
            top = inside.top()
            for line in lines:
                top += self._place(line, inside.left(), top, box.width()) + _LINE_GAP
            height = top - _LINE_GAP - box.top() + self.contentsMargins().bottom()
        if height != self._wrapped_height:
            self._wrapped_height = height
            self.invalidate()

    def _lines(self, width: int) -> list[list[Item]]:
        lines: list[list[Item]] = [[]]
        for item in self._shown():
            if item is not None and lines[-1] and self._width_of([*lines[-1], item]) > width:
                lines.append([])
            lines[-1].append(item)
        return lines

    def _width_of(self, line: list[Item]) -> int:
        return self._in_one_line([_wanted(item).width() for item in line if item is not None])

    def _place(self, line: list[Item], left: int, top: int, width: int) -> int:
        """Returns the line's height."""
        height = max(_wanted(item).height() for item in line)
        spare = width - self._width_of(line)
        growing = [item for item in line if _grows(item) or spare < 0]
        for item in line:
            size = _wanted(item)
            length = size.width() + (spare // len(growing) if item in growing else 0)
            if item is not None:
                middle = top + (height - size.height()) // 2
                item.setGeometry(QRect(left, middle, length, size.height()))
                left += self.spacing()
            left += length
        return height


def _is_hidden(item: Item) -> bool:
    # A widget that has yet to be shown with its parent is "hidden" too.
    explicit = Qt.WidgetAttribute.WA_WState_ExplicitShowHide
    return isinstance(item, QWidget) and item.isHidden() and item.testAttribute(explicit)


def _least(item: Item) -> QSize:
    if item is None:
        return QSize(0, 0)
    if isinstance(item, QLayout):
        return item.minimumSize()
    shrinks = item.sizePolicy().horizontalPolicy().value & QSizePolicy.PolicyFlag.ShrinkFlag.value
    hint = item.minimumSizeHint() if shrinks else item.sizeHint()
    return QSize(item.minimumWidth() or max(hint.width(), 0), hint.height())


def _wanted(item: Item) -> QSize:
    if isinstance(item, QWidget):
        return item.sizeHint().expandedTo(_least(item)).boundedTo(item.maximumSize())
    return QSize(0, 0) if item is None else item.sizeHint()


def _grows(item: Item) -> bool:
    if item is None:
        return True
    ways = (item if isinstance(item, QLayout) else item.sizePolicy()).expandingDirections()
    return bool(ways & Qt.Orientation.Horizontal)
