"""Turns what people ask for into changes of one Game: opening it, pulls and edits.

The game stays inside. A view gets snapshots, and each result only once it may be known.
"""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from bandit_engine.arcade.coach import Remark, coach
from bandit_engine.arcade.game_review import GameReview, review_game, second_try, why_no_review
from bandit_engine.base.errors import InputError
from bandit_engine.base.undo import UndoStack
from bandit_engine.base.wording import counted
from bandit_engine.play.duel import DuelResult, duel_result
from bandit_engine.play.game import Game, GameVersion
from bandit_engine.play.grades import why_ungraded
from bandit_engine.play.snapshot_builder import why_means_stay
from bandit_engine.policies import Policy
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Recording
from bandit_engine.saved_games import SavedGame
from bandit_engine.setups import Mode, Setup
from bandit_engine.teach.review import Review, review
from bandit_engine.world.rigged import NO_TOOLS_FOR_THE_HOUSE
from bandit_gui.game.guessing import Guessing
from bandit_gui.game.solving import SolveAhead
from bandit_gui.game.tool import NO_TOOL, Tool
from bandit_gui.widgets.notice import Notice

if TYPE_CHECKING:
    from bandit_engine.lessons.capturing import Capture
    from bandit_engine.lessons.lesson import Part

__all__ = ["NO_TOOL", "Controller"]

_MOST_UNDOS = 30


