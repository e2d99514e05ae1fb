"""A lesson's games: which one a step opens, and when there is new play to store."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject

from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.games import (
    catch_up,
    filled_up,
    made_pulls,
    opening_game,
    replayed_game,
    restarted_game,
    without,
)
from bandit_engine.lessons.lesson import Detail, GameScene, Lesson, Part, Step
from bandit_engine.lessons.progress import Progress
from bandit_engine.lessons.states import GameState
from bandit_engine.play.game import Game, new_game
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.rounds.players import Player
from bandit_gui.game.controller import Controller
from bandit_gui.game.playback import SPEEDS
from bandit_gui.learn.student_games import StudentGames
from bandit_gui.teach.predict import Predict

_SLOWEST_BEAT, _BEAT_SECONDS = 2, 4  # A few rounds play at that speed, and many in that time.
# More are a jump over several frames, or the window would freeze. A house's rounds are slower.
_ROUNDS_AT_ONCE, _HOUSE_ROUNDS_AT_ONCE = 2000, 200


class _Goal(NamedTuple):
    """Where a beat is taking the game."""

    round: int
    pulls: Sequence[int]  # A person's, from round 1 on.
    arrive: Callable[[], object]
    speed_index: int  # To go back to.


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
        self._hide: frozenset[Detail] = frozenset()
        self._goal: _Goal | None = None
        self._made_by_app: set[int] = set()
        self._undone: tuple[int, ...] = ()  # A person's pulls before Back took some away.
        self._voted: tuple[GameScene | None, int] = None, 0  # A duel, and its pulls made by hand.
        self.paused.connect(self._end_beat)

    def open_step(self, step: Step, games: StudentGames) -> StepOpening:
        assert isinstance(step.scene, GameScene)
        self._step, self._scene, self._games = step, step.scene, games
        self._undone = ()
        carried = games.game_in(step.scene)
        return StepOpening(carried is not None, self._begin(carried or opening_game(step.scene)))

    def pull(self, machine: int) -> None:
        self.settle()
        game, is_rigged = self._game, self._game.env.world.is_rigged_by_hand
        # Progress keeps only the rigs, so it could not tell that one was taken back.
        if is_rigged and game.round < game.last_round:
            self.tell("You have seen that pull, so its rig stands. Step forward, or start again.")
            return
        is_final = game.hidden or is_rigged
        if game.can_pull:
            self._made_by_app.discard(game.round)
        super().pull(machine)
        if is_final:
            self._voted = self._scene, self._game.last_round

    @property
    def voted_rounds(self) -> int:
        """How many of this duel's pulls were made by hand. Back undoes beats, and not those."""
        scene, rounds = self._voted
        return min(rounds, self._game.last_round) if scene is self._scene else 0

    def start_again(self) -> StepOpening:
        self._voted, self._undone = (None, 0), ()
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

    @property
    def revealing(self) -> bool:
        """Whether the truth shows, or will as soon as a duel is over."""
        return self._reveal

    def reveal_when_known(self, reveal: bool) -> None:
        self._reveal = reveal

    @property
    def pulls(self) -> tuple[int, ...] | None:
        """The person's pulls, where there is a person."""
        return made_pulls(self._game) if self._game.person else None

    def prepare_pulls(self, first: Sequence[int] | None, round_number: int) -> tuple[int, ...]:
        """The person's pulls up to that round, which start with `first`. Takes back any others.

        The pulls that a class chose come next, even after Back. Then come the scene's, if the
        game has kept to them, and then the app's.
        """
        game, made = self._game, self.pulls
        if made is None:
            return ()
        if game.guess is not None:  # The truth is out, so Back must not lead to a second guess.
            return made
        known = self._undone if self._undone[: len(made)] == made else made
        wanted = made_pulls(opening_game(self._scene)) if first is None else tuple(first)
        if known[: len(wanted)] == wanted:
            wanted = known[: max(len(wanted), round_number)]
        if self._scene.pulls[: len(wanted)] == wanted:
            wanted += self._scene.pulls[len(wanted) : round_number]
        wanted = filled_up(game, self._scene, wanted, round_number)
        if wanted[: len(made)] != made:
            self._undone, view = known, (self._followed, self._reveal)
            game = replayed_game(game, self._scene, wanted)
            self._games.carry(self._scene, game)
            self._open_for_step(game)
            self._followed, self._reveal = 0 if game.hidden else view[0], view[1]
        return wanted

    def go_to(
        self, target: int, pulls: Sequence[int], arrive: Callable[[], object], *, playing: bool
    ) -> None:
        """Move to that round, making the person's `pulls` on the way, and then call `arrive`."""
        self.pause()
        game, ahead = self._game, target - self._game.round
        goal = _Goal(target, pulls, arrive, self.pace.speed_index)
        playing = playing and (target <= game.last_round or game.can_pull)
        if playing and 0 < ahead <= SPEEDS[-1] * _BEAT_SECONDS and len(pulls) <= target:
            self._goal = goal
            self.tool.restart()
            self.set_speed(
                speed_index(max(self._step.speed or _SLOWEST_BEAT, ahead / _BEAT_SECONDS))
            )
            self._playback.play()
            return
        self._make_pulls(pulls)
        at_once = _HOUSE_ROUNDS_AT_ONCE if game.env.world.is_adaptive else _ROUNDS_AT_ONCE
        if target - game.last_ready_round > at_once and not game.hidden:
            self._goal = goal
            self.seek(target)
            return
        if not game.hidden:
            game.seek(target)
        self.publish()
        arrive()

    @property
    def in_beat(self) -> bool:
        """Whether a beat is still on its way."""
        return self._goal is not None

    def _advance(self, rounds: int, deadline: float) -> int:
        goal, game = self._goal, self._game
        if goal is None or not self.pace.playing:
            return super()._advance(rounds, deadline)
        self.settle()
        start = game.round
        if start >= goal.round:  # The last pull has had its time on show.
            self._playback.stop()
            return 0
        target = min(start + rounds, goal.round)
        self._make_pulls(goal.pulls[:target])
        game.seek(target)
        self.publish_pull()
        return game.round - start

    def _take_snapshot(self) -> Snapshot:
        snapshot = without(super()._take_snapshot(), self._hide)
        if rigging := snapshot.rigging:
            by_app = sum(index < rigging.rounds for index in self._made_by_app)
            return replace(snapshot, rigging=replace(rigging, by_app=by_app))
        return snapshot

    def _make_pulls(self, pulls: Sequence[int]) -> None:
        game = self._game
        if len(pulls) > game.last_round:
            game.seek(game.last_round)
            for machine in pulls[game.round :]:
                if game.can_pull:
                    self._made_by_app.add(game.round)
                    game.pull(machine)

    def _end_beat(self) -> None:
        if goal := self._goal:
            self._goal = None
            self.set_speed(goal.speed_index)
            if self._game.round == goal.round:
                goal.arrive()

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
                game.players = game.branched(person.length)
            made = catch_up(game, self._step.round)
            self._games.made_by_app(self._scene).update(range(game.round - made, game.round))
        self._open_for_step(game)
        return made

    def _open_for_step(self, game: Game) -> None:
        self._pulls_at_opening, self._hide = _pulls_made(game), self._step.hide
        self._made_by_app = self._games.made_by_app(self._scene)
        self.open(game, reveal=bool({Part.TRUTH, Part.STACK, Part.MEANS} & self._step.show))


def speed_index(rounds_a_second: float) -> int:
    """The slowest of the speeds that is at least this fast, or else the fastest."""
    return min(sum(speed < rounds_a_second for speed in SPEEDS), len(SPEEDS) - 1)


def _pulls_made(game: Game) -> tuple[Player | None, int, int | None]:
    """A value that changes with any pull or guess by the student, or any edit."""
    return game.person, game.last_round, game.guess
