"""The part of the controller that moves through the rounds: steps, jumps and playing."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from bandit_engine.play.game import Game
from bandit_gui.game.playback import Pace, Playback
from bandit_gui.game.presenter import Presenter

_SPIN_SECONDS = 0.6
# Where the keys come fast, and a house's guess or the next visitor must be seen before the next.
_QUICK_SPIN_SECONDS = 0.15
_FASTEST_SPINNING_SPEED = 10
_ROUNDS_BETWEEN_CLOCK_READS = 4


class Navigator(Presenter):
    """Adds steps, jumps and playback to the Presenter. The cursor is the round on show."""

    pace_changed = Signal()
    paused = Signal()

    def __init__(self, parent: QObject | None, game: Game) -> None:
        super().__init__(parent, game)
        self._playback = Playback(self, self._advance)
        self._playback.changed.connect(self.pace_changed)
        self._playback.stopped.connect(self.paused)
        self._found: Callable[[int], bool] | None = None
        self._jump_target = 0

    @property
    def destination(self) -> int:
        """The cursor, or where a jump is taking it."""
        return self._jump_target if self._playback.jump_left else self._game.round

    @property
    def busy(self) -> bool:
        """Whether the game is moving by itself."""
        return self._playback.busy

    @property
    def pace(self) -> Pace:
        return self._playback.pace()

    def pause(self) -> None:
        self.settle()
        self._playback.stop()

    def set_speed(self, index: int) -> None:
        """Play at `SPEEDS[index]` rounds a second."""
        self._playback.set_speed_index(index)

    def seek(self, round_number: int, found: Callable[[int], bool] | None = None) -> None:
        """Move the cursor to that round. If rounds must be played first, jump there over frames.

        After each frame, a jump passes `found` the rounds played, and ends if it returns True.
        """
        if self._refuses_rewinding():
            return
        self.pause()
        self.tool.restart()
        self._found = found
        target = max(0, min(round_number, self._game.last_round))
        self._game.seek(min(target, self._game.last_ready_round))
        if target > self._game.round:
            self._jump_target = target
            self._playback.jump(target - self._game.round)
        else:
            self.publish()

    def seek_end(self) -> None:
        self.seek(self._game.last_round)

    def step(self) -> None:
        if not self._refuses_rewinding():
            self.pause()
            if not self.tool.step():
                self.next_round()

    def step_back(self) -> None:
        self.pause()
        if not self.tool.step_back():
            self.seek(self._game.round - 1)

    def shift(self, rounds: int) -> None:
        """Move the cursor at once, and leave the tool and the playback as they are."""
        self.settle()
        self._game.seek(self._game.round + rounds)
        self.publish()

    def next_round(self) -> None:
        if self._game.round < self._game.last_round:
            self.settle()
            self._game.seek(self._game.round + 1)
            self.publish_pull()

    def toggle_play(self) -> None:
        self.settle()
        game = self._game
        if self._playback.busy:
            self.pause()
        elif game.wait_for_guess and not game.can_pull:
            self.tell(game.wait_for_guess)
        elif game.round == game.last_round and (game.can_pull or not game.last_round):
            self.tell(
                f"It is your move: click a {game.env.setting.words.machine}, or press its number."
                if game.can_pull
                else "No round was played, so there is nothing to replay."
            )
        else:
            if game.round == game.last_round:
                self.seek(0)
            self._playback.play()

    def remember_view(self) -> Callable[[], None]:
        """Returns a function that restores the followed player, the tool and any jump."""
        self.settle()
        view, destination, found = (self._followed, self.tool), self.destination, self._found

        def go_back() -> None:
            self._followed, self.tool = view
            if destination == self._game.round:
                self.publish()
            else:
                self.seek(destination, found)

        return go_back

    def publish_pull(self, then: Callable[[], object] | None = None) -> None:
        """Show the pull that the game has just made once the reels stop, and then call `then`."""
        speed = self._playback.speed if self._playback.playing else 1
        if speed > _FASTEST_SPINNING_SPEED:
            self.publish()
        else:
            shown = self.snapshot
            is_quick = shown.is_adaptive or (shown.visit is not None and shown.can_pull)
            longest = _QUICK_SPIN_SECONDS if is_quick else _SPIN_SECONDS
            self._publish_after_spin(min(longest, 0.8 / speed), then)

    def _advance(self, rounds: int, deadline: float) -> int:
        """Move on by at most `rounds`, until `deadline`, and return how many were made."""
        self.settle()
        game, start, playing = self._game, self._game.round, self._playback.playing
        if playing and self.tool.steps_within_rounds:
            self.tool.step()
            moved = 1
        else:
            target = min(start + rounds, game.last_round)
            # Rounds that were played before can take time too, if a reopened game skipped them.
            game.seek(min(target, start + 1 if playing else max(game.played, start + 1)))
            while game.round < target and time.perf_counter() < deadline:
                game.seek(min(target, game.round + _ROUNDS_BETWEEN_CLOCK_READS))
                if playing:
                    game.players[self._followed].author_of(game.round).catch_up(game.round)
            if not playing and self._found and self._found(game.played):
                return 0
            moved = game.round - start
            if playing:
                self.publish_pull()
            else:
                self.publish()
        if game.round == game.last_round:
            self._playback.stop()
        return moved

    def _refuses_rewinding(self) -> bool:
        self.settle()
        if self._game.hidden:
            text = "There is no rewinding in a duel. The whole game opens up when it ends."
            self.tell(self.why_hidden(text))
        return self._game.hidden
