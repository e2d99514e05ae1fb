"""The one clock of a pull. The lever and the reels follow it, and the outcome waits for it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QVariantAnimation, Signal

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.widgets.look import look


class Spin(QVariantAnimation):
    """The animation of one pull, whose value runs from 0 to 1."""

    began = Signal(int, Snapshot)  # The machine, and what its reels will stop on. For them alone.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, startValue=0.0, endValue=1.0)
        self._show: Callable[[], None] | None = None
        self.finished.connect(self.settle)

    def begin(self, outcome: Snapshot, seconds: float, show: Callable[[], None]) -> None:
        """Call `show` when the reels stop, or at once where none turn."""
        machine = outcome.followed.last_choice
        if machine is None or not look().motion or outcome.setting.words.story:
            show()
            return
        self._show = show
        self.setDuration(round(seconds * 1000))
        self.start()
        self.began.emit(machine, outcome)

    def settle(self) -> None:
        """End the animation now, and show the outcome that waited for it."""
        show, self._show = self._show, None
        if show:
            self.stop()
            show()
