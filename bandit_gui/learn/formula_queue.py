"""Typesets a step's formulas one to a turn of the event loop, so the window never waits."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, QTimer, Signal

from bandit_engine.lessons.tex import has_glyphs
from bandit_gui.widgets.typesetting import TypesetFormula, typeset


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
