"""A lesson's games: which one a step opens, and when there is new play to store."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject

from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.games import catch_up, opening_game, restarted_game
from bandit_engine.lessons.lesson import GameScene, Lesson, Part, Step
from bandit_engine.lessons.progress import Progress
from bandit_engine.lessons.states import GameState
from bandit_engine.play.game import Game, new_game
from bandit_engine.rounds.players import Player
from bandit_gui.game.controller import Controller
from bandit_gui.learn.student_games import StudentGames
from bandit_gui.teach.predict import Predict


class StepOpening(NamedTuple):
    """How a step's game was opened."""

    carried: bool  # Whether the game comes from another step, or from an earlier sitting.
    pulls_made: int  # By the app, for a student who skipped ahead.


class LessonController(Controller):
    """The controller of the game in a lesson's current step.

    A game that the student plays carries on from step to step. Any other belongs to one step.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, new_game([0, 1], ["ucb"], seed=0))

    def open_step(self, step: Step, games: StudentGames) -> StepOpening:
        assert isinstance(step.scene, GameScene)
        self._step, self._scene, self._games = step, step.scene, games
        carried = games.game_in(step.scene)
        return StepOpening(carried is not None, self._begin(carried or opening_game(step.scene)))

    def start_again(self) -> StepOpening:
        return StepOpening(False, self._begin(restarted_game(self._game, self._scene)))

    def leave_step(self) -> Callable[[], bool]:
        """Returns a function that opens this game again, as it now is.

        That opens nothing, and returns False, if the student has played on in another step.
        """
        game, step, scene, games = self._game, self._step, self._scene, self._games
        if _pulls_made(game) != self._pulls_at_opening:
            games.carry(scene, game)
        carried = _pulls_made(games.game_in(scene) or game)

        def reopen() -> bool:
            if _pulls_made(games.game_in(scene) or game) != carried:
                return False
            self._step, self._scene, self._games = step, scene, games
            self._open_for_step(game)
            return True

        return reopen

    def figures(self, options: frozenset[str]) -> Figures:
        """What the step's text may quote, with these options of the regret chart switched on."""
        player = min(self._step.follow, len(self._game.players) - 1)
        state = GameState(self._game, options, player=player)
        if self.snapshot.followed.player == player:
            state = replace(state, proof=self.snapshot.followed.proof)
            if isinstance(tool := self.tool, Predict):
                state = replace(state, tally=tool.tally, question=tool.question, streak=tool.streak)
        return Figures(self._scene, state)

    def has_new_play(self, *, even_if_moving: bool) -> bool:
        """Whether the student has pulled or watched on since `mark_stored`."""
        moving = self.busy and not self._game.person
        return self._stored_play != self._play_so_far and (even_if_moving or not moving)

    def mark_stored(self) -> None:
        """Note that the play so far needs no storing."""
        self._stored_play = self._play_so_far

    def note_game_in(self, progress: Progress, lesson: Lesson, step: Step) -> None:
        progress.note_game(lesson, step, self._game, self.destination)

    @property
    def _play_so_far(self) -> object:
        return _pulls_made(self._game) if self._game.person else self.destination

    def _begin(self, game: Game) -> int:
        """Open the game, make any pulls that the student skipped, and return their number."""
        made = 0
        if person := game.person:
            self._games.carry(self._scene, game)
            # They are made in a copy, so a look ahead leaves the task for them undone.
            if person.length < self._step.round:
                game = copy.copy(game)
                game.players = (person.branch(person.length), *game.players[1:])
            made = catch_up(game, self._step.round)
        self._open_for_step(game)
        return made

    def _open_for_step(self, game: Game) -> None:
        self._pulls_at_opening = _pulls_made(game)
        self.open(game, reveal=bool({Part.TRUTH, Part.STACK, Part.MEANS} & self._step.show))


def _pulls_made(game: Game) -> tuple[Player | None, int]:
    """A value that changes with any pull by the student, or any edit of one."""
    return game.person, game.last_round
