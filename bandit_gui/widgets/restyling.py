"""Gives the app a new style sheet in a time that depends only on the pages that are on show."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import Shiboken

HAS_OWN_LOOK = "has_own_look"  # A property of a window that has a whole style sheet.
_NOT_YET_SIZED = Qt.WidgetAttribute.WA_PendingResizeEvent
_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


class LazyPage(QWidget):
    """A large part of the window. While it is put away, a new style sheet waits for its return."""

    _is_outdated = False

    def setVisible(self, visible: bool) -> None:
        if visible and self._is_outdated:
            self._is_outdated = False
            _apply_sheet(_with_parts(self))
        super().setVisible(visible)

    def puts_off_restyling(self) -> bool:
        self._is_outdated = is_put_away(self)
        return self._is_outdated


def is_put_away(widget: QWidget) -> bool:
    """Whether it stays hidden until it is shown by name. One that awaits its parent does not."""
    return widget.isHidden() and widget.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide)


def change_style_sheet(application: QApplication, sheet: str) -> None:
    # Qt would restyle each widget that it has rules for, once for each ancestor. Now it has none.
    application.style().unpolish(application)
    application.setStyleSheet(sheet)
    restyle(*(each for each in application.topLevelWidgets() if not each.parentWidget()))


def restyle(*roots: QWidget) -> None:
    """Apply the style sheet anew to these widgets and all within, as Qt does for a new style."""
    _apply_sheet([each for root in roots for each in _to_restyle(root)])


def _apply_sheet(widgets: list[QWidget]) -> None:
    for widget in widgets:
        style = widget.style()
        style.unpolish(widget)
        style.polish(widget)
    for widget in filter(Shiboken.isValid, widgets):  # A dialog of Qt's may rebuild its parts.
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))
        QWidget.update(widget)
    for widget in filter(Shiboken.isValid, widgets):
        # At another zoom, the same pixels are another size in design units.
        if not widget.isWindow() and not widget.testAttribute(_NOT_YET_SIZED):
            QApplication.sendEvent(widget, QResizeEvent(widget.size(), widget.size()))


def _to_restyle(widget: QWidget) -> list[QWidget]:
    if isinstance(widget, LazyPage) and widget.puts_off_restyling():
        return []
    if widget.isWindow() and widget.property(HAS_OWN_LOOK):
        return []
    return _with_parts(widget)


def _with_parts(widget: QWidget) -> list[QWidget]:
    children = widget.findChildren(QWidget, options=_DIRECT)
    return [widget, *(each for child in children for each in _to_restyle(child))]
