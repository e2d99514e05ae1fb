"""Choosing the columns of a table that describe the visitor, or name each row's right machine."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QListWidgetItem, QWidget

from bandit_engine.data import DataTable, Reading
from bandit_engine.data.traits import cut_parts
from bandit_gui.forms.tick_list import TickList
from bandit_gui.widgets.canvas import elided
from bandit_gui.widgets.fields import combo
from bandit_gui.widgets.labels import label, tooltip
from bandit_gui.widgets.layouts import boxed, column, discard

_MOST_ROWS_IN_VIEW = 5
_OF_THE_FILE = "sheet", "first_row", "totals", "decimal_mark", "encoding", "hidden_rows"


class VisitorPickers(QWidget):
    """Emits a new `Reading` when a choice changes. It hides for a table with no spare column."""

    chosen = Signal(Reading)

    def __init__(self) -> None:
        super().__init__()
        self._reading = Reading()
        self.label = combo("The right machine is in", [])
        self.label.setToolTip(tooltip("For a table in which each row has one right machine"))
        self.label.currentIndexChanged.connect(self._pick_label)
        self.visitors = TickList("Visitors differ by", _MOST_ROWS_IN_VIEW)
        self.visitors.itemChanged.connect(self._tick_visitors)
        self.codes = TickList("Numbers that are codes", _MOST_ROWS_IN_VIEW)
        self.codes.itemChanged.connect(self._tick_codes)
        self._parts: dict[QWidget, QWidget] = {
            each: _captioned(each) for each in (self.label, self.visitors, self.codes)
        }
        self.cuts: dict[str, QLineEdit] = {}
        self._cut_rows: list[QWidget] = []
        self._list = column(*self._parts.values())
        self.setLayout(self._list)

    def show_reading(
        self, reading: Reading, columns: Sequence[str], table: DataTable | None, *, more: bool
    ) -> None:
        """Without a `table`, a question or a fault is on show."""
        self._reading, found = reading, table and table.visitors
        ticked = [name for name in reading.visitor_columns if name not in reading.skip_columns]
        offered: Sequence[str] = table.spare_columns if table else ticked
        numbers = []
        if found:
            ticked = [each.name for each in found.columns]
            numbers = [each.name for each in found.columns if not each.values]
        codes = [name for name in columns if name in (*numbers, *reading.code_columns)]
        self.visitors.show_names(offered, ticked)
        self.codes.show_names(codes, reading.code_columns)
        with QSignalBlocker(self.label):
            self.label.clear()
            self.label.addItem("No column")
            for name in columns:
                self.label.addItem(name, name)
            self.label.setCurrentIndex(max(0, self.label.findData(reading.label_column)))
        is_open = not table and not reading.payout_column and len(columns) > 2
        shown: dict[QWidget, object] = {
            self.label: reading.label_column or is_open or (more and columns),
            self.visitors: offered,
            self.codes: codes and (more or reading.code_columns),
        }
        for each, part in self._parts.items():
            part.setVisible(bool(shown[each]))
        self._show_cuts(dict(map(cut_parts, reading.cuts + (found.cuts if found else ()))))
        self.setVisible(any(shown.values()))

    def _show_cuts(self, cuts: dict[str, str]) -> None:
        if list(cuts) != list(self.cuts):
            for each in self._cut_rows:
                discard(each)
            self.cuts = {name: QLineEdit() for name in cuts}
            self._cut_rows = []
            for name, edit in self.cuts.items():
                edit.setAccessibleName(f"Cut “{elided(name, 130, 13)}” at")
                edit.editingFinished.connect(partial(self._cut, edit))
                self._cut_rows.append(_captioned(edit))
                self._list.addWidget(self._cut_rows[-1])
        for name, edit in self.cuts.items():
            edit.setText(cuts[name])

    def _pick_label(self) -> None:
        was = self._reading
        # What was said of the file holds still, and what was said of its columns does not.
        kept = {name: getattr(was, name) for name in _OF_THE_FILE}
        self.chosen.emit(Reading(label_column=self.label.currentData(), **kept))

    def _tick_visitors(self, item: QListWidgetItem) -> None:
        names, reading = self.visitors.names(ticked=True), self._reading
        if reading.label_column and not names:  # None would mean all of them.
            self.visitors.show_names(self.visitors.names(ticked=False), [item.text()])
            return
        skipped = [name for name in reading.skip_columns if name not in names]
        if reading.layout == "columns" and item.text() not in names:
            skipped.append(item.text())  # Or else it would become a machine.
        self.chosen.emit(with_visitor_columns(replace(reading, skip_columns=tuple(skipped)), names))

    def _tick_codes(self) -> None:
        self.chosen.emit(replace(self._reading, code_columns=self.codes.names(ticked=True)))

    def _cut(self, edit: QLineEdit) -> None:
        if edit.isModified():
            edit.setModified(False)
            typed = {
                name: each.text().replace("=", " ").strip() for name, each in self.cuts.items()
            }
            cuts = tuple(f"{name}={numbers}" for name, numbers in typed.items() if numbers)
            self.chosen.emit(replace(self._reading, cuts=cuts))


def with_visitor_columns(reading: Reading, names: Sequence[str]) -> Reading:
    """`reading` with these visitor's columns, and without what it said of any others."""
    kept = *names, reading.label_column
    return replace(
        reading,
        visitor_columns=tuple(names),
        code_columns=tuple(name for name in reading.code_columns if name in kept),
        cuts=tuple(cut for cut in reading.cuts if cut_parts(cut)[0] in kept),
        unmet_kinds=None,
    )


def _captioned(control: QWidget) -> QWidget:
    return boxed(column(label(control.accessibleName(), "muted"), control, spacing=3))
