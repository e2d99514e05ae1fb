"""Turns what people ask for into changes of one Game, and tells the views what to draw."""

import time
from collections.abc import Callable
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.play.game import Game, Version
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.setups import Mode
from bandit_gui.game.playback import Playback
from bandit_gui.game.tool import Tool
from bandit_gui.widgets.notice import Notice

_SPIN_SECONDS = 0.6
_FASTEST_SPINNING_SPEED = 10
_ROUNDS_BETWEEN_CLOCK_READS = 4
_MOST_UNDOS = 30
NO_TOOL = Tool()


class Controller(QObject):
    leaving = Signal(bool)  # Just before another game. False if this one waits in another mode.
    opened = Signal()  # Another game, just before its first `changed`.
    changed = Signal(Snapshot)
    replaced = Signal(Version, bool)  # What a change has set aside. True if Undo did it.
    pulled = Signal(int, float)  # The machine, and how long its reels may spin.
    duel_ended = Signal()
    noticed = Signal(Notice)

    def __init__(self, parent: QObject, game: Game) -> None:
        super().__init__(parent)
        self.playback = Playback(self, self._advance)
        self.game = game
        self.followed = 0
        self.reveal = False
        self.tool = NO_TOOL
        self.undoable: list[Version] = []
        self.redoable: list[Version] = []
        self._histories: WeakKeyDictionary[Game, tuple[list[Version], list[Version]]]
        self._histories = WeakKeyDictionary()
        self.snapshot = game.snapshot()
        self._found: Callable[[], bool] | None = None

    def open(self, game: Game, *, parking: bool = False) -> None:
        if game is not self.game:
            self.leaving.emit(not parking)
        self.playback.stop()
        self._histories[self.game] = self.undoable, self.redoable
        self.undoable, self.redoable = self._histories.get(game, ([], []))
        self.game, self.followed, self.reveal, self.tool = game, 0, False, NO_TOOL
        self.opened.emit()
        self.publish()

    def bookmark(self) -> Callable[[], None]:
        """A way back to this view of the game, once it is open again. A jump carries on."""
        view, destination, found = (self.followed, self.tool), self.destination, self._found

        def go_back() -> None:
            self.followed, self.tool = view
            if destination == self.game.round:
                self.publish()
            else:
                self.seek(destination, found)

        return go_back

    def publish(self) -> None:
        self.followed = min(self.followed, len(self.game.players) - 1)
        if not self.tool.suits(self.game.players[self.followed]):
            self.tool = NO_TOOL
        plain = self.game.snapshot(self.followed, reveal=self.reveal or self.tool.shows_truth)
        self.snapshot = self.tool.view(plain)
        self.changed.emit(self.snapshot)

    def tell(self, text: str) -> None:
        self.noticed.emit(Notice(text))

    # The person's moves.

    def pull(self, machine: int) -> None:
        game = self.game
        if machine >= len(game.deck) or self.tool.pick(machine):
            return
        if not game.can_pull:
            self.tell(self._why_no_pull())
            return
        if self.playback.jump_left:  # The pull is meant for where the jump was going.
            game.seek(self.destination)
        self.playback.stop()
        was_hidden, lost = game.hidden, game.last_round - game.round
        self.followed = 0
        if replaced := game.pull(machine):
            self._remember(replaced)
            text = f"That pull replaced the {counted(lost, 'round')} that came after."
            self.noticed.emit(Notice(text, "Undo", self.undo))
        self._after_move(was_hidden)
        self.spin(machine)

    def resign(self) -> None:
        was_hidden = self.game.hidden
        self.game.resign()
        self._after_move(was_hidden)

    def _after_move(self, was_hidden: bool) -> None:
        if was_hidden and not self.game.hidden:
            self.end_duel()
        else:
            self.publish()

    def end_duel(self) -> None:
        self.reveal = True
        self.publish()
        self.duel_ended.emit()

    def _why_no_pull(self) -> str:
        if self.game.setup.mode is Mode.WATCH:
            return "In Watch the agents pull. Press Space to let them play."
        if self.game.setup.mode is Mode.DUEL:
            return "This duel is over. Step through it, or start a new game."
        return "That was the last round. Step back to try another pull, or start a new game."

    # Moving through the rounds.

    @property
    def destination(self) -> int:
        """The cursor, or where a jump is taking it."""
        return self.game.round + self.playback.jump_left

    def seek(self, round_number: int, found: Callable[[], bool] | None = None) -> None:
        """A jump asks `found` after each frame, and ends when that says so."""
        if self._refuses_rewinding():
            return
        self.playback.stop()
        self.tool.restart()
        self._found = found
        target = max(0, min(round_number, self.game.last_round))
        self.game.seek(min(target, self.game.played))
        if target > self.game.round:
            self.playback.jump(target - self.game.round)
        else:
            self.publish()

    def seek_end(self) -> None:
        self.seek(self.game.last_round)

    def step(self) -> None:
        if not self._refuses_rewinding():
            self.playback.stop()
            if not self.tool.step():
                self.next_round()

    def step_back(self) -> None:
        self.playback.stop()
        if not self.tool.step_back():
            self.seek(self.game.round - 1)

    def next_round(self) -> None:
        if self.game.round < self.game.last_round:
            self.game.seek(self.game.round + 1)
            self.publish()
            self._spin_last_pull()

    def toggle_play(self) -> None:
        game = self.game
        if self.playback.busy:
            self.playback.stop()
        elif game.round == game.last_round and (game.can_pull or not game.last_round):
            self.tell(
                "It is your move: click a machine, or press its number."
                if game.can_pull
                else "No round was played, so there is nothing to replay."
            )
        else:
            if game.round == game.last_round:
                self.seek(0)
            self.playback.play()

    def spin(self, machine: int) -> None:
        speed = self.playback.speed if self.playback.playing else 1
        if speed <= _FASTEST_SPINNING_SPEED:
            self.pulled.emit(machine, min(_SPIN_SECONDS, 0.8 / speed))

    def _advance(self, rounds: int, deadline: float) -> int:
        game, start, playing = self.game, self.game.round, self.playback.playing
        if playing and self.tool.steps_within_rounds:
            self.tool.step()
            moved = 1
        else:
            target = min(start + rounds, game.last_round)
            game.seek(min(target, max(game.played, start + 1)))
            while game.round < target and time.perf_counter() < deadline:
                game.seek(min(target, game.round + _ROUNDS_BETWEEN_CLOCK_READS))
            if not playing and self._found and self._found():
                return 0
            self.publish()
            moved = game.round - start
            if playing:
                self._spin_last_pull()
        if game.round == game.last_round:
            self.playback.stop()
        return moved

    def _spin_last_pull(self) -> None:
        seen = self.snapshot.followed
        if seen.last_choice is not None:
            self.spin(seen.last_choice)

    def _refuses_rewinding(self) -> bool:
        if self.game.hidden:
            self.tell("There is no rewinding in a duel. The whole game opens up when it ends.")
        return self.game.hidden

    # What is shown.

    def follow(self, player: int) -> None:
        if self.game.hidden and player:
            self.tell("Your opponents' moves stay hidden until the duel ends.")
        else:
            self.followed = player
        self.publish()

    def follow_next(self) -> None:
        self.follow((self.followed + 1) % len(self.game.players))

    def set_reveal(self, reveal: bool) -> None:
        self.reveal = reveal and not self.game.hidden
        self.publish()

    def use(self, tool: Tool) -> None:
        """Follows a player that suits the tool, if the followed one does not."""
        players = self.game.players
        suited = [p for p in (self.followed, *range(len(players))) if tool.suits(players[p])]
        if self.game.hidden:
            self.tell("The teaching tools wait until the duel ends.")
        elif not suited:
            self.tell(tool.needs)
        else:
            self.playback.stop()
            self.tool, self.followed = tool, suited[0]
        self.publish()

    # Changes that can be undone.

    def change(
        self, make: Callable[[], Version], *, follow: int | None = None, at_least: int = 0
    ) -> None:
        """Make the change and play back up to the cursor. An InputError changes nothing."""
        cursor = self.destination
        self._remember(make())
        self.followed = self.followed if follow is None else follow
        self.seek(max(cursor, at_least))

    def try_change(self, make: Callable[[], Version]) -> None:
        try:
            self.change(make)
        except InputError as error:
            self.tell(str(error))

    def undo(self) -> None:
        self._swap(self.undoable, self.redoable)

    def redo(self) -> None:
        self._swap(self.redoable, self.undoable)

    def _remember(self, replaced: Version) -> None:
        self.undoable, self.redoable = [*self.undoable, replaced][-_MOST_UNDOS:], []
        self.replaced.emit(replaced, False)

    def _swap(self, source: list[Version], other: list[Version]) -> None:
        if source:
            other.append(self.game.restore(source.pop()))
            self.replaced.emit(other[-1], other is self.redoable)
            self.seek(self.game.round)
