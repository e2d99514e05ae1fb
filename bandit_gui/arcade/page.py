"""A card whose contents keep to its middle in a large window."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from bandit_gui.widgets.commands import Command, bind_keys
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column, row
from bandit_gui.widgets.look import scaled


def set_role(widget: QWidget, role: str) -> None:
    if role != widget.property("role"):
        widget.setProperty("role", role)
        widget.style().polish(widget)


class ArcadePage(Card):
    """A card of the simple view, with a centred body of limited width."""

    commands: tuple[Command, ...] = ()

    def set_commands(self, *commands: Command) -> None:
        """Its keys work, and its commands are in the menu, while the page is shown."""
        self.commands = commands
        bind_keys(self, commands)

    def set_body(self, body: QLayout, width: int) -> None:
        """Set the body, which grows to `width` design units, or more in a very large window."""
        self._body, self._width = boxed(body), width
        across = row(STRETCH, self._body, STRETCH, spacing=0, shares=(0, 1, 0))
        self.setLayout(column(across, margins=(12, 12, 12, 12)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.layout():
            self.fit()
        super().changeEvent(event)

    def fit(self) -> None:
        """Adapt to a new size or zoom."""
        self._body.setMaximumWidth(max(scaled(self._width), self.width() * self._width // 1900))
