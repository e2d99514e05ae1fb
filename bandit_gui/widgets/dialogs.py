"""Dialogs. None of them runs an event loop of its own, so nothing is ever re-entered."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QMargins, QObject, QSize, Qt
from PySide6.QtGui import QFontDatabase, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QMessageBox, QScrollArea, QWidget

from bandit_gui.widgets.buttons import Button, presses_enter
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, Item, boxed, column, scrolling
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.reflow import Wrapping
from bandit_gui.widgets.tab_order import TabOrder

# Ample for borders and a title bar, whose size is unknown until a window is shown.
_FRAME = QMargins(8, 40, 8, 8)


class Dialog(QDialog):
    """A title, a body, and Cancel beside the button that Enter presses."""

    def __init__(self, parent: QWidget, title: str, verb: str = "") -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        TabOrder(self)
        self._title = label(title, "title")
        self.confirm = Button(verb or "Close", self.accept, "primary")
        self._buttons = [Button("Cancel", self.reject), self.confirm] if verb else [self.confirm]

    def set_body(
        self, *items: Item, shares: Sequence[int] = (), note: QWidget | None = None
    ) -> None:
        """Lay out the body. It scrolls on a small screen, so that the buttons stay in reach.

        A `note` stands beside the buttons.
        """
        # From the outside in, since Qt restyles all that is in a widget when it gets a parent.
        self._title.setParent(self)
        area = QScrollArea(self)
        self._body = boxed(column(*items, spacing=12, shares=shares), area.viewport())
        self._scroller = scrolling(self._body, area)
        footer = Wrapping(*filter(None, [note]), STRETCH, *self._buttons)
        parts = self._title, self._scroller, footer
        self.setLayout(column(*parts, spacing=12, margins=(20, 16, 20, 16), shares=(0, 1)))

    def fit(self, width: int, height: int) -> None:
        fit_to_screen(self, width, height)

    def sizeHint(self) -> QSize:
        return self._around(self._body.sizeHint())

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._grow()
            self._body.installEventFilter(self)
        super().showEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._grow()
        return False

    def _grow(self) -> None:
        """Enlarge the dialog to hold its body, as far as the screen allows."""
        wrapped = QSize(0, self._body.heightForWidth(self._scroller.maximumViewportSize().width()))
        needed = self._around(self._body.minimumSizeHint().expandedTo(wrapped))
        self.resize(self.size().expandedTo(needed).boundedTo(room_on_screen(self)))

    def _around(self, body: QSize) -> QSize:
        height = super().sizeHint().height() - self._scroller.sizeHint().height() + body.height()
        sides = 40 + self._scroller.verticalScrollBar().sizeHint().width()
        return QSize(max(body.width() + sides, super().minimumSizeHint().width()), height)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if presses_enter(event):
            self.confirm.click()
        else:
            super().keyPressEvent(event)


def room_on_screen(window: QWidget) -> QSize:
    """The largest size at which a window's frame is on its screen too."""
    return window.screen().availableSize().shrunkBy(_FRAME)


def keep_on_screen(window: QWidget) -> None:
    """Shrink and move a window onto its screen, before it is shown.

    A window that has no position yet gets one from the system.
    """
    window.resize(window.size().boundedTo(room_on_screen(window)))
    if window.testAttribute(Qt.WidgetAttribute.WA_Moved):
        room, box = window.screen().availableGeometry().marginsRemoved(_FRAME), window.geometry()
        box.moveLeft(max(room.left(), min(box.left(), room.right() + 1 - box.width())))
        box.moveTop(max(room.top(), min(box.top(), room.bottom() + 1 - box.height())))
        window.setGeometry(box)


def fit_to_screen(dialog: QDialog, width: int, height: int) -> None:
    """Resize a dialog to this size in design units, or to as much of it as the screen has."""
    dialog.resize(QSize(scaled(width), scaled(height)).boundedTo(room_on_screen(dialog)))


def message_box(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent and parent.window())
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setText(text)
    return box


def code_box(parent: QWidget, title: str, text: str, code: str) -> QMessageBox:
    """A message with some lines of code under it, in a font whose columns line up."""
    box = message_box(parent, title, text)
    box.setInformativeText(code)
    family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    box.setStyleSheet(f'#qt_msgbox_informativelabel {{ font-family: "{family}"; }}')
    return box


def show_error(parent: QWidget, text: str) -> None:
    message_box(parent, "Bandit Arcade", text).open()


def ask(parent: QWidget, question: str, verb: str, then: Callable[[], object]) -> None:
    """Call `then` if the user agrees. Enter and Escape both leave things as they are."""
    box = message_box(parent, "Bandit Arcade", question)
    agree = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    cancel = box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(cancel)
    box.setEscapeButton(cancel)
    box.finished.connect(lambda: then() if box.clickedButton() is agree else None)
    box.open()
