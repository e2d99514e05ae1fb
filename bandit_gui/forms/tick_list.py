"""A list of names, each with a tick box."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from bandit_gui.widgets.labels import tooltip


class TickList(QListWidget):
    """With `most_rows`, it is only as tall as its names, up to so many."""

    def __init__(self, title: str, most_rows: int = 0) -> None:
        super().__init__()
        self._most_rows = most_rows
        self.setAccessibleName(title)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_names(self, names: Sequence[str], ticked: Collection[str]) -> None:
        with QSignalBlocker(self):
            if list(names) != [item.text() for item in self._items]:
                self.clear()
                for name in names:
                    QListWidgetItem(name, self).setToolTip(tooltip(name))
            for item in self._items:
                is_on = item.text() in ticked
                item.setCheckState(Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)
        if rows := min(len(names), self._most_rows):
            self.setFixedHeight(rows * self.sizeHintForRow(0) + 2 * self.frameWidth() + 4)

    def names(self, *, ticked: bool) -> tuple[str, ...]:
        state = Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        return tuple(item.text() for item in self._items if item.checkState() == state)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A click on the name counts as one on its box."""
        item = self.itemAt(event.position().toPoint())
        before = item.checkState() if item else None
        super().mouseReleaseEvent(event)
        is_click = event.button() == Qt.MouseButton.LeftButton and item is self.currentItem()
        if item and is_click and item.checkState() == before:
            is_on = before == Qt.CheckState.Checked
            item.setCheckState(Qt.CheckState.Unchecked if is_on else Qt.CheckState.Checked)

    @property
    def _items(self) -> list[QListWidgetItem]:
        return [self.item(row) for row in range(self.count())]
