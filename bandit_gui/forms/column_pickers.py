"""Choosing how a table is read: its columns, its outcomes, and rarer matters on request."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QScrollArea, QWidget

from bandit_engine.data import DataProblem, DataTable, Reading
from bandit_engine.data.cells import is_text, number
from bandit_engine.data.files import ENCODINGS
from bandit_gui.forms.outcome_pickers import OutcomePickers
from bandit_gui.forms.tick_list import TickList
from bandit_gui.forms.visitor_pickers import VisitorPickers, with_visitor_columns
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.fields import combo
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, column, row, scrolling
from bandit_gui.widgets.look import scaled

_UNDECIDED = "Not chosen"
_SPECIAL = 1  # The entry of a list of columns that stands for several of them.
_SKIP = "Left out"
_SETTINGS = {
    "blanks": ("Empty cells", {"zero": "Count as 0", "skip": _SKIP}),
    "totals": ("Rows of totals", {"skip": _SKIP, "keep": "Are data"}),
    "first_row": ("The first row", {"names": "Names the columns", "data": "Is data"}),
    "encoding": ("Text", ENCODINGS),
    "hidden_rows": ("Hidden rows", {"skip": _SKIP, "keep": "Are data"}),
    "unnamed_rows": ("Rows with no machine", {"above": "Belong to the one above", "skip": _SKIP}),
    "decimal_mark": ("Decimal mark", {"point": "Point", "comma": "Comma"}),
}
# The others matter only once they were asked about.
_ON_REQUEST = ("blanks", "totals", "first_row", "encoding")


class ColumnPickers(QScrollArea):
    """The data dialog's side panel, which emits a new `Reading` whenever a choice changes."""

    chosen = Signal(Reading)

    def __init__(self) -> None:
        super().__init__()
        self._reading, self._encoding = Reading(), ""
        self._table: DataTable | None = None
        self._columns: Sequence[str] = ()
        self._shows_all = False
        self.machine, self.payout = combo("Machines are in", []), combo("Payouts are in", [])
        self.trials, self.count = combo("Trials are in", []), combo("Pulls per row are in", [])
        self.outcomes = OutcomePickers()
        self.outcomes.edited.connect(self._pick_outcomes)
        self.visitors = VisitorPickers()
        self.visitors.chosen.connect(self.chosen)
        self.ticks = TickList("Machines to use")
        self.ticks.setMinimumHeight(scaled(130))
        self.ticks.itemChanged.connect(self._tick)
        self.settings = {name: combo(title, []) for name, (title, _) in _SETTINGS.items()}
        for name, box in self.settings.items():
            box.currentIndexChanged.connect(partial(self._set, name))
        boxes = self.machine, self.payout, self.trials, self.count
        for box in boxes:
            box.currentIndexChanged.connect(partial(self._pick, box))
        self._parts: dict[QWidget, QWidget] = {
            each: boxed(column(label(each.accessibleName(), "muted"), each, spacing=3))
            for each in (*boxes, *self.settings.values(), self.ticks)
        }
        self._more = Button("More choices", self._show_all, "quiet")
        parts = [*self._parts.values()]
        parts[len(boxes) : len(boxes)] = self.outcomes, self.visitors
        shares = [1000 * (part is self._parts[self.ticks]) for part in parts]
        scrolling(boxed(column(*parts, row(self._more, STRETCH), STRETCH, shares=shares)), self)
        self.setFixedWidth(scaled(240))
        self.hide()

    def show_table(self, table: DataTable) -> None:
        self._table, self._reading = table, table.reading
        self._columns, self._encoding = table.columns, table.encoding
        self._refresh()

    def show_problem(self, problem: DataProblem) -> None:
        self._table, self._reading = None, problem.so_far
        self._columns, self._encoding = problem.columns, problem.encoding
        self._refresh()
        self.setVisible(bool(problem.columns or not problem.answers))

    def _show_all(self) -> None:
        self._shows_all = True
        self._refresh()
        (self.visitors.label if self._reading.label_column else self.machine).setFocus()

    def _refresh(self) -> None:
        reading, table, more = self._reading, self._table, self._shows_all
        names = {name: name for name in self._columns}
        one_each, in_rows = reading.layout == "columns", reading.layout == "rows"
        against = reading.layout == "counts" and bool(table) and not reading.trials_column
        _fill(self.machine, [_UNDECIDED, "A column each"], names, reading.machine_column, one_each)
        _fill(self.payout, [_UNDECIDED, "All other columns"], names, reading.payout_column, in_rows)
        firsts = ["No column", "All outcomes together"]
        _fill(self.trials, firsts, names, reading.trials_column, against)
        _fill(self.count, ["No column"], names, reading.count_column)
        self.visitors.show_reading(reading, self._columns, table, more=more)
        has_payouts = names and not reading.label_column
        shown: dict[QWidget, object] = {
            self.machine: has_payouts,
            self.payout: has_payouts and not one_each,
            self.trials: has_payouts
            and not (one_each or in_rows)
            and (more or reading.layout == "counts"),
            self.count: names and not in_rows and (more or reading.count_column),
            self.ticks: self._fill_ticks(),
        }
        for name, box in self.settings.items():
            value = getattr(reading, name) or (self._encoding if name == "encoding" else None)
            _fill(box, [_UNDECIDED], _SETTINGS[name][1], value)
            shown[box] = value or (more and name in _ON_REQUEST)
        for each, part in self._parts.items():
            part.setVisible(bool(shown[each]))
        outcomes = table.outcomes if table else ()
        as_numbers = not (reading.wins or (table and table.binary))
        self.outcomes.show_outcomes(outcomes, as_numbers=as_numbers)
        was_chosen = reading.wins or any(each.pays is None for each in outcomes)
        is_unusual = any(is_text(each.text) for each in outcomes)
        self.outcomes.setVisible(bool(outcomes and (more or was_chosen or is_unusual)))
        self._more.setVisible(not more)
        self.show()

    def _fill_ticks(self) -> bool:
        """Lists the machines, and says whether the list is to be shown."""
        table, reading = self._table, self._reading
        one_each = reading.layout == "columns"
        used = table.names if table else ()
        if one_each:
            names = [n for n in self._columns if n in (*used, *reading.skip_columns) or not table]
            used = tuple(name for name in names if name not in reading.skip_columns)
        else:
            # A number would be taken for a payout to leave out.
            names = [name for name in (*used, *self._machines_left_out) if not number(name)]
        self.ticks.show_names(names, used)
        return bool(names) and (one_each or self._shows_all)

    @property
    def _machines_left_out(self) -> list[str]:
        if not (self._table and self._table.outcomes):
            return [] if self._reading.layout == "columns" else list(self._reading.leave_out)
        return [value for value in self._reading.leave_out if value not in self._outcomes_left_out]

    @property
    def _outcomes_left_out(self) -> list[str]:
        outcomes = self._table.outcomes if self._table else ()
        return [each.text for each in outcomes if each.pays is None]

    def _pick(self, box: QComboBox, index: int) -> None:
        name, reading = box.currentData(), replace(self._reading, layout=None)
        if box is self.count:
            reading = replace(self._reading, count_column=name, trials_column=None)
            if reading.layout != "columns" and not reading.label_column:
                reading = replace(reading, layout="pulls")
        elif box is self.trials:
            wins = self._reading.wins if self._reading.layout != "counts" else ()
            if index == _SPECIAL and reading.payout_column:
                wins = (reading.payout_column,)
            reading = replace(reading, trials_column=name, count_column=None, wins=wins)
            reading = replace(reading, layout="counts" if index else "pulls")
        elif box is self.payout or index == _SPECIAL or self._reading.layout == "columns":
            # What was said of the old payouts does not hold for the new.
            reading = replace(reading, wins=(), leave_out=(), better=None, blanks=None)
            reading = replace(reading, payout_column=name if box is self.payout else None)
            if index == _SPECIAL:
                reading = replace(reading, trials_column=None, count_column=None)
                reading = replace(reading, layout="rows" if box is self.payout else "columns")
        if box is self.machine:
            reading = replace(
                reading,
                machine_column=name,
                skip_columns=(),
                leave_out=tuple(self._outcomes_left_out) if reading.leave_out else (),
            )
        self.chosen.emit(self._without_doubles(reading, box))

    def _without_doubles(self, reading: Reading, picked: QComboBox) -> Reading:
        """`reading`, with the column that was just picked removed from any other role."""
        parts = {
            "machine_column": self.machine,
            "payout_column": self.payout,
            "trials_column": self.trials,
            "count_column": self.count,
        }
        name = picked.currentData()
        freed: dict[str, Any] = {
            part: None
            for part, box in parts.items()
            if box is not picked and getattr(reading, part) == name
        }
        if name in reading.visitor_columns or picked is self.machine:
            # Picking the machines forgets what was skipped, which must not come back.
            dropped = name, *self._reading.skip_columns
            rest = [each for each in reading.visitor_columns if each not in dropped]
            reading = with_visitor_columns(reading, rest)
        return replace(reading, **freed)

    def _pick_outcomes(self) -> None:
        leave_out = (*self._machines_left_out, *self.outcomes.left_out)
        reading = replace(self._reading, wins=self.outcomes.wins, leave_out=leave_out)
        if reading.layout == "counts" and reading.wins:
            reading = replace(reading, payout_column=None)
        if reading.wins != self._reading.wins:
            reading = replace(reading, better=None)
        self.chosen.emit(reading)

    def _tick(self) -> None:
        names = self.ticks.names(ticked=False)
        if self._reading.layout == "columns":
            self.chosen.emit(replace(self._reading, skip_columns=names))
        else:
            self.chosen.emit(replace(self._reading, leave_out=(*self._outcomes_left_out, *names)))

    def _set(self, name: str, _: int) -> None:
        reading = self._reading
        if name in ("encoding", "first_row"):  # These change the columns' names.
            reading = Reading(sheet=reading.sheet, **{k: getattr(reading, k) for k in _SETTINGS})
        self.chosen.emit(replace(reading, **{name: self.settings[name].currentData()}))


def _fill(
    box: QComboBox,
    firsts: Sequence[str],
    titles: Mapping[str, str],
    chosen: str | None,
    is_special: bool = False,
) -> None:
    with QSignalBlocker(box):
        box.clear()
        box.addItems(firsts)
        for value, title in titles.items():
            box.addItem(title, value)
        box.setCurrentIndex(box.findData(chosen) if chosen in titles else _SPECIAL * is_special)
