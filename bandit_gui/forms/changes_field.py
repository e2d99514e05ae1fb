"""The changes of a world's means: a row for each, with its round and the new means."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.world.keys import Key, whole_number_from
from bandit_gui.forms.key_fields import KeyField, as_text
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.layouts import STRETCH, boxed, column, discard, row
from bandit_gui.widgets.look import scaled

_ROUNDS_APART = 100
_MOST_ROWS = 20


class _ChangeRow(QWidget):
    """The row for one change: its round and its new means."""

    removed = Signal()

    def __init__(self, change: Mapping[str, object]) -> None:
        super().__init__()
        self.round = KeyField(Key("round", "From round", "The first round with the new means"))
        self.means = KeyField(Key("means", "New means", "One for each machine"))
        self.round.fill(change.get("round", ""))
        self.means.fill(change.get("means", ""))
        self.round.setFixedWidth(scaled(80))
        self.remove = IconButton("close", "Remove this change", self.removed.emit, 26)
        self.setLayout(row(self.round, self.means, column(STRETCH, self.remove), shares=(0, 1)))


class ChangesField(KeyField):
    """The field for a world's changes: a row for each, or one line of text for very many.

    A row's new means follow the starting means until they are typed over.
    """

    def __init__(self, key: Key) -> None:
        super().__init__(key)
        self.rows: list[_ChangeRow] = []
        self._means: Sequence[str] = ()
        self._list = column()
        self._add = Button("+ Add a change", self._add_example, "quiet")
        self.body.insertLayout(0, self._list)
        self.body.addWidget(boxed(row(self._add, STRETCH)))
        self.setFocusProxy(self._add)

    def fill(self, value: object) -> None:
        given = value if isinstance(value, list) else []
        changes = [change for change in given if isinstance(change, Mapping)]
        in_rows = len(changes) <= _MOST_ROWS
        while self.rows:
            discard(self.rows.pop())
        lines = (f"{each.get('round')}: {as_text(each.get('means'))}" for each in changes)
        self.edit.setMaxLength(2**30)
        super().fill("" if in_rows else "; ".join(lines))
        for part in (self.caption, self.edit):
            part.setVisible(not in_rows)
        self._add.setVisible(in_rows)
        for change in changes if in_rows else ():
            self._append(change)

    def suggest(self, example: str) -> None:
        if not self.entry():
            self._append_example()

    def entry(self) -> object:
        changes = [{"round": each.round.entry(), "means": each.means.entry()} for each in self.rows]
        return changes or super().entry()

    def follow_means(self, means: Sequence[str]) -> None:
        self._means = means
        for place, change in enumerate(self.rows):
            # The machines swap their means at one change, and back again at the next.
            change.means.suggest(" ".join(means if place % 2 else reversed(means)))

    def _append(self, change: Mapping[str, object]) -> None:
        made = _ChangeRow(change)
        made.round.edited.connect(self.edited)
        made.means.edited.connect(self.edited)
        made.removed.connect(partial(self._remove, made))
        self.rows.append(made)
        self._list.addWidget(made)

    def _append_example(self) -> None:
        rounds = [0]
        for change in self.rows:
            with suppress(InputError):
                rounds.append(whole_number_from(change.round.entry()))
        self._append({"round": max(rounds) + _ROUNDS_APART})
        self.follow_means(self._means)

    def _add_example(self) -> None:
        self._append_example()
        self.rows[-1].round.setFocus()
        self.edited.emit()

    def _remove(self, change: _ChangeRow) -> None:
        self._add.setFocus()
        self.rows.remove(change)
        discard(change)
        self.edited.emit()
