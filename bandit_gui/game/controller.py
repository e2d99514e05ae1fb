"""Turns what people ask for into changes of one Game, and tells the views what to draw."""

import time
from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.play.duel import DuelResult, duel_result
from bandit_engine.play.game import Game, Version
from bandit_engine.play.history import History
from bandit_engine.play.snapshots import Snapshot, why_means_stay
from bandit_engine.policies import Policy
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.rounds.players import Agent, Recording
from bandit_engine.saved_games import SavedGame
from bandit_engine.setups import Mode
from bandit_engine.teach.phases import in_phase
from bandit_engine.teach.review import Review, review
from bandit_gui.game.playback import Pace, Playback
from bandit_gui.game.spin import Spin
from bandit_gui.game.tool import Tool
from bandit_gui.widgets.notice import Notice

_SPIN_SECONDS = 0.6
_FASTEST_SPINNING_SPEED = 10
_ROUNDS_BETWEEN_CLOCK_READS = 4
NO_TOOL = Tool()


class Controller(QObject):
    leaving = Signal(bool)  # Just before another game. False if this one waits in another mode.
    opened = Signal()  # Another game, just before its first `changed`.
    changed = Signal(Snapshot)
    replaced = Signal(Game, Version, bool)  # What a change has set aside. True if Undo did it.
    landed = Signal(int)  # A pull of that machine is now shown. It comes after its `changed`.
    duel_ended = Signal()
    sealed = Signal()  # A challenge was resigned, and stays hidden.
    pace_changed = Signal()
    paused = Signal()
    noticed = Signal(Notice)

    def __init__(self, parent: QObject, game: Game) -> None:
        super().__init__(parent)
        self.spin = Spin(self)
        self._playback = Playback(self, self._advance)
        self._playback.changed.connect(self.pace_changed)
        self._playback.stopped.connect(self.paused)
        self._game, self._followed, self.tool = game, 0, NO_TOOL
        self._reveal, self._fixed_reveal = False, False
        self._histories = WeakKeyDictionary[Game, History]({game: History()})
        self._found: Callable[[int], bool] | None = None
        self.snapshot = game.snapshot()

    def open(self, game: Game, *, parking: bool = False, reveal: bool | None = None) -> None:
        """With `reveal`, the truth stays shown or hidden, even at the end of a duel."""
        self.settle()
        if game is not self._game:
            self.leaving.emit(not parking)
        self.pause()
        self._histories.setdefault(game, History())
        self._game, self._followed, self.tool = game, 0, NO_TOOL
        self._reveal, self._fixed_reveal = bool(reveal), reveal is not None
        self.opened.emit()
        self.publish()

    def resume(self, saved: SavedGame, *, reveal: bool = False) -> None:
        """Open a game where it was left. A duel that has ended shows its result."""
        game = saved.game
        is_duel = game.setup.mode is Mode.DUEL
        if is_duel:  # It is short, and its result needs all of it.
            game.seek(game.last_round)
        self.open(game)
        if not game.hidden:
            if is_duel and not game.edited:
                self._reveal = True
                self.publish()
                self.duel_ended.emit()
            self._followed = saved.followed
            self._reveal |= reveal
            self.seek(saved.round)

    def saved(self) -> SavedGame:
        """For files. No view may use it: it holds a duel's secrets."""
        return SavedGame(self._game, self.destination, self._followed)

    def bookmark(self) -> Callable[[], None]:
        """A way back to this view of the game, once it is open again. A jump carries on."""
        self.settle()
        view, destination, found = (self._followed, self.tool), self.destination, self._found

        def go_back() -> None:
            self._followed, self.tool = view
            if destination == self._game.round:
                self.publish()
            else:
                self.seek(destination, found)

        return go_back

    def publish(self) -> None:
        self.settle()
        self._show(self._view())

    def settle(self) -> None:
        """Stop the reels, and show what they held back. Every intent begins with this."""
        self.spin.settle()

    def publish_pull(self, *, ends_duel: bool = False) -> None:
        """The game has moved already. The views learn of it when the reels stop."""
        speed = self._playback.speed if self._playback.playing else 1
        if speed > _FASTEST_SPINNING_SPEED:
            self.publish()
            return
        outcome = self._view()

        def land() -> None:
            self._show(outcome)
            if outcome.followed.last_choice is not None:
                self.landed.emit(outcome.followed.last_choice)
            if ends_duel:
                self.duel_ended.emit()

        self.spin.begin(outcome, min(_SPIN_SECONDS, 0.8 / speed), land)

    def _show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.changed.emit(snapshot)

    def _view(self) -> Snapshot:
        self._followed = min(self._followed, len(self._game.players) - 1)
        player = self._game.players[self._followed]
        if obstacle := self.tool.obstacle(self._game.deck.world):
            self.tell(obstacle)
        if obstacle or not self.tool.suits(player.policy):
            self.tool = NO_TOOL
        plain = self._game.snapshot(self._followed, reveal=self._reveal or self.tool.shows_truth)
        return self.tool.view(plain, player)

    def is_open(self) -> bool:
        """False while a duel is on."""
        return not self._game.hidden

    def tell(self, text: str) -> None:
        self.noticed.emit(Notice(text))

    # The person's moves.

    def pull(self, machine: int) -> None:
        self.settle()
        game = self._game
        if machine >= len(game.deck) or self.tool.pick(machine):
            return
        if not game.can_pull:
            self.tell(self._why_no_pull())
            return
        if self._playback.jump_left:  # The pull is meant for where the jump was going.
            game.seek(self.destination)
        self.pause()
        was_hidden, lost = game.hidden, game.last_round - game.round
        self._followed = 0
        if replaced := game.pull(machine):
            self._remember(replaced)
            text = f"That pull replaced the {counted(lost, 'round')} that came after."
            self.noticed.emit(Notice(text, "Undo", self.undo))
        self.publish_pull(ends_duel=self._open_up(was_hidden))

    def resign(self) -> None:
        self.settle()
        was_hidden = self._game.hidden
        self._game.resign()
        ended = self._open_up(was_hidden)
        self.publish()
        if ended:
            self.duel_ended.emit()
        elif self._game.hidden:
            self.sealed.emit()

    def abandon(self) -> None:
        """Resign on the way to another game, with no result."""
        self.settle()
        self._game.resign()
        self.publish()

    def _open_up(self, was_hidden: bool) -> bool:
        """Whether that move ended a duel, which reveals the truth."""
        ended = was_hidden and not self._game.hidden
        self._reveal |= ended and not self._fixed_reveal
        return ended

    def _why_no_pull(self) -> str:
        if self._game.setup.mode is Mode.WATCH:
            return "In Watch the agents pull. Press Space to let them play."
        if self._game.hidden:
            return "You resigned this challenge. Start a new game to play on."
        if self._game.setup.mode is Mode.DUEL:
            return "This duel is over. Step through it, or start a new game."
        return "That was the last round. Step back to try another pull, or start a new game."

    # Moving through the rounds.

    @property
    def destination(self) -> int:
        """The cursor, or where a jump is taking it."""
        return self._game.round + self._playback.jump_left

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
        """To that one of `SPEEDS`."""
        self._playback.set_speed_index(index)

    def seek(self, round_number: int, found: Callable[[int], bool] | None = None) -> None:
        """After each frame a jump tells `found` the rounds played, and ends if that says so."""
        if self._refuses_rewinding():
            return
        self.pause()
        self.tool.restart()
        self._found = found
        target = max(0, min(round_number, self._game.last_round))
        self._game.seek(min(target, self._game.played))
        if target > self._game.round:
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
        elif game.round == game.last_round and (game.can_pull or not game.last_round):
            self.tell(
                "It is your move: click a machine, or press its number."
                if game.can_pull
                else "No round was played, so there is nothing to replay."
            )
        else:
            if game.round == game.last_round:
                self.seek(0)
            self._playback.play()

    def _advance(self, rounds: int, deadline: float) -> int:
        self.settle()
        game, start, playing = self._game, self._game.round, self._playback.playing
        if playing and self.tool.steps_within_rounds:
            self.tool.step()
            moved = 1
        else:
            target = min(start + rounds, game.last_round)
            game.seek(min(target, max(game.played, start + 1)))
            while game.round < target and time.perf_counter() < deadline:
                game.seek(min(target, game.round + _ROUNDS_BETWEEN_CLOCK_READS))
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
            self.tell("There is no rewinding in a duel. The whole game opens up when it ends.")
        return self._game.hidden

    # What is shown.

    def follow(self, player: int) -> None:
        if self._game.hidden and player:
            self.tell("Your opponents' moves stay hidden until the duel ends.")
        else:
            self._followed = player
        self.publish()

    def follow_next(self) -> None:
        self.follow((self._followed + 1) % len(self._game.players))

    def set_reveal(self, reveal: bool) -> None:
        self._reveal = reveal and not self._game.hidden
        self.publish()

    def use(self, tool: Tool) -> None:
        """Follows a player that suits the tool, if the followed one does not."""
        self.settle()
        players = self._game.players
        suited = [
            p for p in (self._followed, *range(len(players))) if tool.suits(players[p].policy)
        ]
        if self._game.hidden:
            self.tell("The teaching tools wait until the duel ends.")
        elif obstacle := tool.obstacle(self._game.deck.world):
            self.tell(obstacle)
        elif not suited:
            self.tell(tool.needs)
        else:
            self.pause()
            self.tool, self._followed = tool, suited[0]
        self.publish()

    def in_phase(self, snapshot: Snapshot, phase: Phase) -> tuple[Snapshot, str]:
        return in_phase(self._game, snapshot, phase)

    # What a duel tells once it has ended.

    def duel_result(self) -> DuelResult:
        return duel_result(self._game)

    def review_work(self) -> Callable[[], Review]:
        person, rounds = self._game.players[0], self._game.last_round
        return partial(review, self._game.deck, person.choices[:rounds], person.rewards[:rounds])

    # Changes that can be undone. Each plays back up to the cursor.

    def add_agent(self, policy: Policy, log: Recording | None = None) -> None:
        self._try_change(partial(self._game.add_agent, policy, log))

    def remove_followed(self) -> None:
        self._try_change(partial(self._game.remove_agent, self._followed))

    def replace_agent(self, player: int, policy: Policy, log: Recording) -> None:
        agent = Agent(self._game.deck, policy, script=log)
        self._try_change(partial(self._game.substitute, player, agent))

    def retune_followed(self, policy: Policy) -> None:
        """Play its whole game again. One Undo takes back a run of these, such as a drag."""
        game = self._game
        agent = Agent(game.deck, policy, game.free_twin_number(policy))
        self._change(partial(game.substitute, self._followed, agent), gesture=self._followed)

    def why_means_stay(self) -> str:
        return why_means_stay(self._game)

    def move_mean(self, machine: int, mean: float, gesture: object) -> None:
        """The game plays on. One Undo takes back all the moves of one `gesture`."""
        self.settle()
        try:
            self._remember(self._game.move_mean(machine, mean), gesture)
        except InputError as error:
            self.tell(str(error))
        self.publish()

    def edit(self, what_if: Callable[..., Version], round_number: int, value: object) -> None:
        """By a function of `bandit_engine.what_if`. An InputError changes nothing."""
        make = partial(what_if, self._game, self._followed, round_number, value)
        self._change(make, round_number)

    def can_undo(self) -> bool:
        return bool(self._history.undoable)

    def can_redo(self) -> bool:
        return bool(self._history.redoable)

    def undo(self) -> None:
        self._swap(back=True)

    def redo(self) -> None:
        self._swap(back=False)

    @property
    def _history(self) -> History:
        return self._histories[self._game]

    def _change(
        self, make: Callable[[], Version], edited_round: int = 0, gesture: object = None
    ) -> None:
        self.settle()
        cursor, replaced = self.destination, make()
        self._remember(replaced, gesture)
        if edited_round and len(self._game.players) > len(replaced.players):
            self._followed = len(replaced.players)  # The agent that takes over.
        self.seek(max(cursor, edited_round))

    def _try_change(self, make: Callable[[], Version]) -> None:
        try:
            self._change(make)
        except InputError as error:
            self.tell(str(error))

    def _remember(self, replaced: Version, gesture: object = None) -> None:
        if self._history.remember(replaced, gesture):
            self.replaced.emit(self._game, replaced, False)

    def _swap(self, *, back: bool) -> None:
        self.settle()
        if set_aside := self._history.step(self._game, back=back):
            self.replaced.emit(self._game, set_aside, back)
            self.seek(self._game.round)
