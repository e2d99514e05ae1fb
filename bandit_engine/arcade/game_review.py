"""A person's game as perfect play grades it, and the practice game that tries part of it again."""

from dataclasses import dataclass, replace
from functools import cached_property

from bandit_engine.arcade.move_grades import MoveGrade, costliest_run, move_grade
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.grading import Grade
from bandit_engine.knowledge.positions import Position
from bandit_engine.play.game import Game
from bandit_engine.play.grades import grade_of, is_drawn_uniformly, why_ungraded
from bandit_engine.setups import YOU, Mode


@dataclass(frozen=True, eq=False)
class GameReview:
    """The person's pulls so far, with their grades. It holds nothing of the true means."""

    setting: Setting
    person: str
    choices: Ints
    won: Ints  # Where lower is better, a payout of 0 is the win.
    grade: Grade
    is_uniform: bool  # Whether the means are known to be drawn as perfect play assumes.

    @property
    def played(self) -> int:
        return len(self.choices)

    @property
    def is_whole(self) -> bool:
        return self.played == self.setting.rounds

    @cached_property
    def move_grades(self) -> list[MoveGrade]:
        return [move_grade(amount) for amount in self.grade.given_away.tolist()]

    @cached_property
    def costliest_run(self) -> range:
        """It begins at the turning point."""
        return costliest_run(self.grade.given_away)

    @cached_property
    def expected_totals(self) -> Floats:
        """`Grade.expected_wins` in what the story counts: where lower is better, in failures."""
        wins = self.grade.expected_wins
        return self.setting.units.either(wins, self.setting.rounds - wins)

    def position(self, index: int) -> Position:
        """What had been seen before the pull at `index`."""
        size = self.setting.machines, self.setting.rounds
        return Position.after(self.choices[:index], self.won[:index], *size)


def why_no_review(game: Game) -> str:
    """As a clause. Empty if `review_game` can review it."""
    if game.person is None:
        return "only agents play in it"
    if game.setup.challenge and game.resigned:
        return "the challenge was resigned"
    if game.hidden:
        return "the duel has not ended"
    if game.person.edits:
        return "What if has changed its pulls or payouts"
    return why_ungraded(game.setup.world, game.setup.rounds)


def review_game(game: Game) -> GameReview:
    if why := why_no_review(game):
        raise InputError(f"This game has no grades, since {why}.")
    person, setup, setting = game.players[0], game.setup, game.env.setting
    choices = person.choices[: game.last_round]
    won = setting.units.for_policy(person.rewards[: game.last_round]).astype(choices.dtype)
    graded = grade_of(person, game.last_round)
    is_uniform = is_drawn_uniformly(setup.world, setup.seed)
    return GameReview(setting, setup.person, choices, won, graded, is_uniform)


def second_try(game: Game, kept: int) -> Game:
    """A separate practice game with the same machines and payouts, and the first `kept` pulls."""
    setup, choices = game.setup, review_game(game).choices
    shuffle = setup.shuffle or setup.mode is Mode.DUEL
    practice = replace(setup, mode=Mode.PRACTICE, agents=(), shuffle=shuffle, challenge="")
    again = Game(replace(practice, person=YOU))
    for machine in choices[:kept].tolist():
        again.pull(machine)
    return again
