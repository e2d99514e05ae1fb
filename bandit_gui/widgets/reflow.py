"""Layouts that give way in a narrow window, so that nothing has to scroll sideways.

None uses Qt's height-for-width, under which a scroll area treats every chart's preferred height
as its least. Each reports the height of its present shape, and asks for a new layout when that
changes. They keep their own list of parts, since PySide's wrappers from `itemAt` go stale.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple, Unpack

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QLayout, QScrollArea, QSizePolicy, QWidget

from bandit_gui.widgets.layouts import Item, Spacing, fill_layout, scrolling
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.restyling import is_put_away

NO_LIMIT = 2**24 - 1  # Qt's largest size of a widget.
_Direction = QBoxLayout.Direction
_TALL_WINDOW = 660
_LINE_GAP = 4
_SCROLL_BAR = 32  # At its widest.


class _Row(QBoxLayout):
    def __init__(self, *items: Item, **options: Unpack[Spacing]) -> None:
        super().__init__(_Direction.LeftToRight)
        fill_layout(self, *items, **options)
        self._items = items
        self._sides = self.contentsMargins().left() + self.contentsMargins().right()

    def append(self, widget: QWidget) -> None:
        self._items = (*self._items, widget)
        self.addWidget(widget)

    def minimumSize(self) -> QSize:
        widest = max((least_size(item).width() for item in self._shown()), default=0)
        return QSize(widest + self._sides, super().minimumSize().height())

    def _shown(self) -> list[Item]:
        # A slide takes controls out of their rows.
        own = (i for i in self._items if not isinstance(i, QWidget) or self.indexOf(i) >= 0)
        return [item for item in own if not _is_hidden(item)]

    def _fits(self, width: int) -> bool:
        return not self._shown() or self._unbroken_width() <= width

    def _unbroken_width(self) -> int:
        """The least width that holds all parts in one line, with no inner row wrapped."""
        widths = [
            item._unbroken_width() if isinstance(item, Wrapping) else least_size(item).width()
            for item in self._shown()
            if item is not None
        ]
        return self._in_one_line(widths)

    def _in_one_line(self, widths: Sequence[int]) -> int:
        return sum(widths) + self.spacing() * (len(widths) - 1) + self._sides


class Stacking(_Row):
    """A layout that is a row if its parts fit, or else a column.

    In a tall window it is also a column when narrower than `below` design units.
    """

    def __init__(self, *items: Item, below: int = 0, **options: Unpack[Spacing]) -> None:
        super().__init__(*items, **options)
        self.below, self._always = below, False
        self._turned_at = 0, 0  # The widths at which it last changed direction.

    def setGeometry(self, box: QRect) -> None:
        owner = self.parentWidget()
        tall = owner is not None and is_tall(owner)
        cramped = (tall and box.width() < scaled(self.below)) or not self._fits(box.width())
        # A row may need the scroll bar that leaves no room for a row. Qt would try both for ever.
        before, last = self._turned_at
        wavers = box.width() == before and 0 < before - last <= scaled(_SCROLL_BAR)
        is_column = self.direction() is _Direction.TopToBottom
        if (cramped or self._always or (is_column and wavers)) != is_column:
            self._turned_at = last, box.width()
            self.setDirection(_Direction.LeftToRight if is_column else _Direction.TopToBottom)
        super().setGeometry(box)

    def set_always_stacked(self, always: bool) -> None:
        self._always = always
        self.invalidate()


class Wrapping(_Row):
    """A row whose parts go on to further lines when they do not fit in one."""

    _wrapped_height = 0

    def minimumSize(self) -> QSize:
        return super().minimumSize().expandedTo(QSize(0, self._wrapped_height))

    def sizeHint(self) -> QSize:
        return super().sizeHint().expandedTo(QSize(0, self._wrapped_height))

    def maximumSize(self) -> QSize:
        return super().maximumSize().expandedTo(QSize(0, self._wrapped_height))

    def heightForWidth(self, width: int) -> int:
        """The height at this width.

        Qt asks for it in place of the sizes when a part's text wraps.
        """
        return super().heightForWidth(width) if self._fits(width) else self._wrapped_height

    def setGeometry(self, box: QRect) -> None:
        height = 0
        if self._fits(box.width()):
            super().setGeometry(box)
        else:
            QLayout.setGeometry(self, box)
            inside = box.marginsRemoved(self.contentsMargins())
            top = inside.top()
            for line in self._lines(box.width()):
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
        """Position the parts of one line, and return its height."""
        spare = width - self._width_of(line)
        earlier = takewhile(lambda item: item is not line[0], self._shown())
        growing = [item for item in line if self._grows(item) or spare < 0]
        if not growing and any(map(self._grows, earlier)):
            left += spare  # What the row pushes to the right stays there.
        share = spare // max(len(growing), 1)
        sizes = [_widened(item, share if item in growing else 0) for item in line]
        height = max(size.height() for size in sizes)
        for item, size in zip(line, sizes, strict=True):
            if item is not None:
                item.setGeometry(QRect(QPoint(left, top + (height - size.height()) // 2), size))
                left += self.spacing()
            left += size.width()
        return height

    def _grows(self, item: Item) -> bool:
        if item is None or self.stretch(self._items.index(item)):
            return True
        ways = (item if isinstance(item, QLayout) else item.sizePolicy()).expandingDirections()
        return bool(ways & Qt.Orientation.Horizontal)


class FromTheTop(QBoxLayout):
    """A column that leaves its spare room below. Qt's AlignTop would clip text that wraps."""

    def __init__(self, *items: Item, **options: Unpack[Spacing]) -> None:
        super().__init__(_Direction.TopToBottom)
        fill_layout(self, *items, **options)

    def maximumSize(self) -> QSize:
        return QSize(super().maximumSize().width(), NO_LIMIT)

    def setGeometry(self, box: QRect) -> None:
        wraps = self.hasHeightForWidth()
        height = self.heightForWidth(box.width()) if wraps else self.sizeHint().height()
        super().setGeometry(QRect(box.left(), box.top(), box.width(), min(height, box.height())))


