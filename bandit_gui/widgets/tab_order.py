"""A tab order that follows the layout, however late a widget was added."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QWidget

from bandit_gui.widgets.labels import TextStop

_TABS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


class TabOrder(QObject):
    """Sorts a window's tab order by layout just before each Tab, as Qt puts new widgets last."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Every key press is first offered as a shortcut, which reaches the window.
        offered = event.type() == QEvent.Type.ShortcutOverride
        if offered and isinstance(event, QKeyEvent) and event.key() in _TABS:
            focused = self._window.focusWidget()
            stops = list(tab_stops(self._window, focused))
            # Past either end lie widgets that hand their focus on, which would trap Tab in a loop.
            backwards = event.key() == Qt.Key.Key_Backtab or event.modifiers() & _SHIFT
            if stops and focused is stops[0 if backwards else -1]:
                stops = [stops[-1], stops[0]]
            for before, after in pairwise(stops):
                QWidget.setTabOrder(before, after)
        return False


def tab_stops(widget: QWidget, start: QWidget | None = None) -> Iterator[QWidget]:
    """The visible widgets that Tab stops at within `widget`, in the order of the layout.

    `start` counts even if Tab never stops at it, so that Tab goes on from its place.
    """
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
        if not isinstance(widget, TextStop):  # That may have controls too.
            return
    elif widget is start:
        yield widget
    children = widget.findChildren(QWidget, options=_DIRECT)
    for child in dict.fromkeys([*_laid_out(widget.layout(), children), *children]):
        if child.isVisible() and not child.isWindow():
            yield from tab_stops(child, start)


def _laid_out(layout: QLayout | None, widgets: list[QWidget]) -> Iterator[QWidget]:
    # Not through itemAt: PySide keeps an item's wrapper after Qt has deleted the item, and then
    # hands it out for the next object at that address.
    if layout is None:
        return
    inner = layout.findChildren(QLayout, options=_DIRECT)
    parts: dict[int, QWidget | QLayout] = {layout.indexOf(each): each for each in widgets}
    parts |= {layout.indexOf(each): each for each in inner}
    for index in sorted(parts.keys() - {-1}):
        part = parts[index]
        yield from _laid_out(part, widgets) if isinstance(part, QLayout) else [part]
