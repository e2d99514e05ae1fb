"""Turns what people ask for into changes of one Game, and tells the views what to draw."""

import time

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from bandit_engine.errors import InputError
from bandit_engine.game import Game, Line
from bandit_engine.policies import Policy
from bandit_engine.setups import Mode
from bandit_engine.snapshots import Snapshot
from bandit_engine.wording import counted
from bandit_gui.play.playback import Playback
from bandit_gui.widgets.notice import Notice

_SPIN_SECONDS = 0.6
_FASTEST_SPINNING_SPEED = 10
_ROUNDS_BETWEEN_CLOCK_READS = 4


class Controller(QObject):
    opened = Signal()  # Another game, just before its first `changed`.
    changed = Signal(Snapshot)
    pulled = Signal(int, float)  # The machine, and how long its reels may spin.
    duel_ended = Signal()
    noticed = Signal(Notice)

    def __init__(self, parent: QObject, game: Game) -> None:
        super().__init__(parent)
        self.playback = Playback(self, self._advance)
        self.undo_stack = QUndoStack(self)
        self.game = game
        self.followed = 0
        self.reveal = False
        self.snapshot = game.snapshot()

    def open(self, game: Game) -> None:
        self.playback.stop()
        self.undo_stack.clear()
        self.game, self.followed, self.reveal = game, 0, False
        self.opened.emit()
        self.publish()

    def publish(self) -> None:
        self.snapshot = self.game.snapshot(self.followed, reveal=self.reveal)
        self.changed.emit(self.snapshot)

    # The person's moves.

    def pull(self, machine: int) -> None:
        game = self.game
        if machine >= len(game.table.machines):
            return
        if not game.can_pull:
            self._tell(self._why_no_pull())
            return
        self.playback.stop()
        was_hidden, lost = game.hidden, game.last_round - game.round
        self.followed = 0
        if replaced := game.pull(machine):
            self.undo_stack.push(_Replacement(self, replaced))
            text = f"That pull replaced the {counted(lost, 'round')} that came after."
            self.noticed.emit(Notice(text, "Undo", self.undo_stack.undo))
        self._after_move(was_hidden)
        self.pulled.emit(machine, _SPIN_SECONDS)

    def resign(self) -> None:
        was_hidden = self.game.hidden
        self.game.resign()
        self._after_move(was_hidden)

    def _after_move(self, was_hidden: bool) -> None:
        ended = was_hidden and not self.game.hidden
        self.reveal = self.reveal or ended
        self.publish()
        if ended:
            self.duel_ended.emit()

    def _why_no_pull(self) -> str:
        if self.game.setup.mode is Mode.WATCH:
            return "In Watch the agents pull. Press Space to let them play, or try Practice."
        if self.game.setup.mode is Mode.DUEL:
            return "This duel is over. Step through it, or start a new game."
        return "That was the last round. Step back to try another pull, or start a new game."

    # Moving through the rounds.

    def seek(self, round_number: int) -> None:
        if self._refuses_rewinding():
            return
        self.playback.stop()
        target = max(0, min(round_number, self.game.last_round))
        if target <= self.game.played:
            self.game.seek(target)
            self.publish()
        else:
            self.game.seek(self.game.played)
            self.playback.jump(target - self.game.round)

    def step(self) -> None:
        if self._refuses_rewinding():
            return
        self.playback.stop()
        if self.game.round < self.game.last_round:
            self.game.seek(self.game.round + 1)
            self.publish()
            self._spin_last_pull(_SPIN_SECONDS)

    def seek_end(self) -> None:
        self.seek(self.game.last_round)

    def step_back(self) -> None:
        self.seek(self.game.round - 1)

    def toggle_play(self) -> None:
        game = self.game
        if self.playback.busy:
            self.playback.stop()
        elif game.round == game.last_round and (game.can_pull or not game.last_round):
            self._tell(
                "It is your move: click a machine, or press its number."
                if game.can_pull
                else "No round was played, so there is nothing to replay."
            )
        else:
            if game.round == game.last_round:
                self.seek(0)
            self.playback.play()

    def _advance(self, rounds: int, deadline: float) -> int:
        game, start = self.game, self.game.round
        target = min(start + rounds, game.last_round)
        game.seek(min(target, max(game.played, start + 1)))
        while game.round < target and time.perf_counter() < deadline:
            game.seek(min(target, game.round + _ROUNDS_BETWEEN_CLOCK_READS))
        self.publish()
        if self.playback.playing and self.playback.speed <= _FASTEST_SPINNING_SPEED:
            self._spin_last_pull(min(_SPIN_SECONDS, 0.8 / self.playback.speed))
        if game.round == game.last_round:
            self.playback.stop()
        return game.round - start

    def _spin_last_pull(self, seconds: float) -> None:
        self.pulled.emit(int(self.snapshot.followed.choices[self.game.round - 1]), seconds)

    def _refuses_rewinding(self) -> bool:
        if self.game.hidden:
            self._tell("There is no rewinding in a duel. The whole game opens up when it ends.")
        return self.game.hidden

    # Who plays, and what is shown.

    def follow(self, player: int) -> None:
        if self.game.hidden and player:
            self._tell("Your opponents' moves stay hidden until the duel ends.")
        elif 0 <= player < len(self.game.players):
            self.followed = player
        self.publish()

    def follow_next(self) -> None:
        self.follow((self.followed + 1) % len(self.game.players))

    def set_reveal(self, reveal: bool) -> None:
        self.reveal = reveal and not self.game.hidden
        self.publish()

    def add_agent(self, policy: Policy) -> None:
        self.playback.stop()
        cursor = self.game.round
        try:
            self.game.add_agent(policy)
        except InputError as error:
            self._tell(str(error))
        self.seek(cursor)

    def remove_player(self, player: int) -> None:
        try:
            self.game.remove_agent(player - (self.game.person is not None))
        except InputError as error:
            self._tell(str(error))
            return
        self.followed = max(0, self.followed - (player <= self.followed))
        self.publish()

    def _tell(self, text: str) -> None:
        self.noticed.emit(Notice(text))


class _Replacement(QUndoCommand):
    """Undo and redo both swap the person's line of play with the other one."""

    def __init__(self, controller: Controller, replaced: Line) -> None:
        super().__init__()
        self._controller, self._other = controller, replaced
        self._already_done = True

    def undo(self) -> None:
        controller = self._controller
        controller.playback.stop()
        self._other = controller.game.swap_line(self._other)
        controller.publish()

    def redo(self) -> None:
        if not self._already_done:
            self.undo()
        self._already_done = False
