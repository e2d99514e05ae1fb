"""Which games the arcade shows, and what it may tell of a match that has ended."""

from dataclasses import dataclass

from bandit_engine.arcade.first_game import first_game
from bandit_engine.arcade.ladder import Rung, rung_of
from bandit_engine.arcade.sets import MatchOutcome, outcome, was_never_tested
from bandit_engine.play.game import Game


@dataclass(frozen=True)
class MatchResult:
    """An ended match."""

    rung: Rung
    outcome: MatchOutcome
    rounds: int  # Those that were played.
    chances: tuple[float, ...]  # The true means.
    was_never_tested: bool  # The person's first machine just kept paying.


def is_arcade_game(game: Game) -> bool:
    """Whether it is an unedited warm-up or match on the ladder."""
    setup = game.setup
    return not game.edited and (setup == first_game(setup.seed) or rung_of(setup) is not None)


def match_result(game: Game) -> MatchResult | None:
    """None unless the game is an unedited match that has ended."""
    rung, ended = rung_of(game.setup), outcome(game)
    if rung is None or ended is None:
        return None
    rounds, chances = game.last_round, game.env.means_at(0)
    untested = was_never_tested(game.players[0].choices[:rounds], ended.given_away[0])
    return MatchResult(rung, ended, rounds, tuple(chances.tolist()), untested)
