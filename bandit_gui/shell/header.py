"""The bar over the screens. In a narrow window the screen's toolbar takes a line of its own."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from bandit_gui.widgets.controls import boxed, label, row
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.reflow import Plan, Rearranging

# Below this width the name gives its room to the toolbar. It is the same for every screen, so that
# the tabs never move under the pointer.
_NAME_FROM = 1000
_ONE_LINE = Plan(((0, 0), (0, 1), (0, 2)), columns=(0, 1, 0))
_TWO_LINES = Plan(((0, 0), (1, 0, 1, 3), (0, 2)), columns=(0, 1, 0))


class Header(QFrame):
    def __init__(self, tabs: QWidget, menu: QWidget) -> None:
        super().__init__()
        self.setObjectName("header")
        self.toolbars = row(margins=(0, 4, 0, 4))
        self._name = label("Bandit Arcade", "brand")
        self._parts = boxed(row(self._name, tabs, spacing=12)), boxed(self.toolbars), menu
        grid = Rearranging(self._parts, self._plan)
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(0)
        grid.setContentsMargins(14, 0, 10, 0)
        self.setLayout(grid)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name.setHidden(self.width() < scaled(_NAME_FROM))

    def _plan(self, width: int) -> Plan:
        needed = sum(part.sizeHint().width() + 12 for part in self._parts)
        return _TWO_LINES if needed + 12 > width else _ONE_LINE
