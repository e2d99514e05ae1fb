"""The bar over the screens. In a narrow window a screen's toolbar wraps beside the tabs."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from bandit_gui.widgets.growth import growth
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, row
from bandit_gui.widgets.look import enlarged_rules, look, scaled
from bandit_gui.widgets.reflow import Stacking

# Below this width the name gives its room to the toolbar. It is the same for every screen, so that
# the tabs never move under the pointer.
_NAME_FROM = 1180


class Header(QFrame):
    """The bar with the app's name, the tabs, the current screen's toolbar and the menu."""

    def __init__(self, tabs: QWidget, menu: QWidget) -> None:
        super().__init__()
        self.setObjectName("header")
        self.toolbars = row(margins=(0, 4, 0, 4))
        self._name, self._tabs = label("Bandit Arcade", "brand"), tabs
        parts = row(self._name, tabs, STRETCH, spacing=12), row(self.toolbars, menu, spacing=12)
        self.setLayout(Stacking(*parts, spacing=12, margins=(14, 0, 10, 0), shares=(0, 1)))

    def fit_type(self) -> None:
        """In a large window the name and the tabs grow, as the pages under them do."""
        sheet = enlarged_rules(look(), factor) if (factor := growth(self)) > 1 else ""
        if sheet != self._name.styleSheet():
            for part in (self._name, self._tabs):
                part.setStyleSheet(sheet)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name.setHidden(self.width() < scaled(_NAME_FROM))
