"""Who played better in a duel that perfect play can judge, and what luck did."""

from dataclasses import dataclass

from bandit_engine.base.wording import rounded
from bandit_engine.knowledge.perfect_play import MOST_ROUNDS
from bandit_engine.play.game import Game
from bandit_engine.play.grades import LEVEL_GAP, grade_of, is_drawn_uniformly, why_ungraded
from bandit_engine.world.world import World

DECIMALS = 1  # Of the wins that a verdict shows.
OTHER_MEANS = (
    "These means were not drawn uniformly, so this grades someone who thought every chance "
    "equally likely."
)


@dataclass(frozen=True)
class PlayerGrade:
    """One player's wins = expected − `given_away` + luck − `unplayed`."""

    given_away: float
    unplayed: float  # What perfect play expected from the rounds after a resignation.
    never_switched: bool


@dataclass(frozen=True)
class DuelGrades:
    """Perfect play's judgement of a duel. `players[0]` is the person."""

    expected: float
    players: tuple[PlayerGrade, ...]
    drawn_uniformly: bool  # Whether the means came from where perfect play assumes.

    @property
    def best_players(self) -> tuple[int, ...]:
        """Those who gave away the least, and any who are level with them."""
        given = [rounded(player.given_away, DECIMALS) for player in self.players]
        behind = [round(amount - min(given), DECIMALS) for amount in given]
        return tuple(player for player, gap in enumerate(behind) if gap <= LEVEL_GAP)


def duel_grades(game: Game) -> DuelGrades | None:
    """Of the rounds that were played. None if there are none, or they are beyond perfect play."""
    setup, played = game.setup, game.last_round
    if not played or why_ungraded(setup.world, setup.rounds):
        return None
    players = []
    for player in game.players:
        grade = grade_of(player, played)
        won = game.env.setting.units.for_policy(player.rewards[:played]).sum()
        unplayed = float(grade.expected_wins[-1] - won)
        never_switched = len(set(player.choices[:played].tolist())) == 1
        players.append(PlayerGrade(float(grade.given_away.sum()), unplayed, never_switched))
    return DuelGrades(grade.expected, tuple(players), is_drawn_uniformly(setup.world, setup.seed))


def most_graded_rounds(world: World) -> int | None:
    """The longest game on these machines that perfect play can judge, if there is any."""
    return None if why_ungraded(world, 1) else MOST_ROUNDS[len(world)]