class GridArrangement(NamedTuple):
    """Where each part goes in a grid, and how its columns and rows stretch."""

    cells: tuple[tuple[int, ...], ...]  # Each part's row and column, and its spans if it has any.
    columns: tuple[int, ...] = ()  # The shares of the spare room.
    rows: tuple[int, ...] = ()


class Rearranging(QGridLayout):
    """A grid whose parts go where `plan_for` puts them at each width."""

    def __init__(
        self, parts: Sequence[QWidget], plan_for: Callable[[int], GridArrangement]
    ) -> None:
        super().__init__()
        self._parts, self._plan_for = parts, plan_for
        self._plan = GridArrangement(())
        self.setContentsMargins(0, 0, 0, 0)
        for place, part in enumerate(parts):
            self.addWidget(part, 0, place)

    def minimumSize(self) -> QSize:
        widest = max(least_size(part).width() for part in self._parts if not _is_hidden(part))
        sides = self.contentsMargins().left() + self.contentsMargins().right()
        return QSize(widest + sides, super().minimumSize().height())

    def setGeometry(self, box: QRect) -> None:
        if (plan := self._plan_for(box.width())) != self._plan:
            self._plan = plan
            for part, cell in zip(self._parts, plan.cells, strict=True):
                self.removeWidget(part)
                self.addWidget(part, *cell)
            for place in range(len(self._parts)):
                self.setColumnStretch(place, dict(enumerate(plan.columns)).get(place, 0))
                self.setRowStretch(place, dict(enumerate(plan.rows)).get(place, 0))
        super().setGeometry(box)


class ScrollingDown(QScrollArea):
    """A vertical scroll area, as wide as its content and at least `least_height` units tall."""

    def __init__(self, content: QWidget, least_height: int = 60, *, hugging: bool = False) -> None:
        """With `hugging`, its preferred height is that of its whole content."""
        super().__init__()
        self._least_height, self._hugging = least_height, hugging
        scrolling(content, self)

    def minimumSizeHint(self) -> QSize:
        bar = self.verticalScrollBar().sizeHint().width()
        return QSize(least_size(self.widget()).width() + bar, scaled(self._least_height))

    def sizeHint(self) -> QSize:
        least = self.minimumSizeHint()
        if not self._hugging:
            return least
        return QSize(least.width(), _wanted(self.widget()).height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.ShowToParent):
            self.updateGeometry()
        elif event.type() == QEvent.Type.Resize and watched is self.widget():
            # Qt would measure it again before its rows have told their new heights, and so put
            # the scroll bar up and take it down without end.
            return False
        return super().eventFilter(watched, event)


def is_tall(widget: QWidget) -> bool:
    """Whether its window has the height for one part above another."""
    return widget.window().height() >= scaled(_TALL_WINDOW)


def _is_hidden(item: Item) -> bool:
    return isinstance(item, QWidget) and is_put_away(item)


def least_size(item: Item) -> QSize:
    if item is None:
        return QSize(0, 0)
    if isinstance(item, QLayout):
        return item.minimumSize()
    shrinks = item.sizePolicy().horizontalPolicy().value & QSizePolicy.PolicyFlag.ShrinkFlag.value
    hint = item.minimumSizeHint() if shrinks else item.sizeHint()
    return QSize(item.minimumWidth() or max(hint.width(), 0), hint.height())


def _wanted(item: Item) -> QSize:
    if isinstance(item, QWidget):
        return item.sizeHint().expandedTo(least_size(item)).boundedTo(item.maximumSize())
    return QSize(0, 0) if item is None else item.sizeHint()


def _widened(item: Item, extra: int) -> QSize:
    size = _wanted(item) + QSize(extra, 0)
    if item is not None and item.hasHeightForWidth():
        size.setHeight(item.heightForWidth(size.width()))
    return size
