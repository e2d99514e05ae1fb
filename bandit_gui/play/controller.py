"""The Play tab's controller. It owns the open game and those that wait in other modes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from bandit_engine.arcade.first_game import Ending, ending
from bandit_engine.arcade.ladder import Rung, rung_of
from bandit_engine.arcade.record import LadderRecord
from bandit_engine.base.errors import InputError
from bandit_engine.play.game import Game
from bandit_engine.play.game_record import GameRecord, game_from
from bandit_engine.policies import Policy
from bandit_engine.saved_games import SavedGame
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.streams import fresh_seed
from bandit_gui.game.controller import Controller
from bandit_gui.play.arcade_games import MatchResult, is_arcade_game, match_result
from bandit_gui.play.game_files import GameFiles
from bandit_gui.play.gif_export import Clip, gif_steps
from bandit_gui.play.long_work import chunks_without_draws, play_chunks, run_with_progress
from bandit_gui.play.next_setup import agents_to_offer, in_mode, usual_setup
from bandit_gui.play.own_agents import OwnAgents
from bandit_gui.services.background import Background
from bandit_gui.services.preferences import Preferences
from bandit_gui.widgets.dialogs import ask
from bandit_gui.widgets.stepwise import Steps

if TYPE_CHECKING:
    from bandit_engine.classroom.student_results import Attempt


class PlayController(Controller):
    """The Controller that also changes games and modes. Its dialogs appear over `screen`."""

    def __init__(
        self, screen: QWidget, first: GameRecord, background: Background, settings: Preferences
    ) -> None:
        super().__init__(screen, game_from(first))
        self._screen = screen
        # A look at another mode loses nothing: the game left behind waits here.
        self._set_aside: dict[Mode, Game] = {}
        self.own_agents = OwnAgents(screen, self, background)
        self.files = GameFiles(screen, self, settings, self._saved, self._show_saved)

    # Changing games. A duel that has begun is left only after a question.

    def show_first_game(self) -> None:
        """Open the game given at launch. Call this once the views are connected."""
        self.open(self._game)

    def start(self, setup: Setup) -> None:
        self.leave_duel(lambda: self.own_agents.prepare(setup, self.show_game))

    def show_game(self, game: Game, round_number: int = 0, *, reveal: bool = False) -> None:
        self._show_saved(SavedGame(game, round_number), reveal=reveal)

    def show_record(self, record: GameRecord) -> None:
        """Open a recorded game. One with rounds in it is somebody else's, and opens at its end."""
        game = game_from(record)
        show = partial(self.show_game, game, game.last_round, reveal=True)
        self.leave_duel(partial(self.files.replay, game, show) if game.last_round else show)

    def enter_mode(self, mode: Mode) -> None:
        """Go back to the game that waits in that mode, or start one on these machines."""
        self.leave_duel(partial(self._enter_mode, mode))

    def abandon(self) -> None:
        """Resign on the way to another game, with no result."""
        self.settle()
        self._game.resign()
        self.publish()

    def agents_to_offer(self) -> tuple[Policy, ...]:
        return agents_to_offer(self._game.setup)

    @property
    def can_resign(self) -> bool:
        return self.snapshot.hidden and self.snapshot.can_pull and not self.awaits_guess

    @property
    def setup_to_offer(self) -> Setup | None:
        """What the next game starts from. Before a guess, only the seed is a secret."""
        setup = self._game.setup
        return replace(setup, seed=fresh_seed()) if self.awaits_guess else self.known_setup

    def play_again(self) -> None:
        """After a guess, start the same game on a new seed."""
        self.start(replace(self._game.setup, seed=fresh_seed(), order_seed=None))

    # Work that takes long in a long game.

    def prepare_edit(self, then: Callable[[], object]) -> None:
        """Call `then` once the followed player's log has all its random numbers."""
        self.settle()
        if chunks := chunks_without_draws([self._game.players[self._followed]]):
            self.pause()
        title = "Going through the earlier rounds"
        run_with_progress(self._screen, title, play_chunks(chunks), lambda _: then())

    def make_gif(self, clip: Clip, options: list[str]) -> Steps:
        return gif_steps(self._game, self.snapshot, options, clip)

    # The arcade. A result is None until its game has ended.

    @property
    def is_arcade_game(self) -> bool:
        return is_arcade_game(self._game)

    @property
    def is_warm_up(self) -> bool:
        return self.is_arcade_game and not self._game.agents

    @property
    def rung(self) -> Rung | None:
        """The opponent, if this is a match on the ladder."""
        return rung_of(self._game.setup)

    def warm_up_result(self) -> Ending | None:
        game = self._game
        return ending(game) if self.is_warm_up and game.last_round == game.setup.rounds else None

    def match_result(self) -> MatchResult | None:
        return match_result(self._game)

    def note_match_in(self, record: LadderRecord) -> None:
        """Add the game's pulls and any result to `record`, if it is a match that counts."""
        record.note(self._game)

    def counts_in(self, record: LadderRecord) -> bool:
        return record.awaits(self._game)

    def catch_up_with(self, record: LadderRecord) -> None:
        """Make the pulls of this match that a crash or another window left out of it."""
        if pulls := record.missed_pulls(self._game):
            self.settle()
            for machine in pulls:
                self._game.pull(machine)
            self.publish()

    def continue_match(self, unfinished: GameRecord) -> None:
        self.show_game(game_from(unfinished), len(unfinished.pulls))

    # The class challenge.

    def ended_challenge(self) -> tuple[str, int | None] | None:
        """The code and the order seed of a challenge that has been finished or resigned."""
        game, setup = self._game, self._game.setup
        return (
            (setup.challenge, setup.order_seed) if setup.challenge and not game.can_pull else None
        )

    def attempt(self) -> "Attempt | None":
        """What is handed in of an ended challenge. None once it has been edited."""
        from bandit_engine.classroom.student_results import attempt_of  # It would slow the launch.

        return attempt_of(self._game)

    def _show_saved(self, saved: SavedGame, *, reveal: bool = False) -> None:
        def show() -> None:
            self._set_aside.clear()
            self.resume(saved, reveal=reveal)

        self.leave_duel(show)

    def _enter_mode(self, mode: Mode) -> None:
        game = self._game
        self._set_aside[game.setup.mode] = game
        show = partial(self.open, set_aside=game.setup.mode is not Mode.DUEL)
        if mode is not Mode.DUEL and mode in self._set_aside:
            show(self._set_aside[mode])
            return
        try:  # A resigned challenge keeps its machines to itself.
            setup = in_mode(self.setup_to_offer or usual_setup(Mode.DUEL), mode)
        except InputError as error:
            self.tell(str(error))
        else:
            self.own_agents.prepare(setup, show)

    def leave_duel(self, then: Callable[[], object]) -> None:
        def resign_and_leave() -> None:
            self.abandon()
            then()

        self.settle()
        if not self.can_resign:
            then()
        elif self.snapshot.round:
            question = "Leaving this duel resigns it. Leave?"
            if self.rung:
                question = "Leaving this match resigns it, and loses the set. Leave?"
            ask(self._screen, question, "Resign and leave", resign_and_leave)
        else:
            resign_and_leave()
