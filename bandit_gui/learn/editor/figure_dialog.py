"""Picks one of a scene's figures by its plain name."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from bandit_gui.widgets.dialogs import Dialog

_NAME = Qt.ItemDataRole.UserRole
_LIST_KEYS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown


class FigurePicker(Dialog):
    """Lists figures with their present values. Typing narrows the list."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        names: Mapping[str, str],
        value: Callable[[str], str],
        then: Callable[[str], object],
    ) -> None:
        super().__init__(parent, title, "Use it")
        self._then = then
        self.search = QLineEdit(placeholderText="Type to narrow the list")
        self.search.setAccessibleName("Find a figure")
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Figures")
        self.list.setHeaderLabels(["Figure", "Now"])
        self.list.setStyleSheet("QTreeView::item { padding: 4px }")
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._items = [QTreeWidgetItem([words, value(name)]) for name, words in names.items()]
        for item, name in zip(self._items, names, strict=True):
            item.setData(0, _NAME, name)
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.list.addTopLevelItems(self._items)
        self.set_body(self.search, self.list, shares=(0, 1))
        self.search.textChanged.connect(self._narrow)
        self.list.itemDoubleClicked.connect(self.accept)
        self._narrow("")
        self.fit(520, 520)
        self.search.setFocus()

    def accept(self) -> None:
        if self.confirm.isEnabled() and (item := self.list.currentItem()):
            super().accept()
            self._then(item.data(0, _NAME))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS and self.search is QApplication.focusWidget():
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _narrow(self, typed: str) -> None:
        for item in self._items:
            words = f"{item.text(0)} {item.data(0, _NAME)}".casefold()
            item.setHidden(not all(word in words for word in typed.casefold().split()))
        shown = [item for item in self._items if not item.isHidden()]
        self.confirm.setEnabled(bool(shown))
        if shown:
            self.list.setCurrentItem(shown[0])
