"""Typesets a step's formulas one to a turn of the event loop, so the window never waits."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.lessons.tex import has_glyphs
from bandit_gui.widgets.look import legible, look
from bandit_gui.widgets.typesetting import TypesetFormula, typeset


def type_size(page: QWidget) -> int:
    """A larger window gets larger type, not longer lines."""
    width, height = page.width() / look().zoom, page.height() / look().zoom
    return min(max(round(min(width / 80, height / 41)), legible(14)), 22)


class FormulaQueue(QObject):
    """The formulas that a lesson's page waits for, and those that are `ready`.

    It also holds the size of type, which all the text of a page shares.
    """

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.size = 14
        self.ready: dict[str, TypesetFormula] = {}
        self._waiting: list[str] = []
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._typeset_next)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def want(self, formulas: Iterable[str]) -> None:
        """Typeset these formulas in this order, and drop all others."""
        wanted = dict.fromkeys(filter(has_glyphs, formulas))
        self.ready = {tex: made for tex, made in self.ready.items() if tex in wanted}
        self._waiting = [tex for tex in wanted if tex not in self.ready]
        if self._waiting:
            self._timer.start()
        else:
            self._timer.stop()

    def set_size(self, size: int) -> None:
        if size != self.size:
            self.size = size
            self.changed.emit()

    def _typeset_next(self) -> None:
        tex = self._waiting.pop(0)
        if not self._waiting:
            self._timer.stop()
        self.ready[tex] = typeset(tex)
        self.changed.emit()
