"""The part of the controller that takes a person's one guess at the best machine."""

from dataclasses import replace

from bandit_engine.play.game import Game
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.navigator import Navigator


class Guessing(Navigator):
    """Adds the guess to the Navigator. A click only marks a machine, and `name_best` names it.

    So one press too many of a machine's key cannot spend the guess.
    """

    _early: Game | None = None  # The game in which the person has asked to guess early.
    _marked: tuple[Game, int] | None = None

    @property
    def awaits_guess(self) -> bool:
        return bool(self._game.wait_for_guess)

    def name_best(self) -> None:
        """Name the marked machine. With none, start choosing one, or go back to pulling."""
        self.pause()
        game = self._game
        if not self.awaits_guess:
            return
        if (marked := self._marked_machine) is not None:
            game.name_best(marked)
            self._open_up()
        elif game.can_pull:
            self._early = None if self._early is game else game
        else:
            self.tell(f"Click a {game.env.setting.words.machine} first, or press its number.")
        self.publish()

    def keep_pulling(self) -> None:
        self._early = self._marked = None
        self.publish()

    def _mark(self, machine: int) -> bool:
        """Mark the machine for the guess, if one is being chosen. Returns whether it was."""
        if self._is_choosing:
            self._marked = self._game, machine
            self.publish()
        return self._is_choosing

    def _open_up(self) -> None:
        """Called once the guess is made."""

    @property
    def _is_choosing(self) -> bool:
        return self.awaits_guess and (self._early is self._game or not self._game.can_pull)

    @property
    def _marked_machine(self) -> int | None:
        return self._marked[1] if self._marked and self._marked[0] is self._game else None

    def _take_snapshot(self) -> Snapshot:
        snapshot = super()._take_snapshot()
        if snapshot.naming is None or not self._is_choosing:
            return snapshot
        naming = replace(snapshot.naming, choosing=True, marked=self._marked_machine)
        return replace(snapshot, naming=naming)
