"""Stands the visitor beside the machines, and lays the table of kinds over their beliefs."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.machine_button import MachineGroup
from bandit_gui.game.visitors.card import VisitorCard
from bandit_gui.game.visitors.table import KindTable
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.look import legible, look, scaled

_CARD_SHARE, _WIDEST_CARD = 0.19, 170
_NARROWEST_CARD_EMS = 6.5
_LEAST_HEAD = 96  # The figure and name need it, however small the machines are.
_LEAST_TABLE = 56


class VisitorFloor(QWidget):
    """Holds the machines. In a world with no visitors, they have all of it.

    `switch` turns to the table. It turns by itself as a game ends, and back as it is rewound.
    """

    def __init__(self, machines: MachineGroup, switched: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("bare")
        self._machines = machines
        self.card, self.table = VisitorCard(), KindTable()
        self.switch = Button("", role="chip", tip="Each machine's record with each kind")
        self.switch.hide()
        self._turns_at_end = True
        self._is_over = self._turned_itself = False
        for part in (self.card, machines, self.table):
            part.setParent(self)
        self.card.hide()
        self.table.hide()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.switch.clicked.connect(self._leave_as_chosen)
        self.switch.clicked.connect(lambda: switched())

    @property
    def shows_table(self) -> bool:
        return not self.table.isHidden()

    def minimumSizeHint(self) -> QSize:
        return self._machines.minimumSizeHint()

    def hold(self, *, table: bool) -> None:
        """For a lesson's step, which chooses what it opens with. It no longer turns by itself."""
        self._turns_at_end = self._turned_itself = False
        if table != self.switch.isChecked():
            self.switch.click()

    def uncover_beliefs(self) -> None:
        """Put the table away, unless a lesson's step chooses what shows."""
        if self._turns_at_end:
            self.switch.setChecked(False)
            self._turned_itself = False

    def show_snapshot(self, snapshot: Snapshot) -> None:
        visit = snapshot.visit
        if visit is None and self.card.isHidden():
            return
        is_over = visit is not None and visit.kind is None
        if is_over and not self._is_over and self._turns_at_end and not self.switch.isChecked():
            self.switch.setChecked(True)
            self._turned_itself = True
        elif not is_over and self._turned_itself:
            self.switch.setChecked(False)
            self._turned_itself = False
        self._is_over = is_over
        self.switch.setText(f"All {snapshot.setting.words.visitor}s")
        self.switch.setVisible(visit is not None)
        self.card.setVisible(visit is not None)
        self.table.setVisible(visit is not None and self.switch.isChecked())
        self._arrange()
        if visit:
            self.card.show_visit(snapshot, visit)
            if self.shows_table:
                self.table.show_visit(snapshot, visit)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.StyleChange):
            self._arrange()
        elif event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
            self._arrange()
        return super().event(event)

    def _leave_as_chosen(self) -> None:
        self._turned_itself = False

    def _arrange(self) -> None:
        zoom, left = look().zoom, 0
        if not self.card.isHidden():
            least = scaled(_NARROWEST_CARD_EMS * legible(12))
            left = max(least, min(int(self.width() * _CARD_SHARE), scaled(_WIDEST_CARD)))
        self._machines.setGeometry(left, 0, self.width() - left, self.height())
        if not left or not (machines := self._machines.machines):
            return
        first = machines[0].geometry()
        head = min(max(first.bottom() + 1, scaled(_LEAST_HEAD)), self.height())
        # Several rows of machines leave the table no columns to stand under.
        in_rows = machines[-1].y() != first.y()
        covers_machines = in_rows or self.height() - head < scaled(_LEAST_TABLE)
        top = 0 if covers_machines else head
        self.card.head_height = head / zoom
        self.card.setGeometry(0, 0, left, head if self.shows_table else self.height())
        self.table.setGeometry(0, top, self.width(), self.height() - top)
        start = left + first.left()
        width = (self.width() - start) / len(machines) if covers_machines else first.width()
        self.table.left, self.table.column_width = start / zoom, width / zoom
        self.table.shows_numbers = covers_machines
