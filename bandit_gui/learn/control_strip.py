"""A slide's controls, which float beside its title and take no room."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from bandit_gui.widgets.layouts import Card, boxed, discard, row
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.reflow import Wrapping

_SLIDER_ROOM = 110  # More than the least width, for a track that can be dragged.
_MARGIN = 8
_ARRANGING = QEvent.Type.Resize, QEvent.Type.FocusIn, QEvent.Type.Show, QEvent.Type.Hide


class ControlStrip(Card):
    """Holds groups of controls at the top of the stage's slide, while they are wanted.

    Over the stage itself, they would hide the very figures that they change. They keep to the
    right, where the title has most often ended.
    """

    def __init__(self, stage: QWidget) -> None:
        super().__init__()
        self._slide = stage.parentWidget() or stage
        self.setParent(self._slide)
        self.setObjectName("well")
        self.hide()
        self._stage, self._wanted, self._corner = stage, False, 0
        self._groups: list[QWidget] = []
        self._offered: QWidget | None = None
        self._row = Wrapping(margins=(8, 4, 8, 4))
        self.setLayout(self._row)
        stage.installEventFilter(self)

    def add(self, controls: Sequence[QWidget]) -> QWidget:
        """Take these controls from wherever they are. Returns their group, to hide or show."""
        group = boxed(row(*controls, spacing=4))
        self._groups.append(group)
        self._row.append(group)
        return group

    def offer(self, controls: Sequence[QWidget]) -> None:
        """Hold a step's own controls, in place of those of the step before."""
        if self._offered is None:
            self._offered = self.add([])
        layout = self._offered.layout()
        assert layout is not None
        for part in self._offered.children():
            if isinstance(part, QWidget):
                discard(part)
        for control in controls:
            layout.addWidget(control)
            control.show()
        self._arrange()

    def set_wanted(self, wanted: bool) -> None:
        self._wanted = wanted
        self._arrange()

    def leave_corner(self, width: int) -> None:
        """Keep clear of this much of the top right corner."""
        self._corner = width
        self._arrange()

    def end_typing(self) -> None:
        if self._has_focus():
            self._stage.setFocus()  # Or hiding would pass it to any other control.

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._arrange()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _ARRANGING:
            self._arrange()
        return False

    def _has_focus(self) -> bool:
        focus = QApplication.focusWidget()
        return focus is not None and self.isAncestorOf(focus)

    def _arrange(self) -> None:
        typing = self._has_focus() and isinstance(QApplication.focusWidget(), QLineEdit)
        parts = [
            part
            for group in self._groups
            for part in group.children()
            if isinstance(part, QWidget) and part.isVisibleTo(self)
        ]
        shown = bool(parts) and self._stage.isVisible() and (self._wanted or typing)
        if shown:
            spare = scaled(_SLIDER_ROOM) if any(p.findChild(QLineEdit) for p in parts) else 0
            size, right = self.sizeHint(), self._slide.width() - self._corner - scaled(_MARGIN)
            width = min(size.width() + spare, right - scaled(_MARGIN))
            self.setGeometry(right - width, scaled(_MARGIN), width, size.height())
            self.raise_()
        else:
            self.end_typing()
        self.setVisible(shown)
