"""A dialog that picks one row of a list, which typing narrows."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from bandit_gui.widgets.dialogs import Dialog

_NAME = Qt.ItemDataRole.UserRole
_LIST_KEYS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown


class Picker(Dialog):
    """Lists rows of words and a value. A row is found by its words or its name."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        verb: str,
        headers: Sequence[str],
        rows: Mapping[str, Sequence[str]],
        then: Callable[[str], object],
    ) -> None:
        """`then` gets the name of the chosen row. The first header says what a row is."""
        super().__init__(parent, title, verb)
        self._then = then
        self.search = QLineEdit(placeholderText="Type to narrow the list")
        self.search.setAccessibleName(f"Find a {headers[0].lower()}")
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName(f"{headers[0]}s")
        self.list.setHeaderLabels(headers)
        self.list.setStyleSheet("QTreeView::item { padding: 4px }")
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._items = [QTreeWidgetItem(cells) for cells in rows.values()]
        for item, name in zip(self._items, rows, strict=True):
            item.setData(0, _NAME, name)
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.list.addTopLevelItems(self._items)
        self.set_body(self.search, self.list, shares=(0, 1))
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._narrow)
        self.list.itemDoubleClicked.connect(self.accept)
        self._narrow("")
        self.fit(520, 520)
        self.search.setFocus()

    def accept(self) -> None:
        if self.confirm.isEnabled() and (item := self.list.currentItem()):
            super().accept()
            self._then(item.data(0, _NAME))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The field passes the list its keys, which the scrolling body would otherwise take."""
        if watched is not self.search:
            return super().eventFilter(watched, event)
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            self.list.keyPressEvent(event)
            return True
        return False

    def _narrow(self, typed: str) -> None:
        for item in self._items:
            words = f"{item.text(0)} {item.data(0, _NAME)}".casefold()
            item.setHidden(not all(word in words for word in typed.casefold().split()))
        shown = [item for item in self._items if not item.isHidden()]
        self.confirm.setEnabled(bool(shown))
        if shown:
            named = (item for item in shown if item.data(0, _NAME) == typed.strip())
            self.list.setCurrentItem(next(named, shown[0]))
