"""Choosing what each of a table's outcomes is worth."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from bandit_engine.data.outcomes import OutcomeValue
from bandit_gui.widgets.canvas import elided
from bandit_gui.widgets.fields import combo
from bandit_gui.widgets.labels import label, tooltip
from bandit_gui.widgets.layouts import boxed, column, discard, row

_OTHER, _WIN, _LEFT_OUT = range(3)


class OutcomePickers(QWidget):
    """A combo box for each outcome in a table: it counts 0, counts 1 or is left out."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, QComboBox] = {}
        self._rows: list[QWidget] = []
        self._list = column(label("Each outcome", "muted"), spacing=3)
        self.setLayout(self._list)

    def show_outcomes(self, outcomes: Sequence[OutcomeValue], *, as_numbers: bool) -> None:
        """Show a row for each outcome. With `as_numbers`, each keeps its numeric value."""
        if [each.text for each in outcomes] != list(self.boxes):
            self._make_rows([each.text for each in outcomes])
        for outcome, box in zip(outcomes, self.boxes.values(), strict=True):
            is_win = outcome.pays == 1 and not as_numbers
            with QSignalBlocker(box):
                box.setItemText(_OTHER, "as it is" if as_numbers else "counts 0")
                box.setCurrentIndex(_LEFT_OUT if outcome.pays is None else int(is_win))

    @property
    def wins(self) -> tuple[str, ...]:
        return self._set_to(_WIN)

    @property
    def left_out(self) -> tuple[str, ...]:
        return self._set_to(_LEFT_OUT)

    def _set_to(self, index: int) -> tuple[str, ...]:
        return tuple(text for text, box in self.boxes.items() if box.currentIndex() == index)

    def _make_rows(self, texts: list[str]) -> None:
        for each in self._rows:
            discard(each)
        self.boxes = {text: combo(text, ["", "counts 1", "is left out"]) for text in texts}
        self._rows = []
        for text, box in self.boxes.items():
            box.currentIndexChanged.connect(self.edited)
            name = label(elided(text, 90, 13))
            name.setToolTip(tooltip(text))
            self._rows.append(boxed(row(name, box, shares=(4, 5))))
            self._list.addWidget(self._rows[-1])
