"""Puts the rest of the coins into one machine, so that no match ends in pressing one key."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller

# The offer comes after so many pulls in a row of one machine, and a pour stops at so many losses.
# Neither asks perfect play, or they would be hints.
SETTLED_AFTER, COLD_AFTER = 3, 3
_MS_A_COIN = 170


def settled_machine(snapshot: Snapshot) -> int | None:
    """The machine that the person has been keeping to, if coins are left for it."""
    latest = snapshot.followed.choices[: snapshot.round][-SETTLED_AFTER:].tolist()
    is_settled = len(latest) == SETTLED_AFTER and len(set(latest)) == 1
    return latest[0] if is_settled and snapshot.can_pull else None


def is_cold(snapshot: Snapshot) -> bool:
    return not snapshot.followed.rewards[: snapshot.round][-COLD_AFTER:].any()


class Pour(QTimer):
    """One ordinary pull at each tick, so whatever interrupts it finds an ordinary match."""

    changed = Signal()

    def __init__(self, parent: QObject, controller: Controller) -> None:
        super().__init__(parent, interval=_MS_A_COIN)
        self._controller = controller
        self._minds_the_cold = True
        self.went_cold_at: int | None = None  # The round after which it last stopped by itself.
        self.timeout.connect(self.put_in_a_coin)
        controller.opened.connect(self._forget)

    def toggle(self) -> None:
        self._controller.settle()
        if self.isActive():
            self.halt()
        elif settled_machine(self._controller.snapshot) is not None:
            # Whoever pours into a machine that is cold already means it.
            self._minds_the_cold = not is_cold(self._controller.snapshot)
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
        machine = settled_machine(snapshot)
        if machine is None or QApplication.activeModalWidget() or QApplication.activePopupWidget():
            self.halt()
        elif self._minds_the_cold and is_cold(snapshot):
            self.went_cold_at = snapshot.round
            self.halt()
        else:
            if snapshot.round + 1 == snapshot.rounds:
                self.halt()  # The last reels take their time.
            self._controller.pull(machine)

    def _forget(self) -> None:
        self.stop()
        self.went_cold_at = None