class Controller(Guessing):
    """Runs one open game for the views: adds pulls, edits and Undo to the Navigator's moves."""

    leaving = Signal(bool)  # Just before another game. False if this one waits in another mode.
    opened = Signal()  # Another game, just before its first `changed`.
    replaced = Signal(Game, GameVersion, bool)  # What a change has set aside. True if Undo did it.
    duel_ended = Signal()
    challenge_resigned = Signal()  # A challenge was resigned, and stays hidden.
    check_asked = Signal(Path)  # Of an own policy, for Check my policy.

    def __init__(self, parent: QObject | None, game: Game) -> None:
        super().__init__(parent, game)
        self._fixed_reveal = False
        self._solve_ahead = SolveAhead(self)
        self._remarks_key: object = None  # The log and the state that `_remarks` are about.
        self._remarks: tuple[Remark, ...] = ()
        self._reviewed: object = None  # The same for `_review`.
        self._review: GameReview | None = None
        self._histories = WeakKeyDictionary[Game, UndoStack[GameVersion]]()
        self._histories[game] = UndoStack(_MOST_UNDOS)

    def open(self, game: Game, *, set_aside: bool = False, reveal: bool | None = None) -> None:
        """Make `game` the open game. With `set_aside`, the old one returns with its mode.

        With `reveal`, the truth stays shown or hidden, even at the end of a duel.
        """
        self.settle()
        if game is not self._game:
            self.leaving.emit(not set_aside)
        self.pause()
        self._histories.setdefault(game, UndoStack(_MOST_UNDOS))
        self._game, self._followed, self.tool = game, 0, NO_TOOL
        self._reveal, self._fixed_reveal = bool(reveal), reveal is not None
        if game.person and not why_ungraded(game.env.world, game.env.rounds):
            self._solve_ahead.solve(len(game.env), game.env.rounds)
        self.opened.emit()
        self.publish()

    def resume(self, saved: SavedGame, *, reveal: bool = False) -> None:
        """Open a game where it was left. A duel that has ended shows its result."""
        game = saved.game
        is_duel = game.setup.mode is Mode.DUEL and not game.setup.asks_for_guess
        if is_duel or game.hidden:  # It is short, and its result or its next pull needs all of it.
            game.seek(game.last_round)
        self.open(game)
        if not game.hidden:
            if is_duel and not game.edited:
                self._reveal = True
                self.publish()
                self.duel_ended.emit()
            self._followed = saved.followed
            game.follow(saved.followed)
            self._reveal |= reveal or game.guess is not None
            self.seek(saved.round)

    def use(self, tool: Tool) -> None:
        """Switch to a teaching tool, and to a player that suits it if the followed one does not."""
        self.settle()
        players = self._game.players
        suited = [
            p for p in (self._followed, *range(len(players))) if tool.suits(players[p].policy)
        ]
        if self._game.hidden:
            self.tell(self.why_hidden("The teaching tools wait until the duel ends."))
        elif self._game.env.world.is_rigged_by_hand and tool is not NO_TOOL:
            self.tell(NO_TOOLS_FOR_THE_HOUSE)
        elif obstacle := tool.obstacle(self._game.env.world):
            self.tell(obstacle)
        elif not suited:
            self.tell(tool.needs)
        else:
            self.pause()
            self.tool, self._followed = tool, suited[0]
        self.publish()

    # The person's moves.

    def pull(self, machine: int) -> None:
        """The person pulls that machine, unless the tool takes the click or no pull is allowed."""
        self.settle()
        game = self._game
        if machine >= len(game.env) or self.tool.pick(machine) or self._mark(machine):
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
            words = game.env.setting.words
            move = "rig" if game.env.world.is_rigged_by_hand else words.pull
            text = f"That {move} replaced the {counted(lost, words.round)} that came after."
            self.noticed.emit(Notice(text, "Undo", self.undo))
        self.publish_pull(self.duel_ended.emit if self._reveal_if_ended(was_hidden) else None)

    def resign(self) -> None:
        self.settle()
        was_hidden = self._game.hidden
        self._game.resign()
        ended = self._reveal_if_ended(was_hidden)
        self.publish()
        if ended:
            self.duel_ended.emit()
        elif self._game.hidden:
            self.challenge_resigned.emit()

    def _open_up(self) -> None:
        self._reveal |= not self._fixed_reveal

    def _reveal_if_ended(self, was_hidden: bool) -> bool:
        """Reveal the truth if the last move ended a duel, and return whether it did."""
        ended = was_hidden and not self._game.hidden
        self._reveal |= ended and not self._fixed_reveal
        return ended

    def _why_no_pull(self) -> str:
        words = self._game.env.setting.words
        if self._game.setup.mode is Mode.WATCH:
            verb = "choose" if words.story else "pull"
            return f"In Watch the agents {verb}. Press Space to let them play."
        if self._game.guess is not None:
            return "The guess has been made. Step through the game, or start a new one."
        if self._game.hidden:
            return "You resigned this challenge. Start a new game to play on."
        if self._game.setup.mode is Mode.DUEL:
            return "This duel is over. Step through it, or start a new game."
        return (
            f"That was the last {words.round}. "
            f"Step back to try another {words.machine}, or start a new game."
        )

    # What a snapshot leaves out. None of it is told of a duel that is still on.

    @property
    def known_setup(self) -> Setup | None:
        """The game's setup, or None while it is a duel's secret."""
        return None if self._game.hidden else self._game.setup

    def remarks(self) -> tuple[Remark, ...]:
        """The coach's remarks on the person's pulls."""
        game = self._game
        if (key := (game.person, game.last_round, game.hidden)) != self._remarks_key:
            self._remarks_key, self._remarks = key, coach(game)
        return self._remarks

    def duel_result(self) -> DuelResult:
        return duel_result(self._game)

    def why_no_review(self) -> str:
        """Why the person's pulls have no grades, as a clause. Empty if they have."""
        return why_no_review(self._game)

    def game_review(self) -> GameReview:
        """The grades of the person's pulls. An InputError says why there are none."""
        game = self._game
        state = game.person, game.last_round, self.why_no_review()
        if self._review is None or state != self._reviewed:
            self._review, self._reviewed = review_game(game), state
        return self._review

    def second_try(self, parent: QObject, kept: int) -> "Controller":
        """The controller of a practice game that begins with so many of the person's pulls."""
        return Controller(parent, second_try(self._game, kept))

    def review_work(self) -> Callable[[], Review]:
        """A function for a worker, which sets the person's moves beside those of two policies."""
        if self._game.hidden:
            raise InputError("The duel has not ended.")
        person, rounds = self._game.players[0], self._game.last_round
        return partial(review, self._game.env, person.choices[:rounds], person.rewards[:rounds])

    # Files.

    def capture(
        self, show: Collection["Part"], options: Collection[str], phase: Phase
    ) -> "Capture":
        """A lesson's step that shows this game. An InputError refuses a secret challenge."""
        from bandit_engine.lessons.capturing import capture_game  # It would slow the launch.

        return capture_game(self._saved(), show, options, phase, self._playback.speed)

    def _saved(self) -> SavedGame:
        return SavedGame(self._game, self.destination, self._followed)

    # Changes that can be undone. Each plays back up to the cursor.

    def add_agent(self, policy: Policy, log: Recording | None = None) -> None:
        self._try_change(partial(self._game.add_agent, policy, log))

    def remove_followed(self) -> None:
        self._try_change(partial(self._game.remove_agent, self._followed))

    def replace_agent(self, player: int, policy: Policy, log: Recording) -> None:
        agent = Agent(self._game.env, policy, recorded=log)
        self._try_change(partial(self._game.substitute, player, agent))

    def retune_followed(self, policy: Policy) -> None:
        """Replay the followed agent's game with `policy`. One Undo takes back a whole drag."""
        game = self._game
        agent = Agent(game.env, policy, game.free_copy_number(policy))
        self._change(partial(game.substitute, self._followed, agent), gesture=self._followed)

    def why_means_stay(self) -> str:
        """Why no true mean can be moved now, or "" if one can."""
        return why_means_stay(self._game)

    def steps_before_moving(self) -> list[Callable[[], None]]:
        """Work that `move_mean` would do at once: a saved game's agents play up to the cursor."""
        return [partial(agent.play_chunk_of, self._game.round) for agent in self._game.agents]

    def move_mean(self, machine: int, mean: float, gesture: object) -> None:
        """Change a machine's true mean. One Undo takes back all the moves of one `gesture`."""
        self.settle()
        try:
            self._remember(self._game.move_mean(machine, mean), gesture)
        except InputError as error:
            self.tell(str(error))
        self.publish()

    def edit(self, what_if: Callable[..., GameVersion], round_number: int, value: object) -> None:
        """Apply a function of `bandit_engine.what_if`. An InputError changes nothing."""
        make = partial(what_if, self._game, self._followed, round_number, value)
        self._change(make, round_number)

    def can_undo(self) -> bool:
        return bool(self._history.undoable)

    def can_redo(self) -> bool:
        return bool(self._history.redoable)

    def undo(self) -> None:
        self._step_history(back=True)

    def redo(self) -> None:
        self._step_history(back=False)

    @property
    def _history(self) -> UndoStack[GameVersion]:
        return self._histories[self._game]

    def _change(
        self, make: Callable[[], GameVersion], edited_round: int = 0, gesture: object = None
    ) -> None:
        self.settle()
        cursor, replaced = self.destination, make()
        self._remember(replaced, gesture)
        if edited_round and len(self._game.players) > len(replaced.players):
            self._followed = len(replaced.players)  # The agent that takes over.
        self.seek(max(cursor, edited_round))

    def _try_change(self, make: Callable[[], GameVersion]) -> None:
        try:
            self._change(make)
        except InputError as error:
            self.tell(str(error))

    def _remember(self, replaced: GameVersion, gesture: object = None) -> None:
        if self._history.remember(replaced, gesture):
            self.replaced.emit(self._game, replaced, False)

    def _step_history(self, *, back: bool) -> None:
        self.settle()
        if set_aside := self._history.step(self._game.restore, back=back):
            self.replaced.emit(self._game, set_aside, back)
            self.seek(self._game.round)
