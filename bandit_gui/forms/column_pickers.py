"""Choosing which columns of a table hold the machines and their payouts."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from bandit_engine.data import Reading
from bandit_gui.widgets.controls import STRETCH, boxed, column, label
from bandit_gui.widgets.fields import combo
from bandit_gui.widgets.look import scaled

_UNDECIDED = "Not chosen"


class ColumnPickers(QWidget):
    chosen = Signal(Reading)

    def __init__(self) -> None:
        super().__init__()
        self._reading = Reading()
        self.machine, self.payout = combo("Machines are in", []), combo("Payouts are in", [])
        self.trials = combo("Trials are in", [])
        self.ticks = QListWidget()
        self.ticks.setAccessibleName("Columns to use")
        self._parts = [
            boxed(column(label(each.accessibleName(), "muted"), each, spacing=3))
            for each in (self.machine, self.payout, self.trials, self.ticks)
        ]
        self.setLayout(column(*self._parts, STRETCH, shares=(0, 0, 0, 1000)))
        self.setFixedWidth(scaled(230))
        self.hide()
        for box in (self.machine, self.payout, self.trials):
            box.currentIndexChanged.connect(self._pick)
        self.ticks.itemChanged.connect(self._tick)

    def show_columns(
        self, columns: Sequence[str], reading: Reading, machines: Collection[str] = ()
    ) -> None:
        """`machines` are those that were found with `reading`, if any were."""
        self._reading = reading
        one_each = reading.layout == "columns"
        for box, firsts, name in (
            (self.machine, [_UNDECIDED, "A column each"], reading.machine_column),
            (self.payout, [_UNDECIDED], reading.payout_column),
            (self.trials, ["No column"], reading.trials_column),
        ):
            with QSignalBlocker(box):
                box.clear()
                box.addItems(firsts)
                for each in columns:
                    box.addItem(each, each)
                unnamed = len(firsts) - 1 if one_each else 0
                box.setCurrentIndex(box.findData(name) if name in columns else unnamed)
        with QSignalBlocker(self.ticks):
            place = self.ticks.currentRow()
            self.ticks.clear()
            for name in columns:
                if name in machines or name in reading.skip_columns:
                    item = QListWidgetItem(name, self.ticks)
                    item.setCheckState(
                        Qt.CheckState.Checked if name in machines else Qt.CheckState.Unchecked
                    )
            self.ticks.setCurrentRow(place)
        for part, shown in zip(
            self._parts[1:], (not one_each, not one_each, one_each), strict=True
        ):
            part.setVisible(shown)
        self.setVisible(bool(columns))

    def _pick(self) -> None:
        reading = replace(
            self._reading,
            machine_column=self.machine.currentData(),
            payout_column=self.payout.currentData(),
            trials_column=self.trials.currentData(),
            layout=None,
            skip_columns=(),
        )
        if self.machine.currentIndex() == 1:
            reading = replace(reading, payout_column=None, trials_column=None, layout="columns")
        elif reading.trials_column:
            reading = replace(reading, layout="counts")
        elif self.sender() is self.trials:
            reading = replace(reading, layout="pulls")
        self.chosen.emit(reading)

    def _tick(self) -> None:
        items = map(self.ticks.item, range(self.ticks.count()))
        skipped = tuple(it.text() for it in items if it.checkState() == Qt.CheckState.Unchecked)
        self.chosen.emit(replace(self._reading, skip_columns=skipped))
