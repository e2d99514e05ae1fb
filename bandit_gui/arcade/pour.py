"""Puts the rest of the coins into one machine, so that no match ends in pressing one key."""

from itertools import takewhile

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller

# The offer comes after so many pulls in a row of one machine, and a pour stops at so many losses.
# Neither asks perfect play, or they would be hints.
SETTLED_AFTER, COLD_AFTER = 3, 2
_MS_A_COIN = 170


def settled_machine(snapshot: Snapshot) -> int | None:
    """The machine that the person has been keeping to, if coins are left for it."""
    latest = snapshot.followed.choices[: snapshot.round][-SETTLED_AFTER:].tolist()
    is_settled = len(latest) == SETTLED_AFTER and len(set(latest)) == 1
    return latest[0] if is_settled and snapshot.can_pull else None


def losses_in_a_row(snapshot: Snapshot) -> int:
    """Of the latest pulls, at the machine that was pulled last."""
    seen = snapshot.followed
    latest = reversed(range(snapshot.round))
    lost = (seen.choices[n] == seen.last_choice and not seen.rewards[n] for n in latest)
    return sum(takewhile(bool, lost))


class Pour(QTimer):
    """One ordinary pull at each tick, so whatever interrupts it finds an ordinary match."""

    changed = Signal()

    def __init__(self, parent: QObject, controller: Controller) -> None:
        super().__init__(parent, interval=_MS_A_COIN)
        self._controller = controller
        self._patience = COLD_AFTER
        self.went_cold_at: int | None = None  # The round after which it last stopped by itself.
        self.timeout.connect(self.put_in_a_coin)
        controller.opened.connect(self._forget)

    def toggle(self) -> None:
        self._controller.settle()
        if self.isActive():
            self.halt()
        elif settled_machine(self._controller.snapshot) is not None:
            # Whoever pours into a cold machine is not asked again until it is twice as cold.
            self._patience = max(COLD_AFTER, 2 * losses_in_a_row(self._controller.snapshot))
            self.start()
            self.changed.emit()
            self.put_in_a_coin()

    def halt(self) -> None:
        if self.isActive():
            self.stop()
            self._controller.settle()
            self.changed.emit()

    def put_in_a_coin(self) -> None:
        self._controller.settle()
        snapshot = self._controller.snapshot
        machine, losses = settled_machine(snapshot), losses_in_a_row(snapshot)
        if not losses:
            self._patience = COLD_AFTER
        if machine is None or QApplication.activeModalWidget() or QApplication.activePopupWidget():
            self.halt()
        elif losses >= self._patience:
            self.went_cold_at = snapshot.round
            self.halt()
        else:
            if snapshot.round + 1 == snapshot.rounds:
                self.halt()  # The last reels take their time.
            self._controller.pull(machine)

    def _forget(self) -> None:
        self.stop()
        self.went_cold_at = None
