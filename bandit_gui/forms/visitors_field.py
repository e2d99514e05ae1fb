"""The kinds of visitor: a row for each, with its name, share, means and features."""

import re
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QWidget

from bandit_engine.base.wording import counted
from bandit_engine.world.keys import Key
from bandit_engine.world.visitor_kinds import FIELDS, tables_in
from bandit_gui.forms.key_fields import KeyField
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.labels import label, tooltip
from bandit_gui.widgets.layouts import STRETCH, boxed, column, discard, row
from bandit_gui.widgets.look import scaled

_MOST_ROWS = 24
_GAP, _BUTTON = 3, 22
_WIDTHS = 6, 4, 9, 6  # Each column's share of the room.
_MEANINGS = {
    "name": "What this kind of visitor is called",
    "share": "How often it comes, relative to the other kinds",
    "means": "Its true mean at each machine",
    "features": "What the linear policies see of it. Begin with 1 to give their lines a constant. "
    "If no kind has any, each kind is a feature of its own",
}


class _KindRow(QWidget):
    """The row for one kind. Its cells have no captions, since the columns have."""

    edited = Signal()
    removed = Signal()

    def __init__(self, kind: Mapping[str, object]) -> None:
        super().__init__()
        self.cells = {name: KeyField(Key(name, name, _MEANINGS[name])) for name in FIELDS}
        for name, cell in self.cells.items():
            cell.fill(kind.get(name, ""))
            cell.caption.hide()
            cell.edit.setObjectName("cell")
            cell.setMinimumWidth(1)
            cell.edited.connect(self.edited)
        self.cells["share"].edit.setPlaceholderText("1")
        self.remove = IconButton("close", "Remove this kind", self.removed.emit, _BUTTON)
        self.setLayout(row(*self.cells.values(), self.remove, spacing=_GAP, shares=_WIDTHS))

    def entry(self) -> dict[str, object]:
        return {name: cell.entry() for name, cell in self.cells.items()}

    def set_number(self, number: int) -> None:
        self.cells["name"].edit.setPlaceholderText(f"Kind {number}")
        self.remove.setAccessibleName(f"Remove kind {number}")
        for name, cell in self.cells.items():
            cell.edit.setAccessibleName(f"Kind {number}: {name}")


class VisitorsField(KeyField):
    """The field for a world's visitors. Kinds too many for rows are kept as they were given."""

    def __init__(self, key: Key) -> None:
        super().__init__(key)
        self.setToolTip("")  # Each column has its own.
        self.rows: list[_KindRow] = []
        self._example, self._unshown = key.example, list[Mapping[str, object]]()
        self._header = boxed(row(*map(_heading, FIELDS), spacing=_GAP, shares=_WIDTHS))
        self._header.setContentsMargins(0, 0, scaled(_BUTTON) + _GAP, 0)
        self._list = column(self._header, spacing=_GAP)
        self._add = Button("+ Add a kind", self._add_kind, "quiet")
        self._anew = Button("Type other kinds", self._start_anew, "quiet")
        self.edit.hide()
        self.body.insertWidget(0, boxed(self._list))
        self.body.addWidget(boxed(row(self._add, self._anew, STRETCH)))

    def fill(self, value: object) -> None:
        given = value if isinstance(value, list) else []
        kinds = [kind for kind in given if isinstance(kind, Mapping)]
        while self.rows:
            discard(self.rows.pop())
        self._unshown = kinds if len(kinds) > _MOST_ROWS else []
        for kind in () if self._unshown else kinds:
            self._append(kind)
        self._show_rows()

    def suggest(self, example: str) -> None:
        if not self.entry():
            self.fill(tables_in(example))

    def entry(self) -> object:
        return self._unshown or [each.entry() for each in self.rows]

    def complain_of(self, key: str, problem: str) -> None:
        self.complain(problem)
        place = re.sub(r"^\w+", "", key)
        for index, each in enumerate(self.rows):
            for name, cell in each.cells.items():
                cell.mark(problem if place == f"[{index}].{name}" else "")

    def _append(self, kind: Mapping[str, object]) -> None:
        made = _KindRow(kind)
        made.edited.connect(self.edited)
        made.removed.connect(partial(self._remove, made))
        self.rows.append(made)
        self._list.addWidget(made)

    def _show_rows(self) -> None:
        for number, each in enumerate(self.rows, 1):
            each.set_number(number)
            each.remove.setEnabled(len(self.rows) > 1)
        self.caption.setText(f"{counted(len(self._unshown), 'kind')}, too many to edit here")
        for part in (self.caption, self._anew):
            part.setVisible(bool(self._unshown))
        self._header.setVisible(not self._unshown)
        self._add.setVisible(not self._unshown)
        self._add.setEnabled(len(self.rows) < _MOST_ROWS)
        self.setFocusProxy(self._anew if self._unshown else self._add)

    def _add_kind(self) -> None:
        """Add a nameless copy of the last kind, so that the world stays playable."""
        self._append((self.rows[-1].entry() if self.rows else {}) | {"name": ""})
        self.rows[-1].cells["name"].setFocus()
        self._show_rows()
        self.edited.emit()

    def _start_anew(self) -> None:
        self.fill(tables_in(self._example))
        self.rows[0].cells["name"].setFocus()
        self.edited.emit()

    def _remove(self, kind: _KindRow) -> None:
        self.rows.remove(kind)
        self._show_rows()
        self._add.setFocus()
        discard(kind)
        self.edited.emit()


def _heading(name: str) -> QLabel:
    heading = label(name.capitalize(), "muted")
    heading.setToolTip(tooltip(_MEANINGS[name]))
    heading.setMinimumWidth(1)
    return heading
