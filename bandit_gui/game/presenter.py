"""The part of the controller that tells the views what to draw, and when."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from bandit_engine.play.game import Game
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.teach.phases import in_phase
from bandit_gui.game.spin import Spin
from bandit_gui.game.tool import NO_TOOL
from bandit_gui.widgets.notice import Notice


class Presenter(QObject):
    """Holds the open game, and sends the views snapshots of it. The base of Controller."""

    changed = Signal(Snapshot)
    landed = Signal(int)  # A pull of that machine is now shown. It comes after its `changed`.
    noticed = Signal(Notice)

    def __init__(self, parent: QObject | None, game: Game) -> None:
        super().__init__(parent)
        self.spin = Spin(self)
        self._game, self._followed, self.tool = game, 0, NO_TOOL
        self._reveal = False
        self.snapshot = game.snapshot()

    def publish(self) -> None:
        """Send the views a fresh snapshot, through `changed`."""
        self.settle()
        self._show(self._take_snapshot())

    def settle(self) -> None:
        """Stop the reels and show their outcome. Every user action begins with this."""
        self.spin.settle()

    def follow(self, player: int) -> None:
        if self._game.hidden and player:
            self.tell(self.why_hidden("Your opponents' moves stay hidden until the duel ends."))
        else:
            self._followed = player
        self.publish()

    def follow_next(self) -> None:
        self.follow((self._followed + 1) % len(self._game.players))

    def set_reveal(self, reveal: bool) -> None:
        self._reveal = reveal and not self._game.hidden
        self.publish()

    def in_phase(self, snapshot: Snapshot, phase: Phase) -> tuple[Snapshot, str]:
        """The snapshot as it looks in one phase of its round, and a sentence about that phase."""
        return in_phase(self._game, snapshot, phase)

    def _publish_after_spin(self, seconds: float, then: Callable[[], object] | None) -> None:
        outcome = self._take_snapshot()

        def land() -> None:
            self._show(outcome)
            if outcome.followed.last_choice is not None:
                self.landed.emit(outcome.followed.last_choice)
            if then:
                then()

        self.spin.begin(outcome, seconds, land)

    def _show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.changed.emit(snapshot)

    def _take_snapshot(self) -> Snapshot:
        """The game's snapshot as the tool shows it. A tool that no longer suits is put away."""
        self._followed = min(self._followed, len(self._game.players) - 1)
        self._game.follow(self._followed)
        player = self._game.players[self._followed]
        if obstacle := self.tool.obstacle(self._game.env.world):
            self.tell(obstacle)
        if obstacle or not self.tool.suits(player.policy):
            self.tool = NO_TOOL
        plain = self._game.snapshot(self._followed, reveal=self._reveal or self.tool.shows_truth)
        return self.tool.view(plain, player)

    def can_inspect(self) -> bool:
        """Whether the game may be inspected, which it may not while a duel is on."""
        return not self._game.hidden

    def why_hidden(self, in_a_duel: str) -> str:
        """Why something must wait: for the person's guess, or else for the end of a duel."""
        return self._game.wait_for_guess or in_a_duel

    def tell(self, text: str) -> None:
        """Show the user a notice."""
        self.noticed.emit(Notice(text))
